"""Selecting the set of source sentences that a claim is judged against.

The selection is a greedy set cover of the claim's words. It looks for related text, whether that agrees or
conflicts, and the classifier sees one set only.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from alignment import Aligner, Graph, get_parser
from alignment.text.lines import is_question
from alignment.text.segment import BlockKind, Segment
from knowledge.lexicon import Lexicon
from recognizer.analysis import ParsedPair, parse_by_language
from recognizer.evidence.coreference import add_coreference_edges
from recognizer.evidence.retrieval import MIN_GAIN, MIN_WORD_MATCH, ClaimQuery
from recognizer.evidence.scopes import bind_to_named_scope
from recognizer.evidence.source_index import SourceIndex, estimate_token_count
from recognizer.evidence.subjects import find_subject, is_named
from recognizer.evidence.values import (
    is_about_group,
    select_listed_operands,
    select_operands,
    select_parallel_values,
)
from recognizer.findings.arithmetic import OPERATIONS
from recognizer.findings.markers import MarkerIndex

_MAX_COVER_SENTENCES = 8
_MIN_TOKEN_BUDGET = 260
_TOKEN_BUDGET_PER_CLAIM_TOKEN = 4
_MIN_PREDICATE_RATIO = 0.4
_MINOR_WEIGHT = 0.25
_UNRANKED = 1_000
_MAX_ANTECEDENT_DISTANCE = 4
_RELEVANCE_WEIGHT = 0.15
_NEIGHBOR_BONUS = 0.3
# A claim with this much uncovered word weight may be a paraphrase, so more sentences are added.
_MIN_PADDED_GAP = 1.8
_MIN_PADDED_RATIO = 0.2
_MAX_PADDED_SENTENCES = 4
_MAX_PADDED_TOKENS = 170


class EvidenceQuery(NamedTuple):
    """A parsed hypothesis, with its sentences, whose premise is to be selected from `source`."""

    source: SourceIndex
    hypothesis: Graph
    sentences: Sequence[Segment]
    translation: tuple[str, str] | None = None


def select_evidence(items: Sequence[ParsedPair | EvidenceQuery], aligner: Aligner) -> list[ParsedPair]:
    """Replace each query by the pair of its evidence and its hypothesis. Only the evidence is parsed."""
    queries = {position: item for position, item in enumerate(items) if isinstance(item, EvidenceQuery)}
    selections = {position: _select_for_query(query, aligner) for position, query in queries.items()}
    premises = parse_by_language(
        (query.source.language, query.source.text, [query.source.sentences[i] for i in selections[position]])
        for position, query in queries.items()
    )
    pairs = {position: item for position, item in enumerate(items) if isinstance(item, ParsedPair)}
    for (position, query), premise in zip(queries.items(), premises, strict=True):
        premise = add_coreference_edges(premise, selections[position], query.source)
        pairs[position] = ParsedPair(premise, query.hypothesis, query.translation, is_excerpt=True)
    return [pairs[position] for position in range(len(items))]


def select_sentences(claim: Graph, sentence: Segment, source: SourceIndex, lexicon: Lexicon) -> list[int]:
    """Return the indices of the evidence for one claim, in source order."""
    query = ClaimQuery(claim, source, lexicon)
    budget = max(_MIN_TOKEN_BUDGET, _TOKEN_BUDGET_PER_CLAIM_TOKEN * estimate_token_count(sentence.text))
    # Of equally relevant sentences, the shortest is preferred.
    relevance = query.scores - 1e-4 * source.token_counts
    relevance[source.context_only] = -_UNRANKED
    if copies := source.find_copies(sentence.text):
        return sorted(_expand_sentence(query, max(copies, key=relevance.__getitem__)))
    # A sentence that only names the claim's subject is no anchor if another one has its predicate.
    predicate_scores = (query.weights * ~query.is_subject * (query.weights > _MINOR_WEIGHT)) @ query.matches
    is_anchor = predicate_scores >= _MIN_PREDICATE_RATIO * predicate_scores.max()
    anchor = int(np.where(is_anchor, relevance, relevance - _UNRANKED).argmax())
    selected = _expand_sentence(query, anchor)
    # Another passage cannot supply an omitted subject, unless it shares some other word with the anchor.
    is_unrelated = query.weights @ (query.matches * query.matches[:, [anchor]]) < MIN_GAIN
    is_unrelated[source.passages[anchor].start : source.passages[anchor].stop] = False
    matches = query.matches_in_context * ~np.outer(query.is_subject, is_unrelated)
    uncovered = 1 - query.matches[:, list(selected)].max(axis=1)
    preference = _RELEVANCE_WEIGHT * relevance + _NEIGHBOR_BONUS * source.compute_proximity(anchor)
    own_scores = query.weights @ query.matches
    for count in range(1, _MAX_COVER_SENTENCES):
        # The head of a compound whose other part is covered, such as "plan", does not identify a sentence.
        is_generic = query.is_head & (query.is_same_chunk @ (uncovered < 0.5))
        gains = np.where(is_generic, query.weights / 2, query.weights) @ np.maximum(
            matches - (1 - uncovered)[:, None], 0
        )
        total_counts = source.token_counts + source.token_counts[list(selected)].sum()
        is_available = total_counts <= budget
        is_available[source.context_only] = is_available[source.addressee_indices] = False
        is_available[list(selected)] = False
        # Another section is not evidence for its heading alone, unless it says as much as the anchor.
        is_new = (query.matches > (1 - uncovered)[:, None]).any(axis=0) & ~source.is_heading
        is_available &= is_new | (gains < MIN_GAIN) | (own_scores >= own_scores[anchor])
        is_covered = query.weights @ uncovered < max(_MIN_PADDED_GAP, _MIN_PADDED_RATIO * query.weights.sum())
        if (is_useful := is_available & (gains >= MIN_GAIN)).any():
            is_available = is_useful
        elif is_covered or count >= _MAX_PADDED_SENTENCES:
            break
        else:
            is_available &= ~(is_unrelated & query.matches[query.is_subject].any(axis=0))
            is_available &= source.is_prose & (total_counts <= _MAX_PADDED_TOKENS)
            for index in selected:
                is_available[source.find_copies(source.sentences[index].text)] = False
        if not is_available.any():
            break
        best = int(np.where(is_available, gains + preference, -np.inf).argmax())
        selected |= _expand_sentence(query, best)
        uncovered = 1 - query.matches[:, list(selected)].max(axis=1)
    for members in {source.get_block(i) for i in selected if source.sentences[i].value}:
        selected.update(members if is_about_group(query, members) else ())
    selected = bind_to_named_scope(query, selected)
    if query.is_aggregate:
        selected |= select_parallel_values(query, selected)
    markers = MarkerIndex(claim)
    if query.is_value.any() and markers.has_any(("sum", "average", "share", "remainder")):
        selected |= select_operands(query, anchor)
    if (query.matches[query.is_value].max(axis=1, initial=0) < 1).any() and markers.has_any(OPERATIONS):
        selected |= select_listed_operands(source, anchor)
    return sorted(_correct_antecedent(query, anchor, selected))


def _correct_antecedent(query: ClaimQuery, anchor: int, selected: set[int]) -> set[int]:
    """Keep an earlier sentence from passing for the antecedent of the anchor's omitted subject.

    If a nearer sentence of the paragraph names another subject, it replaces those that name the claim's.
    """
    source, subject_matches = query.source, query.matches[query.is_subject]
    first = max(source.passages[anchor].start, anchor - _MAX_ANTECEDENT_DISTANCE)
    earlier = {index for index in selected if index < anchor and index not in source.contexts[anchor]}
    if not earlier or not len(subject_matches) or subject_matches[:, anchor].max() >= MIN_WORD_MATCH:
        return selected
    for index in range(anchor - 1, max(max(earlier), first - 1), -1):
        if source.predecessors[index + 1] != index:
            break
        if subject_matches[:, index].max() >= MIN_WORD_MATCH:
            break
        (graph,) = get_parser(source.language).parse_many([(source.text, [source.sentences[index]])])
        if (subject := find_subject(graph)) and is_named(graph, subject):
            return {index} | selected - {i for i in earlier if subject_matches[:, i].max() >= MIN_WORD_MATCH}
    return selected


def _select_for_query(query: EvidenceQuery, aligner: Aligner) -> list[int]:
    source, hypothesis, sentences, _ = query
    claims = [hypothesis]
    if len(sentences) > 1:
        claims = get_parser(hypothesis.language).parse_many([(hypothesis.text, [x]) for x in sentences])
    lexicon = aligner.get_lexicon(hypothesis.language)
    selections = (select_sentences(*claim, source, lexicon) for claim in zip(claims, sentences, strict=True))
    return sorted(set().union(*selections))


def _expand_sentence(query: ClaimQuery, index: int) -> set[int]:
    """Return a sentence with its relevant context, and with the rule or the provisos that belong to it."""
    source = query.source
    passage = source.passages[index]
    first, last = index, index
    if source.sentences[index].is_proviso and index > passage.start:
        first -= 1
    while last + 1 in passage and last < index + 2 and source.sentences[last + 1].is_proviso:
        last += 1
    # The innermost context always limits a sentence, unless it is the document's title.
    is_title = source.contexts[index][-1:] == source.contexts[passage.stop - 1][:1] == (passage.start,)
    context = [
        outer
        for outer in source.contexts[index]
        if query.matches[:, outer].max() >= MIN_WORD_MATCH
        or is_question(source.sentences[outer].text)
        or source.sentences[outer].kind is BlockKind.QUESTION
        or (outer == source.contexts[index][-1] and not is_title)
    ]
    return {*range(first, last + 1), *context}

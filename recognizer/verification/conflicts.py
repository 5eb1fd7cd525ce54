"""Finding source sentences that correct or disagree with the evidence of a supported claim."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, product
from typing import NamedTuple

import numpy as np

from alignment import Graph, Mark, Word
from alignment.text.segment import BlockKind, Segment
from knowledge.lexicon import Lexicon
from knowledge.quantities import compare
from knowledge.types import Relation
from recognizer.evidence.retrieval import ClaimQuery
from recognizer.evidence.source_index import SourceIndex
from recognizer.evidence.subjects import find_subject_phrase, is_named, is_pronoun, is_unmodified
from recognizer.findings.finding import classify_word, is_negative
from recognizer.verification.phrases import contains_phrase, find_topic, get_root, parse_segment
from recognizer.verification.probes import PairScorer, are_contradictory
from recognizer.verification.readings import Judgement
from recognizer.verification.wording import Wording, get_wording

_MIN_MATCH = 0.75
_MIN_CORRECTION_COVERAGE = 0.5
_MIN_LOG_ENTRIES = 3
_MAX_CANDIDATES = 6
_MAX_SCANNED_SENTENCES = 200
_MAX_REWORDED_CANDIDATES = 2
_MIN_REWORDED_COVERAGE = 0.25


class Competitor(NamedTuple):
    """A source sentence about the same thing as a claim's evidence, which may conflict with it."""

    sentence_index: int
    has_other_value: bool


def find_competitors(
    judgement: Judgement, lexicon: Lexicon, score_pair: PairScorer | None
) -> list[Competitor]:
    """Return the corrections of the main evidence, and its copies with another value, name or polarity.

    Several such copies in the evidence's own passage are entries of a log, which can all be true.
    With `score_pair`, another passage may also disagree in other words.
    """
    source = judgement.view.index
    competitors = list(_iterate_competitors(judgement, lexicon))
    entries = [
        competitor
        for competitor in competitors
        if competitor.sentence_index in source.passages[judgement.anchor]
        and not _is_correction(source, competitor.sentence_index)
    ]
    is_log = len({source.sentences[entry.sentence_index].text for entry in entries}) >= _MIN_LOG_ENTRIES
    competitors = [competitor for competitor in competitors if not (is_log and competitor in entries)]
    if score_pair and not competitors:
        return list(_iterate_reworded_competitors(judgement, lexicon, score_pair))
    return competitors


def _iterate_reworded_competitors(
    judgement: Judgement, lexicon: Lexicon, score_pair: PairScorer
) -> Iterator[Competitor]:
    """Yield the closest sentences of other passages that the scorer finds contradictory to the evidence."""
    source, anchor = judgement.view.index, judgement.anchor
    evidence, passage = source.sentences[anchor], source.passages[anchor]
    if len(passage) == len(source.sentences) or _is_correction(source, anchor):
        return
    graph = parse_segment(evidence, source.language)
    query = ClaimQuery(graph, source, lexicon)
    weights = query.weights * ~query.is_value
    coverage = weights @ query.matches_in_context
    coverage[passage.start : passage.stop] = coverage[source.context_only] = 0
    for index in map(int, np.argsort(-coverage, kind="stable")[:_MAX_REWORDED_CANDIDATES]):
        sentence = source.sentences[index]
        if (
            coverage[index] > _MIN_REWORDED_COVERAGE * weights.sum()
            and not sentence.heading
            and sentence.text != evidence.text
            and _has_same_scope(source, anchor, index, graph, get_wording(source.language))
            and are_contradictory(score_pair, evidence, sentence, source.language)
        ):
            yield Competitor(index, has_other_value=False)


def _iterate_competitors(judgement: Judgement, lexicon: Lexicon) -> Iterator[Competitor]:
    source, anchor = judgement.view.index, judgement.anchor
    wording = get_wording(source.language)
    evidence = source.sentences[anchor]
    claim = judgement.verdict.alignment.hypothesis
    if claim.language != source.language:
        claim = parse_segment(evidence, source.language)
    if len(source.sentences) == 1 or not claim.content_words:
        return
    query = ClaimQuery(claim, source, lexicon)
    is_matched = query.matches_in_context >= _MIN_MATCH
    # The words that identify the fact: those of the claim that the evidence has, other than values.
    is_key = is_matched[:, anchor] & [
        classify_word(x) not in ("quantity", "minor") for x in claim.content_words
    ]
    if not is_key.any():
        return
    coverage = query.weights[is_key] @ is_matched[is_key] / query.weights[is_key].sum()
    coverage[anchor] = 0
    is_name = np.array([bool(word.entity) for word in claim.content_words])
    has_common_words = is_matched[is_key & ~is_name].all(axis=0) & (is_key & is_name).any()
    coverage = np.maximum(coverage, _MIN_CORRECTION_COVERAGE * has_common_words * (coverage > 0))
    ranked = np.lexsort((-query.scores, -coverage))[:_MAX_SCANNED_SENTENCES]
    is_corrected = _is_correction(source, anchor)
    first = parse_segment(evidence, source.language)
    is_single_valued = any(_is_only_filler(first, x, wording) for x in _list_names(first))
    candidate_count = 0
    for index in map(int, ranked[coverage[ranked] >= _MIN_CORRECTION_COVERAGE]):
        sentence = source.sentences[index]
        is_lead_in = index in source.contexts[min(index + 1, len(source.sentences) - 1)]
        if sentence.heading or is_lead_in or sentence.text == evidence.text:
            continue
        is_correction = _is_correction(source, index)
        if is_corrected and not (is_correction and index > anchor):
            continue
        is_complete = coverage[index] > 1 - 1e-6
        is_similar = is_complete or (has_common_words[index] and is_single_valued)
        if not is_correction and (not is_similar or _is_enumeration(source, anchor, index)):
            continue
        if (candidate_count := candidate_count + 1) > _MAX_CANDIDATES:
            return
        second = parse_segment(sentence, source.language)
        has_other_value = _has_other_value(first, second, claim)
        if is_correction:
            if _mentions_subject(sentence, claim):
                yield Competitor(index, has_other_value)
        elif is_single_valued and _has_other_name(first, second, claim, lexicon):
            if _has_same_scope(source, anchor, index, first, wording):
                yield Competitor(index, True)
        elif is_complete and (
            (has_other_value or is_negative(first, get_root(first)) != is_negative(second, get_root(second)))
            and _has_same_arguments(first, second)
            and _has_same_scope(source, anchor, index, first, wording)
        ):
            yield Competitor(index, has_other_value)


def _is_correction(source: SourceIndex, index: int) -> bool:
    """Return whether a sentence, its heading or the sentence before it announces a correction."""
    sentence, wording = source.sentences[index], get_wording(source.language)
    segments = (sentence, source.sentences[source.predecessors[index]], *sentence.context)
    return any(_has_correction_word(x.text, wording) for x in segments)


@lru_cache(maxsize=4096)
def _has_correction_word(text: str, wording: Wording) -> bool:
    return wording.search("<<correction>>", text) is not None


def _is_enumeration(source: SourceIndex, first: int, second: int) -> bool:
    """Return whether two sentences are entries of one paragraph, list or table, which can all be true."""
    one, other = source.sentences[first], source.sentences[second]
    is_structured = one.kind is other.kind is not BlockKind.PARAGRAPH
    return source.passages[first] == source.passages[second] and (one.block == other.block or is_structured)


def _list_unmatched_values(graph: Graph, other: Graph) -> list[Word]:
    quantities = [word.quantity for word in other.words if word.quantity]
    return [
        word
        for word in graph.words
        if word.quantity and all(compare(word.quantity, x) is not Relation.EQUAL for x in quantities)
    ]


def _has_other_value(evidence: Graph, competitor: Graph, claim: Graph) -> bool:
    """Return whether the sentences differ in exactly one value, and the claim states that value."""
    old, new = _list_unmatched_values(evidence, competitor), _list_unmatched_values(competitor, evidence)
    if len(new) != 1 or new[0].chunk in find_subject_phrase(competitor):
        return False
    unclaimed = _list_unmatched_values(evidence, claim)
    value = new[0].quantity
    conflicting = [
        x for x in old if x.quantity and value and compare(x.quantity, value) is Relation.ALTERNATIVE
    ]
    return len(conflicting) == 1 and conflicting[0] not in unclaimed


def _list_names(graph: Graph) -> list[list[Word]]:
    return [list(words) for is_name, words in groupby(graph.words, lambda x: bool(x.entity)) if is_name]


def _is_only_filler(graph: Graph, name: list[Word], wording: Wording) -> bool:
    """Return whether `name` has a role that only one name can have, such as a birthplace or "the CEO"."""
    masked = f"{graph.text[: name[0].start]}@{graph.text[name[-1].end :]}"
    return wording.search("<<single_valued>>", masked) is not None


def _has_other_name(evidence: Graph, competitor: Graph, claim: Graph, lexicon: Lexicon) -> bool:
    """Return whether the sentences differ only in a name that the claim states, and cannot both be true."""
    differences = []
    for graph, other in ((evidence, competitor), (competitor, evidence)):
        own = {
            x.id for x in graph.content_words if x.norm not in other.spellings and classify_word(x) != "minor"
        }
        name = next((x for x in _list_names(graph) if own and own <= {word.id for word in x}), None)
        if name is None or not _is_only_filler(graph, name, get_wording(graph.language)):
            return False
        differences.append([graph.words[i] for i in own])
    old, new = differences
    # A city and its country, or two spellings of one name, are compatible.
    facts = (fact for x, y in product(old, new) for fact in lexicon.relate(x.term, y.term))
    return (
        any(word.norm in claim.spellings for word in old)
        and is_negative(evidence, get_root(evidence))
        == is_negative(competitor, get_root(competitor))
        is False
        and not any(fact.relation in (Relation.EQUAL, Relation.NARROWER, Relation.BROADER) for fact in facts)
    )


def _has_same_arguments(evidence: Graph, competitor: Graph) -> bool:
    """Return whether `competitor` adds no noun, name or condition that could make it about another case."""
    if any(
        word.norm not in evidence.spellings and classify_word(word) in ("name", "noun", "modifier", "limiter")
        for word in competitor.content_words
    ):
        return False
    old, new = _list_unmatched_values(evidence, competitor), _list_unmatched_values(competitor, evidence)
    subjects = [
        {word.norm for word in graph.content_words if word.chunk in find_subject_phrase(graph)}
        for graph in (evidence, competitor)
    ]
    # The same event can have happened at two times.
    root = get_root(competitor)
    is_repeatable = Mark.PAST in root.marks and any(x.quantity and x.quantity.is_time for x in new)
    is_copular = competitor.words[root.head].quantity is not None
    return len(old) == len(new) and subjects[0] == subjects[1] and (is_copular or not is_repeatable)


def _mentions_subject(sentence: Segment, claim: Graph) -> bool:
    """Return whether `sentence` or its headings mention the subject of `claim`."""
    subject = [word for word in claim.content_words if word.chunk in find_subject_phrase(claim)]
    text = " ".join(x.text for x in (*sentence.context, sentence))
    return contains_phrase(text, " ".join(word.form for word in subject))


def _has_same_scope(source: SourceIndex, first: int, second: int, graph: Graph, wording: Wording) -> bool:
    """Return whether two sentences with the same words refer to the same thing."""
    subject = find_topic(graph)
    if subject is None or is_pronoun(graph, subject):
        return False
    titles = [
        {
            outer.text
            for outer in source.sentences[index].context
            if not wording.matches("<<generic_title>>|<<document_title>>", outer.text)
        }
        for index in (first, second)
    ]
    if titles[0] != titles[1] and (all(titles) or source.passages[first] == source.passages[second]):
        return False
    if is_named(graph, subject) or not is_unmodified(graph, subject):
        return True
    # An unmodified noun belongs to what the previous sentence names: "X is on sale. The price is 5 yen".
    owners = [
        {
            word.norm
            for word in parse_segment(source.sentences[previous], source.language).words
            if word.entity
        }
        for index in (first, second)
        if (previous := int(source.predecessors[index])) != index
    ]
    return len(owners) < 2 or (owners[0] == owners[1] and source.passages[first] != source.passages[second])

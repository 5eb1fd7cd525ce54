"""Choosing between the literal and the completed reading of a claim.

A completion is a guess. The literal reading stands if it is supported and its evidence is not about a
competitor of the inherited topic; otherwise the completion decides. A completion that passes only on the
strength of its inherited words needs the literal reading to pass too. If the literal reading fails, a
completion is tried only if the source has a sentence on its topic and attribute.
"""

from collections import Counter
from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from alignment import Alignment, Graph
from alignment.text.segment import BlockKind, Segment
from knowledge.types import Relation
from recognizer.evidence.source_index import SourceIndex
from recognizer.evidence.subjects import find_subject, find_subject_phrase, is_pronoun
from recognizer.results.verdict import Verdict
from recognizer.verification.claims import ExtractedClaim
from recognizer.verification.context import ContextUse, Reading
from recognizer.verification.phrases import (
    MIN_MENTION_RATIO,
    contains_phrase,
    cut_phrase,
    get_root,
    list_terms,
    parse_segment,
    remove_head_noun,
)
from recognizer.verification.sources import SourceView
from recognizer.verification.wording import fill_template, strip_final_punctuation

type _Mask = np.typing.NDArray[np.bool_]

_MIN_LINKED_RATIO = 0.5
_MAX_ANTECEDENT_DISTANCE = 3


class Judgement(NamedTuple):
    """The verdict on `sentence`, a reading of a claim, against `view`."""

    sentence: Segment
    view: SourceView
    verdict: Verdict
    is_supported: bool

    @property
    def anchor(self) -> int:
        """The index in `view` of the evidence sentence with the most links."""
        premise = self.verdict.alignment.premise
        indices = [self.view.find_sentence(span) for span in premise.sentences]
        counts = Counter(premise.chunks[x.premise.chunk].sentence for x in self.verdict.alignment.word_links)
        return indices[max(range(len(indices)), key=lambda position: (counts[position], position))]


type Steps[T] = Generator[tuple[Segment, SourceView], Judgement, T]
"""A procedure that yields sentences to be judged, so that the pipeline runs on batches."""


def judge_readings(claim: ExtractedClaim, view: SourceView) -> Steps[tuple[Judgement, Reading | None]]:
    """Return the judgement that decides `claim`, and the completion that it used, if any."""
    first = yield claim.sentence, view
    if not first.is_supported and claim.proviso:
        # A rule without its exception overgeneralizes, unless the next sentence states the exception.
        rule = strip_final_punctuation(claim.sentence)
        joined = fill_template("{rule}, {proviso}", rule=rule, proviso=claim.proviso)
        if (limited := (yield joined._replace(source_span=claim.span), view)).is_supported:
            return limited, claim.default_reading
    if (reading := claim.default_reading) is None:
        if first.is_supported and claim.readings and (reading := _find_competing_reading(claim, first)):
            return (yield reading.sentence, view), reading
        if not first.is_supported and (reading := _find_parallel_reading(claim, first)):
            completed = yield reading.sentence, view
            if completed.is_supported and _has_own_support(claim, completed.verdict.alignment):
                return completed, reading
        return first, None
    if first.is_supported:
        if _has_own_support(claim, first.verdict.alignment):
            return first, reading
        literal = yield claim.literal, view
        return (first, reading) if literal.is_supported else (literal, None)
    if claim.context_use is ContextUse.ASSUMED:
        literal = yield claim.literal, view
        if (
            literal.is_supported
            and _has_linked_values(literal)
            and not _find_competing_reading(claim, literal)
        ):
            return literal, None
    return first, reading


def _has_own_support(claim: ExtractedClaim, alignment: Alignment) -> bool:
    """Return whether the evidence has counterparts for the words that the claim itself contributes."""
    start, end = claim.span
    own = {word.id for word in alignment.hypothesis.content_words if start <= word.start < end}
    linked = {link.hypothesis.id for link in alignment.word_links if link.relation is not Relation.UNRELATED}
    return len(own & linked) >= _MIN_LINKED_RATIO * len(own) or claim.context_use is ContextUse.REQUIRED


def _has_linked_values(judgement: Judgement) -> bool:
    """Return whether the evidence states each quantity of the judged sentence."""
    alignment = judgement.verdict.alignment
    linked = {
        x.hypothesis.id for x in alignment.word_links if x.relation in (Relation.EQUAL, Relation.NARROWER)
    }
    return all(word.id in linked for word in alignment.hypothesis.words if word.quantity)


def _find_parallel_reading(claim: ExtractedClaim, literal: Judgement) -> Reading | None:
    """Return the first completion whose topic a source sentence mentions with the claim's attribute."""
    source = literal.view.index
    if not claim.readings or source.language != claim.language:
        return None
    has_attribute = _match_attribute(source, literal.verdict.alignment.hypothesis)
    return next((x for x in claim.readings if (has_attribute & _match_topic(source, x.topic)).any()), None)


def _find_competing_reading(claim: ExtractedClaim, literal: Judgement) -> Reading | None:
    """Return the completion whose topic differs from that of the literal reading's evidence, if any."""
    source, anchor = literal.view.index, literal.anchor
    if source.language != claim.language:
        return claim.default_reading
    graph = literal.verdict.alignment.hypothesis
    sentence = source.sentences[anchor]
    own_subject = find_subject(graph)
    lacks_subject = own_subject is None or is_pronoun(graph, own_subject)
    subject = _find_source_subject(source, anchor)
    is_stated = subject is not None and subject.span[0] >= sentence.span[0]
    if (
        lacks_subject
        and subject
        and (is_stated or (own_subject and _match_topic(source, claim.readings[0].topic).any()))
        and not contains_phrase(claim.literal.text, subject.text)
        and not any(contains_phrase(subject.text, reading.topic.text) for reading in claim.readings)
    ):
        return claim.readings[0]
    scope = [x for x in (*sentence.context, sentence.label, subject) if x]
    scope_text = " ".join(x.text for x in (*scope, sentence))
    has_attribute = _match_attribute(source, graph)
    has_attribute[anchor] = False
    for reading in claim.readings:
        modifier = remove_head_noun(reading.topic, source.language)
        if contains_phrase(scope_text, modifier):
            return None
        # The evidence has the title's head noun without its modifier, and another sentence has both.
        head_words = parse_segment(reading.topic, source.language).content_words[-1:]
        has_head = any(word.form in scope_text for word in head_words)
        if reading.is_title and _has_parallel_sentence(source, anchor, graph, reading.topic):
            return reading
        if reading.is_title and has_head and _match_phrase(source, reading.topic.text).any():
            return reading
        if (has_attribute & _match_topic(source, reading.topic)).any():
            return reading
        if reading.is_title or lacks_subject:
            others = [x for x in scope if not contains_phrase(claim.literal.text, x.text)]
            kinds = _list_kinds(parse_segment(reading.topic, source.language))
            if any(kinds & _list_kinds(parse_segment(x, source.language)) for x in others):
                return reading
            if reading.is_title and sentence.label in others:
                return reading
    return None


def _has_parallel_sentence(source: SourceIndex, anchor: int, claim: Graph, topic: Segment) -> bool:
    """Return whether another sentence than `anchor` has `topic` and the claim's main word."""
    is_parallel = _match_topic(source, topic) & _match_phrase(source, claim.words[get_root(claim).head].form)
    return bool(is_parallel.any() and not is_parallel[anchor])


def _find_source_subject(source: SourceIndex, index: int) -> Segment | None:
    """Return the subject of a source sentence, which an earlier sentence of its block may state."""
    for _ in range(_MAX_ANTECEDENT_DISTANCE + 1):
        graph = parse_segment(source.sentences[index], source.language)
        if (subject := find_subject(graph)) and not is_pronoun(graph, subject):
            phrase = cut_phrase(source.sentences[index], graph, find_subject_phrase(graph))
            return phrase._replace(source_span=source.sentences[index].span)
        index = int(source.predecessors[index])
    return None


def _match_attribute(source: SourceIndex, claim: Graph) -> _Mask:
    """Return which source sentences have the claim's subject, or else its words other than values."""
    subject = find_subject(claim)
    chunk_ids = set() if subject is None or is_pronoun(claim, subject) else find_subject_phrase(claim)
    words = [word for word in claim.content_words if word.chunk in chunk_ids] or [
        word for word in claim.content_words if not (word.quantity or word.entity)
    ]
    mask = _match_phrase(source, " ".join(word.form for word in words))
    # A header row names every attribute and states none.
    for index in np.flatnonzero(mask):
        mask[index] = source.sentences[index].kind is not BlockKind.TABLE_HEADER
    return mask


def _match_topic(source: SourceIndex, topic: Segment) -> _Mask:
    """Return which source sentences mention `topic`, or are under a heading that does."""
    mask = _match_phrase(source, remove_head_noun(topic, source.language))
    return np.asarray(mask | mask[source.context_matrix].any(axis=0))


def _match_phrase(source: SourceIndex, phrase: str) -> _Mask:
    """Return, for each source sentence, whether it contains most terms of `phrase`."""
    terms = list_terms(phrase)
    counts = np.zeros(len(source.sentences))
    for term in terms:
        counts[source.find_sentences(term)] += 1
    return counts >= max(MIN_MENTION_RATIO * len(terms), 1)


def _list_kinds(graph: Graph) -> set[str]:
    """Return the entity types, dimensions and head noun of a phrase. Competitors share one of them."""
    words = graph.content_words
    kinds = {word.quantity.dimension if word.quantity else word.entity for word in words}
    return (kinds | {word.norm for word in words[-1:]}) - {""}

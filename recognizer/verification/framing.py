"""Separation of what a sentence asserts from its attribution, courtesies and announcements."""

import re
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from alignment import Graph
from alignment.text.lines import is_clause
from alignment.text.segment import Segment
from knowledge.quantities import find_quantities
from recognizer.evidence.subjects import find_subject
from recognizer.verification.phrases import parse_segment
from recognizer.verification.wording import Wording, replace_text

_LETTER_OR_DIGIT = re.compile(r"[^\W_ぁ-ゖー]")
_OPEN_QUOTATION = re.compile(r'[^"]*"(?:[^"]*"[^"]*")*+[^"]*$|.*[“「][^“”「」]*$')
_NUMBER = re.compile(r"\d+")
# Quantities that number or date the subject of a title, and so assert nothing by themselves.
_IDENTIFYING_DIMENSIONS = ("time", "relative", "ordinal", "number", "count", "version")


class ClauseType(Enum):
    """What a clause does."""

    STATEMENT = auto()
    ABSTENTION = auto()  # Says that the sources are silent.
    ANNOUNCEMENT = auto()  # Introduces or closes a list.
    CONVERSATION = auto()  # A greeting, thanks, an apology, an offer of help or a question.


class Clause(NamedTuple):
    """A part of a sentence. `topic` is what an abstention or an announcement is about."""

    type: ClauseType
    text: Segment
    topic: Segment | None = None


def remove_framing(sentence: Segment, wording: Wording) -> Segment:
    """Return `sentence` without attribution and discourse markers.

    The numbers of the sources that the attribution names are added to `citations`.
    """
    original = sentence
    while prefix := wording.search("^<<prefix>>|^<<generic_title>>:(?= ?<<prefix>>)", sentence.text):
        sentence = sentence.cut(prefix.end(), len(sentence.text)).strip()
    sentence = wording.remove_matches("<<infix>>|<<suffix>>", sentence)
    sentence = wording.apply_rules("attribution", sentence) or sentence
    if sentence.text == original.text:
        return original
    numbers = [
        number
        for name in wording.find_all("<<source>>", original.text)
        if original.text[slice(*name.span())] not in sentence.text
        for number in _NUMBER.findall(name[0])
    ]
    return replace_text(original, sentence)._replace(citations=(*original.citations, *numbers))


def split_clauses(sentence: Segment, wording: Wording) -> list[Clause]:
    """Split `sentence` where its clauses differ in type. Consecutive statements stay together."""
    if _is_courtesy(sentence, wording):
        return [Clause(ClauseType.CONVERSATION, sentence)]
    ranges: list[tuple[int, int]] = []
    start = previous_end = 0
    for joint in wording.find_all("<<joint>>", sentence.text):
        if _OPEN_QUOTATION.match(sentence.text, 0, joint.start()):
            continue
        before = sentence.cut(previous_end, joint.start())
        is_dependent = wording.matches("<<dependent>>", before.text) or _is_noun_list(before, wording)
        if joint.end() < len(sentence.text) and (joint[0].startswith(":") or not is_dependent):
            ranges.append((start, joint.start() + joint[0].startswith(":")))
            start = joint.end()
        previous_end = joint.end()
    clauses: list[Clause] = []
    statement_start = 0
    for first, last in [*ranges, (start, len(sentence.text))]:
        part = sentence.cut(first, last)
        clause = _classify_clause(remove_framing(part, wording) if first else part, wording)
        if clause.type is ClauseType.STATEMENT and clauses and clauses[-1].type is clause.type:
            clauses[-1] = Clause(clause.type, sentence.cut(statement_start, last))
        else:
            clauses.append(clause)
            statement_start = first
    return clauses


def has_measure(text: str, language: str) -> bool:
    """Return whether `text` has a price, percentage or other measure."""
    return any(
        not x.quantity.dimension.startswith(_IDENTIFYING_DIMENSIONS) for x in find_quantities(text, language)
    )


def states_value(graph: Graph) -> bool:
    """Return whether a phrase has a price or measure, or says what happened at a date or to a number."""
    dimensions = [word.quantity.dimension for word in graph.words if word.quantity]
    if any(not dimension.startswith(_IDENTIFYING_DIMENSIONS) for dimension in dimensions):
        return True
    return any(not dimension.startswith("ordinal") for dimension in dimensions) and any(
        chunk.predicate and graph.words[chunk.head].pos == "VERB" for chunk in graph.chunks
    )


def states_fact(title: Segment, graph: Graph, wording: Wording) -> bool:
    """Return whether a heading, lead-in or key asserts something, rather than naming a topic."""
    if wording.matches("<<generic_title>>", title.text) or wording.search("<<topic_title>>", title.text):
        return False
    has_predicate = is_clause(title.text) or len(graph.content_words) > 2
    return states_value(graph) or (has_predicate and find_subject(graph) is not None)


def _is_noun_list(part: Segment, wording: Wording) -> bool:
    """Return whether `part` only lists nouns, which the words after it continue."""
    if ", " not in part.text or is_clause(part.text.partition(" ")[2]):
        return False
    # A verb that ends a list item has no object, and is more likely a noun that the tagger misread.
    pairs = pairwise(parse_segment(part, wording.language).words)
    return all(word.pos not in ("VERB", "AUX") or following.form == "," for word, following in pairs)


def _classify_clause(clause: Segment, wording: Wording) -> Clause:
    if (topic := wording.apply_rules("abstention", clause)) is not None:
        return Clause(ClauseType.ABSTENTION, clause, topic)
    if not any(map(str.isalnum, clause.text)) and not clause.value:
        return Clause(ClauseType.CONVERSATION, clause)
    if _is_courtesy(clause, wording) or wording.search("<<question>>", clause.text):
        return Clause(ClauseType.CONVERSATION, clause)
    if (topic := wording.apply_rules("announcement", clause)) is not None:
        return Clause(ClauseType.ANNOUNCEMENT, clause, topic)
    if wording.search("<<generic_pointer>>", clause.text):
        return Clause(ClauseType.ANNOUNCEMENT, clause)
    return Clause(ClauseType.STATEMENT, clause)


def _is_courtesy(clause: Segment, wording: Wording) -> bool:
    """Return whether `clause` has a courtesy expression, and no word that could carry a fact."""
    if not wording.search("<<courtesy>>", clause.text):
        return False
    is_explained = [False] * len(clause.text)
    for name in ("<<courtesy>>", "<<conversational>>", "<<aside>>"):
        for match in wording.find_all(name, clause.text):
            is_explained[slice(*match.span())] = [True] * len(match[0])
    return all(is_explained[match.start()] for match in _LETTER_OR_DIGIT.finditer(clause.text))

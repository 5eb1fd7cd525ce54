"""Checking a statement that the sources are silent on a topic."""

from itertools import batched

import numpy as np

from alignment import Graph, Word
from alignment.text.lines import is_clause
from alignment.text.segment import Segment
from knowledge.lexicon import Lexicon
from knowledge.types import Relation, Term
from recognizer.evidence.retrieval import ClaimQuery
from recognizer.evidence.source_index import SourceIndex
from recognizer.findings.finding import classify_word
from recognizer.verification.phrases import parse_segment, parse_segments
from recognizer.verification.probes import PairScorer, covers_topic
from recognizer.verification.wording import Wording, get_wording

_MIN_MATCH = 0.75
_MIN_CONFIDENCE = 0.6
_MAX_CANDIDATES = 30


def list_topic_words(topic: Segment, wording: Wording) -> list[int]:
    """Return the indices, among the content words of `topic`, of those that a source would need to have."""
    words = parse_segment(topic, wording.language).content_words if topic.text else ()
    return [
        index
        for index, word in enumerate(words)
        if classify_word(word) != "minor"
        and not wording.matches("<<abstention_filler>>|<<question_word>>|<<source>>", word.form)
    ]


def find_answering_sentence(
    topic: Segment, source: SourceIndex, lexicon: Lexicon, score_pair: PairScorer | None
) -> int | None:
    """Return the index of a source sentence that covers `topic`, which is in the language of `lexicon`.

    The sentence or its headings must have every content word of the topic, or a synonym or hyponym of it.
    A value stands for its noun: 30 days for "deadline". Of a list of nouns, one covered item is enough.
    With `score_pair`, a sentence may also cover the topic in other words.
    """
    wording = get_wording(lexicon.language)
    is_list = not is_clause(topic.text) and not wording.search("<<question_word>>", topic.text)
    bounds = [i for x in wording.find_all("<<topic_separator>>", topic.text) * is_list for i in x.span()]
    spans = batched([0, *bounds, len(topic.text)], 2, strict=True)
    items = [topic.cut(start, stop) for start, stop in spans if start < stop]
    # In "the price and size of the case", the preposition applies to both items.
    if any(word.pos == "ADP" for item in items for word in parse_segment(item, lexicon.language).words):
        items = [topic]
    indices = (_find_covering_sentence(item, source, lexicon, score_pair) for item in items)
    return next((index for index in indices if index is not None), None)


def list_polar_answers(claim: Segment, topic: Segment, wording: Wording) -> list[Segment]:
    """Return "P" and "not P" for an abstention "the sources do not say whether P", and otherwise nothing."""
    if not topic.text or not wording.search("<<embedded_question>>", claim.text):
        return []
    return [answer for name in ("affirmation", "denial") if (answer := wording.apply_rules(name, topic))]


def _find_covering_sentence(
    topic: Segment, source: SourceIndex, lexicon: Lexicon, score_pair: PairScorer | None
) -> int | None:
    wording, source_wording = get_wording(lexicon.language), get_wording(source.language)
    if not (required := list_topic_words(topic, wording)):
        return None
    graph = parse_segment(topic, lexicon.language)
    query = ClaimQuery(graph, source, lexicon)
    is_matched = query.matches_in_context[required] >= _MIN_MATCH
    candidates = list(map(int, np.lexsort((-query.scores, -is_matched.sum(axis=0)))[:_MAX_CANDIDATES]))
    candidates = [index for index in candidates if _is_informative(source.sentences[index], source_wording)]
    graphs = parse_segments([source.sentences[index] for index in candidates], source.language)
    for index, candidate in zip(candidates, graphs, strict=True):
        words = [graph.content_words[position] for position in np.array(required)[~is_matched[:, index]]]
        words = [word for word in words if not _is_paraphrased(word.term, candidate, lexicon)]
        terms = [term for word in words for term in _split_compound(word)]
        missing = [term for term in terms if not _is_paraphrased(term, candidate, lexicon)]
        kinds = {x.quantity.readings[0].kind if x.quantity else x.entity for x in candidate.words}
        is_mentioned = len(words) < len(required) or len(missing) < len(terms)
        if is_mentioned and all(_is_measured_by(term, kinds, wording) for term in missing):
            return index
    for index in candidates:
        if score_pair and covers_topic(
            score_pair, source.sentences[index], source.language, topic, lexicon.language
        ):
            return index
    return None


def _is_informative(sentence: Segment, wording: Wording) -> bool:
    """Return whether a source sentence states something, unlike a heading or "the price is unknown"."""
    is_unknown = wording.search("<<unknown>>", sentence.text) or wording.apply_rules("abstention", sentence)
    return not (sentence.heading or is_unknown)


def _split_compound(word: Word) -> list[Term]:
    """Return the modifier and the head of a compound, or else the word itself."""
    *modifier, head = word.parts or ("",)
    return [Term("".join(modifier)), Term(head)] if modifier else [word.term]


def _is_paraphrased(term: Term, sentence: Graph, lexicon: Lexicon) -> bool:
    if sentence.language != lexicon.language:
        return False
    wording = get_wording(lexicon.language)
    group = wording.find_alternative("topic_groups", term.lemma)
    if group and wording.search(f"(?<![a-z])(?:{group})(?![a-z])", sentence.text):
        return True
    facts = (fact for other in sentence.content_words for fact in lexicon.relate(other.term, term))
    return any(
        fact.relation in (Relation.EQUAL, Relation.NARROWER) and fact.confidence >= _MIN_CONFIDENCE
        for fact in facts
    )


def _is_measured_by(term: Term, kinds: set[str], wording: Wording) -> bool:
    return any(wording.matches(wording.dimensions[x], term.lemma) for x in kinds & wording.dimensions.keys())

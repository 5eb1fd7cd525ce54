"""Parsing of single segments, and the phrases that claim extraction takes from them."""

import re
from collections.abc import Iterable, Sequence

from alignment import Chunk, Graph, Mark, get_parser
from alignment.text.segment import Segment, create_segment
from recognizer.evidence.source_index import list_bigrams, tokenize_text
from recognizer.evidence.subjects import find_subject

MIN_MENTION_RATIO = 0.75

_KATAKANA_BIGRAM = re.compile("[ァ-ヿ] [ァ-ヿ]")
_ARTICLES = frozenset({"the", "an"})


def parse_segments(segments: Sequence[Segment], language: str) -> list[Graph]:
    """Return a graph for each segment, with offsets into the segment's own text."""
    return get_parser(language).parse_many([(x.text, [create_segment(x.text)]) for x in segments])


def parse_segment(segment: Segment, language: str) -> Graph:
    """Return the graph of one segment, with offsets into its own text."""
    return parse_segments([segment], language)[0]


def get_root(graph: Graph) -> Chunk:
    """Return the main predicate of a sentence, or the head of a phrase."""
    return next(chunk for chunk in reversed(graph.chunks) if chunk.parent is None)


def find_topic(graph: Graph) -> Chunk | None:
    """Return the subject of a sentence, or else any phrase of its main clause that has a topic marker."""
    children = (graph.chunks[child] for child in graph.children[get_root(graph).id])
    return find_subject(graph) or next((chunk for chunk in children if Mark.TOPIC in chunk.marks), None)


def is_fragment(graph: Graph) -> bool:
    """Return whether a sentence is only a noun phrase or a value, with or without a copula."""
    root = get_root(graph)
    head = graph.words[root.head]
    has_verb = head.pos == "VERB" or any(
        "light" in word.classes and not word.content for word in graph.words[head.id : root.words.stop]
    )
    return find_topic(graph) is None and (not has_verb or head.quantity is not None)


def is_imperative(graph: Graph) -> bool:
    """Return whether an English sentence starts with a command. The tagger can take its verb for a name."""
    first, *others = graph.words
    return first.tag == "VB" or (first.content and bool(others) and others[0].tag in ("DT", "PRP$"))


def cut_phrase(segment: Segment, graph: Graph, chunk_ids: Iterable[int]) -> Segment:
    """Return the part of `segment` from the first to the last of the chunks."""
    chunks = [graph.chunks[chunk_id] for chunk_id in chunk_ids]
    return segment.cut(min(chunk.start for chunk in chunks), max(chunk.end for chunk in chunks)).strip()


def cut_noun_phrase(segment: Segment, graph: Graph, chunk_ids: Iterable[int]) -> Segment:
    """As `cut_phrase`, without the final particles."""
    chunks = [graph.chunks[chunk_id] for chunk_id in sorted(chunk_ids)]
    words = graph.words[chunks[0].words.start : chunks[-1].words.stop]
    last = next((w for w in reversed(words) if w.content or w.form in ")」』》”"), words[-1])
    return segment.cut(words[0].start, last.end).strip()


def list_terms(phrase: str) -> set[str]:
    """Return the distinctive index terms of `phrase`: no hiragana or articles, and katakana as bigrams."""
    tokens = tokenize_text(phrase)
    bigrams = {term for term in list_bigrams(tokens) if _KATAKANA_BIGRAM.fullmatch(term)}
    return bigrams | {token for token in tokens if not "ぁ" <= token <= "ヿ" and token not in _ARTICLES}


def contains_phrase(text: str, phrase: str) -> bool:
    """Return whether `text` contains most terms of `phrase`, and all of its numbers."""
    expected = list_terms(phrase)
    missing = expected - list_terms(text)
    has_numbers = not any(term[0].isdigit() for term in missing)
    return has_numbers and len(missing) <= (1 - MIN_MENTION_RATIO) * len(expected)


def remove_head_noun(phrase: Segment, language: str) -> str:
    """Return the words that tell `phrase` from others of its kind: "Premium" of "Premium plan"."""
    words = parse_segment(phrase, language).content_words
    has_head = len(words) > 1 and not words[-1].quantity and len(words[-1].form) > 1
    return " ".join(word.form for word in words[: -1 if has_head else None]) or phrase.text

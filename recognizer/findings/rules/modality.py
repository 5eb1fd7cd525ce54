"""Forecasts and plans stated as facts, the reverse, and negations inside conditions and reports."""

from collections.abc import Iterator

from alignment import Mark
from recognizer.findings.finding import Finding, classify_word, discretize_value, get_word_ids
from recognizer.findings.markers import MarkerIndex
from recognizer.findings.pair_index import PairIndex

_EMBEDDING_MARKS = {
    "condition": frozenset({Mark.CONDITIONAL}),
    "report": frozenset({Mark.REPORTED, Mark.CLAIMED, Mark.PROBABLE}),
}


def find_forecast_differences(index: PairIndex) -> Iterator[Finding]:
    """Yield a finding where an event or value is a forecast or plan on one side only."""
    premise_markers, hypothesis_markers = index.premise_markers, index.hypothesis_markers
    premise_word_ids = {link.hypothesis.id: link.premise.id for link in index.related_links}
    for change, markers, other_markers, counterpart_ids in (
        ("lost", premise_markers, hypothesis_markers, index.hypothesis_word_ids),
        ("gained", hypothesis_markers, premise_markers, premise_word_ids),
    ):
        for scope, marker in {
            markers.get_scope(marker): marker for marker in markers.find("forecast")
        }.items():
            words = markers.get_content_words(scope)
            linked_words = [word for word in words if word.id in counterpart_ids]
            anchors = [word for word in linked_words if classify_word(word) in ("verb", "quantity")]
            if not anchors:
                continue
            anchor = anchors[-1 if markers.is_head_final else 0]
            other_id = counterpart_ids[anchor.id]
            sentence = other_markers.sentences[other_id]
            if other_markers.find("forecast", sentence):
                continue
            is_past = _is_past(other_markers, other_id)
            is_future = bool(other_markers.find("future", sentence))
            if not is_past and (is_future or change == "gained"):
                continue  # The other side is also about the future.
            cues = (
                f"forecast {change} past {is_past} future {is_future}",
                f"forecast {change} of {classify_word(anchor)} {is_past}",
                f"forecast coverage {discretize_value(len(linked_words) / len(words), 3)}",
            )
            span = tuple(range(min(anchor.id, marker.start), max(anchor.id + 1, marker.stop)))
            hypothesis_ids, premise_ids = ((other_id,), span) if change == "lost" else (span, (other_id,))
            yield Finding(
                f"hedge.{change}.forecast", 1.0 if is_past else 0.6, hypothesis_ids, premise_ids, cues
            )


def _is_past(markers: MarkerIndex, word_id: int) -> bool:
    """Return whether the nearest predicate at or above a word is in the past tense."""
    graph = markers.graph
    chunk = graph.chunks[graph.words[word_id].chunk]
    while not chunk.predicate and chunk.parent is not None:
        chunk = graph.chunks[chunk.parent]
    return Mark.PAST in chunk.marks


def find_embedded_negations(index: PairIndex) -> Iterator[Finding]:
    """Yield `negation.embedded` where only the polarity inside a condition or a report differs."""
    for link in index.related_links:
        premise_chunk = index.premise.chunks[link.premise.chunk]
        hypothesis_chunk = index.hypothesis.chunks[link.hypothesis.chunk]
        if not link.is_exact or hypothesis_chunk.head != link.hypothesis.id:
            continue
        if Mark.NEGATED not in premise_chunk.marks ^ hypothesis_chunk.marks:
            continue
        if premise_chunk.parent is None or hypothesis_chunk.parent is None:
            continue
        # "If not A then not B" is a common reading of "if A then B".
        if not index.have_same_polarity(
            index.premise.chunks[premise_chunk.parent], index.hypothesis.chunks[hypothesis_chunk.parent]
        ):
            continue
        for name, marks in _EMBEDDING_MARKS.items():
            if premise_chunk.marks & marks and hypothesis_chunk.marks & marks:
                is_head_aligned = (
                    index.alignment.premise_chunk_ids.get(hypothesis_chunk.parent) == premise_chunk.parent
                )
                yield Finding(
                    f"negation.embedded.{name}",
                    1.0,
                    get_word_ids(index.hypothesis, hypothesis_chunk),
                    get_word_ids(index.premise, premise_chunk),
                    (f"embedded {name} head aligned {is_head_aligned}",),
                )
                break

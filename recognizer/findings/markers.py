"""Searches a graph for the expressions in `tables/LANGUAGE/markers.toml`.

The search uses the text and its punctuation only, so it is not affected by parse errors.
"""

import re
import tomllib
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from alignment import Graph, Mark, Word
from recognizer.findings.finding import is_negative

_SEPARATORS = frozenset("、,;)")


@cache
def _load_table(language: str) -> tuple[bool, dict[str, re.Pattern[str]]]:
    table = tomllib.loads((files("knowledge") / "tables" / language / "markers.toml").read_text("utf-8"))
    flags = re.VERBOSE | re.IGNORECASE
    return table["head_final"], {name: re.compile(text, flags) for name, text in table["markers"].items()}


class MarkerIndex:
    """The markers, sentences and segments of one graph. A span is a range of word ids.

    Attributes:
        text: The normalized words, with one space wherever the original text separates two.
        is_head_final: Whether a marker follows the words that it applies to.
        sentences: For each word, the span of its sentence.
        segments: For each word, the span between the commas or sentence boundaries around it.
    """

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.is_head_final, self._patterns = _load_table(graph.language)
        self._matches: dict[str, list[range]] = {}
        self._offsets: list[int] = []
        self.sentences: list[range] = []
        self.segments: list[range] = []
        pieces, length = [], 0
        for word in graph.words:
            space = " " * (word.id > 0 and word.start > graph.words[word.id - 1].end)
            self._offsets.append(length + len(space))
            pieces.append(space + word.form)
            length += len(pieces[-1])
        self.text = "".join(pieces)
        for words in graph.sentence_words:
            self.sentences += [range(words[0].id, words[-1].id + 1)] * len(words)
            for word in words:
                if word.form in _SEPARATORS or word is words[-1]:
                    segment = range(len(self.segments), word.id + 1)
                    self.segments += [segment] * len(segment)

    def get_span(self, match: re.Match[str]) -> range:
        """Return the span of the words that a match in `text` overlaps."""
        return range(
            bisect_right(self._offsets, match.start()) - 1, bisect_right(self._offsets, match.end() - 1)
        )

    def find(self, name: str, span: range | None = None) -> list[range]:
        """Return the spans of the marker `name` that start in `span`, or in the whole graph."""
        if name not in self._matches:
            self._matches[name] = [self.get_span(match) for match in self._patterns[name].finditer(self.text)]
        matches = self._matches[name]
        if span is None:
            return matches
        start, stop = (
            bisect_right(matches, end - 1, key=lambda match: match.start) for end in (span.start, span.stop)
        )
        return matches[start:stop]

    def has_any(self, names: tuple[str, ...], span: range | None = None) -> bool:
        return any(self.find(name, span) for name in names)

    def get_scope(self, marker: range) -> range:
        """Return the span that a marker applies to: the rest of its segment, or else the adjacent segment."""
        sentence = self.sentences[marker.start]
        if self.is_head_final:
            return range(self.segments[max(marker.start - 1, sentence.start)].start, marker.start)
        next_id = min(marker.stop, sentence[-1])
        if self.graph.words[next_id].form in _SEPARATORS:
            next_id = min(next_id + 1, sentence[-1])
        return range(marker.stop, self.segments[next_id].stop)

    def get_window(self, word_id: int, radius: int) -> range:
        """Return the span within `radius` words of a word, limited to its sentence."""
        sentence = self.sentences[word_id]
        return range(max(word_id - radius, sentence.start), min(word_id + radius + 1, sentence.stop))

    def get_content_words(self, span: range) -> list[Word]:
        return [word for word in self.graph.words[span.start : span.stop] if word.content]

    def iterate_neighbors(self, word: Word, step: int) -> Iterator[Word]:
        """Yield the sentence's content words before (`step` -1) or after (`step` 1) `word`, nearest first."""
        sentence = self.sentences[word.id]
        word_ids = range(word.id + step, sentence.stop if step > 0 else sentence.start - 1, step)
        return (self.graph.words[i] for i in word_ids if self.graph.words[i].content)

    def is_negated(self, span: range | None = None, excluded_span: range = range(0)) -> bool:
        """Return whether `span` (by default all words) has an odd negation count outside `excluded_span`."""
        graph = self.graph
        words = graph.words if span is None else graph.words[span.start : span.stop]
        chunks = (
            graph.chunks[word.chunk]
            for word in words
            if graph.chunks[word.chunk].head == word.id and word.id not in excluded_span
        )
        return (
            sum(is_negative(graph, chunk) and Mark.GOVERNED not in chunk.marks for chunk in chunks) % 2 == 1
        )

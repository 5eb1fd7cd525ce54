"""Computes the positions of the chunk boxes and arcs of a diagram.

Coordinates are along and across the main axis, so one layout serves both rows and columns.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import accumulate
from statistics import median
from typing import NamedTuple

from alignment.rendering.style import (
    BADGE_RADIUS,
    ScoredSpans,
    estimate_text_width,
    overlaps_spans,
    truncate_word,
)
from alignment.structures.graph import Chunk, Edge, Graph, Word
from alignment.structures.linguistic_labels import OPERATORS
from knowledge.utils.terminal_text import to_single_line

WORD_SIZE, NOTE_SIZE = 16, 10.5
BOX_HEIGHT = 34

_PADDING = 7
_PORT_STEP = 12
_LINK_STEP = 2 * BADGE_RADIUS + 2


class WordBox(NamedTuple):
    """A displayed word, with its offset from the left edge of the chunk content."""

    word: Word
    text: str
    left: float
    width: float


class ChunkContent(NamedTuple):
    """The content of a chunk box: its words, then a note that lists its operators, such as negation."""

    word_boxes: tuple[WordBox, ...]
    note: str
    width: float


class ArcLayout(NamedTuple):
    """An arc. `port` is its start offset from the arc target of its dependent; `level` is its height."""

    edge: Edge
    port: float
    level: int


class BracketLayout(NamedTuple):
    """A bracket along the chunks of a clause. Brackets that overlap have different levels."""

    text: str
    probability: float
    start: float
    end: float
    level: int


class GraphLayout:
    """One graph as a row of boxes, or a column if `is_vertical`. `anchored` are the words with a line."""

    def __init__(
        self, graph: Graph, edges: Iterable[Edge], anchored: Iterable[int], is_vertical: bool
    ) -> None:
        self.graph, self.is_vertical = graph, is_vertical
        self.contents = [_layout_content(graph, chunk) for chunk in graph.chunks]
        self.arcs = _layout_arcs(edges)
        self._anchored = set(anchored)
        self._ports = [[0.0] for _ in graph.chunks]
        for arc in self.arcs:
            self._ports[arc.edge.dependent].append(arc.port)
        widths = [max(content.width + 2 * _PADDING, 56) for content in self.contents]
        widths = widths if is_vertical else list(map(max, widths, self._compute_port_extents(), strict=False))
        self.thickness = max([*widths, 96]) if is_vertical else BOX_HEIGHT
        self.lengths = self._compute_heights() if is_vertical else widths
        gap = 7 if is_vertical else 18
        *self.starts, end = accumulate((length + gap for length in self.lengths), initial=0.0)
        self.length = end - gap
        self.base_arc_height, self._level_step = (82, 11) if is_vertical else (22, 20)

    @property
    def arc_extent(self) -> float:
        """The maximum distance of an arc from the boxes."""
        return max((self.get_arc_height(arc) + 12 for arc in self.arcs), default=0)

    def get_arc_height(self, arc: ArcLayout) -> float:
        return self.base_arc_height + arc.level * self._level_step

    def get_bracket_distance(self, level: int) -> float:
        """Return the distance of the brackets of `level` from the baseline. They are outside the arcs."""
        return self.thickness + max(self.arc_extent, 4) + level * (80 if self.is_vertical else 28)

    def get_center(self, chunk: int) -> float:
        return self.starts[chunk] + self.lengths[chunk] / 2

    def get_arc_target(self, chunk: int) -> float:
        """Return the position at which arcs end on a box. Outgoing arcs start on either side of it."""
        return self.get_center(chunk) - (min(self._ports[chunk]) + max(self._ports[chunk])) / 2

    def get_anchor(self, word: Word) -> float:
        """Return the position at which a word's line meets its box."""
        content = self.contents[word.chunk]
        if self.is_vertical:
            words = [
                word_box.word.id for word_box in content.word_boxes if word_box.word.id in self._anchored
            ]
            return self.get_center(word.chunk) + _LINK_STEP * (words.index(word.id) - (len(words) - 1) / 2)
        word_box = next(word_box for word_box in content.word_boxes if word_box.word.id == word.id)
        return self.get_center(word.chunk) - content.width / 2 + word_box.left + word_box.width / 2

    def shift_toward(self, available_length: float, offsets: Iterable[float]) -> None:
        """Shift all boxes by the median of `offsets`, staying within `available_length`."""
        shift = min(max(median([*offsets] or [0]), 0), available_length - self.length)
        self.starts = [start + shift for start in self.starts]

    def _compute_heights(self) -> list[float]:
        link_counts = Counter(self.graph.words[word].chunk for word in self._anchored)
        heights = [max(BOX_HEIGHT - 2.0, _LINK_STEP * link_counts[chunk.id]) for chunk in self.graph.chunks]
        return list(map(max, heights, self._compute_port_extents(), strict=False))

    def _compute_port_extents(self) -> list[float]:
        """Return the length that each box requires for the ends of its arcs."""
        return [max(ports) - min(ports) + _PORT_STEP + 4 for ports in self._ports]


def layout_brackets(layout: GraphLayout, clauses: ScoredSpans) -> list[BracketLayout]:
    """Return a bracket for each clause that overlaps a word. Shorter brackets are nearer to the boxes."""
    extents = []
    for start, end, probability in clauses:
        if chunk_ids := [word.chunk for word in layout.graph.words if overlaps_spans(word, [(start, end)])]:
            first, last = chunk_ids[0], chunk_ids[-1]
            text = layout.graph.text[start:end]
            extents.append(
                (text, probability, layout.starts[first], layout.starts[last] + layout.lengths[last])
            )
    brackets: list[BracketLayout] = []
    for text, probability, low, high in sorted(extents, key=lambda extent: extent[3] - extent[2]):
        levels = (other.level + 1 for other in brackets if other.start < high and low < other.end)
        brackets.append(BracketLayout(text, probability, low, high, max(levels, default=0)))
    return brackets


def _layout_content(graph: Graph, chunk: Chunk) -> ChunkContent:
    word_boxes: list[WordBox] = []
    left, end = 0.0, chunk.start
    for word in (graph.words[word] for word in chunk.words):
        text = truncate_word(to_single_line(word.text or word.form))
        width = estimate_text_width(text, WORD_SIZE) + (6 if word.content else 0)
        left += 4 * (bool(word_boxes) and word.start != end)
        word_boxes.append(WordBox(word, text, left, width))
        left, end = left + width, word.end
    note = ", ".join(sorted(chunk.marks & OPERATORS))
    return ChunkContent(
        tuple(word_boxes), note, left + (estimate_text_width(note, NOTE_SIZE) + 6 if note else 0)
    )


def _layout_arcs(edges: Iterable[Edge]) -> list[ArcLayout]:
    """Nest short arcs inside long ones, and order their ports to reduce crossings."""
    levels: dict[Edge, int] = {}
    levels_by_gap: dict[int, int] = {}
    for edge in sorted(edges, key=lambda edge: abs(edge.head - edge.dependent)):
        gaps = range(*sorted((edge.dependent, edge.head)))
        levels[edge] = max((levels_by_gap.get(gap, 0) for gap in gaps), default=0)
        levels_by_gap |= dict.fromkeys(gaps, levels[edge] + 1)
    arcs = []
    port_counts: Counter[tuple[int, int]] = Counter()
    for edge, level in reversed(levels.items()):
        direction = 1 if edge.head > edge.dependent else -1
        port_counts[edge.dependent, direction] += 1
        arcs.append(ArcLayout(edge, direction * _PORT_STEP * port_counts[edge.dependent, direction], level))
    return arcs

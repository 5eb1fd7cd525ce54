"""Normalized text with offsets into the caller's string, and its position in the document structure."""

import re
from array import array
from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple


class BlockKind(StrEnum):
    """The document element that a segment comes from."""

    PARAGRAPH = "paragraph"
    HEADING = "heading"
    LIST_ITEM = "list item"
    CAPTION = "caption"
    TABLE_HEADER = "table header"
    TABLE_CELL = "table cell"
    KEY_VALUE = "key-value"
    QUESTION = "question"
    ANSWER = "answer"
    OPEN_TASK = "open task"
    DONE_TASK = "done task"
    ADDRESSEE = "addressee"
    CODE = "code"


class Segment(NamedTuple):
    """A sentence as the parser reads it. Its character `i` is the caller's `[starts[i]:ends[i]]`.

    In a sentence generated from a table cell or a key-value pair, the offsets are not monotonic, and an
    inserted character maps to an empty range. Use `get_source_range` to map a range of characters.

    Attributes:
        kind: The element that contains the sentence.
        context: The segments that the sentence is read under, outermost first: headings, lead-in, parent
            list item, table caption, article title, question.
        block: An index shared by the sentences of one paragraph, list item, table row or JSON object.
        citations: The citation marks removed from the sentence, such as `"1"`, `"doc1"` or `"FAQ"`.
        is_proviso: Whether the sentence limits the preceding sentence.
        source_span: The cell or key-value pair that a generated sentence represents; otherwise None.
        label: The key of a key-value sentence, or the row header of a table cell.
        value: The value of a key-value sentence or table cell, without the inserted words.
    """

    text: str
    starts: Sequence[int]
    ends: Sequence[int]
    kind: BlockKind = BlockKind.PARAGRAPH
    context: tuple[Segment, ...] = ()
    block: int = 0
    citations: tuple[str, ...] = ()
    is_proviso: bool = False
    source_span: tuple[int, int] | None = None
    label: Segment | None = None
    value: Segment | None = None

    @property
    def heading(self) -> bool:
        """Whether the segment is a heading."""
        return self.kind is BlockKind.HEADING

    @property
    def span(self) -> tuple[int, int]:
        """The range of the caller's string that the segment represents."""
        return self.source_span or (self.starts[0], max(self.starts[0], self.ends[-1]))

    def get_source_range(self, start: int, stop: int) -> tuple[int, int]:
        """Return the range of the caller's string that the characters `[start:stop]` come from.

        If the characters come from separate parts of a table or JSON document, return the last part.
        """
        if self.source_span is None:
            return self.starts[start], max(self.starts[start], self.ends[stop - 1])
        copied = [index for index in range(start, stop) if self.starts[index] < self.ends[index]]
        if not copied:
            return self.starts[start], self.starts[start]
        first = copied.pop()
        end = self.ends[first]
        while copied and copied[-1] == first - 1 and self.starts[first - 1] <= self.starts[first]:
            first = copied.pop()
        return self.starts[first], end

    def cut(self, start: int, stop: int) -> Segment:
        """Return the characters `[start:stop]`, with the same position in the document structure."""
        return Segment(self.text[start:stop], self.starts[start:stop], self.ends[start:stop], *self[3:])

    def strip(self, characters: str | None = None) -> Segment:
        """Return the segment without leading and trailing `characters` (default: whitespace)."""
        return self.cut(len(self.text) - len(self.text.lstrip(characters)), len(self.text.rstrip(characters)))

    def split(self, separator: re.Pattern[str]) -> list[Segment]:
        """Return the parts between the matches of `separator`, including empty parts."""
        bounds = [0, *(i for match in separator.finditer(self.text) for i in match.span()), len(self.text)]
        return [self.cut(start, stop) for start, stop in zip(bounds[::2], bounds[1::2], strict=True)]

    def substitute(
        self, pattern: re.Pattern[str], replacement: str | Callable[[re.Match[str]], str | Segment]
    ) -> Segment:
        """Replace each nonempty match of `pattern`. A replacement string maps to the range of its match."""
        parts: list[Segment] = []
        position = 0
        for match in pattern.finditer(self.text):
            new = replacement if isinstance(replacement, str) else replacement(match)
            if new != match[0]:
                parts.append(self.cut(position, match.start()))
                parts.append(self.cut(*match.span()).replace_spelling(new) if isinstance(new, str) else new)
                position = match.end()
        if not parts:
            return self
        return concatenate_segments([*parts, self.cut(position, len(self.text))])

    def replace_spelling(self, text: str) -> Segment:
        """Return a segment of `text` in which every character maps to the whole range of this segment."""
        start = self.starts[0]
        return Segment(text, [start] * len(text), [max(start, self.ends[-1])] * len(text))

    def shift(self, distance: int) -> Segment:
        """Return the segment with `distance` added to all offsets, including those of its context."""
        if not distance:
            return self
        return self._replace(
            starts=_shift_offsets(self.starts, distance),
            ends=_shift_offsets(self.ends, distance),
            context=tuple(outer._replace(context=()).shift(distance) for outer in self.context),
            source_span=self.source_span and (self.source_span[0] + distance, self.source_span[1] + distance),
            label=self.label and self.label.shift(distance),
            value=self.value and self.value.shift(distance),
        )


def concatenate_segments(parts: Iterable[Segment | str]) -> Segment:
    """Concatenate segments. The characters of a `str` part map to an empty range next to their neighbor."""
    parts = list(parts)
    position = next((part.starts[0] for part in parts if isinstance(part, Segment) and part.text), 0)
    starts, ends = array("i"), array("i")
    for part in parts:
        if isinstance(part, str):
            starts.extend([position] * len(part))
            ends.extend([position] * len(part))
        elif part.text:
            starts.extend(part.starts)
            ends.extend(part.ends)
            position = part.ends[-1]
    return Segment("".join(part if isinstance(part, str) else part.text for part in parts), starts, ends)


def join_segments(separator: str, parts: Iterable[Segment]) -> Segment:
    """Concatenate segments with `separator` inserted between them."""
    return concatenate_segments([item for part in parts for item in (separator, part)][1:])


def create_segment(text: str) -> Segment:
    """Return a segment of `text` in which each character maps to itself."""
    return Segment(text, range(len(text)), range(1, len(text) + 1))


def _shift_offsets(offsets: Sequence[int], distance: int) -> Sequence[int]:
    if isinstance(offsets, range):
        return range(offsets.start + distance, offsets.stop + distance)
    return array("i", [offset + distance for offset in offsets])

"""Reconstruction of lines, paragraphs and headings from the positions of a PDF's characters."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from alignment.text.lines import has_line_structure, is_terminated
from alignment.text.normalization import measure_width, normalize_characters
from alignment.text.segment import create_segment
from recognizer.documents.markdown_tables import LocatedRow, convert_grid

# Distances are multiples of the font size.
_WORD_GAP = 0.15
_COLUMN_GAP = 1.8
_MAX_LINE_GAP = 1.0
_MIN_HEADING_SCALE = 1.12
_MAX_SUPERSCRIPT_SCALE = 0.8
_MIN_WRAPPED_WIDTH = 30
_MAX_HEADING_WIDTH = 160
_PAGE_NUMBER = re.compile(
    r"[-–— ]*(?:(?i:page|p\.) ?|第 ?)?\d{1,4}(?: ?(?:/|of) ?\d{1,4})? ?(?:ページ|[页頁])?[-–— ]*"
)
_LIST_MARKER = re.compile(
    r"(?:[-*–•●・\uf000-\uf8ff]|\d{1,3}[.)]|\(?\w{1,2}\)|第.{1,6}[条章節]|[\d.]{3,8})[ \t]"
)
_HYPHENATED_END = re.compile(r"\w-$")
_SYMBOL_FONT_BULLET = re.compile("^[\uf000-\uf8ff]")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")

type Character = Mapping[str, Any]
"""A pdfplumber character, with `text`, `size`, `x0`, `x1`, `top` and `bottom`."""


@dataclass(slots=True)
class TextLine:
    """A line of text, in which a tab represents a wide gap. Coordinates are in points from the top left."""

    text: str
    size: float
    left: float
    right: float
    top: float
    bottom: float
    is_vertical: bool
    is_full: bool = False


@dataclass(slots=True)
class Table:
    """The cells of a ruled table."""

    rows: list[list[str]]


def group_lines(characters: Iterable[Character]) -> list[TextLine]:
    """Group characters in content order into horizontal or vertical lines."""
    runs: list[list[Character]] = []
    for char in characters:
        if runs and _continues_line(runs[-1], char):
            runs[-1].append(char)
        else:
            runs.append([char])
    lines = [line for run in runs if (line := _create_line(run)).text]
    for index, line in enumerate(lines):
        # A line is full if it is about as long as the longest nearby line of its column.
        nearby = lines[max(index - 8, 0) : index + 9]
        column = [x for x in nearby if abs(x.left - line.left) < 4 * line.size]
        tolerance = (10 if line.text.isascii() else 2.5) * line.size
        line.is_full = measure_width(line.text) >= _MIN_WRAPPED_WIDTH and (
            line.bottom > max(x.bottom for x in nearby) - tolerance
            if line.is_vertical
            else line.right > max((x.right for x in column), default=line.right) - tolerance
        )
    return lines


def join_wrapped_text(characters: Iterable[Character]) -> str:
    """Return the text of a table cell on one line."""
    texts = [line.text.replace("\t", " ") for line in group_lines(characters)]
    separators = [_get_wrap_separator(previous, text) for previous, text in pairwise(texts)]
    return "".join(text + separator for text, separator in zip(texts, [*separators, ""], strict=False))


def convert_pages(pages: list[list[TextLine | Table]]) -> Iterator[tuple[str, str]]:
    """Yield pairs of a page and its Markdown."""
    elements = [(f"page {number}", x) for number, page in enumerate(_remove_margins(pages), 1) for x in page]
    lines = [element for _, element in elements if isinstance(element, TextLine)]
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    body_size = max(sizes, key=sizes.__getitem__, default=0.0)
    heading_sizes = sorted((size for size in sizes if size >= _MIN_HEADING_SCALE * body_size), reverse=True)
    levels = {size: min(level, 6) for level, size in enumerate(heading_sizes, 1)}

    def get_level(element: TextLine | Table | None) -> int:
        if not isinstance(element, TextLine) or measure_width(element.text) > _MAX_HEADING_WIDTH:
            return 0
        return 0 if "\t" in element.text or is_terminated(element.text) else levels.get(element.size, 0)

    rows: list[LocatedRow] = []
    previous: TextLine | Table | None = None
    previous_page, heading_level = "", 0
    for page, element in elements:
        is_new_page, previous_page = page != previous_page, page
        # A table continues on the next page, with or without a repeated header.
        if rows and not (
            isinstance(element, Table) and is_new_page and len(element.rows[0]) == len(rows[0][1])
        ):
            yield from convert_grid(rows)
            rows = []
        if isinstance(element, Table):
            if isinstance(previous, TextLine):
                yield page, "\n\n"
            rows += [(page, row) for row in element.rows if any(row) and not (rows and row == rows[0][1])]
        else:
            separator = (
                _get_separator(previous, element, is_new_page) if isinstance(previous, TextLine) else ""
            )
            if separator.startswith("\n") or not isinstance(previous, TextLine):
                heading_level = get_level(element)
                separator += f"{'#' * heading_level} " if heading_level else ""
            yield page, separator + element.text
        previous = element
    yield from convert_grid(rows)


def _continues_line(run: list[Character], char: Character) -> bool:
    last = run[-1]
    size = max(last["size"], char["size"])
    if abs(char["bottom"] - last["bottom"]) < 0.6 * size:
        return not _is_vertical(run) and char["x0"] > last["x0"] - size
    is_below = abs(char["x0"] - last["x0"]) < 0.6 * size and 0 < char["top"] - last["top"] < 1.15 * size
    return is_below and not char["text"].isascii() and (len(run) == 1 or _is_vertical(run))


def _is_vertical(run: list[Character]) -> bool:
    return len(run) > 1 and bool(run[1]["bottom"] - run[0]["bottom"] >= 0.6 * max(x["size"] for x in run[:2]))


def _create_line(run: list[Character]) -> TextLine:
    size = Counter(round(char["size"], 1) for char in run).most_common(1)[0][0]
    baseline = max(char["bottom"] for char in run)
    is_vertical = _is_vertical(run)
    parts: list[str] = []
    previous: Character | None = None
    has_space = False
    for char in run:
        text = char["text"]
        if text.isspace():
            has_space = True
            continue
        if previous is not None and not is_vertical:
            gap = char["x0"] - previous["x1"]
            parts.append("\t" if gap > _COLUMN_GAP * size else " " * (has_space or gap > _WORD_GAP * size))
            if (
                char["size"] <= _MAX_SUPERSCRIPT_SCALE * size + 0.1
                and char["bottom"] < baseline - 0.25 * size
            ):
                text = text.translate(_SUPERSCRIPTS)
        parts.append(text)
        previous, has_space = char, False
    text = _SYMBOL_FONT_BULLET.sub("•", "".join(parts).strip())
    if _LIST_MARKER.match(text):
        text = re.sub(r"[ \t]", " ", text, count=1)
    return TextLine(text, size, run[0]["x0"], run[-1]["x1"], run[0]["top"], baseline, is_vertical)


def _get_separator(previous: TextLine, line: TextLine, is_new_page: bool) -> str:
    """Return what separates two consecutive lines in Markdown."""
    has_gap = (
        not is_new_page and not line.is_vertical and line.top - previous.bottom > _MAX_LINE_GAP * line.size
    )
    if "\t" in previous.text and "\t" in line.text and line.top - previous.bottom < 2 * line.size:
        return "\n"
    is_finished = is_terminated(previous.text)
    # With wide line spacing, a gap within a sentence is not a paragraph break.
    is_wrapped = previous.is_full and not is_finished and line.top - previous.bottom < 2 * line.size
    if abs(previous.size - line.size) > 0.1 * line.size or (has_gap and not is_wrapped):
        return "\n\n"
    starts_block = _LIST_MARKER.match(line.text) or has_line_structure(
        normalize_characters(create_segment(line.text)).text
    )
    if is_wrapped and not starts_block and "\t" not in previous.text + line.text:
        return _get_wrap_separator(previous.text, line.text)
    return "\n"


def _get_wrap_separator(previous: str, text: str) -> str:
    if previous[-1].isdigit() and text[0].isdigit():
        return " "
    is_unspaced = measure_width(previous[-1]) > 1 or measure_width(text[0]) > 1
    return "" if is_unspaced or _HYPHENATED_END.search(previous) else " "


def _remove_margins(pages: list[list[TextLine | Table]]) -> Iterator[list[TextLine | Table]]:
    """Remove page numbers, and the repetitions of headers and footers that recur on most pages."""
    margins = [_find_margin_lines(page) for page in pages]
    counts = Counter(text for lines in margins for text in {line.text for line in lines})
    seen: set[str] = set()
    for page, lines in zip(pages, margins, strict=True):
        repeated = [x for x in lines if counts[x.text] > max(len(pages) / 2, 1)]
        removed = {id(x) for x in repeated} | {id(x) for x in lines if _PAGE_NUMBER.fullmatch(x.text)}
        # The first occurrence moves to the start of its page, where it interrupts no sentence.
        first: list[TextLine | Table] = [x for x in repeated if x.text not in seen]
        seen.update(x.text for x in repeated)
        yield first + [element for element in page if id(element) not in removed]


def _find_margin_lines(page: list[TextLine | Table]) -> list[TextLine]:
    lines = sorted((x for x in page if isinstance(x, TextLine)), key=lambda line: line.top)
    return lines[:1] + lines[1:][-1:]

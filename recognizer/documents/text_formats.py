"""Readers of text-based files. Each yields pairs of a location and its text."""

import csv
import re
from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path

from alignment.text.html import LINE_BREAK, convert_html
from alignment.text.segment import create_segment
from knowledge.errors import LimitError
from knowledge.utils.text_files import read_text
from recognizer.documents.markdown_tables import LocatedRow, convert_grid

MAX_HTML_LENGTH = 20_000_000

_SAMPLE_LINE_COUNT = 20
# Bounds the lines that are parsed again after a stray quotation mark.
_MAX_ROW_LINES = 1_000
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
# Other entities stay encoded, because decoding them could produce markup.
_SAFE_ENTITY = re.compile(r"&quot;|&#39;|&nbsp;|&amp;(?!#?\w+;)")
_SAFE_CHARACTERS = {"&quot;": '"', "&#39;": "'", "&nbsp;": " ", "&amp;": "&"}


def read_plain_text(path: Path, encoding: str | None) -> Iterator[tuple[str, str]]:
    """Yield each line of a text, Markdown or JSON file unchanged."""
    for line_number, line in enumerate(_LINE.finditer(read_text(path, encoding)), 1):
        yield f"line {line_number}", line[0]


def read_delimited(path: Path, encoding: str | None) -> Iterator[tuple[str, str]]:
    """Yield each row of a CSV or TSV file as a table row."""
    lines = _LINE.findall(text := read_text(path, encoding))
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    # The delimiter occurs in most lines. Where a comma is the decimal mark, Excel writes semicolons.
    counts = {x: sum(x in line for line in lines[:_SAMPLE_LINE_COUNT]) for x in ",;\t"}
    delimiter = "\t" if path.suffix.lower() == ".tsv" else max(counts, key=counts.__getitem__)
    yield from convert_grid(_split_rows(lines, delimiter))


def _split_rows(lines: list[str], delimiter: str) -> Iterator[LocatedRow]:
    """Yield the rows of a table. In a row that is not valid CSV, quotation marks are text."""
    index = 0
    while index < len(lines):
        window = map(lines.__getitem__, range(index, min(index + _MAX_ROW_LINES, len(lines))))
        reader = csv.reader(window, delimiter=delimiter, strict=True)
        try:
            cells, line_count = next(reader), reader.line_num
        except csv.Error:
            cells, line_count = lines[index].rstrip("\r\n").split(delimiter), 1
        yield f"line {index + 1}", cells
        index += line_count


def read_html(path: Path, encoding: str | None) -> Iterator[tuple[str, str]]:
    """Yield the visible text of an HTML file as Markdown."""
    html = read_text(path, encoding)
    line_starts = [line.start() for line in _LINE.finditer(html)]
    for offset, line in convert_html_lines(html, path):
        yield f"line {bisect_right(line_starts, offset)}", line


def convert_html_lines(html: str, path: Path) -> Iterator[tuple[int, str]]:
    """Yield each line of the Markdown for `html`, with the offset of its content in `html`."""
    if len(html) > MAX_HTML_LENGTH:
        raise LimitError(f"the markup has {len(html):,} characters; the limit is {MAX_HTML_LENGTH:,}", path)
    # Replacing CR with a space keeps the offsets.
    html = html.replace("\r\n", " \n").replace("\r", "\n")
    markdown = convert_html(create_segment(html), html)
    for line in _LINE.finditer(markdown.text):
        indexes = range(*line.span())
        first = next((i for i in indexes if markdown.starts[i] < markdown.ends[i]), line.start())
        text = _SAFE_ENTITY.sub(lambda entity: _SAFE_CHARACTERS[entity[0]], line[0])
        yield markdown.starts[first], text.replace(LINE_BREAK, "<br>")

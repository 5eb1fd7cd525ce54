"""Extraction of the lines and ruled tables of a PDF file."""

import logging
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from alignment.text.sentences import MAX_TEXT_LENGTH
from knowledge.errors import InputError, LimitError
from recognizer.documents.pdf_layout import Table, TextLine, convert_pages, group_lines, join_wrapped_text

logger = logging.getLogger(__name__)
# pdfminer warns about each font without a bounding box, which does not affect the text.
logging.getLogger("pdfminer.pdffont").setLevel(logging.ERROR)

MAX_PAGE_COUNT = 2_000
MAX_STREAM_SIZE = 200_000_000
"""The maximum decompressed size in bytes of one stream."""

_STREAM_START = re.compile(rb"(?<!end)stream\r?\n")
_READ_SIZE = 1 << 14
_UNMAPPED_GLYPH_PREFIX = "(cid:"
# Table detection is quadratic in the number of edges, and a page with more is a drawing.
_MAX_EDGE_COUNT = 5_000
_MAX_RULE_THICKNESS = 1.5


def read_pdf(path: Path) -> Iterator[tuple[str, str]]:
    """Yield pairs of a page and its Markdown, with wrapped lines joined and running headers removed."""
    import pdfplumber
    from pdfminer.pdfdocument import PDFEncryptionError
    from pdfplumber.utils.exceptions import PdfminerException

    _check_streams(path)
    pages: list[list[TextLine | Table]] = []
    scanned_pages: list[int] = []
    character_count = unmapped_count = 0
    try:
        with path.open("rb") as stream, pdfplumber.open(stream) as pdf:
            if len(pdf.pages) > MAX_PAGE_COUNT:
                raise LimitError(
                    f"the PDF has {len(pdf.pages):,} pages; the limit is {MAX_PAGE_COUNT:,}", path
                )
            for page in pdf.pages:
                character_count += len(page.chars)
                unmapped_count += sum(char["text"].startswith(_UNMAPPED_GLYPH_PREFIX) for char in page.chars)
                if character_count > MAX_TEXT_LENGTH:
                    raise LimitError(f"the text exceeds the limit of {MAX_TEXT_LENGTH:,} characters", path)
                pages.append(_read_page(page))
                if not pages[-1] and page.images:
                    scanned_pages.append(page.page_number)
                page.close()
    except PdfminerException as error:
        if isinstance(error.args[0], PDFEncryptionError):
            raise InputError("the PDF is encrypted; save a copy without a password", path) from error
        raise
    if 2 * unmapped_count > character_count:
        raise InputError("the PDF's fonts have no Unicode mapping; extract its text with OCR", path)
    if not any(pages):
        raise InputError(
            "the PDF has no text layer, so it is scanned or blank; extract its text with OCR", path
        )
    if scanned_pages:
        logger.warning("%s: skipped scanned pages without text: %s", path, ", ".join(map(str, scanned_pages)))
    return convert_pages(pages)


def _check_streams(path: Path) -> None:
    """Reject a compressed stream above `MAX_STREAM_SIZE`, which pdfminer would decompress in memory."""
    data = path.read_bytes()
    position = 0
    while stream := _STREAM_START.search(data, position):
        decompressor, size, position = zlib.decompressobj(), 0, stream.end()
        try:
            while not decompressor.eof and (chunk := data[position : position + _READ_SIZE]):
                size += len(decompressor.decompress(chunk))
                position += len(chunk) - len(decompressor.unused_data)
                if size > MAX_STREAM_SIZE:
                    raise LimitError(
                        f"a PDF stream decompresses to more than {MAX_STREAM_SIZE:,} bytes", path
                    )
        except zlib.error:
            continue


def _read_page(page: Any) -> list[TextLine | Table]:
    """Return the lines and tables of a page in content order, which follows columns."""
    tables = page.find_tables() if len(page.edges) <= _MAX_EDGE_COUNT else []
    tables = [table for table in tables if len(table.rows) > 1 and len(table.columns) > 1]
    cells_by_row: dict[int, list[tuple[int, tuple[float, ...]]]] = {}
    for index, table in enumerate(tables):
        for cell in table.cells:
            for y in range(max(int(cell[1]), 0), min(int(cell[3]), int(page.bbox[3])) + 1):
                cells_by_row.setdefault(y, []).append((index, cell))
    cell_characters: dict[tuple[float, ...], list[Any]] = {}
    runs: list[list[Any] | int] = [[]]
    located_tables: set[int] = set()
    for char in _list_visible_characters(page):
        x, y = (char["x0"] + char["x1"]) / 2, (char["top"] + char["bottom"]) / 2
        for index, cell in cells_by_row.get(int(y), ()):
            if cell[0] <= x < cell[2] and cell[1] <= y < cell[3]:
                cell_characters.setdefault(cell, []).append(char)
                if index not in located_tables:
                    located_tables.add(index)
                    runs += [index, []]
                break
        else:
            assert isinstance(runs[-1], list)
            runs[-1].append(char)
    elements: list[TextLine | Table] = []
    for run in runs:
        if isinstance(run, list):
            elements += group_lines(run)
        else:
            rows = (row.cells for row in tables[run].rows)
            elements.append(
                Table([[join_wrapped_text(cell_characters.get(x, [])) for x in row] for row in rows])
            )
    return elements


def _list_visible_characters(page: Any) -> Iterator[Any]:
    """Yield the characters, without the duplicates that simulate bold type. Struck-out ones have no text."""
    rules: dict[int, list[Any]] = {}
    for rule in (*page.lines, *page.rects)[:_MAX_EDGE_COUNT]:
        if rule["height"] <= _MAX_RULE_THICKNESS:
            rules.setdefault(round(rule["top"]), []).append(rule)
    seen: set[tuple[str, int, int]] = set()
    for char in page.chars:
        key = char["text"], round(char["x0"]), round(char["top"])
        x, height = (char["x0"] + char["x1"]) / 2, min(char["height"], 100)
        middle = range(round(char["top"] + 0.35 * height), round(char["top"] + 0.65 * height) + 1)
        is_struck = any(rule["x0"] <= x <= rule["x1"] for y in middle for rule in rules.get(y, ()))
        if key not in seen:
            seen.add(key)
            # An omitted character keeps its position, so that it leaves no gap between columns.
            is_omitted = is_struck or char["text"].startswith(_UNMAPPED_GLYPH_PREFIX)
            yield char | {"text": ""} if is_omitted else char

"""Tables of pipe-separated or tab-separated lines, read as cells with their row and column headers."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from alignment.text.blocks import MAX_LABEL_WIDTH, Block
from alignment.text.html import LINE_BREAK
from alignment.text.inline import remove_inline_markup
from alignment.text.lines import Line, is_terminated
from alignment.text.normalization import measure_width, normalize_characters
from alignment.text.segment import BlockKind, Segment, concatenate_segments, join_segments
from alignment.text.wording import get_pattern, get_wording

_PIPE = re.compile(r"(?<!\\)[|｜]")
_TAB = re.compile("\t")
_DELIMITER_ROW = re.compile(r"(?=.*\|)(?=.*[-=])[-=:|+ \t]+")
_CELL_BREAK = re.compile(rf"(?<!\s)[ ]*{LINE_BREAK}\s*(?:[-・•][ ]*(?!\d))?")
_NO_VALUE = re.compile(r"[-–—―ー]*")
_NUMBER = re.compile(r"[-+▲△]?\d[\d,.]*")
_INDEX_HEADER, _ATTRIBUTE_HEADER, _VALUE_HEADER = (
    re.compile(get_pattern(name), re.IGNORECASE)
    for name in ("index_header", "attribute_header", "value_header")
)
_ATTRIBUTE_NOUN = re.compile(rf"{get_pattern('attribute_noun')}(?: ?\([^()]*\))?$", re.IGNORECASE)
_UNIT = re.compile(rf" ?\((?:[^():]{{1,4}}: ?)?({get_pattern('unit')})\)$", re.IGNORECASE)
_CAPTION_UNIT = re.compile(
    rf"{get_pattern('unit_label')}[: ] ?({get_pattern('unit')})(?:\)|$)", re.IGNORECASE
)
_OTHER_UNIT = re.compile(get_pattern("other_unit"), re.IGNORECASE)
_MAX_KEY_COLUMNS = 3

type _Row = list[Segment]


def split_tables(lines: list[Line]) -> Iterator[tuple[bool, list[Line]]]:
    """Yield runs of consecutive lines, each with whether it is a table."""
    for separator, group in groupby(lines, _get_separator):
        run = list(group)
        texts = [line.content.text for line in run]
        if separator is _TAB:
            is_table = len(run) > 1 and not all(map(is_terminated, texts))
        else:
            is_table = separator is _PIPE and (
                any(map(_DELIMITER_ROW.fullmatch, texts[1:2])) or all(_PIPE.match(text) for text in texts)
            )
        yield is_table, run


def read_table(lines: list[Line], language: str | None) -> Iterator[Block]:
    """Yield the header row, and a block for each cell that has a value."""
    wording = get_wording(language)
    has_delimiter = len(lines) > 1 and _DELIMITER_ROW.fullmatch(lines[1].content.text) is not None
    rows = [
        _split_cells(line, wording["list_separator"])
        for line in lines
        if not _DELIMITER_ROW.fullmatch(line.content.text)
    ]
    header = rows.pop(0) if rows and (has_delimiter or _is_header(rows)) else []
    depth = lines[0].depth
    if titles := [cell for cell in header if cell.text]:
        yield Block(BlockKind.TABLE_HEADER, join_segments(wording["list_separator"], titles), depth=depth)
    header = [cell if _is_label(cell) else cell.cut(0, 0) for cell in header]
    first_key = int(len(header) > 2 and _INDEX_HEADER.fullmatch(header[0].text) is not None)
    _fill_merged_keys(rows, first_key)
    key_count = _count_key_columns(rows, first_key, len(header))
    is_transposed = key_count == 1 and _is_transposed(header[first_key:])
    group: tuple[Segment, ...] = ()
    for row in rows:
        if len(row) > 2 and _is_label(row[0]) and all(cell.text == row[0].text for cell in row):
            group = (row[0],)
            yield Block(BlockKind.CAPTION, row[0], depth=depth)
            continue
        keys = row[first_key : first_key + key_count]
        blocks = list(_read_row(row, header, keys, first_key, is_transposed, wording["path_separator"]))
        for index, block in enumerate(blocks):
            block.depth, block.continues, block.context = depth, index > 0, group
            yield block


def _read_row(
    row: _Row, header: _Row, keys: _Row, first_key: int, is_transposed: bool, path_separator: str
) -> Iterator[Block]:
    if keys and _NUMBER.fullmatch(keys[0].text) and first_key < len(header) and header[first_key].text:
        keys = [join_segments(" ", [header[first_key], keys[0]]), *keys[1:]]
    has_values = any(not _NO_VALUE.fullmatch(cell.text) for cell in row[first_key + 1 :])
    for column, value in enumerate(row):
        if _NO_VALUE.fullmatch(value.text) or (column == first_key and has_values and _is_label(value)):
            continue
        labels = [
            key for key in keys[: column - first_key if column >= first_key else None] if _is_label(key)
        ]
        subject = join_segments(path_separator, labels) if labels else None
        attribute = header[column] if column < len(header) and header[column].text else None
        if attribute is None or (subject and _VALUE_HEADER.fullmatch(attribute.text)):
            subject, attribute = None, subject
        elif is_transposed and subject:
            subject, attribute = attribute, subject
        if column == first_key:
            attribute = None
        span = value.span
        if attribute and _NUMBER.fullmatch(value.text) and (unit := _UNIT.search(attribute.text)):
            value = _append_unit(value, attribute.cut(*unit.span(1)))
            attribute = attribute.cut(0, unit.start()) if unit.start() else attribute
        yield Block(BlockKind.TABLE_CELL, value, subject=subject, attribute=attribute, span=span)


def add_caption_unit(cell: Block, captions: Iterable[Segment]) -> None:
    """Give a bare number the unit that a caption states for its whole table, as in (単位:百万円)."""
    if not cell.attribute or not _NUMBER.fullmatch(cell.content.text):
        return
    if any(label and _OTHER_UNIT.search(label.text) for label in (cell.subject, cell.attribute)):
        return
    for caption in captions:
        if unit := _CAPTION_UNIT.search(caption.text):
            cell.content = _append_unit(cell.content, caption.cut(*unit.span(1)))
            return


def _append_unit(number: Segment, unit: Segment) -> Segment:
    if unit.text in "$€£¥":
        return concatenate_segments([unit, number])
    return concatenate_segments([number, " " * unit.text.isalpha(), unit])


def _get_separator(line: Line) -> re.Pattern[str] | None:
    return next((separator for separator in (_PIPE, _TAB) if separator.search(line.content.text)), None)


def _split_cells(line: Line, list_separator: str) -> _Row:
    separator = _get_separator(line)
    assert separator is not None
    cells = line.content.split(separator)
    cells = cells[not cells[0].text : len(cells) - (not cells[-1].text)]
    return [
        normalize_characters(
            remove_inline_markup(cell.strip().substitute(_CELL_BREAK, list_separator))
        ).strip()
        for cell in cells
    ]


def _is_label(cell: Segment) -> bool:
    return 0 < measure_width(cell.text) <= MAX_LABEL_WIDTH


def _is_header(rows: list[_Row]) -> bool:
    """Return whether the first row of a table without a delimiter row is a header."""
    first = [cell.text for cell in rows[0]]
    if len(rows) < 2 or len(first) < 2:
        return False
    if len(first) == 2:
        return bool(
            _ATTRIBUTE_HEADER.fullmatch(first[0])
            or _VALUE_HEADER.fullmatch(first[1])
            or (_ATTRIBUTE_NOUN.search(first[1]) and not any(map(str.isdigit, first[1])))
        )
    if not first[0] or _ATTRIBUTE_HEADER.fullmatch(first[0]) or any(map(_ATTRIBUTE_NOUN.search, first)):
        return not any(text[:1].isdigit() and _ATTRIBUTE_NOUN.search(text) for text in first)
    return not all(any(map(str.isdigit, text)) for text in first[1:]) or _is_period_row(first[1:])


def _is_period_row(texts: list[str]) -> bool:
    return all(re.search(r"(?<![\d,.])(?:19|20)\d\d(?![\d円元])|Q[1-4]|\d月", text) for text in texts)


def _is_transposed(header: _Row) -> bool:
    """Return whether the columns are entities and the rows are their attributes."""
    return (
        len(header) > 2
        and (not header[0].text or _ATTRIBUTE_HEADER.fullmatch(header[0].text) is not None)
        and not any(_ATTRIBUTE_NOUN.search(cell.text) for cell in header[1:3])
    )


def _fill_merged_keys(rows: list[_Row], column: int) -> None:
    """Fill each empty row header with the one above it, which is how merged cells are written."""
    key = None
    for row in rows:
        if len(row) > column + 1:
            if not row[column].text and key is not None and _is_label(key):
                row[column] = key
            key = row[column]


def _count_key_columns(rows: list[_Row], first_key: int, column_count: int) -> int:
    """Return the number of leading columns that are needed to tell the rows apart."""
    count = 1
    while count < _MAX_KEY_COLUMNS and first_key + count + 1 < column_count:
        keys = {tuple(cell.text for cell in row[first_key : first_key + count]) for row in rows}
        if len(keys) == len(rows):
            break
        count += 1
    return count

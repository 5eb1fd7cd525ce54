"""Excel workbooks."""

import logging
import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from knowledge.errors import InputError, LimitError
from recognizer.datasets.columns import ColumnMatcher
from recognizer.datasets.rows import RawRow
from recognizer.datasets.tables import HEADER_SEARCH_LINES, create_header_error, create_raw_rows

logger = logging.getLogger(__name__)

MAX_XML_SIZE = 1_000_000_000
MAX_SHEET_AREA = 30_000_000
"""The maximum number of cells between A1 and the last row and column that hold a value."""

_NONEMPTY_CELL_REFERENCE = re.compile(rb"""\sr=["']([A-Za-z]{1,7})(\d{1,10})["'][^<>]*+(?<!/)>(?!</)""")
_ARCHIVE_ERRORS = (BadZipFile, EOFError, RuntimeError, ValueError, zlib.error)

type _Grid = list[list[str]]


def read_workbook(path: Path, matcher: ColumnMatcher) -> Iterator[RawRow]:
    """Yield the rows of every visible sheet. Without a split column, each of several sheets is a split.

    A sheet whose header has only one of the required columns yields an error row. Any other sheet without a
    header is skipped with a warning.
    """
    sheets = _load_sheets(path)
    header_indexes = {name: _find_header(grid, matcher) for name, grid in sheets.items()}
    if all(index is None for index in header_indexes.values()):
        candidates = (cells for grid in sheets.values() for cells in grid[:HEADER_SEARCH_LINES])
        raise create_header_error(candidates, matcher)
    for name, grid in sheets.items():
        if (header_index := header_indexes[name]) is None:
            yield from _report_headerless_sheet(path, name, grid[:HEADER_SEARCH_LINES], matcher)
            continue
        header = grid[header_index]
        matcher.check_header(header)
        is_split = "split" not in matcher.match_columns(header) and len(sheets) > 1
        for line_number, cells in enumerate(grid[header_index + 1 :], header_index + 2):
            # A cell to the right of the header is a note; unlike in CSV, it has not shifted the others.
            named_cells = [
                cell if column_name else "" for cell, column_name in zip(cells, header, strict=True)
            ]
            for row in create_raw_rows(line_number, header, named_cells):
                yield replace(row, fields={**row.fields, "split": name}) if is_split else row


def _find_header(grid: _Grid, matcher: ColumnMatcher) -> int | None:
    return next((i for i, cells in enumerate(grid[:HEADER_SEARCH_LINES]) if matcher.is_header(cells)), None)


def _report_headerless_sheet(path: Path, name: str, head: _Grid, matcher: ColumnMatcher) -> Iterator[RawRow]:
    for line_number, cells in enumerate(head, 1):
        missing_roles = [
            role for role in matcher.schema.required_roles if role not in matcher.match_columns(cells)
        ]
        if len(missing_roles) == 1 and len(names := list(filter(None, cells))) > 1:
            listing = ", ".join(repr(column_name[:30]) for column_name in names[:20])
            message = f"the sheet {name!r} is not read: it has no {missing_roles[0]} column; found {listing}"
            yield RawRow(line_number, error=message)
            return
    if head:
        roles = " and ".join(matcher.schema.required_roles)
        logger.warning("%s: skipped the sheet %r, which has no %s columns", path, name, roles)


def _load_sheets(path: Path) -> dict[str, _Grid]:
    """Return the visible worksheets by name. A vertically merged cell has its value in each of its rows."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    sheets = {}
    try:
        _check_limits(path)
        with CalamineWorkbook.from_path(path) as workbook:
            for metadata in workbook.sheets_metadata:
                if metadata.typ == SheetTypeEnum.WorkSheet and metadata.visible == SheetVisibleEnum.Visible:
                    sheet = workbook.get_sheet_by_name(metadata.name, load_merged_cells=True)
                    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                    grid = sheets[metadata.name] = [list(map(_format_cell, cells)) for cells in rows]
                    for (top, column), (bottom, _) in sheet.merged_cell_ranges:
                        for cells in grid[top + 1 : bottom + 1] if column < len(grid and grid[0]) else ():
                            cells[column] = grid[top][column]
    except InputError:
        raise
    except (CalamineError, *_ARCHIVE_ERRORS) as error:
        raise InputError(f"not a readable xlsx workbook, or encrypted ({error})") from error
    return sheets


def _check_limits(path: Path) -> None:
    """Reject a workbook that would exhaust memory: calamine allocates each sheet as a dense matrix."""
    with ZipFile(path) as archive:
        entries = [entry for entry in archive.infolist() if "/media/" not in entry.filename]
        if (size := sum(entry.file_size for entry in entries)) > MAX_XML_SIZE:
            raise LimitError(f"the workbook decompresses to {size:,} bytes; the limit is {MAX_XML_SIZE:,}")
        for entry in (entry for entry in entries if "worksheets/" in entry.filename):
            row_count, last_column = 0, b""
            for match in _NONEMPTY_CELL_REFERENCE.finditer(archive.read(entry)):
                row_count = max(row_count, int(match[2]))
                last_column = max(last_column, match[1].upper().rjust(7, b"@"))
            column_count = sum((code - ord("@")) * 26**i for i, code in enumerate(reversed(last_column)))
            if row_count * column_count > MAX_SHEET_AREA:
                raise LimitError(
                    f"a sheet spans {row_count:,} rows and {column_count:,} columns; "
                    f"the limit is {MAX_SHEET_AREA:,} cells"
                )


def _format_cell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(getattr(value, "value", value))  # A CellError has its text, such as #REF!, in `value`.

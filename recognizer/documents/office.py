"""Readers of Word and Excel files. Each yields pairs of a location and its Markdown."""

import re
import warnings
from collections.abc import Iterator
from datetime import date, datetime, time
from decimal import ROUND_HALF_UP, Decimal
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from knowledge.errors import InputError, LimitError
from recognizer.documents.markdown_tables import LocatedRow, convert_grid
from recognizer.documents.text_formats import convert_html_lines

MAX_XML_SIZE = 50_000_000
"""The maximum decompressed size in bytes of the parts of a file that are not media."""
MAX_CELL_COUNT = 2_000_000

# Office stores an encrypted document in an OLE container instead of a ZIP archive.
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_MEDIA_PART = re.compile(r"(?:word|xl)/(?:media|embeddings)/.*(?<!\.xml)(?<!\.rels)")
_STRICT_NAMESPACE = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
_TRANSITIONAL_NAMESPACE = rb"http://schemas.openxmlformats.org/\1/2006/"
_EMPTY_FILL = re.compile(rb"<fill ?/>|<fill></fill>")
_WORD_STYLE_MAP = "p[style-name='Title'] => h1:fresh"
_HEADING = re.compile(r" *#{1,6} (.{1,80})")
# Quoted text, currency symbols, and codes for color, locale, padding and fill.
_FORMAT_CODE = re.compile(r'"([^"]*)"|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|\\(.)')
_FORMAT_DIGITS = re.compile(r"General|[#0?][#0?,]*(?:\.([#0?]+))?,*")


def read_word(path: Path) -> Iterator[tuple[str, str]]:
    """Yield the lines of a .docx file, located by their heading. Tracked deletions are omitted."""
    import mammoth

    _check_archive(path)
    with path.open("rb") as stream:
        html = mammoth.convert_to_html(
            stream, style_map=_WORD_STYLE_MAP, include_embedded_style_map=False, convert_image=lambda _: []
        ).value
    section, paragraph_count = "", 0
    for _, line in convert_html_lines(html, path):
        paragraph_count += bool(line.strip())
        if heading := _HEADING.match(line):
            section = f"section {heading[1].strip()}"
        yield section or f"paragraph {max(paragraph_count, 1)}", line


def read_workbook(path: Path) -> Iterator[tuple[str, str]]:
    """Yield each visible sheet of an .xlsx file as a heading and tables, with values as displayed."""
    import openpyxl

    _check_archive(path)
    cell_count = 0

    def read_rows(sheet: Any) -> Iterator[LocatedRow]:
        nonlocal cell_count
        # Some writers store wrong dimensions, which would truncate the sheet.
        sheet.reset_dimensions()
        for row_number, row in enumerate(sheet.iter_rows(), 1):
            if (cell_count := cell_count + len(row) + 1) > MAX_CELL_COUNT:
                raise LimitError(f"the workbook has more than {MAX_CELL_COUNT:,} cells", path)
            yield f"sheet {sheet.title}, row {row_number}", list(map(_format_cell, row))

    with _normalize_workbook(path) as stream:
        # The warnings concern unsupported styles and extensions.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        if not workbook.worksheets:
            raise InputError("the workbook has no worksheet", path)
        for sheet in workbook.worksheets:
            if sheet.sheet_state == "visible":
                yield f"sheet {sheet.title}", f"# {sheet.title}\n\n"
                yield from convert_grid(read_rows(sheet))


def _normalize_workbook(path: Path) -> BytesIO:
    """Return a copy of a workbook without the Strict namespaces and empty fills that openpyxl rejects."""
    with ZipFile(path) as archive, ZipFile(stream := BytesIO(), "w") as copy:
        for name in dict.fromkeys(archive.namelist()):
            content = b"" if _MEDIA_PART.fullmatch(name) else archive.read(name)
            content = _STRICT_NAMESPACE.sub(_TRANSITIONAL_NAMESPACE, content)
            copy.writestr(name, _EMPTY_FILL.sub(b"<fill><patternFill/></fill>", content))
    return stream


def _check_archive(path: Path) -> None:
    with path.open("rb") as stream:
        if stream.read(len(_OLE_SIGNATURE)) == _OLE_SIGNATURE:
            raise InputError(
                "the file is encrypted or in a legacy format; save a copy without a password", path
            )
    # ZipFile never returns more than an entry's declared size.
    with ZipFile(path) as archive:
        size = sum(
            entry.file_size for entry in archive.infolist() if not _MEDIA_PART.fullmatch(entry.filename)
        )
    if size > MAX_XML_SIZE:
        raise LimitError(f"the file decompresses to {size:,} bytes; the limit is {MAX_XML_SIZE:,}", path)


def _format_cell(cell: Any) -> str:
    """Return the displayed value of a cell, or "" for an error value or struck-out text."""
    from openpyxl.utils.escape import unescape

    if cell.value is None or cell.data_type == "e" or cell.font.strike:
        return ""
    match cell.value:
        case bool(value):
            return str(value).lower()
        case int(value) | float(value):
            return _format_number(value, cell.number_format)
        case datetime() as value if value.time() != time():
            return value.isoformat(" ", "seconds" if value.second else "minutes")
        case date() as value:
            return value.strftime("%Y-%m-%d" if "d" in cell.number_format.lower() else "%Y-%m")
        case time() as value:
            return value.isoformat("seconds" if value.second else "minutes")
    return str(unescape(str(cell.value)))


def _format_number(value: float, number_format: str) -> str:
    """Apply the percent sign, scale, precision, grouping and unit text of an Excel number format."""
    pattern = _FORMAT_CODE.sub(lambda code: "".join(filter(None, code.groups())), number_format.split(";")[0])
    # Excel keeps 15 significant digits.
    number = Decimal(f"{abs(value):.15g}")
    sign = "-" if value < 0 else ""
    digits = _FORMAT_DIGITS.search(pattern)
    if digits is None or _FORMAT_DIGITS.search(pattern, digits.end()) or not number.is_finite():
        return f"{sign}{number:f}"
    if "%" in pattern:
        number = number.scaleb(2)
    number = number.scaleb(-3 * (len(digits[0]) - len(digits[0].rstrip(","))))
    if digits[0] != "General" and number.adjusted() < 15:
        number = number.quantize(Decimal(1).scaleb(-min(len(digits[1] or ""), 10)), ROUND_HALF_UP)
    text = f"{number:,f}" if "," in digits[0] else f"{number:f}"
    return f"{sign}{pattern[: digits.start()].strip()}{text}{pattern[digits.end() :].rstrip()}"

"""CSV and TSV."""

import csv
import logging
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

from knowledge.errors import InputError
from recognizer.datasets.columns import ColumnMatcher
from recognizer.datasets.rows import RawRow
from recognizer.datasets.tables import HEADER_SEARCH_LINES, create_header_error, create_raw_rows

_DELIMITERS = "\t,;|"
_MAX_FIELD_SIZE = 2**31 - 1
# Each stray quote causes lines to be parsed again. This limit keeps the total time linear.
_MAX_PARSES_PER_LINE = 100
_GROUPED_NUMBER = re.compile(r"(?<=\D)\d{1,3}(?:,\d{3})+(?!\d)")
_MIN_SENTENCE_LENGTH = 3

# The JRTE corpus has no header, and puts the hypothesis first.
_JRTE_ROW = re.compile(r"rte\w+\t[01](\t[^\t]*){5}")
_JRTE_HEADER = ("id", "label", "hypothesis", "premise", "votes", "blame", "split")
_JRTE_LABELS = {"1": "entailment", "0": "non-entailment"}

logger = logging.getLogger(__name__)


def read_delimited(lines: Iterator[str], matcher: ColumnMatcher) -> Iterator[RawRow]:
    """Stream the rows of a table. Its delimiter is the first one that splits a line into a valid header."""
    csv.field_size_limit(_MAX_FIELD_SIZE)
    head = list(islice(lines, HEADER_SEARCH_LINES))
    if head and _JRTE_ROW.fullmatch(head[0]):
        yield from _read_jrte(chain(head, lines))
        return
    candidates = []
    for line_number, line in enumerate(head, 1):
        for delimiter in _DELIMITERS:
            with suppress(csv.Error):
                candidates.append(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []))
            if candidates and matcher.is_header(header := candidates[-1]):
                matcher.check_header(header)
                body = enumerate(chain(head[line_number:], lines), line_number + 1)
                yield from _read_body(body, header, delimiter, matcher, header_line=line)
                return
    raise create_header_error(candidates, matcher)


def _read_jrte(lines: Iterable[str]) -> Iterator[RawRow]:
    for line_number, line in enumerate(lines, 1):
        for row in create_raw_rows(line_number, _JRTE_HEADER, _split_tabs(line)):
            label = str(row.fields["label"])
            yield replace(row, fields={**row.fields, "label": _JRTE_LABELS.get(label, label)})


def _read_body(
    lines: Iterator[tuple[int, str]],
    header: list[str],
    delimiter: str,
    matcher: ColumnMatcher,
    *,
    header_line: str,
) -> Iterator[RawRow]:
    """Parse one row at a time, so that the lines which follow a stray quote can be parsed again."""
    unread_lines: deque[tuple[int, str]] = deque()
    row_lines: list[tuple[int, str]] = []
    text_columns = [
        header.index(matcher.match_columns(header)[role]) for role in matcher.schema.required_roles
    ]
    is_padded = f"{delimiter} " in header_line
    parse_count = max_line_number = 0

    def feed_lines() -> Iterator[str]:
        while numbered_line := (unread_lines.popleft() if unread_lines else next(lines, None)):
            row_lines.append(numbered_line)
            yield numbered_line[1]

    while True:
        row_lines.clear()
        try:
            cells = next(
                csv.reader(feed_lines(), delimiter=delimiter, strict=True, skipinitialspace=is_padded)
            )
        except StopIteration:
            return
        except csv.Error as error:
            message = f"the row cannot be parsed ({error}); check its quotation marks"
        else:
            message = ""
        (line_number, first_line), (last_line_number, last_line) = row_lines[0], row_lines[-1]
        parse_count, max_line_number = parse_count + len(row_lines), max(max_line_number, last_line_number)
        if parse_count > _MAX_PARSES_PER_LINE * max_line_number:
            raise InputError("the file has too many unbalanced quotation marks", line=line_number)
        # Excel ends rows with CRLF and breaks lines within a cell with LF.
        may_span_rows = len(row_lines) > 1 and first_line.endswith("\r\n") == header_line.endswith("\r\n")
        if (
            not message
            and may_span_rows
            and (
                min(first_line.count("\t"), last_line.count("\t")) >= len(header) - 1
                if delimiter == "\t"
                else _encloses_rows(cells, len(header), text_columns, delimiter, is_padded)
            )
        ):
            message = f"a stray quotation mark encloses the rows up to line {last_line_number}"
            if delimiter == "\t" and len(cells) == len(header):
                logger.warning(
                    "lines %d to %d are read as rows with quotation marks in their text; "
                    "if they are one row with a tab in a quoted cell, save the file as CSV",
                    line_number,
                    last_line_number,
                )
        if message:
            unread_lines.extendleft(reversed(row_lines[1:]))
            if delimiter != "\t":
                yield RawRow(line_number, error=message)
                continue
            # TSV is often written without quoting, and then a quotation mark is text.
            cells = _split_tabs(first_line)
        yield from create_raw_rows(line_number, header, cells)


def _encloses_rows(
    cells: Sequence[str], column_count: int, text_columns: Sequence[int], delimiter: str, is_padded: bool
) -> bool:
    """Return whether the line breaks of a quoted cell separate complete rows, rather than lines of prose."""

    def is_row(fields: list[str]) -> bool:
        return len(fields) == column_count and all(
            len(fields[x]) >= _MIN_SENTENCE_LENGTH for x in text_columns
        )

    def split_fields(line: str) -> list[str]:
        # In prose, a comma is followed by a space or groups digits.
        pattern = re.escape(delimiter) + ("" if is_padded else "(?! )")
        return re.split(pattern, _GROUPED_NUMBER.sub("000", line))

    for index, cell in enumerate(cells):
        if len(lines := re.split(r"[\r\n]+", cell)) > 1:
            first, *middle, last = map(split_fields, lines)
            has_row_ends = is_row([*cells[:index], *first]) and is_row([*last, *cells[index + 1 :]])
            if has_row_ends and 2 * sum(map(is_row, middle)) >= len(middle):
                return True
    return False


def _split_tabs(line: str) -> list[str]:
    return line.rstrip("\r\n").split("\t")

"""Reading a data file: format detection, header validation and split selection."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from os import PathLike
from pathlib import Path

from knowledge.errors import InputError
from knowledge.utils.text_files import open_text
from recognizer.datasets.columns import PAIR_SCHEMA, RECORD_SCHEMA, ColumnMatcher
from recognizer.datasets.conversion import (
    RowFactory,
    convert_row,
    create_example,
    create_record,
    normalize_split_name,
)
from recognizer.datasets.delimited import read_delimited
from recognizer.datasets.json_files import read_json
from recognizer.datasets.rows import BadRow, Example, RawRow, Record
from recognizer.datasets.workbooks import read_workbook
from recognizer.datasets.xml_files import read_xml

# A column is missing from a file if it is missing from this many leading rows.
_COLUMN_SEARCH_ROWS = 100
_UNSUPPORTED_SUFFIXES = (".xls", ".ods", ".numbers", ".parquet", ".gz", ".zip")


def read_rows(
    path: str | PathLike[str],
    *,
    encoding: str | None = None,
    split: str | None = None,
    columns: Mapping[str, str] | None = None,
    language: str | None = None,
) -> Iterator[Example | BadRow]:
    """Stream the premise-hypothesis pairs of a data file.

    Args:
        path: A JSON Lines, JSON, CSV, TSV, xlsx or XML file.
        encoding: The encoding of a text file. By default it is detected.
        split: Yield only the rows of this split.
        columns: Column names by role, as in `{"premise": "本文"}`.
        language: With `"en"`, read the English sentences and labels of a bilingual file.

    Returns:
        An `Example` or a `BadRow` for each row, in file order.

    Raises:
        InputError: The file is unreadable, lacks a required column, or has no row in `split`.
    """
    return _read_file(path, encoding, split, ColumnMatcher(PAIR_SCHEMA, columns, language), create_example)


def read_examples(
    path: str | PathLike[str],
    *,
    encoding: str | None = None,
    split: str | None = None,
    columns: Mapping[str, str] | None = None,
    language: str | None = None,
) -> list[Example]:
    """Read all pairs of a data file, labelled or not. The arguments are those of `read_rows`.

    Raises:
        InputError: The file or any of its rows is invalid.
    """
    examples = []
    for row in read_rows(path, encoding=encoding, split=split, columns=columns, language=language):
        if isinstance(row, BadRow):
            raise InputError(row.message, path, row.line)
        examples.append(row)
    return examples


def read_records(
    path: str | PathLike[str],
    *,
    encoding: str | None = None,
    split: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> Iterator[Record | BadRow]:
    """Stream the rows of a data file that has a source, a text and optionally a question and a label.

    The field names of Ragas and DeepEval are recognized. A table cell may hold a list of sources, as JSON
    or as a Python literal.

    Args:
        path: A JSON Lines, JSON, CSV, TSV, xlsx or XML file.
        encoding: The encoding of a text file. By default it is detected.
        split: Yield only the rows of this split.
        columns: Column names by role, as in `{"source": "本文", "text": "要約"}`.

    Returns:
        A `Record` or a `BadRow` for each row, in file order.

    Raises:
        InputError: The file is unreadable, lacks a required column, or has no row in `split`.
    """
    return _read_file(path, encoding, split, ColumnMatcher(RECORD_SCHEMA, columns), create_record)


def _read_file[Row](
    path: str | PathLike[str],
    encoding: str | None,
    split: str | None,
    matcher: ColumnMatcher,
    create_row: RowFactory[Row],
) -> Iterator[Row | BadRow]:
    try:
        raw_rows = _validate_columns(_read_raw_rows(Path(path), encoding, matcher), matcher)
        rows = (convert_row(row, position, matcher, create_row) for position, row in enumerate(raw_rows, 1))
        yield from _select_split(rows, split, Path(path)) if split else (row for row, _ in rows)
    except InputError as error:
        error.path = error.path or path
        raise
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror or error}", path) from error


def _read_raw_rows(path: Path, encoding: str | None, matcher: ColumnMatcher) -> Iterator[RawRow]:
    suffix = path.suffix.lower()
    if suffix in (".xlsx", ".xlsm"):
        yield from read_workbook(path, matcher)
        return
    if suffix in _UNSUPPORTED_SUFFIXES:
        raise InputError(f"{suffix} files are not supported; save the rows as xlsx, CSV, TSV or JSON Lines")
    with open_text(path, encoding) as stream:
        head = []
        for line in stream:
            head.append(line)
            if line.strip():
                break
        first_character = "" if suffix in (".csv", ".tsv") else "".join(head).lstrip()[:1]
        lines = chain(head, stream)
        if suffix in (".json", ".jsonl", ".ndjson") or first_character in ("{", "["):
            yield from read_json(lines, matcher)
        elif first_character == "<":
            yield from read_xml(lines)
        else:
            yield from read_delimited(lines, matcher)


def _validate_columns(raw_rows: Iterator[RawRow], matcher: ColumnMatcher) -> Iterator[RawRow]:
    head = list(islice(raw_rows, _COLUMN_SEARCH_ROWS))
    if not head:
        raise InputError("the file has no rows")
    if headers := [tuple(row.fields) for row in head if not row.error]:
        if not any(map(matcher.is_header, headers)):
            matcher.check_header(headers[0])
        matcher.check_explicit_names(list(dict.fromkeys(chain.from_iterable(headers))))
    return chain(head, raw_rows)


def _select_split[Row](rows: Iterator[tuple[Row, str | None]], split: str, path: Path) -> Iterator[Row]:
    expected = normalize_split_name(split)
    # Rows without a split belong to the one in the file name, as in train.tsv.
    is_file_selected = expected in map(normalize_split_name, re.split(r"[\W_]+", path.stem))
    split_names: set[str] = set()
    has_rows = False
    for row, row_split in rows:
        if row_split:
            split_names.add(row_split)
        if normalize_split_name(row_split) == expected if row_split else is_file_selected:
            has_rows = True
            yield row
        elif isinstance(row, BadRow) and not row_split:
            yield row  # Its split is unknown, so it may be the selected one.
    if not has_rows:
        listing = ", ".join(sorted(split_names)[:10])
        detail = f"its splits are {listing}" if listing else "its rows name no split"
        raise InputError(f"no row is in the split {split!r}; {detail}")

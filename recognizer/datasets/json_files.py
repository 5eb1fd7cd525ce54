"""JSON Lines, and JSON documents that hold an array of objects."""

import json
import re
from collections.abc import Iterator
from itertools import chain, dropwhile, islice

from knowledge.errors import InputError
from recognizer.datasets.columns import ColumnMatcher
from recognizer.datasets.rows import RawRow

_DECODER = json.JSONDecoder(strict=False)
_VALUE_SEPARATOR = re.compile(r"[\s,]*")
_DOCUMENT_START = re.compile(r"\s*(\[\s*(\{|\]|$)|\{\s*$)")


def read_json(lines: Iterator[str], matcher: ColumnMatcher) -> Iterator[RawRow]:
    """Stream the rows of JSON Lines. An array or a sequence of indented objects is read into memory."""
    numbered_lines = dropwhile(lambda item: not item[1].strip(), enumerate(lines, 1))
    head = list(islice(numbered_lines, 1))
    if head and _DOCUMENT_START.match(head[0][1]):
        yield from _read_document("\n" * (head[0][0] - 1) + head[0][1] + "".join(lines), matcher)
        return
    for number, line in chain(head, numbered_lines):
        if text := line.strip().lstrip("\ufeff"):
            try:
                yield from _create_raw_rows(number, _DECODER.decode(text), matcher)
            except (ValueError, RecursionError) as error:
                yield RawRow(number, error=_format_json_error(error))


def _read_document(text: str, matcher: ColumnMatcher) -> Iterator[RawRow]:
    in_array = text.lstrip().startswith("[")
    position = text.index("[") + 1 if in_array else 0
    line, line_offset = 1, 0
    while (separator := _VALUE_SEPARATOR.match(text, position)) and (position := separator.end()) < len(text):
        line += text.count("\n", line_offset, position)
        line_offset = position
        if in_array and text[position] == "]":
            in_array, position = False, position + 1
            continue
        try:
            value, position = _DECODER.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            raise InputError(_format_json_error(error), line=getattr(error, "lineno", line)) from error
        yield from _create_raw_rows(line, value, matcher)
    if in_array:
        raise InputError("the JSON array is not closed; the file may be truncated", line=line)


def _create_raw_rows(line: int, value: object, matcher: ColumnMatcher) -> Iterator[RawRow]:
    if not isinstance(value, dict):
        yield RawRow(
            line, error=f"expected a JSON object with a {' and a '.join(matcher.schema.required_roles)}"
        )
        return
    # An object may wrap the rows, as in {"version": 2, "pairs": [...]}.
    lists = [v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
    if len(lists) == 1 and not matcher.is_header(list(value)) and matcher.is_header(list(lists[0][0])):
        for item in lists[0]:
            yield from _create_raw_rows(line, item, matcher)
    else:
        yield RawRow(line, value)


def _format_json_error(error: Exception) -> str:
    return f"not valid JSON ({getattr(error, 'msg', error)})"

"""Conversion of a row's fields to an `Example` or a `Record`."""

import ast
import json
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from knowledge.errors import InputError
from recognizer.datasets.columns import PAIR_SCHEMA, RECORD_SCHEMA, ColumnMatcher, MissingColumnError
from recognizer.datasets.rows import BadRow, Example, RawRow, Record

type RowFactory[Row] = Callable[[dict[str, Any], str | int, RawRow], Row]

_SPLIT_ALIASES = {
    **dict.fromkeys(("trial", "training"), "train"),
    **dict.fromkeys(("valid", "validation", "val"), "dev"),
    "testing": "test",
}
_NO_LABEL = "-"
_CELL_ERROR = re.compile(r"\s*#(N/A|NAME\?|GETTING_DATA|(DIV/0|[A-Z]{3,8})!)\s*")
_SENTENCE_END = re.compile(r"[。．.！!？?][」』）)\"']*$")
_STRING_LITERAL = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""", re.DOTALL)
# NumPy prints an array without commas, which Python would parse as one concatenated string.
_STRING_LIST = re.compile(rf"\[\s*+(?:(?:{_STRING_LITERAL.pattern})[\s,]*+)*+\]", re.DOTALL)
_PAIR_MATCHER = ColumnMatcher(PAIR_SCHEMA)
_RECORD_MATCHER = ColumnMatcher(RECORD_SCHEMA)


def to_record(item: Any, position: int = 1) -> Record:
    """Convert a mapping to a `Record`, with the column names that `read_records` recognizes.

    Args:
        item: A mapping, a pandas row, a named tuple, a Ragas sample, a DeepEval test case or a `Record`.
        position: The id of a record that has none.

    Raises:
        InputError: The source or the text is missing, or a value has the wrong type.
    """
    if isinstance(item, Record):
        return item
    return _convert_item(item, position, _RECORD_MATCHER, create_record)


def to_example(item: Any, position: int = 1) -> Example:
    """Convert a mapping to an `Example`, with the column names that `read_rows` recognizes.

    Args:
        item: A mapping, a pandas row, a named tuple or an `Example`.
        position: The id of an example that has none.

    Raises:
        InputError: The premise or the hypothesis is missing, or a value has the wrong type.
    """
    if isinstance(item, Example):
        return item
    return _convert_item(item, position, _PAIR_MATCHER, create_example)


def convert_items[Row](
    items: Any, parameter: str, convert: Callable[[Any, int], Row]
) -> Iterator[Row | InputError]:
    """Yield `convert(item, position)` for each item of an iterable or row of a DataFrame, or its error.

    Raises:
        InputError: `items`, the caller's argument for `parameter`, is not a collection of rows.
    """
    if hasattr(items, "itertuples"):
        items = items.to_dict("records")
    if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
        raise InputError(
            f"{parameter} must be a DataFrame or an iterable of rows, got {type(items).__name__}",
            parameter=parameter,
        )
    for position, item in enumerate(items, 1):
        try:
            yield convert(item, position)
        except InputError as error:
            yield error


def convert_row[Row](
    raw_row: RawRow, position: int, matcher: ColumnMatcher, create_row: RowFactory[Row]
) -> tuple[Row | BadRow, str | None]:
    """Return the converted row or its error, and the value of its split column."""
    names = tuple(raw_row.fields)
    values = {role: raw_row.fields[name] for role, name in matcher.match_columns(names).items()}
    row_id = values.get("id")
    row_id = row_id if type(row_id) is int else _to_scalar(row_id) or matcher.schema.position_type(position)
    if raw_row.error:
        return BadRow(row_id, raw_row.line, raw_row.error), None
    split = _to_scalar(values.get("split"))
    try:
        for role in matcher.schema.required_roles:
            if role not in values:
                raise MissingColumnError(f"the row has no {role}")
        matcher.check_header(names)
        for role in (*matcher.schema.required_roles, "question", "label"):
            if isinstance(value := values.get(role), str) and _CELL_ERROR.fullmatch(value):
                raise InputError(f"the {role} is the spreadsheet error {value.strip()}")
        if isinstance(values.get("label"), list | dict):
            raise InputError("the label is not a single value")
        return create_row(values, row_id, raw_row), split
    except InputError as error:
        return BadRow(row_id, raw_row.line, error.message), split


def create_example(values: dict[str, Any], row_id: str | int, raw_row: RawRow) -> Example:
    """Create an `Example` from the values of its roles."""
    premise, hypothesis = (
        _require_text(
            _join_sentences(_parse_list(values[role]) if raw_row.is_untyped else values[role]), role
        )
        for role in PAIR_SCHEMA.required_roles
    )
    first, second = (_join_sentences(values.get(f"{role}_en")) for role in PAIR_SCHEMA.required_roles)
    has_translation = all(isinstance(text, str) and text for text in (first, second))
    translation = (first, second) if has_translation else None
    return Example(row_id, premise, hypothesis, *_get_annotations(values), raw_row.line, translation)


def create_record(values: dict[str, Any], row_id: str | int, raw_row: RawRow) -> Record:
    """Create a `Record` from the values of its roles. An empty list of sources is valid."""
    source, question = values["source"], values.get("question")
    if _is_missing(source):
        raise InputError("the row has no source")
    if isinstance(source, Iterator) or hasattr(source, "tolist"):
        source = source.tolist() if hasattr(source, "tolist") else list(source)
    if not _is_missing(question) and not isinstance(question, str):
        raise InputError("the question is not text")
    return Record(
        row_id,
        _parse_list(source) if raw_row.is_untyped else source,
        _require_text(values["text"], "text"),
        _to_scalar(question),
        *_get_annotations(values),
        raw_row.line,
    )


def normalize_split_name(name: str) -> str:
    """Return the canonical name of a split, such as `dev` for `Validation`."""
    name = name.strip().casefold()
    return _SPLIT_ALIASES.get(name, name)


def _convert_item[Row](item: Any, position: int, matcher: ColumnMatcher, create_row: RowFactory[Row]) -> Row:
    fields = item if hasattr(item, "items") else item._asdict() if hasattr(item, "_asdict") else None
    if fields is None and (fields := getattr(item, "__dict__", None)) is None:
        roles = " and ".join(map(repr, matcher.schema.required_roles))
        raise InputError(f"expected a mapping with the keys {roles}, got {item!r:.60}")
    # A data frame that was read from CSV holds lists as strings, so values count as untyped.
    raw_row = RawRow(0, {str(k): v for k, v in fields.items() if not _is_missing(v)}, is_untyped=True)
    row, _ = convert_row(raw_row, position, matcher, create_row)
    if isinstance(row, BadRow):
        raise InputError(row.message)
    return row


def _get_annotations(values: Mapping[str, object]) -> tuple[str | None, str | None, str | None, str | None]:
    label, category, group, split = (
        _to_scalar(values.get(x)) for x in ("label", "category", "group", "split")
    )
    return None if label == _NO_LABEL else label, category, group, split and normalize_split_name(split)


def _parse_list(value: Any) -> Any:
    """Return the list of strings or mappings that `value` spells as JSON or Python, or else `value`."""
    if not isinstance(value, str) or not (text := value.strip()).startswith("[") or not text.endswith("]"):
        return value
    for parse in (json.loads, _parse_python_list):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            items = parse(text)
            if isinstance(items, list) and all(isinstance(item, str | dict) for item in items):
                return items
    return value


def _parse_python_list(text: str) -> Any:
    with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
        if _STRING_LIST.fullmatch(text):
            return [ast.literal_eval(literal) for literal in _STRING_LITERAL.findall(text)]
        return ast.literal_eval(text)


def _require_text(value: object, role: str) -> str:
    if not isinstance(value, str) and not _is_missing(value):
        raise InputError(f"the {role} is not text" if role != "text" else "the text is not a string")
    if not isinstance(value, str) or not value.strip():
        raise InputError(f"the {role} is empty")
    return value


def _join_sentences(value: Any) -> Any:
    """Join a list of sentences, or select the `sentence` or `text` of a mapping."""
    if isinstance(value, dict):
        value = value.get("sentence", value.get("text", value))
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        sentences = [item.strip() for item in value if item.strip()]
        return "".join([*map(_terminate_sentence, sentences[:-1]), *sentences[-1:]])
    return value


def _terminate_sentence(text: str) -> str:
    uses_spaces = text.isascii() or (text[-1].isascii() and " " in text)
    terminator = "" if _SENTENCE_END.search(text) else "." if uses_spaces else "。"
    return text + terminator + (" " if uses_spaces else "")


def _is_missing(value: object) -> bool:
    """Return whether `value` is None, NaN or `pandas.NA`."""
    return value is None or (isinstance(value, float) and value != value) or type(value).__name__ == "NAType"


def _to_scalar(value: object) -> str | None:
    if _is_missing(value):
        return None
    if isinstance(value, float) and value.is_integer():
        value = int(value)  # Data frames store 1 as 1.0 in a column with missing values.
    return str(value).strip() or None

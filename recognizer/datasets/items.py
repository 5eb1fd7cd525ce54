"""Conversion of in-memory data, as library calls receive it, to the row types of data files."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from knowledge.errors import InputError
from recognizer.analysis import Pair, to_pair
from recognizer.datasets.columns import PAIR_SCHEMA, RECORD_SCHEMA, ColumnMatcher
from recognizer.datasets.conversion import convert_items, to_example, to_record
from recognizer.datasets.rows import BadRow, Example, Record

logger = logging.getLogger(__name__)

_PAIR_MATCHER = ColumnMatcher(PAIR_SCHEMA)
_RECORD_MATCHER = ColumnMatcher(RECORD_SCHEMA)


def iterate_pairs(items: Any, parameter: str) -> Iterator[Pair | InputError]:
    """Yield a `Pair` for each item, or the error that the item causes.

    Args:
        items: A DataFrame, or an iterable of examples, mappings or (premise, hypothesis[, label]) tuples.
            The columns of a DataFrame are matched by name as in a data file, or else by position.
        parameter: The caller's name for `items`, for error messages.

    Raises:
        InputError: `items` is not a collection of rows.
    """
    for example in convert_items(_unpack_frame(items, [_PAIR_MATCHER]), parameter, _convert_example):
        yield example if isinstance(example, InputError) else to_pair(example)


def collect_examples(items: Any, parameter: str) -> list[Example]:
    """Return an `Example` for each item. The arguments are those of `iterate_pairs`.

    Raises:
        InputError: `items` or one of its rows is invalid.
    """
    examples: list[Example] = []
    for example in convert_items(_unpack_frame(items, [_PAIR_MATCHER]), parameter, _convert_example):
        if isinstance(example, InputError):
            raise InputError(f"pair {len(examples) + 1}: {example}", parameter=parameter) from example
        examples.append(example)
    return examples


def collect_rows(items: Any, parameter: str) -> list[Example | Record | BadRow]:
    """As `collect_examples`, but an item may be a record, and an invalid one becomes a `BadRow`."""
    rows = convert_items(_unpack_frame(items, [_PAIR_MATCHER, _RECORD_MATCHER]), parameter, _convert_row)
    return [
        BadRow(position, position, str(row)) if isinstance(row, InputError) else row
        for position, row in enumerate(rows, 1)
    ]


def exclude_test_split(examples: Sequence[Example]) -> list[Example]:
    """Return the examples to train on: those not marked `split=test`, or all if every one is so marked."""
    training = [example for example in examples if example.split != "test"]
    if 0 < len(training) < len(examples):
        logger.info("rows with split=test are not trained on: %s", f"{len(examples) - len(training):,}")
    return training or list(examples)


def _unpack_frame(items: Any, matchers: Iterable[ColumnMatcher]) -> Any:
    """Return the rows of a DataFrame as tuples if no matcher recognizes its header, or else `items`."""
    if hasattr(items, "itertuples") and len(items.columns) in (2, 3):
        names = list(map(str, items.columns))
        is_named = any(matcher.is_header(names) for matcher in matchers)
        label_name = _PAIR_MATCHER.match_columns(names).get("label")
        if not is_named and (label_name is None or names[2:] == [label_name]):
            return items.itertuples(index=False, name=None)
    return items


def _convert_row(item: Any, position: int) -> Example | Record | BadRow:
    if isinstance(item, Record | BadRow):
        return item
    fields = item if hasattr(item, "items") else item._asdict() if hasattr(item, "_asdict") else {}
    names = list(map(str, fields.keys()))
    if not _PAIR_MATCHER.is_header(names) and _RECORD_MATCHER.is_header(names):
        return replace(to_record(item, position), line=position)
    return _convert_example(item, position)


def _convert_example(item: Any, position: int) -> Example:
    if isinstance(item, Example):
        return item
    if isinstance(item, InputError):
        raise item
    if isinstance(item, BadRow):
        raise InputError(item.message, line=item.line)
    if hasattr(item, "items"):
        example = to_example(item, position)
        translation = item.get("translation") if isinstance(item, Mapping) else None
        return replace(example, line=position, translation=example.translation or translation)
    label = getattr(item, "label", None)
    is_sequence = isinstance(item, Iterable) and not isinstance(item, str) and not hasattr(item, "premise")
    if is_sequence and len(item := list(item)) == 3:
        label = item.pop()
    premise, hypothesis, translation = to_pair(item)
    label = None if label is None or label != label else str(label)  # NaN is a missing label.
    return Example(position, premise, hypothesis, label, line=position, translation=translation)

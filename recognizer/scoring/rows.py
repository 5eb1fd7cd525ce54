"""Selecting the rows that can be scored."""

from collections.abc import Sequence
from typing import NamedTuple

from knowledge.errors import InputError
from recognizer.datasets import BadRow, Example, Record
from recognizer.labels import create_no_labels_error


class Partition[Row](NamedTuple):
    """The rows of a data set, by whether they can be scored."""

    labelled: list[Row]
    failures: list[BadRow]
    unlabelled_count: int


def partition_rows[Row: (Example, Record)](
    rows: Sequence[Example | Record | BadRow], row_type: type[Row]
) -> Partition[Row]:
    """Separate the labelled rows from the invalid and the unlabelled ones.

    Raises:
        InputError: No row is labelled, or a valid row is not a `row_type`.
    """
    failures = [row for row in rows if isinstance(row, BadRow)]
    valid_rows = [row for row in rows if isinstance(row, row_type)]
    if len(failures) + len(valid_rows) < len(rows):
        raise InputError("premise-hypothesis pairs and source-text records cannot be scored together")
    labelled = [row for row in valid_rows if row.label is not None]
    if failures:
        require_items(len(valid_rows), failures)
    if not labelled:
        raise create_no_labels_error()
    return Partition(labelled, failures, len(valid_rows) - len(labelled))


def require_items(item_count: int, failures: Sequence[BadRow]) -> None:
    """Raise `InputError` with the first of `failures` if `item_count` is 0."""
    if not item_count:
        first = failures[0]
        raise InputError(f"no row could be scored; the first error: {first.message}", line=first.line)


def create_label_failure(row: Example | Record) -> BadRow:
    """Return the failure of a row whose label has no known meaning."""
    return BadRow(row.id, row.line, f"unknown label {row.label!r}; correct it, or map it to a known label")

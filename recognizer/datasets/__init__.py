"""Data files (JSON Lines, JSON, CSV, TSV, xlsx, RITE XML, JSeM XML) as pairs or as verification records."""

from recognizer.datasets.columns import ROLES, MissingColumnError
from recognizer.datasets.conversion import to_example, to_record
from recognizer.datasets.reading import read_examples, read_records, read_rows
from recognizer.datasets.rows import BadRow, Example, Record

__all__ = [
    "ROLES",
    "BadRow",
    "Example",
    "MissingColumnError",
    "Record",
    "read_examples",
    "read_records",
    "read_rows",
    "to_example",
    "to_record",
]

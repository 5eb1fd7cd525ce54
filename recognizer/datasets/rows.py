"""The row types of data files."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Example:
    """A premise-hypothesis pair. `id` is the value of the id column, or else the 1-based row position."""

    id: str | int
    premise: str
    hypothesis: str
    label: str | None = None
    category: str | None = None
    group: str | None = None
    split: str | None = None
    line: int = 0
    translation: tuple[str, str] | None = None


@dataclass(frozen=True, slots=True)
class Record:
    """A text to verify against its sources.

    Attributes:
        id: The value of the id column, or else the 1-based row position.
        source: Any value that `Recognizer.verify` accepts as its source.
        text: The text to check.
        question: The question that `text` answers.
        label: The gold label of the whole text.
        line: The 1-based line number in the file, or 0.
    """

    id: str | int
    source: Any
    text: str
    question: str | None = None
    label: str | None = None
    category: str | None = None
    group: str | None = None
    split: str | None = None
    line: int = 0


@dataclass(frozen=True, slots=True)
class BadRow:
    """A row that cannot be used, with the error message."""

    id: str | int
    line: int
    message: str

    def to_dict(self) -> dict[str, str | int]:
        """Return the row's error record."""
        return {"id": self.id, "error": self.message, "line": self.line}


@dataclass(frozen=True, slots=True)
class RawRow:
    """A row as its file format yields it.

    Attributes:
        fields: Values by column name.
        error: Why the row could not be parsed, if it could not.
        is_untyped: Whether the format stores every value as a string, as tables do.
    """

    line: int
    fields: Mapping[str, object] = field(default_factory=dict)
    error: str | None = None
    is_untyped: bool = False

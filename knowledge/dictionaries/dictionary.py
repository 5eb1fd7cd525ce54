"""User dictionaries."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from knowledge.dictionaries import formats
from knowledge.dictionaries.definitions import compute_dice
from knowledge.dictionaries.entries import Entries
from knowledge.errors import InputError
from knowledge.types import Kind
from knowledge.utils.text_files import read_text

_BINARY_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers", ".zip")


class Dictionary:
    """User-defined entries, which take precedence over the bundled store.

    Args:
        entries: `(word, relation, word)` triples.
        name: The `source` of the facts that this dictionary produces.

    Raises:
        InputError: If a triple is malformed or has an unknown relation.

    Examples:
        >>> Dictionary([("弊社", "synonym", "山田商事")], name="house style")
        <Dictionary 'house style': 2 expressions>
    """

    def __init__(self, entries: Iterable[Sequence[str]] = (), name: str = "dictionary") -> None:
        self.name = name
        self.entries = Entries()
        for entry_number, entry in enumerate(entries, 1):
            try:
                formats.add_triple(self.entries, entry)
            except ValueError as error:
                raise InputError(f"entry {entry_number} of {name}: {error}", parameter="entries") from None

    @classmethod
    def load(cls, path: str | PathLike[str], encoding: str | None = None) -> Dictionary:
        """Read a dictionary file, detecting its format from the content.

        Args:
            path: A text file, optionally gzip-compressed.
            encoding: The text encoding; detected if `None`.

        Returns:
            A dictionary whose `name` is the file name.

        Raises:
            InputError: If the file is unreadable, empty, ambiguous or has a malformed entry.
        """
        if (suffix := Path(path).suffix.lower()) in _BINARY_SUFFIXES:
            raise InputError(f"{suffix} files are not supported; save the dictionary as CSV or TSV", path)
        dictionary = cls(name=Path(path).name)
        formats.read_entries(dictionary.entries, read_text(path, encoding), path)
        if not dictionary.phrases:
            raise InputError("the dictionary has no entries", path)
        return dictionary

    def to_dict(self) -> dict[str, Any]:
        """Return the name and all entries as JSON values, which `from_dict` restores without loss."""
        entries = self.entries
        return {
            "name": self.name,
            "links": [[list(left), kind.value, list(right)] for left, kind, right in entries.triples],
            "polarities": dict(entries.polarities),
            "glosses": {word: list(glosses) for word, glosses in entries.glosses.items()},
            "definitions": {word: list(map(sorted, trees)) for word, trees in entries.definitions.items()},
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Dictionary:
        """Restore a dictionary from the output of `to_dict`.

        Raises:
            InputError: If `data` does not have that structure.
        """
        try:
            dictionary = cls(name=str(data["name"]))
            entries = dictionary.entries
            for left, kind, right in data["links"]:
                entries.add_link(_validate_strings(left), Kind(kind), _validate_strings(right))
            entries.polarities = {word: int(value) for word, value in data["polarities"].items()}
            entries.glosses = {word: _validate_strings(glosses) for word, glosses in data["glosses"].items()}
            for word, trees in data["definitions"].items():
                entries.definitions[word] = [frozenset(_validate_strings(tree)) for tree in trees]
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError) as error:
            raise InputError(f"invalid dictionary data: {error!r}", parameter="data") from None
        return dictionary

    def __repr__(self) -> str:
        return f"<Dictionary {self.name!r}: {len(self.phrases)} expressions>"

    @cached_property
    def phrases(self) -> frozenset[str]:
        """All expressions that have an entry."""
        entries = self.entries
        return frozenset(entries.links).union(entries.polarities, entries.glosses, entries.definitions)

    def find_kinds(self, first: Sequence[str], second: Sequence[str]) -> list[Kind]:
        """Return the kinds of the links from any spelling in `first` to any spelling in `second`."""
        kinds = (
            kind
            for word in first
            for kind, targets in self.entries.links.get(word, ())
            if any(other in targets for other in second if other not in first)
        )
        return list(dict.fromkeys(kinds))

    def compare_definitions(self, first: Sequence[str], second: Sequence[str]) -> float | None:
        """Return the maximum Dice coefficient of two words' definitions, or `None` if either has none."""
        definitions = self.entries.definitions
        if not definitions:
            return None
        first_trees, second_trees = (
            [tree for word in spellings for tree in definitions.get(word, ())]
            for spellings in (first, second)
        )
        return max(
            (compute_dice(tree, other) for tree in first_trees for other in second_trees), default=None
        )


def _validate_strings(values: object) -> tuple[str, ...]:
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise TypeError("expected a list of strings")
    return tuple(values)

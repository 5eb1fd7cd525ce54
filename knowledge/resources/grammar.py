"""Closed word classes and function expressions of a language, from `tables/LANGUAGE/grammar.toml`."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

_NO_CLASSES: frozenset[str] = frozenset()


class Grammar:
    """A parsed `grammar.toml`. Its `[classes]` and `[scales]` are indexed here; adapters read the rest."""

    def __init__(self, tables: Mapping[str, Any]) -> None:
        self.tables = tables
        self._classes: dict[str, frozenset[str]] = {}
        for name, words in tables["classes"].items():
            for word in words.split():
                self._classes[word] = self._classes.get(word, _NO_CLASSES) | {name}
        scales = tables["scales"]
        self._directions = dict.fromkeys(scales["up"].split(), 1) | dict.fromkeys(scales["down"].split(), -1)
        self._opposed_pairs = {frozenset(pair) for pair in scales["opposed"].split()}

    def get_classes(self, lemma: str, norm: str = "") -> frozenset[str]:
        """Return the word classes of `lemma`, falling back to those of `norm`."""
        return self._classes.get(lemma) or self._classes.get(norm, _NO_CLASSES)

    def get_direction(self, lemma: str, norm: str = "") -> int:
        """Return 1 for a word that denotes more (増える), -1 for less (割安), and otherwise 0."""
        directions = self._directions
        return (
            directions.get(lemma)
            or directions.get(norm)
            or next((directions[c] for c in reversed(norm) if c in directions), 0)
        )

    def are_opposed(self, first: str, second: str) -> bool:
        """Return whether two words differ only in one pair of opposite ideographs: 増額 and 減額."""
        if len(first) != len(second):
            return False
        differences = [frozenset(pair) for pair in zip(first, second, strict=True) if pair[0] != pair[1]]
        return len(differences) == 1 and differences[0] in self._opposed_pairs


@cache
def get_grammar(language: str) -> Grammar:
    """Return the cached grammar of a supported language."""
    return Grammar(
        tomllib.loads((files("knowledge") / "tables" / language / "grammar.toml").read_text("utf-8"))
    )

"""Reads the function-word tables and word lists of `grammar.toml`, in which `_` represents a space."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from alignment.structures.linguistic_labels import Mark, Role
from knowledge.resources.grammar import get_grammar


class Meaning(NamedTuple):
    """The marks, role and alternative roles that a function word assigns. Operators are innermost first."""

    marks: tuple[Mark, ...] = ()
    role: Role | None = None
    also: frozenset[Role] = frozenset()


@cache
def get_meanings(language: str, table_name: str) -> dict[str, Meaning]:
    """Return the meaning of each word of a table that maps marks and roles to words."""
    meanings: dict[str, Meaning] = {}
    for key, words in get_grammar(language).tables[table_name].items():
        marks = tuple(Mark(name) for name in key.split() if name not in Role)
        roles = [Role(name) for name in key.split() if name not in marks]
        meaning = Meaning(marks, roles[0] if roles else None, frozenset(roles[1:]))
        meanings |= dict.fromkeys(_split_words(words), meaning)
    return meanings


@cache
def get_word_list(language: str, name: str) -> frozenset[str]:
    """Return one of the lists in the `[words]` table."""
    return frozenset(_split_words(get_grammar(language).tables["words"][name]))


def _split_words(words: str) -> Iterator[str]:
    return (word.replace("_", " ") for word in words.split())

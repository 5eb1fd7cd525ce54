"""Value types shared by the lexicon, dictionaries and quantities."""

import unicodedata
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Relation(StrEnum):
    """The set relation of a premise expression to a hypothesis expression: 犬 is `NARROWER` than 動物."""

    EQUAL = "equal"
    NARROWER = "narrower"
    BROADER = "broader"
    OPPOSITE = "opposite"
    ALTERNATIVE = "alternative"
    UNRELATED = "unrelated"

    @property
    def converse(self) -> Relation:
        """The relation with its two sides swapped."""
        return _RELATION_CONVERSES.get(self, self)

    @property
    def conflicts(self) -> bool:
        """Whether the two expressions are mutually exclusive."""
        return self in (Relation.OPPOSITE, Relation.ALTERNATIVE)


_RELATION_CONVERSES = {Relation.NARROWER: Relation.BROADER, Relation.BROADER: Relation.NARROWER}


class Term(NamedTuple):
    """A parsed word, as a lexicon lookup key.

    Attributes:
        lemma: Dictionary form.
        norm: Sudachi's normalized form, if any.
        pos: Universal part-of-speech tag.
        groups: Sudachi's synonym group IDs.
    """

    lemma: str
    norm: str = ""
    pos: str = ""
    groups: tuple[int, ...] = ()


class Kind(StrEnum):
    """The lexical relation of the second expression to the first: 動物 is a `hypernym` of 犬."""

    variant = "variant"
    synonym = "synonym"
    hypernym = "hypernym"
    hyponym = "hyponym"
    sibling = "sibling"
    meronym = "meronym"
    holonym = "holonym"
    antonym = "antonym"
    entails = "entails"
    entailed = "entailed"
    causes = "causes"
    caused = "caused"
    transitivity = "transitivity"
    intransitivity = "intransitivity"
    inside = "inside"
    contains = "contains"
    exclusive = "exclusive"
    similar = "similar"

    @property
    def converse(self) -> Kind:
        """The kind with its two sides swapped."""
        return _KIND_CONVERSES.get(self, self)

    @property
    def relation(self) -> Relation:
        """The implied set relation; `UNRELATED` for meronyms, holonyms and similar words."""
        return _RELATION_BY_KIND.get(self, Relation.UNRELATED)


_NARROWING_KINDS = {
    Kind.hypernym: Kind.hyponym,
    Kind.entails: Kind.entailed,
    Kind.causes: Kind.caused,
    Kind.transitivity: Kind.intransitivity,
    Kind.inside: Kind.contains,
}
_DIRECTED_KINDS = _NARROWING_KINDS | {Kind.meronym: Kind.holonym}
_KIND_CONVERSES = _DIRECTED_KINDS | {second: first for first, second in _DIRECTED_KINDS.items()}
_RELATION_BY_KIND = {
    Kind.variant: Relation.EQUAL,
    Kind.synonym: Relation.EQUAL,
    Kind.antonym: Relation.OPPOSITE,
    Kind.sibling: Relation.ALTERNATIVE,
    Kind.exclusive: Relation.ALTERNATIVE,
    **dict.fromkeys(_NARROWING_KINDS, Relation.NARROWER),
    **dict.fromkeys(_NARROWING_KINDS.values(), Relation.BROADER),
}


@dataclass(frozen=True, slots=True)
class Fact:
    """A relation between two expressions, according to one source.

    Attributes:
        kind: The lexical relation of the second expression to the first.
        relation: The set relation that `kind` implies.
        source: A name in `SOURCES`, `surface`, or the name of a user dictionary.
        confidence: A ranking weight in [0, 1]; not a calibrated probability.
        distance: The number of links between the expressions in the source.
    """

    kind: Kind
    relation: Relation
    source: str
    confidence: float
    distance: int = 0

    @classmethod
    def from_kind(cls, kind: Kind, source: str, confidence: float, distance: int = 0) -> Fact:
        """Create a fact with the relation that `kind` implies, rounding `confidence` to three decimals."""
        return cls(kind, kind.relation, source, round(confidence, 3), distance)


@dataclass(frozen=True, slots=True)
class Polarity:
    """The sentiment of a word: `value` is +1 (positive) or -1 (negative), according to `source`."""

    value: int
    source: str


def normalize_text(text: str) -> str:
    """Return the lookup key for `text`: NFKC, lower case, single spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())

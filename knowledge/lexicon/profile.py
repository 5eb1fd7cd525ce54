"""The data of one word from all sources, indexed so that comparing two words is a set intersection."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from knowledge.types import Fact, Kind

MIN_COMMON_GLOSS_WEIGHT = 0.5

# The kind, source, weight and distance of a relation. A plain tuple is much faster to create.
type ProfileLink = tuple[Kind, str, float, int]


class Place(NamedTuple):
    """A place, its enclosing places, and its unambiguous country, prefecture and municipality."""

    name: str
    within: list[str]
    levels: dict[str, str]
    prefectures: list[str]
    weight: float


class Gloss(NamedTuple):
    """An English gloss: `weight` is its salience for the word; `precision` falls with its polysemy."""

    weight: float
    precision: float


@dataclass(slots=True)
class Profile:
    """The lexical data of one word.

    Attributes:
        key_weights: Keys that identify the word (spellings, synset IDs, groups), with their weights.
        links: Relations to other words, by a key of the other word.
        senses: Weights by synset ID, in descending order.
        ancestors: The sense weight and distance of each hypernym synset.
        is_known: Whether a source lists the word as spelled.
        is_approximate: Whether the data belongs to a similar word that may differ in meaning.
        fuzzy_cosine: The bigram cosine of the stored word used for an unknown one, or 0.
    """

    lemma: str
    spellings: tuple[str, ...]
    key_weights: dict[Hashable, float] = field(default_factory=dict)
    links: dict[Hashable, tuple[ProfileLink, ...]] = field(default_factory=dict)
    senses: dict[int, float] = field(default_factory=dict)
    ancestors: dict[int, tuple[float, int]] = field(default_factory=dict)
    glosses: dict[str, Gloss] = field(default_factory=dict)
    gloss_words: frozenset[str] = frozenset()
    translations: tuple[str, ...] = ()
    place: Place | None = None
    category: str = ""
    is_known: bool = False
    is_approximate: bool = False
    fuzzy_cosine: float = 0.0

    @property
    def is_transitive(self) -> bool | None:
        """The transitivity of the main sense, if common senses agree or a verb pair confirms it."""
        transitive_weight, intransitive_weight = (
            max((gloss.weight for key, gloss in self.glosses.items() if key[0] == word_class), default=0)
            for word_class in "ti"
        )
        pair_kind = Kind.transitivity if transitive_weight > intransitive_weight else Kind.intransitivity
        has_pair = any(kind is pair_kind for links in self.links.values() for kind, *_ in links)
        if transitive_weight == intransitive_weight or (
            min(transitive_weight, intransitive_weight) >= MIN_COMMON_GLOSS_WEIGHT and not has_pair
        ):
            return None
        return transitive_weight > intransitive_weight

    def add_key(self, key: Hashable, weight: float = 1.0) -> None:
        """Identify the word by `key`, keeping the maximum weight."""
        self.key_weights[key] = max(weight, self.key_weights.get(key, 0.0))

    def add_link(self, key: Hashable, kind: Kind, source: str, weight: float, distance: int = 0) -> None:
        """Relate the word to every word that has `key`."""
        self.links[key] = (*self.links.get(key, ()), (kind, source, weight, distance))

    def iter_facts(self, other: Profile, *, converse: bool = False) -> Iterator[Fact]:
        """Yield a fact for each link of this word whose key `other` has."""
        for key in self.links.keys() & other.key_weights.keys():
            for kind, source, weight, distance in self.links[key]:
                yield Fact.from_kind(
                    kind.converse if converse else kind, source, weight * other.key_weights[key], distance
                )

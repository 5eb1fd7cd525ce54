"""The WordNet synset graph, which all languages share."""

from collections import deque
from functools import lru_cache
from typing import NamedTuple

from knowledge.lexicon.profile import Profile
from knowledge.resources.store import fetch_entry
from knowledge.types import Kind

# synset_id = PARTS_OF_SPEECH.index(pos) * POS_SPAN + the synset's index within that part of speech.
PARTS_OF_SPEECH = "nvar"
POS_SPAN = 100_000

_UPOS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_PLACE_FILES = (15, 17)
_CATEGORIES = {
    **dict.fromkeys((4, 11, 22, *range(29, 42), 43), "act"),
    **dict.fromkeys((0, 1, 12, 26, 42, 44), "state"),
    **dict.fromkeys(_PLACE_FILES, "place"),
    5: "animal",
    6: "artifact",
    8: "body",
    13: "food",
    20: "plant",
    18: "person",
    23: "quantity",
    28: "time",
    2: "",
    27: "",
}
_CATEGORY_ROOTS = ("person", "organization", "animal", "plant", "food", "artifact")
_POINTER_KINDS = {
    "*": (Kind.entails, 0.7),
    ">": (Kind.causes, 0.7),
    "#p": (Kind.meronym, 0.8),
    "#m": (Kind.meronym, 0.6),
    "#s": (Kind.meronym, 0.6),
    "&": (Kind.similar, 0.6),
    "$": (Kind.similar, 0.6),
    "+": (Kind.synonym, 0.6),
}
_MIN_SIBLING_PARENT_DEPTH = 4
_MIN_COUSIN_ANCESTOR_DEPTH = 7


class Synset(NamedTuple):
    """A synset's first English lemma, lexicographer file, depth, and targets by pointer symbol."""

    name: str
    file: int
    depth: int
    links: dict[str, list[int]]

    @property
    def parents(self) -> list[int]:
        return self.links.get("@", []) + self.links.get("@i", [])


@lru_cache(maxsize=1 << 15)
def get_synset(synset_id: int) -> Synset:
    """Return the synset with this ID."""
    return Synset(*fetch_entry("synsets", str(synset_id)))


@lru_cache(maxsize=1 << 15)
def get_sentiment_score(synset_id: int) -> float:
    """Return SentiWordNet's positive minus negative score for a synset."""
    return float(fetch_entry("sentiwordnet", str(synset_id)) or 0)


def get_hypernym_path(synset_id: int) -> list[int]:
    """Return the IDs from a synset to its root, following the first hypernym of each."""
    path = [synset_id]
    while (parents := get_synset(path[-1]).parents) and parents[0] not in path:
        path.append(parents[0])
    return path


@lru_cache(maxsize=1 << 14)
def get_category(synset_id: int) -> str:
    """Return the coarse semantic class of a synset."""
    synset = get_synset(synset_id)
    if synset.file in _CATEGORIES:
        return _CATEGORIES[synset.file]
    names = {get_synset(ancestor).name for ancestor in _get_ancestor_distances(synset_id)}
    return next((root for root in _CATEGORY_ROOTS if root in names), "abstract")


def matches_pos(synset_id: int, upos: str) -> bool:
    """Return whether a synset is compatible with the part-of-speech tag `upos`."""
    pos = PARTS_OF_SPEECH[synset_id // POS_SPAN]
    return _UPOS.get(upos, pos) == pos


def add_sense(profile: Profile, synset_id: int, weight: float, source: str, antonym_trust: float) -> None:
    """Add a synset to `profile`, with links to its hypernyms, siblings and pointer targets."""
    synset = get_synset(synset_id)
    is_noun = synset_id < POS_SPAN
    profile.senses[synset_id] = weight
    profile.add_key(synset_id, weight)
    profile.add_link(synset_id, Kind.synonym, source, weight * (0.85 if is_noun else 0.75))
    # Verb hypernyms are less reliable than noun hypernyms, so their weight decays faster.
    trust, decay = (0.92, 0.97) if is_noun else (0.75, 0.8)
    for ancestor, distance in _get_ancestor_distances(synset_id).items():
        if distance:
            profile.add_link(ancestor, Kind.hypernym, source, weight * trust * decay**distance, distance)
        if weight > profile.ancestors.get(ancestor, (0.3, 0))[0]:
            profile.ancestors[ancestor] = (weight, distance)
    for parent in synset.parents:
        if get_synset(parent).depth >= _MIN_SIBLING_PARENT_DEPTH or not is_noun:
            profile.add_key(("child", parent), weight)
            profile.add_link(("child", parent), Kind.sibling, source, weight * (0.55 if is_noun else 0.35), 2)
    for ancestor, distance in _get_ancestor_distances(synset_id).items():
        if distance == 2 and get_synset(ancestor).depth >= _MIN_COUSIN_ANCESTOR_DEPTH:
            profile.add_key(("grandchild", ancestor), weight)
            profile.add_link(("grandchild", ancestor), Kind.sibling, source, weight * 0.45, 4)
    for symbol, (kind, trust) in (_POINTER_KINDS | {"!": (Kind.antonym, antonym_trust)}).items():
        for target in synset.links.get(symbol, ()):
            profile.add_link(target, kind, source, weight * trust, 0 if kind is Kind.synonym else 1)
    if "@i" in synset.links and synset.file in _PLACE_FILES:
        _add_place(profile, synset_id, weight, source)


def _add_place(profile: Profile, synset_id: int, weight: float, source: str) -> None:
    if any(get_synset(ancestor).name == "country" for ancestor in _get_ancestor_distances(synset_id)):
        profile.add_key(("set", "country"), weight)
        profile.add_link(("set", "country"), Kind.exclusive, source, weight * 0.85)
    # A river or range that is part of several countries lies inside none of them.
    for distance in range(1, 6):
        holonyms = get_synset(synset_id).links.get("#p", [])
        if len(holonyms) != 1:
            break
        synset_id = holonyms[0]
        profile.add_link(synset_id, Kind.inside, source, weight * 0.9 * 0.97**distance, distance)


@lru_cache(maxsize=1 << 14)
def _get_ancestor_distances(synset_id: int) -> dict[int, int]:
    distances = {synset_id: 0}
    queue = deque([synset_id])
    while queue:
        child = queue.popleft()
        for parent in get_synset(child).parents:
            if parent not in distances:
                distances[parent] = distances[child] + 1
                queue.append(parent)
    return distances

"""Derives facts and similarity scores from two profiles, weighting the sources."""

import math
from collections.abc import Iterable, Iterator

from knowledge.lexicon.profile import Place, Profile
from knowledge.lexicon.wordnet import get_synset
from knowledge.types import Fact, Kind, Relation
from knowledge.utils.unicode import extract_ideographs

_MIN_CONFIDENCE = 0.12
_MIN_GLOSS_SYNONYM_CONFIDENCE = 0.5
_MIN_RELIABLE_CONFIDENCE = 0.7
_CONTRADICTED_FACTOR = 0.3
_LOOSE_KINDS = (Kind.synonym, Kind.hypernym, Kind.hyponym, Kind.entails, Kind.entailed)
_CONTRASTING_KINDS = (Kind.antonym, Kind.exclusive, Kind.transitivity, Kind.intransitivity)
_CATEGORY_MISMATCH_FACTOR = 0.7
_COMPATIBLE_CATEGORIES = (
    {"abstract", "act", "state"},
    {"abstract", "quantity"},
    {"place", "artifact"},
    {"place", "organization"},
    {"plant", "food"},
)
_WORDNET_SOURCES = ("wordnet", "wiktionary")
_CURATED_SOURCES = ("vocabulary", "places")


def have_common_keys(first: Profile, second: Profile) -> bool:
    """Return whether `derive_facts` can return anything. This fast test rejects most pairs."""
    return not (
        first.links.keys().isdisjoint(second.key_weights.keys())
        and second.links.keys().isdisjoint(first.key_weights.keys())
        and first.glosses.keys().isdisjoint(second.glosses.keys())
        and (first.place is None or second.place is None)
    )


def derive_facts(first: Profile, second: Profile) -> tuple[Fact, ...]:
    """Return the facts about two different words, in descending order of priority."""
    facts = [
        *first.iter_facts(second),
        *second.iter_facts(first, converse=True),
        *_iter_gloss_facts(first, second),
    ]
    if first.place and second.place:
        facts += _iter_place_facts(first.place, second.place)
    if first.is_approximate or second.is_approximate or not (first.is_known or second.is_known):
        facts = [_downgrade_to_similar(fact) for fact in facts]
    facts = _deduplicate_facts(facts)
    if not first.senses.keys().isdisjoint(second.senses.keys()):
        # Words that share a sense are trivially children of one parent and members of one set.
        facts = [f for f in facts if f.relation is not Relation.ALTERNATIVE or f.source in _CURATED_SOURCES]
    if _differ_in_category(first, second):
        facts = [
            _scale_confidence(f, _CATEGORY_MISMATCH_FACTOR) if f.source in _WORDNET_SOURCES else f
            for f in facts
        ]
    facts = [_boost_corroborated(fact, facts) for fact in facts]
    facts = [_scale_confidence(fact, _compute_discount(fact, facts)) for fact in facts]
    return tuple(sorted((fact for fact in facts if fact.confidence >= _MIN_CONFIDENCE), key=_get_sort_key))


def compute_similarity(first: Profile, second: Profile) -> float:
    """Return the maximum of the weighted Wu-Palmer similarity and the gloss word overlap."""
    best = 0.0
    for synset_id in first.ancestors.keys() & second.ancestors.keys():
        (weight, distance), (other_weight, other_distance) = (
            first.ancestors[synset_id],
            second.ancestors[synset_id],
        )
        depth = 2 * get_synset(synset_id).depth + 1
        best = max(best, math.sqrt(weight * other_weight) * depth / (depth + distance + other_distance))
    if shared := len(first.gloss_words & second.gloss_words):
        best = max(best, 0.9 * shared / math.sqrt(len(first.gloss_words) * len(second.gloss_words)))
    return best


def _iter_gloss_facts(first: Profile, second: Profile) -> Iterator[Fact]:
    scores: dict[str, float] = {}
    for key in first.glosses.keys() & second.glosses.keys():
        one, other = first.glosses[key], second.glosses[key]
        scores[key[2:]] = max(scores.get(key[2:], 0.0), 0.75 * one.weight * other.weight * one.precision)
    if not scores:
        return
    best, *rest = sorted(scores.values(), reverse=True)
    confidence = 1 - (1 - best) * math.prod(1 - 0.6 * score for score in rest[:2])
    # A shared ideograph separates synonyms (増える, 増加) from words with a polysemous gloss (春, ばね).
    if not set(extract_ideographs(first.spellings[0])).isdisjoint(extract_ideographs(second.spellings[0])):
        confidence += 0.4 * confidence * (1 - confidence)
    if _differ_in_category(first, second):
        confidence *= _CATEGORY_MISMATCH_FACTOR
    kind = Kind.synonym if confidence >= _MIN_GLOSS_SYNONYM_CONFIDENCE else Kind.similar
    yield Fact.from_kind(kind, "jmdict", min(confidence, 0.85))


def _differ_in_category(first: Profile, second: Profile) -> bool:
    categories = {first.category, second.category} - {""}
    return len(categories) == 2 and not any(categories <= family for family in _COMPATIBLE_CATEGORIES)


def _iter_place_facts(first: Place, second: Place) -> Iterator[Fact]:
    confidence = first.weight * second.weight
    if first.name == second.name:
        yield Fact.from_kind(Kind.synonym, "places", confidence)
    elif second.name in first.within:
        yield Fact.from_kind(Kind.inside, "places", confidence, first.within.index(second.name) + 1)
    elif first.name in second.within:
        yield Fact.from_kind(Kind.contains, "places", confidence, second.within.index(first.name) + 1)
    elif any(second.levels.get(level, name) != name for level, name in first.levels.items()):
        yield Fact.from_kind(Kind.exclusive, "places", confidence)


def _downgrade_to_similar(fact: Fact) -> Fact:
    """Return `fact` with the kind `similar`, for an approximate match such as 副大統領 for 大統領."""
    if fact.source == "sudachi":
        return fact
    return Fact.from_kind(Kind.similar, fact.source, fact.confidence)


def _deduplicate_facts(facts: Iterable[Fact]) -> list[Fact]:
    best: dict[tuple[Kind, str], Fact] = {}
    for fact in sorted(facts, key=_get_sort_key):
        best.setdefault((fact.kind, fact.source), fact)
    return list(best.values())


def _scale_confidence(fact: Fact, factor: float) -> Fact:
    return Fact.from_kind(fact.kind, fact.source, fact.confidence * factor, fact.distance)


def _boost_corroborated(fact: Fact, facts: list[Fact]) -> Fact:
    """Return `fact` with a higher confidence if an independent source has the same kind."""
    dependent_sources = _WORDNET_SOURCES if fact.source in _WORDNET_SOURCES else (fact.source,)
    support = max(
        (f.confidence for f in facts if f.kind is fact.kind and f.source not in dependent_sources), default=0
    )
    gain = max(0.0, 0.95 - fact.confidence) * 0.6 * min(support, fact.confidence)
    return Fact.from_kind(fact.kind, fact.source, fact.confidence + gain, fact.distance)


def _compute_discount(fact: Fact, facts: list[Fact]) -> float:
    """Return the confidence factor for `fact`, which is below 1 if a reliable fact contradicts it."""
    if fact.source in _CURATED_SOURCES or fact.kind is Kind.variant:
        return 1.0
    synonym_sources = {
        f.source for f in facts if f.kind is Kind.synonym and f.confidence >= _MIN_RELIABLE_CONFIDENCE
    }
    if {"sudachi", "jmdict"} <= synonym_sources:
        # Two agreeing sources outweigh an error in one antonym list.
        facts = [f for f in facts if f.kind is not Kind.antonym or f.source in _CURATED_SOURCES]
        if fact.kind is Kind.antonym:
            return _CONTRADICTED_FACTOR
    for other in facts:
        if other.relation is fact.relation or other.confidence < _MIN_RELIABLE_CONFIDENCE:
            continue
        if other.source in _CURATED_SOURCES or other.kind is Kind.variant:
            return _CONTRADICTED_FACTOR
        if fact.kind in _LOOSE_KINDS and other.kind in _CONTRASTING_KINDS:
            return _CONTRADICTED_FACTOR
        if fact.kind in (Kind.sibling, Kind.exclusive) and other.relation is not Relation.OPPOSITE:
            return _CONTRADICTED_FACTOR
    return 1.0


def _get_sort_key(fact: Fact) -> tuple[bool, float, int, str, str]:
    return fact.source != "vocabulary", -fact.confidence, fact.distance, fact.source, fact.kind

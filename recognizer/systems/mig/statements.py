"""What two statements share word by word, after section 2.2 of Huang and Liu (2015). No alignment is used.

A feature's name starts with that of its group, which the search over groups relies on.
"""

from collections.abc import Sequence
from itertools import combinations
from math import log1p

from alignment import Graph, Word
from knowledge.quantities import compare
from knowledge.types import Relation
from recognizer.analysis import Analysis
from recognizer.components.base import FeatureDict, feature_group
from recognizer.features.measures import compute_coverage, compute_dice, compute_ratio
from recognizer.features.overlap import compute_character_overlap
from recognizer.features.words import find_new_entities, is_negative

_MIN_CONFIDENCE = 0.6


@feature_group
def extract_overlap_features(analysis: Analysis) -> FeatureDict:
    """The ratios of the hypothesis's characters and content words that occur in the premise."""
    hypothesis_words = analysis.hypothesis.content_words
    words = compute_ratio(len(hypothesis_words) - len(_find_new_words(analysis)), len(hypothesis_words))
    return {"overlap": compute_character_overlap(analysis), "overlap.words": words}


@feature_group
def extract_synonym_features(analysis: Analysis) -> FeatureDict:
    """The word overlap with synonyms: listed ones, and those whose definitions' Dice is at least 0.88."""
    hypothesis_words = analysis.hypothesis.content_words
    missing = sum(not _has_relation(analysis, word, Relation.EQUAL) for word in _find_new_words(analysis))
    return {"synonyms.words": compute_ratio(len(hypothesis_words) - missing, len(hypothesis_words))}


@feature_group
def extract_definition_features(analysis: Analysis) -> FeatureDict:
    """For each hypothesis word, the best Dice coefficient with a premise word's definition; their mean."""
    hypothesis_words, premise_words = analysis.hypothesis.content_words, analysis.premise.content_words
    similarity = analysis.lexicon.definition_similarity
    total_distance = sum(
        1 - max((similarity(premise_word.term, word.term) for premise_word in premise_words), default=0)
        for word in _find_new_words(analysis)
    )
    return {"definitions.dice": compute_ratio(len(hypothesis_words) - total_distance, len(hypothesis_words))}


@feature_group
def extract_length_features(analysis: Analysis) -> FeatureDict:
    """The lengths of the sides in characters, and whether the hypothesis is longer."""
    premise_length, hypothesis_length = len(analysis.premise.plain), len(analysis.hypothesis.plain)
    return {
        "lengths.premise": log1p(premise_length),
        "lengths.hypothesis": log1p(hypothesis_length),
        "lengths.longer": float(hypothesis_length > premise_length),
    }


@feature_group
def extract_negation_features(analysis: Analysis) -> FeatureDict:
    """Whether only one statement is negative on the whole, and whether only one negates a shared word."""
    sides = [
        [(word.norm, is_negative(word, graph)) for word in graph.content_words]
        for graph in (analysis.premise, analysis.hypothesis)
    ]
    premise_count, hypothesis_count = (sum(negative for _, negative in side) for side in sides)
    premise_signs = set(sides[0])
    flipped = any(
        (norm, sign) not in premise_signs and (norm, not sign) in premise_signs for norm, sign in sides[1]
    )
    return {
        "negation.parity": float(premise_count % 2 != hypothesis_count % 2),
        "negation.shared": float(flipped),
    }


@feature_group
def extract_antonym_features(analysis: Analysis) -> FeatureDict:
    """Whether a word that is new in the hypothesis has its opposite in the premise."""
    return {
        "antonyms.found": float(
            any(_has_relation(analysis, w, Relation.OPPOSITE) for w in _find_new_words(analysis))
        )
    }


@feature_group
def extract_entity_features(analysis: Analysis) -> FeatureDict:
    """Whether the hypothesis has a new name, number or time; and how far shared names change order."""
    premise, hypothesis = analysis.premise, analysis.hypothesis
    amounts = [word for word in _find_new_words(analysis) if word.quantity]
    return {
        "entities.names": float(bool(find_new_entities(premise, hypothesis))),
        "entities.numbers": float(any(not _has_relation(analysis, word, Relation.EQUAL) for word in amounts)),
        "entities.order": compute_inversion_ratio(
            _list_entity_names(premise), _list_entity_names(hypothesis)
        ),
    }


@feature_group
def extract_tag_features(analysis: Analysis) -> FeatureDict:
    """The ratio of the hypothesis's verbs that occur in the premise, and Dice's coefficient of the tags."""
    sides = analysis.premise, analysis.hypothesis
    premise_words, hypothesis_words = (
        [word for word in side.content_words if word.pos == "VERB"] for side in sides
    )
    premise_spellings = analysis.premise.spellings
    return {
        "tags.verbs": compute_coverage(premise_spellings, (word.norm for word in hypothesis_words))
        if hypothesis_words
        else 1.0,
        "tags.verbal": compute_dice(
            (word.tag for word in premise_words), (word.tag for word in hypothesis_words)
        ),
        "tags.all": compute_dice(
            *((word.tag for word in side.words if word.pos != "PUNCT") for side in sides)
        ),
    }


def compute_inversion_ratio(premise: Sequence[str], hypothesis: Sequence[str]) -> float:
    """Return the ratio of the pairs of shared items whose first occurrences are in a different order."""
    indices = [premise.index(item) for item in dict.fromkeys(hypothesis) if item in premise]
    swapped = [first > second for first, second in combinations(indices, 2)]
    return compute_ratio(sum(swapped), len(swapped))


def _list_entity_names(graph: Graph) -> list[str]:
    return ["".join(graph.words[index].norm for index in entity.words) for entity in graph.entities]


def _find_new_words(analysis: Analysis) -> list[Word]:
    premise = analysis.premise
    return [word for word in analysis.hypothesis.content_words if not _contains_word(premise, word)]


def _contains_word(graph: Graph, word: Word) -> bool:
    # The two sides may be segmented differently, so a run of ideographs counts wherever it stands.
    is_ideograph_run = not word.quantity and len(word.form) > 1 and min(word.form) >= "\u3400"
    return word.norm in graph.spellings or (is_ideograph_run and word.form in graph.plain)


def _has_relation(analysis: Analysis, word: Word, relation: Relation) -> bool:
    """Return whether a premise word has `relation` to `word`. A value within a range counts as equal."""
    premise_words = analysis.premise.content_words
    if word.quantity:
        relations = {
            compare(premise_word.quantity, word.quantity)
            for premise_word in premise_words
            if premise_word.quantity
        }
        return relation is Relation.EQUAL and not relations.isdisjoint({Relation.EQUAL, Relation.NARROWER})
    facts = (
        fact
        for premise_word in premise_words
        for fact in analysis.lexicon.relate(premise_word.term, word.term)[:1]
    )
    return any(fact.relation is relation and fact.confidence >= _MIN_CONFIDENCE for fact in facts)

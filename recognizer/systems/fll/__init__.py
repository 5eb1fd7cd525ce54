"""Makino, Okajima and Iwakura (2013): three sets of local-alignment features, merged for an RBF SVM."""

from itertools import combinations

from recognizer.classifiers.svm import Svm
from recognizer.components.base import FeatureGroup, Options, System
from recognizer.systems.fll.bunsetsu import RelationRatios
from recognizer.systems.fll.local_alignments import LocalAlignments
from recognizer.systems.fll.mentions import (
    extract_entity_features,
    extract_number_features,
    extract_prefecture_features,
)
from recognizer.systems.fll.overlaps import (
    extract_character_cosine,
    extract_jaccard_and_subsequence,
    extract_word_cosine,
)
from recognizer.systems.fll.topics import Topics

_BASE_GROUPS: dict[str, dict[str, type[FeatureGroup]]] = {
    "s1": {"ilp": LocalAlignments, "overlap": extract_jaccard_and_subsequence},
    "s2": {
        "bunsetsu": RelationRatios,
        "numbers": extract_number_features,
        "prefectures": extract_prefecture_features,
        "entities": extract_entity_features,
        "overlap": extract_jaccard_and_subsequence,
    },
    "s3": {"topics": Topics, "entities": extract_entity_features, "characters": extract_character_cosine},
}
_BASE_OPTIONS: dict[str, Options] = {
    "s1": {"chunk_pairs": None},
    "s2": {"chunk_pairs": None},
    "s3": {"topics": 500, "corpus": None},
}


def _create_system(bases: tuple[str, ...], **extra_groups: type[FeatureGroup]) -> System:
    groups = {name: group for base in bases for name, group in _BASE_GROUPS[base].items()}
    options = {name: value for base in bases for name, value in _BASE_OPTIONS[base].items()}
    svm_options = Svm.create_options([1, 4, 16], 1, fold_count=10)
    return System(groups | extra_groups, Svm, options=svm_options | options)


_COMBINATIONS = [bases for size in (1, 2, 3) for bases in combinations(_BASE_GROUPS, size)]

SYSTEMS = {
    "fll": _create_system(("s1", "s2", "s3")),
    **{f"fll-{''.join(bases)}": _create_system(bases) for bases in _COMBINATIONS},
    **{
        f"fll-{''.join(bases)}-words": _create_system(bases, words=extract_word_cosine)
        for bases in [("s2",), ("s3",), ("s2", "s3")]
    },
}

"""Huang and Liu (2015): lexical and structural features, for a heuristic function and three classifiers."""

from knowledge.utils.defaults import DEFAULT_FOLD_COUNT
from recognizer.components.base import System
from recognizer.systems.mig import statements
from recognizer.systems.mig.group_search import SearchedLinear, SearchedSvm, SearchedTree
from recognizer.systems.mig.heuristic import Heuristic
from recognizer.systems.mig.structures import extract_dependency_features, extract_subtree_features

_HEURISTIC_GROUPS = {
    "overlap": statements.extract_overlap_features,
    "synonyms": statements.extract_synonym_features,
    "lengths": statements.extract_length_features,
    "negation": statements.extract_negation_features,
    "antonyms": statements.extract_antonym_features,
    "entities": statements.extract_entity_features,
}
_ALL_GROUPS = _HEURISTIC_GROUPS | {
    "definitions": statements.extract_definition_features,
    "tags": statements.extract_tag_features,
    "subtrees": extract_subtree_features,
    "dependencies": extract_dependency_features,
}
_SEARCH_OPTIONS = {"search": "greedy", "folds": DEFAULT_FOLD_COUNT, "threshold": None}
_HEURISTIC_SYSTEM = System(
    _HEURISTIC_GROUPS, Heuristic, options={"penalties": [0.1, 0.2, 0.4], "threshold": None}
)

SYSTEMS = {
    "mig": _HEURISTIC_SYSTEM,
    "mig-heuristic": _HEURISTIC_SYSTEM,
    "mig-svm": System(
        _ALL_GROUPS, SearchedSvm, options={"C": [0.3, 1, 3], "gamma": [0.1, 0.3, 1], **_SEARCH_OPTIONS}
    ),
    "mig-tree": System(_ALL_GROUPS, SearchedTree, options={"leaf": [10, 20, 40], **_SEARCH_OPTIONS}),
    "mig-linear": System(_ALL_GROUPS, SearchedLinear, options={"C": [0.03, 0.1, 1], **_SEARCH_OPTIONS}),
}

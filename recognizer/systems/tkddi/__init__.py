"""Mizuno et al. (2013): the share of aligned edges, against a threshold.

A run aligns predicate-argument edges; with `-written`, the dependency edges that the paper aligns.
"""

from recognizer.classifiers.threshold import DEFAULT_THRESHOLD, Threshold
from recognizer.components.base import FeatureGroup, System
from recognizer.systems.tkddi.patterns import PatternEdges
from recognizer.systems.tkddi.ratios import extract_edge_ratio, extract_word_ratio
from recognizer.systems.tkddi.shortening import ShortenedEdges


def _create_system(name: str, score: type[FeatureGroup], as_written: bool = False, **files: None) -> System:
    without = frozenset({"similarity", "slot"})
    return System(
        {name: score},
        Threshold,
        without,
        as_written,
        {"threshold": DEFAULT_THRESHOLD, **files},
        attached=(*files,),
    )


SYSTEMS = {
    "tkddi": _create_system("edges", PatternEdges, paraphrases=None),
    "tkddi-written": _create_system("edges", PatternEdges, True, paraphrases=None),
    "tkddi-baseline": _create_system("words", extract_word_ratio),
    "tkddi-01": _create_system("edges", extract_edge_ratio),
    "tkddi-01-written": _create_system("edges", extract_edge_ratio, True),
    "tkddi-02": _create_system("edges", ShortenedEdges, corpus=None),
    "tkddi-02-written": _create_system("edges", ShortenedEdges, True, corpus=None),
}
SYSTEMS |= {"tkddi-03": SYSTEMS["tkddi"], "tkddi-03-written": SYSTEMS["tkddi-written"]}

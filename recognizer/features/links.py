"""Counts and ratios of links, after table 1 of Wang, Zhao and Lu (2013)."""

from math import log1p

from recognizer.analysis import Analysis
from recognizer.components.base import FeatureDict, feature_group
from recognizer.features.overlap import compute_character_overlap


@feature_group
def measure_links(analysis: Analysis) -> FeatureDict:
    """The sizes of the sides, and how much of each is linked."""
    alignment = analysis.alignment
    premise_word_count, hypothesis_word_count = (
        len(analysis.premise.content_words),
        len(analysis.hypothesis.content_words),
    )
    return {
        "links.premise": log1p(premise_word_count),
        "links.hypothesis": log1p(hypothesis_word_count),
        "links.used": 1 - len(alignment.unused.words) / max(premise_word_count, 1),
        "links.edges": alignment.edge_ratio,
        "links.overlap": compute_character_overlap(analysis),
    }

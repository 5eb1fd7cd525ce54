"""Character n-gram overlap: the first run of Wang, Zhao and Lu (2013)."""

from recognizer.analysis import Analysis
from recognizer.components.base import FeatureDict, feature_group
from recognizer.features.measures import compute_ngram_precision
from recognizer.features.overlap import compute_character_overlap


@feature_group
def extract_ngram_overlap(analysis: Analysis) -> FeatureDict:
    """The ratios of the hypothesis's characters, bigrams and trigrams that occur in the premise."""
    sides = analysis.premise.plain, analysis.hypothesis.plain
    longer = {f"overlap.{size}": compute_ngram_precision(*sides, size) for size in (2, 3)}
    return {"overlap": compute_character_overlap(analysis)} | longer

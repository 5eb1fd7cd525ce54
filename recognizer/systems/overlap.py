"""The baseline: character overlap against a threshold."""

from recognizer.analysis import Analysis
from recognizer.classifiers.threshold import DEFAULT_THRESHOLD, Threshold
from recognizer.components.base import FeatureDict, System, feature_group
from recognizer.features.overlap import compute_character_overlap


@feature_group
def extract_character_overlap(analysis: Analysis) -> FeatureDict:
    """The ratio of the hypothesis's characters that occur in the premise."""
    return {"overlap": compute_character_overlap(analysis)}


SYSTEMS = {
    "overlap": System(
        {"overlap": extract_character_overlap}, Threshold, options={"threshold": DEFAULT_THRESHOLD}
    )
}

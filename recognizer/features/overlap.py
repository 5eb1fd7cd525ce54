"""The character overlap of a pair."""

from recognizer.analysis import Analysis
from recognizer.features.measures import compute_ratio


def compute_character_overlap(analysis: Analysis) -> float:
    """Return the ratio of the hypothesis's characters that occur in the premise."""
    premise_characters, hypothesis = set(analysis.premise.plain), analysis.hypothesis.plain
    return compute_ratio(sum(character in premise_characters for character in hypothesis), len(hypothesis))

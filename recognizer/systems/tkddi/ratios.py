"""TKDDI's baseline and first run: the ratio of aligned words, and of aligned edges."""

from recognizer.analysis import Analysis
from recognizer.components.base import FeatureDict, feature_group
from recognizer.features.measures import compute_ratio


@feature_group
def extract_word_ratio(analysis: Analysis) -> FeatureDict:
    """The ratio of the hypothesis's content words that are linked without conflict."""
    link_count = sum(not link.relation.conflicts for link in analysis.alignment.word_links)
    return {"word_ratio": compute_ratio(link_count, len(analysis.hypothesis.content_words))}


@feature_group
def extract_edge_ratio(analysis: Analysis) -> FeatureDict:
    """The ratio of the hypothesis's edges that are aligned."""
    return {"edge_ratio": analysis.alignment.edge_ratio}

"""FLL's surface similarities, as the three groups that its systems combine."""

from recognizer.analysis import Analysis
from recognizer.components.base import FeatureDict, feature_group
from recognizer.features.measures import compute_cosine, compute_jaccard, compute_subsequence_ratio


@feature_group
def extract_word_cosine(analysis: Analysis) -> FeatureDict:
    """The cosine of the sets of content words."""
    return {"cosine.words": compute_cosine(*_get_content_words(analysis))}


@feature_group
def extract_character_cosine(analysis: Analysis) -> FeatureDict:
    """The cosine of the sets of characters."""
    return {"cosine.characters": compute_cosine(analysis.premise.plain, analysis.hypothesis.plain)}


@feature_group
def extract_jaccard_and_subsequence(analysis: Analysis) -> FeatureDict:
    """Jaccard's coefficient of the content words, and the longest common subsequence of the characters."""
    return {
        "jaccard": compute_jaccard(*_get_content_words(analysis)),
        "subsequence": compute_subsequence_ratio(analysis.premise.plain, analysis.hypothesis.plain),
    }


def _get_content_words(analysis: Analysis) -> list[list[str]]:
    return [[word.norm for word in side.content_words] for side in (analysis.premise, analysis.hypothesis)]

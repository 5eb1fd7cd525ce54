"""Loading a model's parsers, lexicons and weights before the first real input."""

import logging
from collections.abc import Iterable
from typing import TYPE_CHECKING

from knowledge.errors import LanguageError, MissingDependencyError

if TYPE_CHECKING:
    from recognizer.predictor import Predictor

WARM_UP_PAIRS = {
    "ja": ("大雨のため、3日の試合は来週に延期された。", "悪天候で試合の日程が変わった。"),
    "zh": ("因为下大雨，3日的比赛推迟到了下周。", "恶劣天气改变了比赛的日程。"),
    "en": ("Because of heavy rain, the 3 games were put off.", "Bad weather changed the schedule."),
}
"""A paraphrase in each language. The alignment does not settle it."""

logger = logging.getLogger(__name__)


def warm_up(predictor: Predictor, languages: Iterable[str] = WARM_UP_PAIRS) -> list[str]:
    """Load the model for each of `languages`, and return the languages that it can judge.

    Raises:
        AwaseError: The scorer cannot be loaded, or the model can judge none of `languages`.
    """
    if (pipeline := predictor.get_pipeline()).uses_scorer:
        pipeline.load_scorer().prepare_cache()
    available_languages, errors = [], []
    for language in languages:
        try:
            predictor.judge(*WARM_UP_PAIRS[language])
        except (LanguageError, MissingDependencyError) as error:
            errors.append(error)
        else:
            available_languages.append(language)
    if errors and not available_languages:
        raise errors[0]
    for language_error in errors:
        logger.warning("%s", language_error)
    return available_languages

"""The sources of a pair's English translation."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from alignment import Graph, get_parser
from alignment.text.sentences import split_sentences
from knowledge.errors import InputError, LimitError
from recognizer.analysis import Analysis
from recognizer.components.base import Options
from recognizer.components.options import ChoiceOption, TextOption
from recognizer.systems.jaist.translation.glosses import translate_graph
from recognizer.systems.jaist.translation.model import TranslationModel

OPTIONS: Options = {"translation": "gloss", "translation_model": None, "translation_prefix": ""}
_SOURCE_OPTION = ChoiceOption("translation", ("gloss", "columns", "model", "none"))
_MODEL_OPTION, _PREFIX_OPTION = TextOption("translation_model"), TextOption("translation_prefix")


class Translator:
    """Provides the English graphs of a pair's premise and hypothesis."""

    def prepare_batch(self, analyses: Sequence[Analysis]) -> None:
        """Precompute the translations of a batch."""

    def translate_pair(self, analysis: Analysis) -> tuple[Graph, Graph]:
        raise NotImplementedError


class GlossTranslator(Translator):
    def translate_pair(self, analysis: Analysis) -> tuple[Graph, Graph]:
        return translate_graph(analysis.premise, analysis.lexicon), translate_graph(
            analysis.hypothesis, analysis.lexicon
        )


class ColumnTranslator(Translator):
    """The translations that came with the pair, parsed as English."""

    def prepare_batch(self, analyses: Sequence[Analysis]) -> None:
        texts = []
        for analysis in analyses:
            with suppress(InputError):  # `translate_pair` reports it for its own pair.
                texts += [(text, split_sentences(text)) for text in self.get_english_texts(analysis)]
        get_parser("en").parse_many(texts)

    def translate_pair(self, analysis: Analysis) -> tuple[Graph, Graph]:
        premise, hypothesis = self.get_english_texts(analysis)
        return _parse_english(premise), _parse_english(hypothesis)

    def get_english_texts(self, analysis: Analysis) -> Sequence[str]:
        texts = analysis.translation
        if not isinstance(texts, tuple | list) or [isinstance(text, str) for text in texts] != [True, True]:
            raise InputError("the pair has no translation; add the columns premise_en and hypothesis_en")
        return texts


class ModelTranslator(ColumnTranslator):
    """A model's translations, sentence by sentence. A sentence with an empty translation is kept."""

    def __init__(self, model: TranslationModel) -> None:
        self._model = model

    def prepare_batch(self, analyses: Sequence[Analysis]) -> None:
        with suppress(LimitError):
            self._model.translate_sentences(
                original for analysis in analyses for side in _get_sentences(analysis) for original in side
            )
        super().prepare_batch(analyses)

    def get_english_texts(self, analysis: Analysis) -> Sequence[str]:
        sides = _get_sentences(analysis)
        translations = self._model.translate_sentences(sentence for side in sides for sentence in side)
        english = {original: text for original, text in translations.items() if any(map(str.isalnum, text))}
        return ["\n\n".join(english.get(sentence, sentence) for sentence in side) for side in sides]


def create_translator(options: Options) -> Translator | None:
    """Return the translator that `options` select. Setting `translation_model` selects a model."""
    source = _SOURCE_OPTION.get_value(options)
    name = _MODEL_OPTION.get_value(options)
    if source == "model" or (source == "gloss" and name):
        if not name:
            raise InputError(
                "the option translation_model must name a model's directory, or its name on a hub"
            )
        return ModelTranslator(TranslationModel(name, _PREFIX_OPTION.get_value(options)))
    return {"gloss": GlossTranslator(), "columns": ColumnTranslator()}.get(source)


def _get_sentences(analysis: Analysis) -> list[list[str]]:
    sides = (analysis.premise, analysis.hypothesis)
    return [[graph.text[start:end] for start, end in graph.sentences] for graph in sides]


@lru_cache(maxsize=16)
def _parse_english(text: str) -> Graph:
    return get_parser("en").parse_many([(text, split_sentences(text, "translation"))])[0]

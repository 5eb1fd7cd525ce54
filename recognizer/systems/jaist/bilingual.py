"""JAIST's feature groups, each computed on a pair and again on its English translation."""

from collections.abc import Callable, Sequence
from functools import partial

from rapidfuzz.distance import Levenshtein

from recognizer.analysis import Analysis
from recognizer.components.base import FeatureDict, FeatureGroup, Options, feature_group
from recognizer.components.options import FlagOption
from recognizer.features import measures
from recognizer.features.words import find_new_entities
from recognizer.systems.jaist.pair_view import PairView
from recognizer.systems.jaist.translation import create_translator

_MEASURES: dict[str, Callable[[list[str], list[str]], float]] = {
    "levenshtein": Levenshtein.distance,
    **{f"bleu{order}": partial(measures.compute_bleu, order=order) for order in (1, 2, 3)},
    **{f"precision{size}": partial(measures.compute_ngram_precision, size=size) for size in (1, 2, 3)},
    "subsequence": measures.compute_subsequence_ratio,
    "jaccard": measures.compute_jaccard,
    "dice": measures.compute_dice,
    "manhattan": measures.compute_manhattan_distance,
    "euclidean": measures.compute_euclidean_distance,
    "jaro_winkler": measures.compute_jaro_winkler,
    "cosine": measures.compute_cosine,
}


class Bilingual(FeatureGroup):
    """The names of the English features start with `en.`. Options: `translation.OPTIONS`."""

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self._translator = create_translator(options)

    def prepare_batch(self, analyses: Sequence[Analysis]) -> None:
        if self._translator:
            self._translator.prepare_batch(analyses)

    def extract_values(self, analysis: Analysis) -> FeatureDict:
        row = self.extract_view_features(_create_original_view(analysis))
        if self._translator:
            english = PairView(
                *self._translator.translate_pair(analysis), analysis.aligner.get_lexicon("en"), True
            )
            row |= {f"en.{name}": value for name, value in self.extract_view_features(english).items()}
        return row

    def extract_view_features(self, view: PairView) -> FeatureDict:
        raise NotImplementedError


class SurSim(Bilingual):
    """Similarities of the words as they are written."""

    def extract_view_features(self, view: PairView) -> FeatureDict:
        return _compute_similarities(view, "form")


class LemmaSim(Bilingual):
    """Similarities of the words' base forms."""

    def extract_view_features(self, view: PairView) -> FeatureDict:
        return _compute_similarities(view, "lemma")


class SynSem(Bilingual):
    """Entailment probability, relation overlap, and mismatches. The option `tree_edit` adds that distance."""

    uses_tree_edit = FlagOption("tree_edit")

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        SynSem.uses_tree_edit.get_value(options)  # An invalid value fails here, and not for each pair.

    def extract_view_features(self, view: PairView) -> FeatureDict:
        row = {
            "probability": view.compute_entailment_probability(),
            "relations.words": view.compute_word_relation_overlap(),
            "entity_mismatch": float(bool(find_new_entities(view.premise, view.hypothesis))),
        }
        if not view.translated:
            row["relations.chunks"] = view.compute_chunk_relation_overlap()
            row["polarity_mismatch"] = float(view.has_polarity_mismatch())
        if self.uses_tree_edit:
            row["tree_edit"] = view.compute_tree_edit_distance()
        return row


@feature_group
def extract_word_overlap(analysis: Analysis) -> FeatureDict:
    """The word overlap of the original pair alone."""
    return {"lemma.overlap": _create_original_view(analysis).compute_word_overlap("lemma")}


@feature_group
def extract_ngram_overlaps(analysis: Analysis) -> FeatureDict:
    """The ratios of the hypothesis's character and morpheme n-grams that occur in the premise."""
    units: dict[str, Sequence[Sequence[str]]] = {
        "characters": (analysis.premise.plain, analysis.hypothesis.plain),
        "morphemes": _create_original_view(analysis).get_sequences("lemma"),
    }
    return {
        f"{unit}{size}": measures.compute_ngram_precision(premise, hypothesis, size)
        for unit, (premise, hypothesis) in units.items()
        for size in (1, 2, 3)
    }


def _create_original_view(analysis: Analysis) -> PairView:
    return PairView(analysis.premise, analysis.hypothesis, analysis.lexicon)


def _compute_similarities(view: PairView, spelling: str) -> FeatureDict:
    premise, hypothesis = view.get_sequences(spelling)
    row = {f"{spelling}.{name}": float(measure(premise, hypothesis)) for name, measure in _MEASURES.items()}
    return row | {f"{spelling}.overlap": view.compute_word_overlap(spelling)}

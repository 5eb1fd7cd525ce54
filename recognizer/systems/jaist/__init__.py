"""Pham, Nguyen and Shimazu (2012): similarities of a pair and of its translation, for five classifiers."""

from recognizer.classifiers.linear import MaximumEntropy
from recognizer.classifiers.svm import Svm
from recognizer.classifiers.threshold import DEFAULT_THRESHOLD, Threshold
from recognizer.components.base import Classifier, Options, System
from recognizer.systems.jaist import translation
from recognizer.systems.jaist.bilingual import (
    LemmaSim,
    SurSim,
    SynSem,
    extract_ngram_overlaps,
    extract_word_overlap,
)
from recognizer.systems.jaist.ensembles import AdaBoost, RandomForest
from recognizer.systems.jaist.predicates import extract_predicate_ratio
from recognizer.systems.jaist.ripper import BaggedRipper
from recognizer.systems.jaist.two_stage import TwoStage

_SVM_OPTIONS = Svm.create_options([1, 4, 16], [0.25, 1])
_CLASSIFIERS: dict[str, tuple[type[Classifier], Options]] = {
    "": (Svm, _SVM_OPTIONS),
    "-svm": (Svm, _SVM_OPTIONS),
    "-maxent": (MaximumEntropy, MaximumEntropy.create_options()),
    "-bagging": (BaggedRipper, BaggedRipper.create_options()),
    "-forest": (RandomForest, RandomForest.create_options()),
    "-adaboost": (AdaBoost, AdaBoost.create_options()),
}
_APPROXIMATE_STAGES = frozenset({"similarity", "inference", "slot"})

SYSTEMS = {
    f"jaist{name}{suffix}": System(
        {"SurSim": SurSim, "LemmaSim": LemmaSim, "SynSem": SynSem},
        classifier,
        options={**classifier_options, **translation.OPTIONS, "translation": source, "tree_edit": False},
    )
    for name, (classifier, classifier_options) in _CLASSIFIERS.items()
    for suffix, source in (("", "gloss"), ("-mono", "none"))
} | {
    "jaist-llm": System({"words": extract_word_overlap}, Threshold, options={"threshold": DEFAULT_THRESHOLD}),
    "jaist-pa": System(
        {"predicates": extract_predicate_ratio}, Threshold, _APPROXIMATE_STAGES, options={"threshold": 1}
    ),
    "jaist-twostage": System(
        {"predicates": extract_predicate_ratio, "overlap": extract_ngram_overlaps},
        TwoStage,
        _APPROXIMATE_STAGES,
        options=_SVM_OPTIONS,
    ),
}

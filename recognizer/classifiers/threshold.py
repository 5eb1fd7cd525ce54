"""A classifier that compares one score with a threshold."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from recognizer.classifiers.metrics import (
    compute_macro_f1,
    count_by_threshold,
    create_threshold_grid,
    find_best_index,
)
from recognizer.components.base import Classifier, FloatArray, PairFeatures, TrainingSet

DEFAULT_THRESHOLD = 0.7


class Threshold(Classifier):
    """The score is the mean of a row's values, and is used as the probability of entailment."""

    two_way = True

    @property
    def is_fitted(self) -> bool:
        return True

    def fit(self, training: TrainingSet) -> None:
        scores = self.predict_proba(training.rows)[:, 0]
        self.state = {"threshold": find_best_threshold(scores, training.targets == 0, training.weights)}

    def predict_proba(self, rows: Sequence[PairFeatures]) -> FloatArray:
        scores = np.array([sum(row.values.values()) / len(row.values) for row in rows])
        return np.column_stack([scores, 1 - scores])


def find_best_threshold(scores: FloatArray, entails: NDArray[np.bool_], weights: FloatArray) -> float:
    """Return the threshold, in steps of 0.01, with the highest two-way macro-F1."""
    thresholds = create_threshold_grid()
    counts = count_by_threshold(scores, entails, thresholds, weights)
    return float(thresholds[find_best_index(compute_macro_f1(counts))])

"""A trained heuristic function: an overlap minus a penalty for each mismatch, against a threshold."""

from collections.abc import Sequence
from itertools import product
from math import ceil

import numpy as np

from knowledge.errors import InputError, LimitError
from recognizer.classifiers.metrics import compute_macro_f1, count_by_threshold, create_threshold_grid
from recognizer.classifiers.threshold import find_best_threshold
from recognizer.components.base import (
    Classifier,
    FloatArray,
    PairFeatures,
    TrainingSet,
    build_matrix,
)
from recognizer.components.options import NumberListOption

OVERLAP_FEATURES = ("overlap", "overlap.words", "synonyms.words")
PENALIZED_FEATURES = (
    "negation.shared",
    "antonyms.found",
    "entities.names",
    "entities.numbers",
    "entities.order",
    "lengths.longer",
)

_MAX_GRID_SIZE = 500_000
# On a few hundred pairs the best grid point has a high variance, so the top points are averaged.
_AVERAGED_RATIO = 0.01


class Heuristic(Classifier):
    """Each penalty is 0 or one of `penalties`. The grid is searched for the best two-way macro-F1."""

    two_way = True
    penalties = NumberListOption("penalties")

    def fit(self, training: TrainingSet) -> None:
        present = {name for row in training.rows for name, value in row.values.items() if value}
        overlaps, penalized = (
            [name for name in names if name in present] for names in (OVERLAP_FEATURES, PENALIZED_FEATURES)
        )
        if not overlaps:
            raise InputError("the heuristic needs the group overlap or synonyms, and pairs that share words")
        grid = _create_grid(len(overlaps), len(penalized), self.penalties)
        values, entails = build_matrix(training.rows, overlaps + penalized), training.targets == 0
        thresholds = create_threshold_grid() - 1e-11  # The margin absorbs the rounding of the products.
        counts = (
            count_by_threshold((values @ point).clip(0, 1), entails, thresholds, training.weights)
            for point in grid
        )
        scores = np.array([compute_macro_f1(matrices).max() for matrices in counts])
        best = np.argsort(-scores, kind="stable")[: ceil(len(grid) * _AVERAGED_RATIO)]
        self.state = {
            "weights": dict(zip(overlaps + penalized, grid[best].mean(axis=0).tolist(), strict=True))
        }
        fitted = self.predict_proba(training.rows)[:, 0]
        self.state["threshold"] = find_best_threshold(fitted, entails, training.weights)

    def predict_proba(self, rows: Sequence[PairFeatures]) -> FloatArray:
        weights = self.state["weights"]
        scores = (build_matrix(rows, list(weights)) @ np.array(list(weights.values()))).clip(0, 1)
        return np.column_stack([scores, 1 - scores])


def _create_grid(overlap_count: int, penalty_count: int, penalties: Sequence[float]) -> FloatArray:
    """Return each overlap alone and their mean, with every choice of penalties, smallest penalties first."""
    overlap_weights = np.unique(
        np.vstack([np.eye(overlap_count), np.full(overlap_count, 1 / overlap_count)]), axis=0
    )
    if (size := len(overlap_weights) * (len(penalties) + 1) ** penalty_count) > _MAX_GRID_SIZE:
        raise LimitError(
            f"the grid has {size:,} points, and the limit is {_MAX_GRID_SIZE:,}; give fewer penalties"
        )
    costs = sorted(product([0, *penalties], repeat=penalty_count), key=sum)
    return np.array([[*weights, *np.negative(cost)] for cost in costs for weights in overlap_weights])

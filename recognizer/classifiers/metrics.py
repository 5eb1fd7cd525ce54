"""Metrics of confusion matrices, and the matrices of a score at many thresholds.

A matrix has gold labels by predicted labels in its last two axes. Leading axes are batch axes.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from recognizer.components.base import FloatArray

type Counts = NDArray[Any]

DEFAULT_THRESHOLD_COUNT = 101


def create_threshold_grid(count: int = DEFAULT_THRESHOLD_COUNT) -> FloatArray:
    """Return `count` evenly spaced thresholds from 0 to 1."""
    return np.round(np.linspace(0, 1, count), 6)


def count_by_threshold(
    scores: FloatArray, entails: NDArray[np.bool_], thresholds: FloatArray, weights: FloatArray | None = None
) -> Counts:
    """Return a 2 by 2 matrix for each threshold, with entailment first. A score passes if it is not lower.

    Args:
        scores: The score of each row.
        entails: Whether each row's gold label is entailment.
        thresholds: The thresholds, in ascending order.
        weights: The weight of each row; 1 by default.
    """
    bins = np.searchsorted(thresholds, scores, side="right")
    histogram = np.bincount(2 * bins + ~entails, weights, 2 * len(thresholds) + 2).reshape(-1, 2)
    cumulative = histogram.cumsum(axis=0)
    return np.stack([cumulative[-1] - cumulative[:-1], cumulative[:-1]], axis=-1)


def compute_accuracy(counts: Counts) -> Any:
    """Return the ratio of correct predictions."""
    return _divide_or_zero(counts.trace(axis1=-2, axis2=-1), counts.sum((-2, -1)))


def compute_precisions(counts: Counts) -> Any:
    """Return the precision of each label."""
    return _divide_or_zero(counts.diagonal(axis1=-2, axis2=-1), counts.sum(-2))


def compute_recalls(counts: Counts) -> Any:
    """Return the recall of each label."""
    return _divide_or_zero(counts.diagonal(axis1=-2, axis2=-1), counts.sum(-1))


def compute_f1_scores(counts: Counts) -> Any:
    """Return the F1 score of each label."""
    return _divide_or_zero(2 * counts.diagonal(axis1=-2, axis2=-1), counts.sum(-1) + counts.sum(-2))


def compute_macro_f1(counts: Counts) -> Any:
    """Return the mean F1 score of the labels that occur, as gold or as a prediction."""
    return _divide_or_zero(compute_f1_scores(counts).sum(-1), (counts.sum(-1) + counts.sum(-2) > 0).sum(-1))


def compute_balanced_accuracy(counts: Counts) -> Any:
    """Return the mean recall of the gold labels that occur."""
    return _divide_or_zero(compute_recalls(counts).sum(-1), (counts.sum(-1) > 0).sum(-1))


def find_best_index(values: FloatArray) -> int:
    """Return the index of the maximum; of several, the middle one."""
    indices = np.flatnonzero(np.isclose(values, np.max(values), rtol=0, atol=1e-12))
    return int(indices[len(indices) // 2])


def _divide_or_zero(numerator: Any, denominator: Any) -> Any:
    return numerator / np.where(denominator > 0, denominator, 1)

"""Threshold counts and metrics, against scikit-learn."""

import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score, confusion_matrix, f1_score

from recognizer.classifiers import metrics


@pytest.mark.parametrize("seed", range(3))
def test_weighted_threshold_counts_match_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    scores, entails, weights = rng.random(40).round(1), rng.random(40) < 0.4, rng.random(40) / 100
    thresholds = metrics.create_threshold_grid(6)
    for threshold, counts in zip(
        thresholds, metrics.count_by_threshold(scores, entails, thresholds, weights), strict=True
    ):
        outcomes = entails, scores >= threshold
        assert counts == pytest.approx(
            confusion_matrix(*outcomes, labels=[True, False], sample_weight=weights)
        )
        expected = f1_score(*outcomes, average="macro", sample_weight=weights)
        assert metrics.compute_macro_f1(counts) == pytest.approx(expected)
        expected = balanced_accuracy_score(*outcomes, sample_weight=weights)
        assert metrics.compute_balanced_accuracy(counts) == pytest.approx(expected)

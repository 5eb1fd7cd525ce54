"""The confusion matrix, and the metrics that are derived from it."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from knowledge.errors import InputError
from recognizer.classifiers.metrics import (
    Counts,
    compute_accuracy,
    compute_balanced_accuracy,
    compute_f1_scores,
    compute_macro_f1,
    compute_precisions,
    compute_recalls,
)

type Metric = Callable[[Counts], Any]

METRIC_NAMES = {
    "accuracy": "Accuracy",
    "macro_f1": "Macro-F1",
    "two_way_macro_f1": "Two-way macro-F1",
    "pass_rate": "Supported passed",
    "flag_rate": "Unsupported flagged",
    "balanced_accuracy": "Balanced accuracy",
}


@dataclass(frozen=True)
class LabelScore:
    """The scores of one label. `support` is the number of pairs that have it as their gold label."""

    precision: float
    recall: float
    f1: float
    support: int


@dataclass(frozen=True)
class Confusion:
    """The count of each gold label (row) and predicted label (column)."""

    labels: tuple[str, ...]
    matrix: tuple[tuple[int, ...], ...]
    entailing: frozenset[str] = frozenset()

    @classmethod
    def from_outcomes(
        cls, outcomes: Iterable[tuple[str, str]], labels: Sequence[str], entailing: Iterable[str] = ()
    ) -> Confusion:
        """Count (gold, predicted) outcomes."""
        counts = Counter(outcomes)
        matrix = tuple(tuple(counts[gold, predicted] for predicted in labels) for gold in labels)
        return cls(tuple(labels), matrix, frozenset(entailing))

    @property
    def counts(self) -> Counts:
        """The matrix as an array."""
        return np.array(self.matrix, dtype=np.int64)

    @property
    def total(self) -> int:
        """The number of outcomes."""
        return sum(map(sum, self.matrix))

    @property
    def accuracy(self) -> float:
        """The ratio of correct outcomes."""
        return float(compute_accuracy(self.counts))

    @property
    def macro_f1(self) -> float:
        """The unweighted mean F1 of the labels that occur, as gold or as a prediction."""
        return float(compute_macro_f1(self.counts))

    @property
    def two_way_macro_f1(self) -> float | None:
        """Macro-F1 of entailment against the rest; None if no label is known to mean entailment."""
        return float(compute_macro_f1(self._merge_two_way(self.counts))) if self.entailing else None

    @property
    def false_entailment_rate(self) -> float | None:
        """The ratio of non-entailing pairs that are predicted as entailment; None without such pairs."""
        negatives = self._merge_two_way(self.counts)[1]
        return float(negatives[0] / negatives.sum()) if self.entailing and negatives.any() else None

    @property
    def per_label(self) -> dict[str, LabelScore]:
        """The scores of each label."""
        counts = self.counts
        columns = (
            compute_precisions(counts),
            compute_recalls(counts),
            compute_f1_scores(counts),
            counts.sum(1),
        )
        rows = zip(self.labels, *(column.tolist() for column in columns), strict=True)
        return {label: LabelScore(*scores) for label, *scores in rows}

    def get_recall(self, label: str) -> float | None:
        """Return the recall of `label`, or None if no row has it as its gold label."""
        scores = self.per_label[label]
        return scores.recall if scores.support else None

    def get_metrics(self) -> dict[str, Metric]:
        """Return the standard metrics for these labels, as functions of stacked matrices."""
        metrics: dict[str, Metric] = {"accuracy": compute_accuracy, "macro_f1": compute_macro_f1}
        if self.entailing:
            metrics["two_way_macro_f1"] = lambda counts: compute_macro_f1(self._merge_two_way(counts))
        return metrics

    def get_rate_metrics(self) -> dict[str, Metric]:
        """Return the recalls of entailment and of the rest, where defined. An undefined sample gives NaN."""

        def create_metric(index: int) -> Metric:
            def compute_rate(counts: Counts) -> Any:
                merged = self._merge_two_way(counts)
                return np.where(merged[..., index, :].any(-1), compute_recalls(merged)[..., index], np.nan)

            return compute_rate

        is_defined = self._merge_two_way(self.counts).any(-1) & bool(self.entailing)
        return {name: create_metric(i) for i, name in enumerate(("pass_rate", "flag_rate")) if is_defined[i]}

    def get_metric(self, name: str) -> Metric:
        """Return the metric `name`.

        Raises:
            InputError: That metric is unknown, or undefined for these labels.
        """
        metrics = (
            self.get_metrics() | self.get_rate_metrics() | {"balanced_accuracy": compute_balanced_accuracy}
        )
        if name not in metrics:
            message = f"metric must be one of {', '.join(metrics)} for these labels, got {name!r}"
            raise InputError(message, parameter="metric")
        return metrics[name]

    def to_dict(self) -> dict[str, Any]:
        """Return the labels and the matrix as JSON-compatible data."""
        return {"labels": list(self.labels), "matrix": [*map(list, self.matrix)]}

    def _merge_two_way(self, counts: Counts) -> Counts:
        entails = np.array([label in self.entailing for label in self.labels])
        merge = np.array([entails, ~entails], dtype=np.int64)
        return np.asarray(merge @ counts @ merge.T, dtype=np.int64)

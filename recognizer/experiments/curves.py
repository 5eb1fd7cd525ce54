"""The result of a sweep: scores against the entailment threshold, with one curve for each cosine."""

import csv
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from knowledge.errors import InputError
from knowledge.utils.output_files import write_atomically
from recognizer.classifiers import metrics
from recognizer.components.base import FloatArray
from recognizer.scoring import Evaluation, RecordEvaluation

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Point(NamedTuple):
    """The scores of pairs, as entailment against the rest, at one setting."""

    cosine: float
    threshold: float
    accuracy: float
    macro_f1: float


class RecordPoint(NamedTuple):
    """The scores of source-text records at one setting. See `RecordEvaluation`."""

    cosine: float
    threshold: float
    pass_rate: float
    flag_rate: float
    balanced_accuracy: float


@dataclass(frozen=True, repr=False)
class Sweep:
    """The scores at each threshold.

    Attributes:
        curves: For each cosine, a `Point` or a `RecordPoint` for each threshold.
        own_cosine: The recognizer's cosine.
        evaluation: The two-way scores at the recognizer's threshold, and at the cosine nearest to its own.
    """

    curves: Mapping[float, tuple[Any, ...]]
    own_cosine: float
    evaluation: Evaluation

    @property
    def metrics(self) -> tuple[str, ...]:
        """The metrics that can select the best point. The last one is the default."""
        is_records = isinstance(self.evaluation, RecordEvaluation)
        return ("balanced_accuracy",) if is_records else ("accuracy", "macro_f1")

    def best(self, metric: str | None = None, cosine: float | None = None) -> Any:
        """Return the point with the highest score. Ties go to the recognizer's cosine, then to the middle.

        Args:
            metric: One of `metrics`; by default macro-F1 for pairs and balanced accuracy for records.
            cosine: The curve to search; by default all.

        Raises:
            InputError: The sweep has no such metric or cosine.
        """
        metric = metric or self.metrics[-1]
        if metric not in self.metrics:
            message = f"metric must be {' or '.join(self.metrics)} for these rows, got {metric!r}"
            raise InputError(message, parameter="metric")
        if cosine is None:
            cosines = sorted(self.curves, key=lambda value: abs(value - self.own_cosine))
            return max((self.best(metric, value) for value in cosines), key=lambda p: getattr(p, metric))
        if cosine not in self.curves:
            raise InputError(f"the sweep has no curve for the cosine {cosine}", parameter="cosine")
        curve = self.curves[cosine]
        return curve[metrics.find_best_index(np.array([getattr(point, metric) for point in curve]))]

    def plot(self, ax: Axes, metric: str | None = None) -> Axes:
        """Draw on `ax`, with the best point marked, and return it.

        Args:
            ax: The caller's axes.
            metric: The metric to draw against the threshold. By default, macro-F1 for pairs; for records,
                the pass rate against the flag rate.
        """
        from recognizer.experiments.plots import draw_curves, draw_trade_off

        if metric is None and isinstance(self.evaluation, RecordEvaluation):
            return draw_trade_off(ax, self)
        return draw_curves(ax, self, metric or self.metrics[-1])

    def save(self, path: str | os.PathLike[str], title: str = "") -> None:
        """Write the plots or their numbers.

        Args:
            path: A .png, .svg or .pdf file for the plots, or a .csv file for the numbers.
            title: The title above the plots.

        Raises:
            InputError: `path` has another suffix.
        """
        if Path(path).suffix.lower() != ".csv":
            from recognizer.experiments.plots import save_figure

            save_figure(self, path, title)
            return
        with write_atomically(path) as stream:
            writer = csv.writer(stream, lineterminator="\n")
            writer.writerow(self.best()._fields)
            writer.writerows(
                [round(x, 6) for x in point] for curve in self.curves.values() for point in curve
            )

    def __repr__(self) -> str:
        return f"Sweep({len(self.evaluation.items)} rows, best={self.best()})"


def compute_curve(
    evaluation: Evaluation, cosine: float, thresholds: FloatArray
) -> tuple[Point | RecordPoint, ...]:
    """Return the scores of a two-way evaluation at each of `thresholds`."""
    entails = np.array([item.gold in evaluation.entailing for item in evaluation.items])
    counts = metrics.count_by_threshold(evaluation.scores, entails, thresholds)
    if isinstance(evaluation, RecordEvaluation):
        table = np.c_[thresholds, metrics.compute_recalls(counts), metrics.compute_balanced_accuracy(counts)]
        return tuple(RecordPoint(cosine, *row) for row in table.tolist())
    table = np.c_[thresholds, metrics.compute_accuracy(counts), metrics.compute_macro_f1(counts)]
    return tuple(Point(cosine, *row) for row in table.tolist())

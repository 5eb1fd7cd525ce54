"""The result of scoring: each pair's outcome, from which every metric is derived."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from knowledge.errors import InputError
from recognizer.classifiers.metrics import Counts
from recognizer.components.base import FloatArray
from recognizer.datasets import BadRow, Example
from recognizer.labels import ENTAILMENT, NON_ENTAILMENT
from recognizer.scoring.confusion import Confusion, LabelScore
from recognizer.scoring.ranking import Ranking, compute_ranking
from recognizer.scoring.resampling import (
    Comparison,
    Interval,
    compute_bootstrap_interval,
    compute_p_value,
    create_difference_metric,
)


@dataclass(frozen=True, slots=True)
class ScoredPair:
    """One pair's outcome. `gold` and `predicted` are in the classes that model and file share."""

    example: Example
    gold: str
    predicted: str
    entailment: float
    probabilities: Mapping[str, float]

    @property
    def correct(self) -> bool:
        return self.gold == self.predicted


@dataclass(frozen=True)
class Evaluation:
    """Scores from 0 to 1 over `items`. The `failures` and the `unlabelled` rows are in no score."""

    resamples_groups: ClassVar[bool] = False
    """The default of `by_group`."""

    items: tuple[ScoredPair, ...] = field(repr=False)
    labels: tuple[str, ...]
    entailing: frozenset[str]
    signature: str
    failures: tuple[BadRow, ...] = field(default=(), repr=False)
    unlabelled: int = 0

    @cached_property
    def confusion(self) -> Confusion:
        """The confusion matrix."""
        return self._count_outcomes(self.items)

    @property
    def metrics(self) -> list[str]:
        """The names of the metrics to report. Two-way macro-F1 is omitted if it is the same as macro-F1."""
        is_multi_class = len(self.labels) > 2 or len(self.entailing) > 1
        return [name for name in self.confusion.get_metrics() if is_multi_class or name != "two_way_macro_f1"]

    @property
    def accuracy(self) -> float:
        """The ratio of correct items."""
        return self.confusion.accuracy

    @property
    def macro_f1(self) -> float:
        """The unweighted mean F1 of the labels."""
        return self.confusion.macro_f1

    @property
    def two_way_macro_f1(self) -> float | None:
        """Macro-F1 of entailment against the rest; None if no label is known to mean entailment."""
        return self.confusion.two_way_macro_f1

    @property
    def false_entailment_rate(self) -> float | None:
        """The ratio of non-entailing pairs that are predicted as entailment."""
        return self.confusion.false_entailment_rate

    @property
    def scores(self) -> FloatArray:
        """Each item's probability of entailment."""
        return np.array([item.entailment for item in self.items])

    @property
    def per_label(self) -> dict[str, LabelScore]:
        """The precision, recall and F1 of each label."""
        return self.confusion.per_label

    @property
    def per_category(self) -> dict[str, Confusion]:
        """The counts of each category, the largest first."""
        categories = sorted(
            self._group_items("category").items(), key=lambda entry: (-len(entry[1]), entry[0])
        )
        return {name: self._count_outcomes(items) for name, items in categories}

    @property
    def ranking(self) -> Ranking | None:
        """The scores of ranking each `group` by entailment; None if no group has both kinds of pair."""
        groups = self._group_items("group").values()
        return compute_ranking(
            [(item.entailment, item.gold in self.entailing) for item in group] for group in groups
        )

    def interval(
        self,
        metric: str = "accuracy",
        *,
        confidence: float = 0.95,
        resamples: int = 2000,
        by_group: bool | None = None,
        seed: int = 0,
    ) -> Interval:
        """Compute a percentile bootstrap interval.

        Args:
            metric: The name of a metric, such as one of `metrics`.
            confidence: The confidence level.
            resamples: The number of bootstrap samples.
            by_group: Whether to resample whole groups, for pairs that share a template or a premise.
            seed: The seed of the sampling.

        Raises:
            InputError: `metric` is not defined for these labels.
        """
        return compute_bootstrap_interval(
            self._count_units(by_group), self.confusion.get_metric(metric), confidence, resamples, seed
        )

    def compare(
        self,
        other: Evaluation,
        metric: str = "accuracy",
        *,
        confidence: float = 0.95,
        resamples: int = 10000,
        by_group: bool | None = None,
        seed: int = 0,
    ) -> Comparison:
        """Test this system against `other` by paired randomization. The arguments are those of `interval`.

        Raises:
            InputError: The two evaluations have different pairs or gold labels.
        """
        if self._list_pairs() != other._list_pairs():
            raise InputError("two systems can be compared only on the same pairs, in the same order")
        first, second = (self.two_way(), other.two_way()) if metric == "two_way_macro_f1" else (self, other)
        if any(a.gold != b.gold for a, b in zip(first.items, second.items, strict=True)):
            raise InputError("the two systems were scored in different labels; compare two_way_macro_f1")
        labels = tuple(dict.fromkeys(first.labels + second.labels))
        first, second = replace(first, labels=labels), replace(second, labels=labels)
        units = np.stack([first._count_units(by_group), second._count_units(by_group)], axis=1)
        difference = create_difference_metric(first.confusion.get_metric(metric))
        return Comparison(
            metric,
            float(difference(units.sum(0))),
            compute_bootstrap_interval(units, difference, confidence, resamples, seed),
            compute_p_value(units, difference, resamples, seed),
            (self.signature, other.signature),
        )

    def to_dict(self) -> dict[str, Any]:
        """Return all metrics as JSON-compatible data, without the items."""
        ranking = self.ranking
        return {
            **_summarize_counts(self.confusion),
            "intervals": {name: asdict(self.interval(name)) for name in self.confusion.get_metrics()},
            "per_label": {label: asdict(scores) for label, scores in self.per_label.items()},
            "confusion": self.confusion.to_dict(),
            "per_category": {name: _summarize_counts(counts) for name, counts in self.per_category.items()},
            "ranking": ranking and asdict(ranking),
            "unlabelled": self.unlabelled,
            "errors": [failure.to_dict() for failure in self.failures],
            "signature": self.signature,
        }

    def _count_outcomes(self, items: Iterable[ScoredPair]) -> Confusion:
        return Confusion.from_outcomes(
            ((item.gold, item.predicted) for item in items), self.labels, self.entailing
        )

    def _group_items(self, attribute: str) -> dict[str, list[ScoredPair]]:
        groups = defaultdict(list)
        for item in self.items:
            if (value := getattr(item.example, attribute)) is not None:
                groups[value].append(item)
        return groups

    def _list_pairs(self) -> Sequence[tuple[str, str]]:
        return [(item.example.premise, item.example.hypothesis) for item in self.items]

    def two_way(self) -> Evaluation:
        """Return the same outcomes as entailment against the rest."""
        self.confusion.get_metric("two_way_macro_f1")
        name = {label: ENTAILMENT if label in self.entailing else NON_ENTAILMENT for label in self.labels}
        items = tuple(
            replace(item, gold=name[item.gold], predicted=name[item.predicted]) for item in self.items
        )
        return replace(
            self, items=items, labels=(ENTAILMENT, NON_ENTAILMENT), entailing=frozenset({ENTAILMENT})
        )

    def _count_units(self, by_group: bool | None) -> Counts:
        """Return one confusion matrix for each resampling unit: a pair, or a group of pairs."""
        by_group = self.resamples_groups if by_group is None else by_group
        label_indices = {label: index for index, label in enumerate(self.labels)}
        unit_indices: dict[str | int, int] = {}
        units = np.zeros((len(self.items), len(label_indices), len(label_indices)), dtype=np.int64)
        for index, item in enumerate(self.items):
            unit = unit_indices.setdefault((by_group and item.example.group) or index, len(unit_indices))
            units[unit, label_indices[item.gold], label_indices[item.predicted]] += 1
        return units[: len(unit_indices)]


def _summarize_counts(counts: Confusion) -> dict[str, Any]:
    return {
        "pairs": counts.total,
        "accuracy": counts.accuracy,
        "macro_f1": counts.macro_f1,
        "two_way_macro_f1": counts.two_way_macro_f1,
        "false_entailment_rate": counts.false_entailment_rate,
    }

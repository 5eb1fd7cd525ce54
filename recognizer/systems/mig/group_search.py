"""Feature group selection by cross-validation, around any classifier."""

from collections.abc import Collection, Sequence
from functools import cache, partial
from itertools import combinations
from typing import ClassVar

import numpy as np

from recognizer.classifiers.folds import Fold, create_tuning_folds
from recognizer.classifiers.linear import MaximumEntropy
from recognizer.classifiers.svm import LEXICAL_PREFIX, Svm
from recognizer.classifiers.trees import DecisionTree
from recognizer.components.base import Classifier, FloatArray, PairFeatures, TrainingSet
from recognizer.components.options import ChoiceOption, NumberListOption

# Overlap is the baseline, so the search never removes it.
_REQUIRED_GROUPS = frozenset({"overlap"})
_MAX_SEARCH_ROWS = 1_000


class GroupSearch(Classifier):
    """Trains `inner` on the groups with the lowest held-out Brier score, which varies less than accuracy.

    A feature's group is its name up to the first dot. `search` is `greedy` (backward elimination),
    `full` (every subset) or `none`.
    """

    inner: ClassVar[type[Classifier]]
    search = ChoiceOption("search", ("greedy", "full", "none"))

    @classmethod
    def get_option_names(cls) -> set[str]:
        return cls.inner.get_option_names() | super().get_option_names()

    def fit(self, training: TrainingSet) -> None:
        groups = self._select_groups(training)
        classifier = self.inner(self.options)
        classifier.fit(training._replace(rows=_filter_features(groups, training.rows)))
        self.state = {"groups": sorted(groups), "inner": classifier.state}
        if training.targets.max() == 1 and len(training.entailing) == 1 and self.threshold is None:
            # With unequal classes, accuracy peaks at 0.5, and macro-F1 nearer the class prior.
            prior = np.average(training.targets == training.entailing[0], weights=training.weights)
            self.state["threshold"] = round(float(0.5 + prior) / 2, 2)

    def predict_proba(self, rows: Sequence[PairFeatures]) -> FloatArray:
        classifier = self.inner(self.options)
        classifier.state = self.state["inner"]
        return classifier.predict_proba(rows)

    def _select_groups(self, training: TrainingSet) -> frozenset[str]:
        groups = frozenset(_get_group_name(name) for row in training.rows for name in row.values)
        loss = cache(partial(self._compute_loss, training, create_tuning_folds(training, self.options)))
        if self.search == "none":
            return groups
        required, optional = groups & _REQUIRED_GROUPS, sorted(groups - _REQUIRED_GROUPS)
        if self.search == "full":
            subsets = (
                required.union(subset)
                for size in range(len(optional) + 1)
                for subset in combinations(optional, size)
            )
            return min(filter(None, subsets), key=loss)
        while True:
            smaller = [groups - {name} for name in optional if name in groups and len(groups) > 1]
            best = min([groups, *smaller], key=loss)
            if best == groups:
                return min(required or groups, groups, key=loss)
            groups = best

    def _compute_loss(self, training: TrainingSet, folds: Sequence[Fold], groups: frozenset[str]) -> float:
        """Return the held-out Brier score, with each tunable option fixed at the middle of its list."""
        tuned = sorted(self.inner.get_option_names() - Classifier.get_option_names())
        median_options = {
            name: (values := NumberListOption(name).get_value(self.options))[len(values) // 2]
            for name in tuned
        }
        selected = training._replace(rows=_filter_features(groups, training.rows))
        rng, one_hot = np.random.default_rng(0), np.eye(training.targets.max() + 1)[training.targets]
        loss = 0.0
        for train, test in folds:
            sample = rng.permutation(train)[:_MAX_SEARCH_ROWS]
            classifier = self.inner({**self.options, **median_options})
            has_all_labels = set(training.targets[sample]) == set(training.targets)
            classifier.fit(selected.select_rows(sample if has_all_labels else train))
            errors = classifier.predict_proba(selected.select_rows(test).rows) - one_hot[test]
            loss += (errors**2).sum(axis=1) @ training.weights[test]
        return loss


class SearchedSvm(GroupSearch):
    inner = Svm


class SearchedTree(GroupSearch):
    inner = DecisionTree


class SearchedLinear(GroupSearch):
    inner = MaximumEntropy


def _get_group_name(name: str) -> str:
    return name.removeprefix(LEXICAL_PREFIX).partition(".")[0]


def _filter_features(groups: Collection[str], rows: Sequence[PairFeatures]) -> list[PairFeatures]:
    return [
        PairFeatures({name: value for name, value in row.values.items() if _get_group_name(name) in groups})
        for row in rows
    ]

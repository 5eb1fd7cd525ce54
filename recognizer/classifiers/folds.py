"""Grouped, stratified folds, for tuning a classifier and for cross-validating a system."""

import warnings
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knowledge.utils.defaults import DEFAULT_FOLD_COUNT
from recognizer.components.base import Options, TrainingSet
from recognizer.components.options import NumberOption

_FOLDS_OPTION = NumberOption("folds", minimum=2)

type Indices = NDArray[np.intp]


class Fold(NamedTuple):
    """The indices of the rows to train on, and of those to score."""

    train: Indices
    test: Indices


def split_by_group(
    labels: Sequence[Hashable], groups: Sequence[int], fold_count: int, seed: int = 0
) -> list[Fold]:
    """Return folds with similar label distributions, in which no group is on both sides.

    Args:
        labels: The label of each row.
        groups: The group of each row. There must be at least `fold_count` groups.
        fold_count: The number of folds. Empty folds are omitted.
        seed: The seed of the shuffle.
    """
    from sklearn.model_selection import GroupKFold, StratifiedGroupKFold

    splitter_type = StratifiedGroupKFold if max(Counter(labels).values()) >= fold_count else GroupKFold
    splitter = splitter_type(fold_count, shuffle=True, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # A label may be rarer than folds.
        splits = list(splitter.split(np.array(labels), labels, groups))
    return [Fold(train, test) for train, test in splits if len(test)]


def create_tuning_folds(training: TrainingSet, options: Options) -> list[Fold]:
    """Return up to `options["folds"]` folds. One that would lack a label trains on every row instead."""
    requested = int(_FOLDS_OPTION.get_value({"folds": DEFAULT_FOLD_COUNT, **options}))
    all_rows, labels = np.arange(len(training.rows)), set(training.targets)
    if (fold_count := min(requested, len(set(training.groups)))) < 2:
        return [Fold(all_rows, all_rows)]
    return [
        Fold(train if set(training.targets[train]) == labels else all_rows, test)
        for train, test in split_by_group(training.targets.tolist(), training.groups.tolist(), fold_count)
    ]

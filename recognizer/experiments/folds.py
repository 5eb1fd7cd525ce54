"""Folds that keep related pairs together."""

from collections.abc import Sequence

from scipy.cluster.hierarchy import DisjointSet

from knowledge.errors import InputError
from recognizer.classifiers.folds import Fold, split_by_group
from recognizer.datasets import Example


def compute_group_ids(examples: Sequence[Example]) -> list[int]:
    """Return an id for each pair. Pairs that are connected by a premise or a `group` have the same id."""
    sets = DisjointSet(range(len(examples)))
    first: dict[tuple[str, str | None], int] = {}
    for index, example in enumerate(examples):
        for key in (("premise", example.premise), ("group", example.group)):
            if key[1] is not None:
                sets.merge(first.setdefault(key, index), index)
    return [sets[index] for index in range(len(examples))]


def create_folds(examples: Sequence[Example], fold_count: int, seed: int = 0) -> list[Fold]:
    """Return stratified folds in which pairs with one premise or `group` are never on both sides."""
    group_ids = compute_group_ids(examples)
    if fold_count < 2:
        raise InputError(f"cross-validation needs at least 2 folds, not {fold_count}", parameter="folds")
    if (group_count := len(set(group_ids))) < fold_count:
        message = f"{fold_count} folds need as many premises or groups, and the pairs have {group_count}"
        raise InputError(message, parameter="folds")
    return split_by_group([str(example.label) for example in examples], group_ids, fold_count, seed)

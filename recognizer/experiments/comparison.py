"""Paired significance tests of two systems."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from knowledge.errors import InputError
from recognizer.datasets.items import collect_rows
from recognizer.scoring import Comparison, Evaluation, evaluate
from recognizer.scoring.deciders import Decider


class Contrast(NamedTuple):
    """Both systems' scores on their shared rows, and for each metric the first's minus the second's."""

    first: Evaluation
    second: Evaluation
    differences: dict[str, Comparison]


def compare(
    first: Evaluation | Decider,
    second: Evaluation | Decider,
    examples: Iterable[Any] | None = None,
    *,
    names: Mapping[str, str] | None = None,
) -> Contrast:
    """Test two systems on the rows that both scored. If their labels differ, both count as two-way.

    Args:
        first: An evaluation, or a recognizer to evaluate on `examples`.
        second: The same for the other system.
        examples: Labelled rows, in any form that `evaluate` accepts.
        names: New names for labels, as in `evaluate`.

    Returns:
        Both evaluations, and a difference with its interval and p-value for each metric.

    Raises:
        InputError: The evaluations share no row, or a recognizer is given without `examples`.
    """
    rows = None if examples is None else collect_rows(examples, "examples")

    def get_evaluation(side: Evaluation | Decider) -> Evaluation:
        if isinstance(side, Evaluation):
            return side
        if rows is None:
            raise InputError("comparing recognizers requires examples", parameter="examples")
        return evaluate(side, rows, names=names)

    first, second = get_evaluation(first), get_evaluation(second)
    first, second = _keep_shared_items(first, second), _keep_shared_items(second, first)
    if not first.items:
        raise InputError("the two systems were scored on different pairs")
    if [item.gold for item in first.items] != [item.gold for item in second.items]:
        first, second = first.two_way(), second.two_way()
    return Contrast(first, second, {x: first.compare(second, x, by_group=True) for x in first.metrics})


def _keep_shared_items(evaluation: Evaluation, other: Evaluation) -> Evaluation:
    judged = {item.example for item in other.items}
    return replace(evaluation, items=tuple(item for item in evaluation.items if item.example in judged))

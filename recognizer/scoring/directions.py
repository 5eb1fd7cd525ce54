"""RITE's multi-class labels from a three-way model that is run in both directions."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sized
from itertools import chain
from typing import Any

from knowledge.errors import AwaseError, ModelError
from recognizer.analysis import Pair
from recognizer.datasets import Example
from recognizer.datasets.items import iterate_pairs
from recognizer.labels import (
    CONTRADICTION,
    ENTAILMENT,
    NEUTRAL,
    get_label_meanings,
    has_directional_labels,
    is_rite_multi_class,
    unify_spelling,
)
from recognizer.results.verdict import Decision
from recognizer.scoring.deciders import Decider

_THREE_WAY = (ENTAILMENT, CONTRADICTION, NEUTRAL)
# The forward label takes precedence. The reverse label separates F from B, and refines a neutral one.
_LETTERS = {
    (ENTAILMENT, ENTAILMENT): "B",
    (ENTAILMENT, CONTRADICTION): "F",
    (ENTAILMENT, NEUTRAL): "F",
    (CONTRADICTION, ENTAILMENT): "C",
    (CONTRADICTION, CONTRADICTION): "C",
    (CONTRADICTION, NEUTRAL): "C",
    (NEUTRAL, ENTAILMENT): "R",
    (NEUTRAL, CONTRADICTION): "C",
    (NEUTRAL, NEUTRAL): "I",
}


class BothWays:
    """Predicts F (forward), B (both ways), C (contradiction), I (independent) and R (reverse).

    The probabilities of the two directions are treated as independent.

    Args:
        recognizer: A three-way model.
        reverse: Whether R is a class. Otherwise it counts as I, as in RITE-2.

    Raises:
        ModelError: `recognizer` does not predict entailment, contradiction and neutral.
    """

    def __init__(self, recognizer: Decider, *, reverse: bool = True) -> None:
        if not _is_three_way(recognizer.labels()):
            raise ModelError(
                "judging both directions needs a model that answers entailment, contradiction or neutral, "
                f"not {', '.join(map(str, recognizer.labels()))}"
            )
        self._recognizer = recognizer
        self._meanings = get_label_meanings(recognizer.labels())
        self._letters = {key: "I" if x == "R" and not reverse else x for key, x in _LETTERS.items()}

    def labels(self) -> tuple[str, ...]:
        """Return the letters that can be predicted."""
        return tuple(sorted(set(self._letters.values())))

    def get_signature(self) -> str:
        """Return the recognizer's signature, with the letters."""
        return f"{self._recognizer.get_signature()}|both-ways:{''.join(self.labels())}"

    def decide(self, pairs: Iterable[Any]) -> Iterator[Decision | AwaseError]:
        """Stream each pair's answer in order, or the error that it causes."""
        directed_pairs = chain.from_iterable(map(_create_both_directions, iterate_pairs(pairs, "pairs")))
        decisions = iter(
            self._recognizer.decide(list(directed_pairs) if isinstance(pairs, Sized) else directed_pairs)
        )
        for forward, backward in zip(decisions, decisions, strict=True):
            if isinstance(forward, AwaseError):
                yield forward
            else:
                yield (
                    backward
                    if isinstance(backward, AwaseError)
                    else self._combine_decisions(forward, backward)
                )

    def _combine_decisions(self, forward: Decision, backward: Decision) -> Decision:
        meaning = self._meanings
        probabilities = dict.fromkeys(self.labels(), 0.0)
        for forward_label, first in forward.probabilities.items():
            for backward_label, second in backward.probabilities.items():
                probabilities[self._letters[meaning[forward_label], meaning[backward_label]]] += (
                    first * second
                )
        label = self._letters[meaning[forward.label], meaning[backward.label]]
        return Decision(label, {x: round(p, 9) for x, p in probabilities.items()}, forward.entailment)


def adapt_to_labels(recognizer: Decider, labels: Collection[str]) -> Decider:
    """Return `recognizer`, wrapped in `BothWays` if that lets it predict `labels`."""
    if has_directional_labels(labels) and _is_three_way(recognizer.labels()):
        return BothWays(recognizer, reverse="R" in unify_spelling(["R", *labels])[1:])
    return recognizer


def _is_three_way(labels: Collection[str]) -> bool:
    meanings = get_label_meanings(labels)
    return Counter(map(meanings.get, labels)) == Counter(_THREE_WAY) and not is_rite_multi_class(labels)


def _create_both_directions(pair: Pair | AwaseError) -> tuple[Any, Any]:
    if isinstance(pair, AwaseError):
        return pair, pair
    premise, hypothesis, english = pair
    return (
        Example("forward", premise, hypothesis, translation=english),
        Example("reverse", hypothesis, premise, translation=english and (english[1], english[0])),
    )

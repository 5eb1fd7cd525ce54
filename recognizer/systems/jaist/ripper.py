"""Bagged RIPPER (Cohen 1995; Breiman 1996): ordered rules of feature thresholds, voting across samples."""

from collections.abc import Mapping, Sequence
from math import ceil, log2
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

from recognizer.classifiers.grid_search import GridSearchClassifier, TrainingMatrix
from recognizer.components.base import FloatArray, State

type Rule = list[int]
"""The tests that must all hold, as columns of the table of tests."""
type Mask = NDArray[np.bool_]

_MAX_CUT_COUNT = 24
_MAX_EXCESS_BITS = 64
_OPTIMIZATION_ROUNDS = 2


class BaggedRipper(GridSearchClassifier):
    """`bags` rule lists, each learned from a bootstrap sample."""

    parameter_grid: ClassVar[Mapping[str, Any]] = {"bags": [10, 20]}

    def fit_model(self, data: TrainingMatrix, parameters: Mapping[str, float]) -> State:
        levels = np.linspace(0, 1, _MAX_CUT_COUNT, endpoint=False)
        cuts = [np.unique(np.quantile(column, levels, method="lower")) for column in data.values.T]
        model: State = {
            "features": np.repeat(np.arange(len(cuts)), [len(feature_cuts) for feature_cuts in cuts]),
            "cuts": np.concatenate(cuts),
        }
        tests, rng = _evaluate_tests(model, data.values), np.random.default_rng(0)
        probabilities = data.weights / data.weights.sum()
        samples = [
            rng.choice(len(tests), len(tests), p=probabilities) for _ in range(ceil(parameters["bags"]))
        ]
        lists = [_learn_rule_list(tests[rows], data.targets[rows], data.class_count, rng) for rows in samples]
        return model | {"lists": lists}

    def apply_model(self, model: State, values: FloatArray) -> FloatArray:
        tests = _evaluate_tests(model, values)
        votes = [
            rule_list["shares"][_find_first_matches(rule_list["rules"], tests)]
            for rule_list in model["lists"]
        ]
        result: FloatArray = np.mean(votes, axis=0)
        return result


def _evaluate_tests(model: State, values: FloatArray) -> Mask:
    above = values[:, model["features"]] > model["cuts"]
    return np.hstack([above, ~above])


def _find_first_matches(rules: Sequence[Rule], tests: Mask) -> NDArray[np.intp]:
    first: NDArray[np.intp] = np.argmax([tests[:, rule].all(axis=1) for rule in rules], axis=0)
    return first


def _learn_rule_list(
    tests: Mask, targets: NDArray[np.intp], class_count: int, rng: np.random.Generator
) -> State:
    """Learn rules for each label, from the rarest up. A final empty rule matches the remaining rows."""
    rules: list[Rule] = []
    uncovered = np.ones(len(targets), dtype=bool)
    for label in np.argsort(np.bincount(targets, minlength=class_count), kind="stable")[:-1]:
        rules += _RuleSearch(tests[uncovered], targets[uncovered] == label, rng).find_rules()
        uncovered = ~_compute_cover(rules, tests)
    rules.append([])
    counts = np.full((len(rules), class_count), 1 / class_count)
    np.add.at(counts, (_find_first_matches(rules, tests), targets), 1)
    return {"rules": rules, "shares": counts / counts.sum(axis=1, keepdims=True)}


def _compute_cover(rules: Sequence[Rule], tests: Mask) -> Mask:
    covered = np.zeros(len(tests), dtype=bool)
    for rule in rules:
        covered |= tests[:, rule].all(axis=1)
    return covered


def compute_foil_gain(positive: Any, negative: Any, positive_before: int, negative_before: int) -> FloatArray:
    """Return FOIL's information gain, in bits, of narrowing a rule's cover to these counts."""
    precision = positive / np.maximum(positive + negative, 1)
    gain: FloatArray = xlogy(positive, precision * (positive_before + negative_before) / positive_before)
    return gain / float(np.log(2))


def compute_subset_bits(size: int, chosen: int) -> float:
    """Return the number of bits that identify a subset of `chosen` among `size` items."""
    return sum(count * log2(size / count) for count in (chosen, size - chosen) if count > 0)


class _RuleSearch:
    """One-versus-rest rule induction: IREP*, then rounds of revising each rule."""

    def __init__(self, tests: Mask, positive: Mask, rng: np.random.Generator) -> None:
        # Rules read whole tests, and growing reads whole rows, so each has its own layout.
        self.tests, self.positive, self.rng = np.asfortranarray(tests), positive, rng
        self._above = np.ascontiguousarray(tests[:, : tests.shape[1] // 2])

    def find_rules(self) -> list[Rule]:
        rules = self._add_rules([])
        for _ in range(_OPTIMIZATION_ROUNDS):
            for index in range(len(rules)):
                rules = self._revise_rule(rules, index)
            rules = self._add_rules(rules)
        return rules

    def _add_rules(self, rules: list[Rule]) -> list[Rule]:
        """Add rules until the description length exceeds its limit, then drop those that increase it."""
        min_bits = self._compute_description_length(rules)
        while ((uncovered := ~_compute_cover(rules, self.tests)) & self.positive).any():
            growing, pruning = self._split_rows(uncovered)
            rule = self._prune_rule(self._grow_rule([], growing), pruning, by_accuracy=False)
            matched = self.positive[uncovered & _compute_cover([rule], self.tests)]
            bits = self._compute_description_length([*rules, rule])
            if not rule or matched.mean() <= 0.5 or bits > min_bits + _MAX_EXCESS_BITS:
                break
            rules, min_bits = [*rules, rule], min(min_bits, bits)
        for index in reversed(range(len(rules))):
            rules = min(rules, rules[:index] + rules[index + 1 :], key=self._compute_description_length)
        return rules

    def _revise_rule(self, rules: list[Rule], index: int) -> list[Rule]:
        """Keep, replace or extend the rule at `index`, whichever minimizes the description length."""
        before, after = rules[:index], rules[index + 1 :]
        growing, pruning = self._split_rows(~_compute_cover(before + after, self.tests))
        candidates = [
            self._prune_rule(self._grow_rule(start, growing), pruning, by_accuracy=True)
            for start in ([], rules[index])
        ]
        return min(
            ([*before, rule, *after] for rule in [rules[index], *candidates] if rule),
            key=self._compute_description_length,
        )

    def _split_rows(self, rows: Mask) -> tuple[Mask, Mask]:
        """Return a stratified split: two thirds to grow a rule on, and one third to prune it on."""
        pruning = np.zeros_like(rows)
        for side in (self.positive, ~self.positive):
            pruning[self.rng.permutation(np.flatnonzero(rows & side))[2::3]] = True
        return rows & ~pruning, pruning

    def _grow_rule(self, rule: Rule, rows: Mask) -> Rule:
        rows = rows & _compute_cover([rule], self.tests)
        while (positives := rows & self.positive).any() and (negatives := rows & ~self.positive).any():
            before = int(positives.sum()), int(negatives.sum())
            gains = compute_foil_gain(
                self._count_passing_rows(positives), self._count_passing_rows(negatives), *before
            )
            best = int(gains.argmax())
            if gains[best] < 1e-9:
                break
            rule, rows = [*rule, best], rows & self.tests[:, best]
        return rule

    def _count_passing_rows(self, rows: Mask) -> FloatArray:
        """Return how many of `rows` pass each test. The second half of the tests negates the first."""
        chosen = self._above[rows]
        above = chosen.view(np.uint8).sum(axis=0, dtype=np.min_scalar_type(len(chosen)))
        return np.concatenate([above, len(chosen) - above], dtype=float)

    def _prune_rule(self, rule: Rule, rows: Mask, by_accuracy: bool) -> Rule:
        """Return the best prefix by (p - n) / (p + n), or by the errors of the whole rule set."""
        if not rule or not rows.any():
            return rule
        covers = np.logical_and.accumulate(self.tests[:, rule][rows], axis=1)
        margins = np.where(self.positive[rows], 1, -1) @ covers
        scores = margins if by_accuracy else margins / (covers.sum(axis=0) + 2)
        return rule[: int(scores.argmax()) + 1]

    def _compute_description_length(self, rules: Sequence[Rule]) -> float:
        """Return the bits of the rules and their errors. Rule bits are halved for redundant tests."""
        theory = sum(
            log2(len(rule)) + compute_subset_bits(self.tests.shape[1], len(rule)) for rule in rules if rule
        )
        covered = _compute_cover(rules, self.tests)
        is_error = covered != self.positive
        errors = sum(
            compute_subset_bits(int(side.sum()), int(is_error[side].sum())) for side in (covered, ~covered)
        )
        return theory / 2 + errors

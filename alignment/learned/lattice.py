"""The candidate links of a pair, and the ILP that decodes them given their scores."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import pairwise, product
from typing import NamedTuple

from alignment.ilp import NULL, SOLVERS, Choice, PairwiseFactor, Problem
from alignment.learned.link_features import LinkFeatureExtractor

_MAX_LINKS_PER_TOKEN = 8
_MIN_EXTENSION_PRIORITY = 1.0


class Factor(NamedTuple):
    """A scored element: a link or, if `link` is None, a configuration of two links."""

    link: tuple[int, int] | None
    features: Sequence[str]


class _Option(NamedTuple):
    """A choice of a hypothesis token: a link, an extended link, or joining its neighbor's link."""

    factors: tuple[int, ...]
    target: int
    resources: tuple[int, ...]


class Lattice:
    """A link may extend to one adjacent premise token, and to the adjacent hypothesis tokens."""

    def __init__(self, extractor: LinkFeatureExtractor) -> None:
        self.factors: list[Factor] = []
        self._options: list[list[_Option]] = [[] for _ in extractor.hypothesis]
        for j in range(len(extractor.hypothesis)):
            ranked = ((extractor.estimate_priority(i, j), -i) for i in range(len(extractor.premise)))
            for priority, negated_index in nlargest(_MAX_LINKS_PER_TOKEN, ranked):
                if priority > 0:
                    self._add_link(extractor, -negated_index, j, priority >= _MIN_EXTENSION_PRIORITY)
        self._pair_factors: dict[tuple[int, int], dict[tuple[int, int], int]] = defaultdict(dict)
        factor_ids: dict[str, int] = {}
        for tokens, targets, name in self._generate_configurations(extractor):
            if name not in factor_ids:
                factor_ids[name] = self._add_factor(None, [name])
            self._pair_factors[tokens].setdefault(targets, factor_ids[name])

    def select_factors(self, scores: Sequence[float], solver: str = "fast") -> list[int]:
        """Return the factors of the optimal alignment. Negative pairwise scores are treated as 0."""
        pair_scores = {
            tokens: {
                targets: scores[factor] for targets, factor in pair_factors.items() if scores[factor] > 0
            }
            for tokens, pair_factors in self._pair_factors.items()
        }
        viable_options = self._filter_options(scores, pair_scores)
        targets = [{option.target for option, _ in options} for options in viable_options]
        choices = [
            [
                Choice(score, option.target, option.resources, min_support=not option.resources)
                for option, score in options
            ]
            for options in viable_options
        ]
        pairwise_factors = []
        for first, second in dict.fromkeys([*pairwise(range(len(viable_options))), *pair_scores]):
            table = {
                ends: score
                for ends, score in pair_scores.get((first, second), {}).items()
                if ends[0] in targets[first] and ends[1] in targets[second]
            }
            joined = {(i, i) for i in targets[first] & targets[second]} if second == first + 1 else set()
            if table or joined:
                pairwise_factors.append(
                    PairwiseFactor(first, second, dict.fromkeys(sorted(joined), 0.0) | table, joined)
                )
        problem = Problem(choices, [{}] * len(choices), pairwise_factors)
        assignment = SOLVERS[solver](problem)
        assigned_targets = problem.get_targets(assignment)
        links = [
            factor
            for j, c in enumerate(assignment)
            if c != NULL
            for factor in viable_options[j][c][0].factors
        ]
        pair_factors = (
            pair_factors.get((assigned_targets[first], assigned_targets[second]))
            for (first, second), pair_factors in self._pair_factors.items()
        )
        return links + [factor for factor in pair_factors if factor is not None]

    def _filter_options(
        self, scores: Sequence[float], pair_scores: dict[tuple[int, int], dict[tuple[int, int], float]]
    ) -> list[list[tuple[_Option, float]]]:
        """Return the options whose upper bound is positive, and extensions only if their own score is."""
        upper_bounds: dict[tuple[int, int], float] = defaultdict(float)
        for tokens, table in pair_scores.items():
            best: dict[tuple[int, int], float] = {}
            for targets, score in table.items():
                for end in zip(tokens, targets, strict=True):
                    best[end] = max(best.get(end, 0.0), score)
            for end, score in best.items():
                upper_bounds[end] += score
        return [
            [
                (option, score)
                for option in options
                if (len(option.resources) == 1 or scores[option.factors[-1]] > 0)
                and (score := sum(scores[factor] for factor in option.factors))
                + upper_bounds[j, option.target]
                > 0
            ]
            for j, options in enumerate(self._options)
        ]

    def _add_factor(self, link: tuple[int, int] | None, features: Sequence[str]) -> int:
        self.factors.append(Factor(link, features))
        return len(self.factors) - 1

    def _add_link(self, extractor: LinkFeatureExtractor, i: int, j: int, is_extensible: bool) -> None:
        main = self._add_factor((i, j), extractor.extract_features(i, j))
        self._options[j].append(_Option((main,), i, (i,)))
        if not is_extensible or extractor.anchors.get(j, i) != i:
            return
        for step in (-1, 1):
            if extractor.is_unanchored(premise=i + step):
                extra = self._add_factor(
                    (i + step, j), extractor.extract_extension_features(i + step, j, (i, j))
                )
                self._options[j].append(_Option((main, extra), i, (i, i + step)))
            if extractor.is_unanchored(hypothesis=j + step):
                extra = self._add_factor(
                    (i, j + step), extractor.extract_extension_features(i, j + step, (i, j))
                )
                self._options[j + step].append(_Option((extra,), i, ()))

    def _generate_configurations(
        self, extractor: LinkFeatureExtractor
    ) -> Iterator[tuple[tuple[int, int], tuple[int, int], str]]:
        """Yield the pairwise configurations: preserved adjacency, and preserved dependency edges."""
        targets = [
            sorted({option.target for option in options if option.resources}) for options in self._options
        ]
        for j, token in enumerate(extractor.hypothesis):
            for before, i in product(targets[j - 1] if j else (), targets[j]):
                if 0 < i - before <= 2:
                    word_classes = f"{extractor.hypothesis[j - 1].word_class} {token.word_class}"
                    yield (j - 1, j), (before, i), f"step {i - before} {word_classes}"
            if token.parent is not None and token.word_class != "mark":
                for i in targets[j]:
                    if (head := extractor.premise[i].parent) is not None and head in targets[token.parent]:
                        name = f"edge {token.word_class} {token.role == extractor.premise[i].role:d}"
                        yield (j, token.parent), (i, head), name

"""Ranking the candidates of each group by their confidence of entailment, as in RITE4QA."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean


@dataclass(frozen=True)
class Ranking:
    """Means over the groups that have both an entailing and a non-entailing candidate."""

    top1: float
    mean_reciprocal_rank: float
    groups: int


def compute_ranking(groups: Iterable[Sequence[tuple[float, bool]]]) -> Ranking | None:
    """Score groups of (confidence, entails) candidates. Return None if no group has both kinds."""
    distributions = [
        _compute_rank_distribution(group) for group in groups if len({entails for _, entails in group}) == 2
    ]
    if not distributions:
        return None
    return Ranking(
        fmean(distribution.get(1, 0.0) for distribution in distributions),
        fmean(
            sum(probability / rank for rank, probability in distribution.items())
            for distribution in distributions
        ),
        len(distributions),
    )


def _compute_rank_distribution(group: Sequence[tuple[float, bool]]) -> dict[int, float]:
    """Return the distribution of the first entailing candidate's rank when ties are shuffled."""
    best = max(confidence for confidence, entails in group if entails)
    higher_count = sum(confidence > best for confidence, _ in group)
    tied = [entails for confidence, entails in group if confidence == best]
    positive_count, survival, distribution = sum(tied), 1.0, {}
    for offset in range(len(tied) - positive_count + 1):
        distribution[higher_count + offset + 1] = probability = (
            survival * positive_count / (len(tied) - offset)
        )
        survival -= probability
    return distribution

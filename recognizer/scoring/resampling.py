"""Bootstrap intervals and a paired randomisation test.

A unit is a pair or a group of pairs, given as its own confusion matrix. Equal units are drawn together,
so the cost does not grow with the number of pairs.
"""

from dataclasses import dataclass

import numpy as np

from recognizer.classifiers.metrics import Counts
from recognizer.scoring.confusion import Metric

_TOLERANCE = 1e-12


@dataclass(frozen=True)
class Interval:
    """A percentile bootstrap interval."""

    low: float
    high: float


@dataclass(frozen=True)
class Comparison:
    """The first system's score minus the second's on the same pairs, with a two-sided p-value."""

    metric: str
    difference: float
    interval: Interval
    p_value: float
    signatures: tuple[str, str]


def compute_bootstrap_interval(
    units: Counts, metric: Metric, confidence: float, resamples: int, seed: int
) -> Interval:
    """Return the percentile interval of `metric` over samples of the units with replacement."""
    distinct_units, multiplicities = np.unique(units, axis=0, return_counts=True)
    draws = np.random.default_rng(seed).multinomial(len(units), multiplicities / len(units), resamples)
    low, high = np.nanquantile(
        metric(np.tensordot(draws, distinct_units, 1)), [(1 - confidence) / 2, (1 + confidence) / 2]
    )
    return Interval(float(low), float(high))


def create_difference_metric(metric: Metric) -> Metric:
    """Return the first system's `metric` minus the second's, for units with one matrix for each."""
    return lambda counts: metric(counts[..., 0, :, :]) - metric(counts[..., 1, :, :])


def compute_p_value(units: Counts, difference: Metric, resamples: int, seed: int) -> float:
    """Return the p-value of `difference` when the two systems' outcomes are swapped at random by unit."""
    distinct_units, multiplicities = np.unique(units, axis=0, return_counts=True)
    swapped = np.random.default_rng(seed).binomial(multiplicities, 0.5, (resamples, len(multiplicities)))
    total = units.sum(0)
    shuffled = total + np.tensordot(swapped, distinct_units[:, ::-1] - distinct_units, 1)
    extreme_count = np.count_nonzero(np.abs(difference(shuffled)) >= abs(difference(total)) - _TOLERANCE)
    return (int(extreme_count) + 1) / (resamples + 1)

"""Seeded samples, stratified by label."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, zip_longest
from random import Random
from typing import Protocol


class Labelled(Protocol):
    @property
    def label(self) -> str | None: ...


def sample_by_label[Row: Labelled](rows: Iterable[Row], count: int | None, seed: int) -> list[Row]:
    """Return `count` rows, or all if it is None, in random order with the labels alternating.

    Each label has an equal share until its rows run out. A smaller sample is a prefix of a larger one.
    """
    rows_by_label = defaultdict(list)
    for row in rows:
        rows_by_label[str(row.label)].append(row)
    strata = [Random(seed).sample(stratum, len(stratum)) for _, stratum in sorted(rows_by_label.items())]
    return [row for row in chain.from_iterable(zip_longest(*strata)) if row is not None][:count]

"""Compares two quantities as sets of values."""

from dataclasses import replace
from functools import cache
from itertools import permutations
from math import inf, isclose, isfinite, log10

from knowledge.quantities.modifiers import MAX_TOLERANCE_RATIO, get_precision
from knowledge.quantities.time_comparison import compare_relative_dates, compare_times
from knowledge.quantities.timeline import DAY, MEAN_MONTH, MINUTE
from knowledge.quantities.values import (
    DURATION,
    NUMBER,
    OFFSET,
    ORDINAL,
    RELATIVE,
    RELATIVE_UNITS,
    TIME,
    VERSION,
    Quantity,
    Reading,
)
from knowledge.resources.store import read_table_lines
from knowledge.types import Relation

_INTEGER_KINDS = {"count", ORDINAL, "age"}
_CONVERTIBLE_DIMENSIONS = ("length", "mass", "area", "volume", "speed", "temperature")
_MAX_CONVERSION_ERROR = 0.02
_MIN_DISTINCTIVE_NUMBER = 100


def compare(premise: Quantity, hypothesis: Quantity) -> Relation | None:
    """Return the set relation of two quantities, which may come from different languages.

    120人 is `NARROWER` than 100人以上, and an `ALTERNATIVE` to 100人. For ambiguous quantities,
    the likeliest pair of comparable readings is used.

    Args:
        premise: The quantity in the premise.
        hypothesis: The quantity in the hypothesis.

    Returns:
        The relation of `premise` to `hypothesis`, or `None` if their dimensions are incompatible.
    """
    pairs = [
        (first_rank + second_rank, first, second)
        for first_rank, first in enumerate(_select_readings(premise, hypothesis))
        for second_rank, second in enumerate(_select_readings(hypothesis, premise))
        if are_compatible(first, second)
    ]
    if not pairs:
        return _compare_across_dimensions(premise.readings[0], hypothesis.readings[0])
    _, first, second = min(pairs, key=_get_pair_priority)
    relation = _compare_readings(first, second)
    if relation is not Relation.EQUAL and len(pairs) > 1:
        # If only one side is ambiguous within the dimension (50 degrees, FY2024), the other resolves it.
        variants = {
            (x, y) for _, x, y in pairs if (x.dimension, y.dimension) == (first.dimension, second.dimension)
        }
        is_one_sided = all(x == first for x, _ in variants) or all(y == second for _, y in variants)
        if is_one_sided and any(_compare_readings(*variant) is Relation.EQUAL for variant in variants):
            return Relation.EQUAL
    return relation


def are_compatible(first: Reading, second: Reading) -> bool:
    """Return whether two readings measure the same kind of thing. Currencies may differ."""
    if first.dimension == second.dimension:
        return True
    if first.kind != second.kind:
        return {first.kind, second.kind} in ({NUMBER, "count"}, {NUMBER, "age"})
    return (
        first.kind in ("money", RELATIVE, first.dimension, second.dimension)
        or (first.dimension, second.dimension) in _load_equivalent_counters()
    )


@cache
def _load_equivalent_counters() -> frozenset[tuple[str, ...]]:
    lines = read_table_lines("", "equivalent_counters.txt")
    return frozenset(pair for line in lines for pair in permutations(line.split(), 2))


def _select_readings(quantity: Quantity, other: Quantity) -> tuple[Reading, ...]:
    """Return the readings to compare with `other`: the enclosing range if `other` is a range."""
    if not quantity.readings[-1].enclosing:
        return quantity.readings
    if other.readings[0].is_range and not other.readings[-1].enclosing:
        return tuple(reading for reading in quantity.readings if reading.enclosing)
    return quantity.own_readings


def _get_pair_priority(pair: tuple[int, Reading, Reading]) -> tuple[int, bool, list[str], list[float]]:
    """Return a sort key that is symmetric, so that swapping the sides gives the converse relation."""
    rank, first, second = pair
    dimensions, lows = sorted((first.dimension, second.dimension)), sorted((first.low, second.low))
    return rank, first.dimension not in (TIME, VERSION), dimensions, lows


def _compare_readings(first: Reading, second: Reading) -> Relation:
    if first.has_other_currency(second) or _are_opposite_bounds(first, second):
        return Relation.ALTERNATIVE
    if first.dimension == TIME:
        return compare_times(first, second)
    if first.kind == RELATIVE:
        return compare_relative_dates(first, second)
    return first.compare_intervals(second) if first.dimension == VERSION else _compare_amounts(first, second)


def _are_opposite_bounds(first: Reading, second: Reading) -> bool:
    """Return whether one value is the lower bound of one reading and the upper bound of the other."""
    lower, upper = (first, second) if first.high == inf else (second, first)
    if lower.high != inf or upper.low != -inf or lower.period != upper.period:
        return False
    # A date or version is an interval, which both bounds include.
    shared_width = max(lower.grain, MINUTE * (lower.dimension == TIME)) if lower.value is None else 0
    return 0 <= upper.high - lower.low <= shared_width


def _compare_across_dimensions(first: Reading, second: Reading) -> Relation | None:
    """Match readings of different dimensions that state the same figure; otherwise return `None`."""
    if second.kind in (NUMBER, RELATIVE) and first.kind not in (NUMBER, RELATIVE):
        relation = _compare_across_dimensions(second, first)
        return relation and relation.converse
    if first.kind == RELATIVE and second.dimension == OFFSET:
        # 昨年 is 1年前.
        unit = RELATIVE_UNITS[first.dimension]
        is_same = (
            second.grain == unit and first.low * unit == second.low == second.high == (first.high - 1) * unit
        )
        return Relation.EQUAL if is_same else None
    if first.dimension != NUMBER or first.value is None or second.value is None or second.kind == ORDINAL:
        return None
    # A table cell omits the unit that its header states. Small integers coincide too often to be matched.
    is_distinctive = abs(first.value) >= _MIN_DISTINCTIVE_NUMBER or first.value % 1 != 0
    is_same = all(
        isclose(bound, _convert_to_figure(other_bound, second))
        for bound, other_bound in ((first.low, second.low), (first.high, second.high))
    )
    return Relation.BROADER if is_distinctive and is_same else None


def _convert_to_figure(value: float, reading: Reading) -> float:
    """Convert `value` from base units to the unit in which `reading` was written."""
    is_fahrenheit = reading.dimension == "temperature" and isclose(reading.grain, 5 / 9)
    return value / reading.grain + 32 * is_fahrenheit


def _is_rounded_conversion(first: Reading, second: Reading) -> bool:
    """Return whether two exact values in different unit systems agree after rounding: 5 km, 3.1 miles."""
    if first.dimension not in _CONVERTIBLE_DIMENSIONS or first.low != first.high or second.low != second.high:
        return False
    exponent = log10(first.grain / second.grain)
    if isclose(exponent, round(exponent), abs_tol=1e-9):
        return False
    gap = abs(first.low - second.low)
    if first.dimension == "temperature":
        return gap <= (0.5 if first.low % 1 == 0 or second.low % 1 == 0 else 0.05)
    precision = max(get_precision(first), get_precision(second))
    return gap <= min(precision / 2, _MAX_CONVERSION_ERROR * max(abs(first.low), abs(second.low)))


def _compare_amounts(first: Reading, second: Reading) -> Relation:
    if _is_rounded_conversion(first, second):
        return Relation.EQUAL
    # One figure in two units is a conflict, although "over 23 kg" is a subset of "over 23 lb".
    if (
        first.value
        and second.value
        and first.value != second.value
        and first.grain != second.grain
        and isclose(_convert_to_figure(first.value, first), _convert_to_figure(second.value, second))
    ):
        return Relation.ALTERNATIVE
    hedged = [reading for reading in (first, second) if reading.approximate and not reading.bounded]
    if len(hedged) == 2 and first.value == second.value:
        return _compare_hedges(first, second)
    ends = (first.low, first.high, second.low, second.high)
    if {first.kind, second.kind} & _INTEGER_KINDS and not any(end % 1 for end in ends if isfinite(end)):
        first, second = _close_integer_bounds(first), _close_integer_bounds(second)
    relation = first.compare_intervals(second)
    if relation is not Relation.ALTERNATIVE or first.bounded or second.bounded:
        return relation
    gap, size = (
        abs((first.value or 0) - (second.value or 0)),
        max(abs(first.value or 0), abs(second.value or 0)),
    )
    if hedged and gap <= size * MAX_TOLERANCE_RATIO:
        return Relation.UNRELATED
    if first.kind in (DURATION, OFFSET) and (first.grain % MEAN_MONTH == 0) != (
        second.grain % MEAN_MONTH == 0
    ):
        # A month may be 30 days or 31, and is often called four weeks.
        if gap <= DAY:
            return Relation.BROADER if first.grain % MEAN_MONTH == 0 else Relation.NARROWER
        if gap <= 3 * DAY:
            return Relation.UNRELATED
    return relation


def _compare_hedges(first: Reading, second: Reading) -> Relation:
    """Compare two hedges of one value by direction only: 100人余り and 100人近く are both 約100人."""
    sides, other_sides = ((r.low != r.value, r.high != r.value) for r in (first, second))
    if sides == other_sides:
        return Relation.EQUAL
    return Relation.NARROWER if all(other_sides) else Relation.BROADER if all(sides) else Relation.ALTERNATIVE


def _close_integer_bounds(reading: Reading) -> Reading:
    """Convert open bounds to closed integer bounds, so that 18歳未満 equals 17歳以下."""
    low, high = reading.low + reading.low_open, reading.high - reading.high_open
    return replace(reading, low=low, high=high, low_open=False, high_open=False) if low <= high else reading

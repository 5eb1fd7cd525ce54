"""Interval arithmetic on amounts, for checking sums, differences, products and percentages."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from operator import add, mul, sub, truediv

from knowledge.quantities.comparison import are_compatible, compare
from knowledge.quantities.modifiers import get_precision, round_significant
from knowledge.quantities.values import DURATION, NUMBER, ORDINAL, RATIO, Quantity, Reading
from knowledge.types import Relation

type _Operator = Callable[[Fraction, Fraction], Fraction]

_SCALAR_KINDS = ("factor", RATIO, NUMBER, "count")


def add_quantities(first: Quantity, second: Quantity) -> Quantity | None:
    """Return `first + second`, or `None` unless both are finite amounts of one dimension and currency."""
    return _combine_compatible(first, second, add)


def subtract_quantities(first: Quantity, second: Quantity) -> Quantity | None:
    """Return `first - second`, or `None` unless both are finite amounts of one dimension and currency."""
    return _combine_compatible(first, second, sub)


def multiply_quantities(first: Quantity, second: Quantity) -> Quantity | None:
    """Multiply an amount by a number, count, ratio or factor, given in either order.

    Money times a duration is a rate times the number of units as written: 500円 × 3か月 is 1,500円.

    Returns:
        The product in the dimension of the amount, or `None` if neither operand is a scalar.
    """
    for pair in _iter_operands(first, second):
        amount, factor = sorted(pair, key=_rank_scalar, reverse=True)
        if scalar := _convert_to_scalar(factor, amount):
            return Quantity((_apply_operator(amount, scalar, mul, amount.dimension, amount.grain),))
    return None


def divide_quantities(dividend: Quantity, divisor: Quantity) -> Quantity | None:
    """Divide an amount by another of its dimension, or by a scalar as in `multiply_quantities`.

    Returns:
        For operands of one dimension, a quantity with ratio, factor and number readings (150%, 1.5倍, 1.5).
        For a scalar divisor, an amount. `None` for other operands, or if `divisor` can be zero.
    """
    for first, second in _iter_operands(dividend, divisor):
        if second.low <= 0 <= second.high:
            continue
        if _can_add(first, second):
            units = ((RATIO, 0.01), ("factor", 1), (NUMBER, 1))
            return Quantity(tuple(_apply_operator(first, second, truediv, *unit) for unit in units))
        if scalar := _convert_to_scalar(second, first):
            return Quantity((_apply_operator(first, scalar, truediv, first.dimension, first.grain),))
    return None


def is_rounded_to(computed: Quantity, stated: Quantity) -> bool:
    """Return whether `stated` includes `computed`, allowing for rounding to its last written digit.

    8.23% is rounded to 8.2% and to 8%. Trailing zeros are significant: 5,830円 is not rounded to 5,800円.
    """
    if compare(computed, stated) in (Relation.EQUAL, Relation.NARROWER):
        return True
    return any(
        abs(result.low - target.low) <= min(get_precision(target), target.grain) / 2 * (1 + 1e-9)
        for result, target in _iter_operands(computed, stated)
        if _can_add(result, target) and result.low == result.high and target.low == target.high != 0
    )


def _iter_operands(first: Quantity, second: Quantity) -> Iterator[tuple[Reading, Reading]]:
    """Yield the pairs of finite amount readings, the likeliest first."""
    first_amounts, second_amounts = (
        [r for r in quantity.own_readings if r.value is not None and r.is_finite and r.kind != ORDINAL]
        for quantity in (first, second)
    )
    return ((left, right) for left in first_amounts for right in second_amounts)


def _can_add(first: Reading, second: Reading) -> bool:
    return are_compatible(first, second) and not first.has_other_currency(second)


def _rank_scalar(reading: Reading) -> int:
    """Return a sort key under which the more abstract operand is smaller, and so is the factor."""
    if reading.kind in _SCALAR_KINDS:
        return _SCALAR_KINDS.index(reading.kind)
    return len(_SCALAR_KINDS) + (reading.kind == "money")


def _convert_to_scalar(factor: Reading, amount: Reading) -> Reading | None:
    if factor.kind in _SCALAR_KINDS:
        return factor
    if amount.kind != "money" or factor.kind not in (DURATION, "discount"):
        return None
    # 八折 is eight tenths of the price.
    unit = 10 if factor.kind == "discount" else factor.grain
    return Reading(NUMBER, factor.low / unit, factor.high / unit, value=(factor.value or 0) / unit)


def _combine_compatible(first: Quantity, second: Quantity, operator: _Operator) -> Quantity | None:
    for left, right in _iter_operands(first, second):
        if _can_add(left, right):
            dimension = max(left.dimension, right.dimension, key=lambda name: (name != NUMBER, len(name)))
            return Quantity(
                (_apply_operator(left, right, operator, dimension, min(left.grain, right.grain)),)
            )
    return None


def _apply_operator(
    left: Reading, right: Reading, operator: _Operator, dimension: str, grain: float
) -> Reading:
    def apply_operation(x: float, y: float) -> float:
        # Decimal operands avoid the cancellation error of a difference such as 100.1 - 100.
        return round_significant(float(operator(Fraction(str(x)), Fraction(str(y)))))

    bounds = [apply_operation(x, y) for x in (left.low, left.high) for y in (right.low, right.high)]
    return Reading(
        dimension,
        min(bounds),
        max(bounds),
        value=apply_operation(left.value or 0, right.value or 0),
        grain=grain,
        bounded=left.bounded or right.bounded,
        approximate=left.approximate or right.approximate,
    )

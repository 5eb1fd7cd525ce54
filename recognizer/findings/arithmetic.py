"""The values that one arithmetic operation on stated values gives, and whether a value equals one."""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations, permutations, product
from math import isclose
from typing import NamedTuple

from alignment import Word
from knowledge.quantities import Quantity, between, compare, shift
from knowledge.types import Relation
from recognizer.findings.pair_index import PairIndex
from recognizer.findings.rules.measures import extract_numerals

MAX_OPERANDS = 12
"""The maximum number of values that are combined. It bounds the cost and the chance of a spurious match."""
MAX_BOUND_SLACK = 0.2
"""How far a result may be from a bound that it satisfies: "over 50" describes 54, but not 500."""
MAX_MODIFIER_DISTANCE = 3
"""The maximum number of words between a premise value and a word such as "tax" or "per night"."""
OPERATIONS = ("sum", "difference", "ratio", "discount")
_COUNT_KINDS = frozenset({"count", "number"})
_RATIO_KINDS = frozenset({"ratio", "factor"})

type Operand = tuple[Word, Quantity]
type _Amount = tuple[tuple[int, ...], Quantity, float]


class Result(NamedTuple):
    """The result of an operation in the base unit of the target, and the ids of its premise operands."""

    operation: str
    value: float
    word_ids: tuple[int, ...]
    is_signed: bool = False


def find_factors(index: PairIndex) -> dict[int, float]:
    """Return, by word id, the factor of each premise percentage that is a discount or a surcharge."""
    markers, factors = index.premise_markers, {}
    for word, value in index.premise_values:
        if value.dimension == "ratio" and value.value:
            window = markers.get_window(word.id, MAX_MODIFIER_DISTANCE)
            if sign := bool(markers.find("surcharge", window)) - bool(markers.find("reduction", window)):
                factors[word.id] = 1 + sign * value.value
    return factors


def compute_results(
    index: PairIndex,
    operations: Sequence[str],
    operands: Sequence[Operand],
    target: Quantity,
    multipliers: Sequence[Operand],
) -> Iterator[Result]:
    """Yield each result of one of `operations` that has the dimension of `target`.

    Args:
        index: The aligned pair.
        operations: Names from `OPERATIONS`.
        operands: The premise's values, the most relevant first.
        target: The hypothesis's value.
        multipliers: Other values of the hypothesis, which may scale a premise value.
    """
    operands = operands[:MAX_OPERANDS]
    amounts: list[_Amount] = [((word.id,), value, value.value) for word, value in operands if value.value]
    terms = [amount for amount in amounts if are_commensurable(amount[1], target)]
    factors: list[_Amount] = [((), value, value.value) for _, value in multipliers[:2] if value.value]
    if "sum" in operations:
        for size in sorted({2, 3, max(len(terms), 2)}):
            for group in combinations(terms, size):
                yield Result("sum", sum(term[2] for term in group), tuple(term[0][0] for term in group))
    if "difference" in operations:
        for first, second in combinations(terms, 2):
            yield Result("difference", abs(first[2] - second[2]), first[0] + second[0])
        if target.readings[0].kind == "ratio":
            yield from (Result("complement", 1 - number, word_ids) for word_ids, _, number in terms)
        for (start_word, start), (end_word, end) in permutations(operands, 2):
            if target.get_reading("duration") and (length := between(start, end)) and length.value:
                yield Result("difference", length.value, (start_word.id, end_word.id))
    if target.readings[0].kind == "ratio":  # 七折 is 30% off.
        yield from (
            Result("complement", 1 - n / 10, ids) for ids, x, n in amounts if x.dimension == "discount"
        )
    stated_factors = find_factors(index)
    for first, second in chain(permutations(amounts, 2), product(amounts, factors)):
        for operation in operations:
            for number in _scale_amount(operation, first, second, target):
                # A discount is never added, and a surcharge never subtracted.
                if any(
                    isclose(number, first[2] * (2 - stated_factors[i]))
                    for i in second[0]
                    if i in stated_factors
                ):
                    continue
                name = operation if target.readings[0].kind in _RATIO_KINDS else "product"
                yield Result(name, number, first[0] + second[0], is_signed=name == "difference")


def _scale_amount(operation: str, first: _Amount, second: _Amount, target: Quantity) -> list[float]:
    """Return the products and quotients that `operation` may mean: a share, a rate of change, a total."""
    (_, first_value, left), (_, second_value, right) = first, second
    is_ratio = second_value.readings[0].kind in _RATIO_KINDS
    if target.readings[0].kind in _RATIO_KINDS and are_commensurable(first_value, second_value):
        if operation == "ratio":
            return [left / right]
        return [] if is_ratio or operation == "sum" else [left / right - 1]
    if not are_commensurable(first_value, target):
        return []
    if is_ratio:
        factors = {"sum": (), "ratio": (right, 1 / right)}.get(operation, (right, 1 - right, 1 + right))
        return [left * factor for factor in factors]
    is_rate = second_value.dimension != first_value.dimension or first_value.dimension == "number"
    counts = list_multipliers(second_value) if is_rate else []
    return [
        left * n if operation == "sum" else left / n
        for n in counts
        if operation in ("sum", "ratio") and n != 1
    ]


def list_multipliers(value: Quantity) -> list[float]:
    """Return the number by which a count or a duration multiplies a rate: 3 for "3 nights" or "3 months"."""
    reading = value.readings[0]
    if reading.kind in _COUNT_KINDS and reading.value:
        return [reading.value]
    duration = value.get_reading("duration")
    return [duration.value / duration.grain] if duration and duration.value else []


def are_commensurable(first: Quantity, second: Quantity) -> bool:
    """Return whether two amounts can be added. Amounts in different currencies cannot."""
    if first.readings[0].kind == "money" == second.readings[0].kind:
        return first.dimension == second.dimension or "money" in (first.dimension, second.dimension)
    return not first.is_time and not second.is_time and compare(first, second) is not None


def matches_number(number: float, word: Word, target: Quantity) -> bool:
    """Return whether `target`, written as `word`, states `number` exactly, rounded, hedged or as a bound."""
    reading = target.readings[0]
    if reading.value is None:
        return False
    number, stated_number = abs(number), abs(reading.value)
    if isclose(number, stated_number):
        return True
    if reading.bounded or reading.approximate:
        is_near = reading.is_finite or isclose(number, stated_number, rel_tol=MAX_BOUND_SLACK)
        return reading.low <= number <= reading.high and is_near
    # Only a quotient is rounded without a hedge, to the last digit that is written.
    numerals = extract_numerals(word.form)
    if reading.kind not in _RATIO_KINDS or len(numerals) != 1 or not numerals[0]:
        return False
    decimal_count = len(f"{numerals[0]:g}".partition(".")[2])
    return abs(number - stated_number) <= 0.5 * stated_number / numerals[0] / 10.0**decimal_count


def is_derivable(
    index: PairIndex,
    operands: Sequence[Operand],
    word: Word,
    target: Quantity,
    multipliers: Sequence[Operand],
) -> bool:
    """Return whether any single operation, including the shift of a time, gives `target`."""
    if target.is_time:
        pairs = permutations([*multipliers[:2], *operands[:MAX_OPERANDS]], 2)
        times = (shift(time, duration, sign) for (_, time), (_, duration) in pairs for sign in (1, -1))
        return any(time and compare(time, target) in (Relation.EQUAL, Relation.NARROWER) for time in times)
    results = compute_results(index, OPERATIONS, operands, target, multipliers)
    return any(matches_number(result.value, word, target) for result in results)

"""Values derived from two premise values: a point in an interval, its length, or a deadline."""

from collections.abc import Iterator
from itertools import combinations
from math import isclose

from alignment import Graph, Mark, Role, Word
from knowledge.quantities import Quantity, between, compare, shift
from knowledge.types import Relation

_INCLUDED = (Relation.EQUAL, Relation.NARROWER)
MAX_VALUES = 8


def derive_from_interval(premise: Graph, hypothesis: Graph, word: Word) -> tuple[str, str] | None:
    """Return the outcome (`implied`, `excluded` or `open`) for a hypothesis value, and the rule name."""
    assert word.quantity is not None
    operands = [(other, other.quantity) for other in premise.content_words if other.quantity][:MAX_VALUES]
    role = hypothesis.chunks[word.chunk].dependency
    outcomes = (
        outcome
        for first, second in combinations(operands, 2)
        for rule in (_check_interval, _check_deadline, _check_sum)
        for outcome in rule(premise, first, second, word.quantity, role)
    )
    return min(outcomes, key=lambda outcome: outcome[0] != "implied", default=None)


type _Operand = tuple[Word, Quantity]
type _Outcomes = Iterator[tuple[str, str]]


def compare_magnitude(first: Quantity, second: Quantity) -> int | None:
    """Return the sign of `first - second`, or `None` if they are on different scales."""
    for reading in first.readings:
        if (
            other_reading := second.get_reading(reading.dimension)
        ) is not None and reading.period == other_reading.period:
            return (reading.anchor > other_reading.anchor) - (reading.anchor < other_reading.anchor)
    return None


def _check_interval(
    premise: Graph, first: _Operand, second: _Operand, target: Quantity, role: Role
) -> _Outcomes:
    """Check `target` against the interval from `first` to `second`, which may be the present."""
    start_chunk, end_chunk = premise.chunks[first[0].chunk], premise.chunks[second[0].chunk]
    ends_now = any("now" in word.classes for word in premise.words[max(second[0].id - 3, 0) : second[0].id])
    is_start = start_chunk.dependency is Role.SOURCE or (first[1].is_bounded and ends_now)
    if not is_start or not (ends_now or end_chunk.id == start_chunk.id + 1):
        return
    if target.dimension == "duration" and (length := between(first[1], second[1])) is not None:
        yield "implied" if compare(length, target) in _INCLUDED else "excluded", "length"
    start, end = compare_magnitude(target, first[1]), compare_magnitude(target, second[1])
    if start is None or end is None or target.is_bounded or role in (Role.SOURCE, Role.LIMIT):
        return
    if compare_magnitude(first[1], second[1]) == 1:  # The interval wraps around midnight or the new year.
        inside = (start >= 0 or end <= 0) and bool(first[1].readings[0].period) and not ends_now
        yield "implied" if inside else "open", "wrapped stretch"
    else:
        yield "excluded" if start < 0 else "open" if end > 0 else "implied", "stretch"


def _check_deadline(
    premise: Graph, first: _Operand, second: _Operand, target: Quantity, role: Role
) -> _Outcomes:
    """Check `target` against a start time plus a duration."""
    time, length = (first, second) if first[1].is_time else (second, first)
    chunk = premise.chunks[time[0].chunk]
    is_start = chunk.parent is not None and Mark.BEGUN in premise.chunks[chunk.parent].marks
    if not target.is_time or not (is_start or chunk.dependency is Role.SOURCE):
        return
    if (end := shift(time[1], length[1], 1)) is None or compare_magnitude(end, target) is None:
        return
    if role is not Role.LIMIT:
        if compare(end, target) in _INCLUDED:
            yield "implied", "end"
        return
    limit, end_reading = target.readings[0], end.readings[0]
    yield (
        "implied"
        if end_reading.high <= limit.high
        else "excluded"
        if end_reading.low >= limit.high
        else "open",
        "deadline",
    )


def _check_sum(premise: Graph, first: _Operand, second: _Operand, target: Quantity, role: Role) -> _Outcomes:
    """Leave `target` open if it equals the sum or the difference."""
    values = [quantity.value for quantity in (first[1], second[1], target)]
    if values[0] is None or values[1] is None or values[2] is None or target.is_bounded:
        return
    is_match = isclose(values[2], values[0] + values[1]) or isclose(values[2], abs(values[0] - values[1]))
    if is_match and first[1].dimension == second[1].dimension == target.dimension:
        yield "open", "sum"

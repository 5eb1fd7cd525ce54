"""Calculations of two steps, such as a sum and then a share.

No operands are searched for, so that an invented number does not match by chance: they are the amounts that
the hypothesis names, or else all amounts of one dimension. Markers select the operations.
"""

from collections.abc import Collection, Iterator, Sequence

from knowledge.quantities import Quantity
from recognizer.findings.arithmetic import (
    MAX_MODIFIER_DISTANCE,
    MAX_OPERANDS,
    Operand,
    Result,
    are_commensurable,
    find_factors,
    list_multipliers,
)
from recognizer.findings.pair_index import PairIndex


def compute_chained_results(
    index: PairIndex,
    terms: Sequence[Operand],
    named_ids: Collection[int],
    window: range,
    target: Quantity,
    multipliers: Sequence[Operand],
) -> Iterator[Result]:
    """Yield each result of two operations on `terms` that has the dimension of `target`.

    Args:
        index: The aligned pair.
        terms: The premise's amounts of one dimension.
        named_ids: The word ids of the premise values whose labels the hypothesis mentions.
        window: The hypothesis words that are searched for markers of operations.
        target: The hypothesis's value.
        multipliers: Other values of the hypothesis, which may scale a rate.
    """
    numbers = {word.id: value.value for word, value in terms if value.value and value.value > 0}
    if not 1 < len(numbers) == len(terms) <= MAX_OPERANDS or terms[0][1].dimension == "ratio":
        return
    markers, premise_markers = index.hypothesis_markers, index.premise_markers
    named = {i: number for i, number in numbers.items() if i in named_ids}
    whole_id = max(numbers, key=numbers.__getitem__)
    parts = {i: number for i, number in numbers.items() if i != whole_id}
    # The largest amount includes the others if the premise calls it a total, or takes parts out of it.
    has_whole = premise_markers.has_any(("whole", "sum")) and sum(parts.values()) <= numbers[whole_id]
    if target.dimension == "ratio" and markers.find("share", window):
        whole = numbers[whole_id] if has_whole else sum(numbers.values())
        if addends := [number for i, number in named.items() if i in parts or not has_whole]:
            yield Result("ratio", sum(addends) / whole, tuple(numbers))
    if not are_commensurable(terms[0][1], target):
        return
    if markers.find("remainder", window) and sum(parts.values()) <= numbers[whole_id]:
        yield Result("difference", numbers[whole_id] - sum(parts.values()), tuple(numbers))
    operands = named if len(named) > 1 else numbers
    if markers.find("average", markers.sentences[window.start]):
        yield Result("ratio", sum(operands.values()) / len(operands), tuple(operands))
    count = next((n for _, value in multipliers for n in list_multipliers(value)), 1)
    rate_ids = {
        i
        for i in operands
        if premise_markers.find("rate", premise_markers.get_window(i, MAX_MODIFIER_DISTANCE))
    }
    scaled = [number * (count if i in rate_ids else 1) for i, number in operands.items()]
    if markers.find("difference", window) and len(operands) == len(rate_ids) == 2 and count != 1:
        yield Result("difference", max(scaled) - min(scaled), tuple(operands))
    if markers.find("sum", window) and not (has_whole and whole_id in operands):
        if rate_ids and count != 1:
            yield Result("sum", sum(scaled), tuple(operands))
        for factor_id, factor in find_factors(index).items():
            yield Result("sum", sum(scaled) * factor, (*operands, factor_id))

"""A numeral with its unit: 3人, 1時間半, 時速60キロ, 3分の1, 第3回."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from knowledge.quantities.grammar import VULGAR_FRACTIONS, QuantityGrammar, Unit
from knowledge.quantities.numerals import Numeral, read_numeral
from knowledge.quantities.values import NUMBER, ORDINAL, RATIO, Parse, Reading

_SLASHED = re.compile(r"[/⁄]([1-9][0-9]{0,2})(?![0-9/])(?:st|nd|rd|th)?")
_SPEED_FACTORS = {
    "per_hour": Fraction(1, 1000),
    "per_minute": Fraction(3, 50),
    "per_second": Fraction(18, 5),
}
_FAHRENHEIT = Unit("temperature", Fraction(5, 9), Fraction(-32))
_VULGAR_FRACTION = re.compile(f"[{VULGAR_FRACTIONS}]")
_RATING_SCALES = (5, 10, 100)
_MAX_CONTEXT_LENGTH = 24
_MAX_LEADS = 2
_MAX_UNIT_LENGTH = 8
# Where a last digit may leave out its unit: 三成五, 一米八, 三块五.
_CLIPPED_DIMENSIONS = ("ratio", "length", "money")


def read_amounts(text: str, start: int, grammar: QuantityGrammar) -> Iterator[Parse]:
    """Yield every amount that begins at `start`."""
    leads: list[str] = []
    for _ in range(_MAX_LEADS):
        start, matches = grammar.leads.match_longest(text, start)
        leads += matches
    start, units = grammar.leading_units.match_longest(text, start)
    if not (numeral := read_numeral(text, start, grammar)):
        return
    for end, unit, amount in _iter_measures(text, numeral, units, bool(leads), grammar):
        unit_text = text[numeral.end : end].strip()
        if reading := _create_reading(amount, unit, leads, unit_text):
            yield Parse(end, (reading,))
        after, ordinal = grammar.marks["ordinal"].match_longest(text, end)
        if ordinal and (reading := _create_reading(amount, unit, [*leads, ORDINAL], unit_text)):
            yield Parse(after, (reading,))


def _iter_measures(
    text: str, numeral: Numeral, leading: list[Unit], has_lead: bool, grammar: QuantityGrammar
) -> Iterator[tuple[int, Unit, Numeral]]:
    """Yield each possible end offset, with the smallest unit read and the amount in that unit."""
    if leading:
        end, sizes = grammar.names["multiplier"].match_longest(text, numeral.end)
        for unit in leading:
            yield numeral.end, unit, numeral
            yield from (
                (end, unit, _transform_numeral(numeral, Fraction(0), Fraction(size))) for size in sizes
            )
        return
    if has_lead or numeral.is_standalone:
        yield numeral.end, Unit(NUMBER), numeral
        if numeral.low < 1 and _VULGAR_FRACTION.match(text, numeral.end - 1):
            yield numeral.end, Unit(RATIO), numeral
        if grammar.clipped_numerals and numeral.has_large_multiplier:
            # A price in 万 commonly omits its currency: 卖16万8.
            yield numeral.end, Unit("money"), numeral
    if fraction := _read_fraction(text, numeral, grammar):
        yield fraction.end, Unit(RATIO, fraction.multiplier), fraction
        if (
            text.startswith(("/", "⁄"), numeral.end)
            or grammar.marks["out_of"].match_longest(text, numeral.end)[1]
        ):
            # 4/5 and "4 out of 5" are also a rating of 4, and 1/2 is also the number 0.5.
            is_rating = 1 / fraction.multiplier in _RATING_SCALES
            yield fraction.end, Unit(NUMBER, Fraction(1) if is_rating else fraction.multiplier), fraction
        for end, units in grammar.units.match_all(text, fraction.end):
            yield from ((end, u._replace(scale=u.scale * fraction.multiplier), fraction) for u in units)
    after, band = grammar.marks["age_band"].match_longest(text, numeral.end)
    if band and numeral.low == numeral.high and numeral.low in range(10, 100, 10):
        yield after, Unit("age"), numeral._replace(high=numeral.low + 9)
    unit_positions = [(grammar.marks["before_unit"].match_longest(text, numeral.end)[0], numeral)]
    after, half = grammar.marks["half_before_unit"].match_longest(text, numeral.end)
    if half:
        unit_positions.append((after, _transform_numeral(numeral, Fraction(1, 2))))
    for position, amount in unit_positions:
        for end, units in grammar.units.match_all(text, position):
            for unit in units:
                yield end, unit, amount
                yield from _iter_compound_amounts(text, end, unit, amount, grammar)
    yield from _iter_split_units(text, numeral, grammar)


def _iter_split_units(
    text: str, numeral: Numeral, grammar: QuantityGrammar
) -> Iterator[tuple[int, Unit, Numeral]]:
    """Read a unit with "half" or "odd" after its first character: 一个半月, 三个多小时."""
    inner, split = grammar.marks["unit_head"].match_longest(text, numeral.end)
    if not split:
        return
    rest, half = grammar.marks["half"].match_longest(text, inner)
    amount = _transform_numeral(numeral, Fraction(1, 2))
    if not half:
        rest, meanings = grammar.numerals.match_longest(text, inner)
        if not meanings or meanings[0][0] != "odd":
            return
        amount = numeral._replace(high=numeral.high + 1, exclusive=True)
    head = text[numeral.end : inner]
    for length, units in grammar.units.match_all(head + text[rest : rest + _MAX_UNIT_LENGTH], 0):
        yield from ((rest + length - len(head), unit, amount) for unit in units)


def _transform_numeral(numeral: Numeral, addend: Fraction, factor: Fraction = Fraction(1)) -> Numeral:
    return numeral._replace(low=numeral.low * factor + addend, high=numeral.high * factor + addend)


def _read_fraction(text: str, first: Numeral, grammar: QuantityGrammar) -> Numeral | None:
    """Return the numerator, with the reciprocal of the denominator as its multiplier."""
    if first.low != first.high or not first.low:
        return None
    if slashed := _SLASHED.match(text, first.end):
        return first._replace(end=slashed.end(), multiplier=Fraction(1, int(slashed[1])))
    end, parts = grammar.names["denominator"].match_longest(text, first.end)
    if parts and first.low < int(parts[0]):
        # "The last three quarters" counts periods.
        counts = grammar.period_count.finditer(
            text, max(end - _MAX_CONTEXT_LENGTH, 0), end + _MAX_CONTEXT_LENGTH
        )
        is_count = any(count.start() < end <= count.end() for count in counts)
        return None if is_count else first._replace(end=end, multiplier=Fraction(1, int(parts[0])))
    end, marked = grammar.marks["out_of"].match_longest(text, first.end)
    if marked and (total := read_numeral(text, end, grammar)) and total.low >= first.low:
        return first._replace(end=total.end, multiplier=1 / total.low)
    end, marked = grammar.marks["fraction"].match_longest(text, first.end)
    numerator = read_numeral(text, end, grammar) if marked else None
    return numerator and numerator._replace(multiplier=1 / first.low)


def _iter_compound_amounts(
    text: str, start: int, unit: Unit, amount: Numeral, grammar: QuantityGrammar
) -> Iterator[tuple[int, Unit, Numeral]]:
    """Extend `amount` by the smaller units that follow it: 1時間半, 1時間30分, 2割5分."""
    if ":" in unit.dimension and not unit.dimension.startswith("money"):
        return
    end, half = grammar.marks["half"].match_longest(text, start)
    if half:
        yield end, unit._replace(scale=unit.scale / 2), _transform_numeral(amount, Fraction(1), Fraction(2))
    rest = read_numeral(text, grammar.marks["remainder"].match_longest(text, start)[0], grammar)
    if not rest or rest.low != rest.high:
        return
    allows_clipping = grammar.clipped_numerals and unit.dimension.startswith(_CLIPPED_DIMENSIONS)
    if (
        allows_clipping
        and rest.end == start + 1
        and rest.low < 10
        and not grammar.units.match_longest(text, rest.end)[1]
    ):
        yield (
            rest.end,
            unit._replace(scale=unit.scale / 10),
            _transform_numeral(amount, rest.low, Fraction(10)),
        )
    for end, units in (
        *grammar.units.match_all(text, rest.end),
        *grammar.subunits.match_all(text, rest.end),
    ):
        for smaller in units:
            if smaller.dimension == unit.dimension and rest.low < unit.scale / smaller.scale > 1:
                total = _transform_numeral(amount, rest.low, unit.scale / smaller.scale)
                yield end, smaller, total
                yield from _iter_compound_amounts(text, end, smaller, total, grammar)


def _create_reading(amount: Numeral, unit: Unit | None, leads: list[str], unit_text: str) -> Reading | None:
    for lead in leads:
        unit = unit and _apply_lead(unit, lead, unit_text)
    if unit is None:
        return None
    sign = -1 if "negative" in leads else 1
    low = high = _convert_to_base_units(amount.low, sign, unit)
    if amount.high != amount.low:
        low, high = sorted((low, _convert_to_base_units(amount.high, sign, unit)))
    reading = Reading(
        unit.dimension,
        low,
        high,
        value=(low + high) / 2,
        grain=float(unit.scale),
        bounded=low != high and not amount.exclusive,
    )
    if amount.exclusive:
        stated_value = low if sign > 0 else high
        return replace(reading, low_open=True, high_open=True, value=stated_value, approximate=True)
    return reading


def _convert_to_base_units(number: Fraction, sign: int, unit: Unit) -> float:
    number = number if sign > 0 else -number
    number = number + unit.zero if unit.zero else number
    return float(number if unit.scale == 1 else number * unit.scale)


def _apply_lead(unit: Unit, lead: str, unit_text: str) -> Unit | None:
    """Return `unit` as modified by a prefix such as 第 or 時速, or `None` if they are incompatible."""
    kind, _, counter = unit.dimension.partition(":")
    if lead == ORDINAL and kind != ORDINAL:
        name = counter or ("" if kind in (NUMBER, "count") else unit_text)
        return (
            Unit(f"{ORDINAL}:{name}" if name else ORDINAL) if kind in (NUMBER, "count", "duration") else None
        )
    if lead in _SPEED_FACTORS and kind != "speed":
        return Unit("speed", unit.scale * _SPEED_FACTORS[lead]) if kind == "length" else None
    if lead in ("celsius", "fahrenheit"):
        return None if kind != "temperature" else _FAHRENHEIT if lead == "fahrenheit" else unit
    return unit

"""The core of a mention, before any bound or hedge: one value, or a range between two."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from knowledge.quantities.amounts import read_amounts
from knowledge.quantities.dates import complete_end_time, read_dates
from knowledge.quantities.grammar import QuantityGrammar
from knowledge.quantities.identifiers import read_circled_numbers, read_version
from knowledge.quantities.modifiers import apply_operations
from knowledge.quantities.numerals import read_numeral
from knowledge.quantities.timeline import CENTURY, YEAR
from knowledge.quantities.values import NUMBER, TIME, Parse, Reading

# Maximum length in characters, which keeps parsing linear in the length of the text.
_MAX_CORE_LENGTH = 48


def read_cores(text: str, start: int, grammar: QuantityGrammar) -> Iterator[Parse]:
    """Yield every value or range that begins at `start`."""
    for end, readings in _read_values(text, start, grammar).items():
        yield Parse(end, readings)
        after, dash = grammar.marks["range"].match_longest(text, end)
        if dash:
            for stop, others in _read_values(text, after, grammar).items():
                yield Parse(stop, create_ranges(readings, others))
    yield from _read_elided_ranges(text, start, grammar)


def _read_values(text: str, start: int, grammar: QuantityGrammar) -> dict[int, tuple[Reading, ...]]:
    """Return the readings of each single value at `start`, by end offset."""
    start += text.startswith(" ", start)
    values: dict[int, tuple[Reading, ...]] = {}
    for end, readings in (
        *read_dates(text, start, grammar),
        *read_amounts(text, start, grammar),
        *read_circled_numbers(text, start, grammar),
    ):
        values[end] = values.get(end, ()) + readings
    if version := read_version(text, start, grammar):
        (end, readings), is_likeliest = version
        values[end] = readings + values.get(end, ()) if is_likeliest else values.get(end, ()) + readings
    for end, ((dimension, offset), *_) in grammar.relative_dates.match_all(text, start):
        values[end] = (Reading(dimension, offset, offset + 1, high_open=True),)
    for end, (meaning, *_) in grammar.phrases.match_all(text, start):
        values[end] = _read_phrase(meaning, grammar) + values.get(end, ())
    return {end: tuple(sorted(readings, key=_is_unlikely_year)) for end, readings in values.items()}


def _is_unlikely_year(reading: Reading) -> bool:
    """Return whether a year such as 5年 or 300年 is more likely a duration."""
    if reading.dimension != TIME or reading.high - reading.low != YEAR:
        return False
    year = reading.low / YEAR
    return reading.period == CENTURY or (year < 1000 and year % 50 == 0) or year > 2200


@cache
def _read_phrase(meaning: str, grammar: QuantityGrammar) -> tuple[Reading, ...]:
    """Parse a `paraphrase|operation` entry of the phrase table."""
    paraphrase, _, operation = meaning.partition("|")
    readings = next(
        parse.readings for parse in read_cores(paraphrase, 0, grammar) if parse.end == len(paraphrase)
    )
    return apply_operations(readings, [operation or "exactly"], grammar.descending)


def _read_elided_ranges(text: str, start: int, grammar: QuantityGrammar) -> Iterator[Parse]:
    """Yield ranges whose ends share a prefix or unit: 午後1〜3時, 3から5万円, 2、3日."""
    match = grammar.elided_range.search(text, start, start + _MAX_CORE_LENGTH)
    if not match:
        return
    first, second = read_numeral(match["first"], 0, grammar), read_numeral(text, match.end(), grammar)
    if not first or not second or first.end < len(match["first"]):
        return
    if match["adjacent"] and second.low / second.multiplier != first.low + 1:
        return
    head, multiplier = text[start : match.start("first")], ""
    if first.multiplier == 1 < second.multiplier and first.high * second.multiplier < second.low:
        words = (word for word in grammar.numerals.meanings if text.endswith(word, 0, second.end))
        multiplier = " " + max(words, key=len, default="")
    for length, highs in _read_values(
        head + text[match.end() : match.end() + _MAX_CORE_LENGTH], 0, grammar
    ).items():
        end = match.end() + length - len(head)
        if end >= second.end:
            expanded_text = head + match["first"] + multiplier + text[second.end : end]
            lows = _read_values(expanded_text, 0, grammar).get(len(expanded_text), ())
            spans = create_ranges(lows, highs)
            if match["adjacent"]:
                spans = tuple(sorted(spans, key=lambda span: span.dimension == TIME))
            yield Parse(end, tuple(span for span in spans if span.dimension != NUMBER or not match["weak"]))


def create_ranges(lows: tuple[Reading, ...], highs: tuple[Reading, ...]) -> tuple[Reading, ...]:
    """Return the range between each compatible pair of a reading in `lows` and a later one in `highs`."""
    pairs = [(low, high) for low in lows for high in highs if low.dimension == high.dimension]
    return tuple(filter(None, (_create_range(low, high) for low, high in pairs)))


def _create_range(first: Reading, last: Reading) -> Reading | None:
    if first.dimension == TIME:
        has_short_year = last.period == CENTURY and not first.period and not first.epoch
        last = complete_end_time(first, last)
        if has_short_year and last.low - first.low > CENTURY / 2:
            return None
    elif last.high < first.low < 0:
        first, last = last, first
    if first.dimension == "temperature" and first.grain != last.grain:
        return None
    if first.period != last.period or first.low >= last.low or first.high > last.high:
        return None
    return replace(
        first,
        high=last.high,
        high_open=last.high_open,
        value=None if first.value is None else (first.low + last.high) / 2,
        grain=min(first.grain, last.grain),
        bounded=True,
        weekday=None,
        quarter=0,
        half_day=first.half_day and last.half_day and min(first.half_day, last.half_day),
    )

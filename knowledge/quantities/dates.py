"""Dates and clock times, read as a chain of the parts that a language's table lists."""

from collections.abc import Iterator
from dataclasses import replace

from knowledge.quantities.grammar import QuantityGrammar
from knowledge.quantities.numerals import read_numeral
from knowledge.quantities.timeline import (
    CENTURY,
    DAY,
    FIELD_ORIGINS,
    FIELD_SIZES,
    FIELDS,
    HALF_DAY,
    HOUR,
    MINUTE,
    MONTH,
    QUARTER,
    YEAR,
    count_days_past_month_end,
    get_month_length,
    to_position,
)
from knowledge.quantities.values import TIME, Parse, Reading

type _Fields = dict[str, int]

# Timetables write the hours after midnight as 24 to 29.
_LIMITS = {
    "year": range(10_000), "month": range(1, 13), "day": range(1, 32), "hour": range(30),
    "minute": range(60), "second": range(60), "century": range(1, 100), "decade": range(0, 10_000, 10),
    "quarter": range(1, 5),
}  # fmt: skip
_MAX_ERA_YEAR = 200


def read_dates(text: str, start: int, grammar: QuantityGrammar) -> Iterator[Parse]:
    """Yield every date or time that begins at `start`."""
    return _extend_date(text, start, {}, grammar)


def _extend_date(
    text: str, start: int, previous_fields: _Fields, grammar: QuantityGrammar
) -> Iterator[Parse]:
    if not grammar.any_date_part.match(text, start):
        return
    for pattern in grammar.date_parts:
        match = pattern.match(text, start)
        if (
            not match
            or (part := _parse_fields(match.groupdict(), grammar)) is None
            or part.keys() & previous_fields.keys()
        ):
            continue
        if (
            grammar.dates_descend
            and _get_ranks(part)
            and _get_ranks(previous_fields)
            and _get_ranks(part)[0] < _get_ranks(previous_fields)[-1]
        ):
            continue
        fields = previous_fields | part
        if reading := _create_reading(fields):
            yield Parse(match.end(), (reading,))
        separator = grammar.date_joint.match(text, match.end())
        yield from _extend_date(text, separator.end() if separator else match.end(), fields, grammar)


def _get_ranks(fields: _Fields) -> list[int]:
    return [rank for rank, name in enumerate(FIELDS) if name in fields]


def _parse_fields(groups: dict[str, str | None], grammar: QuantityGrammar) -> _Fields | None:
    """Convert regex groups to field values. A group that is not a numeric field is a flag."""
    fields = {}
    for name, field_text in groups.items():
        if field_text is None:
            continue
        if name in grammar.names and (
            values := grammar.names[name].get(field_text) or grammar.names[name].get(field_text.title())
        ):
            fields[name] = int(values[0])
        elif name not in _LIMITS:
            fields[name] = 1
        elif (number := _parse_integer(field_text, grammar)) is not None and number in _LIMITS[name]:
            fields[name] = number
        else:
            return None
        if name == "hour" and field_text.startswith("0"):
            fields["padded"] = 1
    return fields


def _parse_integer(field_text: str, grammar: QuantityGrammar) -> int | None:
    numeral = read_numeral(field_text, 0, grammar)
    if not numeral or numeral.end < len(field_text):
        return None
    if numeral.low == numeral.high:
        return int(numeral.low)
    return int(numeral.low * 10 + numeral.high) if len(field_text) == 2 and numeral.high < 10 else None


def _create_quarter(fields: _Fields) -> Reading | None:
    """Return a quarter of a calendar year, of a fiscal year, or of an unstated year."""
    year_fields = {name: value for name, value in fields.items() if name != "quarter"}
    year = (
        _create_reading(year_fields) if year_fields else Reading(TIME, 0, YEAR, high_open=True, period=YEAR)
    )
    if year is None or year.high - year.low != YEAR:
        return None
    low = year.low + (fields["quarter"] - 1) * QUARTER
    return replace(year, low=low, high=low + QUARTER, grain=MONTH, quarter=fields["quarter"])


def _create_reading(fields: _Fields) -> Reading | None:
    if "quarter" in fields:
        return _create_quarter(fields)
    if "century" in fields or "decade" in fields:
        return None if _get_ranks(fields) else _create_year_span(fields)
    ranks = _get_ranks(fields)
    if not ranks or ranks[-1] - ranks[0] >= len(ranks) or ranks[0] > FIELDS.index("hour"):
        return None
    if ("weekday" in fields and "day" not in fields) or ("daypart" in fields and "hour" not in fields):
        return None
    year, period = _resolve_year(fields.get("year", 0), fields)
    hour, half_day = _resolve_hour(fields)
    if (
        year is None
        or hour is None
        or fields.get("day", 1) > get_month_length(0 if period else year, fields.get("month", 1))
    ):
        return None
    if ranks[0]:
        period = FIELD_SIZES[ranks[0] - 1]
    resolved_fields = fields | {"year": year, "hour": hour}
    low = to_position(
        *(resolved_fields.get(name, origin) for name, origin in zip(FIELDS, FIELD_ORIGINS, strict=True))
    )
    grain = FIELD_SIZES[ranks[-1]]
    if "fiscal" in fields:
        if grain < YEAR:
            return None
        low, grain = low + (fields["fiscal"] - 1) * MONTH, MONTH
    if "year_end" in fields:
        # 2025年3月期 is the fiscal year that ends with that month.
        if grain != MONTH:
            return None
        low += MONTH - YEAR
    # 3時 denotes the minute 3:00, so it does not include 3時半.
    width = YEAR if "fiscal" in fields or "year_end" in fields else MINUTE if grain == HOUR else grain
    return Reading(
        TIME, low, low + width, high_open=True, grain=grain, period=period, half_day=half_day,
        weekday=fields.get("weekday"), epoch=fields.get("era", 0),
    )  # fmt: skip


def _resolve_year(number: int, fields: _Fields) -> tuple[int | None, int]:
    """Return the year of the common era and its period, which is a century for a two-digit year."""
    if "bc" in fields:
        return 1 - number, 0
    if fields.get("era"):
        return (fields["era"] + number if 0 < number < _MAX_ERA_YEAR else None), 0
    return number, CENTURY if number < 100 and "era" not in fields else 0


def _create_year_span(fields: _Fields) -> Reading | None:
    """Return the reading of a century, a decade, or a decade of a century."""
    if "decade" not in fields:
        century = fields["century"]
        first = 1 - century * 100 if "bc" in fields else century * 100 - 99
        return Reading(TIME, first * YEAR, first * YEAR + CENTURY, high_open=True, grain=YEAR)
    if "century" in fields and fields["decade"] >= 100:
        return None
    year, period = _resolve_year(fields["decade"] + (fields.get("century", 1) - 1) * 100, fields)
    if year is None:
        return None
    low = (year - 9 * ("bc" in fields)) * YEAR
    return Reading(TIME, low, low + 10 * YEAR, high_open=True, grain=YEAR, period=period)


def _resolve_hour(fields: _Fields) -> tuple[int | None, str]:
    """Return the hour on the 24-hour clock, and the value of `Reading.half_day`."""
    hour = fields.get("hour", 0)
    if "daypart" not in fields:
        return hour, "unknown" if 0 < hour <= 12 and "padded" not in fields else ""
    # A part of the day is the twelve hours from the one that the table gives it.
    first = fields["daypart"]
    resolved_hour = first + (hour - first) % 12
    if hour > 12:
        return (hour if hour == resolved_hour else None), "stated"
    return (resolved_hour if resolved_hour <= 24 else resolved_hour - 24), "stated"


def complete_end_time(earlier: Reading, later: Reading) -> Reading:
    """Return `later`, the end of a range, with its omitted fields taken from `earlier`."""
    if not later.period or earlier.grain >= later.period or 0 < earlier.period < later.period:
        return later
    if later.period == CENTURY and earlier.epoch:
        return translate_time(replace(later, period=0, epoch=earlier.epoch), earlier.epoch * YEAR)
    step, half_day = later.period, later.half_day
    if half_day == "unknown" and later.period == DAY and earlier.grain <= HOUR:
        step, half_day = HALF_DAY, earlier.half_day
    distance = earlier.anchor // later.period * later.period
    while later.anchor + distance < earlier.anchor:
        distance += step
    while (
        earlier.period != MONTH and later.period == DAY and count_days_past_month_end(later.anchor + distance)
    ):
        distance += DAY
    return translate_time(
        replace(later, period=earlier.period, half_day=half_day, epoch=earlier.epoch), distance
    )


def resolve_anaphoric_time(antecedent: Reading, time: Reading, period: int) -> Reading:
    """Return `time`, which follows a word such as 同年, within the year, month or day of `antecedent`."""
    if time.period != period or not antecedent.is_finite or 0 < antecedent.period <= period:
        return time
    start = antecedent.low // period * period
    if antecedent.high > start + period:
        return time
    return translate_time(replace(time, period=antecedent.period, epoch=antecedent.epoch), start)


def translate_time(reading: Reading, distance: float) -> Reading:
    """Return `reading` moved by `distance` on the time axis."""
    return replace(reading, low=reading.low + distance, high=reading.high + distance)

"""Adding durations to times, and measuring from one time to another."""

from dataclasses import replace
from datetime import datetime, timedelta
from math import copysign, inf, isfinite

from knowledge.quantities.dates import complete_end_time
from knowledge.quantities.timeline import (
    DAY,
    HOUR,
    MEAN_MONTH,
    MINUTE,
    MONTH,
    YEAR,
    count_days_past_month_end,
    to_fields,
    to_position,
)
from knowledge.quantities.values import DURATION, OFFSET, TIME, Quantity, Reading

# The calendar repeats every 400 years, so any date maps to a year that `datetime` supports.
_CYCLE = 400 * YEAR
_CYCLE_SECONDS = 146_097 * DAY
_ORIGIN = datetime(400, 1, 1)
# Above this, a float has a resolution of more than one second.
_MAX_POSITION = 2**52


def shift(time: Quantity, duration: Quantity, sign: int) -> Quantity | None:
    """Add a duration to a time, or subtract it.

    Args:
        time: A date or clock time.
        duration: A duration, or a signed offset such as 3日前. If it is bounded, so is the result.
        sign: 1 to add, -1 to subtract.

    Returns:
        The shifted time; `None` if a dimension is wrong or the result is over 10⁸ years away.
    """
    start, length = time.get_reading(TIME), duration.get_reading(DURATION) or duration.get_reading(OFFSET)
    if not start or not length:
        return None
    lower_bound = max(length.low, 0) if length.dimension == DURATION else length.low
    min_seconds, max_seconds = sorted((lower_bound * sign, length.high * sign))
    low = _add_seconds(start.low, min_seconds, start, length)
    high = _add_seconds(start.high - 1, max_seconds, start, length) + 1
    ends = [abs(end) for end in (low, high) if isfinite(end)]
    if not ends or max(ends) >= _MAX_POSITION:
        return None
    grain = next(
        size
        for size in (YEAR, MONTH, DAY, HOUR, MINUTE, 1)
        if size <= start.grain and _is_aligned(size, low, high)
    )
    return Quantity(
        (
            replace(
                start,
                low=low,
                high=high,
                low_open=low == -inf,
                grain=grain,
                weekday=None,
                bounded=start.bounded or length.bounded,
                approximate=start.approximate or length.approximate,
            ),
        )
    )


def between(start: Quantity, end: Quantity) -> Quantity | None:
    """Return the duration between two times, at their granularity: 2018年 to 2020年 is two years.

    Args:
        start: The earlier time.
        end: The later time.

    Returns:
        The duration, or `None` unless both are exact times and `start` is not after `end`.
    """
    first, last = start.get_reading(TIME), end.get_reading(TIME)
    if not first or not last or first.bounded or last.bounded or first.approximate or last.approximate:
        return None
    if first.period != last.period:
        last = complete_end_time(first, last)
    if first.period != last.period or last.low < first.low or len({_get_width(first), _get_width(last)}) > 1:
        return None
    if first.grain >= MONTH:
        seconds, grain = (last.low - first.low) / MONTH * MEAN_MONTH, first.grain / MONTH * MEAN_MONTH
    else:
        seconds, grain = (
            _to_real_seconds(last.low, last) - _to_real_seconds(first.low, first),
            min(first.grain, last.grain),
        )
    return Quantity((Reading(DURATION, seconds, seconds, value=seconds, grain=grain),))


def _get_width(time: Reading) -> float:
    return max(time.high - time.low, MINUTE)


def _is_aligned(size: int, low: float, high: float) -> bool:
    return all(end % size == 0 for end in (low, high if size > HOUR else low) if isfinite(end))


def _add_seconds(position: float, seconds: float, time: Reading, length: Reading) -> float:
    if not isfinite(position) or not isfinite(seconds):
        return position if not isfinite(position) else copysign(inf, seconds)
    if length.grain % MEAN_MONTH == 0 and seconds % MEAN_MONTH == 0:
        position += seconds // MEAN_MONTH * MONTH
        return position - (count_days_past_month_end(position) * DAY if time.grain < MONTH else 0)
    if 0 < time.period <= MONTH:
        return position + round(seconds)
    cycles, rest = divmod(round(_to_real_seconds(position, time) + seconds), _CYCLE_SECONDS)
    year, *others = (_ORIGIN + timedelta(seconds=rest)).timetuple()[:6]
    return cycles * _CYCLE + to_position(year - _ORIGIN.year, *others) - _get_placeholder_year(time)


def _get_placeholder_year(time: Reading) -> int:
    """Return the offset that puts a date without a year in a common year, unless it is 29 February."""
    return YEAR if time.period == YEAR and to_fields(time.anchor)[1:3] != (2, 29) else 0


def _to_real_seconds(position: float, time: Reading) -> float:
    """Convert an axis position to real seconds since the start of year 0."""
    position += _get_placeholder_year(time)
    cycles, rest = divmod(position - count_days_past_month_end(position) * DAY, _CYCLE)
    year, month, day, hour, minute, second = to_fields(rest)
    moment = datetime(year + _ORIGIN.year, month, day, hour, minute, second)
    return cycles * _CYCLE_SECONDS + (moment - _ORIGIN).total_seconds()

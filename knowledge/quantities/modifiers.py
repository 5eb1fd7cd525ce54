"""Operations that bounds, hedges and part words apply to an interval. The tables refer to them by name."""

from dataclasses import replace
from fractions import Fraction
from math import inf

from knowledge.quantities.numerals import get_last_place_value
from knowledge.quantities.timeline import DAY, HOUR, MINUTE, MONTH, YEAR, count_days_past_month_end
from knowledge.quantities.values import DURATION, OFFSET, RELATIVE, TIME, VERSION, Reading

# Whether each bound is a lower one, and whether it includes the stated value.
_AMOUNT_BOUNDS = {
    "at_least": (True, True), "above": (True, False), "at_most": (False, True), "below": (False, False),
    "within": (False, True),
}  # fmt: skip
_TIME_BOUNDS = {
    "since": (True, True),
    "after": (True, False),
    "until": (False, True),
    "before": (False, False),
}
# How far below and above the stated value each hedge reaches, in units of its tolerance.
_HEDGES = {"about": (1, 1), "nearly": (1, 0), "just_over": (0, 1), "odd": (0, 1)}
_TIME_HEDGES = {"around": (1, 1), "shortly_before": (1, 0), "shortly_after": (0, 1)}
_TIME_TOLERANCES = {1: 5, MINUTE: 5 * MINUTE, HOUR: 20 * MINUTE, DAY: 2 * DAY, MONTH: MONTH, YEAR: 2 * YEAR}
OFFSET_OPERATIONS = ("ago", "later")
MAX_TOLERANCE_RATIO = 0.1
_MIN_TOLERANCE_RATIO = 0.02


def apply_operations(
    readings: tuple[Reading, ...], operations: list[str], descending: frozenset[str]
) -> tuple[Reading, ...]:
    """Apply each operation to each compatible reading. Earlier operations give likelier readings."""
    results = (
        _apply_operation(reading, name, reading.dimension in descending)
        for name in operations
        for reading in readings
    )
    return tuple(filter(None, results))


def _apply_operation(reading: Reading, operation: str, descending: bool) -> Reading | None:
    if operation.startswith("part "):
        return _select_part(reading, *map(Fraction, operation.split()[1:]))
    if operation == "period":
        return replace(reading, bounded=False) if reading.dimension == TIME else None
    if reading.dimension == TIME:
        return _apply_to_time(reading, operation)
    if reading.kind in (RELATIVE, VERSION):
        bounds = _TIME_BOUNDS | _AMOUNT_BOUNDS if reading.kind == VERSION else _TIME_BOUNDS
        if operation in bounds:
            return _apply_bound(reading, *bounds[operation])
        return reading if operation == "exactly" else None
    if operation in _AMOUNT_BOUNDS:
        lower, inclusive = _AMOUNT_BOUNDS[operation]
        # 3位以上 is the first three places, and so is 3位以内.
        return _apply_bound(reading, lower != (descending and operation != "within"), inclusive)
    if operation in _HEDGES:
        return _apply_hedge(reading, operation)
    if operation in OFFSET_OPERATIONS and reading.dimension == DURATION and reading.high > 0:
        return _convert_to_offset(reading, operation)
    if operation == "band" and reading.low == reading.high and reading.low > 0:
        return replace(
            reading,
            high=round_significant(reading.low + get_precision(reading)),
            high_open=True,
            bounded=True,
        )
    return reading if operation == "exactly" else None


def _apply_to_time(time: Reading, operation: str) -> Reading | None:
    if operation in _TIME_BOUNDS:
        return _apply_bound(time, *_TIME_BOUNDS[operation])
    if operation in _TIME_HEDGES and time.is_finite and (operation == "around" or time.grain <= HOUR):
        tolerance = _TIME_TOLERANCES[int(time.grain)]
        below, above = _TIME_HEDGES[operation]
        low = time.low - tolerance if below else time.high
        high = time.high + tolerance if above else time.low
        return replace(
            time,
            low=low,
            high=high,
            grain=MINUTE if time.grain == HOUR else time.grain,
            approximate=True,
            quarter=0,
        )
    if operation == "band" and time.grain == HOUR and time.is_finite:
        return replace(time, high=time.low + HOUR, grain=MINUTE, bounded=True)
    if operation == "last_day" and time.high - time.low == MONTH and time.grain == MONTH:
        high = time.high - count_days_past_month_end(time.high - 1) * DAY
        return replace(time, low=high - DAY, high=high, grain=DAY)
    return time if operation == "exactly" else None


def _apply_bound(reading: Reading, lower: bool, inclusive: bool) -> Reading:
    if not reading.is_finite:
        return reading
    if reading.quarter:
        reading = replace(reading, quarter=0)
    if reading.approximate and reading.value is not None:
        reading = replace(reading, low=reading.value, high=reading.value, low_open=False, high_open=False)
    if not inclusive and reading.bounded and lower and reading.dimension != TIME:
        # 数十人を超える only states that the lower end of the vague range is exceeded.
        return replace(reading, high=inf, low_open=True, high_open=True)
    if lower:
        low, low_open = (
            (reading.low, reading.low_open) if inclusive else (reading.high, not reading.high_open)
        )
        return replace(reading, low=low, low_open=low_open, high=inf, high_open=True, bounded=True)
    high, high_open = (reading.high, reading.high_open) if inclusive else (reading.low, not reading.low_open)
    return replace(reading, low=-inf, low_open=True, high=high, high_open=high_open, bounded=True)


def round_significant(number: float) -> float:
    """Round to 15 significant digits, which removes binary floating-point error from 0.3 + 0.1."""
    return float(f"{number:.15g}")


def get_precision(reading: Reading) -> float:
    """Return the place value of the last significant digit of `reading.low`, in base units."""
    return float(get_last_place_value(float(f"{reading.low / reading.grain:.12g}"))) * reading.grain


def _apply_hedge(reading: Reading, operation: str) -> Reading:
    """Widen a value by a tolerance that grows with its roundness: 200 for 約2,000, 40 for 約1,980."""
    if reading.low != reading.high:
        return replace(reading, approximate=True)
    size, precision = abs(reading.low), get_precision(reading)
    if operation == "odd":
        tolerance = min(precision, size / 2)
    else:
        tolerance = min(max(precision / 2, size * _MIN_TOLERANCE_RATIO), size * MAX_TOLERANCE_RATIO)
    tolerance = tolerance or reading.grain / 2
    below, above = _HEDGES[operation][:: -1 if reading.low < 0 else 1]
    return replace(
        reading,
        low=round_significant(reading.low - below * tolerance),
        high=round_significant(reading.high + above * tolerance),
        low_open=not below,
        high_open=not above or operation == "odd",
        approximate=True,
    )


def _convert_to_offset(duration: Reading, operation: str) -> Reading:
    offset = replace(duration, dimension=OFFSET, low=max(duration.low, 0))
    if operation == "later":
        return offset
    return replace(
        offset, low=-offset.high, high=-offset.low, low_open=offset.high_open, high_open=offset.low_open,
        value=offset.value and -offset.value,
    )  # fmt: skip


def _select_part(reading: Reading, start: Fraction, stop: Fraction) -> Reading | None:
    """Return a part of a month, year, decade, century or age band: 4月上旬, 20代後半."""
    if not reading.is_finite or reading.approximate:
        return None
    if reading.kind == RELATIVE and reading.high - reading.low == 1:
        return replace(reading, low=reading.low + float(start), high=reading.low + float(stop))
    width = int(reading.high - reading.low)
    if reading.dimension == "age" and width == 9:
        return replace(reading, low=reading.low + int(start * 10), high=reading.low + int(stop * 10) - 1)
    if reading.dimension != TIME or width < MONTH or reading.bounded:
        return None
    grain = DAY if width < YEAR else MONTH if width < 10 * YEAR else YEAR
    # Rounding days down makes the thirds of a month equal to 上旬, 中旬 and 下旬.
    to_integer = int if grain == DAY else round
    low, high = (reading.low + to_integer(ratio * width / grain) * grain for ratio in (start, stop))
    return replace(reading, low=low, high=high, grain=grain, quarter=0) if low < high else None

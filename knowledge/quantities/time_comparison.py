"""Compares dates, clock times and relative dates."""

from knowledge.quantities.dates import translate_time
from knowledge.quantities.timeline import DAY, HALF_DAY, HOUR, QUARTER, YEAR
from knowledge.quantities.values import RELATIVE_UNITS, Reading
from knowledge.types import Relation

_MAX_CLOCK_DISTANCE = 4 * HOUR
_INCLUDED = (Relation.EQUAL, Relation.NARROWER)


def compare_times(first: Reading, second: Reading) -> Relation:
    """Return the relation of two readings of the dimension `time`."""
    if first.quarter and second.quarter:
        return _compare_dates(_to_calendar_quarter(first), _to_calendar_quarter(second))
    if any(reading.quarter and reading.period == YEAR for reading in (first, second)):
        # A quarter without a year may belong to a fiscal year, so it excludes no month.
        relation = _compare_dates(first, second)
        return Relation.UNRELATED if relation.conflicts else relation
    if {first.half_day, second.half_day} != {"stated", "unknown"}:
        return _compare_dates(first, second)
    if first.half_day == "unknown":
        return compare_times(second, first).converse
    # 3時 may be either 午前3時 or 午後3時.
    other = translate_time(second, HALF_DAY if second.anchor % DAY < HALF_DAY else -HALF_DAY)
    halves = [second, other]
    if not second.is_finite:
        # A bound is read in the half that puts it near the other time, and otherwise as written.
        near = [half for half in halves if abs(half.anchor % DAY - first.anchor % DAY) <= _MAX_CLOCK_DISTANCE]
        halves = near or [second]
    relations = [_compare_dates(first, half) for half in halves]
    if any(relation in _INCLUDED for relation in relations):
        return Relation.NARROWER
    return Relation.ALTERNATIVE if all(relation.conflicts for relation in relations) else Relation.UNRELATED


def _compare_dates(first: Reading, second: Reading) -> Relation:
    if first.period == second.period:
        relation = _compare_periodic(first, second)
    elif second.period == 0 or 0 < first.period < second.period:
        return _compare_dates(second, first).converse
    elif first.grain >= second.period or (first.is_finite and first.high - first.low >= second.period):
        return Relation.UNRELATED
    else:
        # Only the fields that both state are compared; the first is more specific, so it cannot be broader.
        relation = _compare_periodic(
            translate_time(first, -(first.anchor // second.period * second.period)), second
        )
        if not relation.conflicts:
            relation = Relation.NARROWER if relation in _INCLUDED else Relation.UNRELATED
    weekdays = {first.weekday, second.weekday} - {None}
    return Relation.ALTERNATIVE if len(weekdays) == 2 and first.is_finite and second.is_finite else relation


def _compare_periodic(first: Reading, second: Reading) -> Relation:
    """Compare intervals modulo their period, so that 22時〜2時 includes 1時."""
    offsets = (
        (0, second.period, -second.period) if second.period and first.is_finite and second.is_finite else (0,)
    )
    relations = (first.compare_intervals(translate_time(second, offset)) for offset in offsets)
    relation = next((relation for relation in relations if not relation.conflicts), Relation.ALTERNATIVE)
    if first.is_range and second.is_range and relation in (Relation.NARROWER, Relation.BROADER):
        # A time range states when something starts and ends, so 9時〜17時 does not entail 9時〜22時.
        return Relation.UNRELATED
    return relation


def _to_calendar_quarter(reading: Reading) -> Reading:
    """Move a quarter of a fiscal year to the quarter with the same number in the calendar year."""
    return translate_time(reading, -((reading.anchor - (reading.quarter - 1) * QUARTER) % YEAR))


def compare_relative_dates(first: Reading, second: Reading) -> Relation:
    """Compare two dates that are relative to the same, unknown, present."""
    if first.dimension == second.dimension:
        return first.compare_intervals(second)
    if not (first.is_finite and second.is_finite):
        return Relation.UNRELATED
    finer, coarser = sorted((first, second), key=lambda reading: RELATIVE_UNITS[reading.dimension])
    if RELATIVE_UNITS[finer.dimension] == RELATIVE_UNITS[coarser.dimension]:
        return Relation.ALTERNATIVE if first.compare_intervals(second).conflicts else Relation.UNRELATED
    # 来週 and 来月 are alternatives, whereas 来週 may or may not be in 今月.
    if not 0 <= coarser.low < 1:
        return Relation.ALTERNATIVE
    if 0 <= finer.low < finer.high <= 1 and (coarser.low, coarser.high) == (0, 1):
        return Relation.NARROWER if finer is first else Relation.BROADER
    return Relation.UNRELATED

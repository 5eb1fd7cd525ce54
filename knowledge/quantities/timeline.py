"""The time axis for dates: a position is a count of seconds, with 31 days in every month.

With a fixed month length, the day of the month and the time of day are remainders of the position.
"""

from calendar import monthrange

MINUTE = 60
HOUR = 60 * MINUTE
HALF_DAY = 12 * HOUR
DAY = 24 * HOUR
MONTH = 31 * DAY
QUARTER = 3 * MONTH
YEAR = 12 * MONTH
CENTURY = 100 * YEAR

FIELDS = ("year", "month", "day", "hour", "minute", "second")
FIELD_SIZES = (YEAR, MONTH, DAY, HOUR, MINUTE, 1)
FIELD_ORIGINS = (0, 1, 1, 0, 0, 0)

# Durations are in real seconds; their month is a twelfth of 365 days.
MEAN_MONTH = 365 * DAY // 12


def to_fields(position: float) -> tuple[int, ...]:
    """Return the year, month, day, hour, minute and second of `position`."""
    fields, remainder = [], int(position)
    for size, origin in zip(FIELD_SIZES, FIELD_ORIGINS, strict=True):
        count, remainder = divmod(remainder, size)
        fields.append(count + origin)
    return tuple(fields)


def to_position(*fields: int) -> int:
    """Invert `to_fields`. Omitted trailing fields take their minimum value."""
    scales = zip(fields, FIELD_ORIGINS, FIELD_SIZES, strict=False)
    return sum((field - origin) * size for field, origin, size in scales)


def get_month_length(year: int, month: int) -> int:
    """Return the number of days in a month. Year 0, used for an unstated year, is a leap year."""
    return monthrange(year % 400 + 400, month)[1]


def count_days_past_month_end(position: float) -> int:
    """Return by how many days `position` exceeds the real length of its month."""
    year, month, day, *_ = to_fields(position)
    return max(0, day - get_month_length(year, month))

"""Value types: a quantity is one or more intervals, each with a dimension."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from math import inf, isfinite
from typing import Any, NamedTuple

from knowledge.quantities.timeline import DAY, FIELD_SIZES, FIELDS, MEAN_MONTH, MINUTE, YEAR, to_fields
from knowledge.types import Relation

TIME = "time"
DURATION = "duration"
OFFSET = "offset"
NUMBER = "number"
ORDINAL = "ordinal"
RATIO = "ratio"
RELATIVE = "relative"
VERSION = "version"

# A version is encoded as the sum of its major, minor and patch numbers times these place values.
VERSION_PLACES = (1_000_000, 1_000, 1)
# The calendar units of relative dates such as 来月, with their durations in seconds.
RELATIVE_UNITS = {
    "relative:day": DAY, "relative:week": 7 * DAY, "relative:month": MEAN_MONTH,
    "relative:quarter": 3 * MEAN_MONTH, "relative:year": 12 * MEAN_MONTH,
    "relative:fiscal_year": 12 * MEAN_MONTH,
}  # fmt: skip

_BASE_UNITS = {
    DURATION: "s", OFFSET: "s", "length": "m", "mass": "g", "area": "m2", "volume": "l",
    "speed": "km/h", "temperature": "°C", "data": "B", "power": "W", "energy": "J",
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Reading:
    """One interpretation of a quantity: an interval in base units, or on the time axis."""

    dimension: str
    low: float
    high: float
    low_open: bool = False
    high_open: bool = False
    value: float | None = None
    """The number as stated, before any bound widened it."""
    grain: float = 1
    """The size of the smallest unit written."""
    bounded: bool = False
    approximate: bool = False
    period: int = 0
    """How often a time recurs: a year for 4月1日, a day for 15時, and 0 when its year is stated."""
    half_day: str = ""
    """`stated` for 午後3時 and `unknown` for 3時; empty on the 24-hour clock."""
    weekday: int | None = None
    epoch: int = 0
    """The year before the first of the era that the date was written in."""
    quarter: int = 0
    """The number of the quarter that a time denotes, in a calendar or fiscal year; otherwise 0."""
    enclosing: bool = False
    """Whether this is the whole range of which the mention is one end, as in "from 9 am to 5 pm"."""

    @property
    def kind(self) -> str:
        """The dimension without its counter or currency."""
        return self.dimension.partition(":")[0]

    @property
    def is_finite(self) -> bool:
        return isfinite(self.low) and isfinite(self.high)

    @property
    def anchor(self) -> float:
        """A finite point in the interval."""
        return self.low if isfinite(self.low) else self.high - (self.dimension == TIME)

    @property
    def is_range(self) -> bool:
        """Whether this has two stated ends."""
        return self.bounded and self.is_finite

    def has_other_currency(self, other: Reading) -> bool:
        """Return whether both readings state a currency, and the currencies differ."""
        return self.dimension != other.dimension and all(
            r.dimension.startswith("money:") for r in (self, other)
        )

    def compare_intervals(self, other: Reading) -> Relation:
        """Return the set relation of the two intervals, ignoring their dimensions."""
        # As tuples, an open end sorts just inside the closed end of the same value.
        low, high = (self.low, int(self.low_open)), (self.high, -self.high_open)
        other_low, other_high = (other.low, int(other.low_open)), (other.high, -other.high_open)
        if high < other_low or other_high < low:
            return Relation.ALTERNATIVE
        is_subset, is_superset = (
            other_low <= low and high <= other_high,
            low <= other_low and other_high <= high,
        )
        if is_subset:
            return Relation.EQUAL if is_superset else Relation.NARROWER
        return Relation.BROADER if is_superset else Relation.UNRELATED

    def list_keys(self) -> list[str]:
        """Return index keys that do not depend on notation: the stated numbers, or the fields of a time."""
        if self.dimension != TIME:
            numbers = (self.low, self.high) if self.is_range else (self.value,)
            return [f"{number:.9g}" for number in numbers if number is not None]
        # A clock time always has its minute, and may omit its half of the day.
        grain = MINUTE if self.grain < DAY else min(self.grain, YEAR)
        return [
            f"{name} {field % 12 if name == 'hour' else field}"
            for end in ((self.low, self.high - 1) if self.is_range else (self.anchor,))
            for name, field, size in zip(FIELDS, to_fields(end), FIELD_SIZES, strict=True)
            if grain <= size < (self.period or inf)
        ]

    def __str__(self) -> str:
        if self.dimension in (TIME, VERSION):
            format_end = self._format_date if self.dimension == TIME else self._format_version
            low, high = (format_end(end) if isfinite(end) else "" for end in (self.low, self.high - 1))
            return f"{self.dimension} {low}" if low == high else f"{self.dimension} {low}..{high}"
        low, high = f"{self.low:.15g}", f"{self.high:.15g}"
        interval = f"{'[('[self.low_open]}{low}, {high}{'])'[self.high_open]}"
        unit = _BASE_UNITS.get(self.dimension, "")
        return f"{self.dimension} {low if low == high else interval} {unit}".rstrip()

    def _format_version(self, position: float) -> str:
        return ".".join(str(int(position) // size % 1000) for size in VERSION_PLACES if size >= self.grain)

    def _format_date(self, position: float) -> str:
        parts = [
            f"{separator}{field:02}" if not self.period or size < self.period else f"{separator}XX"
            for separator, field, size in zip(("", *"--T::"), to_fields(position), FIELD_SIZES, strict=True)
            if size >= min(self.grain, FIELD_SIZES[0])
        ]
        text = "".join(parts)
        return text.removeprefix("XX-XX-XXT") + (":00" if len(parts) == 4 else "")


@dataclass(frozen=True, slots=True)
class Quantity:
    """An amount or a time, with all its readings in descending order of likelihood."""

    readings: tuple[Reading, ...]

    @property
    def dimension(self) -> str:
        """What is measured, such as `length`, `money:JPY`, `count:人` or `time`."""
        return self.readings[0].dimension

    @property
    def is_time(self) -> bool:
        """Whether this is a calendar date, a clock time or a relative date."""
        return self.readings[0].kind in (TIME, RELATIVE)

    @property
    def own_readings(self) -> tuple[Reading, ...]:
        """The readings of the mention itself, without an enclosing range."""
        return tuple(reading for reading in self.readings if not reading.enclosing)

    @property
    def is_bounded(self) -> bool:
        """Whether this is a bound or a range, as opposed to a single value."""
        return self.readings[0].bounded

    @property
    def approximate(self) -> bool:
        """Whether the value has a hedge such as "about"."""
        return self.readings[0].approximate

    @property
    def value(self) -> float | None:
        """The stated number in base units, or the middle of a range; `None` for a time."""
        return self.readings[0].value

    def get_reading(self, dimension: str) -> Reading | None:
        """Return the first reading that has `dimension`, or `None`."""
        return next((reading for reading in self.readings if reading.dimension == dimension), None)

    def to_dict(self) -> dict[str, Any]:
        """Return JSON values. Infinite bounds, and unset `quarter` and `enclosing` fields, are omitted."""
        return {
            "readings": [
                {
                    name: value
                    for name, value in asdict(reading).items()
                    if value not in (inf, -inf) and (value or name not in ("quarter", "enclosing"))
                }
                for reading in self.readings
            ]
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Quantity:
        """Restore a quantity from the output of `to_dict`."""
        infinite_bounds: dict[str, Any] = {"low": -inf, "high": inf}
        return cls(tuple(Reading(**(infinite_bounds | reading)) for reading in data["readings"]))

    def __str__(self) -> str:
        return " or ".join(map(str, self.own_readings))


class Mention(NamedTuple):
    """A quantity and its character offsets in the sentence."""

    start: int
    end: int
    quantity: Quantity


class Parse(NamedTuple):
    """The readings of the text from a given offset up to `end`."""

    end: int
    readings: tuple[Reading, ...]

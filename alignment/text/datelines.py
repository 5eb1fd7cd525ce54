"""The day on which a document was written, and the calendar dates that its relative dates then mean."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from alignment.text.language_detection import detect_document_language
from alignment.text.segment import Segment, concatenate_segments
from alignment.text.wording import get_pattern, get_wording
from knowledge.quantities import find_quantities
from knowledge.quantities.timeline import to_fields

_FULL_DATE = re.compile(
    r"(?:19|20)\d\d(?:年\d\d?月\d\d?日|[/-]\d\d?[/-]\d\d?)"
    r"|(?:[A-Z][a-z]{2,8}\.? \d\d?,?|\d\d? [A-Z][a-z]{2,8}) (?:19|20)\d\d"
)
_DATELINE = re.compile(get_pattern("dateline"))
_JOINT = re.compile(r"[ (の]*")


class Dateline(NamedTuple):
    """The day of writing, and the language of the text that follows it."""

    today: date
    language: str


def find_dateline(text: str, language: str | None) -> Dateline | None:
    """Return the date that a sentence gives as the day of writing, as in "Posted 9 October 2025"."""
    if not (match := _FULL_DATE.search(text)):
        return None
    if not _DATELINE.search(f"{text[: match.start()]}@{text[match.end() :]}"):
        return None
    language = language or detect_document_language(text) or "ja"
    try:
        (mention,) = find_quantities(match[0], language)
        today = date(*to_fields(mention.quantity.readings[0].anchor)[:3])
    except ValueError:  # The match is not one valid date.
        return None
    return Dateline(today, language)


def add_calendar_dates(sentence: Segment, dateline: Dateline) -> Segment:
    """Return `sentence` with a calendar date in parentheses after each relative day, month and year."""
    today, language = dateline
    formats, next_start = get_wording(language)["date_formats"], 0
    for start, end, quantity in reversed(find_quantities(sentence.text, language)):
        reading = quantity.readings[0]
        kind, _, unit = reading.dimension.partition(":")
        # The relative part of 去年4月 or "yesterday (May 3)" is not a date of its own.
        is_whole = reading.high - reading.low == 1 and not (
            next_start and _JOINT.fullmatch(sentence.text, end, next_start)
        )
        next_start = start if quantity.is_time else next_start
        if kind == "relative" and unit in formats and is_whole:
            text = formats[unit].format(_shift_date(today, unit, int(reading.low)))
            insertion = f" ({text})" if language == "en" else f"({text})"
            parts = sentence.cut(0, end), insertion, sentence.cut(end, len(sentence.text))
            joined = concatenate_segments(parts)
            sentence = sentence._replace(
                text=joined.text, starts=joined.starts, ends=joined.ends, source_span=sentence.span
            )
    return sentence


def _shift_date(today: date, unit: str, offset: int) -> date:
    if unit == "day":
        return today + timedelta(offset)
    year, month = divmod(12 * today.year + today.month - 1 + offset * (12 if unit == "year" else 1), 12)
    return date(year, month + 1, 1)

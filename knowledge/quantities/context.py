"""Completes a mention from the preceding ones: ranges, omitted date fields and anaphors."""

import re
from collections.abc import Iterator
from dataclasses import replace
from math import inf

from knowledge.quantities.dates import complete_end_time, resolve_anaphoric_time
from knowledge.quantities.grammar import QuantityGrammar
from knowledge.quantities.ranges import create_ranges, read_cores
from knowledge.quantities.timeline import DAY, MONTH, YEAR
from knowledge.quantities.values import NUMBER, TIME, Mention, Quantity, Reading

_ANAPHOR_PERIODS = {"year": YEAR, "month": MONTH, "day": DAY}
_MAX_ANAPHOR_LENGTH = 3
_MAX_ANTECEDENT_DISTANCE = 16
_FIGURE = re.compile(r"[0-9][0-9,.]*")


def append_mention(mentions: list[Mention], mention: Mention, text: str, grammar: QuantityGrammar) -> None:
    """Append `mention`, after completing it from the previous mentions or merging it with the last."""
    if not mentions:
        mentions.append(mention)
        return
    last = mentions[-1]
    readings = _resolve_anaphor(mentions, mention, text, grammar)
    continues = grammar.continuation.fullmatch(text, last.end, mention.start)
    joins_bounds = grammar.bound_joint.fullmatch(text, last.end, mention.start)
    if continues:
        last = _inherit_unit(last, mention, text, grammar)
    earlier = last.quantity.get_reading(TIME)
    if earlier and (continues or (joins_bounds and earlier.high == inf)):
        readings = tuple(complete_end_time(earlier, r) if r.dimension == TIME else r for r in readings)
    if joins_bounds and (joined := tuple(_join_bounds(last.quantity.own_readings, readings))):
        mentions[-1] = Mention(last.start, mention.end, Quantity(joined))
        return
    if continues and not last.quantity.is_bounded and not readings[0].bounded:
        # The two ends remain separate mentions, since "from 3 to 5" may be a change and not a range.
        ranges = tuple(
            replace(r, enclosing=True) for r in create_ranges(last.quantity.own_readings, readings)
        )
        last = last._replace(quantity=Quantity(last.quantity.own_readings + ranges))
        readings += ranges
    mentions[-1:] = last, mention._replace(quantity=Quantity(readings))


def _resolve_anaphor(
    mentions: list[Mention], mention: Mention, text: str, grammar: QuantityGrammar
) -> tuple[Reading, ...]:
    """Return the readings of `mention`, with the year, month or day that 同年, 同月 or 同日 refers to."""
    readings = mention.quantity.readings
    anaphor = grammar.anaphor.search(text, max(mention.start - _MAX_ANAPHOR_LENGTH, 0), mention.start)
    if not anaphor or not anaphor.lastgroup:
        return readings
    for previous in reversed(mentions[-_MAX_ANTECEDENT_DISTANCE:]):
        if previous.quantity.is_time:
            antecedent, period = previous.quantity.readings[0], _ANAPHOR_PERIODS[anaphor.lastgroup]
            if antecedent.dimension == TIME:
                return tuple(resolve_anaphoric_time(antecedent, reading, period) for reading in readings)
            break
    return readings


def _inherit_unit(first: Mention, second: Mention, text: str, grammar: QuantityGrammar) -> Mention:
    """Return `first`, a bare figure, with the unit and multiplier of `second`: from 3 to 5 km."""
    figure = _FIGURE.match(text, second.start, second.end)
    limit = second.quantity.value
    if (
        not figure
        or limit is None
        or first.quantity.dimension != NUMBER
        or not _FIGURE.fullmatch(text, first.start, first.end)
    ):
        return first
    expanded_text = text[first.start : first.end] + text[figure.end() : second.end]
    for end, readings in read_cores(expanded_text, 0, grammar):
        # In "from 800 to 1.2 million", the multiplier is not shared.
        if end == len(expanded_text) and readings and abs(readings[0].value or 0) <= 10 * abs(limit):
            return first._replace(quantity=Quantity(readings))
    return first


def _join_bounds(lowers: tuple[Reading, ...], uppers: tuple[Reading, ...]) -> Iterator[Reading]:
    """Join a lower bound and the following upper bound into one range: 18歳以上65歳未満."""
    for lower in lowers:
        for upper in uppers:
            is_comparable = (lower.dimension, lower.period) == (upper.dimension, upper.period)
            if is_comparable and lower.high == inf and upper.low == -inf and lower.low < upper.high:
                middle = None if lower.value is None else (lower.low + upper.high) / 2
                yield replace(lower, high=upper.high, high_open=upper.high_open, value=middle)

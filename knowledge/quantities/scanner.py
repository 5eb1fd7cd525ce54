"""Finds the quantities of a sentence, each with the bounds and hedges around it."""

import re
from collections.abc import Collection, Iterator

from knowledge.quantities.context import append_mention
from knowledge.quantities.grammar import QuantityGrammar, load_grammar
from knowledge.quantities.modifiers import OFFSET_OPERATIONS, apply_operations
from knowledge.quantities.ranges import read_cores
from knowledge.quantities.values import NUMBER, ORDINAL, TIME, VERSION, Mention, Parse, Quantity, Reading

# Telephone numbers, IP addresses and similar identifiers, unless they parse as a date or version.
_CODE = re.compile(
    r"(?![0-9]\.[0-9]+/(?:5|10)(?![-./:]?[0-9]))[0-9]+(?:[-./:][0-9]+){2,}|0[0-9]+-[0-9]+|[0-9]{24,}"
)
# An offset inside a Latin word or a figure: A4, 3D, 1.5.
_INSIDE_WORD = re.compile(r"(?<=[0-9A-Za-z])[0-9A-Za-z]|(?<=[0-9])\.[0-9]|(?<=[0-9]\.)[0-9]")
# A hyphen after a Latin word or a figure is no minus sign, and COVID-19 counts nothing.
_AFTER_NAME = re.compile(r"(?<=[0-9A-Za-z])-|(?<=[A-Z]-)[0-9]")
# Signs that are neither bounds nor range dashes: arrowheads, and the zone of an ISO 8601 timestamp.
_NON_OPERATOR = re.compile(r"(?<=[-=>])>|(?<=<)<|(?<=T[0-9]{2}:[0-9]{2}:[0-9]{2})(?:[-+][0-9:]{4,5}|Z)")
_ANGLE_BRACKETS = re.compile(r"<([^<>]{1,60})>(?!=? ?[-$¥€£]?[0-9])|<((?![-= $¥€£0-9])[^<>]{1,60})>")
_BREADCRUMBS = re.compile(r"> ?[^-=$¥€£0-9<> ][^<>]{0,30}>")
_MAX_MODIFIERS = 3

type _Operations = list[list[str]]


def find_quantities(text: str, language: str, boundaries: Collection[int] | None = None) -> list[Mention]:
    """Find the numbers, measures, dates and times in a sentence.

    Args:
        text: One sentence, with full-width characters normalized.
        language: `ja`, `zh` or `en`.
        boundaries: Token boundary offsets. If given, every mention starts and ends on one.

    Returns:
        Non-overlapping mentions in text order.

    Raises:
        LanguageError: If `language` is unsupported.
    """
    grammar = load_grammar(language)
    if not (core := grammar.core.search(text)):
        return []
    text = _mask_text(text, grammar)
    valid_offsets = range(len(text) + 1) if boundaries is None else {0, len(text), *boundaries}
    mentions: list[Mention] = []
    position = 0
    while opening := grammar.opening.search(text, position):
        start = opening.start()
        position = start + 1
        # Every mention contains a core word, so none starts after the last one.
        if core.end() <= start and not (core := grammar.core.search(text, start)):
            break
        is_adjacent = bool(mentions) and mentions[-1].end == start
        if (
            start not in valid_offsets
            or _AFTER_NAME.match(text, start)
            or (_INSIDE_WORD.match(text, start) and not is_adjacent)
        ):
            continue
        parses = (
            p
            for p in _iter_parses(text, start, grammar)
            if p.end in valid_offsets and not _INSIDE_WORD.match(text, p.end)
        )
        best = max(parses, key=lambda parse: parse.end, default=None)
        excluded_end = _find_excluded_end(text, start, best, valid_offsets, grammar)
        if excluded_end or not best:
            position = excluded_end or position
            continue
        append_mention(
            mentions, Mention(start, best.end, Quantity(_filter_plausible(best.readings))), text, grammar
        )
        position = best.end
    return mentions


def bounded_by(quantity: Quantity, verb_lemma: str, language: str) -> Quantity | None:
    """Apply the bound that a verb such as 超える or "exceed" puts on its object.

    Args:
        quantity: The object of the verb.
        verb_lemma: The verb in dictionary form.
        language: `ja`, `zh` or `en`.

    Returns:
        The bounded quantity, or `None` if the verb does not bound it.
    """
    grammar = load_grammar(language)
    readings = apply_operations(quantity.readings, grammar.verbs.get(verb_lemma), grammar.descending)
    return Quantity(readings) if readings else None


def _mask_text(text: str, grammar: QuantityGrammar) -> str:
    """Return `text` with normalized decimal points and misleading signs replaced by `_`, at equal length."""
    text = grammar.decimal_point.sub(".", text)
    if ">" in text:
        text = _ANGLE_BRACKETS.sub(r"_\1\2_", text)
        text = text.replace(">", "_") if _BREADCRUMBS.search(text) else text
    for pattern in (_NON_OPERATOR, grammar.ignored):
        text = pattern.sub(lambda match: "_" * len(match[0]), text)
    return text


def _filter_plausible(readings: tuple[Reading, ...]) -> tuple[Reading, ...]:
    """Drop duplicates, and the count reading of a likely year: 2019年 is not 2,019 years."""
    has_date = any(reading.dimension == TIME for reading in readings)
    return tuple(
        dict.fromkeys(reading for reading in readings if not (has_date and _is_year_as_count(reading)))
    )


def _is_year_as_count(reading: Reading) -> bool:
    if reading.value is None or reading.dimension == NUMBER:
        return False
    count = abs(reading.value / reading.grain)
    return 1000 < count < 2200 and (count % 100 != 0 or reading.kind == ORDINAL)


def _find_excluded_end(
    text: str, start: int, best: Parse | None, valid_offsets: Collection[int], grammar: QuantityGrammar
) -> int:
    """Return the end of an identifier or idiom that covers the `best` parse, or 0."""
    code = _CODE.match(text, start)
    if code and not (best and best.end >= code.end() and best.readings[0].dimension in (TIME, VERSION)):
        return code.end()
    idioms = (end for end, _ in grammar.marks["idiom"].match_all(text, start) if end in valid_offsets)
    return next((end for end in idioms if not best or end >= best.end), 0)


def _iter_parses(text: str, start: int, grammar: QuantityGrammar) -> Iterator[Parse]:
    adnominal = not grammar.marks["subject"].get(text[start - 1 : start])
    for position, before in _iter_prefixes(text, start, [], grammar):
        # The longer core wins a tie: the 台 of 3台 is a counter and not a suffix.
        for core in sorted(read_cores(text, position, grammar), key=lambda parse: -parse.end):
            for end, after in _iter_suffixes(text, core.end, [], adnominal, grammar) if core.readings else ():
                readings = core.readings
                # 少なくとも3日前 bounds the three days, and only then counts them backward.
                for operations in sorted(after + before, key=lambda names: names[0] in OFFSET_OPERATIONS):
                    readings = apply_operations(readings, operations, grammar.descending)
                if readings:
                    yield Parse(end, readings)


def _iter_prefixes(
    text: str, start: int, applied: _Operations, grammar: QuantityGrammar
) -> Iterator[tuple[int, _Operations]]:
    yield start, applied
    if len(applied) < _MAX_MODIFIERS:
        for end, operations in grammar.before.match_all(text, start):
            yield from _iter_prefixes(text, end, [operations, *applied], grammar)


def _iter_suffixes(
    text: str, start: int, applied: _Operations, adnominal: bool, grammar: QuantityGrammar
) -> Iterator[tuple[int, _Operations]]:
    yield start, applied
    if len(applied) < _MAX_MODIFIERS:
        for end, operations in grammar.after.match_all(text, start):
            yield from _iter_suffixes(text, end, [*applied, operations], adnominal, grammar)
    if adnominal and (verb := grammar.adnominal.match(text, start)):
        yield verb.end(), [*applied, [name for name, word in verb.groupdict().items() if word]]

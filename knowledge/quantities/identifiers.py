"""Numbers that identify something and do not count: versions and circled numbers."""

import re
import unicodedata
from collections.abc import Iterator

from knowledge.quantities.grammar import CIRCLED_NUMBERS, QuantityGrammar
from knowledge.quantities.values import NUMBER, ORDINAL, VERSION, VERSION_PLACES, Parse, Reading

_CIRCLED_NUMBER = re.compile(f"[{CIRCLED_NUMBERS}]")
_VERSION = re.compile(r"([vV])?([0-9]{1,3}(?:\.[0-9]{1,3}){0,2})(?!\.?[0-9])")
_PRODUCT_NAME = re.compile(r"[A-Z][A-Za-z.+#]* ?$")
_MAX_CONTEXT_LENGTH = 24


def read_circled_numbers(text: str, start: int, grammar: QuantityGrammar) -> Iterator[Parse]:
    """Yield the circled number at `start` as an ordinal, alone and with an ordinal counter (③番)."""
    if not _CIRCLED_NUMBER.match(text, start):
        return
    value = unicodedata.numeric(text[start])
    dimensions = [(start + 1, ORDINAL), (start + 1, NUMBER)]
    for end, units in grammar.units.match_all(text, start + 1):
        dimensions += [(end, unit.dimension) for unit in units[:1] if unit.dimension.startswith(ORDINAL)]
    for end, dimension in dimensions:
        yield Parse(end, (Reading(dimension, value, value, value=value),))


def read_version(text: str, start: int, grammar: QuantityGrammar) -> tuple[Parse, bool] | None:
    """Return the version at `start`, and whether that reading is likelier than a decimal number.

    A version is the interval of its releases, so 1.2.3 is narrower than 1.2.
    """
    if not (match := _VERSION.match(text, start)):
        return None
    components = match[2].split(".")
    context = text[max(start - _MAX_CONTEXT_LENGTH, 0) : start]
    is_explicit = bool(match[1] or len(components) == 3 or grammar.version_context.search(context))
    if not is_explicit and not (len(components) == 2 and _PRODUCT_NAME.search(context)):
        return None
    low = sum(int(component) * size for component, size in zip(components, VERSION_PLACES, strict=False))
    grain = VERSION_PLACES[len(components) - 1]
    readings = [Reading(VERSION, low, low + grain, high_open=True, grain=grain)]
    if match[1] and len(components) < 3:
        readings.append(Reading(NUMBER, float(match[2]), float(match[2]), value=float(match[2])))
    # After a name, a decimal would be written 3.1 and not 3.10, whereas 3.50 is a common decimal.
    return Parse(match.end(), tuple(readings)), is_explicit or components[1] in ("10", "20", "30")

"""Numbers that both sides state, but with another unit, another bound or another role in a change."""

import re
from collections.abc import Iterator
from itertools import product
from math import isclose, isfinite

from alignment import Word
from knowledge.quantities import Quantity, compare
from recognizer.findings.finding import Finding
from recognizer.findings.markers import MarkerIndex
from recognizer.findings.pair_index import PairIndex

MAX_ENDPOINT_DISTANCE = 8
"""The maximum number of words between the old and the new value of a change."""
_NUMERAL = re.compile(r"\d+(?:\.\d+)?")
_UNITLESS_KINDS = frozenset({"number", "count", "ordinal", "time", "age"})


def extract_numerals(text: str) -> list[float]:
    """Return the numbers that are written in digits, without their multipliers and units."""
    return [float(numeral) for numeral in _NUMERAL.findall(re.sub(r"(?<=\d),(?=\d{3})", "", text))]


def _pair_by_numerals(index: PairIndex) -> Iterator[tuple[Word, Quantity, list[tuple[Word, Quantity]]]]:
    """Yield each hypothesis value without an exact link, with the premise values of the same numerals."""

    def get_key(word: Word, value: Quantity) -> tuple[float | None, ...]:
        return tuple(extract_numerals(word.form)) or (value.value,)

    premise_values: dict[tuple[float | None, ...], list[tuple[Word, Quantity]]] = {}
    for word, value in index.premise_values:
        premise_values.setdefault(get_key(word, value), []).append((word, value))
    for word, value in index.hypothesis_values:
        link, key = index.alignment.link_of.get(word.id), get_key(word, value)
        if key in premise_values and key != (None,) and not (link and link.is_exact):
            yield word, value, premise_values[key]


def find_unit_conflicts(index: PairIndex) -> Iterator[Finding]:
    """Yield `conflict.unit` where the premise has the same digits with another unit or currency."""
    for word, value, candidates in _pair_by_numerals(index):
        if not all(_have_different_units(other_value, value) for _, other_value in candidates):
            continue
        neighbor_count, other_id = max(
            (index.count_shared_neighbors(other, word), other.id) for other, _ in candidates
        )
        link = index.alignment.link_of.get(word.id)
        if neighbor_count or (link and link.premise.id == other_id):
            cues = (f"unit of {value.readings[0].kind}", f"unit neighbors {neighbor_count}")
            yield Finding("conflict.unit", 1.0, (word.id,), (other_id,), cues, gap=1.0)


def _have_different_units(first: Quantity, second: Quantity) -> bool:
    """Return whether two quantities with the same digits have different units in all their readings."""
    for one, other in product(first.readings, second.readings):
        if {one.kind, other.kind} & _UNITLESS_KINDS or one.value is None or other.value is None:
            return False
        has_same_dimension = (
            one.dimension == other.dimension or one.kind == other.dimension or other.kind == one.dimension
        )
        if (has_same_dimension or "offset" in (one.kind, other.kind)) and isclose(
            abs(one.value), abs(other.value)
        ):
            return False
    return True


def find_flipped_bounds(index: PairIndex) -> Iterator[Finding]:
    """Yield `conflict.bound` where a lower bound became an upper bound at the same number, or the reverse."""
    for word, value, candidates in _pair_by_numerals(index):
        directions = {
            _get_bound_direction(other) * _get_bound_direction(value)
            for _, other in candidates
            if compare(other, value)
        }
        if -1 not in directions or 1 in directions:
            continue
        other = next(
            other
            for other, bound in candidates
            if _get_bound_direction(bound) == -_get_bound_direction(value)
        )
        # "Under 18 may not enter" restates "18 or over may enter".
        if index.have_same_sentence_polarity(other, word):
            cues = (
                f"bound of {value.readings[0].kind}",
                f"bound neighbors {index.count_shared_neighbors(other, word)}",
            )
            yield Finding("conflict.bound", 1.0, (word.id,), (other.id,), cues, gap=1.0)


def _get_bound_direction(quantity: Quantity) -> int:
    """Return 1 for a lower bound, -1 for an upper bound, and otherwise 0."""
    reading = quantity.readings[0]
    return isfinite(reading.low) - isfinite(reading.high)


def find_endpoint_conflicts(index: PairIndex) -> Iterator[Finding]:
    """Yield a finding where the old value of a change is given as the new one, or the reverse."""
    premise_markers, hypothesis_markers = index.premise_markers, index.hypothesis_markers
    for link in index.related_links:
        word, value = link.premise, link.premise.quantity
        if value is None or not link.is_exact or not (role := get_endpoint_role(premise_markers, word)):
            continue
        window = premise_markers.get_window(word.id, MAX_ENDPOINT_DISTANCE)
        other_ends = [
            other
            for other in premise_markers.get_content_words(window)
            if other.quantity
            and compare(other.quantity, value)
            and get_endpoint_role(premise_markers, other) not in (None, role)
        ]
        if not other_ends or not premise_markers.find("change", window):
            continue
        hypothesis_role = get_endpoint_role(hypothesis_markers, link.hypothesis)
        hypothesis_sentence = hypothesis_markers.sentences[link.hypothesis.id]
        is_other_aligned = other_ends[0].id in index.aligned_word_ids
        word_ids = (link.hypothesis.id,), (other_ends[0].id,)
        cues = (f"endpoint {role} > {hypothesis_role} {is_other_aligned}",)
        if hypothesis_role not in (None, role) and hypothesis_markers.find("change", hypothesis_sentence):
            yield Finding("conflict.endpoint", 1.0, *word_ids, cues, gap=1.0)
        elif (
            role == "source" != hypothesis_role
            and not is_other_aligned
            and not hypothesis_markers.find("former", hypothesis_sentence)
        ):
            yield Finding("value.outdated", 0.8, *word_ids, cues)


def get_endpoint_role(markers: MarkerIndex, word: Word) -> str | None:
    """Return `source` for "from X", `goal` for "to X", and otherwise `None`."""
    for role in ("source", "goal"):
        preceding = markers.find(f"before_{role}", range(word.id - 5, word.id))
        if any(span.stop == word.id for span in preceding) or markers.find(
            f"after_{role}", range(word.id + 1, word.id + 2)
        ):
            return role
    return None

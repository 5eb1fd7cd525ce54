"""Numerals in digits, in words or in both: 1,200万, 二千二十, 十数, twenty-five."""

import re
import unicodedata
from fractions import Fraction
from typing import NamedTuple

from knowledge.quantities.grammar import VULGAR_FRACTIONS, QuantityGrammar

_DIGITS = re.compile(
    r" ?((?:[0-9]{1,3}(?:,[0-9]{3}){1,6}(?![0-9])|[0-9]{1,24}|(?<![^ $])(?=\.[0-9]))(?:\.[0-9]{1,24})?)"
)
# 2½, and 2 1/2 with a denominator that is customary in measures.
_MIXED_FRACTION = re.compile(
    rf" ?(?:([0-9]{{1,6}}) ?)?([{VULGAR_FRACTIONS}])| ?([0-9]{{1,3}}) ([1-7]/[2348])(?![0-9/])"
)
_POWER = re.compile(
    r" ?(?:(?P<mantissa>[0-9]{1,6}(?:\.[0-9]{1,9})?) ?[×x*·] ?)?(?P<base>[1-9][0-9]?)"
    r"(?P<exponent>⁻?[⁰¹²³⁴-⁹]{1,2}(?![⁰¹²³⁴-⁹])|\^[-−]?[0-9]{1,2}(?![0-9]))"
)
_MAX_POWER = 10**40
# A float represents this many significant digits exactly; longer numbers are treated as identifiers.
_MAX_DIGITS = 15
_MAX_TOKENS = 32
_MULTIPLIERS = ("small", "large")
_DIGIT_RUN_KINDS = ("digit", "point")


class Numeral(NamedTuple):
    """A number, or the range that a vague numeral allows."""

    end: int
    low: Fraction
    high: Fraction
    exclusive: bool = False
    multiplier: Fraction = Fraction(1)
    """The large multiplier that it ends in, as in 5万."""
    has_large_multiplier: bool = False
    is_standalone: bool = True
    """Whether it is a number without a unit too; 千 and 五四 are nearly always parts of names."""


class _Token(NamedTuple):
    end: int
    kind: str
    value: Fraction


def get_last_place_value(number: float | Fraction) -> Fraction:
    """Return the place value of the last significant digit: 100 for 2,300."""
    digits, exponent = f"{float(number):.14e}".split("e")
    return Fraction(10) ** (int(exponent) - len(digits.rstrip("0").partition(".")[2]))


def read_numeral(text: str, start: int, grammar: QuantityGrammar) -> Numeral | None:
    """Return the longest well-formed numeral at `start`, or `None`."""
    tokens = _tokenize_numeral(text, start, grammar)
    if len(tokens) == 1 and tokens[0].kind == "figures":
        return Numeral(tokens[0].end, tokens[0].value, tokens[0].value)
    while tokens:
        if tokens[-1].kind not in ("joint", "point", "dependent") and (
            numeral := _evaluate_tokens(tokens, grammar)
        ):
            return numeral
        tokens.pop()
    return None


def _tokenize_numeral(text: str, end: int, grammar: QuantityGrammar) -> list[_Token]:
    tokens: list[_Token] = []
    while len(tokens) < _MAX_TOKENS:
        if not tokens and (token := _read_power(text, end) or _read_mixed_fraction(text, end)):
            tokens.append(token)
            end = token.end
            continue
        if digits := _DIGITS.match(text, end):
            digits_text = digits[1].replace(",", "")
            too_long = len(digits_text) > 23 or len(digits_text.replace(".", "").strip("0")) > _MAX_DIGITS
            if too_long or (tokens and (tokens[-1].kind not in (*_MULTIPLIERS, "digit") or text[end] == " ")):
                break
            end = digits.end()
            tokens.append(
                _Token(end, "figures", Fraction(digits_text if "." in digits_text else int(digits_text)))
            )
            continue
        if len(tokens) == 1 and tokens[0].kind in ("figures", "word"):
            half_end, half = grammar.marks["half_before_unit"].match_longest(text, end)
            if half and any(kind == "large" for kind, _ in grammar.numerals.match_longest(text, half_end)[1]):
                tokens[0], end = _Token(half_end, "figures", tokens[0].value + Fraction(1, 2)), half_end
        word_end, meanings = grammar.numerals.match_longest(text, end)
        if not meanings or (not tokens and meanings[0][0] in ("joint", "point", "odd", "large")):
            break
        kind, value = meanings[0]
        # A multiplier letter must be attached to figures: 5K.
        if kind == "letter" and not (tokens and text[word_end - 2].isdigit()):
            break
        end = word_end
        tokens.append(_Token(end, "large" if kind == "letter" else kind, value))
    return tokens


def _read_power(text: str, start: int) -> _Token | None:
    """Read 10⁶, 2^10 or 3×10⁻⁸. After a longer number, a superscript is a footnote mark."""
    if not (match := _POWER.match(text, start)):
        return None
    exponent = int(unicodedata.normalize("NFKC", match["exponent"]).lstrip("^").replace("−", "-"))
    power = Fraction(match["base"]) ** exponent
    kind = "figures" if 1 / _MAX_POWER <= power <= _MAX_POWER else "invalid"
    return _Token(match.end(), kind, Fraction(match["mantissa"] or 1) * power)


def _read_mixed_fraction(text: str, start: int) -> _Token | None:
    if not (match := _MIXED_FRACTION.match(text, start)):
        return None
    fraction = Fraction(match[4] or unicodedata.normalize("NFKC", match[2]).replace("⁄", "/"))
    return _Token(match.end(), "figures", int(match[1] or match[3] or 0) + fraction) if fraction < 1 else None


def _evaluate_tokens(tokens: list[_Token], grammar: QuantityGrammar) -> Numeral | None:
    bounds = [
        _sum_tokens(_resolve_digit_words(tokens, upper), upper, grammar.clipped_numerals)
        for upper in (False, True)
    ]
    if bounds[0] is None or bounds[1] is None:
        return None
    last = tokens[-1]
    multiplier = last.value if last.kind == "large" else Fraction(1)
    kinds = {token.kind for token in tokens}
    is_standalone = bool(kinds & {"figures", "word"} or (len(tokens) > 1 and kinds & {*_MULTIPLIERS}))
    return Numeral(
        last.end, bounds[0], bounds[1], "odd" in kinds, multiplier, "large" in kinds, is_standalone
    )


def _resolve_digit_words(tokens: list[_Token], upper: bool) -> list[_Token]:
    """Replace digit runs and vague words by figures, at the `upper` or lower end of their range."""
    resolved: list[_Token] = []
    index = 0
    while index < len(tokens):
        token, stop = tokens[index], index + 1
        while token.kind in _DIGIT_RUN_KINDS and stop < len(tokens) and tokens[stop].kind in _DIGIT_RUN_KINDS:
            stop += 1
        following = tokens[stop].kind if stop < len(tokens) else ""
        if token.kind in _DIGIT_RUN_KINDS:
            token = _evaluate_digit_run(tokens[index:stop], upper, bool(resolved), following)
        elif token.kind == "vague" or (token.kind == "dependent" and token.value > 1):
            maximum = Fraction(99, 10) if following in _MULTIPLIERS else Fraction(9)
            token = token._replace(kind="figures", value=maximum if upper else token.value - bool(resolved))
        elif token.kind == "dependent":
            token = token._replace(kind="figures")
        if tokens[index].kind == "dependent" and following not in _MULTIPLIERS:
            token = token._replace(kind="invalid")
        resolved.append(token)
        index = stop
    return resolved


def _evaluate_digit_run(run: list[_Token], upper: bool, is_inner: bool, following: str) -> _Token:
    """二〇二〇 is read by position, 三点五 as a decimal, 零五 as a gap, and 二三 as "two or three"."""
    digits_text = "".join("." if token.kind == "point" else str(token.value) for token in run)
    first, last = run[0], run[-1]
    if len(run) == 2 and first.value > 0 and last.value == first.value + 1:
        return last._replace(kind="figures", value=last.value if upper else first.value)
    is_invalid = ("." in digits_text and following == "small") or (
        is_inner and len(digits_text.strip("0")) > 1 and "." not in digits_text
    )
    if (
        is_invalid
        or digits_text.count(".") > 1
        or digits_text.endswith(".")
        or len(digits_text) > _MAX_DIGITS
    ):
        return last._replace(kind="invalid")
    gap = is_inner and first.value == 0
    return last._replace(kind="gap" if gap else "figures", value=Fraction(digits_text))


def _sum_tokens(tokens: list[_Token], upper: bool, clipped: bool) -> Fraction | None:
    total = section = Fraction(0)
    pending: Fraction | None = None
    small: Fraction | None = None
    large: Fraction | None = None
    previous = ""
    for _, kind, value in tokens:
        if kind in ("figures", "gap", "word") and previous != "odd":
            after_tens = (
                kind == "word" and pending is not None and pending in range(20, 100, 10) and value < 10
            )
            if pending and not after_tens:
                return None
            pending = (pending or 0) + value
        elif kind == "small" and previous != "odd" and (small is None or value < small):
            if clipped and pending is None and previous == "large" and value > 10:
                return None  # The 千 of 3万千米 belongs to the unit.
            section += (1 if pending is None else pending) * value
            pending, small = None, value
        elif kind == "large" and (section or pending or previous == "large") and value != large:
            section += pending or 0
            total = (total + section) * value if large and value > large else total + section * value
            section, pending, small, large = Fraction(0), None, None, value
        elif (
            kind == "odd" and previous != "odd" and (subtotal := section + (pending or 0) or total) % 10 == 0
        ):
            section += get_last_place_value(subtotal) * upper
        elif kind != "joint" or previous == "joint" or (value and previous not in _MULTIPLIERS):
            return None
        previous = kind
    multiplier = small or large
    if pending and multiplier:
        if pending >= multiplier:
            return None
        if clipped and previous == "figures" and pending in range(10) and tokens[-2].kind in _MULTIPLIERS:
            pending *= multiplier / 10  # 一万五 is 15,000
    return total + section + (pending or 0)

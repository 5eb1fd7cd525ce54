"""Character normalization that keeps every distinction of meaning."""

import html
import re
import unicodedata

from alignment.text.segment import Segment
from alignment.text.wording import get_pattern, get_wording
from knowledge.utils.unicode import IDEOGRAPH_RANGES

CJK = f"\u3001-\u30ff{IDEOGRAPH_RANGES}"
"""The contents of a character class of kana, ideographs and their punctuation."""
EMOJI = "\u2600-\u27bf\u2b50\u2b55\U0001f000-\U0001faff"
CHECK_MARKS = "✅⭕✔✓☑"
CROSS_MARKS = "❌❎✖✗✘🚫"
GRADE_SIGN = r"(?:(?<=[A-FO])(?<![A-Za-z0-9][A-FO])|(?<=A[AB])|(?<=BB)|(?<=Rh))[-+−](?![-+(A-Za-z]|[ ]?\d)"
"""Matches the sign of a grade, credit rating or blood type."""

_ENTITY = re.compile(r"&#?[0-9A-Za-z]{2,8};")
# U+0336 strikes out the preceding character.
_INVISIBLE = re.compile(
    r"\x1b\[[0-9;]*[A-Za-z]|.\u0336|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    r"\u20e3\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef]"
)
# NFKC would merge superscripts, fractions and circled numbers with adjacent digits: 10³, 2½, ①100.
# The exponent of m² is flattened, as that of ㎡ is.
_PRESERVED = "²³¹⁰⁴-⁻ⁿ¼-¾⅐-⅞①-⑳⓪㉑-㉟㊱-㊿"
# Text from PDF files has these radicals for the identical ideographs, and NFKC does not map them.
_RADICAL = re.compile("[\u2e80-\u2eff]")
_RADICAL_IDEOGRAPHS = str.maketrans(
    "⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻨⻩⻫⻬⻭⻮⻯⻰⻲",
    "民虎西见角贝车長长门青韦页风飞食马骨鬼鱼鸟麦黄斉齐歯齿竜龙亀",
)
_COMBINING = r"[\u0300-\u036f\u3099\u309a\uff9e\uff9f]"
_CLUSTER = re.compile(
    rf"(?<=\d)(?P<subscript>[₀-₉]+)|(?<=m)[²³](?![\d{_PRESERVED}])"
    rf"|[^{_PRESERVED}]{_COMBINING}{{1,8}}|[^{_PRESERVED}\n -~、。ぁ-ゖァ-ー一-鿿]"
)
_SPACE = re.compile(rf"(?P<removed>\A\s+|(?<=[{CJK}])\s+|(?<!\s)\s++(?=[{CJK}]|\Z))|\s{{2,}}|[^\S ]")
_SYMBOLS = re.compile(
    rf"""(?P<check>[{CHECK_MARKS}]) | (?P<cross>[{CROSS_MARKS}]) | (?P<stars>[★⭐]{{1,10}}+☆*+)(?![ ]?\d)
    | (?P<sign>{GRADE_SIGN}) | (?:(?![{CHECK_MARKS}{CROSS_MARKS}])[{EMOJI}])+""",
    re.VERBOSE,
)
_MEANINGFUL_SYMBOL = re.compile("[★☆⭐♀♂♠-♧♭-♯✕❶-➓➔-➿]")
_NEGATION = re.compile(get_pattern("negation"))
_VALUE_PREFIX = re.compile(rf"(?:[:=]|{get_pattern('value_prefix')})\s*$")
_VALUE_SUFFIX = re.compile(rf"\s*(?:$|[。、,.;)]|{get_pattern('copula')})")
_CLAUSE_END = re.compile(rf"(?:^|[。.!?]|{get_pattern('predicate_end')})\s*$")
_WINDOW_LENGTH = 16


def normalize_characters(segment: Segment) -> Segment:
    """Decode entities, remove invisible characters and apply NFKC. Line breaks are unchanged."""
    segment = segment.substitute(_ENTITY, lambda entity: html.unescape(entity[0]).replace("\n", " "))
    segment = segment.substitute(_INVISIBLE, "")
    segment = segment.substitute(_RADICAL, lambda radical: radical[0].translate(_RADICAL_IDEOGRAPHS))
    if unicodedata.is_normalized("NFKC", segment.text):
        return segment
    return segment.substitute(
        _CLUSTER, lambda cluster: cluster["subscript"] or unicodedata.normalize("NFKC", cluster[0])
    )


def normalize_spaces(segment: Segment) -> Segment:
    """Collapse whitespace, and remove it at both ends and next to kana and ideographs."""
    return segment.substitute(_SPACE, lambda space: "" if space["removed"] else " ")


def normalize_symbols(
    segment: Segment, language: str | None, *, is_standalone_value: bool = False
) -> Segment:
    """Remove decorative emoji, and replace symbols that are values with words of `language`.

    `is_standalone_value` is True for a table cell or the value of a key.
    """
    text, wording = segment.text, get_wording(language)

    def replace_symbol(match: re.Match[str]) -> str:
        before = text[max(match.start() - _WINDOW_LENGTH, 0) : match.start()]
        after = text[match.end() : match.end() + 4 * _WINDOW_LENGTH]
        is_value = bool(_VALUE_SUFFIX.match(after) and _VALUE_PREFIX.search(before))
        is_value |= is_standalone_value and match[0] == text
        if match["sign"]:
            word = wording["plus_word" if match[0] == "+" else "minus_word"]
        elif match["cross"] and before[-1:].isdigit() and after[:1].isdigit():
            word = "×"
        elif match["cross"]:
            # Beside a negated statement, a cross repeats the negation.
            statement = "" if is_value else after if not before else "" if after else before
            word = "" if has_negation(statement) else wording["cross_word"]
        elif match["check"]:
            word = "" if _CLAUSE_END.search(before) else wording["check_word"]
        elif match["stars"] and (is_value or match[0].endswith("☆")):
            word = wording["star_rating"].format(count=len(match[0].rstrip("☆")))
        elif is_value:
            word = " ".join(unicodedata.name(symbol, "").lower() for symbol in match[0][:_WINDOW_LENGTH])
        else:
            word = "".join(_MEANINGFUL_SYMBOL.findall(match[0]))
        # The space keeps the digits or words on both sides apart.
        return word or " " * after[:1].isalnum()

    return segment.substitute(_SYMBOLS, replace_symbol)


def has_negation(text: str) -> bool:
    """Return whether `text` contains a negating word."""
    return _NEGATION.search(text) is not None


def measure_width(text: str) -> int:
    """Return the approximate display width of `text`, in which kana and ideographs count as 2 columns."""
    return (len(text) + len(text.encode())) // 2

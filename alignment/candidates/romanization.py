"""Hepburn romanization of Japanese names."""

import re
import unicodedata
from functools import cache
from threading import Lock
from typing import Any

# Unicode names kana in Nihon-shiki. These substitutions, applied in order, convert that to Hepburn.
_HEPBURN_RULES = (
    (r"si", "shi"),
    (r"ti", "chi"),
    (r"(?<!_)tu", "tsu"),
    (r"hu", "fu"),
    (r"[zd]i", "ji"),
    (r"du", "zu"),
    (r"(sh|ch|j)i_y", r"\1"),
    (r"_tu(?=ch)", "t"),
    (r"_tu(.?)", r"\1\1"),
    (r"[aiueo]?_", ""),
)
# Long vowels and the syllabic nasal have several spellings: Satō, Satou, Satoh; Namba, Nanba.
_VARIANT_RULES = ((r"o(?:[ou]|h(?![aiueoy]))", "o"), (r"uu", "u"), (r"m(?=[bmp])", "n"))
_MAX_NAME_LENGTH = 40
_tokenizer_lock = Lock()


def romanize_name(name: str) -> str:
    """Return Sudachi's reading of `name` in normalized Hepburn, or "" if it has no katakana reading."""
    if len(name) > _MAX_NAME_LENGTH or name.isascii():
        return ""
    with _tokenizer_lock:
        reading = "".join(morpheme.reading_form() for morpheme in _load_tokenizer().tokenize(name))
    if not re.fullmatch("[ァ-ヴー]+", reading):
        return ""
    letters = (unicodedata.name(kana).removeprefix("KATAKANA LETTER ") for kana in reading if kana != "ー")
    text = "".join(letter.replace("SMALL ", "_") for letter in letters).lower()
    for pattern, replacement in _HEPBURN_RULES:
        text = re.sub(pattern, replacement, text)
    return normalize_romanization(text)


def normalize_romanization(text: str) -> str:
    """Return lowercase `text` without diacritics, and with one spelling for long vowels and ん."""
    text = "".join(c for c in unicodedata.normalize("NFD", text.lower()) if not unicodedata.combining(c))
    for pattern, replacement in _VARIANT_RULES:
        text = re.sub(pattern, replacement, text)
    return text


@cache
def _load_tokenizer() -> Any:
    from sudachipy import Dictionary

    return Dictionary().create()

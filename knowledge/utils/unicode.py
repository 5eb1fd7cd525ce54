"""Unicode character classes."""

import re

IDEOGRAPH_RANGES = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
"""CJK unified and compatibility ideographs, for use inside a larger regex character class."""
IDEOGRAPH_CLASS = f"[{IDEOGRAPH_RANGES}]"
"""Regex character class that matches one ideograph."""

_IDEOGRAPH = re.compile(IDEOGRAPH_CLASS)


def is_ideograph(character: str) -> bool:
    """Return whether `character` is exactly one CJK ideograph."""
    return _IDEOGRAPH.fullmatch(character) is not None


def contains_ideograph(text: str) -> bool:
    """Return whether `text` contains at least one CJK ideograph."""
    return _IDEOGRAPH.search(text) is not None


def extract_ideographs(text: str) -> list[str]:
    """Return the CJK ideographs of `text`, in order."""
    return _IDEOGRAPH.findall(text)

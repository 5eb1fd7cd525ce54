"""Converts traditional Chinese to simplified Chinese, preserving character offsets."""

import re
from collections.abc import Callable
from functools import cache

from knowledge.utils.unicode import IDEOGRAPH_CLASS, extract_ideographs

_IDEOGRAPH_RUN = re.compile(f"{IDEOGRAPH_CLASS}+")


def convert_to_simplified(text: str) -> str:
    """Return `text` in simplified characters, with the same length."""
    converted = _convert_script("t2s", text)
    if converted == text:
        return text
    # A character of both scripts is traditional only if the inverse conversion restores it in its context:
    # 乾燥 becomes 干燥, but 乾县 is already simplified.
    restored = _convert_script("s2t", converted)
    characters = [
        old if old != inverse and _is_encodable(old, "gb2312") else new
        for old, new, inverse in zip(text, converted, restored, strict=True)
    ]
    traditional_count = sum(old != new for old, new in zip(text, characters, strict=True))
    simplified_count = sum(
        _is_encodable(c, "gb2312") and not _is_encodable(c, "big5") for c in extract_ideographs(text)
    )
    if traditional_count <= simplified_count:
        return "".join(characters)
    # Taiwanese variants, such as 著 for 着, apply only to text that is mostly traditional. Even there, 么
    # is the simplified form of 麼 rather than a variant of 幺.
    converted = _convert_script("tw2s", text)
    return "".join(old if old == "么" else new for old, new in zip(text, converted, strict=True))


def _is_encodable(character: str, encoding: str) -> bool:
    return bool(character.encode(encoding, "ignore"))


def _convert_script(scheme: str, text: str) -> str:
    """Apply an OpenCC scheme to each run of ideographs whose length it preserves."""

    def convert_run(run: re.Match[str]) -> str:
        converted = _load_converter(scheme)(run[0])
        return converted if len(converted) == len(run[0]) else run[0]

    return _IDEOGRAPH_RUN.sub(convert_run, text)


@cache
def _load_converter(scheme: str) -> Callable[[str], str]:
    from opencc import OpenCC

    convert: Callable[[str], str] = OpenCC(scheme).convert
    return convert

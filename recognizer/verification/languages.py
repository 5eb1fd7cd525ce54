"""Language detection for the claims and passages of texts that mix languages."""

import re

from alignment.text.language_detection import detect_language, detect_script
from knowledge.utils.languages import LANGUAGES

_MIN_FOREIGN_LENGTH = 10
_ENGLISH_SENTENCE = re.compile(r"[A-Za-z]+ [a-z]+\b.*[.!?:]$")
_KANA = re.compile("[ぁ-ヺ]")
_HIRAGANA = re.compile("[ぁ-ゖ]")


def detect_text_language(text: str, default: str, *, is_part: bool = False) -> str:
    """Return the language of `text`, or `default` if its script is ambiguous or unsupported.

    Args:
        text: A text, sentence or passage.
        default: The language of its surroundings.
        is_part: Whether `text` is part of a text in `default`. A name or short phrase then keeps `default`.
    """
    script = detect_script(text)
    if script == "en" and default == "ja" and is_part and _HIRAGANA.match(text.rstrip("。.!?")[-1:]):
        return default  # A command or title can have more words than the sentence around it.
    if script == "latin":
        return "en" if not is_part or _ENGLISH_SENTENCE.match(text) else default
    if script == "han":
        return detect_language([text]) if default == "en" else default
    is_short = len(text) < _MIN_FOREIGN_LENGTH and not _KANA.search(text)
    if script not in LANGUAGES or (is_part and is_short and default != "en"):
        return default
    return script

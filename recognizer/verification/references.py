"""Recognizing the reference list of an answer."""

import re

from alignment.text.lines import is_clause, is_terminated
from alignment.text.segment import Segment
from recognizer.verification.framing import has_measure
from recognizer.verification.languages import detect_text_language
from recognizer.verification.wording import Wording, get_wording

_URL = re.compile(r"https?://\S+")
_REFERENCE_MARK = re.compile(r"\[\^?\d{1,3}\]:? *\Z")


def is_reference_entry(
    sentence: Segment, text: str, wording: Wording, text_language: str, follows_claim: bool
) -> bool:
    """Return whether `sentence` of `text` is the title or an entry of a reference list, or a bare URL."""
    if not _URL.sub("", sentence.text).strip(" .。()<>"):
        return True
    if wording.matches("<<reference_title>>", sentence.text):
        return True
    entry = sentence.value or sentence
    if (is_terminated(entry.text) and is_clause(entry.text)) or has_measure(entry.text, wording.language):
        return False
    titles = [title.text for title in (*sentence.context, sentence.label) if title]
    start = sentence.span[0]
    has_mark = bool(sentence.citations and _REFERENCE_MARK.search(text[max(start - 8, 0) : start]))
    return (has_mark and not is_clause(entry.text) and follows_claim) or any(
        get_wording(language).matches("<<reference_title>>", title)
        for title in titles
        for language in {wording.language, detect_text_language(title, text_language, is_part=True)}
    )

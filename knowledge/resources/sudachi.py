"""Sudachi analysis of Japanese expressions that do not come from the parser."""

import threading
from functools import cache
from typing import Any

from knowledge.types import Term, normalize_text

_MAX_LENGTH = 200
_ENDINGS = ("する", "な", "だ")
_thread_state = threading.local()


def analyze_term(text: str) -> Term:
    """Return the `Term` for `text`, with its normalized form and synonym groups if it is one morpheme."""
    text = strip_ending(text)
    morphemes = _tokenize_text(text)
    pos = "PROPN" if any(m.part_of_speech()[1] == "固有名詞" for m in morphemes) else ""
    if len(morphemes) != 1:
        return Term(text, pos=pos)
    return Term(
        text, normalize_text(morphemes[0].normalized_form()), pos, tuple(morphemes[0].synonym_group_ids())
    )


def strip_ending(text: str) -> str:
    """Return `text` without the する of a verbal noun or the な or だ of an adjective."""
    if not text.endswith(_ENDINGS):
        return text
    morphemes = _tokenize_text(text)
    if (
        len(morphemes) > 1
        and morphemes[-1].surface() in _ENDINGS
        and morphemes[-2].part_of_speech()[0] in ("名詞", "形状詞", "接尾辞")
    ):
        return text.removesuffix(morphemes[-1].surface())
    return text


def is_predicate(text: str) -> bool:
    """Return whether `text` ends in a verb, an adjective or an auxiliary."""
    return any(m.part_of_speech()[0] in ("動詞", "形容詞", "助動詞") for m in _tokenize_text(text)[-1:])


def _tokenize_text(text: str) -> list[Any]:
    if len(text) > _MAX_LENGTH or not text.isprintable():
        return []
    if not hasattr(_thread_state, "tokenizer"):
        _thread_state.tokenizer = _load_dictionary().create()
    return list(_thread_state.tokenizer.tokenize(text))


@cache
def _load_dictionary() -> Any:
    from sudachipy import Dictionary

    return Dictionary()

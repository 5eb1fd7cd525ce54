"""Approximate lookup of unknown words by the cosine similarity of character bigrams."""

import math
from functools import cache
from itertools import pairwise

from knowledge.resources.store import fetch_entry, read_table_lines
from knowledge.utils.unicode import extract_ideographs

_INDEXED_LENGTHS = range(3, 25)
_MAX_LENGTH_DIFFERENCE = 2


def get_index_keys(word: str, length: int) -> tuple[str, ...]:
    """Return the index keys of the words of `length` that share a prefix or suffix with `word`."""
    return (f"^{word[:2]}{length}", f"${word[-2:]}{length}") if length in _INDEXED_LENGTHS else ()


def find_nearest_word(language: str, word: str, threshold: float) -> tuple[str, float] | None:
    """Return the most similar stored word and its cosine, or `None` if none reaches `threshold`.

    Words with digits have no match, and a match must have the same negating affixes as `word`.
    """
    if len(word) not in _INDEXED_LENGTHS or any(character.isdigit() for character in word):
        return None
    candidates = {
        candidate
        for length in range(len(word) - _MAX_LENGTH_DIFFERENCE, len(word) + _MAX_LENGTH_DIFFERENCE + 1)
        for key in get_index_keys(word, length)
        for candidate in fetch_entry(f"{language}/spellings", key) or ()
    }
    word_bigrams = _extract_bigrams(word)
    # A candidate has at least as many bigrams as it shares, so cosine <= sqrt(shared_count / word count).
    min_shared_count = threshold**2 * len(word_bigrams) - 1e-9
    scored = []
    for candidate in candidates:
        shared_count = len(word_bigrams.intersection(pairwise(f"^{candidate}$")))
        if shared_count < min_shared_count:
            continue
        cosine = shared_count / math.sqrt(len(word_bigrams) * len(_extract_bigrams(candidate)))
        if cosine >= threshold and all(
            word.count(p) == candidate.count(p) for p in _load_negating_parts(language)
        ):
            scored.append((candidate, cosine))
    return min(scored, key=lambda item: (-item[1], item[0]), default=None)


def is_respelling(word: str, other: str) -> bool:
    """Return whether two words have the same first character and the same ideographs."""
    return word[0] == other[0] and extract_ideographs(word) == extract_ideographs(other)


def _extract_bigrams(word: str) -> set[tuple[str, str]]:
    return set(pairwise(f"^{word}$"))


@cache
def _load_negating_parts(language: str) -> list[str]:
    return read_table_lines(language, "negating_parts.txt")

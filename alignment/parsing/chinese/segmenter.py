"""Segments Chinese with pkuseg, and resegments out-of-vocabulary words with pkuseg's dictionary."""

import re
from collections.abc import Collection, Sequence
from itertools import accumulate, pairwise
from math import inf
from typing import Any

from alignment.parsing.chinese.constituents import get_function_words
from alignment.parsing.grammar_tables import get_word_list
from knowledge.utils.unicode import IDEOGRAPH_CLASS

_IDEOGRAPH_RUN = re.compile(f"{IDEOGRAPH_CLASS}+")
_RUN = re.compile(r"(\S+)( ?)|\s")
# Punctuation is always a separate token.
_PUNCTUATION = re.compile(r"([;!?()《》“”「」、。]|(?<![0-9])[,:]|[,:](?![0-9]))")
_MAX_WORD_LENGTH = 6
# An unknown word may be a name, so it costs less than a word plus a character.
_WORD_COST, _CHARACTER_COST, _FUNCTION_CHARACTER_COST, _UNKNOWN_COST = 1.0, 1.2, 0.6, 1.9
_ORIGINAL_BONUS = 0.01


def _split_function_word(previous: str, word: str) -> tuple[str, ...]:
    """Split off the function words in 只能, 到了 and (三)本书, which the dictionary lists as single words."""
    if len(word) < 2 or word in get_function_words() or word in get_word_list("zh", "whole"):
        return (word,)
    is_classifier = previous[-1:] in get_word_list("zh", "counting") and word[0] in get_word_list(
        "zh", "leading_classifiers"
    )
    passive = word[0] == "被" and len(word) == 2
    if (
        is_classifier
        or passive
        or (word[0] in get_word_list("zh", "leading_adverbs") and word[1:] in get_function_words())
    ):
        return word[0], word[1:]
    return (word[:-1], "了") if word[-1] == "了" and len(word) < 4 and word[-2] not in "不得" else (word,)


class Segmenter:
    """Wraps a pkuseg model. The constructor is the only code that reads pkuseg's internal dictionaries."""

    def __init__(self, pkuseg: Any) -> None:
        self._pkuseg = pkuseg
        self._dictionaries: tuple[Collection[str], ...] = (
            pkuseg.feature_extractor.unigram,
            pkuseg.postprocesser.other_words,
        )

    def segment_words(self, sentence: str) -> tuple[list[str], list[bool]]:
        """Return the words, and for each whether a space follows it."""
        words: list[str] = []
        spaces: list[bool] = []
        for piece in _RUN.finditer(sentence):
            run_words = self._segment_run(piece[1]) if piece[1] else [piece[0]]
            words += run_words
            spaces += [False] * (len(run_words) - 1) + [bool(piece[2])]
        return words, spaces

    def is_word(self, text: str) -> bool:
        return any(text in dictionary for dictionary in self._dictionaries)

    def split_compound(self, word: str) -> tuple[str, ...]:
        """Return the components of a compound: 自行车 and 道 for 自行车道."""
        if len(word) < 3 or not _IDEOGRAPH_RUN.fullmatch(word):
            return ()
        parts = self._find_best_segmentation(word, {(0, len(word)): inf})
        return tuple(parts) if len(parts) < len(word) else ()

    def _segment_run(self, text: str) -> list[str]:
        words = self._pkuseg.cut(text)
        if "".join(words) != text:
            words = [text]
        words = [part for word in words for part in _PUNCTUATION.split(word) if part]
        unknown = [self._is_unknown(word) for word in words]
        resegmented: list[str] = []
        window: list[str] = []
        for index, word in enumerate(words):
            if any(unknown[max(index - 1, 0) : index + 2]) and _IDEOGRAPH_RUN.fullmatch(word):
                window.append(word)
            else:
                resegmented += [*self._resegment_words(window), word]
                window = []
        resegmented = [
            part
            for word in resegmented + self._resegment_words(window)
            for part in self._split_after_name(word)
        ]
        return [part for pair in pairwise(["", *resegmented]) for part in _split_function_word(*pair)]

    def _split_after_name(self, word: str) -> tuple[str, ...]:
        """Split off a function word that pkuseg merged into an unknown name."""
        is_merged = (
            len(word) > 2 and word[-1] in get_word_list("zh", "after_names") and self._is_unknown(word)
        )
        return (word[:-1], word[-1]) if is_merged else (word,)

    def _resegment_words(self, words: Sequence[str]) -> list[str]:
        spans = pairwise([0, *accumulate(map(len, words))])
        costs = (min(self._get_cost(word), _UNKNOWN_COST) - _ORIGINAL_BONUS for word in words)
        return self._find_best_segmentation("".join(words), dict(zip(spans, costs, strict=True)))

    def _is_unknown(self, word: str) -> bool:
        return self._get_cost(word) == inf and _IDEOGRAPH_RUN.fullmatch(word) is not None

    def _get_cost(self, word: str) -> float:
        if len(word) == 1:
            return (
                _FUNCTION_CHARACTER_COST
                if word in get_word_list("zh", "free_characters")
                else _CHARACTER_COST
            )
        return _WORD_COST if self.is_word(word) else inf

    def _find_best_segmentation(self, text: str, span_costs: dict[tuple[int, int], float]) -> list[str]:
        """Return the minimum-cost segmentation. `span_costs` overrides the costs of some ranges."""
        long_spans = {stop: start for start, stop in span_costs if stop - start > _MAX_WORD_LENGTH}
        best = [(0.0, 0)]
        for stop in range(1, len(text) + 1):
            starts = {*range(max(stop - _MAX_WORD_LENGTH, 0), stop), long_spans.get(stop, stop - 1)}
            best.append(
                min(
                    (best[s][0] + (span_costs.get((s, stop)) or self._get_cost(text[s:stop])), s)
                    for s in starts
                )
            )
        words = []
        stop = len(text)
        while stop:
            words.append(text[best[stop][1] : stop])
            stop = best[stop][1]
        return words[::-1]

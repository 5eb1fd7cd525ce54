"""Sentence boundaries in normalized text."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sentencex import get_sentence_boundaries

from alignment.text.normalization import CJK, measure_width
from alignment.text.segment import Segment
from alignment.text.wording import get_pattern

MAX_SENTENCE_LENGTH = 2_000
"""The length above which a sentence that ends with a full stop is split."""
MAX_PASSAGE_WIDTH = 1_000
"""The width (1,000 Latin letters or 500 ideographs) above which other text is split."""

_WINDOW_LENGTH = 20_000
_QUOTATION = re.compile(r"「[^「」]{0,500}」|『[^『』]{0,500}』|“[^“”]{0,500}”|\([^()]{0,500}\)")
# sentencex separates a quotation from the と言った that follows it, so it is used for spaced text only.
_UNSPACED_BOUNDARY = re.compile(
    rf"""(?: 。[。!?]*+ | (?<=[{CJK}])[!?]++(?![=)]|と[^ぁ-ん]|って)
    | (?<![!?])[!?]++(?<![A-Za-z]!)(?=[{CJK}])(?!と[^ぁ-ん]|って)
    | (?<=[{CJK}])\.(?![.a-z]) | (?:(?<=[a-z]{{3}})|(?<=[%\0]))\.(?=[{CJK}]) )(?:["'](?![\w]))?""",
    re.VERBOSE,
)
_QUOTATION_END = re.compile(rf"。[」”](?![、,。.)」]|{get_pattern('quotation_continuation')})")
_SPACED_BOUNDARY = re.compile(r"""[.!?]["'”’)\]]*+ """)
# A letter that is a label or a unit, rather than an initial.
_LETTER_LABEL_END = re.compile(rf"(?:\b{get_pattern('letter_noun')} [A-Z]|\d [gmlsh])\. (?=[A-Z][a-z])")
_CONTINUATION = re.compile(
    rf"(?<=[ap]\.m\. ){get_pattern('time_suffix')}\b|& |(?<=\b{get_pattern('short_weekday')}\. )[a-z(\d]"
)
# sentencex finds no boundary inside a numbered item.
_LIST_NUMBER_END = re.compile(r"(?:(?<=^\d)|(?<=[.!?:] \d)|(?<=[.!?:] \d\d))\)(?= )")
# In order of preference.
_PART_SEPARATORS = tuple(map(re.compile, (r"。|[.!?] |;", r"、|,(?!\d{3})|: ", r" ")))
_WORD_BOUNDARY = re.compile(r"[ぁ-ん](?![ぁ-ん])|[^\w.,]|[^\d.,](?=\d)")


def split_at_boundaries(segment: Segment) -> Iterator[Segment]:
    """Yield the sentences of a paragraph that contain a letter or digit."""
    for start, stop in pairwise([0, *_find_boundaries(segment.text), len(segment.text)]):
        yield from split_long_sentence(segment.cut(start, stop))


def split_long_sentence(sentence: Segment) -> Iterator[Segment]:
    """Yield the sentence, in parts if it is too long. Parts without a letter or digit are omitted."""
    text = sentence.text
    width, part_length = measure_width(text), len(text)
    if len(text) > MAX_SENTENCE_LENGTH or (width > MAX_PASSAGE_WIDTH and not text.endswith(("。", "."))):
        part_length = len(text) * MAX_PASSAGE_WIDTH // (2 * width)
    start = 0
    while start < len(text):
        stop = len(text)
        if stop - start > part_length * 5 // 4:
            stop = _find_part_end(sentence, start + part_length // 3, start + part_length)
        if any(map(str.isalnum, text[start:stop])):
            yield sentence.cut(start, stop).strip()
        start = stop


def _find_boundaries(text: str) -> list[int]:
    masked = _QUOTATION.sub(lambda quotation: "\0" * len(quotation[0]), text)
    boundaries = {match.end() for match in _UNSPACED_BOUNDARY.finditer(masked)}
    boundaries.update(
        match.end()
        for match in _QUOTATION_END.finditer(text)
        if masked[match.end() : match.end() + 1] != "\0"
    )
    if candidates := {match.end() for match in _SPACED_BOUNDARY.finditer(text)}:
        accepted = candidates.intersection(_run_sentencex(_LIST_NUMBER_END.sub(",", text)))
        boundaries.update(index for index in accepted if not _CONTINUATION.match(text, index))
        boundaries.update(match.end() for match in _LETTER_LABEL_END.finditer(masked))
    return sorted(boundaries)


def _run_sentencex(text: str) -> Iterator[int]:
    """Yield sentence ends, found in windows because sentencex is quadratic in the number of quotations."""
    start = 0
    while start < len(text):
        window = text[start : start + _WINDOW_LENGTH]
        ends = [start + sentence["end_index"] for sentence in get_sentence_boundaries("en", window)[:-1]]
        yield from ends
        is_last = len(window) < _WINDOW_LENGTH
        start = start + len(window) if is_last or not ends else max(ends[-1], start + _WINDOW_LENGTH // 2)


def _find_part_end(sentence: Segment, minimum: int, maximum: int) -> int:
    for separator in _PART_SEPARATORS:
        ends = [match.end() for match in separator.finditer(sentence.text, minimum, maximum + 4)]
        if ends := [end for end in ends if end <= maximum]:
            return ends[-1]
    # A gap in the offsets is whitespace that normalization removed between ideographs.
    for index in range(maximum, minimum, -1):
        if sentence.starts[index] > sentence.ends[index - 1]:
            return index
    return max(
        (match.end() for match in _WORD_BOUNDARY.finditer(sentence.text, minimum, maximum)), default=maximum
    )

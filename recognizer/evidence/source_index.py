"""An inverted index over the sentences of one or more passages. Building it parses nothing."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, reduce
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from alignment import get_parser
from alignment.text.lines import is_clause, is_question, is_title
from alignment.text.segment import BlockKind, Segment
from knowledge.quantities import Quantity, find_quantities
from knowledge.utils.unicode import IDEOGRAPH_RANGES, extract_ideographs

type Indices = NDArray[np.intp]

_PASSAGE_SEPARATOR = "\n\n"
_STEM_LENGTH = 5
_UNSPACED_CHARACTER = f"[{IDEOGRAPH_RANGES}ぁ-ヿ々]"
_TOKEN = re.compile(rf"{_UNSPACED_CHARACTER}|\d+(?:[.,]\d+)*|(?:(?!{_UNSPACED_CHARACTER})[^\W\d_])+")
_INFLECTION = re.compile(r"(?<=[a-z]{3})(?:(?:(?<=([^ls]))\1)?(?:ing|ed)s?|i?e[sd]?|y|(?<!s)s)$")
_NO_SENTENCES: Indices = np.zeros(0, np.intp)


def tokenize_text(text: str) -> list[str]:
    """Return the kana, ideographs, numbers and stems of spaced words in `text`, lowercased."""
    return [
        token.replace(",", "") if token[0].isdigit() else _INFLECTION.sub("", token)[:_STEM_LENGTH]
        for token in _TOKEN.findall(text.lower())
    ]


def list_bigrams(tokens: Sequence[str]) -> list[str]:
    """Return the index terms for each two adjacent tokens."""
    return [f"{first} {second}" for first, second in pairwise(tokens)]


def estimate_token_count(text: str) -> int:
    """Estimate how many subword tokens `text` has, to budget evidence in the same unit in every language."""
    ascii_count = len(text.encode("ascii", "ignore"))
    return round(ascii_count / 3.6 + 0.5 * (len(text) - ascii_count) + 0.25 * len(extract_ideographs(text)))


class SourceIndex:
    """The sentences of a source, by index. Their offsets refer to `text`, the concatenated passages.

    Attributes:
        sentences: Every sentence, in order.
        passages: For each sentence, the range of the sentences of its passage.
    """

    def __init__(self, passages: Sequence[tuple[str, Sequence[Segment]]], language: str) -> None:
        self.language = language
        self.text = _PASSAGE_SEPARATOR.join(text for text, _ in passages)
        self._starts = [0, *accumulate(len(text) + len(_PASSAGE_SEPARATOR) for text, _ in passages[:-1])]
        self.sentences: list[Segment] = []
        self.passages: list[range] = []
        for start, (_, segments) in zip(self._starts, passages, strict=False):
            self.passages += [range(len(self.sentences), len(self.sentences) + len(segments))] * len(segments)
            self.sentences += [segment.shift(start) for segment in segments]

    def find_sentences(self, term: str) -> Indices:
        """Return the sentences that contain a token or a bigram."""
        return self._postings.get(term, _NO_SENTENCES)

    def find_value(self, quantity: Quantity) -> Indices:
        """Return the sentences that state `quantity` in any notation, or a time within it."""
        matches = [
            reduce(np.intersect1d, (self._value_postings.get(key, _NO_SENTENCES) for key in keys))
            for reading in quantity.own_readings
            if (keys := reading.list_keys())
        ]
        return np.concatenate([_NO_SENTENCES, *matches])

    def find_copies(self, text: str) -> list[int]:
        """Return the sentences whose normalized text is exactly `text`."""
        return self._sentences_by_text.get(text, [])

    def contains_run(self, run: Sequence[Segment]) -> bool:
        """Return whether the sentences of `run` occur verbatim and consecutively in the source."""
        texts = [segment.text for segment in run]
        return any(
            [sentence.text for sentence in self.sentences[first : first + len(texts)]] == texts
            for first in self.find_copies(texts[0])
        )

    def get_block(self, index: int) -> range:
        """Return the sentences of the paragraph, list item, table row or JSON object that has `index`."""
        first = self._block_starts[index]
        return range(first, bisect_right(self._block_starts, first))

    def compute_proximity(self, anchor: int) -> NDArray[np.float64]:
        """Return values that fall from 1 with the distance from `anchor`, faster after it than before."""
        offsets = np.arange(len(self.sentences)) - anchor
        return 1 / np.maximum(np.where(offsets < 0, -offsets, 3 * offsets), 1)

    def list_dimensions(self, index: int) -> set[str]:
        """Return the dimensions of the quantities in a cell's value, or in a sentence."""
        value = self.sentences[index].value or self.sentences[index]
        return {mention.quantity.dimension for mention in find_quantities(value.text, self.language)}

    def locate_offset(self, offset: int) -> tuple[int, int]:
        """Return the index of the passage that contains an offset into `text`, and that passage's start."""
        passage = bisect_right(self._starts, offset) - 1
        return passage, self._starts[passage]

    @cached_property
    def contexts(self) -> list[tuple[int, ...]]:
        """For each sentence, the sentences that it is read under, outermost first."""
        index_by_span = {sentence.span: index for index, sentence in enumerate(self.sentences)}
        return [
            tuple(index_by_span[outer.span] for outer in sentence.context if outer.span in index_by_span)
            for sentence in self.sentences
        ]

    @cached_property
    def context_matrix(self) -> Indices:
        """`contexts` as one row for each depth, padded with each sentence's own index."""
        depth = max(map(len, self.contexts), default=0) or 1
        rows = [(*outer, *[index] * (depth - len(outer))) for index, outer in enumerate(self.contexts)]
        return np.array(rows, np.intp).T

    @cached_property
    def predecessors(self) -> Indices:
        """For each sentence, the previous sentence of the same block, or else its own index."""
        blocks = [(passage.start, x.block) for passage, x in zip(self.passages, self.sentences, strict=True)]
        return np.array([i - (i > 0 and blocks[i - 1] == block) for i, block in enumerate(blocks)], np.intp)

    @cached_property
    def context_only(self) -> Indices:
        """The questions and table headers. They state nothing, so they are not evidence by themselves."""
        kinds = BlockKind.QUESTION, BlockKind.TABLE_HEADER
        return np.flatnonzero(
            [x.kind in kinds or (x.heading and is_question(x.text)) for x in self.sentences]
        )

    @cached_property
    def addressee_indices(self) -> Indices:
        """The addressees of letters. They are not the subject of the sentences that follow."""
        return np.flatnonzero([sentence.kind is BlockKind.ADDRESSEE for sentence in self.sentences])

    @cached_property
    def is_heading(self) -> NDArray[np.bool_]:
        """Whether each sentence is a heading."""
        return np.array([sentence.heading for sentence in self.sentences], bool)

    @cached_property
    def is_cell(self) -> NDArray[np.bool_]:
        """Whether each sentence is a table cell or a key-value pair."""
        return np.array([sentence.value is not None for sentence in self.sentences], bool)

    @cached_property
    def is_prose(self) -> NDArray[np.bool_]:
        """Whether each sentence can paraphrase a claim, unlike a title, a menu entry or a bare value."""
        texts = ((sentence.value or sentence).text for sentence in self.sentences)
        return np.array([not is_title(text) or is_clause(text) for text in texts], bool)

    @cached_property
    def _block_starts(self) -> list[int]:
        starts = np.where(self.predecessors == np.arange(len(self.sentences)), self.predecessors, 0)
        return list(map(int, np.maximum.accumulate(starts)))

    @cached_property
    def token_counts(self) -> Indices:
        """The estimated token count of each sentence."""
        return np.array([estimate_token_count(sentence.text) for sentence in self.sentences], np.intp)

    @cached_property
    def _postings(self) -> dict[str, Indices]:
        return _invert_terms(
            {*tokens, *list_bigrams(tokens)} for tokens in map(tokenize_text, self._converted_texts)
        )

    @cached_property
    def _value_postings(self) -> dict[str, Indices]:
        mentions = (find_quantities(text, self.language) for text in self._converted_texts)
        return _invert_terms(
            {key for x in row for reading in x.quantity.own_readings for key in reading.list_keys()}
            for row in mentions
        )

    @cached_property
    def _converted_texts(self) -> list[str]:
        return [get_parser(self.language).convert_script(sentence.text) for sentence in self.sentences]

    @cached_property
    def _sentences_by_text(self) -> dict[str, list[int]]:
        indices = defaultdict(list)
        for index, sentence in enumerate(self.sentences):
            indices[sentence.text].append(index)
        return dict(indices)


def _invert_terms(terms_by_sentence: Iterable[set[str]]) -> dict[str, Indices]:
    postings = defaultdict(list)
    for index, terms in enumerate(terms_by_sentence):
        for term in terms:
            postings[term].append(index)
    return {term: np.array(indices, np.intp) for term, indices in postings.items()}

"""The pipeline's first stage: from texts to chunk graphs."""

from collections.abc import Sequence
from typing import NamedTuple, TypeGuard

from alignment.text.language_detection import detect_pair_language
from alignment.text.sentences import Segment, split_sentences
from knowledge.errors import AwaseError
from recognizer.analysis import Pair, ParsedPair, parse_by_language
from recognizer.evidence.selection import EvidenceQuery
from recognizer.evidence.source_index import SourceIndex
from recognizer.pipeline.batching import call_capturing_error

MAX_WHOLE_PREMISE_SENTENCES = 4
"""A longer premise is searched for evidence."""
MAX_WHOLE_HYPOTHESIS_LENGTH = 2_000
"""A hypothesis with more characters is judged sentence by sentence."""

_LANGUAGE_SAMPLE_SENTENCES = 50


class ClaimInput(NamedTuple):
    """A hypothesis, given as `sentences` of `text` in `language`, to be judged against an indexed source."""

    source: SourceIndex
    text: str
    sentences: Sequence[Segment]
    language: str
    translation: tuple[str, str] | None = None


class _SplitPair(NamedTuple):
    pair: Pair
    premise: Sequence[Segment]
    hypothesis: Sequence[Segment]
    language: str


def parse_inputs(
    inputs: Sequence[Pair | ClaimInput], language: str | None
) -> list[ParsedPair | EvidenceQuery | AwaseError]:
    """Parse all inputs in one batch for each language. A long premise is indexed instead of parsed."""
    items = [call_capturing_error(_split_pair, x, language) if isinstance(x, Pair) else x for x in inputs]
    texts: list[tuple[str, str, Sequence[Segment]]] = []
    for item in items:
        if isinstance(item, _SplitPair):
            texts.append((item.language, item.pair.premise, item.premise))
            texts.append((item.language, item.pair.hypothesis, item.hypothesis))
        elif isinstance(item, ClaimInput):
            texts.append((item.language, item.text, item.sentences))
    graphs = iter(parse_by_language(texts))

    def assemble_item(item: _SplitPair | ClaimInput) -> ParsedPair | EvidenceQuery:
        first = next(graphs)
        if isinstance(item, ClaimInput):
            return EvidenceQuery(item.source, first, item.sentences, item.translation)
        return ParsedPair(first, next(graphs), item.pair.translation)

    return [item if isinstance(item, AwaseError) else assemble_item(item) for item in items]


def is_long_pair(item: Pair | ClaimInput) -> TypeGuard[Pair]:
    """Return whether the item's hypothesis is too long to be aligned as a whole."""
    hypothesis = item.hypothesis if isinstance(item, Pair) else None
    return isinstance(hypothesis, str) and len(hypothesis) > MAX_WHOLE_HYPOTHESIS_LENGTH


def split_long_pair(pair: Pair, language: str | None) -> Sequence[Pair | ClaimInput]:
    """Return one input for each distinct hypothesis sentence, or the pair if its sides are equal."""
    item = _split_pair(pair, language, max_premise_sentences=0)
    if isinstance(item, _SplitPair):
        return [pair]
    distinct = {sentence.text: sentence for sentence in reversed(item.sentences)}
    return [item._replace(sentences=[sentence]) for sentence in reversed(distinct.values())]


def detect_segment_language(
    premise: Sequence[Segment], hypothesis: Sequence[Segment], language: str | None
) -> str:
    """Return the common language of two texts, detected from their first sentences."""
    first, second = (
        "".join(sentence.text for sentence in side[:_LANGUAGE_SAMPLE_SENTENCES])
        for side in (premise, hypothesis)
    )
    return detect_pair_language(first, second, language)


def _split_pair(
    pair: Pair, language: str | None, max_premise_sentences: int = MAX_WHOLE_PREMISE_SENTENCES
) -> _SplitPair | ClaimInput:
    premise = split_sentences(pair.premise, "premise", language=language)
    hypothesis = split_sentences(pair.hypothesis, "hypothesis", language=language)
    language = detect_segment_language(premise, hypothesis, language)
    if [x.text for x in premise] == [x.text for x in hypothesis]:
        # Identical sides entail however long they are, so their first sentences stand for them.
        premise, hypothesis = (side[:MAX_WHOLE_PREMISE_SENTENCES] for side in (premise, hypothesis))
    elif len(premise) > max_premise_sentences:
        source = SourceIndex([(pair.premise, premise)], language)
        return ClaimInput(source, pair.hypothesis, hypothesis, language, pair.translation)
    return _SplitPair(pair, premise, hypothesis, language)

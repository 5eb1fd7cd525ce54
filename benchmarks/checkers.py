"""One interface to the systems that check a text against a source: Awase, the peer and n-gram coverage."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from alignment.text.sentences import split_sentences
from benchmarks.peer import Peer
from recognizer.datasets import Record

PEER = "peer"
COVERAGE = "coverage"
EVIDENCE_SENTENCE_COUNT = 5
NGRAM_LENGTHS = {"ja": 2, "zh": 2, "en": 4}


class Outcome(NamedTuple):
    """A system's result for one text.

    Attributes:
        score: The lowest score of its claims; higher means better supported.
        passed: Whether every claim is supported; None if the system has no threshold of its own.
    """

    score: float
    passed: bool | None
    claim_count: int


type Checker = Callable[[Record], Outcome]


def create_checker(system: str, language: str) -> Checker:
    """Load and warm up `peer`, `peer-DTYPE`, `coverage` or a system of Awase, for texts in `language`."""
    if system == COVERAGE:
        return partial(_check_coverage, NGRAM_LENGTHS[language])
    if system.startswith(PEER):
        peer = Peer(*system.split("-")[1:])
        peer.predict([("A dog runs.", "An animal moves.")])
        return partial(_check_with_peer, peer)

    from recognizer.predictor import Predictor
    from recognizer.server.warm_up import warm_up
    from recognizer.verification.batch import SourceIndexCache

    predictor, indexes = Predictor.load(system=system), SourceIndexCache(None)
    warm_up(predictor, [language])

    def check_with_awase(record: Record) -> Outcome:
        result = predictor.verify(indexes.get_index(record.source), record.text, question=record.question)
        return Outcome(result.entailment, result.supported, len(result.claims))

    return check_with_awase


def _check_with_peer(peer: Peer, record: Record) -> Outcome:
    scores = peer.score_claims(record.source, _split_text(record.text))
    return Outcome(min(scores), min(scores) >= 0.5, len(scores))


def _check_coverage(ngram_length: int, record: Record) -> Outcome:
    """A claim's evidence is the source sentences that share the most character n-grams with it."""
    sentences = [_collect_ngrams(text, ngram_length) for text in _split_text(record.source)]
    scores = []
    for claim in (_collect_ngrams(text, ngram_length) for text in _split_text(record.text)):
        overlaps = sorted((claim & sentence for sentence in sentences), key=len, reverse=True)
        scores.append(len(set().union(*overlaps[:EVIDENCE_SENTENCE_COUNT])) / len(claim))
    return Outcome(min(scores), None, len(scores))


def _split_text(text: str) -> list[str]:
    return [sentence.text for sentence in split_sentences(text)]


def _collect_ngrams(text: str, length: int) -> set[str]:
    characters = "".join(filter(str.isalnum, text.casefold()))
    return {characters[start : start + length] for start in range(max(len(characters) - length + 1, 1))}

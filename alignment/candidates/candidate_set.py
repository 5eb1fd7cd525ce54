"""The candidate links of one pair."""

from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np

from alignment.structures.graph import Graph, Word
from alignment.structures.links import WordLink
from knowledge.lexicon import SOURCES, Fact, Kind, Lexicon
from knowledge.types import Relation

# Bounds the problem size on repetitive text. A typical word has two or three candidates.
_MAX_LINKS_PER_WORD = 12
# The intercept and slope of a link's score as a function of the fact's confidence.
_SCORE_COEFFICIENTS = {
    Relation.EQUAL: (0.3, 0.6),
    Relation.NARROWER: (0.25, 0.55),
    Relation.BROADER: (0.2, 0.5),
    Relation.OPPOSITE: (0.2, 0.45),
    Relation.ALTERNATIVE: (0.05, 0.35),
    Relation.UNRELATED: (0.1, 0.4),
}
_MIN_DICTIONARY_SCORE = 0.9


class CandidateSet:
    """For each hypothesis content word, the highest-scoring candidate link to each premise word."""

    def __init__(self, premise: Graph, hypothesis: Graph, get_lexicon: Callable[[str], Lexicon]) -> None:
        self.premise, self.hypothesis, self.get_lexicon = premise, hypothesis, get_lexicon
        self.lexicon = get_lexicon(hypothesis.language)
        self.is_cross_lingual = premise.language != hypothesis.language
        self._links: dict[int, dict[tuple[int, int], WordLink]] = {
            word.id: {} for word in hypothesis.content_words
        }
        self._ranked_links: dict[int, list[WordLink]] = {}
        self._matched_word_ids: set[int] = set()
        self._cosines: dict[int, dict[int, float]] = {}

    def add_links(self, links: Iterable[WordLink]) -> None:
        """Add the links of one stage. `links` is exhausted first, so a stage never reads its own output."""
        for link in list(links):
            word_links = self._links[link.hypothesis.id]
            key = (link.premise.id, link.needs)
            if key not in word_links or link.score >= word_links[key].score:
                word_links[key] = link
                self._ranked_links.pop(link.hypothesis.id, None)
            if link.is_exact:
                self._matched_word_ids.add(link.hypothesis.id)

    def get_links(self, word_id: int) -> list[WordLink]:
        """Return the candidates of a hypothesis word, in descending order of score."""
        if word_id not in self._ranked_links:
            links = list(self._links.get(word_id, {}).values())
            if len(links) > 1:
                links.sort(key=lambda link: (-link.score, self.compute_displacement(link)))
            self._ranked_links[word_id] = links[:_MAX_LINKS_PER_WORD]
        return self._ranked_links[word_id]

    def get_link(self, premise: Word, hypothesis: Word) -> WordLink | None:
        """Return the candidate between two words that requires no supporting edge, if there is one."""
        return self._links[hypothesis.id].get((premise.id, 0))

    @property
    def unmatched_words(self) -> list[Word]:
        """The hypothesis content words, other than quantities, that have no exact match."""
        words = self.hypothesis.content_words
        return [word for word in words if word.id not in self._matched_word_ids and not word.quantity]

    def compute_displacement(self, link: WordLink) -> float:
        """Return the absolute difference between the relative positions of the two words in their texts."""
        return abs(
            link.premise.id / len(self.premise.words) - link.hypothesis.id / len(self.hypothesis.words)
        )

    def compute_cosines(self, word: Word) -> dict[int, float]:
        """Return the cosine between the vector of a hypothesis word and each premise vector, by word ID."""
        if word.id not in self._cosines:
            ids, matrix = self._premise_vectors
            row = (matrix @ np.frombuffer(word.vector, np.float32)).tolist() if word.vector and ids else []
            self._cosines[word.id] = {i: round(cosine, 3) for i, cosine in zip(ids, row, strict=False)}
        return self._cosines[word.id]

    def are_different_names(self, premise: Word, hypothesis: Word) -> bool:
        """Return whether two unmatched words are different names, and not possibly transliterations."""
        is_comparable = not self.is_cross_lingual or (premise.form + hypothesis.form).isascii()
        return bool(premise.entity and hypothesis.entity) and is_comparable

    @cached_property
    def _premise_vectors(self) -> tuple[list[int], np.typing.NDArray[np.float32]]:
        words = [word for word in self.premise.content_words if word.vector]
        flat = np.frombuffer(b"".join(word.vector for word in words), np.float32)
        return [word.id for word in words], flat.reshape(len(words), -1) if words else flat


def create_fact_link(premise: Word, hypothesis: Word, fact: Fact) -> WordLink:
    """Return the link of the `knowledge` stage that represents a lexical fact."""
    intercept, slope = _SCORE_COEFFICIENTS[fact.relation]
    score = intercept + slope * fact.confidence
    if fact.source not in SOURCES:
        score = max(score, _MIN_DICTIONARY_SCORE)
    kind = "" if fact.kind is Kind.variant else str(fact.kind)
    return WordLink(
        premise, hypothesis, fact.relation, score, fact.source, "knowledge", fact.confidence, kind=kind
    )

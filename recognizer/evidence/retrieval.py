"""Scoring source sentences by how much of a claim they contain.

A score depends on the sentence and its context alone, never on counts over the source, so unrelated
sentences cannot reorder the others.
"""

import re

import numpy as np
from numpy.typing import NDArray

from alignment import Graph, Mark, Word
from alignment.candidates.translation import translate_word
from alignment.text.wording import get_pattern
from knowledge.lexicon import Lexicon
from knowledge.utils.unicode import contains_ideograph, is_ideograph
from recognizer.evidence.source_index import SourceIndex, list_bigrams, tokenize_text
from recognizer.evidence.subjects import find_subject_phrase
from recognizer.findings.finding import classify_word

type Scores = NDArray[np.float32]

MIN_WORD_MATCH = 0.7
"""From this match on, a sentence has a word."""
MIN_GAIN = 0.45
"""The word weight that a sentence must add to be selected."""

_WORD_WEIGHTS = {"minor": 0.2, "hedge": 0.3, "limiter": 0.3, "modifier": 0.7, "name": 1.3, "quantity": 1.3}
# A source names its subject once and then omits it, so the rest of a claim identifies the sentence.
_SUBJECT_WEIGHT = 0.6
_SYNONYM_MATCH = 0.8
_MIN_MATCH = 0.3
_MAX_OTHER_VALUE_MATCH = 0.5
_BIGRAM_WEIGHT = 0.15
_HEADING_WEIGHT = 0.8
_PREDECESSOR_WEIGHT = 0.3
_TEMPLATE_VERB = re.compile(get_pattern("template_verb"))


class ClaimQuery:
    """How well each content word of a claim is matched by each sentence of a source.

    Attributes:
        words: The content words of the claim.
        weights: The importance of each content word.
        is_subject: Whether each content word is part of the claim's subject.
        is_value: Whether each content word is a quantity.
        is_head: Whether each content word is the head of its chunk.
        is_same_chunk: Whether each two content words are in one chunk.
        matches: A matrix of words by sentences, from 0 (absent) to 1 (the same word).
        matches_in_context: As `matches`, but a word also counts where a sentence's headings contain it.
        is_aggregate: Whether the claim may range over several values: it has a superlative, an "only" or an
            "all", or a number that no sentence has.
        scores: The relevance of each sentence to the whole claim.
    """

    def __init__(self, claim: Graph, source: SourceIndex, lexicon: Lexicon) -> None:
        self.source = source
        self.words = words = claim.content_words or claim.words
        self.weights: Scores = np.array([_weigh_word(claim, word) for word in words], np.float32)
        subject = find_subject_phrase(claim)
        self.is_subject = np.array([word.chunk in subject for word in words])
        self.is_value = np.array([word.quantity is not None for word in words])
        self.is_head = np.array([claim.chunks[word.chunk].head == word.id for word in words])
        chunk_ids = [word.chunk for word in words]
        self.is_same_chunk = np.equal.outer(chunk_ids, chunk_ids)
        self.matches: Scores = np.array([self._match_word(word, lexicon) for word in words])
        self.is_aggregate = any(
            classify_word(word) == "limiter" or (word.quantity and row.max() < 1)
            for word, row in zip(words, self.matches, strict=True)
        ) or any(Mark.ONLY in chunk.marks for chunk in claim.chunks)
        inherited = self.matches[:, source.context_matrix].max(axis=1)
        self.matches_in_context: Scores = np.maximum(self.matches, inherited)
        weights = np.where(self.is_subject, _SUBJECT_WEIGHT * self.weights, self.weights)
        own = weights @ self.matches
        context = np.maximum(
            _HEADING_WEIGHT * inherited, _PREDECESSOR_WEIGHT * self.matches[:, source.predecessors]
        )
        # Context only adds to a sentence that matches by itself.
        self.scores: Scores = own + np.minimum(own, weights @ np.maximum(context - self.matches, 0))
        bigrams = list_bigrams(tokenize_text(" ".join(word.form for word in claim.words)))
        self.scores += _BIGRAM_WEIGHT * self.weights.sum() * self._match_terms(bigrams)

    def _match_word(self, word: Word, lexicon: Lexicon) -> Scores:
        spellings = {text.lower() for text in (word.form, word.lemma, word.norm) if text}
        if lexicon.language != self.source.language:
            spellings.update(translate_word(word, lexicon, self.source.language))
        matches = np.max([self._match_terms(_list_terms(text)) for text in spellings], axis=0)
        matches[matches < _MIN_MATCH] = 0
        if word.quantity:
            # The shared unit or digits of another value must not make the stated value look covered.
            matches = np.where(matches < 1, np.minimum(matches, _MAX_OTHER_VALUE_MATCH), 1)
            matches[self.source.find_value(word.quantity)] = 1
        for synonym in lexicon.find_related(spellings) | _list_compound_spellings(word.form):
            if (terms := _list_terms(synonym)) and all(
                len(self.source.find_sentences(term)) for term in terms
            ):
                matches = np.maximum(matches, _SYNONYM_MATCH * (self._match_terms(terms) > 0.999))
        return np.asarray(matches, np.float32)

    def _match_terms(self, terms: list[str]) -> Scores:
        """Return the ratio of `terms` that each sentence contains."""
        counts = np.zeros(len(self.source.sentences), np.float32)
        for term in terms:
            counts[self.source.find_sentences(term)] += 1
        return counts / max(len(terms), 1)


def _weigh_word(claim: Graph, word: Word) -> float:
    """The words of a compound share part of their weight."""
    compound_length = len(claim.chunks[word.chunk].content) or 1
    word_class = "minor" if _TEMPLATE_VERB.fullmatch(word.lemma) else classify_word(word)
    return float(_WORD_WEIGHTS.get(word_class, 1.0) / compound_length**0.3)


def _list_compound_spellings(form: str) -> set[str]:
    """Return a Latin word without its hyphens, or in two parts: "take out" for "takeout"."""
    if not (form.isascii() and (joined := form.replace("-", "")).isalpha()):
        return set()
    return {f"{joined[:i]} {joined[i:]}" for i in range(2, len(joined) - 1)} | ({joined} - {form})


def _list_terms(text: str) -> list[str]:
    """Return a word's index terms. A kana ending inflects, and a single kana is not distinctive."""
    tokens = tokenize_text(text)
    if contains_ideograph(text):
        tokens = [token for token in tokens if is_ideograph(token) or not "ぁ" <= token <= "ゖ"]
    unigrams = [token for token in tokens if not "ぁ" <= token <= "ヿ"]
    return unigrams + [term for term in list_bigrams(tokens) if term in list_bigrams(tokenize_text(text))]

"""Cached lookups over an aligned pair, shared by the rules."""

from functools import cached_property

import numpy as np

from alignment import Alignment, Chunk, Mark, Role, Word
from knowledge.lexicon import Lexicon
from knowledge.quantities import Quantity, compare
from knowledge.types import Relation
from recognizer.findings.finding import is_event, is_negative
from recognizer.findings.markers import MarkerIndex

_COMMAS = ("、", ",", ";")


class PairIndex:
    """An alignment with the lookups that the rules share.

    Args:
        alignment: The aligned pair.
        lexicon: The lexicon of the hypothesis's language.

    Attributes:
        related_links: The word links with a known relation.
        aligned_word_ids: Ids of the premise words in `related_links`.
        aligned_chunk_ids: Ids of the premise chunks that contain those words.
    """

    def __init__(self, alignment: Alignment, lexicon: Lexicon) -> None:
        self.alignment, self.lexicon = alignment, lexicon
        self.premise, self.hypothesis = alignment.premise, alignment.hypothesis
        self.related_links = [
            link for link in alignment.word_links if link.relation is not Relation.UNRELATED
        ]
        self.aligned_word_ids = {
            word for link in self.related_links for word in (link.premise.id, *link.covers)
        }
        self.aligned_chunk_ids = {self.premise.words[word].chunk for word in self.aligned_word_ids}
        self._paths: dict[int, list[int]] = {}

    def get_ancestor_path(self, chunk_id: int) -> list[int]:
        """Return the ids of a premise chunk and its ancestors, nearest first."""
        if chunk_id not in self._paths:
            path = self._paths[chunk_id] = [chunk_id]
            while (parent := self.premise.chunks[path[-1]].parent) is not None:
                path.append(parent)
        return self._paths[chunk_id]

    def compute_tree_distance(self, first_id: int, second_id: int) -> int:
        """Return the edge count between two premise chunks. Conjunct edges count as 0."""
        path_ids = set(self.get_ancestor_path(first_id)).symmetric_difference(
            self.get_ancestor_path(second_id)
        )
        return sum(self.premise.chunks[chunk_id].dependency is not Role.CONJUNCT for chunk_id in path_ids)

    def find_governor(self, chunk_id: int) -> Chunk:
        """Return the nearest predicate at or above a premise chunk, or else the root."""
        chunks = [self.premise.chunks[i] for i in self.get_ancestor_path(chunk_id)]
        return next(filter(is_event, chunks), chunks[-1])

    def find_clause_head(self, chunk_id: int) -> int:
        """Return the id of the head of the main or coordinate clause that contains a premise chunk."""
        path = self.get_ancestor_path(chunk_id)
        return next((i for i in path if self.premise.chunks[i].dependency is Role.CLAUSE), path[-1])

    def find_enclosing_role(self, chunk_id: int) -> Role | None:
        """Return the role of the nearest relative clause, condition or topic above a premise chunk."""
        roles = (self.premise.chunks[i].dependency for i in self.get_ancestor_path(chunk_id))
        return next((role for role in roles if role in (Role.RELATIVE, Role.CONDITION, Role.TOPIC)), None)

    def is_general(self, chunk_id: int) -> bool:
        """Return whether the sentence of a premise chunk has a universal quantifier."""
        return self.premise.chunks[chunk_id].sentence in self._general_sentences

    @cached_property
    def _general_sentences(self) -> set[int]:
        return {
            self.premise.chunks[w.chunk].sentence for w in self.premise.content_words if "all" in w.classes
        }

    @cached_property
    def segment_indices(self) -> list[int]:
        """For each premise chunk, the number of commas and sentence ends before it."""
        indices, count = [], 0
        for chunk in self.premise.chunks:
            indices.append(count)
            count += chunk.parent is None or self.premise.words[chunk.words[-1]].form in _COMMAS
        return indices

    @cached_property
    def statement_indices(self) -> list[int]:
        """For each premise chunk, its statement's index. A comma after a topic or condition ends none."""
        indices, count = [], 0
        for chunk in self.premise.chunks:
            indices.append(count)
            has_comma = self.premise.words[chunk.words[-1]].form in _COMMAS
            is_opener = Mark.TOPIC in chunk.marks or chunk.dependency is Role.CONDITION
            count += chunk.parent is None or (has_comma and not is_opener)
        return indices

    @cached_property
    def topic_chunk_ids(self) -> list[int]:
        return [c.id for c in self.premise.chunks if Mark.TOPIC in c.marks or c.dependency is Role.TOPIC]

    @cached_property
    def unaligned_premise_words(self) -> list[Word]:
        """The premise content words whose normal form no related link uses."""
        aligned_norms = {self.premise.words[word].norm for word in self.aligned_word_ids}
        return [word for word in self.premise.content_words if word.norm not in aligned_norms]

    @cached_property
    def premise_markers(self) -> MarkerIndex:
        return MarkerIndex(self.premise)

    @cached_property
    def hypothesis_markers(self) -> MarkerIndex:
        return MarkerIndex(self.hypothesis)

    @cached_property
    def premise_values(self) -> list[tuple[Word, Quantity]]:
        return [(word, word.quantity) for word in self.premise.words if word.quantity]

    @cached_property
    def hypothesis_values(self) -> list[tuple[Word, Quantity]]:
        return [(word, word.quantity) for word in self.hypothesis.words if word.quantity]

    @cached_property
    def hypothesis_word_ids(self) -> dict[int, int]:
        """For each id in `aligned_word_ids`, the id of the linked hypothesis word."""
        return {i: link.hypothesis.id for link in self.related_links for i in (link.premise.id, *link.covers)}

    @cached_property
    def supported_word_ids(self) -> set[int]:
        """The ids of the hypothesis words that their linked premise words equal or imply."""
        relations = (Relation.EQUAL, Relation.NARROWER)
        return {link.hypothesis.id for link in self.related_links if link.relation in relations}

    def count_shared_neighbors(self, premise_word: Word, hypothesis_word: Word) -> int:
        """Return on how many sides two words have equal or linked nearest content words in their sentences.

        A side on which both sentences end counts as shared.
        """
        count = 0
        for step in (-1, 1):
            first = next(self.premise_markers.iterate_neighbors(premise_word, step), None)
            second = next(self.hypothesis_markers.iterate_neighbors(hypothesis_word, step), None)
            if first and second:
                count += first.norm == second.norm or self.hypothesis_word_ids.get(first.id) == second.id
            else:
                count += first is second
        return count

    def have_same_sentence_polarity(self, premise_word: Word, hypothesis_word: Word) -> bool:
        first, second = self.premise_markers, self.hypothesis_markers
        return first.is_negated(first.sentences[premise_word.id]) == second.is_negated(
            second.sentences[hypothesis_word.id]
        )

    def compute_copy_ratio(self, first_id: int, last_id: int) -> float:
        """Return the ratio of the character bigrams of a hypothesis word range that the premise has."""
        words = self.hypothesis.words[max(first_id, 0) : last_id + 1]
        text = "".join(word.form for word in words if word.pos != "PUNCT").lower()
        bigrams = [text[i : i + 2] for i in range(len(text) - 1)] or [text]
        return sum(bigram in self.premise.plain for bigram in bigrams) / len(bigrams)

    def have_same_polarity(self, premise_chunk: Chunk, hypothesis_chunk: Chunk) -> bool:
        return is_negative(self.premise, premise_chunk) == is_negative(self.hypothesis, hypothesis_chunk)

    def compute_similarity(self, first: Word, second: Word) -> float:
        """Return how well one word could substitute for the other, at most 1."""
        if first.quantity or second.quantity:
            return float(
                bool(first.quantity and second.quantity and compare(first.quantity, second.quantity))
            )
        if first.entity and first.entity == second.entity:
            return 0.9
        ideograph_bonus = 0.3 * (
            first.norm[-1] == second.norm[-1] >= "\u3400" or first.norm[0] == second.norm[0] >= "\u3400"
        )
        if not first.vector or not second.vector:
            categories = [self.lexicon.category(word.term) for word in (first, second)]
            category_score = 0.2 + 0.25 * (categories[0] == categories[1] != "")
            return 1.5 * ideograph_bonus + category_score * (first.tag == second.tag)
        return min(
            1.0,
            ideograph_bonus
            + float(np.frombuffer(first.vector, np.float32) @ np.frombuffer(second.vector, np.float32)),
        )

"""A pair in one language, original or translated, with JAIST's lexical and structural measures."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from math import prod

from apted import APTED
from apted.helpers import Tree
from rapidfuzz.distance import Levenshtein

from alignment import Graph, Mark, Role, Word
from knowledge.errors import LimitError
from knowledge.lexicon import Kind, Lexicon
from recognizer.features.measures import compute_coverage, compute_ratio

_MATCHING_KINDS = (Kind.variant, Kind.synonym, Kind.hypernym, Kind.meronym, Kind.inside, Kind.entails)
_MIN_CONFIDENCE = 0.5
_MAX_ENGLISH_DISTANCE = 3
_MAX_TREE_CHUNKS = 200


@dataclass(frozen=True)
class PairView:
    """The graphs of a pair and the lexicon of their language."""

    premise: Graph
    hypothesis: Graph
    lexicon: Lexicon
    translated: bool = False

    def get_sequences(self, spelling: str) -> list[list[str]]:
        """Return each side's words, spelled as their `form` or their `lemma`."""
        return [list(self._iterate_spellings(graph, spelling)) for graph in (self.premise, self.hypothesis)]

    def compute_word_overlap(self, spelling: str) -> float:
        """Return the ratio of the hypothesis's words that the premise contains or lexically entails."""
        premise_words, hypothesis_words = (
            self._filter_words(self.premise),
            self._filter_words(self.hypothesis),
        )
        premise_spellings = {getattr(word, spelling) for word in premise_words}
        matched = sum(
            getattr(word, spelling) in premise_spellings or self._is_entailed_word(word)
            for word in hypothesis_words
        )
        return compute_ratio(matched, len(hypothesis_words))

    def compute_entailment_probability(self) -> float:
        """Return the product, over the hypothesis's content words, of the best premise word's score."""
        return prod(
            max(
                (self._score_words(premise_word, word) for premise_word in self.premise.content_words),
                default=0.0,
            )
            for word in self.hypothesis.content_words
        )

    def compute_word_relation_overlap(self) -> float:
        """Return the coverage of head-modifier word pairs. In English a pair includes its role."""
        return compute_coverage(
            self._iterate_word_relations(self.premise), self._iterate_word_relations(self.hypothesis)
        )

    def compute_chunk_relation_overlap(self) -> float:
        """Return the coverage of head-modifier chunk pairs."""
        premise_relations, hypothesis_relations = (
            [
                (_get_chunk_text(graph, edge.dependent), _get_chunk_text(graph, edge.head))
                for edge in graph.dependencies
            ]
            for graph in (self.premise, self.hypothesis)
        )
        return compute_coverage(premise_relations, hypothesis_relations)

    def has_polarity_mismatch(self) -> bool:
        """Return whether the root words of the two sides have opposite sentiment polarity."""
        first, second = (
            sum(
                polarity.value
                for chunk in graph.chunks
                if chunk.parent is None and (polarity := self.lexicon.polarity(graph.words[chunk.head].term))
            )
            for graph in (self.premise, self.hypothesis)
        )
        return first * second < 0

    def compute_tree_edit_distance(self) -> float:
        """Return the edit distance of the dependency trees, divided by the hypothesis's chunk count."""
        if max(len(self.premise.chunks), len(self.hypothesis.chunks)) > _MAX_TREE_CHUNKS:
            raise LimitError(f"tree edit distance takes sides of up to {_MAX_TREE_CHUNKS} chunks")
        distance = APTED(_build_tree(self.premise), _build_tree(self.hypothesis)).compute_edit_distance()
        return compute_ratio(distance, len(self.hypothesis.chunks))

    def _filter_words(self, graph: Graph) -> list[Word]:
        """Return the words without punctuation, and in a translation without stop words."""
        return [word for word in graph.words if (word.content if self.translated else word.pos != "PUNCT")]

    def _iterate_spellings(self, graph: Graph, spelling: str) -> Iterator[str]:
        for word in self._filter_words(graph):
            chunk = graph.chunks[word.chunk]
            if self.translated and chunk.head == word.id and Mark.NEGATED in chunk.marks:
                yield "not"
            yield from getattr(word, spelling).lower().split()

    def _is_entailed_word(self, word: Word) -> bool:
        return word.content and any(
            fact.kind in _MATCHING_KINDS
            and fact.confidence >= _MIN_CONFIDENCE
            and not (self.translated and fact.distance > _MAX_ENGLISH_DISTANCE)
            for premise_word in self.premise.content_words
            for fact in self.lexicon.relate(premise_word.term, word.term)
        )

    def _score_words(self, premise: Word, hypothesis: Word) -> float:
        if self.translated:
            return Levenshtein.normalized_similarity(premise.lemma, hypothesis.lemma)
        return self.lexicon.similarity(premise.term, hypothesis.term)

    def _iterate_word_relations(self, graph: Graph) -> Iterator[Hashable]:
        for word in graph.content_words:
            if (head := graph.word_heads[word.id]) is not None:
                chunk = graph.chunks[word.chunk]
                role = chunk.dependency if word.id == chunk.head else Role.MODIFIER
                yield graph.words[head].lemma, word.lemma, role if self.translated else None


def _get_chunk_text(graph: Graph, chunk: int) -> str:
    words = (graph.words[index] for index in graph.chunks[chunk].words)
    return "".join(word.form for word in words if word.pos != "PUNCT")


def _build_tree(graph: Graph) -> Tree:
    """Return the sentences' trees under one unlabelled root."""
    root, nodes = Tree(""), [Tree(graph.words[chunk.head].lemma) for chunk in graph.chunks]
    for chunk, node in zip(graph.chunks, nodes, strict=True):
        (root if chunk.parent is None else nodes[chunk.parent]).children.append(node)
    return root

"""The links of an alignment. Each has two ends, a relation, a score and a source."""

from collections.abc import Hashable
from typing import NamedTuple

from alignment.structures.graph import Chunk, Edge, Word
from knowledge.types import Relation


class WordLink(NamedTuple):
    """A word link. `score` rates that they fill the same slot; `confidence`, that `relation` holds."""

    premise: Word
    hypothesis: Word
    relation: Relation
    score: float
    source: str
    stage: str = "surface"
    confidence: float = 1.0
    similarity: float = 0.0  # cosine of the word vectors
    kind: str = ""  # the lexicon's relation kind, or the type of spelling overlap
    covers: tuple[int, ...] = ()  # IDs of the other premise words, if the match is a phrase
    piece: Hashable = None  # the part of the premise word that is used, if not all of it
    needs: int = 0  # minimum number of supporting edge links

    @property
    def is_exact(self) -> bool:
        """Whether the words are identical or spelling variants."""
        return self.relation is Relation.EQUAL and self.confidence >= 0.97

    def __repr__(self) -> str:
        return _format_link("WordLink", self.premise.text, self.hypothesis.text, self)


class ChunkLink(NamedTuple):
    """A link of two chunks, with the relation of the hypothesis chunk's head word."""

    premise: Chunk
    hypothesis: Chunk
    relation: Relation
    score: float
    source: str

    def __repr__(self) -> str:
        return _format_link("ChunkLink", self.premise.text, self.hypothesis.text, self)


class EdgeLink(NamedTuple):
    """Two edges whose ends are linked."""

    premise: Edge
    hypothesis: Edge
    relation: Relation
    score: float
    source: str


class Unaligned(NamedTuple):
    """The content words, chunks and edges of one graph that have no link."""

    words: tuple[Word, ...]
    chunks: tuple[Chunk, ...]
    edges: tuple[Edge, ...]


def _format_link(name: str, premise: str, hypothesis: str, link: WordLink | ChunkLink) -> str:
    return f"{name}({premise!r} {link.relation} {hypothesis!r}, {link.score:.2f}, {link.source})"

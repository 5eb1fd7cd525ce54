"""The chunk graph: the words, chunks and edges of one text, with offsets into it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from alignment.structures.linguistic_labels import Mark, Role
from knowledge.lexicon import Term
from knowledge.quantities import Quantity

if TYPE_CHECKING:
    import networkx


class Word(NamedTuple):
    """A token, or a whole quantity.

    `text` is the range `[start:end]` of the caller's string. In a sentence generated from separate ranges,
    such as a table cell with its headers, an inserted word has an empty range, and a word that joins several
    ranges has its parsed form as `text`.
    """

    id: int
    text: str
    start: int
    end: int
    form: str  # the text as parsed: NFKC, simplified script
    lemma: str
    norm: str  # normalized form, shared by all spelling variants
    pos: str  # Universal Dependencies
    tag: str  # the parser's language-specific tag
    content: bool
    chunk: int
    entity: str = ""  # person, place, organization or name
    classes: frozenset[str] = frozenset()  # from the language's grammar table
    quantity: Quantity | None = None
    groups: tuple[int, ...] = ()  # Sudachi's synonym groups
    parts: tuple[str, ...] = ()  # the components of a compound
    vector: bytes = b""  # unit length, float32

    @property
    def term(self) -> Term:
        """The word as a lexicon lookup key."""
        return Term(self.lemma, self.norm, self.pos, self.groups)

    def __repr__(self) -> str:
        return f"Word({self.id}, {self.text!r}, {self.pos})"


def join_words(words: Sequence[Word]) -> str:
    """Concatenate consecutive words, with a space between Latin words that are not adjacent in the text."""
    texts = [words[0].text or words[0].form]
    for previous, word in pairwise(words):
        is_spaced = previous.end != word.start or not (previous.text and word.text)
        is_latin = (previous.form[-1] + word.form[0]).isascii() and word.pos != "PUNCT"
        texts.append(" " * (is_spaced and is_latin) + (word.text or word.form))
    return "".join(texts)


class Chunk(NamedTuple):
    """A bunsetsu: content words and their function words. Fields refer to words and chunks by ID.

    If the words come from separate ranges of the caller's string, `text` is their concatenation, and
    `[start:end]` is the contiguous range that contains the head word.
    """

    id: int
    text: str
    start: int
    end: int
    sentence: int
    words: range
    content: tuple[int, ...]
    head: int  # the head word; a function word only when `content` is empty
    parent: int | None  # in the dependency tree
    dependency: Role  # to the parent, as written
    predicate: bool
    marks: frozenset[Mark]

    def __repr__(self) -> str:
        marks = "".join(f", {mark}" for mark in sorted(self.marks))
        return f"Chunk({self.id}, {self.text!r}{marks})"


class Edge(NamedTuple):
    """A predicate-argument or modifier edge between two chunks."""

    dependent: int
    head: int
    role: Role
    also: frozenset[Role] = frozenset()  # alternative roles, if the text is ambiguous
    derived: bool = False  # not in the dependency tree: a shared subject, a distributed conjunct

    def __repr__(self) -> str:
        return f"Edge({self.dependent} -{self.role}-> {self.head}{', derived' * self.derived})"


class Entity(NamedTuple):
    """A named entity: consecutive words of one chunk."""

    text: str
    start: int
    end: int
    kind: str
    words: range


@dataclass(frozen=True)
class Graph:
    """A parsed text of one or more sentences.

    Attributes:
        text: The caller's string, to which all offsets refer.
        language: `ja`, `zh` or `en`.
        words: All tokens, indexed by ID.
        chunks: The chunks, indexed by ID. They partition `words`.
        edges: The predicate-argument and modifier edges.
        sentences: The `(start, end)` range of each sentence in `text`.
    """

    text: str
    language: str
    words: tuple[Word, ...]
    chunks: tuple[Chunk, ...]
    edges: tuple[Edge, ...]
    sentences: tuple[tuple[int, int], ...]

    @cached_property
    def content_words(self) -> tuple[Word, ...]:
        """The words that can be linked."""
        return tuple(word for word in self.words if word.content)

    @cached_property
    def sentence_words(self) -> tuple[tuple[Word, ...], ...]:
        """The words, grouped by sentence."""
        groups = groupby(self.words, lambda word: self.chunks[word.chunk].sentence)
        return tuple(tuple(words) for _, words in groups)

    @cached_property
    def plain(self) -> str:
        """The parsed text in lowercase, without whitespace, markup or punctuation."""
        return "".join(word.form for word in self.words if word.pos != "PUNCT").lower()

    @cached_property
    def spellings(self) -> frozenset[str]:
        """The normalized forms of the content words and of their parts."""
        return frozenset(spelling for word in self.content_words for spelling in (word.norm, *word.parts))

    @cached_property
    def incoming(self) -> tuple[tuple[Edge, ...], ...]:
        """For each chunk, the edges from its dependents."""
        return self._group_edges(attrgetter("head"))

    @cached_property
    def outgoing(self) -> tuple[tuple[Edge, ...], ...]:
        """For each chunk, the edges to its heads."""
        return self._group_edges(attrgetter("dependent"))

    @cached_property
    def children(self) -> tuple[tuple[int, ...], ...]:
        """For each chunk, the IDs of its children in the dependency tree."""
        groups: list[list[int]] = [[] for _ in self.chunks]
        for chunk in self.chunks:
            if chunk.parent is not None:
                groups[chunk.parent].append(chunk.id)
        return tuple(map(tuple, groups))

    def _group_edges(self, get_chunk_id: Callable[[Edge], int]) -> tuple[tuple[Edge, ...], ...]:
        groups: list[list[Edge]] = [[] for _ in self.chunks]
        for edge in self.edges:
            groups[get_chunk_id(edge)].append(edge)
        return tuple(map(tuple, groups))

    @property
    def dependencies(self) -> tuple[Edge, ...]:
        """The edges of the dependency tree, before voice and word order are normalized."""
        return tuple(Edge(c.id, c.parent, c.dependency) for c in self.chunks if c.parent is not None)

    @cached_property
    def word_heads(self) -> tuple[int | None, ...]:
        """The parent of each word: the head of its chunk or, for that head, of the parent chunk."""
        parent_heads = [
            None if chunk.parent is None else self.chunks[chunk.parent].head for chunk in self.chunks
        ]
        chunk_heads = (self.chunks[word.chunk].head for word in self.words)
        return tuple(
            parent_heads[w.chunk] if w.id == h else h for w, h in zip(self.words, chunk_heads, strict=True)
        )

    @property
    def entities(self) -> tuple[Entity, ...]:
        """The named entities, in text order."""
        entities: list[Entity] = []
        for word in self.words:
            if not word.entity:
                continue
            start, first, text, chunk = word.start, word.id, word.text, self.chunks[word.chunk]
            is_continuation = entities and entities[-1].words.stop == word.id and word.id != chunk.words.start
            if is_continuation and chunk.start <= entities[-1].start and word.end <= chunk.end:
                previous = entities.pop()
                start, first = previous.start, previous.words.start
                text = self.text[start : word.end]
            entities.append(Entity(text, start, word.end, word.entity, range(first, word.id + 1)))
        return tuple(entities)

    def head_word(self, chunk: int) -> Word:
        """Return the head word of the chunk with the ID `chunk`."""
        return self.words[self.chunks[chunk].head]

    def to_networkx(self) -> networkx.MultiDiGraph:
        """Export the chunks and edges to networkx.

        Returns:
            A graph whose nodes are chunk IDs, with the fields of `Chunk` and the head word's `lemma` as
            attributes. Edges point from dependent to head and have a `role`. A dependency edge has the key
            `"dependency"`; a predicate-argument edge has its role as key, and the attribute `derived`.
        """
        import networkx

        graph = networkx.MultiDiGraph(text=self.text, language=self.language)
        for chunk in self.chunks:
            graph.add_node(chunk.id, **chunk._asdict(), lemma=self.words[chunk.head].lemma)
        for edge in self.dependencies:
            graph.add_edge(edge.dependent, edge.head, key="dependency", role=edge.role)
        for edge in self.edges:
            graph.add_edge(edge.dependent, edge.head, key=edge.role, role=edge.role, derived=edge.derived)
        return graph

    def __repr__(self) -> str:
        return f"Graph({' | '.join(chunk.text for chunk in self.chunks)!r})"

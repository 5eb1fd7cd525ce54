"""The result of aligning two graphs."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from alignment.serialization import dump_alignment, load_alignment_fields
from alignment.structures.edge_matching import EdgeIndex, EdgeMatch, EdgeMatchType, compute_chunk_score
from alignment.structures.graph import Edge, Graph
from alignment.structures.links import ChunkLink, EdgeLink, Unaligned, WordLink
from knowledge.types import Relation


@dataclass(frozen=True, repr=False)
class Alignment:
    """The selected word links between two graphs. Chunk links and edge links are derived from them.

    Attributes:
        premise: The premise graph.
        hypothesis: The hypothesis graph.
        word_links: At most one link for each hypothesis word, in hypothesis order.
        objective: The objective value of the ILP.
        losers: The candidate links that were not selected.
        as_written: Whether dependency edges were aligned instead of predicate-argument edges.
    """

    premise: Graph
    hypothesis: Graph
    word_links: tuple[WordLink, ...]
    objective: float = 0.0
    losers: tuple[WordLink, ...] = field(default=(), compare=False)
    as_written: bool = False

    @cached_property
    def link_of(self) -> dict[int, WordLink]:
        """The word links by hypothesis word ID."""
        return {link.hypothesis.id: link for link in self.word_links}

    @cached_property
    def premise_chunk_ids(self) -> dict[int, int]:
        """By hypothesis chunk ID, the premise chunk to which the head word of the chunk is linked."""
        head_links = ((chunk.id, self.link_of.get(chunk.head)) for chunk in self.hypothesis.chunks)
        return {chunk_id: link.premise.chunk for chunk_id, link in head_links if link is not None}

    @cached_property
    def edge_index(self) -> EdgeIndex:
        """The premise edges, indexed by their ends."""
        return EdgeIndex(self.premise, self.edges_of(self.premise))

    @cached_property
    def edge_matches(self) -> dict[Edge, EdgeMatch | None]:
        """For each hypothesis edge with both ends linked, its match in the premise, or None."""
        targets = self.premise_chunk_ids
        return {
            edge: self.edge_index.match_edge(edge, targets[edge.dependent], targets[edge.head])
            for edge in self.edges_of(self.hypothesis)
            if edge.dependent in targets and edge.head in targets
        }

    @cached_property
    def chunk_links(self) -> tuple[ChunkLink, ...]:
        """One link for each hypothesis chunk whose head word is linked."""
        links = []
        for hypothesis_id, premise_id in self.premise_chunk_ids.items():
            premise, hypothesis = self.premise.chunks[premise_id], self.hypothesis.chunks[hypothesis_id]
            head_link = self.link_of[hypothesis.head]
            score = head_link.score + compute_chunk_score(premise, hypothesis)
            links.append(ChunkLink(premise, hypothesis, head_link.relation, score, head_link.source))
        return tuple(links)

    @property
    def edge_links(self) -> tuple[EdgeLink, ...]:
        """The hypothesis edges that the premise has with a compatible role and no conflicting end."""
        return tuple(link for link in self._edge_pairs if link.relation is Relation.EQUAL)

    @property
    def edge_conflicts(self) -> tuple[EdgeLink, ...]:
        """The edges that the premise has with another role or a conflicting end. They count as unaligned."""
        return tuple(link for link in self._edge_pairs if link.relation is not Relation.EQUAL)

    @cached_property
    def unaligned(self) -> Unaligned:
        """The hypothesis words, chunks and edges that have no link."""
        edges = {link.hypothesis for link in self.edge_links}
        return self._find_unaligned(self.hypothesis, set(self.link_of), edges)

    @cached_property
    def unused(self) -> Unaligned:
        """The premise words, chunks and edges that have no link."""
        word_ids = {word_id for link in self.word_links for word_id in (link.premise.id, *link.covers)}
        return self._find_unaligned(self.premise, word_ids, {link.premise for link in self.edge_links})

    @property
    def edge_ratio(self) -> float:
        """The ratio of aligned hypothesis edges or, if there are no edges, of aligned content words."""
        if edges := self.edges_of(self.hypothesis):
            return len(self.edge_links) / len(edges)
        if words := self.hypothesis.content_words:
            return sum(not link.relation.conflicts for link in self.word_links) / len(words)
        return float(self.premise.plain == self.hypothesis.plain)

    def edges_of(self, graph: Graph) -> tuple[Edge, ...]:
        """Return the edges of `graph` that `as_written` selects."""
        return graph.dependencies if self.as_written else graph.edges

    def to_pairs(self) -> str:
        """Return the word links in Pharaoh format: `i-j`, with the 0-based premise word index first."""
        pairs = sorted(
            (i, link.hypothesis.id) for link in self.word_links for i in (*link.covers, link.premise.id)
        )
        return " ".join(f"{i}-{j}" for i, j in pairs)

    def to_dict(self) -> dict[str, Any]:
        """Return the alignment as JSON-serializable data, without word vectors."""
        return dump_alignment(self)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        """Restore an alignment.

        Args:
            data: The output of `to_dict`.

        Returns:
            An alignment that equals the original.

        Raises:
            InputError: If a key is missing or a value is invalid.
        """
        return cls(*load_alignment_fields(data))

    # The rendering modules are imported on demand, because only these methods need Jinja and wcwidth.
    def to_text(self, colour: bool = False) -> str:
        """Return tables of the word links and edge links, with ANSI color codes if `colour` is true."""
        from alignment.rendering.terminal import render_text

        return render_text(self, colour)

    def to_svg(self) -> str:
        """Return an SVG diagram of the chunks and edges of both graphs, and the links between them."""
        from alignment.rendering.diagram import render_diagram

        return str(render_diagram(self))

    def to_matrix_svg(self) -> str:
        """Return an SVG matrix of the word links, with premise words as rows."""
        from alignment.rendering.matrix import render_matrix

        return str(render_matrix(self))

    def to_html(self) -> str:
        """Return a self-contained HTML page with the diagram, the matrix and the tables."""
        from alignment.rendering.pages import PAGES

        return PAGES.render_page("alignment.html", title=f"Alignment: {self.hypothesis.text}", alignment=self)

    def _repr_html_(self) -> str:
        return f'<div style="overflow-x: auto">{self.to_svg()}</div>'

    def __eq__(self, other: object) -> bool:
        # Compare the serialized data, so that a restored alignment without vectors equals the original.
        if not isinstance(other, Alignment):
            return NotImplemented
        return self.to_dict() | {"losers": []} == other.to_dict() | {"losers": []}

    def __hash__(self) -> int:
        return hash((self.premise.text, self.hypothesis.text, self.to_pairs()))

    def __repr__(self) -> str:
        links = ", ".join(f"{k.premise.text} {k.relation} {k.hypothesis.text}" for k in self.word_links)
        return f"Alignment({links!r}, edge_ratio={self.edge_ratio:.2f})"

    @cached_property
    def _edge_pairs(self) -> list[EdgeLink]:
        pairs = []
        for edge, match in self.edge_matches.items():
            if match is None or match.match_type is EdgeMatchType.NEAR:
                continue
            ends = (self.link_of[self.hypothesis.chunks[end].head] for end in (edge.dependent, edge.head))
            is_equal = match.match_type in (EdgeMatchType.SAME, EdgeMatchType.INSIDE) and not any(
                end.relation.conflicts for end in ends
            )
            chunk_id = self.premise_chunk_ids[edge.head]
            premise_edge = match.edge or edge._replace(dependent=chunk_id, head=chunk_id)
            relation = Relation.EQUAL if is_equal else Relation.ALTERNATIVE
            pairs.append(EdgeLink(premise_edge, edge, relation, match.score, str(match.match_type)))
        return pairs

    def _find_unaligned(self, graph: Graph, word_ids: set[int], edges: set[Edge]) -> Unaligned:
        return Unaligned(
            tuple(word for word in graph.content_words if word.id not in word_ids),
            tuple(chunk for chunk in graph.chunks if chunk.content and word_ids.isdisjoint(chunk.content)),
            tuple(edge for edge in self.edges_of(graph) if edge not in edges),
        )

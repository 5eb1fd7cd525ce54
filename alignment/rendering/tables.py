"""The table rows of an alignment, shared by the terminal and HTML renderers."""

from typing import TYPE_CHECKING, NamedTuple

from alignment.structures.edge_matching import EdgeMatchType
from alignment.structures.graph import Edge, Graph, join_words
from alignment.structures.links import WordLink

if TYPE_CHECKING:
    from alignment.result import Alignment

UNSUPPORTED = "unsupported"
CONFLICT = "conflict"


class Row(NamedTuple):
    """A table row. `status` is a relation, `unsupported`, or `conflict` for an edge."""

    premise: str
    status: str
    hypothesis: str
    score: str = ""
    source: str = ""


def build_link_row(alignment: Alignment, link: WordLink) -> Row:
    """Return the row of a word link, with the whole phrase if it covers several premise words."""
    word_ids = (link.premise.id, *link.covers)
    phrase = join_words(alignment.premise.words[min(word_ids) : max(word_ids) + 1])
    return Row(phrase, link.relation, link.hypothesis.text, f"{link.score:.2f}", link.source)


def build_word_rows(alignment: Alignment) -> list[Row]:
    """Return one row for each hypothesis word that is linked or is a content word."""
    return [
        build_link_row(alignment, link) if link else Row("", UNSUPPORTED, word.text)
        for word in alignment.hypothesis.words
        if (link := alignment.link_of.get(word.id)) or word.content
    ]


def build_rejected_rows(alignment: Alignment) -> list[Row]:
    """Return the rows of the rejected candidates, by hypothesis word and descending score."""
    rejected = sorted(alignment.losers, key=lambda link: (link.hypothesis.id, -link.score))
    return [build_link_row(alignment, link) for link in rejected]


def build_edge_rows(alignment: Alignment) -> dict[Edge, Row]:
    """Return one row for each hypothesis edge."""
    rows = {
        edge: Row("", UNSUPPORTED, format_edge(alignment.hypothesis, edge))
        for edge in alignment.edges_of(alignment.hypothesis)
    }
    for link in (*alignment.edge_links, *alignment.edge_conflicts):
        is_conflict = link.relation.conflicts
        rows[link.hypothesis] = Row(
            format_edge(alignment.premise, link.premise),
            CONFLICT if is_conflict else link.relation,
            rows[link.hypothesis].hypothesis,
            f"{link.score:.2f}",
            "conflicting word"
            if is_conflict and link.source in (EdgeMatchType.SAME, EdgeMatchType.INSIDE)
            else link.source,
        )
    return rows


def format_edge(graph: Graph, edge: Edge) -> str:
    """Format an edge as `太郎 (subject of 買っ)`, or as the chunk that contains both ends."""
    if edge.dependent == edge.head:
        return graph.chunks[edge.head].text
    return f"{graph.head_word(edge.dependent).text} ({edge.role} of {graph.head_word(edge.head).text})"


def format_summary(alignment: Alignment) -> str:
    """Return the counts of aligned words and edges, and the objective value."""
    words, edges = len(build_word_rows(alignment)), len(alignment.edges_of(alignment.hypothesis))
    return (
        f"Words linked: {len(alignment.word_links)} of {words}. "
        f"Edges aligned: {len(alignment.edge_links)} of {edges}. Objective: {alignment.objective:.2f}."
    )

"""The JSON schema of an alignment. Keys are explicit, so renaming an attribute cannot change stored data."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from alignment.structures.graph import Chunk, Edge, Graph, Word
from alignment.structures.linguistic_labels import Mark, Role
from alignment.structures.links import ChunkLink, EdgeLink, WordLink
from knowledge.errors import InputError
from knowledge.quantities import Quantity
from knowledge.types import Relation

if TYPE_CHECKING:
    from alignment.result import Alignment

type Data = dict[str, Any]


def dump_alignment(alignment: Alignment) -> Data:
    """Return the links, the unaligned units and both graphs as JSON data. Word vectors are omitted."""
    unaligned = alignment.unaligned
    return {
        "word_links": [_dump_word_link(link) for link in alignment.word_links],
        "chunk_links": [_dump_link(link, *map(_dump_span, link[:2])) for link in alignment.chunk_links],
        "edge_links": [_dump_edge_link(alignment, link) for link in alignment.edge_links],
        "edge_conflicts": [_dump_edge_link(alignment, link) for link in alignment.edge_conflicts],
        "unaligned": {
            "words": [_dump_span(word) for word in unaligned.words],
            "chunks": [_dump_span(chunk) for chunk in unaligned.chunks],
            "edges": [_dump_edge_span(alignment.hypothesis, edge) for edge in unaligned.edges],
        },
        "edge_ratio": alignment.edge_ratio,
        "objective": alignment.objective,
        "losers": [_dump_word_link(link) for link in alignment.losers],
        "as_written": alignment.as_written,
        "premise": _dump_graph(alignment.premise),
        "hypothesis": _dump_graph(alignment.hypothesis),
    }


def load_alignment_fields(
    data: Mapping[str, Any],
) -> tuple[Graph, Graph, tuple[WordLink, ...], float, tuple[WordLink, ...], bool]:
    """Return the constructor arguments of an `Alignment`. Derived keys such as `chunk_links` are ignored."""
    try:
        premise, hypothesis = _load_graph(data["premise"]), _load_graph(data["hypothesis"])
        selected, rejected = (
            tuple(_load_word_link(link, premise, hypothesis) for link in data[key])
            for key in ("word_links", "losers")
        )
        return premise, hypothesis, selected, float(data["objective"]), rejected, bool(data["as_written"])
    except KeyError as error:
        raise InputError(f"invalid alignment data: the key {error} is missing", parameter="data") from error
    except (TypeError, ValueError, IndexError) as error:
        raise InputError(f"invalid alignment data: {error}", parameter="data") from error


def _dump_span(unit: Word | Chunk) -> Data:
    return {"id": unit.id, "text": unit.text, "start": unit.start, "end": unit.end}


def _load_span(data: Mapping[str, Any]) -> tuple[int, str, int, int]:
    return data["id"], data["text"], data["start"], data["end"]


def _dump_word(word: Word) -> Data:
    return _dump_span(word) | {
        "form": word.form,
        "lemma": word.lemma,
        "norm": word.norm,
        "pos": word.pos,
        "tag": word.tag,
        "content": word.content,
        "chunk": word.chunk,
        "entity": word.entity,
        "classes": sorted(word.classes),
        "quantity": word.quantity and word.quantity.to_dict(),
        "groups": list(word.groups),
        "parts": list(word.parts),
    }


def _load_word(data: Mapping[str, Any]) -> Word:
    return Word(
        *_load_span(data),
        form=data["form"],
        lemma=data["lemma"],
        norm=data["norm"],
        pos=data["pos"],
        tag=data["tag"],
        content=data["content"],
        chunk=data["chunk"],
        entity=data["entity"],
        classes=frozenset(data["classes"]),
        quantity=data["quantity"] and Quantity.from_dict(data["quantity"]),
        groups=tuple(data["groups"]),
        parts=tuple(data["parts"]),
    )


def _dump_chunk(chunk: Chunk) -> Data:
    return _dump_span(chunk) | {
        "sentence": chunk.sentence,
        "words": list(chunk.words),
        "content": list(chunk.content),
        "head": chunk.head,
        "parent": chunk.parent,
        "dependency": str(chunk.dependency),
        "predicate": chunk.predicate,
        "marks": sorted(map(str, chunk.marks)),
    }


def _load_chunk(data: Mapping[str, Any]) -> Chunk:
    return Chunk(
        *_load_span(data),
        sentence=data["sentence"],
        words=range(data["words"][0], data["words"][-1] + 1),
        content=tuple(data["content"]),
        head=data["head"],
        parent=data["parent"],
        dependency=Role(data["dependency"]),
        predicate=data["predicate"],
        marks=frozenset(map(Mark, data["marks"])),
    )


def _dump_edge(edge: Edge) -> Data:
    return {
        "dependent": edge.dependent,
        "head": edge.head,
        "role": str(edge.role),
        "also": sorted(map(str, edge.also)),
        "derived": edge.derived,
    }


def _load_edge(data: Mapping[str, Any]) -> Edge:
    alternative_roles = frozenset(map(Role, data["also"]))
    return Edge(data["dependent"], data["head"], Role(data["role"]), alternative_roles, data["derived"])


def _dump_edge_span(graph: Graph, edge: Edge) -> Data:
    dependent, head = graph.chunks[edge.dependent], graph.chunks[edge.head]
    return {
        "text": f"{dependent.text} → {head.text}",
        "start": min(dependent.start, head.start),
        "end": max(dependent.end, head.end),
        **_dump_edge(edge),
        "dependent": _dump_span(dependent),
        "head": _dump_span(head),
    }


def _dump_graph(graph: Graph) -> Data:
    return {
        "text": graph.text,
        "language": graph.language,
        "words": [_dump_word(word) for word in graph.words],
        "chunks": [_dump_chunk(chunk) for chunk in graph.chunks],
        "edges": [_dump_edge(edge) for edge in graph.edges],
        "sentences": [list(span) for span in graph.sentences],
    }


def _load_graph(data: Mapping[str, Any]) -> Graph:
    words = tuple(map(_load_word, data["words"]))
    chunks = tuple(map(_load_chunk, data["chunks"]))
    edges = tuple(map(_load_edge, data["edges"]))
    word_ids = {word_id for chunk in chunks for word_id in (chunk.head, *chunk.words, *chunk.content)}
    chunk_ids = {word.chunk for word in words} | {c.parent for c in chunks if c.parent is not None}
    chunk_ids |= {end for edge in edges for end in (edge.dependent, edge.head)}
    if word_ids - set(range(len(words))) or chunk_ids - set(range(len(chunks))):
        raise ValueError("a word ID or chunk ID is out of range")
    sentences = tuple((start, end) for start, end in data["sentences"])
    return Graph(data["text"], data["language"], words, chunks, edges, sentences)


def _dump_link(link: WordLink | ChunkLink | EdgeLink, premise: Data, hypothesis: Data) -> Data:
    return {
        "premise": premise,
        "hypothesis": hypothesis,
        "relation": str(link.relation),
        "score": float(link.score),
        "source": link.source,
    }


def _dump_edge_link(alignment: Alignment, link: EdgeLink) -> Data:
    premise = _dump_edge_span(alignment.premise, link.premise)
    return _dump_link(link, premise, _dump_edge_span(alignment.hypothesis, link.hypothesis))


def _dump_word_link(link: WordLink) -> Data:
    return _dump_link(link, _dump_span(link.premise), _dump_span(link.hypothesis)) | {
        "stage": link.stage,
        "confidence": float(link.confidence),
        "similarity": float(link.similarity),
        "kind": link.kind,
        "covers": list(link.covers),
        "piece": link.piece,
        "needs": link.needs,
    }


def _load_word_link(data: Mapping[str, Any], premise: Graph, hypothesis: Graph) -> WordLink:
    return WordLink(
        premise=premise.words[data["premise"]["id"]],
        hypothesis=hypothesis.words[data["hypothesis"]["id"]],
        relation=Relation(data["relation"]),
        score=data["score"],
        source=data["source"],
        stage=data["stage"],
        confidence=data["confidence"],
        similarity=data["similarity"],
        kind=data["kind"],
        covers=tuple(data["covers"]),
        piece=data["piece"],
        needs=data["needs"],
    )

"""Subjects and anaphors in a chunk graph."""

from functools import cache

from alignment import Chunk, Graph, Role
from knowledge.resources.store import read_table_lines
from recognizer.findings.finding import collect_subtree


def find_subject(graph: Graph, sentence: int = 0) -> Chunk | None:
    """Return a sentence's topic, or else the subject of its main clause, as written."""
    roots = {c.id for c in graph.chunks if c.sentence == sentence and c.parent is None}
    clauses = roots | {c.id for c in graph.chunks if c.parent in roots and c.predicate}
    candidates = [
        chunk
        for chunk in graph.chunks
        if chunk.parent in clauses and chunk.dependency in (Role.TOPIC, Role.SUBJECT)
        if chunk.parent in roots or graph.chunks[chunk.parent].dependency is not Role.RELATIVE
    ]
    return min(
        candidates, key=lambda c: (c.dependency is not Role.TOPIC, c.parent not in roots), default=None
    )


def find_subject_phrase(graph: Graph, sentence: int = 0) -> set[int]:
    """Return the ids of the chunks of a sentence's subject, including its modifiers."""
    subject = find_subject(graph, sentence)
    return set() if subject is None else collect_subtree(graph, subject.id)


def is_pronoun(graph: Graph, chunk: Chunk) -> bool:
    """Return whether a chunk is an anaphor without a noun of its own."""
    return get_chunk_form(graph, chunk) in _load_anaphors(graph.language)


def get_anaphoric_noun(graph: Graph, chunk: Chunk) -> str:
    """Return the noun of an anaphor such as 同地区 ("that district"), or an empty string."""
    form = get_chunk_form(graph, chunk)
    return form[1:] if f"{form[:1]}-" in _load_anaphors(graph.language) else ""


def get_chunk_form(graph: Graph, chunk: Chunk) -> str:
    """Return the lowercased text of a chunk up to its last content word, as parsed."""
    last = max(chunk.content, default=chunk.head)
    return "".join(word.form for word in graph.words[chunk.words.start : last + 1]).lower()


def is_named(graph: Graph, chunk: Chunk) -> bool:
    """Return whether a chunk contains a proper name."""
    return any(graph.words[i].entity for i in chunk.content)


def is_label(graph: Graph, chunk: Chunk) -> bool:
    """Return whether a colon follows the chunk, which is then the topic of the rest of the line."""
    return any(graph.words[i].form == ":" for i in chunk.words)


def is_unmodified(graph: Graph, chunk: Chunk) -> bool:
    """Return whether no chunk with a content word depends on `chunk`."""
    return not any(graph.chunks[child].content for child in graph.children[chunk.id])


@cache
def _load_anaphors(language: str) -> frozenset[str]:
    return frozenset(" ".join(read_table_lines(language, "anaphors.txt")).split())

"""Coreference edges between the sentences of one premise: pronouns, repeated nouns and omitted subjects."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from alignment import Chunk, Edge, Graph, Role
from alignment.structures.linguistic_labels import ARGUMENTS
from recognizer.evidence.source_index import SourceIndex
from recognizer.evidence.subjects import (
    find_subject,
    get_anaphoric_noun,
    get_chunk_form,
    is_label,
    is_named,
    is_pronoun,
    is_unmodified,
)
from recognizer.findings.finding import classify_word


def add_coreference_edges(graph: Graph, indices: Sequence[int], source: SourceIndex) -> Graph:
    """Return `graph`, the parse of the sentences `indices` of `source`, with edges between its sentences."""
    if len(indices) == 1:
        return graph
    passages = [source.passages[indices[chunk.sentence]] for chunk in graph.chunks]
    edges = list(graph.edges)
    for later, index in enumerate(indices):
        for earlier in range(later):
            if indices[earlier] in source.contexts[index]:
                edges += _link_heading(graph, earlier, later)
            elif earlier == later - 1:
                edges += _link_omitted_arguments(
                    graph, earlier, later, adjacent=indices[earlier] == index - 1
                )
    titles = {i for i, n in enumerate(indices) if source.sentences[n].heading or _is_title(graph, i)}
    edges = [
        _remove_filled_roles(graph, edge)
        for edge in edges
        if passages[edge.dependent] == passages[edge.head] and not _is_overt_argument(graph, edge)
        if not edge.derived or graph.chunks[edge.head].sentence not in titles
    ]
    for first, second in _find_coreferent_pairs(graph):
        if passages[first.id] == passages[second.id] or is_named(graph, second):
            for one, other in ((first.id, second.id), (second.id, first.id)):
                edges += [e._replace(dependent=other, derived=True) for e in edges if e.dependent == one]
                edges += [e._replace(head=other, derived=True) for e in edges if e.head == one]
    unique: dict[tuple[int, int], Edge] = {}
    for edge in edges:
        if edge.dependent != edge.head:
            unique.setdefault((edge.dependent, edge.head), edge)
    return replace(graph, edges=tuple(unique.values()))


def _link_heading(graph: Graph, heading: int, sentence: int) -> Iterator[Edge]:
    """Yield edges that make the nouns of `heading` the setting of `sentence`."""
    for context in _list_nouns(graph, heading):
        yield from _link_owner(graph, context, sentence)
        for chunk in _list_content_chunks(graph, sentence):
            if chunk.predicate:
                yield Edge(context.id, chunk.id, Role.SETTING, ARGUMENTS, derived=True)


def _link_omitted_arguments(graph: Graph, earlier: int, later: int, adjacent: bool) -> Iterator[Edge]:
    """Yield edges from the topics of `earlier` to `later`, and from its other nouns if they are adjacent."""
    nouns, subject = _list_nouns(graph, earlier), find_subject(graph, earlier)
    # A label before a colon, and the noun of "... is X", are topics too.
    topics = [c for c in nouns if c is subject or c.parent is None or is_label(graph, c)]
    for context in nouns:
        if adjacent or context in topics or (subject and context.parent == subject.id):
            yield from _link_owner(graph, context, later)
    own_topic = find_subject(graph, later)
    for chunk in _list_content_chunks(graph, later):
        if own_topic and own_topic.dependency is Role.TOPIC and own_topic.id < chunk.id:
            break
        dependents = [
            e.dependent for e in graph.incoming[chunk.id] if graph.chunks[e.dependent].sentence == later
        ]
        has_subject = any(graph.chunks[i].dependency in (Role.TOPIC, Role.SUBJECT) for i in dependents)
        if chunk.predicate and chunk.dependency in (Role.ROOT, Role.CLAUSE) and not has_subject:
            yield from (Edge(topic.id, chunk.id, Role.SUBJECT, ARGUMENTS, derived=True) for topic in topics)


def _link_owner(graph: Graph, owner: Chunk, sentence: int) -> Iterator[Edge]:
    """Yield edges from `owner` to unmodified subjects, as in "The canal opened. The length is 96 km"."""
    for chunk in _list_nouns(graph, sentence):
        is_bare = is_unmodified(graph, chunk) and not is_named(graph, chunk)
        if is_bare and chunk.dependency in (Role.TOPIC, Role.SUBJECT):
            yield Edge(owner.id, chunk.id, Role.MODIFIER, derived=True)


def _remove_filled_roles(graph: Graph, edge: Edge) -> Edge:
    """Return `edge` without the alternative roles that an overt argument of its head fills."""
    if graph.chunks[edge.dependent].sentence == graph.chunks[edge.head].sentence:
        return edge
    filled_roles = {other.role for other in graph.incoming[edge.head] if not other.derived}
    return edge._replace(also=edge.also - filled_roles)


def _is_overt_argument(graph: Graph, edge: Edge) -> bool:
    """Return whether the head of a cross-sentence edge already has its dependent as an overt argument."""
    dependent = graph.chunks[edge.dependent]
    return dependent.sentence != graph.chunks[edge.head].sentence and any(
        other.sentence != dependent.sentence and _is_repeated_mention(graph, dependent, other)
        for other in (graph.chunks[e.dependent] for e in graph.incoming[edge.head])
    )


def _find_coreferent_pairs(graph: Graph) -> Iterator[tuple[Chunk, Chunk]]:
    """Yield (antecedent, mention) for each pronoun or repeated noun with an earlier antecedent."""
    for chunk in graph.chunks:
        if not chunk.sentence or not chunk.content:
            continue
        earlier = [c for c in reversed(graph.chunks) if c.sentence < chunk.sentence and c.content]
        noun = get_anaphoric_noun(graph, chunk)
        first = next((c for c in earlier if noun and get_chunk_form(graph, c).endswith(noun)), None)
        if first is None and is_pronoun(graph, chunk):
            subject = find_subject(graph, chunk.sentence - 1)
            candidates = [*filter(None, [subject]), *(c for c in earlier if c.sentence == chunk.sentence - 1)]
            first = next((c for c in candidates if is_named(graph, c)), subject)
        elif first is None:
            first = next((c for c in earlier if _is_repeated_mention(graph, c, chunk)), None)
        if first is not None:
            yield first, chunk


def _is_repeated_mention(graph: Graph, first: Chunk, second: Chunk) -> bool:
    """Return whether `second` repeats the noun of `first` and adds no modifier to it."""
    if second.predicate or classify_word(graph.words[second.head]) in ("minor", "quantity", "modifier"):
        return False
    full, short = ({graph.words[i].norm for i in chunk.content} for chunk in (first, second))
    if is_named(graph, second):
        return short <= full
    same_head = graph.words[first.head].norm == graph.words[second.head].norm
    return same_head and short <= full and is_unmodified(graph, second)


def _is_title(graph: Graph, sentence: int) -> bool:
    """Return whether a sentence has only content words, as a title or a signature does."""
    return all(word.content for word in graph.words if graph.chunks[word.chunk].sentence == sentence)


def _list_nouns(graph: Graph, sentence: int) -> list[Chunk]:
    heads = ((chunk, graph.words[chunk.head]) for chunk in _list_content_chunks(graph, sentence))
    return [
        chunk
        for chunk, head in heads
        if head.pos in ("NOUN", "PROPN") and not (chunk.predicate and "event" in head.classes)
    ]


def _list_content_chunks(graph: Graph, sentence: int) -> list[Chunk]:
    return [chunk for chunk in graph.chunks if chunk.sentence == sentence and chunk.content]

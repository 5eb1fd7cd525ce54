"""Whether linked words have the same grammatical relations on both sides."""

import itertools
from collections.abc import Iterator

from alignment import Edge, Mark, Role, WordLink
from alignment.structures.edge_matching import (
    EdgeMatch,
    EdgeMatchType,
    are_roles_compatible,
    create_compound_edge,
)
from knowledge.lexicon import Kind
from recognizer.findings.finding import (
    Finding,
    classify_link_quality,
    classify_word,
    discretize_value,
    get_word_ids,
    is_event,
    is_negative,
)
from recognizer.findings.pair_index import PairIndex

_ROLE_FAMILIES = {
    Role.SUBJECT: "core", Role.OBJECT: "core", Role.CAUSER: "core", Role.STANDARD: "core",
    Role.MODIFIER: "modifier", Role.ADVERB: "modifier",
    Role.SOURCE: "path", Role.LIMIT: "path",
    Role.CAUSE: "link", Role.CONDITION: "link", Role.SEQUENCE: "link", Role.PURPOSE: "link",
}  # fmt: skip
_CAUSATIVE_KINDS = (Kind.transitivity, Kind.causes)
MIN_SIMILARITY = 0.45
MAX_COMPETITOR_DISTANCE = 30


def find_role_differences(index: PairIndex) -> Iterator[Finding]:
    """Yield a `role` or `detached` finding for each hypothesis relation that the premise lacks."""
    hypothesis, alignment = index.hypothesis, index.alignment
    for edge, dependent, head, is_bridged in _find_linked_relations(index):
        match = alignment.edge_index.match_edge(edge, dependent.premise.chunk, head.premise.chunk)
        if match is not None and match.match_type is EdgeMatchType.INSIDE:
            continue
        premise_edge = match.edge if match and match.match_type is EdgeMatchType.SAME else None
        # The subject of an intransitive verb corresponds to the object of its causative counterpart.
        is_causer_promoted = (
            premise_edge and head.kind in _CAUSATIVE_KINDS and premise_edge.role is edge.role is Role.SUBJECT
        )
        is_same_relation = (
            premise_edge
            and not premise_edge.derived
            and (premise_edge.role is edge.role or edge.dependent == edge.head or is_bridged)
        )
        if is_same_relation and not is_causer_promoted:
            continue
        if is_bridged and _are_adjacent(index, dependent, head):
            continue
        kind = (
            "role.swapped" if is_causer_promoted else _classify_relation(index, edge, match, dependent, head)
        )
        weight = 0.4 if "guess" in (classify_link_quality(dependent), classify_link_quality(head)) else 1.0
        weight *= (
            0.5 if edge.derived or is_bridged or Mark.AUXILIARY in hypothesis.chunks[edge.head].marks else 1
        )
        cues = (*_create_relation_cues(index, edge, match, dependent, head), f"bridged {is_bridged}")
        segments = {index.segment_indices[link.premise.chunk] for link in (dependent, head)}
        if kind != "role.open" or len(segments) > 1:
            cues += (
                *_create_distance_cues(index, edge, dependent, head),
                *_create_competitor_cues(index, dependent, head),
            )
        is_compound = edge.dependent == edge.head
        hypothesis_ids = (
            (dependent.hypothesis.id,)
            if is_compound
            else get_word_ids(hypothesis, hypothesis.chunks[edge.dependent])
        )
        premise_ids = get_word_ids(index.premise, index.premise.chunks[dependent.premise.chunk])
        keys = (f"tied to {head.hypothesis.norm}",) if match and match.edge else ()
        yield Finding(kind, weight, hypothesis_ids, premise_ids, cues, keys)


def _find_linked_relations(index: PairIndex) -> Iterator[tuple[Edge, WordLink, WordLink, bool]]:
    """Yield linked words that an edge, a compound or a weakly linked word (a bridge) connects."""
    hypothesis, link_of = index.hypothesis, index.alignment.link_of
    for chunk in hypothesis.chunks:
        links = [link_of[word] for word in chunk.content if word in link_of]
        for first, second in itertools.pairwise(links):
            yield create_compound_edge(chunk.id), first, second, False
        if classify_link_quality(link_of.get(chunk.head)) not in ("none", "guess"):
            continue
        neighbor_ids = [e.dependent for e in hypothesis.incoming[chunk.id] if not e.derived]
        neighbor_ids += [e.head for e in hypothesis.outgoing[chunk.id] if not e.derived]
        neighbor_links = [link_of.get(hypothesis.chunks[other].head) for other in neighbor_ids]
        confident_links = [
            link
            for link in (*neighbor_links, *links[-2:])
            if link and classify_link_quality(link) in ("exact", "known")
        ]
        confident_links.sort(key=lambda link: link.hypothesis.id)
        for first, second in itertools.pairwise(confident_links):
            yield Edge(first.hypothesis.chunk, second.hypothesis.chunk, Role.CLAUSE), first, second, True
    for edge in index.alignment.edge_matches:
        first, second = (link_of[hypothesis.chunks[end].head] for end in (edge.dependent, edge.head))
        yield edge, first, second, False


def _are_adjacent(index: PairIndex, first: WordLink, second: WordLink) -> bool:
    """Return whether the premise attaches both words to one head, or one to the other."""
    chunk_ids = first.premise.chunk, second.premise.chunk
    head_ids = [
        {chunk_id, *(edge.head for edge in index.premise.outgoing[chunk_id])} for chunk_id in chunk_ids
    ]
    return not head_ids[0].isdisjoint(head_ids[1])


def _classify_relation(
    index: PairIndex, edge: Edge, match: EdgeMatch | None, dependent: WordLink, head: WordLink
) -> str:
    family = _ROLE_FAMILIES.get(edge.role, "oblique")
    if edge.role is Role.CLAUSE:
        return "detached.bridged"
    if match is None or match.edge is None or match.match_type is EdgeMatchType.REVERSED:
        if _is_denied(index, dependent, head):
            return "detached.denied"
        if _is_slot_occupied(index, edge, dependent, head):
            return f"detached.taken.{family}"
        subkind = (
            "apart" if match is None else "reversed" if match.match_type is EdgeMatchType.REVERSED else "near"
        )
        return f"detached.{subkind}.{family}"
    if _is_swapped(index, edge, match.edge):
        return "role.swapped" if head.is_exact else "role.converse"
    if match.match_type is EdgeMatchType.SAME:
        return "role.open"
    family = "path" if _ROLE_FAMILIES.get(match.edge.role) == "path" else family
    return f"role.changed.{family}" if head.is_exact else "role.shifted"


def _is_denied(index: PairIndex, dependent: WordLink, head: WordLink) -> bool:
    """Return whether the dependent's premise predicate is unaligned and has the other polarity."""
    premise = index.premise
    parent = premise.chunks[dependent.premise.chunk].parent
    if parent is None or parent in index.aligned_chunk_ids or not premise.chunks[parent].predicate:
        return False
    new_governor = index.find_governor(head.premise.chunk)
    return is_negative(premise, premise.chunks[parent]) != is_negative(premise, new_governor)


def _is_slot_occupied(index: PairIndex, edge: Edge, dependent: WordLink, head: WordLink) -> bool:
    """Return whether an unrelated word fills the same role of the head in the premise."""
    if not (dependent.is_exact and head.is_exact) or edge.dependent == edge.head or edge.derived:
        return False
    competitors = [e.dependent for e in index.premise.incoming[head.premise.chunk] if e.role is edge.role]
    return bool(competitors) and all(
        competitor not in index.get_ancestor_path(dependent.premise.chunk)[:2]
        and classify_word(index.premise.head_word(competitor)) != "minor"
        for competitor in competitors
    )


def _is_swapped(index: PairIndex, edge: Edge, counterpart: Edge) -> bool:
    """Return whether another argument of the same predicate has the converse role change."""
    for other in index.hypothesis.incoming[edge.head]:
        match = index.alignment.edge_matches.get(other)
        if other == edge or match is None or match.edge is None:
            continue
        is_displaced = other.role is counterpart.role or not are_roles_compatible(other, match.edge)
        if is_displaced and match.edge.role is edge.role is not counterpart.role:
            return True
    return False


def _create_relation_cues(
    index: PairIndex, edge: Edge, match: EdgeMatch | None, dependent: WordLink, head: WordLink
) -> Iterator[str]:
    role = "compound" if edge.dependent == edge.head else edge.role
    yield from (f"tie {role}", f"tie derived {edge.derived}", f"tie open {bool(edge.also)}")
    yield from (
        f"dependent {classify_link_quality(dependent)}",
        f"head {classify_link_quality(head)}",
        f"head by {head.kind}",
    )
    yield from (
        f"dependent is {classify_word(dependent.hypothesis)}",
        f"head is {classify_word(head.hypothesis)}",
    )
    premise_chunk, hypothesis_chunk = (
        index.premise.chunks[head.premise.chunk],
        index.hypothesis.chunks[edge.head],
    )
    yield f"head events {is_event(premise_chunk)} {is_event(hypothesis_chunk)}"
    yield f"head same sign {index.have_same_polarity(premise_chunk, hypothesis_chunk)}"
    for mark in (Mark.PASSIVE, Mark.CAUSATIVE, Mark.AUXILIARY):
        if mark in premise_chunk.marks | hypothesis_chunk.marks:
            yield f"head {mark} {mark in premise_chunk.marks} {mark in hypothesis_chunk.marks}"
    start, end = dependent.hypothesis.id, head.hypothesis.id
    origin, target = dependent.premise.id, head.premise.id
    yield f"copied {discretize_value(index.compute_copy_ratio(min(start, end), max(start, end)), 4)}"
    yield f"spans {min(abs(end - start).bit_length(), 4)} {min(abs(target - origin).bit_length(), 5)}"
    yield f"order kept {(start < end) == (origin < target)} {abs(target - origin) <= abs(end - start) + 1}"
    dependent_chunks = index.premise.chunks[dependent.premise.chunk], index.hypothesis.chunks[edge.dependent]
    has_same_voice = (premise_chunk.marks ^ hypothesis_chunk.marks).isdisjoint({Mark.PASSIVE, Mark.CAUSATIVE})
    yield f"written {dependent_chunks[0].dependency} > {dependent_chunks[1].dependency} {has_same_voice}"
    has_same_role = dependent_chunks[0].dependency is dependent_chunks[1].dependency
    yield f"written alike {has_same_role} {has_same_voice} {head.is_exact}"
    if match is not None and match.edge is not None:
        yield from (
            f"{match.match_type} {match.edge.role} > {role}",
            f"counterpart derived {match.edge.derived}",
        )
    for competitor in index.premise.incoming[head.premise.chunk]:
        if competitor.role is edge.role and competitor.dependent != dependent.premise.chunk:
            is_aligned = competitor.dependent in index.aligned_chunk_ids
            yield f"taken {_ROLE_FAMILIES.get(edge.role)} {is_aligned} {bool(competitor.also)}"
            similarity = index.compute_similarity(
                index.premise.head_word(competitor.dependent), dependent.premise
            )
            yield f"taken by like {discretize_value(similarity, 4)}"
            return
    yield "not taken"


def _create_distance_cues(index: PairIndex, edge: Edge, dependent: WordLink, head: WordLink) -> Iterator[str]:
    """Yield cues on the distance between the two premise words, and on the dependent's own head."""
    premise, first, second = index.premise, dependent.premise.chunk, head.premise.chunk
    dependent_chunk = premise.chunks[first]
    yield f"steps {min(index.compute_tree_distance(first, second), 5)}"
    yield f"chunks apart {'-' * (second < first)}{min(abs(second - first).bit_length(), 4)}"
    yield f"commas {min(abs(index.segment_indices[first] - index.segment_indices[second]), 3)}"
    yield f"sentences {premise.chunks[second].sentence - dependent_chunk.sentence}"
    yield f"one clause {index.find_clause_head(first) == index.find_clause_head(second)}"
    yield f"was {dependent_chunk.dependency} > {_ROLE_FAMILIES.get(edge.role)}"
    yield f"above {first in index.get_ancestor_path(second)} {second in index.get_ancestor_path(first)}"
    topics = [topic for topic in index.topic_chunk_ids if min(first, second) < topic < max(first, second)]
    yield f"topic between {min(sum(topic not in index.aligned_chunk_ids for topic in topics), 1)}"
    if index.topic_chunk_ids:
        is_initial = min(first, second) <= index.topic_chunk_ids[0]
        yield f"opening {is_initial} {first in index.topic_chunk_ids} {second in index.topic_chunk_ids}"
    governors = [
        index.find_governor(dependent_chunk.id if dependent_chunk.parent is None else dependent_chunk.parent),
        index.find_governor(second),
    ]
    if governors[0].id != governors[1].id:
        words = [premise.words[governor.head] for governor in governors]
        yield f"own predicate same {words[0].norm == words[1].norm} {index.is_general(second)}"
        yield f"own predicate kept {governors[0].id in index.aligned_chunk_ids}"
        yield f"own predicate sign {is_negative(premise, governors[0]) == is_negative(premise, governors[1])}"
        yield f"own predicate like {discretize_value(index.compute_similarity(*words), 4)}"
        is_concessive = Mark.CONCESSIVE in governors[0].marks | governors[1].marks
        yield f"own predicate as {governors[0].dependency} {is_concessive}"
    path_ids = set(index.get_ancestor_path(first)).symmetric_difference(index.get_ancestor_path(second)) - {
        first,
        second,
    }
    for chunk in (premise.chunks[i] for i in sorted(path_ids - index.aligned_chunk_ids)[:3]):
        yield f"skips {classify_word(premise.words[chunk.head])} {chunk.predicate} {chunk.dependency}"
        yield from (f"skips {mark}" for mark in sorted(chunk.marks))
    if dependent_chunk.parent is not None:
        is_head_aligned = dependent_chunk.parent in index.aligned_chunk_ids
        yield f"own head kept {is_head_aligned} {dependent_chunk.dependency is Role.MODIFIER}"


def _create_competitor_cues(index: PairIndex, dependent: WordLink, head: WordLink) -> Iterator[str]:
    """Yield cues on unaligned words that resemble one end and are nearer to the other."""
    for name, end_word, other in (
        ("dependent", dependent.premise, head.premise),
        ("head", head.premise, dependent.premise),
    ):
        distance, max_similarity = index.compute_tree_distance(end_word.chunk, other.chunk), 0.0
        for word in index.unaligned_premise_words:
            if word.chunk == end_word.chunk or abs(word.id - other.id) > MAX_COMPETITOR_DISTANCE:
                continue
            is_nearer = (
                abs(word.id - other.id) < abs(end_word.id - other.id) and abs(word.chunk - other.chunk) < 4
            )
            if is_nearer or index.compute_tree_distance(word.chunk, other.chunk) < min(distance, 3):
                max_similarity = max(max_similarity, index.compute_similarity(word, end_word))
        word_class = classify_word(end_word) if max_similarity > MIN_SIMILARITY else ""
        yield f"rival of {name} {word_class} {discretize_value(max_similarity)}"
        yield f"rival {discretize_value(max_similarity, 8)}"

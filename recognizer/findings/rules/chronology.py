"""Whether the hypothesis keeps the premise's temporal and causal order."""

from collections.abc import Iterator
from typing import NamedTuple

from alignment import Graph, Mark, Role, WordLink
from recognizer.findings.finding import Finding, classify_word, collect_subtree, discretize_value
from recognizer.findings.pair_index import PairIndex

_ANCHOR_ROLES = (Role.MODIFIER, Role.RELATIVE, Role.STANDARD, Role.ADVERB)
MAX_EVENTS = 8


class _Precedence(NamedTuple):
    """Two sets of chunk ids, of which `early` precedes or causes `late`."""

    early: set[int]
    late: set[int]
    kind: str


def check_event_order(index: PairIndex) -> Iterator[Finding]:
    """Yield `order.kept`, `order.reversed` or `order.open` for each precedence in the hypothesis."""
    hypothesis_precedences = list(_find_precedences(index.hypothesis))
    premise_precedences = list(_find_precedences(index.premise)) if hypothesis_precedences else []
    for precedence in hypothesis_precedences:
        early, late = (_select_event_links(index, side) for side in (precedence.early, precedence.late))
        votes = [_vote_on_order(premise_precedences, first, second) for first in early for second in late]
        if not votes:
            continue
        explicit_votes = [vote for vote in votes if abs(vote) > 1]
        kept_ratio = sum(vote > 0 for vote in explicit_votes or votes) / len(explicit_votes or votes)
        outcome = "kept" if kept_ratio > 0.5 else "reversed" if kept_ratio < 0.5 else "open"
        cues = (
            f"order {outcome} {precedence.kind} {bool(explicit_votes)}",
            f"order share {discretize_value(kept_ratio, 4)} {bool(explicit_votes)}",
            f"order {outcome} of {classify_word(early[-1].hypothesis)} {classify_word(late[-1].hypothesis)}",
            f"order {outcome} from {index.find_governor(late[-1].premise.chunk).dependency}",
        )
        yield Finding(f"order.{outcome}", 1.0, (early[-1].hypothesis.id,), (early[-1].premise.id,), cues)


def _select_event_links(index: PairIndex, chunk_ids: set[int]) -> list[WordLink]:
    """Return the links of the verbs in `chunk_ids`, or all their links if there is no verb."""
    links = [
        link
        for link in index.related_links
        if link.hypothesis.chunk in chunk_ids and classify_word(link.hypothesis) != "minor"
    ]
    return ([link for link in links if classify_word(link.premise) == "verb"] or links)[-MAX_EVENTS:]


def _vote_on_order(premise_precedences: list[_Precedence], first: WordLink, second: WordLink) -> int:
    """Return 2 or -2 if the premise states the order of two words, else 1 or -1 by word order."""
    first_id, second_id = first.premise.chunk, second.premise.chunk
    for early, late, _ in premise_precedences:
        if first_id in early and second_id in late:
            return 2
        if first_id in late and second_id in early:
            return -2
    return 1 if first.premise.id < second.premise.id else -1


def _find_precedences(graph: Graph) -> Iterator[_Precedence]:
    sentence_chunk_ids: dict[int, set[int]] = {}
    for chunk in graph.chunks:
        sentence_chunk_ids.setdefault(chunk.sentence, set()).add(chunk.id)
    for chunk in graph.chunks:
        classes = graph.words[chunk.head].classes
        is_inanimate_agent = chunk.dependency is Role.AGENT and not graph.words[chunk.head].entity
        if marker := next((name for name in ("before", "after", "cause") if name in classes), None):
            anchors = (c for c in graph.children[chunk.id] if graph.chunks[c].dependency in _ANCHOR_ROLES)
            marked_ids = {i for child in anchors for i in collect_subtree(graph, child)}
            if len(chunk.content) > 1:
                marked_ids.add(chunk.id)
            elif (
                not marked_ids and chunk.id and graph.chunks[chunk.id - 1].dependency is Role.GOAL
            ):  # "prior to X"
                marked_ids = collect_subtree(graph, chunk.id - 1)
            is_early = marker == "after"
            if marker == "cause" and not marked_ids:  # "With X as the cause", against "the cause of X".
                subjects = (
                    c for c in graph.chunks[max(chunk.id - 1, 0) : chunk.id] if c.dependency is Role.SUBJECT
                )
                marked_ids, is_early = (
                    {i for child in subjects for i in collect_subtree(graph, child.id)},
                    True,
                )
        elif "causes" in classes:
            subjects = (graph.chunks[e.dependent] for e in graph.incoming[chunk.id] if e.role is Role.SUBJECT)
            marked_ids, is_early, marker = (
                {i for child in subjects for i in collect_subtree(graph, child.id)},
                True,
                "cause",
            )
        elif chunk.parent is None and Mark.REASON in chunk.marks:  # "That Y is because X."
            topics = (c for c in graph.children[chunk.id] if Mark.TOPIC in graph.chunks[c].marks)
            marked_ids, is_early, marker = (
                {i for child in topics for i in collect_subtree(graph, child)},
                False,
                "cause",
            )
        elif chunk.dependency in (Role.SEQUENCE, Role.CAUSE) or is_inanimate_agent:
            marked_ids, is_early = collect_subtree(graph, chunk.id), True
            marker = "after" if chunk.dependency is Role.SEQUENCE else "cause"
        else:
            continue
        other_ids = sentence_chunk_ids[chunk.sentence] - marked_ids
        yield (
            _Precedence(marked_ids, other_ids, marker)
            if is_early
            else _Precedence(other_ids, marked_ids, marker)
        )

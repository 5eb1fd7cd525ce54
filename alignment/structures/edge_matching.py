"""Classifies and scores the match between a hypothesis edge and a pair of premise chunks."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from alignment.structures.graph import Chunk, Edge, Graph
from alignment.structures.linguistic_labels import Mark, Role


class EdgeMatchType(StrEnum):
    """How the premise connects the two chunks to which the ends of a hypothesis edge are linked."""

    SAME = "same"  # by an edge with a compatible role
    INSIDE = "inside"  # they are the same chunk: a compound expresses the edge
    OTHER_ROLE = "other role"
    REVERSED = "reversed"
    NEAR = "near"  # by a path of at most two edges


_MATCH_SCORES = {
    EdgeMatchType.SAME: 0.6,
    EdgeMatchType.INSIDE: 0.45,
    EdgeMatchType.OTHER_ROLE: 0.25,
    EdgeMatchType.REVERSED: 0.25,
    EdgeMatchType.NEAR: 0.15,
}
_LOCATIVE_ROLES = (Role.GOAL, Role.SETTING)
_ALL_ROLES = frozenset(Role)
_INEXACT_DISCOUNT = 0.85
_SAME_DEPENDENCY_SCORE = 0.03
_SAME_POLARITY_SCORE = 0.05


class EdgeMatch(NamedTuple):
    """The type and score of a match, and the premise edge if there is one."""

    match_type: EdgeMatchType
    score: float
    edge: Edge | None = None


_INSIDE_MATCH = EdgeMatch(EdgeMatchType.INSIDE, _MATCH_SCORES[EdgeMatchType.INSIDE])
_NEAR_MATCH = EdgeMatch(EdgeMatchType.NEAR, _MATCH_SCORES[EdgeMatchType.NEAR])


def are_roles_compatible(first: Edge, second: Edge) -> bool:
    """Return whether the two edges can have the same role."""
    if first.role is second.role or first.role in second.also or second.role in first.also:
        return True
    return first.role in _LOCATIVE_ROLES and second.role in _LOCATIVE_ROLES


def compute_chunk_score(premise: Chunk, hypothesis: Chunk) -> float:
    """Return the score that equal dependency roles and equal polarity add to the link of two chunk heads."""
    is_same_dependency = premise.dependency is hypothesis.dependency
    is_same_polarity = (Mark.NEGATED in premise.marks) == (Mark.NEGATED in hypothesis.marks)
    return _SAME_DEPENDENCY_SCORE * is_same_dependency + _SAME_POLARITY_SCORE * is_same_polarity


class EdgeIndex:
    """The premise edges, indexed by their ends."""

    def __init__(self, graph: Graph, edges: Sequence[Edge]) -> None:
        self._edges = {(edge.dependent, edge.head): edge for edge in edges}
        self._neighbors: list[set[int]] = [set() for _ in graph.chunks]
        dependencies = [
            (c.id, c.parent) for c in graph.chunks if c.parent is not None and c.dependency is not Role.CLAUSE
        ]
        for dependent, head in (*self._edges, *dependencies):
            self._neighbors[dependent].add(head)
            self._neighbors[head].add(dependent)

    def match_edge(self, edge: Edge, dependent: int, head: int) -> EdgeMatch | None:
        """Return the match of a hypothesis edge whose ends are linked to these premise chunks, if any."""
        if dependent == head:
            return _INSIDE_MATCH
        if (premise_edge := self._edges.get((dependent, head))) is not None:
            is_compatible = are_roles_compatible(premise_edge, edge)
            match_type = EdgeMatchType.SAME if is_compatible else EdgeMatchType.OTHER_ROLE
            is_exact = premise_edge.role is edge.role and not (premise_edge.derived or edge.derived)
            score = _MATCH_SCORES[match_type] * (1 if is_exact else _INEXACT_DISCOUNT)
            return EdgeMatch(match_type, score, premise_edge)
        if (premise_edge := self._edges.get((head, dependent))) is not None:
            return EdgeMatch(EdgeMatchType.REVERSED, _MATCH_SCORES[EdgeMatchType.REVERSED], premise_edge)
        neighbors = self._neighbors[dependent]
        return _NEAR_MATCH if head in neighbors or not neighbors.isdisjoint(self._neighbors[head]) else None

    def find_matches(
        self, edge: Edge, dependents: Sequence[int], heads: Iterable[int]
    ) -> dict[tuple[int, int], EdgeMatch]:
        """Return the matches of a hypothesis edge for all pairs of `dependents` and `heads`."""
        return {
            (dependent, head): match
            for head in heads
            for dependent in dependents
            if (match := self.match_edge(edge, dependent, head)) is not None
        }


def create_compound_edge(chunk_id: int) -> Edge:
    """Return the implicit edge from a word to the head of its chunk, which is compatible with any role."""
    return Edge(chunk_id, chunk_id, Role.MODIFIER, _ALL_ROLES)

"""The ILP of Makino, Okajima and Iwakura (2013): only lower-bound constraints, over all pairs of units."""

from collections.abc import Callable, Iterable, Mapping
from itertools import product
from typing import NamedTuple

from alignment.ilp.program import Program
from alignment.structures.graph import Chunk, Graph, Word

type LinkScores = dict[tuple[int, int], float]
"""Scores by premise unit ID and hypothesis unit ID. The ID of an edge is that of its dependent chunk."""


class LowerBoundAlignment(NamedTuple):
    """The links of an optimal solution."""

    words: LinkScores
    chunks: LinkScores
    edges: LinkScores

    @property
    def objective(self) -> float:
        return sum(sum(links.values()) for links in self)


def compute_edge_score(dependent: float, head: float) -> float:
    """Return the harmonic mean of two chunk scores, or their minimum if either is not positive."""
    minimum = min(dependent, head)
    return 2 * dependent * head / (dependent + head) if minimum > 0 else minimum


def align_with_lower_bounds(
    premise: Graph,
    hypothesis: Graph,
    word_score: Callable[[Word, Word], float],
    chunk_score: Callable[[Chunk, Chunk], float],
) -> LowerBoundAlignment:
    """Maximize the sum of word, chunk and edge scores. Constraints over an empty set are dropped."""
    program = Program()
    words = {
        (a.id, b.id): program.add_variable("word", word_score(a, b))
        for a, b in product(premise.content_words, hypothesis.content_words)
    }
    chunks, edges = {}, {}
    for a, b in product(premise.chunks, hypothesis.chunks):
        chunks[a.id, b.id] = program.add_variable("chunk", chunk_score(a, b))
        _require_support(program, chunks[a.id, b.id], (words[ids] for ids in product(a.content, b.content)))
    for premise_edge, hypothesis_edge in product(premise.dependencies, hypothesis.dependencies):
        ids = (premise_edge.dependent, hypothesis_edge.dependent)
        ends = (chunks[ids], chunks[premise_edge.head, hypothesis_edge.head])
        edges[ids] = program.add_variable(
            "edge", compute_edge_score(*(program.variables[e][1] for e in ends))
        )
        _require_support(program, edges[ids], ends)
    for variables in (words, chunks, edges):
        _require_coverage(program, variables)
    selected = _solve_program(program)
    return LowerBoundAlignment(
        *(
            {ids: program.variables[link][1] for ids, link in variables.items() if link in selected}
            for variables in (words, chunks, edges)
        )
    )


def _require_support(program: Program, link: int, supports: Iterable[int]) -> None:
    """Require at least one of the variables `supports` if the variable `link` is 1."""
    if terms := dict.fromkeys(supports, 1):
        program.add_constraint(terms | {link: -1}, ">=", 0)


def _require_coverage(program: Program, variables: Mapping[tuple[int, int], int]) -> None:
    """Require at least one link for each hypothesis unit."""
    terms_by_unit: dict[int, dict[int, int]] = {}
    for (_, unit), link in variables.items():
        terms_by_unit.setdefault(unit, {})[link] = 1
    for terms in terms_by_unit.values():
        program.add_constraint(terms, ">=", 1)


def _solve_program(program: Program) -> set[int]:
    """Select all variables with a non-negative score, which is optimal if feasible; otherwise call HiGHS."""
    selected = {index for index, (_, score) in enumerate(program.variables) if score >= 0}
    is_feasible = all(
        sum(terms[index] for index in terms if index in selected) >= bound
        for terms, _, bound in program.constraints
    )
    return selected if is_feasible else program.find_optimum()

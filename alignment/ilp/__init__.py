"""The joint alignment problem and its solvers."""

from collections.abc import Callable

from alignment.ilp.branch_and_bound import solve_by_branching
from alignment.ilp.problem import (
    NULL,
    Assignment,
    Choice,
    PairwiseFactor,
    Problem,
    solve_greedily,
    solve_with_highs,
)
from alignment.ilp.program import Program

SOLVERS: dict[str, Callable[[Problem], Assignment]] = {
    "fast": solve_by_branching,
    "highs": solve_with_highs,
    "greedy": solve_greedily,
}

__all__ = ["NULL", "SOLVERS", "Assignment", "Choice", "PairwiseFactor", "Problem", "Program"]

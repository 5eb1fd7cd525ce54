"""The alignment problem: the objective and constraints that all solvers share."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from alignment.ilp.program import Program

NULL = -1
type Assignment = tuple[int, ...]
"""For each node, the index of its choice, or `NULL` if it is unlinked."""


class Choice(NamedTuple):
    """A candidate link of one node, that is, of one hypothesis word."""

    score: float
    target: int  # the premise chunk that contains the linked word
    resources: tuple[Hashable, ...] = ()  # an assignment uses each resource at most once
    min_support: int = 0  # minimum number of the node's factors that must be supporting


class PairwiseFactor(NamedTuple):
    """A hypothesis edge between two nodes, with a non-negative score for each pair of their targets."""

    first: int
    second: int
    scores: Mapping[tuple[int, int], float]
    supporting: Collection[tuple[int, int]] = ()  # the target pairs that count toward `min_support`


@dataclass(frozen=True)
class Problem:
    """Assign at most one choice to each node, maximizing the sum of choice, chunk and factor scores."""

    choices: Sequence[Sequence[Choice]]
    chunk_scores: Sequence[Mapping[int, float]]  # for each node, an additional score by target
    factors: Sequence[PairwiseFactor]

    def compute_unary_score(self, node: int, choice: int) -> float:
        """Return the part of a choice's score that is independent of the other nodes."""
        if choice == NULL:
            return 0.0
        score, target, _, _ = self.choices[node][choice]
        return score + self.chunk_scores[node].get(target, 0.0)

    def get_targets(self, assignment: Assignment) -> list[int]:
        """Return the target of each node, or `NULL`."""
        return [
            NULL if choice == NULL else choices[choice].target
            for choices, choice in zip(self.choices, assignment, strict=True)
        ]

    def compute_objective(self, assignment: Assignment) -> float:
        """Return the objective value of `assignment`, without checking the constraints."""
        targets = self.get_targets(assignment)
        pairwise = sum(f.scores.get((targets[f.first], targets[f.second]), 0.0) for f in self.factors)
        return pairwise + sum(
            self.compute_unary_score(node, choice) for node, choice in enumerate(assignment)
        )

    def find_violations(self, assignment: Assignment) -> Iterator[list[int]]:
        """Yield, for each violated constraint, nodes of which at least one must change its choice."""
        owners: dict[Hashable, int] = {}
        targets = self.get_targets(assignment)
        for node, choice in enumerate(assignment):
            if choice == NULL:
                continue
            _, _, resources, min_support = self.choices[node][choice]
            for resource in resources:
                if owners.setdefault(resource, node) != node:
                    yield [owners[resource], node]
            if min_support:
                factors = self.support_factors[node]
                inactive = [f for f in factors if (targets[f.first], targets[f.second]) not in f.supporting]
                if len(factors) - len(inactive) < min_support:
                    yield list(dict.fromkeys([node, *(end for factor in inactive for end in factor[:2])]))

    @cached_property
    def support_factors(self) -> list[list[PairwiseFactor]]:
        """For each node, its factors that have a supporting target pair."""
        factors: list[list[PairwiseFactor]] = [[] for _ in self.choices]
        for factor in self.factors:
            if factor.supporting:
                factors[factor.first].append(factor)
                factors[factor.second].append(factor)
        return factors

    def build_program(self) -> tuple[Program, list[list[int]]]:
        """Return the integer program, and the variable of each choice."""
        program = Program()
        word_variables = [
            [program.add_variable("word", c.score) for c in choices] for choices in self.choices
        ]
        chunk_variables: dict[tuple[int, int], int] = {}
        variables_by_resource = defaultdict(list)
        for node, choices in enumerate(self.choices):
            variables_by_target = defaultdict(list)
            for choice, variable in zip(choices, word_variables[node], strict=True):
                variables_by_target[choice.target].append(variable)
                for resource in choice.resources:
                    variables_by_resource[resource].append(variable)
            for target, variables in variables_by_target.items():
                chunk_variable = program.add_variable("chunk", self.chunk_scores[node].get(target, 0.0))
                chunk_variables[node, target] = chunk_variable
                program.add_constraint(dict.fromkeys(variables, 1) | {chunk_variable: -1}, "==", 0)
            terms = {chunk_variables[node, target]: 1 for target in variables_by_target}
            program.add_constraint(terms | {program.add_variable("null", 0.0): 1}, "==", 1)
        for variables in variables_by_resource.values():
            if len(variables) > 1:
                program.add_constraint(dict.fromkeys(variables, 1), "<=", 1)
        support_variables = self._add_edge_variables(program, chunk_variables)
        for node, choices in enumerate(self.choices):
            pairs = zip(choices, word_variables[node], strict=True)
            if terms := {variable: -choice.min_support for choice, variable in pairs if choice.min_support}:
                program.add_constraint(dict.fromkeys(support_variables[node], 1) | terms, ">=", 0)
        return program, word_variables

    def _add_edge_variables(
        self, program: Program, chunk_variables: Mapping[tuple[int, int], int]
    ) -> dict[int, list[int]]:
        """Add edge variables, each implying both chunk variables. Return the supporting ones by node."""
        support_variables: dict[int, list[int]] = defaultdict(list)
        for factor in self.factors:
            variables_by_end = defaultdict(list)
            for targets, score in factor.scores.items():
                ends = list(zip(factor[:2], targets, strict=True))
                if all(end in chunk_variables for end in ends):
                    variable = program.add_variable("edge", score)
                    for end in ends:
                        variables_by_end[end].append(variable)
                        if targets in factor.supporting:
                            support_variables[end[0]].append(variable)
            for end, variables in variables_by_end.items():
                program.add_constraint(dict.fromkeys(variables, 1) | {chunk_variables[end]: -1}, "<=", 0)
        return support_variables


def solve_with_highs(problem: Problem) -> Assignment:
    """Return an optimal assignment, computed by HiGHS."""
    program, word_variables = problem.build_program()
    selected = program.find_optimum()
    return tuple(
        next((choice for choice, variable in enumerate(variables) if variable in selected), NULL)
        for variables in word_variables
    )


def solve_greedily(problem: Problem) -> Assignment:
    """Select choices in descending order of score, ignoring the factors. This is the ablation baseline."""
    assignment = [NULL] * len(problem.choices)
    used_resources: set[Hashable] = set()
    ranked = [
        (-choice.score, node, index)
        for node, choices in enumerate(problem.choices)
        for index, choice in enumerate(choices)
    ]
    for _, node, index in sorted(ranked):
        choice = problem.choices[node][index]
        is_available = assignment[node] == NULL and used_resources.isdisjoint(choice.resources)
        if is_available and not choice.min_support and choice.score > 0:
            assignment[node] = index
            used_resources.update(choice.resources)
    return tuple(assignment)

"""An exact solver: best-first branch and bound, with dynamic programming over a spanning forest as the bound.

The relaxation drops the resource and support constraints, and replaces each factor outside the forest by an
upper bound. Its optimum solves the problem if it violates no constraint and attains those bounds.
"""

from heapq import heappop, heappush
from itertools import count

from alignment.deadline import check_deadline
from alignment.ilp.problem import NULL, Assignment, PairwiseFactor, Problem, solve_with_highs

# Relaxation count times node count. Beyond this limit, HiGHS is faster.
MAX_NODE_VISITS = 6_000
_TOLERANCE = 1e-9

type _Domains = list[tuple[int, ...]]


def solve_by_branching(problem: Problem) -> Assignment:
    """Return an optimal assignment. Falls back to HiGHS after `MAX_NODE_VISITS`."""
    forest = _Forest(problem)
    domains: _Domains = [(NULL, *range(len(choices))) for choices in problem.choices]
    branch_ids = count()
    bound, assignment = forest.solve_relaxation(domains)
    queue: list[tuple[float, int, Assignment, _Domains]] = [(-bound, 0, assignment, domains)]
    while True:
        check_deadline()
        _, _, assignment, domains = heappop(queue)
        if nodes := next(problem.find_violations(assignment), None):
            branches = _split_domains(domains, assignment, nodes)[:-1]
        elif (node := forest.find_overestimated_node(domains, assignment)) is not None:
            branches = _split_domains(domains, assignment, [node])
        else:
            return assignment
        for branch in branches:
            if (branch_id := next(branch_ids)) * len(domains) > MAX_NODE_VISITS:
                return solve_with_highs(problem)
            bound, solution = forest.solve_relaxation(branch)
            heappush(queue, (-round(bound, 9), -branch_id - 1, solution, branch))


def _split_domains(domains: _Domains, assignment: Assignment, nodes: list[int]) -> list[_Domains]:
    """Partition `domains` by the first of `nodes` that differs from `assignment`. Last: none differs."""
    branches, fixed = [], list(domains)
    for node in nodes:
        if others := tuple(choice for choice in fixed[node] if choice != assignment[node]):
            branches.append([*fixed[:node], others, *fixed[node + 1 :]])
        fixed[node] = (assignment[node],)
    return [*branches, fixed]


class _Forest:
    """A spanning forest of the factor graph."""

    def __init__(self, problem: Problem) -> None:
        nodes = range(len(problem.choices))
        # The last element of each list is at index NULL, and represents no link.
        self._unary_scores = [
            [*(problem.compute_unary_score(node, c) for c in range(len(problem.choices[node]))), 0.0]
            for node in nodes
        ]
        self._targets = [[*(choice.target for choice in choices), NULL] for choices in problem.choices]
        self._cycle_factors: list[PairwiseFactor] = []
        neighbors: list[list[tuple[int, PairwiseFactor]]] = [[] for _ in nodes]
        roots = list(nodes)
        for factor in problem.factors:
            old_root, new_root = roots[factor.first], roots[factor.second]
            if old_root == new_root:
                self._cycle_factors.append(factor)
                continue
            roots = [new_root if root == old_root else root for root in roots]
            neighbors[factor.first].append((factor.second, factor))
            neighbors[factor.second].append((factor.first, factor))
        # Breadth-first order. Each element is a node, its parent, and rows of (target, parent target, score).
        self._order: list[tuple[int, int, list[tuple[int, int, float]]]] = [
            (node, NULL, []) for node in nodes if roots[node] == node
        ]
        for node, parent, _ in self._order:
            for child, factor in neighbors[node]:
                if child != parent:
                    flip = factor.first != child
                    table = [(b, a, s) if flip else (a, b, s) for (a, b), s in factor.scores.items()]
                    self._order.append((child, node, table))

    def solve_relaxation(self, domains: _Domains) -> tuple[float, Assignment]:
        """Return an upper bound on the objective within `domains`, and the assignment that attains it."""
        values = [list(scores) for scores in self._unary_scores]
        for factor in self._cycle_factors:
            upper_bounds = self._compute_upper_bounds(factor, domains)
            for choice in domains[factor.first]:
                values[factor.first][choice] += upper_bounds.get(self._targets[factor.first][choice], 0.0)
        bound = 0.0
        backpointers = []
        for node, parent, table in reversed(self._order):
            node_values, targets = values[node], self._targets[node]
            default = max(domains[node], key=node_values.__getitem__)
            bound += node_values[default]
            gains: dict[int, tuple[float, int]] = {}  # by parent target: the gain over `default`, the choice
            for target, parent_target, score in table:
                for choice in domains[node]:
                    if targets[choice] == target:
                        gain = node_values[choice] + score - node_values[default]
                        if gain > gains.get(parent_target, (0.0,))[0]:
                            gains[parent_target] = gain, choice
            if gains:
                for choice in domains[parent]:
                    values[parent][choice] += gains.get(self._targets[parent][choice], (0.0,))[0]
            backpointers.append((node, parent, default, gains))
        assignment = [NULL] * len(domains)
        for node, parent, default, gains in reversed(backpointers):
            best = gains.get(self._targets[parent][assignment[parent]]) if gains else None
            assignment[node] = best[1] if best else default
        return bound, tuple(assignment)

    def find_overestimated_node(self, domains: _Domains, assignment: Assignment) -> int | None:
        """Return the second node of a factor outside the forest that scores less than its upper bound."""
        for factor in self._cycle_factors:
            first, second = (self._targets[node][assignment[node]] for node in factor[:2])
            score = factor.scores.get((first, second), 0.0)
            if self._compute_upper_bounds(factor, domains).get(first, 0.0) > score + _TOLERANCE:
                return factor.second
        return None

    def _compute_upper_bounds(self, factor: PairwiseFactor, domains: _Domains) -> dict[int, float]:
        """Return the maximum score of `factor` for each target of its first node."""
        second_targets = {self._targets[factor.second][choice] for choice in domains[factor.second]}
        upper_bounds: dict[int, float] = {}
        for (first, second), score in factor.scores.items():
            if second in second_targets and score > upper_bounds.get(first, 0.0):
                upper_bounds[first] = score
        return upper_bounds

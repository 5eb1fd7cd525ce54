"""A binary linear program, modeled with PuLP and solved in process by HiGHS."""

import os
from collections.abc import Mapping
from typing import Any, Literal

from alignment.deadline import check_deadline, create_deadline_error, get_remaining_seconds
from knowledge.errors import InputError, LimitError, SolverError

MAX_VARIABLES = 200_000
TIMEOUT_SECONDS = 60


class Program:
    """Maximizes a weighted sum of binary variables. Variable names never contain input text."""

    def __init__(self) -> None:
        self.variables: list[tuple[str, float]] = []
        self.constraints: list[tuple[Mapping[int, float], str, float]] = []

    def add_variable(self, prefix: str, score: float) -> int:
        """Add a variable with the objective coefficient `score`, and return its index."""
        if len(self.variables) == MAX_VARIABLES:
            raise LimitError(f"the alignment needs more than {MAX_VARIABLES:,} variables; split the texts")
        self.variables.append((prefix, score))
        return len(self.variables) - 1

    def add_constraint(
        self, terms: Mapping[int, float], sense: Literal["<=", "==", ">="], bound: float
    ) -> None:
        """Add a constraint, unless `terms`, the coefficients by variable index, is empty."""
        if terms:
            self.constraints.append((terms, sense, bound))

    def write_lp_file(self, path: str | os.PathLike[str]) -> None:
        """Write the program in LP format. Raises `InputError` if `path` cannot be written."""
        import pulp

        try:
            self._build_model()[0].writeLP(os.fspath(path))
        except pulp.PulpError as error:
            raise InputError(f"cannot write the file: {error}", path) from error

    def find_optimum(self) -> set[int]:
        """Return the indexes of the variables that are 1 in a proven optimum.

        Raises:
            SolverError: If the program is infeasible, or HiGHS exceeds `TIMEOUT_SECONDS`.
            DeadlineError: If the deadline of `set_deadline` expires first.
        """
        import highspy
        import pulp

        if not self.variables:
            return set()
        model, variables = self._build_model()
        timeout = min(TIMEOUT_SECONDS, get_remaining_seconds())
        model.solve(pulp.HiGHS(msg=False, gapRel=0, gapAbs=0, timeLimit=timeout))
        # PuLP reports the incumbent at a timeout as optimal, so read the status from HiGHS.
        status = model.solverModel.getModelStatus()
        if status == highspy.HighsModelStatus.kTimeLimit and timeout < TIMEOUT_SECONDS:
            raise create_deadline_error()
        if status != highspy.HighsModelStatus.kOptimal:
            raise SolverError(f"the solver found no proven optimum: {status.name.removeprefix('k')}")
        return {index for index, variable in enumerate(variables) if (variable.varValue or 0) > 0.5}

    def _build_model(self) -> tuple[Any, list[Any]]:
        import pulp

        model = pulp.LpProblem("alignment", pulp.LpMaximize)
        variables = [
            model.add_variable(f"{prefix}_{index}", 0, 1, cat="Integer")
            for index, (prefix, _) in enumerate(self.variables)
        ]
        model += pulp.lpSum(score * v for v, (_, score) in zip(variables, self.variables, strict=True))
        for terms, sense, bound in self.constraints:
            check_deadline()
            total = pulp.lpSum(weight * variables[index] for index, weight in terms.items())
            model += total <= bound if sense == "<=" else total >= bound if sense == ">=" else total == bound
        return model, variables

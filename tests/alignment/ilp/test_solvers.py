"""Both exact solvers against brute force, and solver failures."""

from itertools import product
from random import Random

import highspy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alignment import Aligner, align, parse_pair
from alignment.ilp import NULL, SOLVERS, Choice, PairwiseFactor, Problem, Program, branch_and_bound, program
from knowledge.errors import LimitError, SolverError

EXACT_SOLVERS = ["fast", "highs"]
TARGETS = range(3)
PAIRS = [
    ("川端康成は雪国を書き、ノーベル賞を受賞した。", "雪国は川端康成によって書かれた。"),
    ("畑で農薬を使用する。", "畑に農薬を散布する。"),
    ("犬が猫を追い、猫が鼠を追い、鼠が犬を追った。", "猫が犬を追い、鼠が猫を追った。"),
    ("姉は本を4冊と鉛筆を3本買い、弟はノートを2冊買った。", "弟は鉛筆を4本と本を2冊買った。"),
    ("市立図書館は改修工事のため休館する。再開は4月だ。", "市の図書館は工事で休み、4月に再開する。"),
    ("雨。", "兄が作った料理を母と父が食べた。"),
    ("兄が作った料理を母と父が食べた。", "雨。"),
]


def create_random_problem(random, max_nodes=5):
    """Scores are multiples of 1/8, so that sums are exact and ties are common."""

    def draw_score(minimum):
        return random.randint(minimum, 16) / 8

    def draw_subset(items, probability):
        return [item for item in items if random.random() < probability]

    def draw_choice():
        min_support = random.choice([0, 0, 0, 1, 2])
        return Choice(draw_score(-8), random.choice(TARGETS), tuple(draw_subset("abcd", 0.25)), min_support)

    def draw_factor():
        scores = {ends: draw_score(0) for ends in draw_subset(product(TARGETS, TARGETS), 0.6)}
        return PairwiseFactor(*random.sample(words, 2), scores, set(draw_subset(scores, 0.6)))

    words = range(random.randint(0, max_nodes))
    return Problem(
        [[draw_choice() for _ in range(random.randint(0, 3))] for _ in words],
        [{target: draw_score(-8) for target in draw_subset(TARGETS, 0.5)} for _ in words],
        [draw_factor() for _ in range(random.randint(0, 7) if len(words) > 1 else 0)],
    )


def evaluate_assignment(problem, assignment):
    """The objective, or None if a constraint is violated. It shares no code with `Problem`."""
    selected = {word: problem.choices[word][c] for word, c in enumerate(assignment) if c != NULL}
    resources = [resource for choice in selected.values() for resource in choice.resources]
    active_factors = [
        (factor, (selected[factor.first].target, selected[factor.second].target))
        for factor in problem.factors
        if factor.first in selected and factor.second in selected
    ]
    supported = [
        word
        for factor, ends in active_factors
        if ends in factor.supporting
        for word in (factor.first, factor.second)
    ]
    if len(set(resources)) < len(resources) or any(
        supported.count(word) < c.min_support for word, c in selected.items()
    ):
        return None
    links = sum(c.score + problem.chunk_scores[word].get(c.target, 0) for word, c in selected.items())
    return links + sum(factor.scores.get(ends, 0) for factor, ends in active_factors)


def solve_by_brute_force(problem):
    assignments = product(*([NULL, *range(len(choices))] for choices in problem.choices))
    return max(
        value for assignment in assignments if (value := evaluate_assignment(problem, assignment)) is not None
    )


@settings(max_examples=400, deadline=None, derandomize=True, database=None)
@given(st.randoms(use_true_random=True).map(create_random_problem))
def test_the_exact_solvers_are_feasible_and_equal_brute_force(problem):
    best = solve_by_brute_force(problem)
    for name in EXACT_SOLVERS:
        assignment = SOLVERS[name](problem)
        assert evaluate_assignment(problem, assignment) == problem.compute_objective(assignment) == best, name
    assert evaluate_assignment(problem, SOLVERS["greedy"](problem)) <= best


@pytest.mark.parametrize("max_node_visits", [0, 10**9], ids=["HiGHS fallback", "branching only"])
def test_solvers_agree_on_larger_problems(monkeypatch, max_node_visits):
    monkeypatch.setattr(branch_and_bound, "MAX_NODE_VISITS", max_node_visits)
    for seed in range(40):
        problem = create_random_problem(Random(seed), max_nodes=12)
        fast, highs = (evaluate_assignment(problem, SOLVERS[name](problem)) for name in EXACT_SOLVERS)
        assert fast is not None
        assert fast == highs


@pytest.mark.parametrize("pair", PAIRS)
def test_solvers_agree_on_parsed_pairs(pair):
    problem, _ = Aligner().build_problem(*parse_pair(*pair))
    fast, highs = (evaluate_assignment(problem, SOLVERS[name](problem)) for name in EXACT_SOLVERS)
    assert fast == pytest.approx(highs)
    assert align(*pair).objective == pytest.approx(fast)


@pytest.mark.parametrize("pair", PAIRS)
def test_the_lp_file_has_the_alignments_optimum(tmp_path, pair):
    alignment = align(*pair, lp_file=tmp_path / "pair.lp")
    assert (tmp_path / "pair.lp").read_bytes().isascii()
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    assert solver.readModel(str(tmp_path / "pair.lp")) == highspy.HighsStatus.kOk
    solver.run()
    assert solver.getObjectiveValue() == pytest.approx(alignment.objective, abs=1e-3)


def test_an_infeasible_program_is_an_error():
    impossible = Program()
    impossible.add_constraint({impossible.add_variable("word", 1): 1}, ">=", 2)
    with pytest.raises(SolverError, match="Infeasible"):
        impossible.find_optimum()


def test_timeout_raises_solver_error(monkeypatch):
    monkeypatch.setattr(program, "TIMEOUT_SECONDS", 0)
    with pytest.raises(SolverError, match="TimeLimit"):
        align(*PAIRS[2], solver="highs")


def test_variable_limit_raises_limit_error():
    large = Program()
    for _ in range(program.MAX_VARIABLES):
        large.add_variable("word", 1)
    with pytest.raises(LimitError, match="more than 200,000 variables"):
        large.add_variable("word", 1)

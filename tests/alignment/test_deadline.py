"""The deadline in the parser and the solvers."""

from concurrent.futures import ThreadPoolExecutor
from math import inf

import pytest

from alignment import Aligner, align, check_deadline, get_parser, parse_pair, set_deadline
from alignment.deadline import get_remaining_seconds
from alignment.ilp import SOLVERS, program
from knowledge.errors import DeadlineError, InputError

PAIR = "犬が猫を追い、猫が鼠を追い、鼠が犬を追った。", "猫が犬を追い、鼠が猫を追った。"


def test_deadline_applies_only_inside_its_block_and_thread():
    with set_deadline(0), ThreadPoolExecutor(1) as pool:
        assert pool.submit(get_remaining_seconds).result() == inf
        with pytest.raises(DeadlineError, match="deadline of 0 seconds"):
            check_deadline()
    assert get_remaining_seconds() == inf


@pytest.mark.parametrize("seconds", [None, 3600])
def test_nested_deadline_cannot_extend_the_outer_one(seconds):
    with set_deadline(0), set_deadline(seconds), pytest.raises(DeadlineError):
        check_deadline()


def test_nan_is_rejected():
    with pytest.raises(InputError, match="seconds"), set_deadline(float("nan")):
        pass


def test_unexpired_deadline_does_not_change_the_result():
    expected = align(*PAIR, solver="highs")
    with set_deadline(3600):
        assert align(*PAIR, solver="highs") == expected


@pytest.mark.parametrize("solver", ["fast", "highs"])
def test_solvers_stop_at_the_deadline(solver):
    problem, _ = Aligner().build_problem(*parse_pair(*PAIR))
    with set_deadline(0), pytest.raises(DeadlineError):
        SOLVERS[solver](problem)


def test_highs_receives_the_remaining_time_as_its_limit(monkeypatch):
    monkeypatch.setattr(program, "get_remaining_seconds", lambda: 0)
    with pytest.raises(DeadlineError):
        align(*PAIR, solver="highs")


def test_parser_stops_at_the_deadline_and_stays_usable():
    text = "期限が過ぎた後も解析器は使える。"
    with set_deadline(0), pytest.raises(DeadlineError):
        get_parser("ja").parse(text)
    assert get_parser("ja").parse(text).chunks[0].text == "期限が"

from benchmarks.sets import SUITES
from benchmarks.speed import time_solvers
from recognizer.datasets import read_examples


def test_solvers_reach_the_same_optimum():
    pairs = [(x.premise, x.hypothesis) for x in read_examples(SUITES / "ja/everyday-1.tsv")[:15]]
    assert time_solvers(pairs)["equal_count"] == 15

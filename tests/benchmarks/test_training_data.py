"""The readers and generators of the scorer's training data."""

import pytest

from benchmarks.kinds import create_probe_cases
from benchmarks.sets import SUITES
from benchmarks.training.contrasts import read_contrasts
from benchmarks.training.probes import create_probe_pairs
from benchmarks.training.scorer_pairs import create_scorer_inputs
from benchmarks.training.sets import TRAINING_SETS
from recognizer.datasets import Example


def test_each_wording_of_a_slot_is_one_claim(tmp_path):
    path = tmp_path / "contrasts.txt"
    path.write_text(
        "===\n# Shop\nIt opens at 9.\n---\nIt {opens|e:starts} at {9|c:10}{|n: daily}.\n", "utf-8"
    )
    examples = read_contrasts([path])
    assert {example.premise for example in examples} == {"# Shop\nIt opens at 9."}
    assert {example.hypothesis: example.label for example in examples} == {
        "It opens at 9.": "entailment",
        "It starts at 9.": "entailment",
        "It opens at 10.": "contradiction",
        "It opens at 9 daily.": "neutral",
    }


@pytest.mark.parametrize("language", ["ja", "zh", "en"])
def test_the_contrast_files_are_well_formed(language):
    examples = read_contrasts(SUITES.glob(f"{language}/contrasts-*.txt"))
    assert examples
    assert [x.hypothesis for x in examples if not x.premise or set(x.hypothesis) & set("{|}")] == []


def test_a_source_is_replaced_by_its_evidence():
    source = "図書館は駅前にある。月曜は休む。駐車場は無料だ。貸出は10冊までだ。売店は閉店した。予約できる。"
    example = Example(1, source, "貸出は１０冊までです。", "entailment")
    ((_, evidence, claim),) = create_scorer_inputs(TRAINING_SETS["ja-answers"], [example])
    assert (evidence, claim) == ("貸出は10冊までだ。", "貸出は10冊までです。")


@pytest.mark.parametrize("name", ["topics", "remarks", "disagreements"])
def test_the_benchmark_has_no_line_that_the_scorer_learns_from(name):
    premises = {premise for language in ("ja", "zh", "en") for premise, _, _ in create_probe_pairs(language)}
    cases = list(create_probe_cases(name))
    texts = {case.source if name == "topics" else case.text for case in cases}
    assert 2 * sum(case.is_supported for case in cases) == len(cases) > 100
    assert not texts & premises

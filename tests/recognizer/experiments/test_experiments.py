import csv
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure
from sklearn import clone
from sklearn.metrics import accuracy_score, f1_score

from alignment import Aligner
from knowledge.errors import InputError
from knowledge.lexicon import Dictionary
from recognizer import Recognizer
from recognizer.datasets import Example, read_examples
from recognizer.experiments import Experiment, ablate, compare, cross_validate, evaluate_at, sweep
from recognizer.experiments.folds import create_folds
from recognizer.scoring import evaluate
from recognizer.systems.fll.topics import Topics

SUITE = read_examples(Path(__file__).parents[3] / "benchmarks/suites/ja/everyday-1.tsv")
TRAINING, TEST = SUITE[:60], SUITE[60:90]
# Only a near spelling shows that this long word is a kind of instrument.
MISSPELT = Example("m", "彼はアコーディオーンを買った。", "彼は楽器を買った。", "entailment")


@pytest.fixture
def alignments(monkeypatch):
    calls, align = [], Aligner.align
    monkeypatch.setattr(Aligner, "align", lambda self, *sides: calls.append(sides) or align(self, *sides))
    return calls


@pytest.mark.parametrize("system", ["tkddi", "tkddi-01", "symbolic"])
def test_sweep_agrees_with_one_run_for_each_cosine(system):
    pairs = [*TEST, MISSPELT]
    result = sweep(Recognizer(system), pairs, cosines=[1, 0.5, 0.7], thresholds=21)
    gold = [pair.label == "entailment" for pair in pairs]
    assert list(result.curves) == [0.5, 0.7, 1]
    for cosine, curve in result.curves.items():
        decisions = Recognizer(system, options={"cosine": cosine}).decide(pairs)
        scores = np.array([decision.entailment for decision in decisions])
        for point in curve:
            assert point.accuracy == pytest.approx(accuracy_score(gold, scores >= point.threshold))
            assert point.macro_f1 == pytest.approx(f1_score(gold, scores >= point.threshold, average="macro"))
    assert result.best().macro_f1 == max(p.macro_f1 for curve in result.curves.values() for p in curve)


def test_sweep_realigns_only_what_a_cosine_can_change(alignments):
    plain = Example("p", "猫が走った。", "犬が走った。", "neutral")
    result = sweep(Recognizer("tkddi"), [plain, MISSPELT], cosines=[0.5, 0.6, 1])
    assert [premise.text for premise, _ in alignments] == [plain.premise, *[MISSPELT.premise] * 2]
    assert result.curves[0.5] != tuple(point._replace(cosine=0.5) for point in result.curves[1])


def test_chosen_point_is_reported_on_other_pairs():
    point = sweep(Recognizer("tkddi"), TRAINING).best("accuracy")
    report = evaluate_at(Recognizer("tkddi"), TEST, point)
    direct = evaluate(Recognizer("tkddi", threshold=point.threshold, options={"cosine": point.cosine}), TEST)
    assert (report.confusion, report.signature) == (direct.confusion, direct.signature)


def test_sweep_is_drawn_and_saved(tmp_path):
    result = sweep(Recognizer("overlap"), TEST, cosines=[0.7, 1], thresholds=11)
    *curves, star = result.plot(Figure().subplots(), "accuracy").lines
    best = result.best("accuracy")
    assert list(curves[1].get_ydata()) == [100 * point.accuracy for point in result.curves[1]]
    assert star.get_xydata().tolist() == [[best.threshold, 100 * best.accuracy]]
    for suffix in ("png", "svg", "csv"):
        result.save(tmp_path / f"plot.{suffix}", r"$\nonsense$ <script> 日本語")
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    assert "<script" not in (tmp_path / "plot.svg").read_text("utf-8")
    rows = list(csv.DictReader((tmp_path / "plot.csv").read_text().splitlines()))
    assert (len(rows), float(rows[3]["threshold"])) == (22, 0.3)


@pytest.mark.parametrize("settings", [{"cosines": []}, {"cosines": [0]}, {"thresholds": 1}])
def test_sweep_refuses_an_unusable_grid(settings):
    with pytest.raises(InputError, match="thresholds"):
        sweep(Recognizer("overlap"), TEST, **settings)


def test_folds_keep_premises_and_groups_whole():
    examples = [Example(n, f"premise {n // 2}", "h", "YN"[n % 2], group=f"{(n + 1) // 2}") for n in range(4)]
    examples += [Example(n, f"premise {n}", "h", "YN"[n % 2]) for n in range(4, 20)]
    folds = create_folds(examples, 3)
    assert sorted(index for fold in folds for index in fold.test) == list(range(20))
    assert any({0, 1, 2, 3} <= set(fold.test) for fold in folds)
    with pytest.raises(InputError, match="2 folds need as many premises or groups"):
        create_folds(examples[:4], 2)


@pytest.mark.parametrize("system", ["overlap", "fll-s3"])
def test_experiment_equals_fit_and_evaluate(system):
    test = [
        *TEST,
        Example("same", "猫が走る。", "猫が走る", "entailment"),
        Example("bad", "고양이", "猫", "neutral"),
    ]
    recognizer = Recognizer(system, lang="ja")
    (shared,) = Experiment(TRAINING, test).run(recognizer)
    groups = [example.group or example.premise for example in TRAINING]
    alone = evaluate(recognizer.fit(TRAINING, [example.label for example in TRAINING], groups), test)
    assert (shared.items, shared.failures) == (alone.items, alone.failures)
    assert [failure.id for failure in shared.failures] == ["bad"]


def test_trainable_groups_exclude_test_fold(monkeypatch):
    seen, fit = [], Topics.fit

    def record_fit(self, analyses, labels):
        analyses = list(analyses)
        seen.append({analysis.premise.text for analysis in analyses})
        fit(self, analyses, labels)

    monkeypatch.setattr(Topics, "fit", record_fit)
    evaluation = cross_validate(Recognizer("fll-s3", options={"folds": 2}), TRAINING, folds=2)
    assert [item.example for item in evaluation.items] == TRAINING
    assert len(seen) == 2
    assert seen[0].isdisjoint(seen[1])
    assert "cv-folds:2" in evaluation.signature


def test_features_are_shared_by_classifiers_and_folds(alignments):
    experiment = Experiment(TRAINING, folds=2)
    experiment.run(Recognizer("symbolic", options={"C": 1, "gamma": 1, "folds": 2}))
    experiment.run(Recognizer("symbolic", without="links", options={"C": 3, "gamma": 1, "folds": 2}))
    assert len(alignments) == len(TRAINING)


def test_ablation_finds_the_resource_that_matters():
    codes = [(f"ZQ{letter}", f"XV{letter}") for letter in "ABCDEFGHIJKL"]
    examples = [
        Example(first, f"太郎は{first}を買った。", f"太郎は{hypothesis_code}を買った。", label)
        for first, second in codes
        for hypothesis_code, label in ((second, "Y"), ("WWW", "N"))
    ]
    terms = Dictionary([(first, "synonym", second) for first, second in codes], name="terms")
    recognizer = Recognizer("tkddi", lang="ja", dictionaries=[terms])
    ablation = ablate(recognizer, Experiment(examples, folds=2), only=["terms", "places", "solver"])
    changes = {removal.name: removal.change for removal in ablation.removals}
    assert (ablation.whole.accuracy, list(changes)) == (1, ["places", "terms", "ilp"])
    assert (changes["places"].difference, changes["places"].p_value) == (0, 1)
    assert changes["terms"].difference == pytest.approx(1 / 3 - 1)
    assert "solver:greedy" in ablation.removals[2].evaluation.signature
    with pytest.raises(InputError, match="no part wordnot"):
        ablate(recognizer, Experiment(examples), only=["wordnot"])


def test_systems_with_different_labels_are_compared_two_way():
    three_way, two_way = evaluate(Recognizer("symbolic"), TEST), evaluate(Recognizer("overlap"), TEST)
    difference = compare(three_way, two_way).differences["macro_f1"].difference
    assert difference == pytest.approx(three_way.two_way_macro_f1 - two_way.macro_f1)
    assert len(compare(three_way, replace(two_way, items=two_way.items[5:])).first.items) == len(TEST) - 5


def test_experiments_do_not_depend_on_the_workers():
    results = []
    for jobs in (1, 2):
        recognizer = Recognizer("fll-s3", lang="ja", options={"folds": 2}, n_jobs=jobs)
        curves = sweep(Recognizer("tkddi", n_jobs=jobs), TEST).curves
        results.append((cross_validate(recognizer, TRAINING, folds=2), curves))
    assert results[0] == results[1]


def test_experiment_does_not_retrain_loaded_model(tmp_path):
    Recognizer("overlap", threshold=0).save(tmp_path / "model")
    loaded = Recognizer.load(tmp_path / "model")
    unchanged, retrained = Experiment(TRAINING, TEST).run(loaded, clone(loaded))
    assert unchanged == evaluate(loaded, TEST)
    assert (unchanged.false_entailment_rate, retrained.signature.split("|")[-1]) == (1, "trained-on:60")
    assert retrained.false_entailment_rate < 1

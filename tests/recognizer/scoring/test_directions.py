from dataclasses import replace
from types import SimpleNamespace

import pytest

from knowledge.errors import InputError, ModelError
from recognizer import Decision, Recognizer
from recognizer.datasets import Example
from recognizer.scoring import BothWays, evaluate

PEOPLE = ["太郎", "花子", "先生", "母", "兄", "姉", "父", "弟"]
THINGS = ["本", "傘", "車", "靴", "鞄", "服", "机", "皿"]
EXAMPLES = [
    Example(f"{name}{label}", premise, hypothesis, label)
    for name, thing in zip(PEOPLE, THINGS, strict=True)
    for plain, more in [(f"{name}は{thing}を買った。", f"{name}は駅前で赤い{thing}を買った。")]
    for label, (premise, hypothesis) in {
        "F": (more, plain),
        "R": (plain, more),
        "B": (plain, f"{thing}を{name}は買った。"),
        "C": (plain, f"{name}は{thing}を買わなかった。"),
        "I": (plain, "猫が屋根で眠っている。"),
    }.items()
]


def test_multi_class_labels_run_both_directions():
    evaluation = evaluate(Recognizer("symbolic"), EXAMPLES[2:4])
    assert [item.predicted for item in evaluation.items] == ["B", "C"]
    assert evaluation.signature.endswith("both-ways:BCFI")


def test_three_way_model_predicts_five_classes():
    meanings = {"F": "entailment", "B": "entailment", "C": "contradiction", "I": "neutral", "R": "neutral"}
    recognizer = Recognizer("symbolic").fit(
        EXAMPLES[5:], [meanings[example.label] for example in EXAMPLES[5:]]
    )
    assert [item.predicted for item in evaluate(recognizer, EXAMPLES[:5]).items] == list("FRBCI")
    without_reverse = [replace(EXAMPLES[1], label="I"), EXAMPLES[2]]
    assert [item.predicted for item in evaluate(recognizer, without_reverse).items] == ["I", "B"]


def test_both_ways_multiplies_probabilities_and_isolates_errors():
    forward = Decision("neutral", {"entailment": 0.2, "contradiction": 0.1, "neutral": 0.7}, 0.2)
    backward = Decision("entailment", {"entailment": 0.6, "contradiction": 0.1, "neutral": 0.3}, 0.6)
    error = InputError("unreadable")
    answers = {"p": forward, "h": backward, "bad": error}
    system = SimpleNamespace(
        labels=lambda: tuple(forward.probabilities), decide=lambda pairs: [answers[x.premise] for x in pairs]
    )
    failed, answer = BothWays(system).decide([("p", "bad"), ("p", "h")])
    assert (failed, answer.label, answer.entailment) == (error, "R", 0.2)
    assert answer.probabilities == pytest.approx({"B": 0.12, "F": 0.08, "C": 0.17, "R": 0.42, "I": 0.21})


def test_two_way_system_stays_two_way():
    assert evaluate(Recognizer("overlap"), EXAMPLES).labels == ("entailment", "non-entailment")
    with pytest.raises(ModelError, match="contradiction or neutral"):
        BothWays(Recognizer("overlap"))


@pytest.mark.parametrize("system", ["symbolic", "bcmi"])
def test_trained_system_learns_from_both_directions(system, tmp_path):
    training, test = EXAMPLES[:30], EXAMPLES[30:]
    Recognizer(system).fit(training, [example.label for example in training]).save(tmp_path / "model")
    recognizer = Recognizer.load(tmp_path / "model")
    assert list(recognizer.predict(test)) == [example.label for example in test]
    assert recognizer.judge("猫が走る。", "猫が走る。").label == "B"
    forward, reverse = (row.values for row in recognizer.extract_features(EXAMPLES[:2], recognizer.pipeline_))
    mirrored = {name.removesuffix(".reverse"): x for name, x in forward.items() if name.endswith(".reverse")}
    assert mirrored == {name: x for name, x in reverse.items() if not name.endswith(".reverse")}

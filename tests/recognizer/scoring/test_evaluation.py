import json
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom, binomtest
from sklearn import metrics

from knowledge.errors import InputError
from recognizer.datasets import BadRow, Example
from recognizer.scoring import score_decisions

THREE = ("entailment", "contradiction", "neutral")


def create_decision(label, entailment=0.5):
    return SimpleNamespace(label=label, probabilities={label: 1.0}, entailment=entailment)


def create_evaluation(gold, predicted, model="YN", **columns):
    examples = [
        Example(n, f"p{n}", "h", label, **{name: values[n] for name, values in columns.items()})
        for n, label in enumerate(gold)
    ]
    return score_decisions(examples, map(create_decision, predicted), model, "signed")


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.tuples(st.sampled_from(THREE), st.sampled_from(THREE)), min_size=1))
def test_metrics_agree_with_scikit_learn(outcomes):
    gold, predicted = zip(*outcomes, strict=True)
    result = create_evaluation(gold, predicted, THREE)
    assert result.accuracy == pytest.approx(metrics.accuracy_score(gold, predicted))
    assert result.macro_f1 == pytest.approx(metrics.f1_score(gold, predicted, average="macro"))
    two_way = [[label == "entailment" for label in side] for side in (gold, predicted)]
    assert result.two_way_macro_f1 == pytest.approx(metrics.f1_score(*two_way, average="macro"))
    expected = metrics.precision_recall_fscore_support(
        gold, predicted, labels=result.labels, average=None, zero_division=0
    )
    for scores, row in zip(result.per_label.values(), zip(*expected, strict=True), strict=True):
        assert (scores.precision, scores.recall, scores.f1, scores.support) == pytest.approx(row)


def test_three_way_answers_on_a_two_way_file():
    result = create_evaluation("YNNNN", ["entailment", *THREE, "neutral"], THREE, category="aabbb")
    assert result.confusion.matrix == ((1, 0), (1, 3))
    assert result.false_entailment_rate == 0.25
    assert {name: counts.accuracy for name, counts in result.per_category.items()} == {"a": 0.5, "b": 1}
    assert json.loads(json.dumps(result.to_dict()))["signature"] == "signed"


def test_every_row_is_accounted_for():
    rows = [Example(n, "p", "h", label, line=n) for n, label in enumerate(["Y", None, "N", "Yse"])]
    decisions = [create_decision("neutral"), InputError("too long"), create_decision("neutral")]
    result = score_decisions([*rows, BadRow(4, 4, "empty")], decisions, THREE, "")
    assert (len(result.items), result.unlabelled) == (1, 1)
    assert [failure.line for failure in result.failures] == [2, 3, 4]
    with pytest.raises(InputError, match="no pair has a label"):
        score_decisions(rows[1:2], [], THREE, "")


def test_ranking_gives_ties_their_expected_value():
    candidates = [("a", "N", 0.9), ("a", "Y", 0.8), ("b", "Y", 0.5), ("b", "N", 0.5), ("c", "N", 0.1)]
    examples = [Example(0, "p", "h", label, group=group) for group, label, _ in candidates]
    ranking = score_decisions(
        examples, [create_decision("Y", confidence) for *_, confidence in candidates], "YN", ""
    ).ranking
    assert (ranking.top1, ranking.mean_reciprocal_rank, ranking.groups) == (0.25, (0.5 + 0.75) / 2, 2)


def test_bootstrap_interval_is_near_the_binomial_and_wider_by_group():
    result = create_evaluation("Y" * 400, "Y" * 300 + "N" * 100, group=[str(n // 20) for n in range(400)])
    interval = result.interval()
    assert [interval.low, interval.high] == pytest.approx(
        binom.ppf([0.025, 0.975], 400, 0.75) / 400, abs=0.006
    )
    assert interval == result.interval()
    assert result.interval(by_group=True).low < interval.low - 0.05


def test_paired_test_is_near_the_exact_sign_test():
    first, second = (
        create_evaluation("Y" * 100, "Y" * 95 + "N" * 5),
        create_evaluation("Y" * 100, "N" * 14 + "Y" * 86),
    )
    comparison = first.compare(second)
    assert comparison.difference == pytest.approx(0.09)
    assert comparison.p_value == pytest.approx(binomtest(14, 19).pvalue, abs=0.01)
    assert comparison.interval.low < 0.09 < comparison.interval.high
    assert first.compare(first, "macro_f1").p_value == 1
    with pytest.raises(InputError, match="same pairs"):
        first.compare(create_evaluation("Y", "Y"))


def test_systems_with_different_labels_are_compared_two_way():
    three, two = create_evaluation(THREE, THREE, THREE), create_evaluation(THREE, "YNN")
    assert three.compare(two, "two_way_macro_f1").difference == 0
    with pytest.raises(InputError, match="two_way_macro_f1"):
        three.compare(two)

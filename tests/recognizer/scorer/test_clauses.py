"""Which clauses the scorer judges, and how they appear in a verdict."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recognizer import Recognizer

SOURCE = (
    "北浜市立図書館は空調設備の更新工事のため、来月の初めから本館の閲覧室をしばらく閉鎖する。"
    "駅前の分館では予約した本の受け取りと返却をこれまでと同じように受け付ける。"
)
PAIRS = [
    ("会場は満席だった。", "会場に空席はなかった。"),
    ("店は休みだ。", "店は繁盛している。"),
    ("会議室は5階にある。", "会議室は7階にある。"),
    ("彼は試験に落ちた。", "彼は不合格だった。"),
]


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer.load()


def list_statuses(verdict):
    return [clause.status for clause in verdict.clauses]


def test_a_copied_sentence_is_not_scored(recognizer):
    verdict = recognizer.judge("雨が降った。道が混んだ。", "道が混んだ。")
    assert (verdict.label, list_statuses(verdict)) == ("entailment", ["copied"])


@pytest.mark.parametrize(
    ("premise", "hypothesis"),
    [
        ("会議室は5階にある。", "会議室は7階にある。"),
        ("参加するには2,000円を払う必要がある。", "参加費は2,900円かかります。"),
        ("未開封の場合に限り、返品を受け付けます。", "返品を受け付けます。"),
    ],
)
def test_a_hard_conflict_rules_out_entailment_without_the_scorer(recognizer, premise, hypothesis):
    verdict = recognizer.judge(premise, hypothesis)
    assert (verdict.entailment, list_statuses(verdict)) == (0, ["conflict"])
    assert verdict.reasons[0].effect > 0


def test_a_paraphrase_is_scored(recognizer):
    verdict = recognizer.judge(*PAIRS[0])
    assert (verdict.label, list_statuses(verdict)) == ("entailment", ["scored"])
    assert f"{verdict.clauses[0].probability:.2f}" in verdict.to_svg()


def test_the_doubted_clause_of_a_long_claim_is_a_reason():
    supported = "北浜市立図書館は空調設備の更新工事のため来月の初めから本館の閲覧室をしばらく閉鎖し、"
    invented = "その間は市役所の大会議室を借りて地元の有志による"
    invented += "子ども向けの読み聞かせ会を毎週土曜日の午前中に無料で開催する。"
    verdict = Recognizer.load(options={"settle_below": 0}).judge(SOURCE, supported + invented)
    reason = next(reason for reason in verdict.reasons if reason.kind.startswith("clause"))
    assert verdict.label != "entailment"
    assert [clause.hypothesis.text for clause in verdict.clauses] == [supported, invented]
    assert (reason.hypothesis.text, reason.probability) == (invented, verdict.clauses[1].probability)
    assert reason.probability < min(0.5, verdict.clauses[0].probability)
    assert reason.effect > 0
    assert SOURCE[reason.premise.start : reason.premise.end] == reason.premise.text


def test_a_dictionary_conflict_overrules_the_scorer(recognizer, tmp_path):
    (path := tmp_path / "terms.tsv").write_text("座席\tantonym\tシート\n", "utf-8")
    pair = "座席を予約した。", "シートを予約した。"
    assert recognizer.judge(*pair).label == "entailment"
    assert Recognizer.load(dictionaries=[path]).judge(*pair).entailment == 0


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PAIRS), min_size=1, max_size=5))
def test_a_decision_does_not_depend_on_its_batch(recognizer, pairs):
    expected = [recognizer.judge(*pair).probabilities for pair in pairs]
    assert [decision.probabilities for decision in recognizer.decide(pairs)] == expected


def test_a_long_hypothesis_has_the_verdict_of_its_worst_sentence(recognizer):
    premise = "".join(f"第{index}会議室の定員は{index + 10}人だ。" for index in range(1, 200))
    hypothesis = premise.replace("第150会議室の定員は160人", "第150会議室の定員は999人")
    verdict = recognizer.judge(premise, hypothesis)
    assert verdict.label == "contradiction"
    assert verdict.reasons[0].hypothesis.start == hypothesis.index("999人")
    assert recognizer.judge(premise + "駐車場はない。", premise).label == "entailment"


def test_the_end_of_a_range_does_not_stand_for_its_start(recognizer):
    assert recognizer.judge("営業時間は17:00-22:00です。", "午後10時に開店します。").label != "entailment"

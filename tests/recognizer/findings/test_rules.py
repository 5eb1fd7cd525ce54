"""Each case has a hypothesis that gives a finding, and a similar hypothesis (the twin) that does not."""

import csv
from pathlib import Path

import pytest

from recognizer.findings import extract_findings
from recognizer.findings.extractor import RULES
from recognizer.results.verdict import Reason

with Path(__file__).with_name("rule_cases.tsv").open(encoding="utf-8") as file:
    CASES = list(csv.DictReader(file, delimiter="\t"))
parametrize_cases = pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])


def get_text(graph, word_ids):
    words = [graph.words[i] for i in word_ids]
    return graph.text[words[0].start : words[-1].end].strip("。.，,、") if words else ""


def find_spans(index, kind):
    return [
        (get_text(index.hypothesis, finding.hypothesis), get_text(index.premise, finding.premise))
        for finding in extract_findings(index)
        if finding.kind.startswith(kind)
    ]


@parametrize_cases
def test_rule_reports_kind_and_words(create_index, case):
    spans = find_spans(create_index(case["premise"], case["hypothesis"]), case["kind"])
    assert (case["hypothesis_words"], case["premise_words"]) in spans


@parametrize_cases
def test_rule_ignores_twin(create_index, case):
    assert find_spans(create_index(case["premise"], case["twin"]), case["kind"]) == []


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.find.__name__)
def test_every_rule_has_a_case(create_index, rule):
    assert any(
        finding.kind.startswith(case["kind"])
        for case in CASES
        for finding in rule.find(create_index(case["premise"], case["hypothesis"]))
    )


@pytest.mark.parametrize("language", ["en", "ja"])
def test_every_kind_has_a_specific_message(language):
    fallback = Reason("", None, None, 0).message(language)
    assert [c["kind"] for c in CASES if Reason(c["kind"], None, None, 0).message(language) == fallback] == []


@pytest.mark.parametrize(
    ("premise", "hypothesis", "correct", "incorrect"),
    [
        ("North sold 30 units. South sold 70 units.", "North accounts for {}% of the units.", 30, 70),
        ("東京は50億円、大阪は30億円、福岡は120億円だった。", "東京と大阪で全体の{}%を占める。", 40, 75),
        ("公司共有员工200人，其中研发60人，销售40人。", "研发和销售人员占{}%。", 50, 60),
        ("A room costs $100 per night. Cleaning costs $30.", "Three nights cost ${} in total.", 330, 390),
        ("本体は3,000円、箱は1,000円です。消費税10%がかかります。", "税込で合計{}円です。", 4400, 3600),
        ("予算は100万円で、会場に30万円、広告に20万円を使った。", "予算の残りは{}万円だ。", 50, 40),
        ("Basic is $12 per month and Pro is $20 per month.", "Over 6 months, Pro costs ${} more.", 48, 58),
        ("Sales were $10 in May, $20 in June and $60 in July.", "Average sales were ${}.", 30, 35),
        ("定価は2,000円で、会員は10%引きだ。", "会員の割引後の価格は{}円だ。", 1800, 2200),
    ],
)
def test_calculation_of_two_steps(create_index, premise, hypothesis, correct, incorrect):
    indices = (create_index(premise, hypothesis.format(number)) for number in (correct, incorrect))
    assert [bool(find_spans(index, "value.implied")) for index in indices] == [True, False]

import random

import pytest

from knowledge.errors import InputError
from recognizer.findings import SCHEMA_VERSION, extract_findings, find_hard_conflicts


def extract_kinds(index, schema_version=SCHEMA_VERSION):
    return [finding.kind for finding in extract_findings(index, schema_version)]


@pytest.mark.parametrize(
    ("premise", "hypothesis", "version_1_kinds", "version_2_kinds"),
    [
        ("Server B stores backups.", "Server C stores backups.", ["conflict.name"], ["conflict.code"]),
        ("票价是80元。", "票价是80美元。", ["conflict.amount"], ["conflict.unit"]),
        (
            "Police believe the man stole the cash.",
            "Police believe the man did not steal the cash.",
            ["negation.hedged.gained"],
            ["negation.embedded.report"],
        ),
    ],
)
def test_schema_version_selects_rules(create_index, premise, hypothesis, version_1_kinds, version_2_kinds):
    index = create_index(premise, hypothesis)
    assert extract_kinds(index, 1) == version_1_kinds
    assert extract_kinds(index, 2) == version_2_kinds


@pytest.mark.parametrize("schema_version", [0, SCHEMA_VERSION + 1])
def test_unknown_schema_version_is_rejected(create_index, schema_version):
    with pytest.raises(InputError, match=f"schema_version must be .* got {schema_version}"):
        extract_findings(create_index("犬が走った。", "犬が走った。"), schema_version)


@pytest.mark.parametrize(
    "text",
    [
        "未開封の場合に限り、5,000円以上の商品は返品できる予定だ。ただし、食品は対象外です。",
        "除周一外，票价预计从80元涨到100元。",
        "If it rains, bags over 23 kg cost $20 in total, except on route B.",
    ],
)
def test_schema_2_adds_no_findings_for_identical_texts(create_index, text):
    index = create_index(text, text)
    assert extract_findings(index, 2) == extract_findings(index, 1)


def test_implied_value_replaces_conflict_and_has_no_gap(create_index):
    index = create_index("基本料金は3,800円です。追加機能は2,000円です。", "合計は5,800円です。")
    assert [(f.kind, f.gap) for f in extract_findings(index) if f.hypothesis] == [("value.implied", 0)]


def test_reversals_are_counted_in_cues(create_index):
    index = create_index("会員だけが入場できる。", "会員は入場できない。")
    reversals = [f for f in extract_findings(index) if f.kind.startswith(("focus", "negation"))]
    assert len(reversals) == 2
    assert all("reversed focus negation" in finding.cues for finding in reversals)


FRAGMENTS = [
    "場合 以外 ただし 合計 最も安い 予定 から に 0円 5% 3つ 20人以上 4月1日 A+ 料金は 増えた ない 、 。 より",
    "如果 除 外 但 共 最便宜的 预计 从 涨到 0元 5% 三种 满 20人以下 票价 不 ， 。 比 两倍",
    "if except however total cheapest expects from to $0 5% three over 20 kg fee not , . than by B points",
]


@pytest.mark.parametrize("seed", range(60))
def test_random_marker_sequences_give_valid_word_ids(create_index, seed):
    rng = random.Random(seed)
    texts = []
    for language_index in (seed % 3, seed % 3 if seed % 4 else rng.randrange(3)):
        fragments = rng.choices(FRAGMENTS[language_index].split(), k=rng.randint(1, 14))
        texts.append(
            (" " if language_index == 2 else "").join(
                [("これは", "这是", "It is")[language_index], *fragments]
            )
        )
    index = create_index(*texts)
    findings = extract_findings(index)
    for finding in findings:
        assert finding.hypothesis or finding.premise
        assert set(finding.hypothesis) <= set(range(len(index.hypothesis.words)))
        assert set(finding.premise) <= set(range(len(index.premise.words)))
    assert set(find_hard_conflicts(index, findings)) <= set(findings)

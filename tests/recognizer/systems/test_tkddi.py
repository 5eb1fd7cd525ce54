import pytest

from knowledge.errors import InputError
from recognizer import Recognizer

DEFINITION = ("NPOは特定非営利活動法人のことを指す。", "特定非営利活動法人はNPOとも呼ばれる。")
HEDGED = ("クジラは哺乳類に分類される。", "クジラは哺乳類に分類されることが多い。")


def compute_score(system, premise, hypothesis, **options):
    return Recognizer.load(system=system, options=options).judge(premise, hypothesis).entailment


@pytest.mark.parametrize("system", ["tkddi", "tkddi-written", "tkddi-01", "tkddi-02", "tkddi-03"])
def test_untrained_runs_need_seven_tenths_of_the_edges(system):
    recognizer = Recognizer.load(system=system)
    premise = "太郎が昨日公園で犬を見た。"
    two_of_three = recognizer.judge(premise, "太郎が駅で犬を見た。")
    three_of_four = recognizer.judge(premise, "太郎が昨日駅で犬を見た。")
    assert (two_of_three.label, two_of_three.entailment) == ("non-entailment", pytest.approx(2 / 3))
    assert (three_of_four.label, three_of_four.entailment) == ("entailment", 0.75)


def test_baseline_ignores_word_position():
    pair = ("太郎が赤い本と青いペンを買った。", "太郎が赤いペンを買った。")
    assert compute_score("tkddi-baseline", *pair) == 1
    assert compute_score("tkddi-01", *pair) == pytest.approx(2 / 3)
    assert compute_score("tkddi-baseline", "太郎が本を買った。", "太郎が駅で本を買った。") == 0.75


def test_written_edges_do_not_normalize_relative_clauses():
    pair = ("本を読む少年が笑った。", "少年が本を読む。")
    assert (compute_score("tkddi-01", *pair), compute_score("tkddi-01-written", *pair)) == (1, 0.5)


@pytest.mark.parametrize("system", ["tkddi", "tkddi-written"])
@pytest.mark.parametrize(
    "pair",
    [
        DEFINITION,
        DEFINITION[::-1],
        ("川端康成は雪国を書き、賞を受けた。", "川端康成は雪国の著者である。"),
        ("フランスの首都はパリだ。", "パリはフランスの首都だ。"),
    ],
)
def test_patterns_align_what_edges_miss(system, pair):
    assert compute_score("tkddi-01-written", *pair) < 0.7
    assert compute_score(system, *pair) == 1


@pytest.mark.parametrize(
    "pair",
    [
        ("田中は佐藤に師事した。", "田中は佐藤の師匠だ。"),
        ("川端は雪国を書かなかった。", "川端は雪国の著者だ。"),
        ("川端は雪国を書きたい。", "川端は雪国の著者だ。"),
        ("車輪は自転車の一部だ。", "車輪は自転車に分類される。"),
    ],
)
def test_patterns_keep_direction_polarity_and_content(pair):
    assert compute_score("tkddi", *pair) == compute_score("tkddi-01", *pair) < 0.7


def test_cosine_limits_pattern_distance():
    # AがBを発明した has 5 of the 7 bigrams of the pattern AはBを発明した.
    pair = ("ベルが電話を発明した。", "電話の発明者はベルだ。")
    assert compute_score("tkddi", *pair, cosine=0.71) == 1
    assert compute_score("tkddi", *pair, cosine=0.72) < 0.7


def test_user_patterns_extend_table(tmp_path):
    file = tmp_path / "own.tsv"
    file.write_text("# ours\nＡはＢを監査する\tBはAの監査先\n", encoding="cp932")
    pair = ("田中は銀行を監査する。", "銀行は田中の監査先だ。")
    assert compute_score("tkddi", *pair) < 0.7
    assert compute_score("tkddi", *pair, paraphrases=str(file)) == 1
    assert compute_score("tkddi", *DEFINITION, paraphrases=[file]) == 1


@pytest.mark.parametrize("row", ["AはBだ", "AはBだ\tAだ", "AはBだ\tAとAはBだ"])
def test_bad_pattern_is_reported_with_its_line(tmp_path, row):
    (file := tmp_path / "own.tsv").write_text(f"\n{row}\n", encoding="utf-8")
    with pytest.raises(InputError, match=r"own\.tsv, line 2"):
        Recognizer.load(system="tkddi", options={"paraphrases": file})


@pytest.mark.parametrize("system", ["tkddi-02", "tkddi-02-written"])
@pytest.mark.parametrize(("short", "whole", "shortened"), [(2, 1, True), (2, 2, False), (0, 0, False)])
def test_phrase_is_shortened_when_more_documents_have_only_the_short_form(
    tmp_path, system, short, whole, shortened
):
    lines = ["雨だ。"] + ["果物に分類される。"] * short + ["野菜に分類されることが多い。"] * whole
    (corpus := tmp_path / "corpus.txt").write_text("\n".join(lines), encoding="utf-8")
    plain = compute_score(system.replace("02", "01"), *HEDGED)
    assert plain < 0.7
    assert compute_score(system, *HEDGED, corpus=corpus) == (1 if shortened else plain)


def test_directory_corpus_keeps_clauses_and_nouns(tmp_path):
    (tmp_path / "one.txt").write_text("分類される。\n走る。食べて、", encoding="utf-8")
    assert compute_score("tkddi-02", *HEDGED, corpus=tmp_path) == 1
    for pair in [("犬が走る。", "犬が走る公園だ。"), ("猫が魚を食べた。", "猫が魚を食べて寝た。")]:
        assert compute_score("tkddi-02", *pair, corpus=tmp_path) == compute_score("tkddi-01", *pair) < 1


@pytest.mark.parametrize(
    ("corpus", "message"), [("absent.txt", "cannot read"), (".", "no documents"), (3, "must name files")]
)
def test_bad_corpus_is_refused(tmp_path, monkeypatch, corpus, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=message):
        Recognizer.load(system="tkddi-02", options={"corpus": corpus})

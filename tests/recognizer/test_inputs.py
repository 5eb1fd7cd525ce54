"""Awkward text, through the library and through each command that it can reach."""

import json
from pathlib import Path

import pytest

from alignment import align, get_parser
from alignment.ilp import program
from alignment.parsing import Parser
from knowledge.errors import InputError, LanguageError, LimitError, SolverError
from recognizer import Recognizer

PLAIN, CLAIM = "ガイドは東京で赤いバッグを3個買った。", "ガイドはバッグを3個買った。"
UNRELATED = "猫が屋根で眠っている。"
GOOD = [(PLAIN, CLAIM, "entailment"), (PLAIN, UNRELATED, "neutral")] * 2
LINK = '<a href="https://example.org/a/b/c/d/e/f/g/h" class="link link-plain is-active" target="_blank">'

# Each reads as PLAIN.
DRESSED = {
    "spaces": " ガイドは 東京で\t赤い　バッグを 3個 買った。\n",
    "wrapped line": "ガイドは東京で赤いバッ\nグを3個\r\n買った。",
    "markdown": "> - **ガイド**は[東京](https://example.org/a)で`赤い`バッグを*3個*買った[1]。",
    "citations": "ガイドは東京で【3†資料】赤いバッグを3個買った[^2]［注1］。",
    "emoji": "ガイドは東京🗼で赤い❤\ufe0fバッグを3個買った👩\u200d💼。",
    "invisible": "\ufeffガ\u200bイドは東\U000e0100京で赤い\u00adバッグを3個\u202e買った。",
    "widths": "ｶﾞｲﾄﾞは東京で赤いﾊﾞｯｸﾞを３個買った｡",
    "decomposed": "カ\u3099イト\u3099は東京て\u3099赤いハ\u3099ック\u3099を3個買った。",
    "terminal colours": "\x1b[31mガイド\x1b[0mは東京で赤いバッグを3個買った。\x07",
    "html": f'<div class="post"><p>{LINK}ガイド</a>は{LINK}東京</a>で<span style="color: red">赤い</span>'
    "バッグを<b>3</b>個<br/>買った。</p><!-- end of post --></div>",
    "html entities": "ガイドは&#26481;&#x4eac;で&nbsp;赤いバッグを3個買った。",
    "ruby": "ガイドは<ruby>東京<rp>(</rp><rt>とうきょう</rt><rp>)</rp></ruby>で赤いバッグを3個買った。",
}
# A premise, the error, and what the message says of it.
REFUSED = {
    "empty": ("", InputError, "is empty"),
    "blank": (" \t\u3000\n", InputError, "is empty"),
    "only signs": ("\u200b🙂。**", InputError, "is empty"),
    "surrogate": ("ガイド\ud800は来た。", InputError, "is not valid Unicode"),
    "too long": ("雨だ。" * 333_334, LimitError, "has 1,000,002 characters; the limit is 1,000,000"),
    "korean": ("가이드는 가방을 샀다.", LanguageError, "is Korean"),
    "russian": ("Гид купил сумку.", LanguageError, "is in Cyrillic script"),
    "english": ("The guide bought three red bags.", LanguageError, "is English"),
    "chinese": ("导游在东京买了三个红色的包。", LanguageError, "is Chinese"),
}
FILE_COMMANDS = [
    ("predict",),
    ("evaluate",),
    ("train", "--system", "tkddi", "-o", "model.awase"),
    ("sweep", "--system", "tkddi", "--cosines", "0.7", "-o", "plot.svg"),
    ("cross-validate", "--system", "tkddi", "--folds", "2"),
]


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer.load()


def write_pairs(rows):
    lines = (json.dumps(dict(zip(("premise", "hypothesis", "label"), row, strict=True))) for row in rows)
    Path("pairs.jsonl").write_text("\n".join(lines))


def list_forms(graph):
    return [word.form for word in graph.words]


@pytest.mark.parametrize("text", DRESSED.values(), ids=DRESSED)
def test_dressed_text_has_the_verdict_of_the_plain(recognizer, awase, text):
    plain, verdict = recognizer.judge(PLAIN, CLAIM), recognizer.judge(text, CLAIM)
    graph = verdict.alignment.premise
    assert list_forms(graph) == list_forms(plain.alignment.premise) == list_forms(align(text, CLAIM).premise)
    assert all(text[unit.start : unit.end] == unit.text for unit in (*graph.words, *graph.chunks))
    assert verdict.probabilities == plain.probabilities
    assert recognizer.judge(CLAIM, text).probabilities == recognizer.judge(CLAIM, PLAIN).probabilities

    write_pairs([(text, CLAIM, "entailment")])
    Path("source.txt").write_bytes(text.encode())
    Path("text.txt").write_bytes(CLAIM.encode())
    assert json.loads(awase("check", "--json", text, CLAIM)[1])["probabilities"] == plain.probabilities
    assert json.loads(awase("predict", "pairs.jsonl")[1])["probabilities"] == plain.probabilities
    (claim,) = json.loads(awase("verify", "--json", "source.txt", "text.txt")[1])["claims"]
    assert claim["probabilities"] == plain.probabilities


def test_dressed_text_trains_and_scores_as_the_plain(awase):
    results = []
    for texts in (DRESSED.values(), [PLAIN] * len(DRESSED)):
        write_pairs([(text, *row[1:]) for text in texts for row in GOOD[:2]])
        assert awase("train", "pairs.jsonl", "--system", "tkddi", "-o", "model.awase")[0] == 0
        scores = awase("evaluate", "pairs.jsonl", "--model", "model.awase")
        results.append((Path("model.awase").read_bytes(), scores))
    assert results[0] == results[1]


@pytest.mark.parametrize(
    ("premise", "hypothesis"),
    [
        ("㈱ミドリは駅から5㎞だ。", "(株)ミドリは駅から5kmだ。"),
        ("ＡＢＣ社は１２０人を雇った。", "ABC社は120人を雇った。"),
        ("A&amp;B社が勝った。", "A&B社が勝った。"),
    ],
)
def test_other_forms_of_a_character_match_the_plain(premise, hypothesis):
    alignment = align(premise, hypothesis)
    assert list_forms(alignment.premise) == list_forms(alignment.hypothesis)
    assert all(premise[word.start : word.end] == word.text for word in alignment.premise.words)
    assert alignment.unaligned == ((), (), ())


@pytest.mark.parametrize(
    "text",
    [
        "- 雨が降る\n- 風が吹く",
        "・雨が降る\n・風が吹く",
        "1. 雨が降る\n2. 風が吹く",
        "# 雨が降る\n風が吹く",
        "雨が降る\n\n風が吹く",
        "<ul><li>雨が降る</li><li>風が吹く</li></ul>",
        "<h2>雨が降る</h2>風が吹く",
    ],
)
def test_items_and_headings_are_sentences_of_their_own(text):
    spans = get_parser("ja").parse(text).sentences
    assert [text[start:end] for start, end in spans] == ["雨が降る", "風が吹く"]


@pytest.mark.parametrize("text", ["型はList<String>だ。", "条件はa<b and c>dだ。"])
def test_angle_brackets_that_are_no_html_stay(text):
    assert "".join(list_forms(get_parser("ja").parse(text))) == text.replace(" ", "")


@pytest.mark.parametrize(("text", "error", "message"), REFUSED.values(), ids=REFUSED)
def test_a_refusal_names_the_side_before_any_parsing(recognizer, awase, monkeypatch, text, error, message):
    monkeypatch.delattr(Parser, "_parse_sentences")
    for side, pair in {"premise": (text, CLAIM), "hypothesis": (CLAIM, text)}.items():
        functions = [recognizer.judge, lambda *pair: recognizer.predict([pair])]
        # `align` accepts sides in two supported languages.
        for function in functions + [align] * (text not in (REFUSED["english"][0], REFUSED["chinese"][0])):
            with pytest.raises(error) as raised:
                function(*pair)
            if error is LanguageError:
                assert message in str(raised.value)
                assert "Japanese" in str(raised.value)
            else:
                assert f"the {side} {message}" in str(raised.value)
        status, out, err = awase("check", "--lang", "ja", *pair)
        assert (status, out, err.count("\n")) == (2, "", 1)
        assert f"the {side} {message}" in err


@pytest.mark.parametrize("name", [name for name in REFUSED if name not in ("english", "chinese")])
def test_verify_refuses_the_same_text(recognizer, awase, name):
    text, error, message = REFUSED[name]
    with pytest.raises(error, match=message):
        recognizer.verify(text, CLAIM)
    Path("batch.jsonl").write_text(json.dumps({"source": PLAIN, "text": text}))
    status, out, _ = awase("verify", "--lang", "ja", "--batch", "batch.jsonl")
    assert status == 1
    assert f"the text {message}" in json.loads(out)["error"]


def test_a_passage_of_markup_alone_is_passed_over(recognizer):
    (claim,) = recognizer.verify(["<p></p>", PLAIN], CLAIM).claims
    assert [evidence.source for evidence in claim.evidence] == [1]


@pytest.mark.parametrize("command", FILE_COMMANDS, ids=lambda command: command[0])
def test_refused_text_costs_only_its_row(awase, command):
    others = [(f"{name}は本を買った。", f"{name}は本を買った。", "entailment") for name in "兄姉父母"]
    write_pairs(
        [
            *((text, CLAIM, "neutral") for text, _, _ in REFUSED.values()),
            *GOOD,
            *others,
            (CLAIM, UNRELATED, "neutral"),
        ]
    )
    status, _, err = awase(command[0], "pairs.jsonl", *command[1:])
    assert status == 1
    assert f"{len(REFUSED)} rows could not be used" in err
    for line, (_, _, message) in enumerate(REFUSED.values(), 1):
        assert f"line {line}: the premise {message}" in err


@pytest.mark.parametrize(
    ("premise", "hypothesis"),
    [
        ("Apple Inc.はiPhone Pro Maxを発売した。", "Apple Inc.はiPhoneを発売した。"),
        ("首都ソウル（서울특별시）は大きい。", "ソウルは大きい。"),
        ("世界保健機関（the world health organization of the united nations）だ。", "世界保健機関だ。"),
        ("東京都知事選挙", "都知事選挙"),
        ("本日休業", "今日は休みだ。"),
        ("pip install numpy scipy pandas pytest を実行する。", "コマンドを実行する。"),
        ("詳細は https://example.org/docs/how/to/set/up/the/new/user/account だ。", "詳細がある。"),
        ("<style>p { color: red; margin: auto; font: bold large serif }</style>雨だ。", "雨だ。"),
        ('<my-card data-kind="wide and tall" data-more="one two three">雨だ。</my-card>', "雨だ。"),
    ],
)
@pytest.mark.parametrize("lang", [None, "ja"])
def test_foreign_letters_in_japanese_are_ordinary(premise, hypothesis, lang):
    assert align(premise, hypothesis, lang=lang).premise.language == "ja"
    assert Recognizer.load(lang=lang).judge(premise, hypothesis).alignment.premise.language == "ja"


@pytest.mark.parametrize("language", ["zh"], indirect=True)
def test_traditional_chinese_has_the_verdict_of_the_simplified(recognizer, awase, language):
    traditional = "這家醫院的醫生昨天買了三臺電腦。", "醫生買了電腦。"
    expected = recognizer.judge("这家医院的医生昨天买了三台电脑。", "医生买了电脑。").probabilities
    verdict = recognizer.judge(*traditional)
    assert (verdict.alignment.premise.language, verdict.probabilities) == (language, expected)
    assert verdict.alignment.hypothesis.words[0].text == "醫生"
    assert json.loads(awase("check", "--json", *traditional)[1])["probabilities"] == expected


@pytest.mark.parametrize("language", ["zh"], indirect=True)
def test_not_only_is_no_negation(language):
    graph = get_parser(language).parse("他不仅会唱歌，而且会跳舞。")
    assert not [chunk for chunk in graph.chunks if "negated" in chunk.marks]


@pytest.mark.parametrize("system", ["default", "overlap", "tkddi", "tkddi-baseline", "jaist-llm", "jaist-pa"])
def test_sides_without_content_or_edges_have_a_result(system):
    recognizer = Recognizer.load(system=system)
    for side in ["の", "です。", "雨", "7"]:
        for pair in [(side, PLAIN), (PLAIN, side), (side, "を")]:
            verdict = recognizer.judge(*pair)
            assert sum(verdict.probabilities.values()) == pytest.approx(1)
            assert 0 <= verdict.alignment.edge_ratio <= 1
        assert recognizer.judge(side, side).label == "entailment"


@pytest.mark.parametrize(
    "text",
    ["誰も来ないかもしれない。", "雨なら中止か延期だ。", "彼は来た。彼は来なかった。", "あ" * 500],
    ids=lambda text: text[:12],
)
def test_identical_sides_entail(recognizer, awase, text):
    assert recognizer.judge(text, text).label == "entailment"
    assert json.loads(awase("check", "--json", text, text)[1])["label"] == "entailment"


def test_a_long_run_without_punctuation_needs_no_recursion(recognizer):
    verdict = recognizer.judge("漢字" * 999 + "。", "漢字")
    assert len(verdict.alignment.premise.words) == 1000
    assert verdict.alignment.unaligned.words == ()
    assert verdict.label in verdict.to_html()


def test_text_past_sudachis_bytes_is_split_with_its_offsets():
    text = PLAIN * 1000
    graph = get_parser("ja").parse(text)
    assert len(text.encode()) > 49_149
    assert [text[start:end] for start, end in graph.sentences] == [PLAIN] * 1000
    assert all(text[word.start : word.end] == word.form for word in graph.words)


def test_a_legal_sentence_of_1000_characters(recognizer, awase):
    things = ["土地", "建物", "車両", "機械", "備品", "在庫", "帳簿", "図面", "商標", "特許", "預金"]
    clauses = [
        f"第{number}条に定める{thing}を譲渡し、又は貸与しようとするときは、"
        f"その{number + 10}日前までに書面で乙に通知し、"
        for number, thing in enumerate(things * 2, 1)
    ]
    sentence = f"甲は、{''.join(clauses)}毎年3月に報告書を提出しなければならない。"
    assert len(sentence) > 1000
    verdict = recognizer.judge(sentence, "甲は報告書を提出しなければならない。")
    assert len(verdict.alignment.premise.sentences) == 1
    assert verdict.alignment.unaligned.words == ()

    status, out, _ = awase("check", "--json", "--html", "page.html", sentence, sentence.replace("3月", "9月"))
    verdict = json.loads(out)
    assert status == 0
    assert ("3月", "9月") in [
        (reason["premise"]["text"], reason["hypothesis"]["text"])
        for reason in verdict["reasons"]
        if reason["premise"] and reason["hypothesis"]
    ]


def test_a_source_of_200000_characters(awase):
    filler = [f"第{number}倉庫には部品が{number % 97 + 2}箱ある。" for number in range(12_000)]
    source = "".join([*filler[:11_900], PLAIN, *filler[11_900:]])
    Path("source.txt").write_bytes(source.encode())
    Path("text.txt").write_bytes(CLAIM.encode())
    (claim,) = json.loads(awase("verify", "--json", "source.txt", "text.txt")[1])["claims"]
    (evidence,) = claim["evidence"]
    assert evidence["start"] > 200_000
    assert (claim["label"], source[evidence["start"] : evidence["end"]]) == ("entailment", PLAIN)


def test_two_documents_exceed_one_alignment_and_are_judged_by_sentence(recognizer):
    sentence = "、".join(f"{number}番の箱" for number in range(200)) + "がある。"
    with pytest.raises(LimitError, match="use verify for documents"):
        align(sentence * 3, sentence * 4)
    assert recognizer.judge(sentence * 3, sentence * 4).label == "entailment"


def test_a_solvers_failure_is_never_a_label(awase, monkeypatch):
    monkeypatch.setattr(program, "TIMEOUT_SECONDS", 0)
    pair = "犬が猫を追い、猫が鼠を追い、鼠が犬を追った。", "猫が犬を追い、鼠が猫を追った。"
    recognizer = Recognizer.load(options={"solver": "highs"})
    for function in (recognizer.judge, recognizer.verify, lambda *pair: recognizer.predict([pair])):
        with pytest.raises(SolverError, match="no proven optimum"):
            function(*pair)
    assert awase("check", "--set", "solver=highs", *pair)[:2] == (2, "")
    write_pairs([(*pair, "neutral")])
    status, out, _ = awase("predict", "--set", "solver=highs", "pairs.jsonl")
    assert (status, json.loads(out).keys()) == (1, {"id", "error", "line"})


def test_active_text_stays_text_in_every_output(awase):
    active = "=SUM(A1)<script>alert(1)</script>\x1b]0;title\x07"
    premise, hypothesis = f"{active}と兄が書いた。", f"{active}と姉が書いた。"
    Path("source.txt").write_bytes(premise.encode())
    Path("text.txt").write_bytes(hypothesis.encode())
    rows = [
        {"id": active, "category": active, "premise": premise, "hypothesis": hypothesis, "label": "neutral"}
    ]
    rows += [{"premise": PLAIN, "hypothesis": CLAIM, "label": "entailment"}]
    Path("pairs.jsonl").write_text("\n".join(map(json.dumps, rows)))
    for command in [
        ("check", premise, hypothesis, "--html", "check.html"),
        ("verify", "source.txt", "text.txt", "--html", "verify.html"),
        ("evaluate", "pairs.jsonl", "--html", "evaluate.html"),
        ("predict", "pairs.jsonl"),
        ("sweep", "pairs.jsonl", "--cosines", "0.7", "-o", "plot.svg"),
    ]:
        status, out, err = awase(*command)
        assert status == 0
        assert not {"\x1b", "\x07"} & set(out + err)
    for name in ("check.html", "verify.html", "evaluate.html"):
        page = Path(name).read_text("utf-8")
        assert "alert" in page
        assert "<script>alert" not in page
    assert "=SUM" not in Path("plot.csv").read_text("utf-8")

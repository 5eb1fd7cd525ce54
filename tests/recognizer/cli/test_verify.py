import csv
import json
import os
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from reportlab.pdfgen.canvas import Canvas

from recognizer import Recognizer
from recognizer.cli import main
from recognizer.documents import read_documents

FILES = {
    "a.md": "# 沿革\r\n\r\n小鳩製菓は1952年に創業した。\r\n",
    "b.txt": "従業員は400人だ。",
    "good.txt": "小鳩製菓は1952年に創業した。",
    "bad.txt": "小鳩製菓は1952年に創業した。従業員は\x1b[31m500人だ。",
}
OVERLAP = ("--system", "overlap")
ROWS = [
    {"id": "one", "source": FILES["a.md"], "text": FILES["good.txt"]},
    {"source": [FILES["a.md"], FILES["b.txt"]], "text": FILES["bad.txt"]},
]


@pytest.fixture
def verify(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    for name, text in FILES.items():
        Path(name).write_bytes(text.encode("cp932" if name == "a.md" else "utf-8"))
    return lambda *arguments: (main(["verify", "--system", "symbolic", *arguments]), *capsys.readouterr())


def write_batch(*lines):
    Path("batch.jsonl").write_text("\n".join(x if isinstance(x, str) else json.dumps(x) for x in lines))
    return "--batch", "batch.jsonl"


def test_json_agrees_with_the_library(verify):
    status, out, _ = verify("a.md", "b.txt", "bad.txt", "--json", "--explain-in", "ja", "--html", "out.html")
    result = Recognizer.load(system="symbolic").verify(
        [*read_documents("a.md"), *read_documents("b.txt")], FILES["bad.txt"]
    )
    assert (status, json.loads(out)) == (0, result.to_dict("ja"))
    assert Path("out.html").read_text("utf-8") == result.to_html("ja")


def test_plain_output_names_the_file_and_line(verify):
    _, out, _ = verify("a.md", "b.txt", "bad.txt")
    assert "  a.md:3: 小鳩製菓は1952年に創業した。\n" in out
    assert "  conflicts with b.txt:1: 従業員は400人だ。\n" in out
    assert out.endswith("score 0.50\ncontradiction: 1 of 2 claims supported\n")
    assert "\x1b" not in out


@pytest.mark.parametrize(("text", "status"), [("good.txt", 0), ("bad.txt", 1)])
def test_strict(verify, text, status):
    assert verify("a.md", "b.txt", text, "--strict")[0] == status


def test_batch_keeps_its_order_and_reports_bad_rows(verify):
    status, out, err = verify(
        *write_batch(ROWS[0], "{oops", "", {"text": "猫"}, ROWS[1], {**ROWS[0], "text": 1})
    )
    records = [json.loads(line) for line in out.splitlines()]
    assert [(r["id"], r.get("label"), r.get("line")) for r in records] == [
        ("one", "entailment", None),
        (2, None, 2),
        (3, None, 4),
        (4, "contradiction", None),
        ("one", None, 6),
    ]
    assert (status, "the row has no source" in err) == (1, True)


def test_workers_write_the_same_lines(verify):
    status, out, _ = verify(*write_batch(*ROWS), *OVERLAP)
    assert status == 0
    assert verify(*write_batch(*ROWS), "--jobs", "2", *OVERLAP)[:2] == (0, out)


@pytest.mark.parametrize("language", ["en"], indirect=True)
def test_evidence_names_the_page_or_sheet_in_a_directory(verify, language):
    Path("sources").mkdir()
    canvas = Canvas("sources/manual.pdf")
    for sentence in ("The pump weighs nine kilograms.", "The warranty covers the motor."):
        canvas.drawString(72, 720, sentence)
        canvas.showPage()
    canvas.save()
    workbook = openpyxl.Workbook()
    workbook.active.title = "Notes"
    workbook.active.append(["Customers may return opened filters."])
    workbook.save("sources/policy.xlsx")
    Path("answer.txt").write_text("The warranty covers the motor.\n\nCustomers may return opened filters.")
    status, out, _ = verify("sources", "answer.txt", "--strict", *OVERLAP)
    assert status == 0
    assert "sources/manual.pdf, page 2: The warranty" in out
    assert "sources/policy.xlsx, sheet Notes, row 1: Customers" in out


def test_offsets_refer_to_an_html_text_file(verify):
    Path("answer.html").write_text(html := f"<div><p>{FILES['b.txt']}</p></div>", "utf-8")
    (claim,) = json.loads(verify("b.txt", "answer.html", "--json", *OVERLAP)[1])["claims"]
    assert html[claim["start"] : claim["end"]] == FILES["b.txt"]


def test_question_as_option_and_as_batch_key(verify):
    question, text = "従業員は何人ですか？", "400人です。"
    Path("short.txt").write_text(text, "utf-8")
    expected = Recognizer.load(system="overlap").verify(FILES["b.txt"], text, question=question).entailment
    row = {"user_input": question, "retrieved_contexts": [FILES["b.txt"]], "response": text}
    for arguments in (("b.txt", "short.txt", "--json", "--question", question), write_batch(row)):
        assert json.loads(verify(*arguments, *OVERLAP)[1])["entailment"] == expected


def test_batch_from_a_workbook_to_csv(verify):
    texts = [FILES["b.txt"], "猫が屋根で眠っている。"]
    pd.DataFrame({"本文": [[FILES["good.txt"], FILES["b.txt"]]] * 2, "answer": texts}).to_excel("rows.xlsx")
    arguments = ("--batch", "rows.xlsx", "--source-column", "本文", "-o", "out.csv", *OVERLAP)
    assert verify(*arguments)[:2] == (0, "")
    rows = list(csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines(keepends=True)))
    assert [(row["id"], row["score"]) for row in rows] == [("1", "1.0"), ("2", "0.0")]
    assert (rows[0]["evidence"], "猫" in rows[1]["unsupported"]) == (FILES["b.txt"], True)
    assert verify(*arguments, "--strict")[0] == 1
    status, _, err = verify(*arguments, "--strict", "--resume")
    assert (status, "already complete" in err) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.md"], "then the text file"),
        (["missing.md", "good.txt"], "missing.md"),
        (["-", "-"], "standard input"),
        (["a.md", "good.txt", "--html", "a.md"], "overwrite"),
        (["--html", "a.md", "b.txt", "good.txt"], "add --force"),
        (["a.md", "good.txt", "-o", "out.csv"], "require --batch"),
        (["--batch", "a.md", "--html", "out.html"], "--batch takes neither"),
    ],
)
def test_invalid_arguments(verify, arguments, message):
    status, out, err = verify(*arguments)
    assert (status, out, message in err) == (2, "", True)


ANSWER = """## 回答

以下のとおりです：

- **小鳩製菓**は1952年に創業した。

| 項目 | 内容 |
|---|---|
| 従業員 | 400人 |
"""


def test_statements_only_names_what_it_skips(verify):
    Path("answer.md").write_text(ANSWER, "utf-8")
    arguments = "a.md", "b.txt", "answer.md", "--statements-only", *OVERLAP
    result = json.loads(verify(*arguments, "--json", "--html", "out.html")[1])
    assert len(result["claims"]) == 2
    assert [span["text"][:2] for span in result["skipped"]][:2] == ["回答", "以下"]
    assert "以下のとおりです" in Path("out.html").read_text("utf-8")
    assert "skipped  回答\n" in verify(*arguments)[1]
    row = {"source": [FILES["a.md"], FILES["b.txt"]], "text": ANSWER}
    assert (
        json.loads(verify(*write_batch(row), "--statements-only", *OVERLAP)[1])["skipped"]
        == result["skipped"]
    )


@pytest.mark.parametrize(
    "text", ["**従業員**は400人だ。", "従業員は**400人**", "[従業員](a.html)は400人だ。"]
)
def test_a_claim_keeps_both_halves_of_its_markup(text):
    (claim,) = Recognizer.load(system="symbolic").verify(FILES["b.txt"], f"- {text}").claims
    assert (claim.text, claim.start) == (text, 2)


def test_plain_output_says_when_the_threshold_decided(verify):
    Path("part.txt").write_text("小鳩製菓は創業した。", "utf-8")
    assert "below the threshold" in verify("a.md", "part.txt", "--threshold", "1")[1]
    assert "below the threshold" not in verify("a.md", "part.txt")[1]

import doctest
import json
from pathlib import Path

import pytest

from knowledge.errors import LanguageError
from recognizer import Recognizer
from recognizer.cli import main
from recognizer.datasets import Example
from recognizer.pages.report import report
from recognizer.scoring import evaluate

THREE, FIVE = "太郎は本を3冊買った。", "太郎は本を5冊買った。"
MARKUP = '</template></option><script>document.title="x"</script><img src=x.png>"&amp;'
QUOTING = f"先生は昨日の授業で、教室の前の大きな黒板に白いチョークで{MARKUP}と書いた。"


@pytest.fixture(scope="module")
def verdict():
    return Recognizer("symbolic").judge(THREE, FIVE)


def get_visible_ids(page):
    return [text.split()[-1] for text in page.locator(".pair:not([hidden]) .origin").all_text_contents()]


def test_verdict_as_text(verdict):
    heading, reason, *_ = verdict.to_text("ja").splitlines()
    assert heading.startswith(verdict.label)
    assert reason == f"  - {verdict.reasons[0].message('ja')}"
    assert verdict.to_text().endswith(verdict.alignment.to_text())
    assert "\x1b[" in verdict.to_text(colour=True)
    with pytest.raises(LanguageError):
        verdict.to_html("fr")


def test_verdicts_page_marks_the_words_of_its_reasons(show, verdict):
    page = show(verdict.to_html(language="ja"))
    assert page.locator("h1").inner_text() == verdict.label
    assert page.locator(".reasons li").all_text_contents() == [r.message("ja") for r in verdict.reasons]
    assert page.locator("mark").all_text_contents() == ["3冊", "5冊"]
    assert page.locator(".word:has(.marked) text").all_text_contents() == ["3冊", "5冊"]


def test_verdict_in_a_notebook_styles_only_itself(show, verdict):
    page = show(f"<meta charset=utf-8><h1>Notes</h1>{verdict._repr_html_()}")
    sizes = page.locator("h1").evaluate_all("all => all.map(h1 => getComputedStyle(h1).fontSize)")
    assert sizes == ["32px", "24px"]
    assert page.locator("svg").is_visible()


def test_report_is_filtered_by_label_category_and_text(show, tmp_path, capsys):
    rows = [
        ("right", THREE, THREE, "entailment", "same"),
        ("a", THREE, FIVE, "entailment", "number"),
        ("b", "花子は傘を買った。", "花子は傘を買った。", "neutral", "same"),
        ("c", QUOTING, QUOTING, "contradiction", MARKUP),
        ("bad", " ", FIVE, "neutral", "same"),
    ]
    keys = ("id", "premise", "hypothesis", "label", "category")
    pairs, html = tmp_path / "pairs.jsonl", tmp_path / "report.html"
    pairs.write_text("".join(json.dumps(dict(zip(keys, row, strict=True))) + "\n" for row in rows))
    assert main(["evaluate", str(pairs), "--system", "symbolic", "--json", "--html", str(html)]) == 1
    assert json.loads(capsys.readouterr().out)["accuracy"] == 0.25

    page = show(html.read_text("utf-8"))
    assert page.locator(".tile b").first.inner_text() == "25.0%"
    assert page.locator("details.card li").text_content().startswith("Line 5")
    assert get_visible_ids(page) == ["a", "b", "c"]
    page.select_option("[name=answer]", label="entailment")
    assert get_visible_ids(page) == ["b", "c"]
    page.select_option("[name=gold]", label="neutral")
    assert (get_visible_ids(page), page.locator("output").inner_text()) == (["b"], "1 of 3")
    page.locator("#confusion button").first.click()
    assert get_visible_ids(page) == ["a"]
    page.fill("[name=text]", "傘")
    assert get_visible_ids(page) == []
    page.locator("#categories button", has_text="script").click()
    assert get_visible_ids(page) == ["c"]

    pair = page.locator(".pair").last
    pair.locator("summary").click()
    pair.locator("svg .link").first.wait_for()
    assert pair.locator("dd").all_text_contents() == list(rows[3][1:3])
    assert (page.title(), page.locator("img, main script").count()) == ("Evaluation of pairs.jsonl", 0)


def test_report_paginates_wrong_pairs(show):
    recognizer = Recognizer.load(system="overlap")
    examples = [Example(n, "猫が眠る。", "猫が眠る。", "non-entailment") for n in range(1, 1001)]
    examples.append(Example(1001, "犬が走る。", "犬が走る。", "non-entailment"))
    page = show(report(evaluate(recognizer, examples), recognizer, most_pictures=1000))
    assert (len(get_visible_ids(page)), page.locator("svg").count(), page.locator("template").count()) == (
        100,
        0,
        1000,
    )
    page.click("#more")
    assert len(get_visible_ids(page)) == 200
    page.fill("[name=text]", "犬")
    assert (get_visible_ids(page), page.locator("#more").is_visible()) == (["1001"], False)


def test_report_does_not_overwrite_its_input(tmp_path, capsys):
    pairs = tmp_path / "pairs.tsv"
    pairs.write_text(f"premise\thypothesis\tlabel\n{THREE}\t{FIVE}\tneutral\n", "utf-8")
    assert main(["evaluate", str(pairs), "--html", str(pairs)]) != 0
    assert "overwrite" in capsys.readouterr().err


@pytest.mark.parametrize("language", ["en"], indirect=True)
def test_documented_examples_run(language):
    manual = Path(__file__).parents[3] / "docs" / "inspecting.md"
    failed, attempted = doctest.testfile(str(manual), module_relative=False, encoding="utf-8")
    assert (failed, bool(attempted)) == (0, True)

"""The page of a verification, in Chromium."""

from recognizer import Recognizer
from recognizer.documents import SourceDocument

TABLE = "| 店 | 席数 |\n|---|---|\n| 北店 | 20席 |\n| 南店 | 35席 |\n\n初期費用は無料です。"


def test_the_page_marks_tables_spans_conflicts_and_skipped_text(show):
    source = SourceDocument("shops.pdf", TABLE, ((0, "page 2"),))
    page = show(
        Recognizer.load()
        .verify(source, "こんにちは。初期費用は無料です。南店の席数は50席です。")
        .to_html("ja")
    )
    assert page.locator(".sources td mark").all_text_contents() == ["35席"]
    assert page.locator(".sources tr").count() == 3
    assert page.locator(".text mark").all_text_contents() == ["50席"]
    assert page.locator(".text .skipped").all_text_contents() == ["こんにちは。"]
    assert "shops.pdf, page 2" in page.locator("#claim-2 blockquote").text_content()
    sources, claims = (page.locator(side).bounding_box() for side in (".sources", ".claims"))
    assert sources["x"] + sources["width"] <= claims["x"]
    page.locator("#claim-1 .passage").click()
    assert page.locator(".evidence.chosen").all_text_contents() == ["初期費用は無料です。"]
    page.locator(".sources .badge.contradiction").last.click()
    assert "35席" in page.locator(".evidence.chosen.conflict").all_text_contents()


def test_markup_stays_text(show):
    markup = '<script>alert(1)</script><img src="x.png">'
    sentence = f"画面に`{markup}`と表示された。"
    page = show(Recognizer.load().verify({markup: sentence}, sentence).to_html())
    assert page.locator("main img, main script").count() == 0
    assert page.locator(".sources h2, .evidence, .text .supported").all_text_contents() == [
        markup,
        sentence,
        sentence,
    ]


def test_a_result_without_sources_or_claims_has_a_page(show):
    page = show(Recognizer.load().verify([], "Hello!").to_html())
    assert page.locator(".tally").text_content() == "0 of 0 claims supported, 1 skipped"

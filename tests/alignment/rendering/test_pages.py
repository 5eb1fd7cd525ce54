from itertools import combinations

import pytest
from defusedxml import ElementTree

from alignment import align
from alignment.rendering.diagram import render_diagram

SHORT = "太郎は昨日、駅前の書店で本を3冊買った。", "太郎は店で高い本を5冊買わなかった。"
POLICY = "政府は昨日の閣議で、地方の中小企業を支援するために、総額3兆円の新しい経済対策を決定した。"
PAYMENT = "来年の4月から全国の自治体を通じて、小さな工場に補助金を配ると発表した。"
DEBATE = "野党は財源の説明が不十分だと批判しており、国会では激しい議論が続く見通しだ。"
LONG = POLICY + PAYMENT + DEBATE, DEBATE + POLICY.replace("3兆", "5兆") + PAYMENT
MARKUP = POLICY + '太郎は</title></svg><script>document.title="x"</script><img src=x.png>と"&amp;"を書いた。'

BOXES = "nodes => nodes.map(node => node.getBoundingClientRect().toJSON())"


def are_overlapping(a, b):
    return (
        a["left"] < b["right"]
        and b["left"] < a["right"]
        and a["top"] < b["bottom"]
        and b["top"] < a["bottom"]
    )


def is_inside(a, b):
    return b["left"] <= a["left"] and a["right"] <= b["right"] and b["top"] <= a["top"] <= b["bottom"]


@pytest.mark.parametrize(("pair", "min_chunk_count"), [(SHORT, 6), (LONG, 30)], ids=["short", "long"])
def test_diagram_has_all_elements_without_overlap(show, pair, min_chunk_count):
    alignment = align(*pair)
    page = show(alignment.to_html())
    graphs = alignment.premise, alignment.hypothesis
    assert min(len(graph.chunks) for graph in graphs) >= min_chunk_count
    assert page.locator(".arc").count() == sum(len(graph.edges) for graph in graphs)
    assert page.locator(".link:not(.unsupported)").count() == len(alignment.word_links)

    boxes = page.locator(".chunk > rect").evaluate_all(BOXES)
    assert len(boxes) == sum(len(graph.chunks) for graph in graphs)
    signs = page.locator(".link circle").evaluate_all(BOXES)
    assert not any(are_overlapping(a, b) for a, b in combinations(boxes + signs, 2))
    for word in page.locator(".chunk text").evaluate_all(BOXES):
        assert any(is_inside(word, box) for box in boxes)
    picture = page.locator("svg").first
    (frame,) = picture.evaluate_all(BOXES)
    assert all(is_inside(part, frame) for part in picture.locator("text, path").evaluate_all(BOXES))
    assert picture.evaluate("svg => svg.parentNode.scrollWidth <= svg.parentNode.clientWidth")


def test_links_have_distinct_signs_and_tooltips(show):
    page = show(align(*SHORT).to_html())
    for status, sign in [("equal", "="), ("narrower", "<"), ("alternative", "≠"), ("unsupported", "?")]:
        assert set(page.locator(f".link.{status} text").all_text_contents()) == {sign}
    page.locator(".link.alternative circle").hover(force=True)
    tip = page.locator(".link:hover > title").text_content()
    assert tip.startswith("3冊 ≠ 5冊\nalternative, score 0.")
    assert tip.endswith("source: quantity")
    assert page.locator(".link.equal").first.evaluate("link => getComputedStyle(link).opacity") != "1"
    assert page.locator(".chunk", has_text="買わなかった").locator("text").last.text_content() == "negated"


def test_the_matrix_puts_a_conflict_in_the_row_of_its_word(show):
    alignment = align(*SHORT)
    matrix = show(alignment.to_html()).locator("svg").last
    cross = matrix.locator(".cell.alternative rect").bounding_box()
    row = matrix.locator("text", has_text="3冊").bounding_box()
    assert cross["y"] < row["y"] + row["height"] / 2 < cross["y"] + cross["height"]
    assert matrix.locator(".cell.loser").count() == len(alignment.losers) > 0
    assert matrix.locator(".cell.unsupported").count() == 1


def test_page_escapes_markup(show):
    page = show(align(MARKUP, MARKUP).to_html())
    assert page.locator("dd").all_text_contents() == [MARKUP, MARKUP]
    assert page.title() == f"Alignment: {MARKUP}"
    assert page.locator("script, img").count() == 0
    assert page.locator("meta[http-equiv]").get_attribute("content").startswith("default-src 'none'")


@pytest.mark.parametrize("pair", [SHORT, (MARKUP, "太\x00郎は\x0b書\uffffいた。"), ("はい", "それは")])
def test_svg_is_well_formed_xml(pair):
    alignment = align(*pair)
    for picture in (alignment.to_svg(), alignment.to_matrix_svg()):
        assert ElementTree.fromstring(picture).tag == "{http://www.w3.org/2000/svg}svg"
    assert alignment.to_svg() in alignment._repr_html_()


@pytest.mark.parametrize("premise", ["太郎は本を買った。", LONG[0]], ids=["rows", "columns"])
def test_clause_brackets_span_their_chunks(show, premise):
    alignment = align(premise, "太郎は店で本を買い、花子は映画を見た。")
    page = show(str(render_diagram(alignment, clauses=[(0, 10, 0.97), (10, 19, 0.08), (0, 19, 0.31)])))
    labels = page.locator(".clause text")
    assert sorted(labels.all_text_contents()) == ["clause 0.08", "clause 0.31", "clause 0.97"]
    (frame,) = page.locator("svg").evaluate_all(BOXES)
    rectangles = page.locator(".clause text, .chunk > rect").evaluate_all(BOXES)
    assert all(is_inside(rectangle, frame) for rectangle in rectangles)
    assert not any(are_overlapping(a, b) for a, b in combinations(rectangles, 2))
    (bracket,) = page.locator(".clause", has_text="0.08").locator("path").evaluate_all(BOXES)
    first, *_, last = page.locator(".chunk > rect").evaluate_all(BOXES)[-3:]
    low, high = ("top", "bottom") if premise == LONG[0] else ("left", "right")
    assert (bracket[low], bracket[high]) == pytest.approx((first[low], last[high]), abs=2)

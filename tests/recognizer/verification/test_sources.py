"""The forms that a source can take, and citations of sources."""

import pickle
from types import SimpleNamespace

import pytest

from knowledge.errors import InputError
from recognizer.documents import SourceDocument
from recognizer.verification import index_sources

SHIPPING, STAFF = "送料は550円です。", "従業員は400人です。"


@pytest.mark.parametrize(
    ("source", "name", "location"),
    [
        (SHIPPING, 0, None),
        ([STAFF, " ", SHIPPING], 2, None),
        ({"staff": STAFF, "faq": SHIPPING}, "faq", None),
        (
            SourceDocument("a.pdf", STAFF + SHIPPING, ((0, "page 1"), (len(STAFF), "page 2"))),
            "a.pdf",
            "page 2",
        ),
        (
            [SimpleNamespace(page_content=x, metadata={"source": "a"}) for x in (STAFF, SHIPPING)],
            "a (2)",
            None,
        ),
        (SimpleNamespace(get_content=lambda: SHIPPING, metadata={"page_label": "3"}), 0, "page 3"),
        ([{"page_content": SHIPPING, "metadata": {"source": "a.md"}}], "a.md", None),
    ],
)
def test_evidence_names_its_source(recognizer, source, name, location):
    result = recognizer.verify(source, SHIPPING)
    (evidence,) = result.to_dict()["claims"][0]["evidence"]
    assert (evidence["source"], evidence.get("location")) == (name, location)
    assert result.sources[name][evidence["start"] : evidence["end"]] == SHIPPING


def test_a_record_is_read_as_keys_with_values(recognizer):
    record = {"名前": "北店", "席数": 20, "駐車台数": 8}
    assert [recognizer.verify(record, f"北店の席数は{count}だ。").supported for count in (20, 8)] == [
        True,
        False,
    ]


def test_an_index_can_be_reused_and_pickled(recognizer):
    indexed = index_sources({"staff": STAFF, "faq": SHIPPING})
    expected = recognizer.verify({"staff": STAFF, "faq": SHIPPING}, SHIPPING).to_dict()
    assert recognizer.verify(indexed, SHIPPING).to_dict() == expected
    assert recognizer.verify(pickle.loads(pickle.dumps(indexed)), SHIPPING).to_dict() == expected


@pytest.mark.parametrize(
    ("sources", "right", "wrong"),
    [
        ([STAFF, SHIPPING], "[2]", "[1]"),
        ({"doc1": STAFF, "doc2": SHIPPING}, "[doc2]", "[doc1]"),
        ({"docs/staff.md": STAFF, "docs/faq.md": SHIPPING}, "（出典：FAQ）", "（出典：staff.md）"),
        (f"[1] {STAFF}\n[2] {SHIPPING}", "[2]", "[1]"),
        (f"passage 1:{STAFF}\n\npassage 2:{SHIPPING}", " (Passage 2)", " (Passage 1)"),
    ],
)
def test_a_citation_restricts_the_evidence(recognizer, sources, right, wrong):
    marks = right, wrong, wrong + right, "[9]"
    results = [recognizer.verify(sources, f"送料は550円です{mark}。").supported for mark in marks]
    assert results == [True, False, True, True]


def test_an_attribution_is_a_citation(recognizer):
    results = [recognizer.verify([STAFF, SHIPPING], f"資料{n}によると、{SHIPPING}").supported for n in (1, 2)]
    assert results == [False, True]


def test_an_error_names_the_source_and_line():
    with pytest.raises(InputError, match=r"faq\.md.*line 2"):
        index_sources({"faq.md": f"{SHIPPING}\n\ud800"})

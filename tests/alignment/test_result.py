import json
import re

import pytest
import spacy
from wcwidth import wcswidth

from alignment import Alignment, align
from knowledge.errors import InputError

PREMISE, HYPOTHESIS = "太郎は昨日、駅前の書店で本を3冊買った。", "太郎は店で高い本を5冊買った。"


@pytest.fixture(scope="module")
def alignment():
    return align(PREMISE, HYPOTHESIS)


@pytest.mark.parametrize(
    "pair",
    [
        (PREMISE, HYPOTHESIS),
        ("**参加者**は１００人以上だった。会は4月1日に開かれた。", "参加者は50人を超えた。"),
        ("国際連合は経済対策を決めた。", "国連は経済の対策を決定した。"),
        ("はい", "猫"),
    ],
)
def test_json_round_trip(pair):
    original = align(*pair)
    copy = Alignment.from_dict(json.loads(json.dumps(original.to_dict(), allow_nan=False)))
    assert copy == original
    assert hash(copy) == hash(original)
    assert copy.to_dict() == original.to_dict()
    assert copy.to_html() == original.to_html()
    assert copy.premise.chunks == original.premise.chunks
    assert copy.premise.words == tuple(word._replace(vector=b"") for word in original.premise.words)
    assert copy != align(*reversed(pair))


def test_links_have_offsets_into_the_callers_text(alignment):
    data = alignment.to_dict()
    for kind in ("word_links", "chunk_links", "edge_links", "edge_conflicts", "losers"):
        assert data[kind], kind
        for link in data[kind]:
            assert link.keys() >= {"relation", "score", "source"}
            for side, text in ((link["premise"], PREMISE), (link["hypothesis"], HYPOTHESIS)):
                for span in (side["dependent"], side["head"]) if "edge" in kind else (side,):
                    assert text[span["start"] : span["end"]] == span["text"]
    assert [word["text"] for word in data["unaligned"]["words"]] == ["高い"]
    assert "vector" not in data["premise"]["words"][0]


@pytest.mark.parametrize(
    "corrupt",
    [
        lambda data: data.pop("premise"),
        lambda data: data.update(word_links=3),
        lambda data: data["word_links"][0].update(relation="akin"),
        lambda data: data["word_links"][0]["premise"].update(id=99),
        lambda data: data["hypothesis"]["edges"][0].update(head=99),
    ],
)
def test_from_dict_rejects_corrupt_data(alignment, corrupt):
    data = alignment.to_dict()
    corrupt(data)
    with pytest.raises(InputError, match="invalid alignment data"):
        Alignment.from_dict(data)


def test_to_pairs_returns_word_indexes():
    assert align("犬が猫を追う。", "猫を犬が追う。").to_pairs() == "0-2 2-0 4-4"


def test_table_columns_are_aligned(alignment):
    heading, *rows = alignment.to_text().split("\n\n")[0].splitlines()
    starts = {
        tuple(wcswidth(row[: gap.end()]) for gap in re.finditer("  +", row)) for row in [heading, *rows]
    }
    assert len(starts) == 1
    assert ["3冊", "alternative", "5冊"] in [row.split()[:3] for row in rows]
    assert ["-", "unsupported", "高い"] in [row.split()[:3] for row in rows]


def test_colour_adds_only_escape_sequences(alignment):
    plain, coloured = alignment.to_text(), alignment.to_text(colour=True)
    assert coloured != plain
    assert re.sub(r"\x1b\[[\d;]*m", "", coloured) == plain


def test_controls_inside_a_word_are_escaped():
    text = align("太郎は本を買った。", "太\x1b[2J郎は本を買\x07った。").to_text()
    assert "太\\u001b[2J郎" in text
    assert not {"\x1b", "\x07"} & set(text)


def test_spacy_docs_are_not_reparsed(alignment):
    nlp = spacy.load("ja_ginza", exclude=["ner", "compound_splitter"])
    premise, hypothesis = nlp(PREMISE), nlp(HYPOTHESIS)

    def list_links(found):
        return [(link.premise.text, link.relation, link.hypothesis.text) for link in found.word_links]

    assert (
        list_links(align(premise, hypothesis))
        == list_links(align(premise, HYPOTHESIS))
        == list_links(alignment)
    )

    renamed = nlp("花子は本を買った。")
    renamed[2].lemma_ = renamed[2].norm_ = "雑誌"
    assert align(renamed, "花子は雑誌を買った。").premise.words[2].lemma == "雑誌"
    with pytest.raises(InputError, match=r"premise .* without a dependency parse"):
        align(nlp.make_doc(PREMISE), hypothesis)

"""Which Japanese sentences are attached without GiNZA, and that the result equals GiNZA's."""

import pytest

from alignment.parsing import japanese


@pytest.fixture(scope="module")
def adapter():
    return japanese.create_adapter()


@pytest.fixture
def ginza_inputs(monkeypatch):
    """The sentences that GiNZA parses."""
    sentences, add_trees = [], japanese.GinzaParser.add_trees
    monkeypatch.setattr(
        japanese.GinzaParser,
        "add_trees",
        lambda self, batch: sentences.extend(batch) or add_trees(self, batch),
    )
    return sentences


@pytest.mark.parametrize(
    ("text", "expected_parents"),
    [
        ("走った。", [None]),
        ("弟が台所でパンを食べた。", [3, 3, 3, None]),
        ("駅の前の店で妹が働いている。", [1, 2, 4, 4, None]),
        ("パンを焼いた人が帰った。", [1, 2, 3, None]),
        ("兄は本を3冊買った。", [3, 3, 1, None]),
        ("空港への道が混んでいる。", [1, 2, None]),
    ],
)
def test_unambiguous_sentence_skips_ginza(adapter, ginza_inputs, monkeypatch, text, expected_parents):
    (sentence,) = adapter.parse_sentences([text])
    assert [phrase.parent for phrase in sentence.phrases] == expected_parents
    assert not ginza_inputs
    monkeypatch.setattr(japanese, "find_unambiguous_parents", lambda *_: None)
    assert adapter.parse_sentences([text])[0].phrases == sentence.phrases


@pytest.mark.parametrize(
    "text",
    [
        "子供が走っている猫を見た。",
        "黒い目の猫が眠っている。",
        "姉と弟が出かけた。",
        "海を背景に写真を撮った。",
        "父は医者で、母は働いていない。",
        "兄の職業は医者だ。",
    ],
)
def test_ambiguous_sentence_is_parsed_by_ginza(adapter, ginza_inputs, text):
    adapter.parse_sentences([text])
    assert len(ginza_inputs) == 1


def test_tree_is_preserved_when_tokens_are_merged(adapter):
    (sentence,) = adapter.parse_sentences(["姉と弟が2024年4月1日に非公式の会合を開いた。"])
    assert [phrase.parent for phrase in sentence.phrases] == [1, 5, 5, 4, 5, None]


def test_sentence_without_tokens_has_no_phrases(adapter):
    empty, ambiguous = adapter.parse_sentences([" ", "姉と弟が出かけた。"])
    assert (len(empty.phrases), len(ambiguous.phrases)) == (0, 3)

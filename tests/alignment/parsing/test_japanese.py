"""Japanese text to chunk graphs, with the real model."""

import networkx
import pytest

from alignment import get_parser
from alignment.parsing import parser as parsing
from alignment.parsing.japanese import JapaneseAdapter
from alignment.structures.linguistic_labels import OPERATORS
from alignment.text.sentences import split_sentences
from tests.alignment.parsing.helpers import get_marks, list_edges

parse = get_parser("ja").parse


@pytest.fixture
def parsed_batches(monkeypatch):
    """The batches that reach the model, which starts with nothing remembered."""
    batches, parse_sentences = [], JapaneseAdapter.parse_sentences
    monkeypatch.setattr(
        JapaneseAdapter,
        "parse_sentences",
        lambda self, batch: batches.append(batch) or parse_sentences(self, batch),
    )
    get_parser("ja").clear_cache()
    return batches


@pytest.mark.parametrize(
    "chunks",
    [
        "太郎は|赤い|本を|買った。",
        "子供たちが|公園で|遊んでいる。",
        "市立図書館は|4月1日から|休館します。",
        "橋は|職人によって|造られた。",
        "環境問題について|話した。",
        "医師として|働かなければならない。",
    ],
)
def test_bunsetsu(chunks):
    assert "|".join(chunk.text for chunk in parse(chunks.replace("|", "")).chunks) == chunks


def test_a_chunk_has_a_content_head_and_function_words():
    graph = parse("橋は職人によって造られた。")
    assert [graph.head_word(chunk.id).lemma for chunk in graph.chunks] == ["橋", "職人", "造る"]
    assert [word.lemma for word in graph.content_words] == ["橋", "職人", "造る"]
    assert [(chunk.parent, chunk.predicate) for chunk in graph.chunks] == [
        (2, False),
        (2, False),
        (None, True),
    ]


@pytest.mark.parametrize("compound", ["によって", "について", "として", "に対して", "において"])
def test_compound_particles_are_function_words(compound):
    assert [word.lemma for word in parse(f"制度{compound}決める。").content_words] == ["制度", "決める"]


@pytest.mark.parametrize(
    "text",
    [
        "猫が魚を食べた。",
        "魚を猫が食べた。",
        "猫は魚を食べた。",
        "魚は猫が食べた。",
        "猫も魚を食べた。",
        "魚が猫に食べられた。",
        "魚は猫によって食べられた。",
        "魚を食べた猫が眠る。",
        "猫が食べた魚は大きい。",
        "魚を食べたのは猫だ。",
        "猫が食べたのは魚だ。",
        "猫は庭に出て、魚を食べた。",
        "猫と犬が魚を食べた。",
        "猫が魚と肉を食べた。",
        "母が猫に魚を食べさせた。",
        "猫が魚を食べることを知った。",
    ],
)
def test_roles_are_invariant_to_voice_and_order(text):
    found = list_edges(parse(text))
    assert found >= {"猫 subject 食べる", "魚 object 食べる"}
    assert not found & {"魚 subject 食べる", "猫 object 食べる"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("母が子供を走らせた。", {"母 causer 走る", "子供 subject 走る"}),
        ("本を先生が学生に渡した。", {"先生 subject 渡す", "本 object 渡す", "学生 goal 渡す"}),
        ("猫と犬が眠る。", {"猫 subject 眠る", "犬 subject 眠る"}),
        ("兄が駅から歩く。", {"兄 subject 歩く", "駅 source 歩く"}),
    ],
)
def test_edges(text, expected):
    assert list_edges(parse(text)) == expected


def test_an_edge_outside_the_tree_is_marked():
    graph = parse("猫は庭に出て、魚を食べた。")
    assert sorted(edge.derived for edge in graph.outgoing[0]) == [False, True]


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        ("行った", ""),
        ("行かない", "negated"),
        ("行きません", "negated"),
        ("行きませんでした", "negated"),
        ("行かなかった", "negated"),
        ("行かないわけではない", ""),
        ("行かなければならない", "obliged"),
        ("行ってはいけない", "negated obliged"),
        ("行ってもよい", "permitted"),
        ("行くべきだ", "advised"),
        ("行くかもしれない", "possible"),
        ("行くだろう", "probable"),
        ("行く予定だ", "planned"),
        ("行きたい", "desired"),
        ("行くそうだ", "reported"),
        ("行きますか", "questioned"),
        ("行くなら、私は残る", "conditional"),
        ("行けば、私は残る", "conditional"),
    ],
)
def test_negation_and_modality(ending, expected):
    assert get_marks(parse(f"兄が学校に{ending}。"), "行く") & OPERATORS == set(expected.split())


@pytest.mark.parametrize(
    "text",
    ["雨が少ない。", "この道は危ない。", "払わなければならない。", "水しかない。", "非常に明るい未来だ。"],
)
def test_lexicalized_nai_is_not_negation(text):
    assert not [chunk for chunk in parse(text).chunks if "negated" in chunk.marks]


def test_multi_sentence_quotation_is_reported():
    text = "部長は「工場を閉める。」と言った。"
    assert parse(text).sentences == ((0, len(text)),)
    assert get_marks(parse(text), "閉める") & {"reported", "claimed"}


def test_named_entities():
    found = {(entity.text, entity.kind) for entity in parse("夏目漱石は松山で教えた。").entities}
    assert found == {("夏目漱石", "person"), ("松山", "place")}


def test_to_networkx_exports_both_edge_types():
    exported = parse("魚が猫に食べられた。").to_networkx()
    assert dict(exported.nodes(data="text")) == {0: "魚が", 1: "猫に", 2: "食べられた。"}
    assert set(exported.edges) == {
        (0, 2, "dependency"),
        (1, 2, "dependency"),
        (0, 2, "object"),
        (1, 2, "subject"),
    }
    tree = exported.edge_subgraph(edge for edge in exported.edges if edge[2] == "dependency")
    assert networkx.is_arborescence(tree.reverse())


def test_each_distinct_sentence_is_parsed_once_and_in_one_batch(parsed_batches):
    texts = ["雨が降る。風が吹く。", "風が吹く。", "**雨**が降る。"]
    graphs = get_parser("ja").parse_many([(text, split_sentences(text)) for text in texts])
    assert parse(texts[0]) == graphs[0]
    assert [sorted(batch) for batch in parsed_batches] == [["雨が降る。", "風が吹く。"]]
    assert [graph.words[0].start for graph in graphs] == [0, 0, 2]


def test_cache_evicts_least_recently_used(parsed_batches, monkeypatch):
    monkeypatch.setattr(parsing, "_CACHE_SIZE", 2)
    for text in ["雨だ。", "雪だ。", "雨だ。", "風だ。", "雨だ。", "雪だ。"]:
        parse(text)
    assert parsed_batches == [["雨だ。"], ["雪だ。"], ["風だ。"], ["雪だ。"]]


def test_new_words_do_not_grow_the_vocabulary():
    vocabulary = get_parser("ja")._adapter._ginza._nlp.vocab
    parse("型番はqzx0だ。")
    before = len(list(vocabulary)), len(vocabulary.strings)
    parse("".join(f"型番はqzx{letter}だ。" for letter in "abcdefghij"))
    assert (len(list(vocabulary)), len(vocabulary.strings)) == before

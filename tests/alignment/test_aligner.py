"""The links, relations and sources that `align` returns."""

import pickle

import pytest

from alignment import align
from knowledge.errors import InputError

INFERENCE_PAIR = "畑で農薬を使用する", "畑に農薬を散布する"


def find_link(alignment, word):
    return next((link for link in alignment.word_links if link.hypothesis.text.startswith(word)), None)


def get_edge_ends(graph, edges):
    return {(graph.head_word(edge.dependent).text, graph.head_word(edge.head).text) for edge in edges}


def test_predicates_with_two_shared_arguments_are_linked_by_inference():
    word_link = find_link(align(*INFERENCE_PAIR), "散布")
    assert (word_link.premise.text[:2], word_link.stage) == ("使用", "inference")
    assert find_link(align(*INFERENCE_PAIR, without=["inference", "similarity", "slot"]), "散布") is None


def test_predicates_without_shared_arguments_are_not_linked():
    assert find_link(align("台所で包丁を使用する", INFERENCE_PAIR[1]), "散布") is None


@pytest.mark.parametrize(
    ("premise", "hypothesis", "premise_text", "hypothesis_text", "relation"),
    [
        ("犬が走っている。", "動物が走っている。", "犬", "動物", "narrower"),
        ("動物が走っている。", "犬が走っている。", "動物", "犬", "broader"),
        ("犬が走っている。", "猫が走っている。", "犬", "猫", "alternative"),
        ("人口が増える。", "人口が減る。", "増える", "減る", "opposite"),
        ("林檎を食べた。", "りんごを食べた。", "林檎", "りんご", "equal"),
        ("客が120人来た。", "客が100人以上来た。", "120人", "100人以上", "narrower"),
        ("会議は3時に始まる。", "会議は5時に始まる。", "3時", "5時", "alternative"),
        ("物価は三・五パーセント上がった。", "物価は3.5%上がった。", "三・五パーセント", "3.5%", "equal"),
    ],
)
def test_a_link_has_its_relation_and_source(premise, hypothesis, premise_text, hypothesis_text, relation):
    word_link = find_link(align(premise, hypothesis), hypothesis_text)
    assert (word_link.premise.text, word_link.relation) == (premise_text, relation)
    assert word_link.source
    assert word_link.score > 0


@pytest.mark.parametrize(
    ("premise", "hypothesis"),
    [
        ("4冊の本と3本の鉛筆を買った。", "4本の鉛筆を買った。"),
        ("四つの本と三つの鉛筆がある。", "四つの鉛筆がある。"),
        ("本を4冊と鉛筆を3本買った。", "鉛筆を4本買った。"),
    ],
)
def test_quantity_edge_is_unaligned_for_another_noun(premise, hypothesis):
    alignment = align(premise, hypothesis)
    graph = alignment.hypothesis
    four = next(word for word in graph.words if word.quantity)
    assert get_edge_ends(graph, alignment.unaligned.edges) == {(four.text, "鉛筆")}
    assert find_link(alignment, "鉛筆").premise.text == "鉛筆"
    assert 0 < alignment.edge_ratio < 1


def test_matching_quantity_edge_is_aligned():
    assert align("4冊の本と3本の鉛筆を買った。", "3本の鉛筆を買った。").edge_ratio == 1


def test_a_passive_aligns_with_its_active():
    alignment = align("川端康成は雪国を書いた。", "雪国は川端康成によって書かれた。")
    assert {(k.premise.text, k.hypothesis.text) for k in alignment.chunk_links} == {
        ("川端康成は", "川端康成によって"),
        ("雪国を", "雪国は"),
        ("書いた。", "書かれた。"),
    }
    assert (alignment.edge_ratio, alignment.unaligned) == (1, ((), (), ()))


def test_swapped_roles_link_the_words_and_no_edge():
    alignment = align("太郎が花子を助けた。", "花子が太郎を助けた。")
    assert alignment.edge_ratio == 0
    assert len(alignment.edge_conflicts) == 2


def test_edges_disambiguate_identical_words():
    premise = "赤い車が止まり、青い車が走った。"
    assert find_link(align(premise, "車が走った。"), "車").premise.start == premise.rindex("車")
    assert find_link(align(premise, "車が止まった。"), "車").premise.start == premise.index("車")


def test_word_missing_from_premise_is_unaligned():
    alignment = align("太郎は本を買った。", "太郎は駅前で本を買った。")
    assert [word.text for word in alignment.unaligned.words] == ["駅前"]
    assert alignment.edge_ratio == pytest.approx(2 / 3)


def test_align_accepts_multiple_sentences():
    alignment = align("太郎は本を買った。花子は歌を歌った。", "花子は歌を歌い、太郎は本を買った。")
    assert not alignment.unaligned.words


def test_an_alignment_pickles():
    alignment = align(*INFERENCE_PAIR)
    assert pickle.loads(pickle.dumps(alignment)) == alignment


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"without": "magic"}, "without must contain only .*, got magic"),
        ({"solver": "cbc"}, "solver must be one of .*, got 'cbc'"),
    ],
)
def test_error_names_invalid_parameter(setting, message):
    with pytest.raises(InputError, match=message):
        align(*INFERENCE_PAIR, **setting)


def test_error_names_unwritable_lp_file(tmp_path):
    with pytest.raises(InputError, match=r"pair\.lp: cannot write the file"):
        align(*INFERENCE_PAIR, lp_file=tmp_path / "absent" / "pair.lp")

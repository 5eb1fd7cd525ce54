"""Chinese text to chunk graphs, with the real model."""

import pytest
import spacy

from alignment.parsing import Parser, get_parser
from alignment.structures.linguistic_labels import OPERATORS
from knowledge.errors import MissingDependencyError
from tests.alignment.parsing.helpers import get_marks, list_edges


@pytest.fixture(scope="module")
def parser():
    return get_parser("zh")


@pytest.mark.parametrize(
    "text",
    [
        "警察抓住了小偷。",
        "警察把小偷抓住了。",
        "小偷被警察抓住了。",
        "小偷是警察抓住的。",
        "抓住小偷的警察很年轻。",
        "警察抓住的小偷很年轻。",
        "警察将小偷抓住了。",
    ],
)
def test_constructions_give_the_same_roles(parser, text):
    assert {"警察 subject 抓住", "小偷 object 抓住"} <= list_edges(parser.parse(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("哥哥比弟弟高。", {"哥哥 subject 高", "弟弟 standard 高"}),
        ("哥哥没有弟弟高。", {"哥哥 subject 高", "弟弟 standard 高"}),
        ("他是医生。", {"他 subject 医生"}),
        ("他从北京飞往上海。", {"北京 source 飞往", "上海 goal 飞往"}),
        ("她在图书馆里学习。", {"图书馆 setting 学习"}),
        ("他买了苹果和香蕉。", {"苹果 object 买", "香蕉 object 买"}),
        ("学生受到了老师的表扬。", {"老师 subject 表扬", "学生 object 表扬"}),
        ("伤员被送往医院。", {"伤员 object 送往", "医院 goal 送往"}),
        ("如果下雨就回家。", {"下雨 condition 回家"}),
        ("他打开门，走进房间。", {"他 subject 打开", "他 subject 走进"}),
        ("鲁迅（1881年出生）是作家。", {"鲁迅 subject 作家"}),
    ],
)
def test_roles(parser, text, expected):
    assert expected <= list_edges(parser.parse(text))


@pytest.mark.parametrize(
    ("text", "lemma", "expected"),
    [
        ("他没有参加会议。", "参加", "negated"),
        ("没有人参加会议。", "参加", "negated"),
        ("他没有钱。", "有", "negated"),
        ("他不是学生。", "学生", "negated"),
        ("他不得不离开。", "离开", "obliged"),
        ("馆内不得吸烟。", "吸烟", "negated obliged"),
        ("馆内禁止吸烟。", "吸烟", "negated obliged"),
        ("未经房东同意不得转租房屋。", "转租", "negated obliged"),
        ("你不必参加。", "参加", "negated permitted"),
        ("你可以不参加。", "参加", "negated permitted"),
        ("明天可能下雨。", "下雨", "possible"),
        ("公司计划收购工厂。", "收购", "planned"),
        ("专家认为，房价会上涨。", "上涨", "claimed"),
        ("如果明天下雨，我们就回家。", "下雨", "conditional"),
        ("你可以选择火车或者飞机。", "火车", "disjunct"),
    ],
)
def test_operators(parser, text, lemma, expected):
    assert get_marks(parser.parse(text), lemma) & OPERATORS == set(expected.split())


def test_tense_and_only(parser):
    assert "past" in get_marks(parser.parse("他去过北京。"), "去")
    assert "only" in get_marks(parser.parse("只有会员才能进入。"), "会员")


@pytest.mark.parametrize(
    "text", ["他不仅会唱歌，还会跳舞。", "未来非常美好。", "这家餐厅不错。", "海关没收了货物。"]
)
def test_lexicalized_negative_prefix_is_not_negation(parser, text):
    assert not any("negated" in chunk.marks for chunk in parser.parse(text).chunks)


def test_traditional_text_keeps_original_word_text(parser):
    graph = parser.parse("秦始皇於公元前221年統一了中國。")
    assert [word.text for word in graph.content_words] == ["秦始皇", "公元前221年", "統一", "中國"]
    assert [word.text for word in graph.words if word.quantity] == ["公元前221年"]
    assert list_edges(graph) == list_edges(parser.parse("秦始皇于公元前221年统一了中国。"))
    assert ("中國", "place") in [(entity.text, entity.kind) for entity in graph.entities]


def test_simplified_text_is_not_converted(parser):
    assert parser.convert_script("什么是显著的著作") == "什么是显著的著作"
    assert parser.convert_script("為什么") == "为什么"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("乾县", "乾县"),
        ("他在乾州", "他在乾州"),
        ("他在乾县著书。", "他在乾县著书。"),
        ("他在乾县著书，曾住臺北", "他在乾县著书，曾住台北"),
        ("他在乾縣著書", "他在乾县著书"),
        ("保持乾燥", "保持干燥"),
        ("看著他之後", "看着他之后"),
    ],
)
def test_characters_of_both_scripts_are_converted_by_context(parser, text, expected):
    assert parser.convert_script(text) == expected


def test_taiwanese_variant_is_normalized_only_in_unknown_words(parser):
    norms = {word.norm for word in parser.parse("他在乾县著书。他睡著了。").words}
    assert {"乾县", "著书", "睡着"} <= norms


def test_amount_modifies_its_noun(parser):
    graph = parser.parse("他买了三本书。")
    assert [word.quantity.value for word in graph.words if word.quantity] == [3]
    assert {"三本 modifier 书", "书 object 买"} <= list_edges(graph)


def test_compound_has_parts(parser):
    graph = parser.parse("他获得了诺贝尔奖。")
    assert "诺贝尔" in {part for word in graph.words for part in (word.norm, *word.parts)}


def test_convert_spacy_doc(parser):
    doc = spacy.load("zh_core_web_sm", exclude=["ner"])("小偷被警察抓住了。")
    assert list_edges(parser.convert_spacy_doc(doc)) == list_edges(parser.parse(doc.text))


def test_missing_model_error_has_install_command(parser, monkeypatch):
    monkeypatch.setattr(spacy.util, "is_package", lambda name: False)
    with pytest.raises(MissingDependencyError, match="python -m spacy download zh_core_web_sm"):
        Parser("zh").parse("你好")

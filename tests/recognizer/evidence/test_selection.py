"""Evidence selection, with the real parsers and the bundled models."""

import json

import pytest

from alignment import Aligner, get_parser
from alignment.text.language_detection import detect_language
from alignment.text.segment import create_segment
from alignment.text.sentences import split_sentences
from knowledge.lexicon import Dictionary
from recognizer import Recognizer
from recognizer.evidence.selection import select_sentences
from recognizer.evidence.source_index import SourceIndex

FOUNDED, FACTORIES = "小鳩製菓は1952年に新潟市で創業した。", "県内に3つの工場を持つ。"
BOUGHT, EXPORTS = "山田商事は小鳩製菓を買収した。", "佐藤社長は米菓を北米に輸出する。"
SOURCE = f"# お知らせ\n\n{FOUNDED}{FACTORIES}\n\n- {BOUGHT}\n- {EXPORTS}\n- 従業員は400人だ。\n"
TEXT = """小鳩製菓は1952年に創業した。

従業員は500人だ。

猫が屋根で眠っている。

小鳩製菓は3つの工場を持つ。"""
UNRELATED = [
    f"{who}は{where}で{what}。"
    for who in ("兄", "祖母", "選手", "画家", "医師")
    for where in ("公園", "図書館", "海辺", "台所", "駅前")
    for what in ("歌を歌った", "写真を撮った", "手紙を読んだ", "友人を待った")
]


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer.load()


def list_evidence(claim):
    return [evidence.text for evidence in claim.evidence if evidence.text != "お知らせ"]


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("小鳩製菓は1952年に創業した。", [FOUNDED]),
        ("小鳩製菓は3つの工場を持つ。", [FOUNDED, FACTORIES]),
        ("山田商事が買収した小鳩製菓は1952年に創業した。", [FOUNDED, BOUGHT]),
    ],
)
def test_the_evidence_is_what_the_claim_needs(recognizer, claim, evidence):
    assert list_evidence(recognizer.verify(SOURCE, claim).claims[0]) == evidence


def test_a_name_from_another_sentence_does_not_replace_the_one_stated(recognizer):
    source = "坂井委員は増便を求めた。遠藤委員は車体の広告を提案した。"
    (claim,) = recognizer.verify(source, "坂井委員は車体の広告を提案した。").claims
    assert (list_evidence(claim), claim.supported) == (
        ["坂井委員は増便を求めた。", "遠藤委員は車体の広告を提案した。"],
        False,
    )


def test_a_dropped_subject_is_the_last_one_named(recognizer):
    source = "田中は医師だ。鈴木は弁護士だ。1990年に大阪で生まれた。"
    claims = recognizer.verify(source, "鈴木は大阪で生まれた。田中は大阪で生まれた。").claims
    born = "1990年に大阪で生まれた。"
    assert [list_evidence(claim) for claim in claims] == [
        ["鈴木は弁護士だ。", born],
        ["鈴木は弁護士だ。", born],
    ]
    assert [claim.supported for claim in claims] == [True, False]


def test_a_subject_does_not_pass_into_another_passage(recognizer):
    (claim,) = recognizer.verify([FOUNDED, FACTORIES], "小鳩製菓は3つの工場を持つ。").claims
    assert (list_evidence(claim), claim.supported) == ([FACTORIES], False)


def test_unrelated_sentences_change_no_verdict(recognizer):
    padded = "\n\n".join([*UNRELATED[:50], SOURCE, *UNRELATED[50:]])
    before, after = (recognizer.verify(source, TEXT).claims for source in (SOURCE, padded))
    assert [claim.label for claim in after] == [claim.label for claim in before]


def test_a_source_of_200000_characters(recognizer):
    source = "".join(UNRELATED * 160) + "\n\n" + SOURCE
    (claim,) = recognizer.verify(source, "従業員は500人だ。").claims
    assert (claim.label, claim.evidence[0].start > 200_000) == ("contradiction", True)
    assert recognizer.judge(source, "従業員は500人だ。").probabilities == claim.probabilities


def test_a_long_premise_takes_the_same_path(recognizer):
    pairs = [(SOURCE, claim) for claim in TEXT.split()]
    verified = [claim.probabilities for claim in recognizer.verify(SOURCE, TEXT).claims]
    assert [recognizer.judge(*pair).probabilities for pair in pairs] == verified
    assert [decision.probabilities for decision in recognizer.decide(pairs)] == verified
    premise = recognizer.judge(SOURCE, EXPORTS + BOUGHT).alignment.premise
    assert [SOURCE[start:end] for start, end in premise.sentences] == [BOUGHT, EXPORTS]


def test_a_dictionary_finds_evidence_that_shares_no_character():
    recognizer = Recognizer.load(dictionaries=[Dictionary([("ゼータ", "synonym", "新型炉")])])
    source = "".join(f"{name}は停止した。" for name in ("電車", "工場", "時計", "放送", "新型炉"))
    assert list_evidence(recognizer.verify(source, "ゼータは停止した。").claims[0]) == ["新型炉は停止した。"]


RECORD = json.dumps(
    {
        "name": "Harbor Deli",
        "hours": {"Monday": "9:0-17:30", "Tuesday": "9:0-17:30", "Wednesday": "9:0-20:0"},
        "parking": {"garage": False, "street": True, "valet": None},
        "TakeOut": True,
        "stars": 4.0,
        "reviews": [{"text": "We came on a rainy day. The soup was too salty."}],
    }
)
MONDAY, TUESDAY, WEDNESDAY = (
    f"Harbor Deli is open on {day} during the hours 9:00-{end}."
    for day, end in (("Monday", "17:30"), ("Tuesday", "17:30"), ("Wednesday", "20:00"))
)


def select_texts(source, claim):
    index = SourceIndex([(source, split_sentences(source))], language := detect_language([claim]))
    graph, lexicon = get_parser(language).parse(claim), Aligner().get_lexicon(language)
    return [index.sentences[i].text for i in select_sentences(graph, create_segment(claim), index, lexicon)]


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("It is open until 5:30 pm.", [MONDAY, TUESDAY, WEDNESDAY]),
        ("It is open from Monday to Wednesday.", [MONDAY, TUESDAY, WEDNESDAY]),
        ("It is open on Tuesday.", [TUESDAY]),
        (
            "There is no parking.",
            ["Harbor Deli does not have garage parking.", "Harbor Deli has street parking."],
        ),
        ("It has takeout.", ["Harbor Deli has take out."]),
        ("It has 4 stars.", ["The stars of Harbor Deli are 4.0."]),
        ("The soup was salty.", ["Harbor Deli reviews text", "The soup was too salty."]),
    ],
)
def test_evidence_in_a_json_record(claim, expected):
    assert select_texts(RECORD, claim) == expected


@pytest.mark.parametrize(
    ("source", "claim", "expected"),
    [
        ("Published: 2019-03-05\n\nHome\n\nThe dam opened.", "The dam opened in March 2019.", "2019-03-05"),
        ("It rained. The mill was leased.", "They lease it.", "leased"),
        ("並は6ドル50セント。上は6ドル80セント。", "上などは6ドル80セントと6ドル50セントだ。", "50セント"),
    ],
)
def test_a_word_or_value_is_found_in_another_form(source, claim, expected):
    assert expected in " ".join(select_texts(source, claim))

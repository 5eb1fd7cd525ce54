"""Verdicts, evidence and spans of `verify`, with the real parsers and the bundled model."""

import json
import pickle

import pytest

from knowledge.errors import InputError, LanguageError

SOURCE = "# お知らせ\n\n小鳩製菓は1952年に新潟市で創業した。\n\n- 従業員は400人だ。\n"
TEXT = "こんにちは。小鳩製菓は1952年に創業した。\n\n従業員は500人だ。\n\n猫が屋根で眠っている。"
PLANS = """| プラン | 月額料金 | 容量 |
|---|---|---|
| ライト | 1,200円 | 10GB |
| プレミアム | 9,800円 | 50GB |"""


def list_texts(ranges):
    return [item.text for item in ranges]


def test_each_claim_has_a_verdict_and_offsets(recognizer):
    result = recognizer.verify(SOURCE, TEXT)
    assert [claim.label for claim in result.claims] == ["entailment", "contradiction", "neutral"]
    assert (result.label, result.supported, result.score) == ("contradiction", False, pytest.approx(1 / 3))
    assert result.entailment == min(claim.probabilities["entailment"] for claim in result.claims)
    assert list_texts(result.skipped) == ["こんにちは。"]
    assert all(TEXT[x.start : x.end] == x.text for x in (*result.claims, *result.spans, *result.skipped))
    assert all(SOURCE[x.start : x.end] == x.text for claim in result.claims for x in claim.evidence)
    assert json.loads(json.dumps(result.to_dict("ja"))) == pickle.loads(pickle.dumps(result)).to_dict("ja")


def test_a_span_has_a_probability_a_reason_and_evidence(recognizer):
    result = recognizer.verify(SOURCE, "従業員は500人だ。")
    (span,) = result.to_dict()["spans"]
    assert (span["text"], span["reason"]) == ("500人", "500人 conflicts with 400人")
    assert span["probability"] == pytest.approx(1 - result.entailment)
    assert span["evidence"][-1]["text"] == "従業員は400人だ。"
    assert list_texts(result.claims[0].conflicts) == ["従業員は400人だ。"]


def test_a_text_without_claims_passes(recognizer):
    result = recognizer.verify(SOURCE, "ご質問ありがとうございます。")
    assert (result.label, result.score, result.claims, result.spans) == ("entailment", 1, (), ())


@pytest.mark.parametrize("source", [SOURCE, PLANS])
def test_a_source_supports_its_own_copy(recognizer, source):
    assert list(recognizer.verify(source, source).counts) == ["entailment"]


@pytest.mark.parametrize(
    ("source", "text", "question", "expected"),
    [
        (
            "田中は医師だ。田中は大阪で生まれた。鈴木は京都で生まれた。",
            "田中は医師だ。大阪で生まれた。",
            None,
            True,
        ),
        (
            "田中は医師だ。田中は大阪で生まれた。鈴木は京都で生まれた。",
            "田中は医師だ。京都で生まれた。",
            None,
            False,
        ),
        ("会場は本館だ。\n\n雨天でも開催する。", "会場は本館だ。雨天でも開催する。", None, True),
        ("会場は本館だ。", "会場は本館だ。昼食を配る。", None, False),
        (PLANS, "月額料金は1,200円です。", "ライトプランはいくら？", True),
        (PLANS, "月額料金は9,800円です。", "ライトプランはいくら？", False),
        (PLANS, "ライトの月額料金は1,200円です。容量は50GBです。", None, False),
        (PLANS, "### プレミアム\n- 容量：50GB", None, True),
        (PLANS, "### プレミアム\n- 容量：10GB", None, False),
        (
            "## 2023年度\n売上は10億円だった。\n## 2024年度\n売上は15億円だった。",
            "## 2023年度\n売上は10億円だった。",
            None,
            True,
        ),
        ("会場は本館だ。", "はい。", "参加費は無料ですか？", False),
    ],
)
def test_a_claim_is_judged_as_a_statement_about_its_topic(recognizer, source, text, question, expected):
    assert recognizer.verify(source, text, question=question).claims[-1].supported == expected


def test_an_inherited_subject_is_reported(recognizer):
    claim = recognizer.verify(
        "田中は医師だ。田中は大阪で生まれた。", "田中は医師だ。大阪で生まれた。"
    ).claims[1]
    assert (claim.text, claim.subject.text, claim.statement) == (
        "大阪で生まれた。",
        "田中は",
        "田中は大阪で生まれた。",
    )


def test_reasons_never_point_into_the_question(recognizer):
    result = recognizer.verify("会場は本館だ。", "はい。", question="参加費は無料ですか？")
    assert {reason.hypothesis for reason in result.claims[0].reasons} - {None} == {("はい。", 0, 3)}


@pytest.mark.parametrize(
    ("source", "text", "answer"),
    [
        ("送料は550円です。", "返品の期限は資料に記載がありません。", None),
        ("送料は550円です。", "送料については資料に記載がありません。", "送料は550円です。"),
        (
            "返品は30日以内に受け付けます。",
            "返品の期限は資料に記載がありません。",
            "返品は30日以内に受け付けます。",
        ),
        ("Shipping costs $5.", "The documents do not mention the warranty.", None),
        (
            "The warranty lasts a year.",
            "The documents do not mention the warranty.",
            "The warranty lasts a year.",
        ),
        ("The cause of the fire is unknown.", "The article does not state the cause of the fire.", None),
        ("运费是12元。", "资料中没有提到运费。", "运费是12元。"),
    ],
)
def test_an_abstention_passes_unless_the_sources_cover_its_topic(recognizer, source, text, answer):
    (claim,) = recognizer.verify(source, text).claims
    assert (claim.label, list_texts(claim.conflicts)) == (
        ("contradiction", [answer]) if answer else ("entailment", [])
    )


def test_a_refusal_without_a_topic_is_about_the_question(recognizer):
    results = [
        recognizer.verify("送料は550円です。", "資料には記載がありません。", question=question).supported
        for question in ("送料はいくらですか？", "駐車場はありますか？")
    ]
    assert results == [False, True]


def test_empty_retrieval_supports_only_an_abstention(recognizer):
    result = recognizer.verify([], "資料には記載がありません。送料は550円です。")
    assert [claim.label for claim in result.claims] == ["entailment", "neutral"]
    assert list_texts(result.spans) == ["送料は550円です。"]
    assert recognizer.verify("", "The sources do not say.").supported


@pytest.mark.parametrize(
    ("sources", "text"),
    [
        (["会議は3時に始まる。", "訂正：会議は5時に始まる。"], "会議は3時に始まる。"),
        (["送料は550円です。", "送料は660円です。"], "送料は550円です。"),
        (["送料は550円です。", "送料は660円です。"], "送料は660円です。"),
        (["The shop opens on Sundays.", "The shop does not open on Sundays."], "The shop opens on Sundays."),
        (["The fee is $20.", "Correction: the fee is $25."], "The fee is $20."),
        (["报名费是200元。", "更正：报名费是300元。"], "报名费是200元。"),
    ],
)
def test_sources_that_disagree_are_both_reported(recognizer, sources, text):
    (claim,) = recognizer.verify(sources, text).claims
    assert not claim.supported
    assert sorted(list_texts(claim.evidence)) == sorted(sources)
    assert list_texts(claim.conflicts) == [source for source in sources if source != text]


@pytest.mark.parametrize(
    ("sources", "text"),
    [
        (["会議は3時に始まる。", "訂正：会議は5時に始まる。"], "会議は5時に始まる。"),
        (["会議は3時に始まる。", "訂正：懇親会は7時に始まる。"], "会議は3時に始まる。"),
        (["送料は550円です。", "離島の送料は1,100円です。"], "送料は550円です。"),
        (["2023年の売上は10億円だった。", "2024年の売上は15億円だった。"], "2023年の売上は10億円だった。"),
        (["山田は2019年に入賞した。", "山田は2021年に入賞した。"], "山田は2019年に入賞した。"),
        (["# Basic\nThe fee is $20.", "# Premium\nThe fee is $50."], "The fee is $20."),
        (["Room 101 has 20 seats.", "Room 102 has 20 seats."], "Room 101 has 20 seats."),
    ],
)
def test_parallel_statements_are_not_conflicts(recognizer, sources, text):
    (claim,) = recognizer.verify(sources, text).claims
    assert (claim.supported, claim.conflicts) == (True, ())


def test_a_claim_can_be_in_another_language_than_its_source(recognizer):
    sources = ["送料は550円です。", "The warranty lasts two years."]
    result = recognizer.verify(
        sources, "送料は550円です。The warranty lasts two years. Shipping costs 880 yen."
    )
    assert [claim.supported for claim in result.claims] == [True, True, False]
    assert [claim.alignment.hypothesis.language for claim in result.claims] == ["ja", "en", "en"]
    assert [claim.evidence[0].source for claim in result.claims[:2]] == [0, 1]


@pytest.mark.parametrize(
    ("source", "text", "question", "error", "message"),
    [
        ("", TEXT, None, InputError, "the source is empty"),
        (SOURCE, " \n", None, InputError, "the text is empty"),
        (None, TEXT, None, InputError, "must be a string or several"),
        ([SOURCE, 3], TEXT, None, InputError, "source 1 must be a string"),
        (SOURCE, TEXT, 3, InputError, "the question must be a string"),
        (SOURCE, "가이드는 가방을 샀다.", None, LanguageError, "the text is Korean"),
        ("가이드는 가방을 샀다.", TEXT, None, LanguageError, "the source is Korean"),
    ],
)
def test_invalid_input_is_an_error(recognizer, source, text, question, error, message):
    with pytest.raises(error, match=message):
        recognizer.verify(source, text, question=question)


@pytest.mark.parametrize(
    ("template", "name", "other_name", "expected"),
    [
        ("The CEO of Norvik is {}.", "Anna Berg", "Paul Weber", False),
        ("Norvik is headquartered in {}.", "Oslo", "Madrid", False),
        ("Norvik is headquartered in {}.", "Oslo", "Norway", True),
        ("Norvik has an office in {}.", "Oslo", "Madrid", True),
        ("{} was born in Oslo.", "Anna Berg", "Paul Weber", True),
        ("移行作業の責任者は{}です。", "田中", "鈴木", False),
        ("小鳩製菓の本社は{}にある。", "横浜市", "神奈川県", True),
        ("{}は会議に出席した。", "田中", "鈴木", True),
        ("华星公司总部位于{}。", "上海", "深圳", False),
    ],
)
def test_sources_disagree_if_they_give_one_role_to_two_names(
    recognizer, template, name, other_name, expected
):
    sources = [template.format(name), template.format(other_name)]
    (claim,) = recognizer.verify(sources, sources[0]).claims
    assert (claim.supported, list_texts(claim.conflicts)) == (expected, [] if expected else sources[1:])


@pytest.mark.parametrize(
    ("source", "text", "expected"),
    [
        ("It comes with a two-year guarantee.", "The documents do not mention the warranty.", False),
        ("Delivery costs $5.", "The passages do not mention the shipping fee.", False),
        ("The firm has 400 workers.", "The documents do not mention the number of employees.", False),
        ("The firm is based in Oslo.", "The documents do not mention the location of the firm.", False),
        ("Parking is free.", "The documents do not mention breakfast or parking.", False),
        ("Tickets cost $5. The shop sells maps.", "The documents do not mention the price of maps.", True),
        ("Smoking is prohibited here.", "The documents do not say whether smoking is allowed.", False),
        ("Smoking is prohibited here.", "The documents do not say whether pets are allowed.", True),
        ("社員は400人です。", "従業員数は資料に記載がありません。", False),
        ("邮费是12元。", "资料中没有提到运费。", False),
        ("本店禁止携带宠物。", "资料中没有说明是否可以停车。", True),
    ],
)
def test_an_abstention_fails_if_the_sources_cover_it_in_other_words(recognizer, source, text, expected):
    assert recognizer.verify(source, text).supported == expected


@pytest.mark.parametrize(
    ("letter", "claim", "sender", "addressee"),
    [
        ("{1} 御中\n\n弊社は4月に移転します。\n\n{0}", "{}は4月に移転する。", "株式会社小鳩製菓", "山田商事"),
        ("{1}：\n\n我公司将上调运费。\n\n{0}", "{}将上调运费。", "华星物流有限公司", "远洋贸易有限公司"),
        ("Dear {1},\n\nWe will move in May.\n\n{0}", "{} will move in May.", "Norvik Inc.", "Baxter"),
    ],
)
def test_the_first_person_of_a_letter_is_its_sender(recognizer, letter, claim, sender, addressee):
    results = (
        recognizer.verify(letter.format(sender, addressee), claim.format(x)) for x in (sender, addressee)
    )
    assert [result.supported for result in results] == [True, False]


@pytest.mark.parametrize(("entry_count", "expected"), [(2, False), (6, True)])
def test_entries_of_a_log_do_not_conflict(recognizer, entry_count, expected):
    entries = [f"The north depot shipped {120 + 7 * index} crates." for index in range(entry_count)]
    assert recognizer.verify("\n\n".join(entries), entries[0]).supported == expected


ROOMS = "| 部屋 | 定員 | 料金 |\n|---|---|---|\n| かえで | 6名 | 900円 |\n| さくら | 20名 | 2,000円 |"
FEES = "## 新規\n\n手数料は3,000円です。\n\n## 更新\n\n免許証が必要です。手数料は800円です。"
FAQ = "**Can I sell my ticket?**\nNo.\n\n**Can I change my seat?**\nYes, on the booking page."


@pytest.mark.parametrize(
    ("source", "supported", "unsupported"),
    [
        (ROOMS, "さくらは定員20名で、料金は2,000円です。", "さくらは定員20名で、料金は900円です。"),
        (
            FEES,
            "更新には免許証が必要で、手数料は800円です。",
            "更新には免許証が必要で、手数料は3,000円です。",
        ),
        (
            FAQ,
            "You can change your seat on the booking page.",
            "You can sell your ticket on the booking page.",
        ),
        (
            "问：办证需要多久？\n答：三天。\n问：退款需要多久？\n答：七天。",
            "办证需要三天。",
            "办证需要七天。",
        ),
        ("- [x] 会場を予約\n- [ ] 案内状を発送", "会場は予約済みです。", "案内状は発送済みです。"),
        (
            "| 部門 | 損益 |\n|---|---|\n| 外食 | ▲470万円 |",
            "外食の損益は470万円の赤字だ。",
            "外食の損益は470万円の黒字だ。",
        ),
        (
            "Posted 9 October 2025\n\nThe gate was painted last month.",
            "The gate was painted in September 2025.",
            "The gate was painted in August 2025.",
        ),
        (
            '{"name": "Mio", "OutdoorSeating": true, "StreetParking": false}',
            "Mio has outdoor seating.",
            "Mio has street parking.",
        ),
    ],
)
def test_a_claim_is_bound_to_its_own_row_section_or_question(recognizer, source, supported, unsupported):
    assert recognizer.verify(source, supported).supported
    assert not recognizer.verify(source, unsupported).supported


@pytest.mark.parametrize(
    ("source", "covered", "absent"),
    [
        (
            "Some patients felt dizzy after taking the tablets.",
            "The sources do not mention side effects.",
            "The sources do not mention the price.",
        ),
        (
            "一度の充電で11時間使えます。",
            "バッテリーの持ちについては記載がありません。",
            "重さについては記載がありません。",
        ),
        ("学生可半价入馆。", "资料中没有提到优惠。", "资料中没有提到停车场。"),
    ],
)
def test_the_scorer_finds_a_topic_that_no_lexicon_relates(recognizer, source, covered, absent):
    (claim,) = recognizer.verify(source, covered).claims
    assert (claim.label, claim.conflicts[0].text) == ("contradiction", source)
    assert recognizer.verify(source, absent).supported


@pytest.mark.parametrize(
    ("statement", "disagreeing", "compatible"),
    [
        (
            "Pets are allowed in the hotel.",
            "The hotel does not accept animals of any kind.",
            "Smoking is not allowed in the hotel.",
        ),
        ("酒店允许携带宠物。", "酒店禁止宠物入内。", "酒店禁止在客房吸烟。"),
        ("本店店长是白露。", "本店店长是方圆。", "本店厨师是方圆。"),
    ],
)
def test_sources_can_disagree_in_other_words(recognizer, statement, disagreeing, compatible):
    (claim,) = recognizer.verify([statement, disagreeing], statement).claims
    assert (claim.label, [x.source for x in claim.conflicts]) == ("contradiction", [1])
    assert recognizer.verify([statement, compatible], statement).supported


@pytest.mark.parametrize(
    ("remark", "claim"),
    [
        ("Wishing you all the best with your project.", "Enjoy the free breakfast during your stay!"),
        ("素敵なご旅行になりますように。", "ペットも大歓迎ですよ。"),
        ("有不清楚的地方随时找我。", "放心，这款是防水的。"),
    ],
)
def test_an_unlisted_remark_is_skipped_but_a_friendly_claim_is_not(recognizer, remark, claim):
    result = recognizer.verify("The bridge opened in 1932.", f"{remark}\n\n{claim}")
    assert [span.text for span in result.skipped] == [remark]
    assert [(x.text, x.supported) for x in result.claims] == [(claim, False)]

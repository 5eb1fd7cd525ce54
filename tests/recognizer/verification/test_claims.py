"""Claim extraction: which parts of an answer are claims, and the sentence that each is read as."""

import random

import pytest

from recognizer.verification import create_claim_inputs
from recognizer.verification.claims import extract_claims


def list_statements(text, question=None):
    return [claim.sentence.text for claim in extract_claims(text, question).claims]


@pytest.mark.parametrize(
    "text",
    [
        "お問い合わせいただきありがとうございます。",
        "こんにちは！",
        "他にも気になる点がございましたら、お気軽にお尋ねください。",
        "お役に立てれば幸いです。",
        "申請の手順は以下のとおりです。",
        "では、なぜ値上げするのでしょうか。",
        "# 料金プラン",
        "## 2024年度",
        "参考文献\n1. 山田太郎『物流入門』2020年\n2. https://example.com/a",
        "出典：社内規程",
        "Sure! Here is a summary of the article in 80 words:",
        "Great question! I hope this helps.",
        "Let me know if you need more details about the warranty.",
        "Feel free to reach out if anything is unclear.",
        "Would you like me to compare them?",
        "## Customer Reviews",
        "**References:**\n- Annual Report 2023\n- [Pricing](https://example.com/p)",
        "您好！感谢您的提问。",
        "如果还有其他问题，请随时告诉我。",
        "希望以上信息對您有幫助！",
        "具体步骤如下：",
        "Therefore, I can answer the question with confidence.",
        "These instructions are taken from passage 2.",
        "The third passage confirms the same information.",
        "More context would be needed for a more precise estimate.",
        "値上げの理由は、以下のように説明できます。",
    ],
)
def test_text_without_a_fact_is_skipped(text):
    extraction = extract_claims(text)
    assert (extraction.claims, bool(extraction.skipped)) == ([], True)


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("ご不明な点は0120-111-222までお問い合わせください。", "0120-111-222"),
        ("申し訳ありませんが、返品はできません。", "返品はできません"),
        ("入場は無料で、注意点は次のとおりです：", "入場は無料"),
        ("入場は無料、注意点は次のとおりです：", "入場は無料"),
        ("送料は550円ですが、よろしいですか？", "送料は550円"),
        ("こちらは返品不可の商品です。", "返品不可"),
        ("在庫は残りわずか。", "残りわずか"),
        ("## 開業は来年3月に延期", "延期"),
        ("## 参考\n- 送料550円", "550円"),
        ("## Revenue fell 12%", "12%"),
        ("Thanks for asking about the plan, which includes unlimited storage.", "unlimited storage"),
        ("Here is a plan that includes unlimited storage.", "unlimited storage"),
        ("Did you know that the museum is free?", "museum is free"),
        ("The answer to the question is 6 hours.", "6 hours"),
        ("The documents are about to expire next week.", "The documents are about to"),
        ("Breakfast is not provided.", "Breakfast is not provided"),
        ("感谢您的提问，运费是12元。", "运费是12元"),
        ("优点有以下几个方面: 首先，电池可以更换。", "电池可以更换"),
    ],
)
def test_a_fact_inside_framing_is_checked(text, fact):
    (claim,) = extract_claims(text, statements_only=True).claims
    assert fact in claim.sentence.text
    assert not claim.is_abstention


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("また、提供された資料によると、送料は550円です[doc1]。", "送料は550円です。"),
        ("ただし、消耗品は対象外です。", "消耗品は対象外です。"),
        ("**結論**：送料は550円です。", "送料は550円です。"),
        ("資料には、送料は550円と記載されています。", "送料は550円。"),
        ("However, according to passage 2, the shop opens at 9.", "The shop opens at 9."),
        ("The article states that the shop opens at 9.", "The shop opens at 9."),
        ("Step 1: Preheat the oven.", "Preheat the oven."),
        ("According to the police, the driver fled.", "According to the police, the driver fled."),
        ("此外，根据提供的资料，运费是12元。", "运费是12元。"),
        ("The article discusses the closure of the north pier.", "The closure of the north pier."),
        ("The second passage explains how the tide turns the wheel.", "The tide turns the wheel."),
        ("Sand the board twice (Passage 2, steps 3-4).", "Sand the board twice."),
        ("The ferry mentioned in passage 1 leaves at noon.", "The ferry leaves at noon."),
        ("By following these simple steps, you can halve the bill.", "You can halve the bill."),
        ("これらの対策を講じることで、結露を防げます。", "結露を防げます。"),
        ("通过以上方法，可以防止结露。", "可以防止结露。"),
        ("There are several ways to pay. The shop takes cards.", "The shop takes cards."),
        ("値上げの理由はいくつかあります。原料が高騰しました。", "原料が高騰しました。"),
        ("涨价的原因有很多。原料价格上涨了。", "原料价格上涨了。"),
    ],
)
def test_attribution_is_removed(text, expected):
    assert list_statements(text) == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("### 除湿機\n- 毎週掃除する。", "除湿機は、毎週掃除する。"),
        ("### ライト\n- 月額料金：1,200円", "ライトの月額料金は1,200円。"),
        ("持ち物は次のとおりです：\n- タオル", "持ち物はタオル。"),
        ("以下の商品は返品できません。\n- 食品\n- 下着", "下着は返品できません。"),
        ("| 店 | 席数 |\n|---|---|\n| 北店 | 20 |", "北店の席数は20。"),
        ("田中は医師だ。大阪で生まれた。", "田中は大阪で生まれた。"),
        ("本体は300円です。箱は50円です。合計は350円です。", "本体と箱の合計は350円です。"),
        ("The kit includes:\n- a charger", "The kit includes a charger."),
        ("Maria Lopez is a pilot. She lives in Lima.", "Maria Lopez lives in Lima."),
        ("The museum is free. It is wise to book early.", "It is wise to book early."),
        ("王明是医生。他住在上海。", "王明住在上海。"),
        ("The article describes the new dam project. It notes that costs rose.", "Costs rose."),
        ("The steps to clean the lens are:\n1. Remove the cap.", "Remove the cap."),
        ("- **重曹** - 鍋の焦げを落とすのに使えます。", "重曹は、鍋の焦げを落とすのに使えます。"),
    ],
)
def test_a_dependent_sentence_is_completed(text, expected):
    assert list_statements(text)[-1] == expected


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        ("営業利益はいくらでしたか？", "96億円です。", ["営業利益は96億円でした。"]),
        ("いつ発売されましたか", "2020年です。", ["2020年に発売されました。"]),
        ("担当は？", "高橋さんです。", ["担当は高橋さんです。"]),
        ("返品はできますか？", "いいえ。", ["返品はできません。"]),
        ("返品はできませんか？", "いいえ、できます。", ["返品はできます。"]),
        ("返品はできますか？", "はい、返品できます。", ["返品できます。"]),
        ("送料は無料ですか？", "いいえ、550円です。", ["送料は無料ではありません。", "送料は550円です。"]),
        ("発売日は？", "発売日は5月に延期されました。", ["発売日は5月に延期されました。"]),
        ("Is shipping free?", "No.", ["Shipping is not free."]),
        ("Does the plan include support?", "Yes, it does.", ["The plan does include support."]),
        ("Can I return it?", "Yes, but only within 30 days.", ["I can return it, but only within 30 days."]),
        ("When was the company founded?", "In 1952.", ["The company was founded in 1952."]),
        ("Who wrote the report?", "Dr. Smith.", ["Dr. Smith wrote the report."]),
        ("How many people does the firm employ?", "400.", ["The firm does employ 400 people."]),
        ("可以退货吗？", "不可以。", ["不可以退货。"]),
        ("会员有没有折扣？", "有。", ["会员有折扣。"]),
        ("谁负责测试？", "李明。", ["李明负责测试。"]),
    ],
)
def test_a_short_answer_is_read_with_its_question(question, answer, expected):
    assert list_statements(answer, question) == expected


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("申し訳ありませんが、保証期間については資料に記載がありません。", "保証期間"),
        ("提供された文書には、駐車場に関する情報は含まれていません。", "駐車場"),
        ("The passages do not mention the warranty period.", "the warranty period"),
        ("Parking is not specified in the provided data.", "Parking"),
        ("Unable to answer based on given passages.", ""),
        ("抱歉，资料中没有提到保修期。", "保修期"),
        ("There are no fees mentioned in the passages.", "fees"),
        ("Without more information, it cannot be determined who signed.", "who signed"),
        ("Prices, sizes, and colors are not specified in the provided data.", "Prices, sizes, and colors"),
    ],
)
def test_an_abstention_has_a_topic(text, topic):
    (claim,) = extract_claims(text).claims
    assert claim.absent_topic.text == topic


def test_a_sentence_with_an_abstention_and_a_statement_has_two_claims():
    text = "期限は資料に記載がありませんが、送料は550円です。"
    claims = extract_claims(text).claims
    assert [(text[slice(*claim.span)], claim.is_abstention) for claim in claims] == [
        ("期限は資料に記載がありません", True),
        ("送料は550円です。", False),
    ]


def test_a_quotation_is_not_split_into_an_abstention():
    (claim,) = extract_claims('The mayor said, "We looked, but I do not know the cause."').claims
    assert not claim.is_abstention


def test_each_claim_has_its_own_language():
    text = "送料は550円です。Returns are accepted within 30 days.\n\n- iPhone 15\n\n这家店每天早上九点开门。"
    assert [claim.language for claim in extract_claims(text).claims] == ["ja", "en", "ja", "zh"]


def test_statements_only_skips_code():
    text = "Run the installer.\n\n```\nmake install\n```"
    assert [len(extract_claims(text, statements_only=flag).claims) for flag in (False, True)] == [2, 1]


def test_claim_inputs_have_the_completed_sentence_and_the_cited_source():
    (claim,) = create_claim_inputs(["送料は550円。", "会費は96円。"], "96円です[2]。", "会費はいくらですか？")
    assert (claim.sentences[0].text, claim.source.text) == ("会費は96円です。", "会費は96円。")


def test_ranges_are_valid_for_any_combination_of_fragments():
    fragments = (
        *("はい、", "いいえ。", "資料によると、", "送料は550円です", "記載がありません"),
        *("以下のとおりです", "結論"),
        *("Yes, ", "here is the list", "it costs $5", ", but ", "thanks", "[1]", "运费是12元", "如下", "，"),
        *("。", "：", ": ", "?", "\n", "\n\n", "\n- ", "\n# ", "**", " | ", "\n|---|---|\n"),
    )  # fmt: skip
    generator = random.Random(0)
    for _ in range(150):
        text = "".join(generator.choices(fragments, k=generator.randint(1, 7))) + "x"
        question = generator.choice([None, "送料は無料ですか？", "How much is it?", "运费是多少？", "?"])
        extraction = extract_claims(text, question)
        assert extraction.claims or extraction.skipped
        for start, end in [*extraction.skipped, *(claim.span for claim in extraction.claims)]:
            assert 0 <= start < end <= len(text), text
        assert all(claim.sentence.text for claim in extraction.claims), text

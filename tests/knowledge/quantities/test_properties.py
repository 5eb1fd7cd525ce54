import json
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge.quantities import (
    Quantity,
    add_quantities,
    between,
    compare,
    divide_quantities,
    find_quantities,
    multiply_quantities,
    shift,
    subtract_quantities,
)
from knowledge.types import Relation

FIGURES = [*"0123456789,.:/-~ ", "12", "30", "31", "100", "2020", "0.5", "9" * 15, "1" + "0" * 22]
FIGURES += ["10⁶", "10⁻³", "99⁹⁹", "½", "①", "▲", "≧", "<", ">", "Q1", "v", "1.10"]
WORDS = {
    "ja": """
        〇 一 二 三 十 百 千 万 億 兆 数 何 余 年 月 日 時 分 秒 間 半 人 円 度 割 歳 代 位 世紀 年代 年度
        令和 元 紀元前 午後 夜 正午 第 目 約 最大 以上 未満 以降 より前 前 後 頃 弱 余り 台 末 末日 上旬
        分の から 、 マイナス 時速 キロ (月) 来月 昨日 四半期 期 同年
    """,
    "zh": """
        零 一 两 三 十 百 千 万 亿 几 多 点 年 月 号 天 个 半 小时 分 分之 成 块 米 民国 公元前 世纪 年代
        下午 到 超过 不到 左右 以前 后 底 第 负 季度 上周
    """,
    "en": """
        one_ twenty_ a_ hundred_ million_ dozen_ several_ and_ half_ third_ to_ or_ between_ about_ over_
        before_ early_ May_ April_ pm_ BC_ s_ th_ century_ years_ days_ ago_ $ % İ
        quarter_ next_week_ from_ FY K
    """,
}


def get_fragments(language):
    return FIGURES + [word.replace("_", " ") for word in WORDS[language].split()]


def assert_invariants(text, language):
    mentions = find_quantities(text, language)
    assert all(0 <= start < end <= len(text) for start, end, _ in mentions)
    assert all(first.end <= second.start for first, second in pairwise(mentions))
    quantities = [mention.quantity for mention in mentions]
    for first, second in pairwise(quantities[:]):
        relation = compare(first, second)
        assert compare(second, first) is (relation and relation.converse)
        quantities += filter(
            None, (shift(first, second, 1), shift(first, second, -1), between(first, second))
        )
        operations = (add_quantities, subtract_quantities, multiply_quantities, divide_quantities)
        quantities += filter(None, (operation(first, second) for operation in operations))
    for quantity in quantities:
        assert str(quantity)
        assert compare(quantity, quantity) is Relation.EQUAL
        assert Quantity.from_dict(json.loads(json.dumps(quantity.to_dict(), allow_nan=False))) == quantity


@pytest.mark.parametrize("language", WORDS)
@settings(derandomize=True, deadline=None, max_examples=200)
@given(data=st.data())
def test_invariants_hold_for_random_text(language, data):
    pieces = st.lists(st.sampled_from(get_fragments(language)), max_size=14).map("".join)
    assert_invariants(data.draw(pieces | st.text()), language)


@pytest.mark.parametrize(
    ("language", "text"), [("ja", "0正午9兆年代4一"), ("zh", "负7天后"), ("zh", "0公元前天")]
)
def test_invariants_hold_for_edge_cases(language, text):
    assert_invariants(text, language)


@settings(derandomize=True, deadline=None)
@given(st.dates(), st.integers(1, 5000))
def test_between_inverts_shift(date, days):
    text = f"西暦{date.year}年{date.month}月{date.day}日と{days}日間"
    start, duration = (mention.quantity for mention in find_quantities(text, "ja"))
    assert compare(between(start, shift(start, duration, 1)), duration) is Relation.EQUAL

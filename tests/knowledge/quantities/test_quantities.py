import json
import pickle

import pytest

from knowledge.errors import LanguageError
from knowledge.quantities import (
    Quantity,
    add_quantities,
    between,
    bounded_by,
    compare,
    divide_quantities,
    find_quantities,
    is_rounded_to,
    multiply_quantities,
    shift,
    subtract_quantities,
)
from knowledge.types import Relation

RELATIONS = {
    "=": Relation.EQUAL,
    "<": Relation.NARROWER,
    "|": Relation.ALTERNATIVE,
    "#": Relation.UNRELATED,
    "?": None,
}

COMPARISONS = {
    "ja": """
        1,200万円 = 千二百万円; 1億2千万人 = 120000000名; 二〇二〇年 = 二千二十年; 二〇二三年 = 2023年
        ふたり = 2人; 氷点下3.5度 = マイナス3.5°C; 氷点下3度 | 3度; 35人 < 数十人; 13人 < 十数人
        300人 < 何百人; 5人 | 数十人; 3匹 = 3頭; 3つ = 3台; 3 = 3人; 3人 ? 3台; 2.5人 < 2人超
        3回目 ? 3回; 第3回 = 3回目
        第3 = 3番目; 5階 | 7階; 地下2階 | 2階; 1.5km = 1500メートル; 5キロ = 5000g; 5キロ = 5000m
        1ha = 10000m2; 時速36キロ = 秒速10メートル; 華氏212度 = 100°C; 2GB = 2000MB; 500円 | 500ドル
        ¥500 = 500円; 1メートル80センチ = 180cm; 3m ? 4月1日; 3割 = 30%; 2割5分 = 4分の1; 半数 = 50%
        1/2 = 半分; 6割 < 過半数; 半数 | 過半数; 5分 ? 5%; 3ポイント ? 3%; 120人 < 100人以上
        100人 | 100人超; 18歳未満 | 18歳以上; 18歳未満 = 17歳以下; 4人 < 3〜5人; 3から5人 = 3〜5人
        4万円 < 3〜5万円; 3日間 < 2、3日; 3〜5人 # 4〜6人; 20歳 < 18歳以上65歳未満; 70歳 | 18歳以上65歳未満
        2位 < 3位以上; 2位 < 3位以内; 5位 | 3位以内; 27歳 < 20代後半; 20代 | 30代; 80人 < 最大100人
        150円 < 100円台; 1,980円 < 約2,000円; 300人 < 約300人; 約1,980円 < 約2,000円; 約300人 | 500人
        約1時間 = 60分ほど; 98人 < 100人近く; 100人余り < 約100人; 100人余り < 100人以上; 100人余り # 100人
        100余人 = 100人余り; 1時間半 = 90分; 48時間 = 2日間; 1年半 = 18ヶ月; 半年 = 6カ月; 3日 | 3週間
        3日 = 3日間; 30日間 < 1か月; 1年 = 365日; 3日前 | 3日後; 1週間前 = 7日前; 5日前 < 少なくとも3日前
        3日前 ? 3日間; 3日 < 5日以内; 2020年4月1日 < 2020年; 2020年4月1日 < 4月1日; 2020年4月1日 < 2020年代
        2020年4月1日 < 21世紀; 2020年4月 # 4月1日; 2020年 # 4月; 2020年4月1日 | 5月; 2019年 ? 3時間
        2020/4/1 = 2020年の4月1日(水); 令和2年 = 2020年; 平成元年 = 1989年; 2021年3月 < 令和2年度
        2020年度 # 2020年; 1985年 < 80年代; 紀元前221年 < 紀元前3世紀; 紀元前221年 | 221年
        1905年 < 20世紀初頭; 1995年 | 20世紀前半; 4月5日 < 4月上旬; 4月末日 = 4月30日; 4月末 < 4月下旬
        4月1日(月) | 4月1日(火); 2020年(令和2年)4月 = 2020年4月; 4月2日 < 4月1〜3日; 2020年 < 2018年以降
        2018年 | 2018年より前; 2017年12月 < 2018年以前; 2021年 < 2020年頃; 1月2日 < 12月28日〜1月3日
        午後3時 < 3時; 午後3時 = 15時; 午前3時 | 午後3時; 15時 | 3時; 午後3時半 = 15:30; 3時半 | 3時
        正午 = 午後0時; 朝7時 = 午前7時; 夜9時 = 21時; 午後4時 < 9時〜17時; 1時 < 22時〜2時
        午後4時 < 9時以降; 3時半 < 3時台; 2005年3月10日15時 < 3月10日; 2005年3月10日15時 | 2005年3月10日14時
        3時5分 < 3時頃; 三・五パーセント = 3.5%; 12・5キロ = 12.5km; 十・五度 = 10.5度; 〇・八倍 = 0.8倍
        一・二億円 = 1億2000万円; 二十三・四五秒 = 23.45秒
        R6年4月 = 2024年4月; 中旬 ? 11〜20日間
        ▲3.4億円 | 3.4億円; △250百万円 = マイナス2億5000万円; 10⁶個 = 100万個; 10⁶個 | 106個; 3×10⁻³g = 3mg
        50m² = 50平方メートル; 2½時間 = 150分; ½ = 半分; ≧38度 = 38度以上; ≧38度 | ≦38度; <5% = 5%未満
        5,000円以上 | 5,000円以下; 4月1日以降 | 4月1日以前; 3時間以内 | 3日以内; 100人以上 # 200人以下
        ① | ②; ③番 = 3番; 第1四半期 = Q1; 第1四半期 | 第2四半期; 2024年度第1四半期 < 第1四半期
        2024年5月 < 2024年度第1四半期; 2024年度第1四半期 | 第2四半期; 2024年度第4四半期 < 2024年度
        第1四半期 # 4月
        2025年3月期 = 2024年度; 2025年3月期第2四半期 = 2024年度2Q; 上旬 | 下旬; 4月上旬 < 上旬; 4月末 < 月末
        v1.10 | v1.1; 1.2.3 | 1.2.4; v1.2.3 < v1.2; v1.10 < v1.9以降; 来月 | 来週; 昨日 = きのう; 昨日 | 今日
        今日 < 今週; 来週 # 今月; 今夜 < 本日; 来月上旬 < 来月; 来月末 | 来月上旬; 再来月 < 来月以降
        昨年 = 1年前
        今年 # 今年度; 昨日 ? 4月1日; 9時〜17時 # 9時〜22時; 325nm < 325; 3km ? 3; 同12.5% = 12.5%
    """,
    "zh": """
        两百五十人 = 250名; 一万五 = 15000; 一百零五个 = 105个; 十点五公斤 = 21斤; 1.2万千米 = 12000公里
        一万亿元 = 10000亿元; 百分之三十 = 三成; 三成五 = 35%; 三分之一 < 超过30%; 15% < 百分之十到二十
        一只 = 1个; 第三名 ? 三名; 三十多万人 < 超过30万人; 120人 < 100多人; 98人 < 不到100人; 至少5次 | 3次
        102米 < 100米左右; 3天 < 两三天; 一个半小时 = 90分钟; 一个半月 = 1.5个月; 100天 < 三个多月
        三年前 | 三年后; 2018年 < 2019年前; 民国109年 = 2020年; 公元前221年 < 公元前3世纪
        1985年 < 20世纪80年代; 3月5号 = 三月五日; 下午三点半 = 15:30; 3月1日(周一)上午9点 < 3月1日
        2020年12月 < 2020年底; 1991年 < 约1990年; 500元 | 500美元; 一米八 = 180厘米
        七成 < 至少有三分之二; 20米 < 最高可达30米; 1,380万人 < 约为1,400万人; 两点五亿 = 2.5亿
        两千零八年 = 2008年
        16万8 = 168000元; 16万8 | 160008元; 2023年Q2 | 2023年Q3; 2023年Q2 = 2023年第二季度; 一季度 = 第一季度
        上一季度 ? 第一季度; 上一季度 | 本季度; 两个季度 = 半年; 六月月底 | 6月初; 九月月初 = 9月初
        月底 | 月初
        80元 | 80美元; ≥60分 = 60分以上; 下个月 | 下周; 去年底 < 去年; 昨天 = 昨日; △3% | 3%; 10³米 = 1公里
    """,
    "en": """
        Twenty-five = 25; a dozen = 12; two hundred and three = 203; $3.5 million = 3,500,000 dollars
        half = 50%; two thirds < more than 60 percent; 1,980 < about 2,000; 3 < at least three
        4 km < between 3 and 5 km; 5 ft 3 inches = 63 inches; two and a half hours = 150 minutes
        3-year-old = aged 3; 32 °F = 0 °C; third = 3rd; twenty-third = 23rd; 3rd ? 3
        30,000 < tens of thousands of; 3 days ago | 3 days later; April 1, 2020 = 1st of April 2020
        April 1, 2020 at 3:30 pm < 2020; 1991 < early 1990s; 1850 < 19th century; 3 pm | 3 a.m.
        noon = 12:00 pm; 2021 < after 2020; April 2 < April 1-3; 44 BC | AD 44; 4 pm < 3-5 pm
        $5m = 5 million dollars; £20k = £20,000; $5m ? 5m; .5 km = 500 m; a couple of days = 48 hours
        half past three = 3:30; a quarter past 4 pm = 16:15
        2½ hours = 2.5 hours; 2 1/2 hours = 150 minutes; ½ | 3; 1/6th = 1/6
        5K = 5,000; 3M = 3 million; one and a half million = 1.5M; 10.30am = 10:30 am; $1.2B = $1,200m
        1/2 = 0.5; 10³ = 1,000; 2^10 = 1024
        ≤ 5 = at most 5
        Q3 2022 = third quarter of 2022; Q3 2022 | Q3 2023; Q3 2022 < 2022; two quarters = 6 months
        three quarters = 75%; two quarters ? 50%; May 3 < early May; end of May | early May
        next week | next month
        early next year < next year; 23 kg | 23 lb; over 23 kg | over 23 lb; 5 km = 3.1 miles; 1 km | 1 mile
        50 degrees = 50°F; 50°C | 50°F; 43°F = 6°C; 4 out of 5 = 80%; 4 out of 5 = 4.0; 4.5/5 = 4.5
        4 out of 5 | 4 out of 10; 7:0-14:0 = 7 am-2 pm; 1965-68 = 1965-1968; 2018-06-30T07:00 < June 2018
        30 JUN 2018 = June 30, 2018; 2024-04 = April 2024; FY2024 | FY2023; C$5 | $5
    """,
}


def iter_comparison_cases():
    for language, block in COMPARISONS.items():
        for case in block.strip().replace("\n", ";").split(";"):
            sign = next(sign for sign in RELATIONS if f" {sign} " in case)
            premise, hypothesis = case.strip().split(f" {sign} ")
            yield pytest.param(language, premise, hypothesis, RELATIONS[sign], id=case.strip())


def parse_quantity(text, language="ja"):
    (mention,) = find_quantities(text, language)
    assert text[mention.start : mention.end] == text
    return mention.quantity


def find_spans(text, language="ja", boundaries=None):
    return [text[start:end] for start, end, _ in find_quantities(text, language, boundaries)]


@pytest.mark.parametrize(("language", "premise", "hypothesis", "relation"), list(iter_comparison_cases()))
def test_comparison(language, premise, hypothesis, relation):
    first, second = parse_quantity(premise, language), parse_quantity(hypothesis, language)
    assert compare(first, second) is relation
    assert compare(second, first) is (relation and relation.converse)


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("ja", "9時から17時まで営業する。", ["9時", "17時"]),
        ("ja", "1日3回、1人あたり2錠を飲む。", ["1日", "3回", "1人", "2錠"]),
        ("ja", "100人を超える客が来た。", ["100人を超える"]),
        ("ja", "客は100人を超えた。", ["100人"]),
        ("ja", "売上が1億円を超える企業", ["1億円"]),
        ("ja", "30度を超えた場合は休む。", ["30度"]),
        ("ja", "十分な量の一部を一時預かる。万一の時は一番に何人か呼ぶ。", []),
        ("ja", "十分間休み、午後一時に戻る。", ["十分間", "午後一時"]),
        ("ja", "A4の紙に03-1234-5678と10.0.2.15を書く。", []),
        ("ja", "2月30日", ["2月", "30日"]),
        ("ja", "9" * 400 + "円", []),
        ("zh", "统一以后十分稳定,是原因之一。", []),
        ("en", "No one saw a man with COVID-19. May I go?", []),
        ("ja", "<料金>500円、<3つの特典>、A->5人", ["500円", "3つ", "5人"]),
        ("ja", "①本を買う②人を呼ぶ", ["①", "②"]),
        ("ja", "2024年1〜3月期", ["2024年1〜3月"]),
        ("zh", "2023年前八个月", ["2023年", "八个月"]),
        ("zh", "首页 > 题库 > 1927年", ["1927年"]),
        ("en", "USA Today, 2018-04-18T12:22:47-04:00", ["2018-04-18T12:22:47"]),
        ("en", "a B grade", []),
        ("en", "Use <5 or >10.", ["<5", ">10"]),
        ("en", "It was the last year of his life.", []),
        ("en", "It rose from 3 to 5 km.", ["3", "5 km"]),
        ("en", "It ended. 5 left.6 stayed.", ["5", "6"]),
    ],
)
def test_mentions(language, text, expected):
    assert find_spans(text, language) == expected


@pytest.mark.parametrize("text", ["三・四年生", "二・二六事件", "1・2位", "3・4日", "5・8・10%"])
def test_list_separator_is_not_decimal_point(text):
    assert not [span for span in find_spans(text) if "・" in span]


def test_year_after_in_is_date():
    assert find_quantities("In 2020 prices fell.", "en")[0].quantity.is_time
    assert not find_quantities("They sold 2020 cars.", "en")[0].quantity.is_time


def test_mentions_respect_token_boundaries():
    assert find_spans("三本木に行く", boundaries=[0, 3, 4, 6]) == []
    assert find_spans("3日前線が来た", boundaries=[0, 1, 2, 4, 5, 7]) == ["3日"]


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("4月1日から10日まで", "4月10日"),
        ("午後1時から3時まで", "午後3時"),
        ("2020年12月28日から3日まで", "2021年1月3日"),
        ("令和2年4月から3年3月まで", "2021年3月"),
        ("4月30日22時から2時まで", "5月1日2時"),
    ],
)
def test_range_end_inherits_date_fields(text, last):
    assert compare(find_quantities(text, "ja")[1].quantity, parse_quantity(last)) is Relation.EQUAL


def test_attributes():
    price, date = parse_quantity("約2,000円"), parse_quantity("2020年4月以降")
    assert (price.dimension, price.value, price.approximate, price.is_bounded) == (
        "money:JPY",
        2000,
        True,
        False,
    )
    assert (date.is_time, date.is_bounded, date.value) == (True, True, None)
    assert (str(price), str(date)) == ("money:JPY [1800, 2200]", "time 2020-04..")


@pytest.mark.parametrize("text", ["100人以上", "3日", "令和2年4月1日(水)以前"])
def test_quantity_round_trips_through_json_and_pickle(text):
    original = parse_quantity(text)
    assert Quantity.from_dict(json.loads(json.dumps(original.to_dict(), allow_nan=False))) == original
    assert {pickle.loads(pickle.dumps(original))} == {original}


def test_bounded_by():
    assert bounded_by(parse_quantity("100人"), "超える", "ja") == parse_quantity("100人超")
    assert bounded_by(parse_quantity("100人"), "呼ぶ", "ja") is None


@pytest.mark.parametrize(
    ("time", "duration", "sign", "expected"),
    [
        ("2020年2月27日", "3日間", 1, "2020年3月1日"),
        ("2月27日", "3日間", 1, "3月2日"),
        ("2021年1月31日", "1か月", 1, "2021年2月28日"),
        ("2010年", "2年間", -1, "2008年"),
        ("2020年1月1日0時", "90分", -1, "2019年12月31日22時30分"),
        ("8時", "3時間以上", 1, "11時以降"),
        ("11月", "3か月", 1, "2月"),
        ("4月10日", "3日前", 1, "4月7日"),
        ("10日17時", "2日間", 1, "12日17時"),
    ],
)
def test_shift(time, duration, sign, expected):
    assert (
        compare(shift(parse_quantity(time), parse_quantity(duration), sign), parse_quantity(expected))
        is Relation.EQUAL
    )


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [("2018年", "2020年", "2年間"), ("2020年2月1日", "2020年3月1日", "29日間"), ("9時", "17時半", "8時間半")],
)
def test_between(start, end, expected):
    assert (
        compare(between(parse_quantity(start), parse_quantity(end)), parse_quantity(expected))
        is Relation.EQUAL
    )


def test_time_arithmetic_requires_ordered_times():
    assert shift(parse_quantity("3人"), parse_quantity("3日間"), 1) is None
    assert between(parse_quantity("2020年"), parse_quantity("2018年")) is None
    assert between(parse_quantity("2018年以降"), parse_quantity("2020年")) is None


def test_unsupported_language_raises():
    with pytest.raises(LanguageError, match="fr"):
        find_quantities("3", "fr")


@pytest.mark.parametrize(
    "translations",
    [
        ("550円", "550日元", "550 yen"),
        ("2024年4月1日", "2024年4月1号", "April 1, 2024"),
        ("1.2億", "1.2亿", "120 million"),
        ("3回", "三次", "three times"),
        ("2倍", "两倍", "twice"),
        ("3ポイント", "3个百分点", "3 percentage points"),
        ("5月下旬", "5月下旬", "late May"),
        ("来週", "下周", "next week"),
        ("2024年第3四半期", "2024年三季度", "Q3 2024"),
        ("午後3時半", "下午三点半", "3:30 pm"),
        ("18歳以上", "年满18周岁", "aged 18 or over"),
    ],
)
def test_translations_are_equal(translations):
    quantities = list(map(parse_quantity, translations, ("ja", "zh", "en"), strict=True))
    assert {compare(first, second) for first in quantities for second in quantities} == {Relation.EQUAL}


@pytest.mark.parametrize(
    ("language", "premise", "hypothesis", "expected"),
    [
        ("en", "version 1.10", "version 1.1", Relation.ALTERNATIVE),
        ("en", "Python 3.10", "Python 3.1", Relation.ALTERNATIVE),
        ("en", "GPA 3.50", "GPA 3.5", Relation.EQUAL),
        ("en", "GPA 3.25", "GPA 3.5 or higher", Relation.ALTERNATIVE),
        ("ja", "バージョンは1.10だ", "バージョン1.9以上", Relation.NARROWER),
        ("zh", "版本为2.10", "版本为2.1", Relation.ALTERNATIVE),
        ("en", "in the last three quarters", "75%", None),
        ("en", "FY2024", "fiscal 2024", Relation.EQUAL),
        ("en", "from 7 am to 2 pm", "7:0-14:0", Relation.EQUAL),
        ("en", "from 7 am to 2 pm", "7:0-22:0", Relation.UNRELATED),
        ("en", "from 7 am to 2 pm", "at 2 pm", Relation.EQUAL),
        ("ja", "9時から17時まで", "9:00〜17:00", Relation.EQUAL),
        ("ja", "2020年3月に設立し、同年4月に開業", "2020年4月", Relation.EQUAL),
    ],
)
def test_context_determines_last_mention(language, premise, hypothesis, expected):
    first, second = (find_quantities(text, language)[-1].quantity for text in (premise, hypothesis))
    assert compare(first, second) is expected
    assert compare(second, first) is (expected and expected.converse)


@pytest.mark.parametrize(
    ("text", "expected"), [("from 3 to 5 million", "3 million"), ("from 800 to 1.2 million", "800")]
)
def test_range_start_inherits_plausible_multiplier(text, expected):
    assert compare(find_quantities(text, "en")[0].quantity, parse_quantity(expected, "en")) is Relation.EQUAL


@pytest.mark.parametrize(
    ("operation", "first", "second", "expected"),
    [
        (add_quantities, "3,800円", "2,000円", "5,800円"),
        (add_quantities, "1時間", "30分", "90分"),
        (add_quantities, "3〜5人", "2名", "5〜7人"),
        (add_quantities, "500円", "5ドル", None),
        (add_quantities, "3人", "3台", None),
        (add_quantities, "100人以上", "3人", None),
        (subtract_quantities, "100.1kg", "100kg", "100g"),
        (subtract_quantities, "61億円", "96億円", "▲35億円"),
        (multiply_quantities, "3人", "1,200円", "3,600円"),
        (multiply_quantities, "200人", "15%", "30人"),
        (multiply_quantities, "3か月", "500円", "1,500円"),
        (multiply_quantities, "3kg", "2m", None),
        (divide_quantities, "450人", "300人", "1.5倍"),
        (divide_quantities, "30億円", "120億円", "25%"),
        (divide_quantities, "3,000円", "4人", "750円"),
        (divide_quantities, "3人", "0人", None),
    ],
)
def test_amount_arithmetic(operation, first, second, expected):
    result = operation(parse_quantity(first), parse_quantity(second))
    assert result is None if expected is None else compare(result, parse_quantity(expected)) is Relation.EQUAL


@pytest.mark.parametrize(
    ("stated", "expected"),
    [("33.3%", True), ("33%", True), ("30%以上", True), ("33.4%", False), ("30%", False)],
)
def test_is_rounded_to(stated, expected):
    assert (
        is_rounded_to(divide_quantities(parse_quantity("1人"), parse_quantity("3人")), parse_quantity(stated))
        is expected
    )

import json

import pytest

from alignment import get_parser
from alignment.text import document
from alignment.text.boundaries import MAX_PASSAGE_WIDTH
from alignment.text.sentences import BlockKind, split_sentences
from knowledge.errors import LimitError


def get_texts(text, **options):
    return [sentence.text for sentence in split_sentences(text, **options)]


def get_contexts(text):
    return {sentence.text: [outer.text for outer in sentence.context] for sentence in split_sentences(text)}


def create_table(*rows):
    return "\n".join(f"| {row} |" for row in (rows[0], "--- | ---", *rows[1:]))


@pytest.mark.parametrize(
    "expected",
    [
        ["Nobody believes that Prof. Aldine stole it.", "Gov. Harlan left at 5 p.m. Monday."],
        ["The team chose option A.", "The charger supplies 12 V.", "John F. Kennedy won."],
        ["Be careful.", "2) Sand it (both sides) well.", "Then oil it on Sat. & Sun. as usual."],
        ['She said "Go. Now."', "It costs €5 (approx. $6)."],
        ["彼は「行く。帰る。」と言った。", "えっ?と思った。", "Yahoo!ニュースだ!", "3.5倍だ。"],
        ["他说:“我会来。”", "然后走了。", "“好的。”她说。"],
    ],
)
def test_sentence_boundaries(expected):
    assert get_texts(" ".join(expected)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("売上は前年同期比3%増だ。利益は同1.5%減だ。", "利益は前年同期比1.5%減だ。"),
        ("売上は50億円（前期は45億円）だ。利益は3億円（同2億円）だ。", "利益は3億円(前期は2億円)だ。"),
        ("売上は前期比3%増だ。同社は同5日に発表した。", "同社は同5日に発表した。"),
        ("利益は同5%減だ。", "利益は同5%減だ。"),
        ("2015年に卒業した。2019年に入社した。同年4月に結婚した。", "2019年4月に結婚した。"),
        ("他2019年入职。次年升职。同年4月结婚。", "2020年4月结婚。"),
    ],
)
def test_basis_of_comparison_and_year_are_resolved(text, expected):
    assert get_texts(text)[-1] == expected


def test_full_width_period_ends_sentence_before_digit():
    assert get_texts("参加者は20人だった．5人が帰った．３．５倍だ．") == [
        "参加者は20人だった.",
        "5人が帰った.",
        "3.5倍だ.",
    ]


def test_offsets_map_to_unnormalized_characters():
    text = "雨だ。\n\n５人がか\u3099っこうへ行く。"
    sentence = split_sentences(text)[1]
    assert sentence.text == "5人ががっこうへ行く。"
    assert text[sentence.starts[3] : sentence.ends[3]] == "か\u3099"


@pytest.mark.parametrize(
    "text",
    [
        "①は無料、②は10³円だ。",
        "The walk takes 2½ hours.",
        "利益は▲3億円で、体温は≧38度だ。",
        "The valid range is [1, 5].",
        "座席は【12】番です。",
        "定員は10~~20人、30~~40人だ。",
        "2**3 is 8, and a_b_c is 2*3*4.",
        "List<String> and a<b and c>d follow the <table> tag.",
        "a[i][j] = b[k](x)",
        ">5 mg is unsafe.",
        "42.",
        "Section 3 of the Act was repealed.",
    ],
)
def test_meaningful_symbols_are_unchanged(text):
    assert get_texts(text) == [text]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ペットの同伴：❌", "ペットの同伴は不可。"),
        ("ペットは⭕、喫煙は❌です。", "ペットは可、喫煙は不可です。"),
        ("❌ 送料無料", "送料無料は不可。"),
        ("❌ No refunds", "No refunds"),
        ("✅ 完了しました🎉", "完了しました"),
        ("評価は★★★です。", "評価は星3個です。"),
        ("Status: 🔴", "Status is large red circle."),
        ("血液型はA-だ。", "血液型はAマイナスだ。"),
        ("面積は5㎡と6m²だ。", "面積は5m2と6m2だ。"),
        ('The [shop](https://example.com/a_(b) "Shop") opens at *9*.', "The shop opens at 9."),
        ("The [shop][s] opens at 9.\n\n[s]: https://example.com/a", "The shop opens at 9."),
        ("Use `xs[1]` or `~~a~~` or `<del>b</del>`.", "Use xs[1] or ~~a~~ or <del>b</del>."),
        ("社\u2ed1は\u2f49曜に来る。", "社長は月曜に来る。"),
        ("10<sup>6</sup>個だ。", "10⁶個だ。"),
    ],
)
def test_markup_and_symbols_become_words(text, expected):
    assert get_texts(text) == [expected]


@pytest.mark.parametrize(
    "hidden",
    [
        "~~無料~~",
        "~~無料\nだ~~",
        "<del>無料</del>",
        "<!-- 下書き -> 無料 -->",
        "<script>if (a<b) '無料'</script>",
        "<style>p { content: '無料' }</style>",
        '<span style="display: none">無<span>料</span>だ</span>',
        "無\u0336料\u0336",
    ],
)
def test_deleted_and_hidden_text_is_removed(hidden):
    assert "".join(get_texts(f"料金は{hidden}800円です。")) == "料金は800円です。"


@pytest.mark.parametrize(
    ("task", "language"),
    [("契約書を送付した", "ja"), ("Bob sent the contract", "en"), ("已经发送了合同", "zh")],
)
def test_unticked_task_is_not_asserted(task, language):
    open_task, done_task = split_sentences(f"- [ ] {task}\n- [x] {task}")
    assert (open_task.kind, done_task.kind) == (BlockKind.OPEN_TASK, BlockKind.DONE_TASK)
    assert done_task.text.startswith(task) and done_task.text != task
    graph = get_parser(language).parse(f"- [ ] {task}")
    assert any("questioned" in chunk.marks and chunk.start < chunk.end for chunk in graph.chunks)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("東京だ。[1]大阪だ[2][3]。", [("東京だ。", ("1",)), ("大阪だ。", ("2", "3"))]),
        ("送料は550円です【4:0†source】。", [("送料は550円です。", ("source",))]),
        ("送料は550円です（出典：FAQ）。", [("送料は550円です。", ("FAQ",))]),
        (
            "It works [doc1][doc2]. It is fast [1-3].",
            [("It works.", ("doc1", "doc2")), ("It is fast.", ("1", "2", "3"))],
        ),
        ("雨だ。[doc1]によると雪だ。", [("雨だ。", ()), ("[doc1]によると雪だ。", ("doc1",))]),
        ("passage 1:Birds fly.\n\npassage 2:Fish swim.", [("Birds fly.", ("1",)), ("Fish swim.", ("2",))]),
    ],
)
def test_citations(text, expected):
    assert [(sentence.text, sentence.citations) for sentence in split_sentences(text)] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            create_table("プラン | 月額料金 | 電話", "ライト | 1,200円 | なし"),
            ["ライトの月額料金は1,200円。", "ライトの電話はない。"],
        ),
        (create_table("項目 | ライト | プロ", "容量 | 10GB | -"), ["ライトの容量は10GB。"]),
        (create_table("項目 | 金額 | 備考", "交通費 | 500円 | "), ["交通費の金額は500円。"]),
        (create_table("項目 | 内容", "会場 | 本社<br>支社"), ["会場は本社、支社。"]),
        (create_table("店 | 売上（億円）", "北店 | 12"), ["北店の売上は12億円。"]),
        (
            create_table("套餐 | 月费 | 电话客服", "基础版 | 99元 | ❌"),
            ["基础版的月费是99元。", "基础版不支持电话客服。"],
        ),
        (
            create_table("Plan | Monthly fee | SSO", "Standard | $38 | No"),
            ["The monthly fee of Standard is $38.", "Standard does not have SSO."],
        ),
        (create_table("Year | Revenue", r"2023 | a \| b"), ["The revenue of Year 2023 is a | b."]),
        (
            create_table("地域 | プラン | 料金", "東京 | ライト | 100円", " | プロ | 200円"),
            [
                "東京のプランはライト。",
                "東京のライトの料金は100円。",
                "東京のプランはプロ。",
                "東京のプロの料金は200円。",
            ],
        ),
        ("名前\t部署\t内線\n田中\t営業部\t101", ["田中の部署は営業部。", "田中の内線は101。"]),
        (
            "<table><tr><th rowspan=2>店<th colspan=2>2024年<tr><th>売上<th>利益"
            "<tr><td>北店<td>10<td>2</table>",
            ["北店の2024年売上は10。", "北店の2024年利益は2。"],
        ),
        ("<table><tr><th>社名<td>ミドリ<th>設立<td>1990年</table>", ["社名はミドリ。", "設立は1990年。"]),
    ],
)
def test_table_cells_are_read_with_their_headers(text, expected):
    assert [
        sentence.text for sentence in split_sentences(text) if sentence.kind is BlockKind.TABLE_CELL
    ] == expected


def test_generated_sentence_maps_to_its_cells():
    text = create_table("プラン | 月額料金 | 容量", "ライト | 1,200円 | 1GB", "プロ | 3,800円 | 9GB")
    header, *cells = split_sentences(text)
    assert header.kind is BlockKind.TABLE_HEADER
    assert [text[slice(*cell.span)] for cell in cells] == ["1,200円", "1GB", "3,800円", "9GB"]
    assert cells[0].block == cells[1].block != cells[2].block
    (graph,) = get_parser("ja").parse_many([(text, cells[2:3])])
    assert [text[chunk.start : chunk.end] for chunk in graph.chunks] == ["プロ", "月額料金", "3,800円"]
    assert ("_" * 7 + text)[slice(*cells[2].shift(7).span)] == "3,800円"


@pytest.mark.parametrize("serialize", [json.dumps, repr, lambda value: json.dumps(value, indent=2)])
def test_json_is_read_as_keys_with_values(serialize):
    record = {
        "name": "Cafe X",
        "is_open": False,
        "wifi": None,
        "hours": {"Monday": "9-17"},
        "attributes": {"OutdoorSeating": True},
        "plans": [{"plan": "Basic", "price": 10}],
        "review": "It was great.\n\nWe'll be back.",
    }
    assert get_contexts(serialize(record)) == {
        "The name is Cafe X.": [],
        "Cafe X is not open.": [],
        "The Monday hours of Cafe X are 9-17.": [],
        "Cafe X has outdoor seating.": [],
        "The plan of Cafe X is Basic.": ["Cafe X", "plans"],
        "The price of Basic is 10.": ["Cafe X", "plans"],
        "Cafe X review": [],
        "It was great.": ["Cafe X review"],
        "We'll be back.": ["Cafe X review"],
    }
    assert get_texts(serialize({"名前": "ライト", "料金": "100円"})) == [
        "名前はライト。",
        "ライトの料金は100円。",
    ]


def test_json_inside_markdown_is_read_under_its_heading():
    text = '# Shop\nData:\n{"wifi": null, "note": "# Hours\\nIt opens late.", "parking": false}'
    contexts = get_contexts(text)
    assert contexts["There is no parking."] == ["Shop"]
    assert "wifi" not in "".join(contexts)


def test_boundaries_are_found_throughout_a_long_paragraph():
    expected = ['Prof. Lee said "Go. Now."', "We left."] * 1500
    assert get_texts(" ".join(expected)) == expected


def test_key_value_lines():
    fee, note = split_sentences("料金：500円\n**結論**：送料は無料です。")
    assert (fee.text, fee.label.text, fee.value.text) == ("料金は500円。", "料金", "500円")
    assert (note.text, note.label.text, note.value.text) == (
        "結論:送料は無料です。",
        "結論",
        "送料は無料です。",
    )
    assert get_texts("Open at 10:30 today\nhttps://a.com/b") == ["Open at 10:30 today", "https://a.com/b"]


def test_ambiguous_ideographs_get_no_inserted_words_without_language():
    assert get_texts("日期：5月1日") == ["日期:5月1日"]
    assert get_texts("日期：5月1日", language="zh") == ["日期是5月1日。"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "# 報告\n## 2023年\n赤字だ。\n## 2024年\n黒字だ。",
            {"赤字だ。": ["報告", "2023年"], "黒字だ。": ["報告", "2024年"]},
        ),
        ("<h2>A棟</h2><p>休館だ。<h2>B棟</h2>開館だ。", {"休館だ。": ["A棟"], "開館だ。": ["B棟"]}),
        (
            "■ライト\n料金：100円\n■プロ\n料金：200円",
            {"料金は100円。": ["ライト"], "料金は200円。": ["プロ"]},
        ),
        ("**ライト**\n- 安い\n\n**プロ**\n- 速い", {"安い": ["ライト"], "速い": ["プロ"]}),
        ("ライトプラン\n料金：100円\n\n以上です。", {"料金は100円。": ["ライトプラン"], "以上です。": []}),
        ("持ち物：\n\n- タオル\n\n雨天中止です。", {"タオル": ["持ち物:"], "雨天中止です。": []}),
        (
            "1. 準備\n- 水\n2. 調理\n    - 煮る\n後書きです。",
            {"水": ["準備"], "調理": [], "煮る": ["調理"], "後書きです。": []},
        ),
        ("<ul><li><p>One</p><ul><li>Two<li>Three</ul><li>Four</ul>", {"Three": ["One"], "Four": []}),
        (
            "Q. 返品は？\nA. 不可です。\nQ. 交換は？ A. 可能です。\n\n以上です。",
            {"不可です。": ["返品は?"], "可能です。": ["交換は?"], "以上です。": []},
        ),
        (
            "（副業）\n第5条　副業を認める。\n２　届出を要する。\n第6条（休日）\n日曜は休む。",
            {"届出を要する。": ["(副業)第5条"], "日曜は休む。": ["第6条(休日)"]},
        ),
        ("第1条（目的）この規則は条件を定める。", {"この規則は条件を定める。": ["第1条(目的)"]}),
        ("田中 営業部\n佐藤 経理部\n鈴木 総務部", {"佐藤経理部": [], "鈴木総務部": []}),
        (
            "passage 1:Intro.\n# Birds\nThey fly.\n\npassage 2:Fish swim.",
            {"They fly.": ["Birds"], "Fish swim.": []},
        ),
    ],
)
def test_context(text, expected):
    contexts = get_contexts(text)
    assert {sentence: contexts.get(sentence) for sentence in expected} == expected


@pytest.mark.parametrize(
    "text",
    [
        "在宅勤務ができる。ただし、試用期間中の者はこの限りでない。",
        "员工可以居家办公。但是试用期员工除外。",
        "Staff may work from home. However, this does not apply to interns.",
    ],
)
def test_proviso(text):
    assert [sentence.is_proviso for sentence in split_sentences(text)] == [False, True]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("The office is in New\nYork City.", 1),
        ("Nobody believes that\nAldine stole it.", 1),
        ("彼は「行く。\n帰る。」と言った。", 1),
        ("导游在东京买了三个\n红色的包。", 1),
        ("alice sales\nbob support", 2),
        ("雨が降る\n風が吹く\n雪だ。", 3),
        ("旅行相談契約\n旅行会社が相談に応じること。", 2),
        ("Rates are rising\nThe bank raised its rate.", 2),
        ("\n".join(f"社員{number}の所属は営業部" for number in range(200)), 200),
    ],
    ids=lambda value: str(value)[:20],
)
def test_line_breaks_separate_lines_but_not_wrapped_sentences(text, count):
    assert len(split_sentences(text)) == count


@pytest.mark.parametrize("unit", ["あ", "㍿", "漢字、", "1,200円、", "word ", "東京 大阪 "])
def test_long_passage_is_split_without_loss(unit):
    texts = get_texts(unit * 3000)
    assert max(map(len, texts)) <= MAX_PASSAGE_WIDTH
    assert "".join(texts).replace(" ", "") == get_texts(unit)[0] * 3000
    assert len(unit) == 1 or all(text.endswith((unit.strip(), "東京", "大阪")) for text in texts)


@pytest.mark.parametrize("prefix", ["- ", "<div>", "> ", '{"a": '])
def test_deep_nesting_loses_no_text(prefix):
    assert "".join(get_texts(prefix * 2000 + "雨だ。\n\n雪だ。")).endswith("雨だ。雪だ。")


def test_generated_length_is_limited(monkeypatch):
    monkeypatch.setattr(document, "MAX_GENERATED_LENGTH", 100)
    with pytest.raises(LimitError, match="more than 100 characters"):
        split_sentences(create_table("Plan | Monthly fee", *["a | 1"] * 10))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2025年3月1日付のお知らせ\n昨日、点検が終わった。", "昨日(2025年2月28日)、点検が終わった。"),
        ("【2024年8月6日讯】书店去年开业。", "【2024年8月6日讯】书店去年(2023年)开业。"),
        ("Posted 9 January 2025\n\nIt was painted last month.", "It was painted last month (December 2024)."),
        ("2025年3月1日付のお知らせ\n去年4月に開業した。", "去年4月に開業した。"),
        ("2025年3月1日に開業した。昨日、点検が終わった。", "昨日、点検が終わった。"),
        ("Posted 31 February 2025\n\nIt was painted yesterday.", "It was painted yesterday."),
        ("# One\n\nPosted 9 January 2025\n\n# Two\n\nIt rained yesterday.", "It rained yesterday."),
        ("他于2020年3月动工，次年8月竣工。", "他于2020年3月动工,次年即2021年8月竣工。"),
    ],
)
def test_relative_date_is_resolved_only_by_a_dateline_of_its_section(text, expected):
    assert get_texts(text)[-1] == expected


def test_caption_gives_its_unit_to_bare_amounts():
    table = "売上高（単位：百万円）\n\n| 事業 | 2024年度 | 利益率 |\n|---|---|---|\n| 物流 | 4,600 | 12 |"
    assert get_texts(table)[-2:] == ["物流の2024年度は4,600百万円。", "物流の利益率は12。"]


def test_unit_of_one_letter_ends_a_sentence():
    assert get_texts("It weighs 780 g. Its range is long.") == ["It weighs 780 g.", "Its range is long."]

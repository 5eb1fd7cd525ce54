from hypothesis import given, settings
from hypothesis import strategies as st

from alignment.text.sentences import split_sentences

FRAGMENTS = [
    *(
        "雨だ。",
        "料金",
        "は",
        "を",
        "500円",
        "The fee",
        " is ",
        "5",
        ". ",
        "价格",
        "是",
        "ｶﾞ",
        "㍿",
        "\u200b",
        "\u0336",
    ),
    *(
        " ",
        "  ",
        "\t",
        "\n",
        "\n\n",
        "\n- ",
        "\n1. ",
        "\n# ",
        "\n> ",
        "\n---\n",
        "\n```\n",
        "\n・",
        "\n■",
        "[ ] ",
    ),
    *(
        "|",
        "\n| ",
        "\n|-|-|\n",
        "：",
        ": ",
        "**",
        "*",
        "_",
        "~~",
        "`",
        "\\",
        "[",
        "]",
        "(",
        ")",
        "「",
        "」",
        "?",
    ),
    *(
        "[1]",
        "[doc1]",
        "](/a)",
        "&amp;",
        "&#10;",
        "❌",
        "✅",
        "★",
        "①",
        "\nQ. ",
        "\nA. ",
        "\n第1条 ",
        "【",
        "】",
    ),
    *(
        "<p>",
        "</p>",
        "<br>",
        "<li>",
        "<h1>",
        "<table>",
        "<tr>",
        "<td>",
        "<th colspan=2>",
        "</table>",
        "<!--",
        "-->",
    ),
    *("<dt>", "<dd>", "<pre>", "<sup>", "</sup>", "<", ">", '{"a": ', '"', "}", ", ", "null"),
]
DOCUMENTS = st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join)
JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(0, 9) | DOCUMENTS,
    lambda children: (
        st.lists(children, max_size=3)
        | st.dictionaries(st.sampled_from(["name", "id", "", "_", "aB", "料金"]), children, max_size=3)
    ),
    max_leaves=6,
)
VALUES = [
    *(
        "①",
        "②",
        "1",
        "①0",
        "10",
        "❌",
        "⭕",
        "10³",
        "103",
        "10₃",
        "2½",
        "21/2",
        "½",
        "≧5",
        "≦5",
        "5",
        "▲5",
        "-5",
    ),
    *(
        "A+",
        "A-",
        "A",
        "[1, 5]",
        "[10, 50]",
        "【12】",
        "【15】",
        "10~~20",
        "1020",
        "10**20",
        "10*20",
        "10 20",
    ),
    *("★", "★★", "🔴", "🟢", "♂", "♀", "x²", "x2", "1🙂0", "<5", ">5", "C#", "C", "△", "❶", "❷"),
]
TEMPLATES = [
    *(
        "答えは{}です。",
        "The answer is {}.",
        "答案是{}。",
        "評価：{}",
        "Grade: {}",
        "- 答えは{}",
        '{{"grade": "{}"}}',
    ),
    *("| 名前 | 評価 |\n|---|---|\n| ライト | {} |", "<p>The answer is <b>{}</b>.</p>"),
]
seeded = settings(max_examples=300, derandomize=True, deadline=None, database=None)


def describe_sentences(text):
    return [
        (sentence.text, sentence.kind, sentence.block, [outer.text for outer in sentence.context])
        for sentence in split_sentences(text, may_be_empty=True)
    ]


def assert_valid_offsets(text):
    for sentence in split_sentences(text, may_be_empty=True):
        for segment in (sentence, *sentence.context):
            assert segment.text == segment.text.strip() != ""
            assert len(segment.text) == len(segment.starts) == len(segment.ends)
            ranges = [segment.span, *zip(segment.starts, segment.ends, strict=True)]
            ranges.append(segment.get_source_range(0, len(segment.text)))
            assert all(0 <= start <= end <= len(text) for start, end in ranges)
            for character, start, end in zip(segment.text, segment.starts, segment.ends, strict=True):
                assert character != "雨" or text[start:end] == "雨"


@seeded
@given(DOCUMENTS | st.text(st.characters(codec="utf-8")) | JSON_VALUES.map(repr))
def test_offsets_are_valid(text):
    assert_valid_offsets(text)


@seeded
@given(DOCUMENTS, st.sampled_from(["\r\n", "\r"]))
def test_line_ends_are_equivalent(text, newline):
    assert describe_sentences(text.replace("\n", newline)) == describe_sentences(text)


@seeded
@given(DOCUMENTS.filter(lambda text: "\n" not in text and "<" not in text))
def test_single_line_fast_path_equals_block_parser(text):
    assert describe_sentences(text) == describe_sentences(f"{text}\n")


def test_different_statements_never_become_equal():
    for template in TEMPLATES:
        values_by_text = {}
        for value in VALUES:
            text = tuple(sentence.text for sentence in split_sentences(template.format(value)))
            assert values_by_text.setdefault(text, value) == value, text

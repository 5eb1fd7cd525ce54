import csv
import io
import json
import pickle

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge.errors import InputError
from recognizer.datasets import BadRow, Example, read_examples, read_rows

HEADER = ["id", "premise", "hypothesis", "label"]
ROWS = [
    ["a", "犬が公園を走っている。", "動物が走っている。", "entailment"],
    ["b", '彼は"はい",と\n答えた。', "彼は答えなかった; 黙っていた。", "contradiction"],
]


@pytest.fixture
def write_file(tmp_path):
    def write_file(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write_file


def format_delimited(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def get_values(rows):
    return [[row.id, row.premise, row.hypothesis, row.label] for row in rows]


def read_premises_by_line(path, **options):
    return [(row.line, getattr(row, "premise", None)) for row in read_rows(path, **options)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_tables_as_excel_saves_them(write_file, encoding, delimiter):
    rows = [
        ["評価用の文"],
        [],
        [" ID", "Premise ", "HYPOTHESIS", "Label"],
        ROWS[0],
        ["", "", "", ""],
        ROWS[1],
    ]
    examples = read_examples(write_file("pairs.csv", format_delimited(rows, delimiter=delimiter), encoding))
    assert get_values(examples) == ROWS
    assert [example.line for example in examples] == [4, 6]
    assert pickle.loads(pickle.dumps(examples)) == examples


def test_chinese_table_in_gb18030(write_file):
    text = "前提,假设,标签\n他昨天在北京买了三本书。,他买了书。,蕴含\n"
    assert read_examples(write_file("a.csv", text, "gb18030"), encoding="gb18030")[0].label == "蕴含"


@pytest.mark.parametrize(
    "header", ["sentence1,sentence2,gold_label", "t1,t2,label", "text,hypothesis,label", "前提,仮説,ラベル"]
)
def test_column_aliases(write_file, header):
    assert get_values(read_examples(write_file("a.csv", f"{header}\np,h,Y\n"))) == [["1", "p", "h", "Y"]]


def test_explicit_columns_override_aliases(write_file):
    path = write_file("a.csv", "premise,hypothesis,判断\np,h,Y\n")
    columns = {"premise": "hypothesis", "hypothesis": "Premise", "label": "判断"}
    assert get_values(read_examples(path, columns=columns)) == [["1", "h", "p", "Y"]]
    with pytest.raises(InputError, match="no column named 'verdict'"):
        read_examples(path, columns={"label": "verdict"})


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "", "empty"),
        ("a.csv", "premise,hypothesis\n", "no rows"),
        ("a.csv", "A title\npremise,claim2\np,h\n", "no hypothesis column; found 'premise', 'claim2'"),
        ("a.csv", "premise,hypothesis,premise\np,h,q\n", "2 columns are named 'premise'"),
        ("a.jsonl", '{"x": 1}\n', "no premise column"),
        ("a.csv", "本文,要約\np,h\n", r"Specify `columns\[.premise.\]` and"),
        ("a.json", '[{"premise": "p", "hypothesis": "h"},\n', "truncated"),
        ("a.json", '[\n{"premise": "p" "hypothesis": "h"}]', "line 2: not valid JSON"),
        ("a.xlsx", "not a workbook", "not a readable xlsx"),
        ("a.xls", "old", "save the rows as xlsx"),
        ("a.xml", "<dataset/>", "no rows"),
    ],
)
def test_file_error_names_file_and_cause(write_file, name, text, cause):
    with pytest.raises(InputError, match=cause) as caught:
        list(read_rows(write_file(name, text)))
    assert name in str(caught.value)


@pytest.mark.parametrize("name", ["absent.csv", "absent.xlsx", "."])
def test_unreadable_path(tmp_path, name):
    with pytest.raises(InputError, match="cannot"):
        read_examples(tmp_path / name)


def test_invalid_csv_row_does_not_affect_others(write_file):
    path = write_file(
        "a.csv", 'premise,hypothesis\na,b\n ,b\nc,d,e\n"open,b\nf,g\nlone\npremise,hypothesis\nh,i\n'
    )
    assert read_premises_by_line(path) == [
        (2, "a"),
        (3, None),
        (4, None),
        (5, None),
        (6, "f"),
        (7, None),
        (9, "h"),
    ]
    with pytest.raises(InputError, match="line 3: the premise is empty"):
        read_examples(path)


def test_a_tsv_cell_that_may_enclose_rows_is_named_in_a_warning(write_file, caplog):
    path = write_file("a.tsv", 'premise\thypothesis\n"one\ttwo\nthree"\tfour\n')
    assert [example.premise for example in read_examples(path)] == ['"one', 'three"']
    assert "lines 2 to 3" in caplog.text


def test_bare_quotation_marks_in_tsv_are_text(write_file):
    premises = ['"Go" he said', '"open', "plain", 'five feet 3"', '"never closed', "last"]
    path = write_file("a.tsv", "premise\thypothesis\n" + "".join(f"{premise}\th\n" for premise in premises))
    assert [example.premise for example in read_examples(path)] == premises


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.lists(st.text('あa ,;"\n').map("x{}".format), min_size=2, max_size=2), min_size=1),
    st.sampled_from(",;\t"),
)
def test_csv_round_trip(tmp_path_factory, rows, delimiter):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_bytes(format_delimited([["premise", "hypothesis"], *rows], delimiter=delimiter).encode())
    assert [[example.premise, example.hypothesis] for example in read_examples(path)] == rows


@pytest.mark.parametrize(
    "dump",
    [
        lambda objects: "\n\n".join(map(json.dumps, objects)),
        json.dumps,
        lambda objects: json.dumps(objects, indent=2),
        lambda objects: "\n".join(json.dumps(item, indent=2) for item in objects),
        lambda objects: json.dumps({"pairs": objects}),
        lambda objects: json.dumps({"version": 2, "pairs": objects}, indent=1),
    ],
)
def test_json_layouts(write_file, dump):
    assert (
        get_values(
            read_examples(write_file("a.json", dump([dict(zip(HEADER, r, strict=True)) for r in ROWS])))
        )
        == ROWS
    )


def test_invalid_json_line_does_not_affect_others(write_file):
    lines = [
        '{"id": 7, "premise": "a"}',
        "{broken",
        "[" * 100_000,
        '{"premise": 3, "hypothesis": "h"}',
        '{"id": 0, "sentence1": {"sentence": "b"}, "sentence2": "h", "label": 1.0}',
        '{"premise": ["一文目", "二文目。"], "hypothesis": "h", "label": "-"}',
    ]
    rows = list(read_rows(write_file("a.jsonl", "\n".join(lines))))
    assert [(row.id, row.line) for row in rows[:4] if isinstance(row, BadRow)] == [
        (7, 1),
        ("2", 2),
        ("3", 3),
        ("4", 4),
    ]
    assert get_values(rows[4:]) == [[0, "b", "h", "1"], ["6", "一文目。二文目。", "h", None]]


def test_workbook_sheets_are_splits(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes only"])
    for title, rows in (("train", [["A title"], [], HEADER, *ROWS]), ("test", [HEADER, [1, "p", "h", 0]])):
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path := tmp_path / "a.xlsx")
    assert get_values(read_examples(path)) == [*ROWS, ["1", "p", "h", "0"]]
    assert [example.line for example in read_examples(path, split="train")] == [4, 5]


def test_rite_xml_with_unescaped_markup(write_file):
    text = """<?xml version="1.0" encoding="UTF-8"?>
    <dataset type="bc"><!-- a & b -->
    <pair id="dev-1" label="Y" category="list"><t1>AT&T &amp; R&D; 1 < 2&#33;</t1>
    <t2><![CDATA[a&b]]></t2></pair>
    <pair id="2"><t1>
      p&nbsp;q
    </t1><t2>h</t2></pair></dataset>"""
    assert read_examples(write_file("a.xml", text)) == [
        Example("dev-1", "AT&T & R&D; 1 < 2!", "a&b", "Y", "list", line=3),
        Example("2", "p\xa0q", "h", line=5),
    ]


def test_malformed_xml_pair_does_not_affect_others(write_file):
    good = "<pair><t1>p</t1><t2>h</t2></pair>\n"
    path = write_file("a.xml", f'<dataset>\n{good}<pair id="x"><t1>p<t2>h</t2></pair>\n{good}</dataset>')
    assert read_premises_by_line(path) == [(2, "p"), (3, None), (4, "p")]
    assert "truncated" in list(read_rows(write_file("b.xml", f"<dataset>\n{good}")))[-1].message


@pytest.mark.parametrize("entity", ['a "aaaa"', 'a SYSTEM "other.txt"', '% a SYSTEM "other.txt"'])
def test_xml_entities_are_refused(write_file, entity):
    write_file("other.txt", "other text")
    text = f"<!DOCTYPE d [<!ENTITY {entity}>]><d><pair><t1>&a;</t1><t2>h</t2></pair></d>"
    with pytest.raises(InputError, match="entities are not expanded"):
        read_examples(write_file("a.xml", text))


def test_jsem(write_file):
    problem = """<problem jsem_id="{0}" answer="{0}" phenomena="plural, other">
      <p idx="1"><script> 雨が降った </script><english>It rained.</english></p>
      <p idx="2"><script>風が吹いた。</script><english>Wind blew.</english></p>
      <h><script>雨が降った。</script><english>It rained.</english></h><note>n</note></problem>"""
    body = "".join(map(problem.format, ["yes", "no", "unknown", "undef"]))
    examples = read_examples(write_file("a.xml", f'<!DOCTYPE j SYSTEM "jsem.dtd"><j>{body}</j>'))
    assert [example.label for example in examples] == ["entailment", "contradiction", "neutral", None]
    assert examples[0].premise == "雨が降った。風が吹いた。"
    assert examples[0].translation == ("It rained. Wind blew.", "It rained.")
    assert examples[0].category == "plural"


def test_jrte_has_no_header_and_the_hypothesis_first(write_file):
    text = 'rteX1\t1\t仮説だ。\t前提だ。\tnull\t[["a", 0]]\tdev\nrteX2\t0\t仮。\t前。\tnull\tnull\ttrain\n'
    path = write_file("a.tsv", text)
    assert get_values(read_examples(path, split="dev")) == [["rteX1", "前提だ。", "仮説だ。", "entailment"]]
    assert read_examples(path)[1].label == "non-entailment"


def test_splits_and_languages(write_file):
    header = "pair_ID,data,sentence_A_En,sentence_B_En,entailment_label_En,"
    header += "sentence_A_Ja,sentence_B_Ja,entailment_label_Ja"
    rows = [f"{n},{split},A,B,neutral,甲,乙,entailment" for n, split in enumerate(["train", "trial", "test"])]
    path = write_file("a.csv", "\n".join([header, *rows]))
    train = read_examples(path, split="train")
    assert [(example.id, example.translation) for example in train] == [("0", ("A", "B")), ("1", ("A", "B"))]
    assert get_values(read_examples(path, split="TEST", language="en")) == [["2", "A", "B", "neutral"]]
    with pytest.raises(InputError, match="its splits are test, train, trial"):
        read_examples(path, split="dev")


def test_rows_without_a_split_belong_to_the_one_in_the_file_name(write_file):
    path = write_file("my_train.csv", "premise,hypothesis\np,h\n")
    assert len(read_examples(path, split="train")) == 1
    with pytest.raises(InputError, match="name no split"):
        read_examples(path, split="test")


def test_japanese_names_for_the_label_and_the_category(write_file):
    (example,) = read_examples(write_file("a.csv", "前提,仮説,判定結果,分類\np,h,含意,契約\n"))
    assert (example.label, example.category) == ("含意", "契約")

"""Malformed and unusual CSV files and workbooks."""

import csv
import io
from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.chart import BarChart, Reference

from knowledge.errors import InputError, LimitError
from recognizer.datasets import BadRow, read_examples, read_records, read_rows

FILES = Path(__file__).with_name("files")
HEADER = ["premise", "hypothesis"]
PAIR = ["猫が走る。", "猫が動く。"]


def read_pairs(path):
    return [
        row.message if isinstance(row, BadRow) else [row.premise, row.hypothesis] for row in read_rows(path)
    ]


def write_csv(path, rows):
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, lineterminator="\n").writerows(rows)
    return path


def create_workbook(*rows):
    workbook = openpyxl.Workbook()
    for row in (HEADER, *rows):
        workbook.active.append(row)
    return workbook


def save_workbook(workbook, directory, edit=lambda content: content):
    """Save `workbook`, with `edit` applied to the bytes of each of its parts."""
    workbook.save(buffer := io.BytesIO())
    with ZipFile(buffer) as original, ZipFile(path := directory / "pairs.xlsx", "w") as edited:
        for name in original.namelist():
            edited.writestr(name, edit(original.read(name)))
    return path


def test_euc_jp_file():
    assert read_pairs(FILES / "euc-jp.csv")[-1] == ["花子は駅へ行った。", "花子は駅へ行かなかった。"]


def test_stray_quote_does_not_consume_later_rows():
    error, *examples = read_rows(FILES / "stray-quotes.csv")
    assert (error.line, error.message) == (2, "a stray quotation mark encloses the rows up to line 5")
    assert [example.id for example in examples] == ["2", "3", "4", "5"]
    assert examples[2].premise == '画面は24"'


@pytest.mark.parametrize(
    "body",
    [
        '"猫が走る。,猫が動く。\n画面は24",画面は大きい。\n',
        '猫が走る。,"猫が動く。\n\n画面は大きい。,画面は24"\n',
        '"猫が走る。,猫が動く。\n画面は大きい。,画面は24"\n',
    ],
)
def test_stray_quotes_in_any_columns(tmp_path, body):
    (path := tmp_path / "a.csv").write_text(f"premise,hypothesis\n{body}", "utf-8")
    error, pair = read_pairs(path)
    assert "stray quotation mark" in error
    assert "画面は大きい。" in pair


@pytest.mark.parametrize(
    "text", ["Hello, he said.\nThen, he left.\nThe end.", "価格は1,200円だ。\n税込みだ。", "見出し\n本文だ。"]
)
def test_multiline_prose_is_one_cell(tmp_path, text):
    rows = [[text, PAIR[1]], [PAIR[0], text]]
    assert read_pairs(write_csv(tmp_path / "a.csv", [HEADER, *rows])) == rows


def test_unbalanced_quotes_on_every_line_are_rejected(tmp_path):
    (path := tmp_path / "a.csv").write_text("premise,hypothesis\n" + 'a","b\n' * 2000)
    with pytest.raises(InputError, match="too many unbalanced"):
        read_pairs(path)


def test_cell_longer_than_the_csv_default_limit(tmp_path):
    rows = [["猫が屋根の上を走っている。\n" * 12_000, PAIR[1]], PAIR]
    assert read_pairs(write_csv(tmp_path / "a.csv", [HEADER, *rows])) == rows


def test_sheet_with_a_misspelt_header_is_an_error_row():
    rows = list(read_rows(FILES / "second-sheet-dropped.xlsx"))
    (error,) = (row for row in rows if isinstance(row, BadRow))
    assert "is not read: it has no" in error.message
    assert len(rows) > 1


def test_sheet_without_a_header_is_logged(tmp_path, caplog):
    workbook = create_workbook(PAIR)
    workbook.create_sheet("Notes").append(["Collected in May"])
    workbook.create_sheet("Empty")
    assert read_pairs(save_workbook(workbook, tmp_path)) == [PAIR]
    assert ["'Notes'" in message for message in caplog.messages] == [True]


@pytest.mark.parametrize("value", ["#REF!", "#N/A", "#DIV/0!", "#NAME?", "#VALUE!"])
def test_spreadsheet_errors_are_not_text(tmp_path, value):
    rows = [[value, value], PAIR]
    for path in (
        save_workbook(create_workbook(*rows), tmp_path),
        write_csv(tmp_path / "a.csv", [HEADER, *rows]),
    ):
        assert read_pairs(path) == [f"the premise is the spreadsheet error {value}", PAIR]


def convert_to_strict(content):
    for transitional, strict in (
        (b"spreadsheetml/2006/main", b"spreadsheetml/main"),
        (b"officeDocument/2006/relationships", b"officeDocument/relationships"),
    ):
        content = content.replace(
            b"schemas.openxmlformats.org/" + transitional, b"purl.oclc.org/ooxml/" + strict
        )
    return content


@pytest.mark.parametrize(
    "edit", [convert_to_strict, lambda content: content.replace(b"</fills>", b"<fill/></fills>")]
)
def test_strict_format_and_empty_fill(tmp_path, edit):
    assert read_pairs(save_workbook(create_workbook(PAIR), tmp_path, edit)) == [PAIR]


def test_chart_sheet_is_ignored(tmp_path):
    workbook, chart = create_workbook(PAIR), BarChart()
    chart.add_data(Reference(workbook.active, 1, 1, 1, 2))
    workbook.create_chartsheet("Chart", 0).add_chart(chart)
    assert read_pairs(save_workbook(workbook, tmp_path)) == [PAIR]


def test_merged_cells_and_escaped_line_breaks(tmp_path):
    workbook = create_workbook(["一行目_x000D_\n二行目", "甲だ。"], [None, "乙だ。"])
    workbook.active.merge_cells("A2:A3")
    assert [example.premise for example in read_examples(save_workbook(workbook, tmp_path))] == [
        "一行目\r\n二行目"
    ] * 2


def test_distant_cell_exceeds_the_area_limit(tmp_path):
    workbook = create_workbook(PAIR)
    workbook.active["XFD3"].number_format = "0.0"
    path = save_workbook(workbook, tmp_path, lambda content: content.replace(b'r="B2"', b'r="XFD1048576"'))
    with pytest.raises(LimitError, match="1,048,576 rows and 16,384 columns"):
        read_pairs(path)


@pytest.mark.parametrize(
    "columns",
    [
        ("question", "source", "text"),
        ("user_input", "retrieved_contexts", "response"),
        ("question", "contexts", "answer"),
        ("input", "retrieval_context", "actual_output"),
    ],
)
@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".json", ".jsonl"])
def test_records_as_pandas_writes_them(tmp_path, columns, suffix):
    rows = [
        ("誰？", ['It\'s "so",\nhe said.', "猫が走る。"], "猫だ。"),
        (None, [], "不明だ。"),
        (None, "[1] 本文", "本文"),
    ]
    frame, path = pd.DataFrame(rows, columns=columns), tmp_path / f"rows{suffix}"
    if "json" in suffix:
        frame.to_json(path, orient="records", lines=suffix == ".jsonl")
    else:
        (frame.to_csv if suffix == ".csv" else frame.to_excel)(path)
    assert [(record.question, record.source, record.text) for record in read_records(path)] == rows


@pytest.mark.parametrize("cell", ['["甲", "乙"]', "['甲', '乙']", "['甲'\n '乙']"])
def test_list_cell_as_json_python_or_numpy(tmp_path, cell):
    path = write_csv(
        tmp_path / "a.csv", [["source", "contexts", "answer", "label"], ["wiki", cell, "丙", "Y"]]
    )
    (record,) = read_records(path)
    assert (record.source, record.text, record.label, record.line) == (["甲", "乙"], "丙", "Y", 2)


def test_explicit_record_columns(tmp_path):
    path = write_csv(tmp_path / "a.csv", [["本文", "要約"], PAIR])
    with pytest.raises(InputError, match="no source column; found '本文', '要約'"):
        list(read_records(path))
    (record,) = read_records(path, columns={"source": "本文", "text": "要約"})
    assert [record.source, record.text] == PAIR


FRAGMENTS = [
    *"\",;\t\r\n[]{}<>&:'\\ \0\ufeff", "猫が走る。", "1,200", "#REF!", "null", '"premise"', '"hypothesis"',
    "<pair>", "</pair>", "<t1>", "</t1>", "<t2>", "</t2>", "<![CDATA[", "premise,hypothesis\n",
]  # fmt: skip
PREFIXES = {
    "a.csv": "premise,hypothesis\n",
    "a.tsv": "premise\thypothesis\n",
    "a.jsonl": '{"premise": "a", "hypothesis": ',
    "a.xml": "<dataset><pair>",
}


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.sampled_from(list(PREFIXES)), st.lists(st.sampled_from(FRAGMENTS), max_size=30))
def test_arbitrary_content_yields_rows_or_an_input_error(tmp_path_factory, name, fragments):
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes((PREFIXES[name] + "".join(fragments)).encode())
    with suppress(InputError):
        rows = list(read_rows(path, encoding="utf-8"))
        assert [row.line for row in rows] == sorted(row.line for row in rows)
        assert all(
            isinstance(row, BadRow) or (row.premise.strip() and row.hypothesis.strip()) for row in rows
        )

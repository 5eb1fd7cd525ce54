"""Output files: formats, overwriting, resuming and concurrent runs."""

import csv
import io
import json
import signal
import subprocess
import sys
from pathlib import Path

import openpyxl
import psutil
import pytest

from recognizer.cli import predicting
from recognizer.cli.resumable_output import ResumableOutput

IDS = ["=1+1", "bad", "@SUM(A1)", "007", "-5", "_x0041_"]
PREDICT = ("predict", "pairs.csv", "--system", "overlap")
OUTPUTS = [
    ("out.jsonl",),
    ("out.json",),
    ("out.csv",),
    ("out.tsv",),
    ("out.xlsx",),
    ("out", "--format", "rite"),
]


def write_pairs(hypothesis="猫が走る。"):
    rows = [f"{row_id},{'' if row_id == 'bad' else '黒い猫が走る。'},{hypothesis}" for row_id in IDS]
    Path("pairs.csv").write_text("\n".join(["id,premise,hypothesis", *rows]), "utf-8")


def read_output(name):
    if name.endswith(".xlsx"):
        return list(openpyxl.load_workbook(name).active.values)
    return Path(name).read_bytes()


@pytest.fixture
def awase(awase):
    write_pairs()
    return awase


@pytest.fixture
def interrupt_predict(awase, monkeypatch):
    """Runs `predict`, and interrupts it after two valid rows."""
    decide_pairs = predicting._decide_pairs

    def decide_two_pairs(decider, examples):
        results = decide_pairs(decider, examples)
        yield next(results)
        yield next(results)
        raise KeyboardInterrupt

    def run_command(*arguments):
        with monkeypatch.context() as patch:
            patch.setattr(predicting, "_decide_pairs", decide_two_pairs)
            assert awase(*PREDICT, *arguments)[0] == 130

    return run_command


@pytest.mark.parametrize(("name", "delimiter"), [("out.csv", ","), ("OUT.TSV", "\t")])
def test_delimited_output_has_no_formulas(awase, name, delimiter):
    assert awase(*PREDICT, "-o", name)[0] == 1
    rows = list(csv.DictReader(io.StringIO(Path(name).read_text("utf-8-sig")), delimiter=delimiter))
    assert [row["id"] for row in rows] == ["'=1+1", "bad", "'@SUM(A1)", "007", "-5", "_x0041_"]
    assert (rows[0]["label"], rows[0]["probability_entailment"]) == ("entailment", "1.0")
    assert (rows[1]["label"], rows[1]["error"], rows[1]["line"]) == ("", "the premise is empty", "3")


def test_workbook_output_keeps_ids_as_text(awase):
    from python_calamine import CalamineWorkbook

    awase(*PREDICT, "-o", "out.xlsx")
    assert {cell.data_type for cell in openpyxl.load_workbook("out.xlsx").active["A"]} == {"s"}
    rows = CalamineWorkbook.from_path("out.xlsx").get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert [row[0] for row in rows] == ["id", *IDS]
    assert rows[1][1:3] == ["entailment", 1.0]


def test_json_output_is_an_array(awase):
    awase(*PREDICT, "-o", "out.json")
    assert json.loads(Path("out.json").read_bytes()) == list(map(json.loads, awase(*PREDICT)[1].splitlines()))


@pytest.mark.parametrize("output", OUTPUTS)
def test_resumed_output_equals_an_uninterrupted_one(awase, interrupt_predict, output):
    name = output[0]
    awase(*PREDICT, "-o", *output)
    expected = read_output(name)
    Path(name).unlink()
    interrupt_predict("-o", *output)
    assert not Path(name).exists()
    with Path(f"{name}.partial").open("a") as stream:
        stream.write('{"id": "truncated')
    status, _, err = awase(*PREDICT, "-o", *output, "--resume")
    assert (status, read_output(name)) == (1, expected)
    assert "keeping 3 rows" in err
    assert "1 row could not be used" in err
    assert sorted(path.name for path in Path().glob("*out*")) == [f".{name}.awase.json", name]


@pytest.mark.parametrize("is_complete", [True, False])
def test_resume_rejects_another_input_or_setting(awase, interrupt_predict, is_complete):
    interrupt_predict("-o", "out")
    command = (*PREDICT, "-o", "out", "--resume")
    if is_complete:
        awase(*command)
    path = Path("out" if is_complete else "out.partial")
    expected = path.read_bytes()
    for option in (("--threshold", "0.2"), ("--system", "tkddi"), ("--premise-column", "id")):
        assert "another model or setting" in awase(*command, *option)[2]
    write_pairs("犬が眠る。")
    status, _, err = awase(*command)
    assert (status, "another input file" in err, path.read_bytes()) == (2, True, expected)


def test_resume_recomputes_an_output_of_unknown_origin(awase):
    Path("out").write_text(awase(*PREDICT)[1], "utf-8")
    write_pairs("犬が眠る。")
    assert "starting from the first row" in awase(*PREDICT, "-o", "out", "--resume")[2]
    assert Path("out").read_text("utf-8") == awase(*PREDICT)[1]


def test_partial_output_is_discarded_only_with_force(awase, interrupt_predict):
    interrupt_predict("-o", "out")
    expected = Path("out.partial").read_bytes()
    status, _, err = awase(*PREDICT, "-o", "out")
    assert (status, "add --resume" in err, Path("out.partial").read_bytes()) == (2, True, expected)
    assert "discarding" in awase(*PREDICT, "-o", "out", "--force")[2]
    assert Path("out").read_text("utf-8") == awase(*PREDICT)[1]


def test_concurrent_run_is_rejected(awase):
    with ResumableOutput("out", {}).acquire_lock():
        status, _, err = awase(*PREDICT, "-o", "out", "--force")
    assert (status, "another run is writing" in err, Path("out").exists()) == (2, True, False)


@pytest.mark.parametrize("output", OUTPUTS)
def test_own_output_is_replaced(awase, output):
    awase(*PREDICT, "-o", *output)
    previous = read_output(output[0])
    write_pairs("犬が眠る。")
    assert awase(*PREDICT, "-o", *output)[0] == 1
    assert read_output(output[0]) != previous


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("gold.csv", b"id,label\n1,entailment\n"),
        ("gold.jsonl", b'{"id": 1, "label": "entailment"}\n'),
        ("verified.jsonl", b'{"id": 1, "error": "x", "line": 1}\n{"id": 2, "label": "x", "claims": []}\n'),
        ("notes", b"My notes\n"),
        ("book.xlsx", b"PK\x03\x04\xff"),
    ],
)
def test_other_file_is_replaced_only_with_force(awase, name, content):
    Path(name).write_bytes(content)
    for options in ((), ("--resume",)):
        status, _, err = awase(*PREDICT, "-o", name, *options)
        assert (status, "add --force" in err, Path(name).read_bytes()) == (2, True, content)
    assert awase(*PREDICT, "-o", name, "--force")[0] == 1
    assert Path(name).read_bytes() != content


def test_edited_table_is_not_replaced(awase):
    awase(*PREDICT, "-o", "out.csv")
    Path("out.csv").write_bytes(
        content := Path("out.csv").read_bytes().replace(b",entailment,", b",neutral,")
    )
    status, _, err = awase(*PREDICT, "-o", "out.csv")
    assert (status, "was edited" in err, Path("out.csv").read_bytes()) == (2, True, content)


@pytest.mark.parametrize(
    "arguments",
    [
        ("train", "labelled.csv", "-o", "target"),
        ("sweep", "labelled.csv", "-o", "target.svg"),
        ("evaluate", "labelled.csv", "--html", "target"),
        ("check", "猫が走る。", "猫が走る。", "--html", "target"),
    ],
)
def test_every_command_replaces_only_its_own_output(awase, arguments):
    Path("labelled.csv").write_text(
        "t1,t2,label\n黒い猫が走る。,猫が走る。,Y\n猫が走る。,犬が眠る。,N\n", "utf-8"
    )
    command, target = (*arguments, "--system", "overlap"), Path(arguments[-1])
    target.write_text("<!doctype html>My notes")
    assert (awase(*command)[0], target.read_text()) == (2, "<!doctype html>My notes")
    assert awase(*command, "--force")[0] == 0
    assert awase(*command)[0] == 0


def test_sigterm_stops_the_workers(awase):
    rows = (f"猫が{index}匹走る。,猫が走る。" for index in range(20_000))
    Path("pairs.csv").write_text("\n".join(["premise,hypothesis", *rows]), "utf-8")
    command = [sys.executable, "-m", "recognizer.cli", *PREDICT, "--jobs", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        assert len(psutil.Process(process.pid).children()) >= 2
        process.send_signal(signal.SIGTERM)
        # The workers inherit the pipes, so this returns only when all of them have exited.
        _, err = process.communicate(timeout=120)
    assert (process.returncode, err) == (143, b"awase: terminated\n")

import json
import os
import subprocess
import sys

import pytest

from recognizer import Recognizer

PREMISE, HYPOTHESIS = "太郎は赤い本を買った。", "太郎は本を買った。"
PAIRS = [
    pair
    for name, thing in [
        ("太郎", "本"),
        ("花子", "傘"),
        ("先生", "車"),
        ("母", "靴"),
        ("兄", "鞄"),
        ("姉", "服"),
    ]
    for pair in [
        (f"{name}は赤い{thing}を買った。", f"{name}は{thing}を買った。", "Y"),
        (f"{name}は{thing}を買った。", "猫が屋根で眠っている。", "N"),
    ]
]
OVERLAP = ("--system", "overlap")
SYMBOLIC = ("--system", "symbolic")


@pytest.fixture
def awase(awase):
    write_pairs("pairs.tsv", PAIRS)
    return awase


def write_pairs(name, rows):
    with open(name, "w", encoding="utf-8") as file:  # noqa: PTH123
        file.writelines("\t".join(row) + "\n" for row in [("premise", "hypothesis", "label"), *rows])


def parse_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_help_imports_no_large_library():
    command = [sys.executable, "-X", "importtime", "-m", "recognizer.cli", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "predict" in result.stdout
    assert not imported & {"numpy", "spacy", "sklearn", "joblib", "tqdm", "openpyxl"}


def test_check_agrees_with_the_library(awase, tmp_path):
    status, out, _ = awase("check", PREMISE, HYPOTHESIS, "--json", "--html", "page.html")
    verdict = json.loads(out)
    assert (status, verdict["label"]) == (0, "entailment")
    assert verdict.keys() >= {"reasons", "alignment"}
    assert verdict["probabilities"] == pytest.approx(
        Recognizer.load().judge(PREMISE, HYPOTHESIS).probabilities, abs=1e-3
    )
    assert "太郎" in (tmp_path / "page.html").read_text("utf-8")


@pytest.mark.parametrize("options", [(), ("--json",)])
def test_terminal_escapes_stay_text(awase, options):
    status, out, _ = awase("check", f"\x1b[2J\x9b{PREMISE}", HYPOTHESIS, *options, *OVERLAP)
    assert status == 0
    assert not {"\x1b", "\x9b"} & set(out)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("check", " ", HYPOTHESIS), "premise"),
        (("check", PREMISE, HYPOTHESIS, "--system", "nonesuch"), "nonesuch"),
        (("check", PREMISE, HYPOTHESIS, "--model", "pairs.tsv"), "model"),
        (("predict", "absent.csv"), "absent.csv"),
        (("predict", "pairs.tsv", "--encoding", "ascii"), "(see --encoding)"),
        (("verify", "--batch", "pairs.tsv", *OVERLAP), "Specify --source-column NAME and --text-column NAME"),
        (("predict", "pairs.tsv", "-o", "out.parquet"), "cannot write .parquet files"),
        (("predict", "pairs.tsv", "-o", "./pairs.tsv"), "overwrite an input"),
        (("predict", "pairs.tsv", "--resume"), "-o"),
        (("evaluate", "pairs.tsv", "--label-column", "gold"), "no column named 'gold'"),
        (("train", "pairs.tsv", "-o", "absent/model"), "directory does not exist"),
        (("predict", "pairs.tsv", "--multi-class", "FBCI", *OVERLAP), "both directions"),
        (("sweep", "pairs.tsv", "-o", "plot.jpg"), ".png"),
        (("sweep", "pairs.tsv", "-o", "plot.png", "--cosines", "0"), "above 0"),
        (("cross-validate", "pairs.tsv", "--folds", "50"), "50 folds"),
        (("cross-validate", "pairs.tsv", "--folds", "2", "--train", "pairs.tsv"), "not both"),
        (("ablate", "pairs.tsv", "--only", "nonesuch"), "nonesuch"),
        (("compare", "pairs.tsv", "overlap", "fll"), "fll has no bundled model"),
        (("compare", "pairs.tsv", "overlap", "absent.awase"), "cannot read the model"),
    ],
)
def test_error_is_one_line(awase, arguments, cause):
    status, out, err = awase(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_bad_row_does_not_affect_others(awase):
    write_pairs(
        "bad.tsv", [PAIRS[0], ("", "空だ。", "N"), ("고양이가 잔다.", "고양이가 있다.", "Y"), *PAIRS[1:]]
    )
    status, out, err = awase("predict", "bad.tsv", *OVERLAP)
    rows = parse_lines(out)
    assert status == 1
    assert [row["id"] for row in rows] == [str(n) for n in range(1, 15)]
    assert [row["line"] for row in rows if "error" in row] == [3, 4]
    assert "2 rows could not be used" in err
    status, out, _ = awase("evaluate", "bad.tsv", "--json", *OVERLAP)
    assert (status, json.loads(out)["pairs"], len(json.loads(out)["errors"])) == (1, 12, 2)
    status, _, err = awase("train", "bad.tsv", "-o", "model", *OVERLAP)
    assert status == 1
    assert "trained on 12 pairs" in err


def test_rite_run_file(awase):
    lines = [
        line.split(" ")
        for line in awase("predict", "pairs.tsv", "--format", "rite", *OVERLAP)[1].splitlines()
    ]
    assert [line[:2] for line in lines] == [[str(n), label] for n, (*_, label) in enumerate(PAIRS, 1)]
    assert all(0 < float(confidence) <= 1 for *_, confidence in lines)


def test_train_excludes_the_test_split(awase, tmp_path):
    rows = [f"{','.join(pair)},{'train' if index < 8 else 'Test'}" for index, pair in enumerate(PAIRS)]
    (tmp_path / "all.csv").write_text("\n".join(["premise,hypothesis,label,split", *rows]), "utf-8")
    command = ("train", "all.csv", "-o", "model", *OVERLAP)
    err = awase(*command)[2]
    assert "4 rows of the test split left out" in err
    assert "trained on 8 pairs" in err
    assert "trained on 4 pairs" in awase(*command, "--split", "test")[2]


@pytest.mark.parametrize("language", ["en"], indirect=True)
def test_file_with_two_languages(awase, language):
    write_pairs("mixed.tsv", [*PAIRS[:2], ("A black cat is sleeping.", "A cat is sleeping.", "Y")])
    status, out, _ = awase("predict", "mixed.tsv", *OVERLAP)
    assert (status, [row["label"] == "entailment" for row in parse_lines(out)]) == (0, [True, False, True])


def test_log_records_go_to_standard_error(awase, tmp_path):
    (tmp_path / "sources").mkdir()
    for name in ("sources/a.txt", "sources/b.exe", "text.txt"):
        (tmp_path / name).write_text(PREMISE, "utf-8")
    assert awase("verify", "sources", "text.txt", *OVERLAP)[2].startswith(
        "awase: warning: skipped sources/b.exe"
    )


def test_train_then_evaluate(awase):
    assert awase("train", "pairs.tsv", "-o", "model", *SYMBOLIC)[0] == 0
    assert {row["label"] for row in parse_lines(awase("predict", "pairs.tsv", "--model", "model")[1])} == {
        "Y",
        "N",
    }
    scores = json.loads(awase("evaluate", "pairs.tsv", "--model", "model", "--json")[1])
    assert (scores["accuracy"], scores["macro_f1"]) == (1, 1)
    assert scores["signature"] in awase("evaluate", "pairs.tsv", "--model", "model")[1]


def test_integer_labels_need_a_mapping(awase):
    write_pairs(
        "numbers.tsv", [(premise, hypothesis, str(int(label == "Y"))) for premise, hypothesis, label in PAIRS]
    )
    status, _, err = awase("evaluate", "numbers.tsv", *OVERLAP)
    assert status == 2
    assert "--labels" in err
    out = awase("evaluate", "numbers.tsv", "--json", "--labels", "1=entailment,0=non-entailment", *OVERLAP)[1]
    assert json.loads(out)["accuracy"] == 1


def test_multi_class_run_file(awase):
    write_pairs(
        "both.tsv", [("本を太郎は買った。", HYPOTHESIS, ""), (HYPOTHESIS, "太郎は本を買わなかった。", "")]
    )
    out = awase("predict", "both.tsv", "--format", "rite", "--multi-class", "FBCI", *SYMBOLIC)[1]
    assert [line.split()[:2] for line in out.splitlines()] == [["1", "B"], ["2", "C"]]
    for letters in ("FBCI", "FBCIR"):
        first = parse_lines(awase("predict", "both.tsv", "--multi-class", letters, *SYMBOLIC)[1])[0]
        assert set(first["probabilities"]) == set(letters)


def test_candidates_are_ranked_within_their_group(awase, tmp_path):
    candidates = [
        ("q1", "本を買った", "Y"),
        ("q1", "猫を見た", "N"),
        ("q2", "購入した", "Y"),
        ("q2", "本を見た", "N"),
    ]
    pairs = "".join(
        f'<pair id="{n}" group="{group}" label="{label}"><t1>{PREMISE}</t1><t2>{text}</t2></pair>'
        for n, (group, text, label) in enumerate(candidates)
    )
    (tmp_path / "qa.xml").write_text(f"<dataset>{pairs}</dataset>", "utf-8")
    ranking = json.loads(awase("evaluate", "qa.xml", "--json", *OVERLAP)[1])["ranking"]
    assert ranking == {"top1": 0.5, "mean_reciprocal_rank": 0.75, "groups": 2}


def test_sweep_writes_plots_and_reports_on_another_file(awase, tmp_path):
    write_pairs("other.tsv", [(premise, hypothesis, "N") for premise, hypothesis, _ in PAIRS])
    command = ("sweep", "pairs.tsv", "-o", "a.png", "-o", "a.svg", "--report-on", "other.tsv", *OVERLAP)
    status, out, _ = awase(*command, "--json")
    result = json.loads(out)
    assert (status, result["best"]["macro_f1"], result["report"]["accuracy"]) == (0, 1, 0.5)
    assert sorted(file.name for file in tmp_path.glob("a.*")) == ["a.csv", "a.png", "a.svg"]
    assert len((tmp_path / "a.csv").read_text().splitlines()) == 1 + 5 * 101
    assert f"--threshold {result['best']['threshold']:g}" in awase(*command)[1]


def test_sweep_table_does_not_overwrite_other_files(awase, tmp_path):
    write_pairs("pairs.csv", PAIRS)
    status, _, err = awase("sweep", "pairs.csv", "-o", "pairs.png", *OVERLAP)
    assert (status, (tmp_path / "pairs.csv").read_bytes()) == (2, (tmp_path / "pairs.tsv").read_bytes())
    assert "overwrite an input" in err
    assert awase("sweep", "pairs.tsv", "-o", "pairs.png", *OVERLAP)[0] == 2
    assert (tmp_path / "pairs.csv").read_bytes() == (tmp_path / "pairs.tsv").read_bytes()


def test_sweep_title_names_the_model(awase, tmp_path):
    awase("train", "pairs.tsv", "-o", "mine.awase", *OVERLAP)
    awase("sweep", "pairs.tsv", "-o", "a.svg", "--model", "mine.awase")
    assert "mine.awase on pairs.tsv" in (tmp_path / "a.svg").read_text("utf-8")


def test_cross_validate_ablate_and_compare(awase):
    scores = json.loads(awase("cross-validate", "pairs.tsv", "--folds", "3", "--json", *OVERLAP)[1])
    assert (scores["pairs"], scores["accuracy"]) == (12, 1)
    out = awase("ablate", "pairs.tsv", "--system", "tkddi", "--train", "pairs.tsv", "--only", "stage")[1]
    assert [line.split()[1] for line in out.splitlines() if line.startswith("stage")] == [
        "surface",
        "knowledge",
        "inference",
    ]
    awase("train", "pairs.tsv", "-o", "lax", "--threshold", "0", *OVERLAP)
    result = json.loads(awase("compare", "pairs.tsv", "overlap", "lax", "--json")[1])
    assert result["differences"]["accuracy"]["difference"] == 0.5
    assert "+0.0" in awase("compare", "pairs.tsv", "overlap", "tkddi", "--folds", "2")[1]


def test_pipes_in_an_ascii_locale():
    row = json.dumps({"id": "一" * 1000, "premise": PREMISE, "hypothesis": HYPOTHESIS}) + "\n"
    with subprocess.Popen(
        [sys.executable, "-m", "recognizer.cli", "predict", "-", *OVERLAP],
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        process.stdin.write(row.encode() * 100)
        process.stdin.close()
        assert "一".encode() in process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)

import itertools
import json
from math import inf

import pytest

from benchmarks.arguments import create_parser
from benchmarks.checkers import create_checker
from benchmarks.documents import RowScore, format_metrics, read_document_set, score_records
from benchmarks.peer import WINDOW_OVERLAP_TOKENS, split_windows
from benchmarks.sampling import sample_by_label
from benchmarks.training.sets import TRAINING_SETS
from recognizer.datasets import Record

SOURCE = "会議室は5階にある。受付は1階にある。"


def create_records(*labels):
    return [Record(index, f"source {index}", "text", label=label) for index, label in enumerate(labels)]


def test_sample_is_balanced_nested_and_seeded():
    records = create_records(*["supported"] * 20, *["unsupported"] * 3)
    sample = sample_by_label(records, 10, seed=0)
    assert [record.label for record in sample] == ["supported", "unsupported"] * 3 + ["supported"] * 4
    assert sample_by_label(records, 4, seed=0) == sample[:4] != sample_by_label(records, 4, seed=1)


def test_metrics_count_an_error_as_wrong():
    records = create_records(*["supported"] * 4, "unsupported", "unsupported")
    scores = [RowScore(score, score > 0.5, 2, 0.5) for score in (0.9, 0.8, 0.7, 0.1, 0.2)]
    cells = format_metrics(records, [*scores, RowScore(0, False, 0, 0, "failed")])
    assert cells[:3] == ["6 (2)", "75.0", "50.0"]
    assert cells[3].startswith("62.5 (")
    assert cells[4:] == ["37.5", "4.00", "1"]


def test_baseline_threshold_is_fitted():
    records = create_records(*["supported", "unsupported"] * 10)
    scores = [RowScore(0.3 if record.label == "supported" else 0.1, None, 1, 1) for record in records]
    assert format_metrics(records, scores)[1:3] == ["100.0", "100.0"]


def test_coverage_is_that_of_the_worst_claim():
    check = create_checker("coverage", "ja")
    assert check(Record(1, SOURCE, "受付は1階にある。")).score == 1
    assert check(Record(1, SOURCE, "受付は1階にある。会議室内。")) == (pytest.approx(2 / 3), None, 2)


def test_cached_rows_do_not_count_against_the_time_limit(tmp_path):
    args = create_parser(None, sample_size=1, sample_help="").parse_args(
        [".", f"--cache-directory={tmp_path}"]
    )
    records = [
        Record(1, SOURCE, "受付は1階にある。"),
        Record(2, SOURCE, "受付は3階にある。"),
        Record(3, SOURCE, "한국어 문장입니다."),
    ]
    args.time_limit = 1e-9
    first = score_records(args, "jhars", "symbolic", records)
    args.time_limit = inf
    second = score_records(args, "jhars", "symbolic", records)
    assert first == second[:1]
    assert [(score.passed, bool(score.error)) for score in second] == [
        (True, False),
        (False, False),
        (False, True),
    ]


def test_held_out_rows_match_the_training_split(tmp_path):
    rows = [{"id": i, "source": f"source {i}", "text": "text", "label": "supported"} for i in range(30)]
    (tmp_path / "documents").mkdir()
    (tmp_path / "documents/wice.dev.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    config = TRAINING_SETS["wice"]
    expected = [example.id for example in config.read(tmp_path) if config.is_held_out(example)]
    assert 0 < len(expected) < len(rows)
    assert [record.id for record in read_document_set(tmp_path, "wice", held_out=True)] == expected


@pytest.mark.parametrize("token_count", [1, 128, 400, 401, 673, 5000])
def test_windows_overlap_and_cover_the_source(token_count):
    windows = list(split_windows(list(range(token_count)), 400))
    assert {token for window in windows for token in window} == set(range(token_count))
    assert max(map(len, windows)) <= 400
    assert (len(windows) == 1) == (token_count <= 400)
    assert all(a[-1] - b[0] + 1 == WINDOW_OVERLAP_TOKENS for a, b in itertools.pairwise(windows))

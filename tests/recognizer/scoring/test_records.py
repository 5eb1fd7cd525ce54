"""Evaluation, sweeps and reports of labelled source-text records."""

import json
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.figure import Figure

from knowledge.errors import InputError
from recognizer import Recognizer
from recognizer.experiments import evaluate_at, sweep
from recognizer.pages.report import report
from recognizer.scoring import evaluate

BOOKS, CATS = "太郎は本を買った。花子は傘を売った。", "猫が屋根で眠っている。"
ROWS = [
    {"source": source, "text": text, "label": label}
    for source, text, label in [
        (BOOKS, "太郎は本を買った。", "supported"),
        (BOOKS, "花子は傘を売った。", "supported"),
        (BOOKS, "太郎は本を買った。象も<b>空</b>へ飛ぶ。", "supported"),  # flagged wrongly
        (CATS, "象も空へ飛ぶ。", "unsupported"),
        (CATS, CATS, "unsupported"),  # passed wrongly
        (CATS, "고양이가 잔다", "unsupported"),  # an unsupported language
        (CATS, CATS, None),
    ]
]
RECOGNIZER = Recognizer("overlap")


@pytest.fixture(scope="module")
def evaluation():
    return evaluate(RECOGNIZER, ROWS)


def test_evaluate_counts_an_error_as_wrong(evaluation):
    assert evaluation.confusion.matrix == ((2, 1), (2, 1))
    rates = evaluation.pass_rate, evaluation.flag_rate, evaluation.balanced_accuracy
    assert rates == pytest.approx((2 / 3, 1 / 3, 1 / 2))
    assert (evaluation.error_count, evaluation.unlabelled, evaluation.source_count) == (1, 1, 2)
    assert [failure.line for failure in evaluation.failures] == [6]
    assert evaluation.scores[-1] > 1


def test_interval_resamples_sources(evaluation):
    # Each source has one gold label, so a sample has the recall of either label, or their mean.
    interval = evaluation.interval("balanced_accuracy")
    assert (interval.low, interval.high) == pytest.approx((1 / 3, 2 / 3))
    assert evaluation.interval("balanced_accuracy", by_group=False).low < 1 / 3


def test_evaluate_accepts_data_frame_with_mapped_labels():
    frame = pd.DataFrame([ROWS[0], ROWS[3]]).assign(label=[1, 0])
    result = evaluate(RECOGNIZER, frame, names={"1": "supported", "0": "unsupported"})
    assert (result.balanced_accuracy, result.roc_auc) == (1, 1)
    with pytest.raises(InputError, match="cannot tell what is meant"):
        evaluate(RECOGNIZER, frame)
    with pytest.raises(InputError, match="cannot be scored together"):
        evaluate(RECOGNIZER, [ROWS[0], (CATS, CATS, "entailment")])


def test_sweep_agrees_with_evaluation_at_each_threshold():
    result = sweep(RECOGNIZER, ROWS, thresholds=3)
    (curve,) = result.curves.values()
    assert (curve[0].pass_rate, curve[0].flag_rate) == (1, 0)
    for point in curve[1:]:
        expected = evaluate_at(RECOGNIZER, ROWS, point)
        assert point[2:] == (expected.pass_rate, expected.flag_rate, expected.balanced_accuracy)
    line = result.plot(Figure().subplots()).lines[1]
    assert line.get_xydata().tolist() == [[100 * x.flag_rate, 100 * x.pass_rate] for x in curve]


def test_report_shows_wrong_claims(show, evaluation):
    page = show(report(evaluation, RECOGNIZER))
    assert page.locator(".tile b").all_inner_texts()[:3] == ["50.0%", "66.7%", "33.3%"]
    flagged, passed = page.locator(".wrong-claim dd:first-of-type").all_text_contents()
    assert (flagged, passed) == ("象も<b>空</b>へ飛ぶ。", CATS)
    assert "Error:" in page.locator(".pair").last.inner_text()


def test_commands_read_records(awase):
    Path("rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in ROWS[:4]))
    status, output, _ = awase("evaluate", "rows.jsonl", "--system", "overlap", "--json")
    assert (status, json.loads(output)["balanced_accuracy"]) == (0, pytest.approx(5 / 6))
    status, output, _ = awase("sweep", "rows.jsonl", "--system", "overlap", "-o", "plot.svg")
    assert (status, output.splitlines()[0]) == (0, "4 records from 2 sources scored")
    assert Path("plot.csv").read_text().startswith("cosine,threshold,pass_rate,flag_rate,balanced_accuracy\n")

"""Formatting of evaluations for the terminal."""

from knowledge.utils.terminal_text import format_table, to_single_line
from recognizer.cli.terminal import format_count
from recognizer.scoring import Comparison, Evaluation, Interval, RecordEvaluation
from recognizer.scoring.confusion import METRIC_NAMES

DIFFERENCE_HEADER = ("Difference", "95% interval", "p")
_MAX_CATEGORIES = 40


def format_scoresheet(evaluation: Evaluation) -> str:
    """Return the tables of `awase evaluate`, in percent."""
    parts = [
        _format_counts(evaluation),
        format_headline(evaluation),
        "" if isinstance(evaluation, RecordEvaluation) else _format_label_table(evaluation),
        _format_confusion(evaluation),
        _format_category_table(evaluation),
        f"Signature: {to_single_line(evaluation.signature)}",
    ]
    return "\n\n".join(filter(None, parts))


def format_percent(ratio: float | None) -> str:
    """Return `ratio` as a percentage with one decimal place, or a dash for None."""
    return "-" if ratio is None else f"{100 * ratio:.1f}"


def format_interval(interval: Interval) -> str:
    """Return the bounds of `interval` in percent."""
    return f"{format_percent(interval.low)} to {format_percent(interval.high)}"


def format_difference(comparison: Comparison) -> list[str]:
    """Return the cells under `DIFFERENCE_HEADER`."""
    p_value = "<0.001" if comparison.p_value < 0.001 else f"{comparison.p_value:.3f}"
    return [f"{100 * comparison.difference:+.1f}", format_interval(comparison.interval), p_value]


def format_item_count(evaluation: Evaluation) -> str:
    """Return the number of scored rows, as in `30 pairs` or `30 records from 12 sources`."""
    if isinstance(evaluation, RecordEvaluation):
        source_count = format_count(evaluation.source_count, "source")
        return f"{format_count(len(evaluation.items), 'record')} from {source_count}"
    return format_count(len(evaluation.items), "pair")


def _format_counts(evaluation: Evaluation) -> str:
    parts = [f"{format_item_count(evaluation)} scored"]
    error_count = evaluation.error_count if isinstance(evaluation, RecordEvaluation) else 0
    if error_count:
        parts.append(f"{format_count(error_count, 'error')} counted as wrong")
    if evaluation.unlabelled:
        parts.append(f"{evaluation.unlabelled:,} without a label left out")
    if bad_row_count := len(evaluation.failures) - error_count:
        parts.append(f"{format_count(bad_row_count, 'bad row')} left out")
    return "; ".join(parts)


def format_headline(evaluation: Evaluation) -> str:
    """Return the table of overall scores, with their intervals."""
    rows = [["", "%", "95% interval"]]
    rates = evaluation.confusion.get_rate_metrics() if isinstance(evaluation, RecordEvaluation) else {}
    for metric in (*rates, *evaluation.metrics):
        interval = format_interval(evaluation.interval(metric))
        rows.append([METRIC_NAMES[metric], format_percent(getattr(evaluation, metric)), interval])
    if isinstance(evaluation, RecordEvaluation):
        rows.append(["ROC AUC", format_percent(evaluation.roc_auc), ""])
    elif evaluation.false_entailment_rate is not None:
        rows.append(
            ["Non-entailing pairs called entailment", format_percent(evaluation.false_entailment_rate), ""]
        )
    if ranking := evaluation.ranking:
        rows.append([f"Top-1 in {format_count(ranking.groups, 'group')}", format_percent(ranking.top1), ""])
        rows.append(["Mean reciprocal rank", format_percent(ranking.mean_reciprocal_rank), ""])
    return format_table(rows)


def _format_label_table(evaluation: Evaluation) -> str:
    rows = [
        [
            label,
            format_percent(scores.precision),
            format_percent(scores.recall),
            format_percent(scores.f1),
            f"{scores.support:,}",
        ]
        for label, scores in evaluation.per_label.items()
    ]
    return format_table([["Label", "Precision", "Recall", "F1", "Pairs"], *rows])


def _format_confusion(evaluation: Evaluation) -> str:
    rows = [[label, *row] for label, row in zip(evaluation.labels, evaluation.confusion.matrix, strict=True)]
    return format_table([["Gold \\ answer", *evaluation.labels], *rows])


def _format_category_table(evaluation: Evaluation) -> str:
    rows = [
        [name, format_percent(counts.accuracy), format_percent(counts.macro_f1), f"{counts.total:,}"]
        for name, counts in evaluation.per_category.items()
    ]
    if not rows:
        return ""
    row_name = "Records" if isinstance(evaluation, RecordEvaluation) else "Pairs"
    text = format_table([["Category", "Accuracy", "Macro-F1", row_name], *rows[:_MAX_CATEGORIES]])
    hidden_count = len(rows) - _MAX_CATEGORIES
    return f"{text}\nand {hidden_count} more, which --json lists" if hidden_count > 0 else text

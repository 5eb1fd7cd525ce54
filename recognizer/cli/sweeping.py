"""The implementation of `awase sweep`."""

from argparse import Namespace
from pathlib import Path

from knowledge.errors import InputError
from knowledge.utils.terminal_text import format_table, to_single_line
from recognizer import Recognizer
from recognizer.cli.loading import (
    RowErrorReporter,
    detect_input_language,
    get_recognizer_parameters,
    read_input_rows_or_records,
    replace_split,
)
from recognizer.cli.overwriting import check_output
from recognizer.cli.scoresheet import format_headline, format_item_count, format_percent
from recognizer.cli.terminal import print_message, to_json
from recognizer.experiments import Sweep, evaluate_at, sweep
from recognizer.experiments.plots import get_image_format
from recognizer.scoring import Evaluation, RecordEvaluation
from recognizer.scoring.confusion import METRIC_NAMES


def run_sweep(args: Namespace) -> int:
    """Sweep the file that `args` name, write the plots, and return the exit status."""
    report_file = args.report_on or (args.report_split and args.file)
    if report_file and not args.report_on and not args.split:
        raise InputError("--report-split of the same file needs --split, for the pairs to choose on")
    for path in args.output:
        get_image_format(path)
    outputs = [*args.output, str(Path(args.output[0]).with_suffix(".csv"))]
    for path in outputs:
        check_output(
            path, args, [args.file, report_file], kind="plot" if path in args.output else "sweep table"
        )
    held_out = (
        list(read_input_rows_or_records(report_file, replace_split(args, args.report_split)))
        if report_file
        else None
    )
    rows, language = detect_input_language(read_input_rows_or_records(args.file, args), args)
    recognizer = Recognizer.load(args.model, **get_recognizer_parameters(args, lang=language))
    result = sweep(recognizer, rows, cosines=args.cosines, thresholds=args.thresholds, names=args.labels)
    metric = args.metric or result.metrics[-1]
    best = result.best(metric)
    name = Path(args.model).name if args.model else recognizer.system
    for path in outputs:
        result.save(path, title=to_single_line(f"{name} on {Path(args.file).name}"))
    print_message(f"wrote {', '.join(outputs)}")
    report = None if held_out is None else evaluate_at(recognizer, held_out, best, names=args.labels)
    print(
        _format_json(result, metric, report)
        if args.json
        else _format_text(result, metric, report, report_file),
        flush=True,
    )
    row_errors = RowErrorReporter()
    row_errors.add_rows(args.file, result.evaluation.failures)
    row_errors.add_rows(report_file, report.failures if report else ())
    return row_errors.print_summary()


def _format_json(result: Sweep, metric: str, report: Evaluation | None) -> str:
    evaluation = result.evaluation
    summary: dict[str, object] = {"pairs": len(evaluation.items)}
    if isinstance(evaluation, RecordEvaluation):
        summary = {"records": len(evaluation.items), "roc_auc": evaluation.roc_auc}
    summary |= {
        "best": result.best(metric)._asdict(),
        "report": report and report.to_dict(),
        "signature": evaluation.signature,
    }
    return to_json(summary, indent=2)


def _format_text(result: Sweep, metric: str, report: Evaluation | None, report_file: str) -> str:
    best = result.best(metric)
    header = ["Cosine", "Best threshold", *(METRIC_NAMES[name] for name in best._fields[2:])]
    rows = [
        [f"{cosine:g}", f"{threshold:g}", *map(format_percent, scores)]
        for cosine, threshold, *scores in (result.best(metric, cosine) for cosine in result.curves)
    ]
    scope = "" if isinstance(result.evaluation, RecordEvaluation) else ", as entailment against the rest"
    is_cosine_relevant = list(result.curves) != [result.own_cosine]
    cosine_option = f"--set cosine={best.cosine:g} " if is_cosine_relevant else ""
    parts = [
        f"{format_item_count(result.evaluation)} scored{scope}",
        format_table([header, *rows]),
        f"Best {METRIC_NAMES[metric]}: {cosine_option}--threshold {best.threshold:g}",
    ]
    if report:
        heading = f"At that point, on {format_item_count(report)} of {report_file}"
        parts += [to_single_line(heading), format_headline(report)]
    return "\n\n".join([*parts, f"Signature: {to_single_line((report or result.evaluation).signature)}"])

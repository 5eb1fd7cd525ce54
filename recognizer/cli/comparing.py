"""The implementation of `awase compare`."""

from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from knowledge.utils.terminal_text import format_table, to_single_line
from recognizer import Recognizer
from recognizer.cli.loading import (
    RowErrorReporter,
    create_experiment,
    detect_input_language,
    get_recognizer_parameters,
    read_input_rows_or_records,
)
from recognizer.cli.scoresheet import DIFFERENCE_HEADER, format_difference, format_item_count, format_percent
from recognizer.cli.terminal import to_json
from recognizer.experiments import Contrast, compare
from recognizer.experiments.variants import create_untrained
from recognizer.scoring import evaluate
from recognizer.scoring.confusion import METRIC_NAMES


def run_comparison(args: Namespace) -> int:
    """Compare the two systems that `args` name, and return the exit status."""
    row_errors, names = RowErrorReporter(), (args.first, args.second)
    if args.folds or args.train or args.train_split:
        experiment, language = create_experiment(args, row_errors)
        first, second = experiment.run(
            *(create_untrained(_create_recognizer(name, args, language)) for name in names)
        )
    else:
        stream, language = detect_input_language(read_input_rows_or_records(args.file, args), args)
        rows, recognizers = list(stream), [_create_recognizer(name, args, language) for name in names]
        for recognizer in recognizers:
            recognizer.labels()  # Raises for an untrained system before the other one is evaluated.
        first, second = (evaluate(recognizer, rows, names=args.labels) for recognizer in recognizers)
    contrast = compare(first, second)
    if args.json:
        differences = {metric: asdict(change) for metric, change in contrast.differences.items()}
        sides = {"first": contrast.first.to_dict(), "second": contrast.second.to_dict()}
        print(to_json(sides | {"differences": differences}, indent=2), flush=True)
    else:
        print(_format_text(contrast, *names), flush=True)
    row_errors.add_rows(args.file, dict.fromkeys(first.failures + second.failures))
    return row_errors.print_summary()


def _create_recognizer(name: str, args: Namespace, language: str | None) -> Recognizer:
    parameters = get_recognizer_parameters(args, lang=language)
    is_file = Path(name).is_file() or Path(name).suffix or Path(name).name != name
    return Recognizer.load(name, **parameters) if is_file else Recognizer(name, **parameters)


def _format_text(contrast: Contrast, *names: str) -> str:
    sides = (contrast.first, contrast.second)
    rows = [
        [
            METRIC_NAMES[metric],
            *(format_percent(getattr(side, metric)) for side in sides),
            *format_difference(change),
        ]
        for metric, change in contrast.differences.items()
    ]
    scored = f"{format_item_count(contrast.first)} scored as {', '.join(contrast.first.labels)}"
    signatures = (
        to_single_line(f"{name}: {side.signature}") for name, side in zip(names, sides, strict=True)
    )
    return "\n\n".join(
        [
            to_single_line(scored),
            format_table([["", *names, *DIFFERENCE_HEADER], *rows]),
            "\n".join(signatures),
        ]
    )

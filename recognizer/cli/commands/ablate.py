"""Train a system again without each feature group, stage and resource, and show what each adds."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from knowledge.utils.terminal_text import format_table, to_single_line
from recognizer.cli import options
from recognizer.cli.terminal import format_count, to_json

if TYPE_CHECKING:
    from recognizer.experiments import Ablation


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="labelled pairs; - for standard input")
    parser.add_argument(
        "--only",
        metavar="NAME,...",
        type=options.parse_names,
        action="extend",
        default=[],
        help="the parts to remove, by name or by kind: group, stage, resource, solver (default: all)",
    )
    options.add_metric_option(parser, "accuracy", "macro_f1", "two_way_macro_f1")
    options.add_json_option(parser)
    options.add_labels_option(parser)
    options.add_experiment_options(parser)
    options.add_recognizer_options(parser, model=False)
    options.add_file_options(parser)
    options.add_job_options(parser)


def run(args: Namespace) -> int:
    from recognizer import Recognizer
    from recognizer.cli.loading import RowErrorReporter, create_experiment, get_recognizer_parameters
    from recognizer.experiments import ablate

    row_errors = RowErrorReporter()
    experiment, language = create_experiment(args, row_errors)
    recognizer = Recognizer(**get_recognizer_parameters(args, lang=language))
    ablation = ablate(recognizer, experiment, only=args.only, metric=args.metric)
    print(
        to_json(ablation.to_dict(), indent=2) if args.json else _format_text(ablation, args.metric),
        flush=True,
    )
    row_errors.add_rows(args.file, ablation.whole.failures)
    return row_errors.print_summary()


def _format_text(ablation: Ablation, metric: str) -> str:
    from recognizer.cli.scoresheet import DIFFERENCE_HEADER, format_difference, format_percent
    from recognizer.scoring.confusion import METRIC_NAMES

    whole = ablation.whole
    rows = [
        ["Without", METRIC_NAMES[metric], *DIFFERENCE_HEADER],
        ["(nothing)", format_percent(getattr(whole, metric)), "", "", ""],
        *(
            [f"{kind} {name}", format_percent(getattr(evaluation, metric)), *format_difference(change)]
            for kind, name, evaluation, change in ablation.removals
        ),
    ]
    scored = f"{format_count(len(whole.items), 'pair')} scored"
    return f"{scored}\n\n{format_table(rows)}\n\nSignature: {to_single_line(whole.signature)}"

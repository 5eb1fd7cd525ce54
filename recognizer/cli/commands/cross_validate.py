"""Train and score a system in folds that keep each premise and group together."""

from argparse import ArgumentParser, Namespace

from recognizer.cli import options
from recognizer.cli.terminal import to_json


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="labelled pairs; - for standard input")
    options.add_json_option(parser)
    options.add_labels_option(parser)
    options.add_experiment_options(parser)
    options.add_recognizer_options(parser, model=False)
    options.add_file_options(parser)
    options.add_job_options(parser)


def run(args: Namespace) -> int:
    from recognizer import Recognizer
    from recognizer.cli.loading import RowErrorReporter, create_experiment, get_recognizer_parameters
    from recognizer.cli.scoresheet import format_scoresheet

    row_errors = RowErrorReporter()
    experiment, language = create_experiment(args, row_errors)
    (evaluation,) = experiment.run(Recognizer(**get_recognizer_parameters(args, lang=language)))
    print(to_json(evaluation.to_dict(), indent=2) if args.json else format_scoresheet(evaluation), flush=True)
    row_errors.add_rows(args.file, evaluation.failures)
    return row_errors.print_summary()

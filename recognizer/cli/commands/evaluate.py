"""Score a recognizer on labelled pairs, or on labelled texts with their sources."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from recognizer.cli import options
from recognizer.cli.terminal import to_json


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="labelled pairs, or rows of source, text and label; - for standard input"
    )
    options.add_explanation_options(parser)
    options.add_labels_option(parser)
    options.add_recognizer_options(parser)
    options.add_file_options(parser, records=True)
    options.add_job_options(parser)


def run(args: Namespace) -> int:
    from knowledge.utils.output_files import write_atomically
    from recognizer.cli.loading import (
        RowErrorReporter,
        detect_input_language,
        load_recognizer,
        read_input_rows_or_records,
    )
    from recognizer.cli.overwriting import check_output
    from recognizer.cli.scoresheet import format_scoresheet
    from recognizer.pages.report import report
    from recognizer.scoring import evaluate

    if args.html:
        check_output(args.html, args, [args.file], kind="page")
    rows, language = detect_input_language(read_input_rows_or_records(args.file, args), args)
    recognizer = load_recognizer(args, lang=language)
    evaluation = evaluate(recognizer, rows, names=args.labels)
    print(to_json(evaluation.to_dict(), indent=2) if args.json else format_scoresheet(evaluation), flush=True)
    if args.html:
        title = "Evaluation" if args.file == "-" else f"Evaluation of {Path(args.file).name}"
        with write_atomically(args.html) as page:
            page.write(report(evaluation, recognizer, title=title, language=args.explain_in))
    row_errors = RowErrorReporter()
    row_errors.add_rows(args.file, evaluation.failures)
    return row_errors.print_summary()

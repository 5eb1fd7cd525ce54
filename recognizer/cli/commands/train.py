"""Train a system on labelled pairs, and save it as a model file."""

from argparse import ArgumentParser, Namespace
from collections import Counter

from recognizer.cli import options
from recognizer.cli.terminal import format_count, print_message


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", nargs="+", help="labelled pairs; - for standard input")
    parser.add_argument("-o", "--output", metavar="MODEL", required=True, help="the model file to write")
    options.add_labels_option(parser)
    options.add_force_option(parser)
    options.add_recognizer_options(parser, model=False)
    options.add_file_options(parser)
    options.add_job_options(parser)


def run(args: Namespace) -> int:
    from recognizer import Recognizer
    from recognizer.cli.loading import (
        RowErrorReporter,
        get_recognizer_parameters,
        read_labelled_examples,
    )
    from recognizer.cli.overwriting import check_output

    check_output(args.output, args, args.files, kind="model")
    row_errors = RowErrorReporter()
    examples, language = read_labelled_examples(args.files, args, row_errors)
    labels = [str(example.label) for example in examples]
    recognizer = Recognizer(**get_recognizer_parameters(args, lang=language))
    recognizer.fit(examples, labels).save(args.output)
    label_counts = ", ".join(f"{label} {count:,}" for label, count in Counter(labels).most_common())
    print_message(f"trained on {format_count(len(examples), 'pair')} ({label_counts}); wrote {args.output}")
    return row_errors.print_summary()

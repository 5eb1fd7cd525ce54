"""Judge every pair of a file, and write one result for each, in order."""

from argparse import ArgumentParser, Namespace

from recognizer.cli import options


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="pairs as JSON Lines, CSV, TSV, xlsx or XML; - for standard input")
    add(
        "--multi-class",
        choices=("FBCI", "FBCIR"),
        help="answer in these RITE labels, by judging both directions with a three-way model",
    )
    options.add_output_options(parser, "rite")
    options.add_force_option(parser)
    options.add_recognizer_options(parser)
    options.add_file_options(parser)
    options.add_job_options(parser)


def run(args: Namespace) -> int:
    from recognizer.cli.predicting import predict_file

    return predict_file(args)

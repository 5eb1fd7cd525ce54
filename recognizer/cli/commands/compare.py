"""Score two systems on the same pairs, and test whether they differ.

Each is a model file or a system's name. They judge as they are, unless --folds or --train is given:
then both are trained afresh.
"""

from argparse import ArgumentParser, Namespace

from recognizer.cli import options


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "file", metavar="FILE", help="labelled pairs, or rows of source, text and label; - for standard input"
    )
    add("first", metavar="FIRST", help="a model file, or a system such as default or tkddi")
    add("second", metavar="SECOND", help="the one to compare it with")
    options.add_json_option(parser)
    options.add_labels_option(parser)
    options.add_experiment_options(parser)
    options.add_recognizer_options(parser, model=False, system=False)
    options.add_file_options(parser, records=True)
    options.add_job_options(parser)


def run(args: Namespace) -> int:
    from recognizer.cli.comparing import run_comparison

    return run_comparison(args)

"""Plot the scores of labelled pairs, or of texts with their sources, against the entailment threshold."""

from argparse import ArgumentParser, Namespace

from recognizer.cli import options


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "file", metavar="FILE", help="labelled pairs, or rows of source, text and label; - for standard input"
    )
    add(
        "-o",
        "--output",
        metavar="PLOT",
        action="append",
        required=True,
        help="a .png, .svg or .pdf file; repeatable. The numbers go beside the first, as .csv",
    )
    add(
        "--cosines",
        metavar="C,...",
        type=options.parse_probabilities,
        help="(default: 0.6,0.7,0.8,0.9,1 for pairs; the model's own for texts)",
    )
    add("--thresholds", metavar="N", type=int, default=101, help="how many, from 0 to 1 (default: 101)")
    add(
        "--metric",
        choices=("accuracy", "macro_f1", "balanced_accuracy"),
        help="selects the best point (default: macro_f1 for pairs, balanced_accuracy for texts)",
    )
    add("--report-on", metavar="FILE", help="also score this file at the best point")
    add("--report-split", metavar="NAME", help="also score this split of --report-on, or of FILE itself")
    options.add_json_option(parser)
    options.add_labels_option(parser)
    options.add_force_option(parser)
    options.add_recognizer_options(parser)
    options.add_file_options(parser, records=True)
    options.add_job_options(parser)


def run(args: Namespace) -> int:
    from recognizer.cli.sweeping import run_sweep

    return run_sweep(args)

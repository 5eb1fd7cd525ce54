"""Check a text against its sources, claim by claim."""

from argparse import ArgumentParser, Namespace

from recognizer.cli import options


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    parser.usage = "%(prog)s [options] SOURCE... TEXT_FILE\n       %(prog)s [options] --batch FILE"
    add(
        "files",
        metavar="FILE",
        nargs="*",
        help="the sources (PDF, Word, Excel, HTML, Markdown, text, or directories of them), then the text; "
        "- for standard input",
    )
    add("--question", metavar="TEXT", help="the question that the text answers; it is never evidence")
    add(
        "--batch",
        metavar="FILE",
        help="a data file with a source, a text and optionally a question in each row",
    )
    add("--strict", action="store_true", help="exit with 1 unless every claim is supported")
    add("--statements-only", action="store_true", help="also skip code blocks")
    options.add_explanation_options(parser)
    options.add_output_options(parser)
    options.add_recognizer_options(parser)
    options.add_file_options(parser, pairs=False, records=True)
    options.add_job_options(parser)


def run(args: Namespace) -> int:
    from recognizer.cli.verifying import verify_batch, verify_files

    return verify_batch(args) if args.batch else verify_files(args)

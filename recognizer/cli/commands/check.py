"""Judge one pair, and show the reasons and the alignment."""

from argparse import ArgumentParser, Namespace

from knowledge.utils.terminal_text import escape_control_characters
from recognizer.cli import options
from recognizer.cli.terminal import should_use_colour, to_json


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("premise", metavar="PREMISE", help="the text that is taken to be true")
    parser.add_argument("hypothesis", metavar="HYPOTHESIS", help="the text that may follow from it")
    options.add_explanation_options(parser)
    options.add_recognizer_options(parser)


def run(args: Namespace) -> int:
    from knowledge.utils.output_files import write_atomically
    from recognizer.cli.loading import load_recognizer
    from recognizer.cli.overwriting import check_output

    if args.html:
        check_output(args.html, args, kind="page")
    verdict = load_recognizer(args, progress=False).judge(args.premise, args.hypothesis)
    if args.html:
        with write_atomically(args.html) as page:
            page.write(verdict.to_html(language=args.explain_in))
    if args.json:
        print(to_json(verdict.to_dict(language=args.explain_in), indent=2))
    elif should_use_colour(args.premise, args.hypothesis):
        print(verdict.to_text(language=args.explain_in, colour=True))
    else:
        print(escape_control_characters(verdict.to_text(language=args.explain_in)))
    return 0

"""Learn link weights from annotated links, for `--system bcmi --set weights=FILE`."""

from argparse import ArgumentParser, Namespace

from knowledge.utils.languages import LANGUAGES
from recognizer.cli.options import add_force_option
from recognizer.cli.terminal import format_count, print_message


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", metavar="FILE", nargs="+", help="pairs with their links, as JSON Lines")
    add("-o", "--output", metavar="WEIGHTS", required=True, help="the file of weights to write")
    add("--lang", choices=LANGUAGES, help="the language (default: decided from the script)")
    add("--encoding", metavar="NAME", help="the files' encoding (default: detected)")
    add("--epochs", metavar="N", type=int, default=8, help="passes over the pairs (default: 8)")
    add("--folds", metavar="N", type=int, help="also print the link F1 of an N-fold cross-validation")
    add_force_option(parser)


def run(args: Namespace) -> int:
    from alignment.learned import cross_validate, read_annotations, train_aligner
    from knowledge.utils.output_files import write_atomically
    from recognizer.cli.overwriting import check_output

    check_output(args.output, args, args.files, kind="weights")
    annotations = [annotation for path in args.files for annotation in read_annotations(path, args.encoding)]
    if args.folds is not None:
        result = cross_validate(annotations, lang=args.lang, epochs=args.epochs, folds=args.folds)
        rows = {
            "identical words": result.baseline,
            "trained": result.links,
            "negative links": result.negative,
        }
        print(f"{'':15}  precision  recall     F1")
        for name, counts in rows.items():
            if counts.gold:
                print(f"{name:15}  {counts.precision:9.3f}  {counts.recall:6.3f}  {counts.f1:5.3f}")
    weights = train_aligner(annotations, lang=args.lang, epochs=args.epochs)
    with write_atomically(args.output) as stream:
        stream.write(weights.to_json())
    print_message(f"trained on {format_count(len(annotations), 'pair')}; wrote {args.output}")
    return 0

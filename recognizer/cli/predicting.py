"""Implementation of `awase predict`."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial

from knowledge.errors import AwaseError
from recognizer.cli.batch_run import BatchRun, check_batch_output
from recognizer.cli.formats import OutputFormat, Result, RiteFormat, create_format
from recognizer.cli.loading import (
    detect_input_language,
    load_recognizer,
    read_input_rows,
    spool_input,
    start_local_workers,
)
from recognizer.datasets import BadRow, Example
from recognizer.labels import is_rite_multi_class
from recognizer.scoring import BothWays
from recognizer.scoring.deciders import Decider


def predict_file(args: Namespace) -> int:
    """Judge every pair of `args.file`, and return the exit status."""
    check_batch_output(args, args.file, "predictions")
    with spool_input(args.file) as path:
        start_local_workers(args)
        rows, language = detect_input_language(read_input_rows(path, args), args)
        predictor = load_recognizer(args, lang=language, progress=False)
        decider: Decider = (
            BothWays(predictor, reverse="R" in args.multi_class) if args.multi_class else predictor
        )
        labels = decider.labels()
        output_format: OutputFormat
        if args.format == "rite":
            rows = map(_validate_rite_id, rows)
            output_format = RiteFormat(
                () if is_rite_multi_class(labels) else predictor.get_pipeline().entailing_labels
            )
        else:
            output_format = create_format(
                args, {f"probability_{x}": partial(_get_probability, x) for x in labels}
            )
        summary = BatchRun[Example](
            args,
            args.file,
            path,
            rows,
            lambda: sum(1 for _ in read_input_rows(path, args)),
            partial(_decide_pairs, decider),
            decider.get_signature(),
            output_format,
        ).write_results()
    return 1 if summary["errors"] else 0


def _decide_pairs(decider: Decider, examples: Iterator[Example]) -> Iterator[Result | AwaseError]:
    for decision in decider.decide(examples):
        if isinstance(decision, AwaseError):
            yield decision
        else:
            yield {"label": decision.label, "probabilities": dict(decision.probabilities)}


def _get_probability(label: str, result: Result) -> object:
    return result["probabilities"][label]


def _validate_rite_id(row: Example | BadRow) -> Example | BadRow:
    if isinstance(row, Example) and len(str(row.id).split()) != 1:
        return BadRow(row.id, row.line, f"the id {row.id!r} has a space, which a run file cannot hold")
    return row

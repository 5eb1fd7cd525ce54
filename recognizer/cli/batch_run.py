"""The loop that `predict` and `verify --batch` share: rows stream in, and one result for each streams out."""

import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, nullcontext
from dataclasses import dataclass
from itertools import tee

from tqdm import tqdm

from knowledge.errors import AwaseError, InputError
from knowledge.utils.output_files import is_stream, write_atomically
from recognizer.cli.formats import OutputFormat, Result, TableFormat, get_format_name
from recognizer.cli.loading import RowErrorReporter
from recognizer.cli.overwriting import OutputKind, check_output
from recognizer.cli.resumable_output import ResumableOutput, compute_digest
from recognizer.cli.terminal import format_count, print_message, should_show_progress
from recognizer.datasets import BadRow, Example, Record

# Arguments that do not affect the results, or whose files are compared by content.
_IGNORED_ARGUMENTS = frozenset(
    (
        "run",
        "file",
        "batch",
        "model",
        "dictionary",
        "output",
        "resume",
        "force",
        "jobs",
        "scheduler",
        "strict",
        "json",
    )
)


@dataclass
class BatchRun[Row: Example | Record]:
    """One run over a data file.

    Attributes:
        args: The command's arguments.
        input_name: The input path as the user gave it.
        input_path: A regular file with the content of the input.
        rows: The rows of the input.
        count_rows: Reads the input again and returns its row count, for the progress bar.
        compute_results: Maps valid rows to a result without `id`, or an error, for each.
        signature: The signature of the recognizer.
        output_format: The format of the output.
    """

    args: Namespace
    input_name: str
    input_path: str
    rows: Iterator[Row | BadRow]
    count_rows: Callable[[], int]
    compute_results: Callable[[Iterator[Row]], Iterable[Result | AwaseError]]
    signature: str
    output_format: OutputFormat

    def __post_init__(self) -> None:
        self._row_errors = RowErrorReporter()
        self._summary = Counter[str]()

    def write_results(self) -> Counter[str]:
        """Write the results, and return the counts of `rows`, `errors` and `unsupported` texts."""
        if _has_output_file(self.args):
            self._write_file()
        else:
            path = None if self.args.output == "-" else self.args.output
            destination = write_atomically(path, self.output_format.mode) if path else nullcontext(sys.stdout)
            with destination as stream, closing(self._generate_results()) as results:
                self.output_format.write_results(results, stream)
        self._row_errors.print_summary()
        return self._summary

    def _write_file(self) -> None:
        output = ResumableOutput(self.args.output, self._get_settings())
        with output.acquire_lock():
            if self.args.resume and (summary := output.get_complete_summary()) is not None:
                self._summary.update(summary)
                errors = format_count(self._summary["errors"], "error")
                print_message(f"{self.args.output} is already complete, with {errors}")
                return
            if self.args.resume:
                self._skip_finished_rows(output)
            elif not self.args.force:
                output.check_no_partial_results()
            if isinstance(self.output_format, TableFormat) and not self.args.force:
                output.check_unedited()
            with closing(self._generate_results()) as results:
                output.write_results(results, self.output_format, self._summary)

    def _skip_finished_rows(self, output: ResumableOutput) -> None:
        for line_number, result in enumerate(output.read_partial_results(), 1):
            row = next(self.rows, None)
            if row is None or row.id != result.get("id") or not result.keys() & {"label", "error"}:
                raise output.create_damage_error(line_number)
            self._count_result(row, result)
        if row_count := self._summary["rows"]:
            print_message(f"keeping {format_count(row_count, 'row')} of the earlier run")

    def _generate_results(self) -> Generator[Result]:
        # Results on the same terminal show the progress themselves.
        shows_progress = should_show_progress() and (_has_output_file(self.args) or not sys.stdout.isatty())
        total = self.count_rows() if shows_progress else None
        rows, upcoming_rows = tee(self.rows)
        outcomes = iter(self.compute_results(row for row in upcoming_rows if not isinstance(row, BadRow)))
        initial = self._summary["rows"]
        with tqdm(rows, total=total, initial=initial, unit=" rows", disable=not shows_progress) as progress:
            for row in progress:
                if isinstance(row, BadRow):
                    result = row.to_dict()
                elif isinstance(outcome := next(outcomes), AwaseError):
                    result = BadRow(row.id, row.line, str(outcome)).to_dict()
                else:
                    result = {"id": row.id, **outcome}
                self._count_result(row, result)
                yield result
        next(outcomes, None)  # Exhausts the iterator, which releases the workers.

    def _count_result(self, row: Row | BadRow, result: Result) -> None:
        self._summary["rows"] += 1
        self._summary["unsupported"] += result.get("score", 1) < 1
        if "error" in result:
            self._summary["errors"] += 1
            self._row_errors.add_row(self.input_name, BadRow(row.id, row.line, result["error"]))

    def _get_settings(self) -> dict[str, object]:
        arguments = {name: value for name, value in vars(self.args).items() if name not in _IGNORED_ARGUMENTS}
        arguments["format"] = get_format_name(self.args)
        files = [self.args.model, *self.args.dictionary, *(value for _, value in self.args.settings)]
        return {
            "input file": compute_digest(self.input_path),
            "model or setting": [
                self.signature,
                repr(sorted(arguments.items())),
                *(compute_digest(path) for path in files if isinstance(path, str)),
            ],
        }


def check_batch_output(args: Namespace, input_name: str, kind: OutputKind) -> None:
    """Validate the output options before any work is done. Raises `InputError` if they are invalid."""
    get_format_name(args)
    if _has_output_file(args):
        check_output(args.output, args, [input_name], kind=kind)
        check_output(
            f"{args.output}.partial", Namespace(**vars(args) | {"force": True}), [input_name], kind=kind
        )
    elif args.resume:
        raise InputError("--resume requires an output file; add -o")


def _has_output_file(args: Namespace) -> bool:
    return args.output not in (None, "-") and not is_stream(args.output)

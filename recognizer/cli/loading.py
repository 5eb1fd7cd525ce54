"""Loading of the rows and the recognizer that the shared options specify."""

import shutil
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from knowledge.errors import InputError
from knowledge.utils.defaults import DEFAULT_FOLD_COUNT
from knowledge.utils.languages import LANGUAGES
from knowledge.utils.output_files import is_stream
from recognizer.cli.options import PAIR_ROLES, RECORD_ROLES, SHARED_ROLES
from recognizer.cli.terminal import format_count, print_message, should_show_progress
from recognizer.datasets import BadRow, Example, MissingColumnError, Record, read_records, read_rows
from recognizer.labels import create_no_labels_error, merge_schemes, rename_label
from recognizer.parallel import start_workers

if TYPE_CHECKING:
    from recognizer.experiments import Experiment
    from recognizer.predictor import Predictor

_LANGUAGE_SAMPLE_ROWS = 500
_MIN_SECOND_LANGUAGE_RATIO = 0.1
_MAX_REPORTED_ERRORS = 20


def read_input_rows(path: str, args: Namespace) -> Iterator[Example | BadRow]:
    """Stream the premise-hypothesis rows of a data file. The path `-` is standard input."""
    columns = get_column_names(args, PAIR_ROLES)
    with spool_input(path) as file:
        yield from read_rows(
            file, encoding=args.encoding, split=args.split, columns=columns, language=args.lang
        )


def read_input_records(path: str, args: Namespace) -> Iterator[Record | BadRow]:
    """Stream the source-text rows of a data file. The path `-` is standard input."""
    columns = get_column_names(args, RECORD_ROLES)
    with spool_input(path) as file:
        yield from read_records(file, encoding=args.encoding, split=args.split, columns=columns)


def read_input_rows_or_records(path: str, args: Namespace) -> Iterator[Example | Record | BadRow]:
    """Stream a data file as `Example` rows if it has their columns, and as `Record` rows otherwise."""
    with spool_input(path) as file:
        if any(getattr(args, f"{role}_column", None) for role in RECORD_ROLES):
            yield from read_input_records(file, args)
            return
        try:
            yield from read_input_rows(file, args)
        except MissingColumnError as pair_error:  # It is raised before the first row.
            try:
                yield from read_input_records(file, args)
            except MissingColumnError:
                raise pair_error from None


def get_column_names(args: Namespace, roles: Iterable[str]) -> dict[str, str]:
    """Return the values of the `--ROLE-column` options, for `roles` and the shared roles."""
    return {role: name for role in (*roles, *SHARED_ROLES) if (name := getattr(args, f"{role}_column", None))}


def detect_input_language[Row](rows: Iterable[Row], args: Namespace) -> tuple[Iterator[Row], str | None]:
    """Return `rows` and their language: `--lang`, or else that of the first rows.

    The language is None, so that each row is detected separately, if the first rows mix languages.
    """
    from alignment.text.language_detection import detect_language, detect_script

    rows = iter(rows)
    head = list(islice(rows, _LANGUAGE_SAMPLE_ROWS))
    pairs = [(row.premise, row.hypothesis) for row in head if isinstance(row, Example)]
    language = args.lang
    if language is None and pairs:
        scripts = Counter(x for pair in pairs if (x := detect_script(pair[0])) == detect_script(pair[1]))
        if sum(scripts[code] >= _MIN_SECOND_LANGUAGE_RATIO * len(pairs) for code in LANGUAGES) < 2:
            language = detect_language(chain.from_iterable(pairs))
    return chain(head, rows), language


def get_recognizer_parameters(args: Namespace, **overrides: Any) -> dict[str, Any]:
    """Return the recognizer parameters that were given. Omitted ones keep the model's values."""
    parameters = {
        "system": getattr(args, "system", None),
        "lang": args.lang,
        "threshold": args.threshold,
        "entailing_label": args.entailing_label,
        "dictionaries": tuple(args.dictionary) or None,
        "without": tuple(args.without) or None,
        "options": dict(args.settings) or None,
        "n_jobs": getattr(args, "jobs", None),
        "scheduler": getattr(args, "scheduler", None),
        "progress": should_show_progress(),
    }
    return {name: value for name, value in (parameters | overrides).items() if value is not None}


def load_recognizer(args: Namespace, **overrides: Any) -> Predictor:
    """Load the recognizer that the options specify."""
    from recognizer.predictor import Predictor

    return Predictor.load(args.model, **get_recognizer_parameters(args, **overrides))


def start_local_workers(args: Namespace) -> None:
    """Start the processes of `--jobs`, so that they import their modules while this one loads the model."""
    if args.jobs not in (None, 0, 1) and not args.scheduler:
        start_workers(args.jobs, _import_worker_modules)


def _import_worker_modules() -> None:
    from alignment.parsing.spacy_import import import_spacy_without_torch

    import_spacy_without_torch()
    import_module("recognizer.predictor")


class RowErrorReporter:
    """Prints the first bad rows on standard error, and counts all of them."""

    def __init__(self) -> None:
        self.count = 0

    def add_row(self, path: str, row: BadRow) -> None:
        self.count += 1
        if self.count <= _MAX_REPORTED_ERRORS:
            print_message(str(InputError(row.message, path, row.line)))

    def add_rows(self, path: str, rows: Iterable[BadRow]) -> None:
        for row in rows:
            self.add_row(path, row)

    def print_summary(self) -> int:
        """Print the error count, and return the exit status."""
        if self.count:
            more = (
                f"; the first {_MAX_REPORTED_ERRORS} are shown" if self.count > _MAX_REPORTED_ERRORS else ""
            )
            print_message(f"{format_count(self.count, 'row')} could not be used{more}")
        return 1 if self.count else 0


def read_labelled_examples(
    paths: Iterable[str], args: Namespace, row_errors: RowErrorReporter, *, for_training: bool = True
) -> tuple[list[Example], str | None]:
    """Return the labelled pairs of the files in one label scheme, and their language if they share one.

    With `for_training`, the rows of the test split are excluded unless `--split` selects them.
    """
    excluded_split = "test" if for_training and not args.split else ""
    files, languages = [], set()
    for path in paths:
        rows, language = detect_input_language(read_input_rows(path, args), args)
        examples, unlabelled_count, test_count = [], 0, 0
        for row in rows:
            if isinstance(row, BadRow):
                row_errors.add_row(path, row)
            elif row.split == excluded_split:
                test_count += 1
            elif row.label is None:
                unlabelled_count += 1
            elif message := _get_parse_error(row, language):
                row_errors.add_row(path, BadRow(row.id, row.line, message))
            else:
                examples.append(replace(row, label=rename_label(row.label, args.labels)))
        if test_count and not examples:
            raise InputError("every row is in the test split; add --split test to train on it", path)
        if test_count:
            print_message(f"{path}: {format_count(test_count, 'row')} of the test split left out")
        if not examples:
            raise create_no_labels_error(path)
        if unlabelled_count:
            print_message(f"{path}: {format_count(unlabelled_count, 'row')} without a label left out")
        files.append(examples)
        languages.add(language)
    labels = merge_schemes([[str(example.label) for example in examples] for examples in files])
    merged = [replace(example, label=label) for example, label in zip(chain(*files), labels, strict=True)]
    return merged, languages.pop() if len(languages) == 1 else None


def create_experiment(args: Namespace, row_errors: RowErrorReporter) -> tuple[Experiment, str | None]:
    """Return the cross-validation or train-test experiment that the options specify, and its language."""
    from recognizer.experiments import Experiment

    examples, language = read_labelled_examples([args.file], args, row_errors, for_training=False)
    if not (args.train or args.train_split):
        return Experiment(examples, folds=args.folds or DEFAULT_FOLD_COUNT, seed=args.seed), language
    if args.folds:
        raise InputError("give --folds or pairs to train on, not both")
    if not args.train and not args.split:
        raise InputError("--train-split of the same file needs --split, for the pairs to score")
    training_examples, training_language = read_labelled_examples(
        args.train or [args.file], replace_split(args, args.train_split), row_errors
    )
    return Experiment(training_examples, examples), language if language == training_language else None


def replace_split(args: Namespace, split: str | None) -> Namespace:
    """Return a copy of `args` with another value for `--split`."""
    return Namespace(**vars(args) | {"split": split})


def _get_parse_error(example: Example, language: str | None) -> str | None:
    """Return the message with which the parser would reject a pair, without parsing it."""
    from alignment.text.sentences import split_sentences
    from recognizer.pipeline.inputs import detect_segment_language

    try:
        premise = split_sentences(example.premise, "premise")
        detect_segment_language(premise, split_sentences(example.hypothesis, "hypothesis"), language)
    except InputError as error:
        return str(error)
    return None


@contextmanager
def spool_input(path: str) -> Iterator[str]:
    """Provide `path`, or a temporary copy of it if it is a pipe, which cannot be read twice."""
    if path != "-" and not is_stream(path):
        yield path
        return
    with TemporaryDirectory() as directory:
        copy = Path(directory, Path(path).name)
        with copy.open("wb") as sink, sys.stdin.buffer if path == "-" else Path(path).open("rb") as source:
            shutil.copyfileobj(source, sink)
        try:
            yield str(copy)
        except InputError as error:
            if str(error.path) == str(copy):
                error.path = "standard input" if path == "-" else path
            raise

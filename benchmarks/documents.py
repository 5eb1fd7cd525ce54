"""Score `verify`, n-gram coverage and the peer on labelled generated text.

Rows are scored in the order of the sample until the time limit, and cached rows cost no time, so each run
extends the previous one. For whole sets, pass `--sample 1000 --time-limit inf`.
"""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from time import process_time
from typing import NamedTuple
from zlib import crc32

import numpy as np

from benchmarks.arguments import create_parser, parse_count
from benchmarks.cache import ResultCache
from benchmarks.checkers import COVERAGE, PEER, Checker, create_checker
from benchmarks.measurement import create_executor
from benchmarks.report import markdown_table, publish_section
from benchmarks.sampling import sample_by_label
from benchmarks.sets import SUITES
from knowledge.errors import AwaseError
from recognizer.datasets import Example, Record
from recognizer.scorer.weights import REPOSITORY

SUPPORTED, UNSUPPORTED = "supported", "unsupported"
SYSTEMS = ("default", "symbolic", COVERAGE, PEER)

_FOLD_COUNT = 5
_MIN_ROW_COUNT = 15
_SUITE_LABELS = {"faithful": SUPPORTED, "corrupted": UNSUPPORTED}
_BASELINE_FILES = ("benchmarks/peer.py", "benchmarks/checkers.py")
_HEADER = (
    "Set",
    "System",
    "Rows (unsupported)",
    "Passed",
    "Flagged",
    "Balanced accuracy",
    "ROC AUC",
    "Claims a CPU-second",
    "Errors",
)


class DocumentSet(NamedTuple):
    """A labelled set.

    Attributes:
        training_set: The key in `TRAINING_SETS` if the bundled models learn from a part of the set.
        suite_file: The file, for a set of this repository. Such a set is scored only if it is named.
    """

    title: str
    language: str
    training_set: str | None = None
    suite_file: Path | None = None


DOCUMENT_SETS = {
    "jhars": DocumentSet("JHARS sentences", "ja", "jhars"),
    "jhars-answers": DocumentSet("JHARS answers", "ja", "jhars"),
    "jafaithsum": DocumentSet("JaFaithSum", "ja"),
    "citecheck": DocumentSet("CiteCheck", "zh", "citecheck"),
    "wice": DocumentSet("WiCE", "en", "wice"),
    "ragtruth": DocumentSet("RAGTruth", "en"),
    "fresh-documents": DocumentSet(
        "Model-labelled documents", "ja", suite_file=SUITES / "ja/fresh-documents.jsonl"
    ),
}


class RowScore(NamedTuple):
    """The `Outcome` of a row with its cost. If `error` is set, the row counts as wrong."""

    score: float
    passed: bool | None
    claim_count: int
    cpu_seconds: float
    error: str | None = None


def read_document_set(root: Path, name: str, *, held_out: bool = False) -> list[Record]:
    """Read a set of `DOCUMENT_SETS`. If `held_out`, omit the sources that the scorer learns from."""
    document_set = DOCUMENT_SETS[name]
    path = document_set.suite_file or root / "documents" / f"{name}.dev.jsonl"
    records = [
        Record(
            row["id"],
            row["source"],
            claim["text"],
            row.get("question"),
            _SUITE_LABELS.get(claim["label"], claim["label"]),
        )
        for row in map(json.loads, path.read_bytes().splitlines())
        for claim in row.get("claims", [row])
    ]
    if not (held_out and document_set.training_set):
        return records

    from benchmarks.training.sets import TRAINING_SETS

    is_held_out = TRAINING_SETS[document_set.training_set].is_held_out
    return [x for x in records if is_held_out(Example(x.id, x.source, x.text, group=x.source))]


def score_records(args: Namespace, name: str, system: str, records: Sequence[Record]) -> list[RowScore]:
    """Score the longest prefix of `records` that the cache and `args.time_limit` allow."""
    dependencies = [_BASELINE_FILES] if system == PEER else []
    results = ResultCache(args, f"documents-{name}-{system}", *dependencies)
    load_checker = cache(partial(create_checker, system, DOCUMENT_SETS[name].language))
    scores, cpu_seconds = [], 0.0
    for record in records:
        key = sha256(repr((record.source, record.text, record.question)).encode()).hexdigest()[:16]
        if key not in results.values:
            if cpu_seconds >= args.time_limit:
                break
            score = results.get_or_compute(key, partial(_score_record, load_checker(), record))
            cpu_seconds += score.cpu_seconds
        scores.append(RowScore(*results.values[key]))
    print(f"{name}, {system}: {len(scores)} rows, {cpu_seconds:.0f} CPU-seconds", file=sys.stderr)
    return scores


def _score_record(check: Checker, record: Record) -> RowScore:
    start = process_time()
    try:
        return RowScore(*check(record), process_time() - start)
    except AwaseError as error:
        return RowScore(0, False, 0, process_time() - start, f"{record.id}: {error}")


def format_metrics(records: Sequence[Record], scores: Sequence[RowScore]) -> list[str]:
    """Return the cells of `_HEADER` after the set and the system."""
    from recognizer.scoring import RecordEvaluation, ScoredRecord

    gold = np.array([record.label == SUPPORTED for record in records])
    passed = np.array([score.passed for score in scores])
    if None in passed:
        values, sources = np.array([score.score for score in scores]), [record.source for record in records]
        passed = _apply_cross_validated_threshold(gold, values, sources)
    items = []
    for record, score, is_supported, is_passed in zip(records, scores, gold, passed, strict=True):
        # An error gets the decision and the score that are worst for its label.
        decision, value = (
            (not is_supported, float(not is_supported)) if score.error else (is_passed, score.score)
        )
        example = Example(record.id, record.source, record.text, group=record.source)
        predicted = SUPPORTED if decision else UNSUPPORTED
        items.append(ScoredRecord(example, record.label, predicted, value, {}, record, score.error))
    evaluation = RecordEvaluation(tuple(items), (SUPPORTED, UNSUPPORTED), frozenset({SUPPORTED}), "", (), 0)
    accuracy_cells = ["-"] * 4
    if evaluation.roc_auc is not None:
        interval = evaluation.interval("balanced_accuracy")
        accuracy_cells = [
            f"{100 * evaluation.pass_rate:.1f}",
            f"{100 * evaluation.flag_rate:.1f}",
            f"{100 * evaluation.balanced_accuracy:.1f} "
            f"({100 * interval.low:.0f} to {100 * interval.high:.0f})",
            f"{100 * evaluation.roc_auc:.1f}",
        ]
    claim_rate = sum(score.claim_count for score in scores) / sum(score.cpu_seconds for score in scores)
    return [
        f"{len(gold):,} ({(~gold).sum()})",
        *accuracy_cells,
        f"{claim_rate:,.2f}",
        str(evaluation.error_count),
    ]


def _apply_cross_validated_threshold(gold: np.ndarray, values: np.ndarray, sources: list[str]) -> np.ndarray:
    """Decide each fold of sources with the threshold that has the best balanced accuracy on the others."""
    from sklearn.metrics import roc_curve

    folds = np.array([crc32(source.encode()) % _FOLD_COUNT for source in sources])
    passed = values >= 0.5
    for fold in np.unique(folds):
        if len(set(gold[training := folds != fold])) == 2:
            false_positive_rates, true_positive_rates, thresholds = roc_curve(
                gold[training], values[training]
            )
            threshold = thresholds[np.argmax(true_positive_rates - false_positive_rates)]
            passed[~training] = values[~training] >= threshold
    return passed


def _create_table_rows(
    samples: Mapping[str, list[Record]],
    scores: Mapping[tuple[str, str], list[RowScore]],
    systems: Sequence[str],
) -> Iterator[list[str]]:
    """Compare `systems` on the rows that all of them have scored."""
    for name, records in samples.items():
        row_count = min(len(scores[name, system]) for system in systems)
        for index, system in enumerate(systems if row_count >= min(_MIN_ROW_COUNT, len(records)) else ()):
            title = {PEER: "Peer", COVERAGE: "N-gram coverage"}.get(system, f"`{system}`")
            cells = format_metrics(records[:row_count], scores[name, system][:row_count])
            yield ["" if index else DOCUMENT_SETS[name].title, title, *cells]


def main(argv: Sequence[str] | None = None) -> None:
    parser = create_parser(__doc__, sample_size=300, sample_help="rows of each set", sections=DOCUMENT_SETS)
    add = parser.add_argument
    add("--systems", nargs="+", default=SYSTEMS, metavar="NAME", help=f"(default: {' '.join(SYSTEMS)})")
    add("--held-out", action="store_true", help="omit the sources that the scorer learns from")
    add(
        "--time-limit",
        type=float,
        default=50,
        metavar="SECONDS",
        help="CPU-seconds for each set and system (default: 50)",
    )
    add("--jobs", type=parse_count, default=2, metavar="N", help="concurrent processes (default: 2)")
    args = parser.parse_args(argv)

    names = args.sections or [name for name, config in DOCUMENT_SETS.items() if not config.suite_file]
    samples = {
        name: sample_by_label(
            read_document_set(args.root, name, held_out=args.held_out), args.sample, args.seed
        )
        for name in names
    }
    with create_executor(args.jobs) as executor:
        futures = {
            (name, system): executor.submit(score_records, args, name, system, records)
            for system in args.systems
            for name, records in samples.items()
        }
    scores = {key: future.result() for key, future in futures.items()}
    for error in sorted({score.error for rows in scores.values() for score in rows if score.error}):
        print(f"error: {error}", file=sys.stderr)

    training_note = (
        "JHARS, CiteCheck and WiCE are limited to the sources that the scorer was not trained on.\n"
        "The classifiers were trained on them, which flatters both systems of Awase there."
        if args.held_out
        else "The bundled models were trained on parts of JHARS, CiteCheck and WiCE, which are included."
    )
    parts = [
        "## Generated text against its sources",
        "Figures are in percent. Passed is the share of supported rows that pass, and flagged that of "
        "unsupported rows that do not.\nBalanced accuracy is their mean, with a 95% bootstrap interval over "
        "sources. A row passes if all its claims do, and an error counts as wrong.\nRows are sampled from "
        f"the development splits, equally from both labels while both last. {training_note}\nN-gram coverage "
        "is the share of a claim's character bigrams (4-grams in English) in the five closest source "
        "sentences; its threshold is cross-validated on each set.",
    ]
    if fast_systems := [system for system in args.systems if system != PEER]:
        parts.append(markdown_table(_HEADER, _create_table_rows(samples, scores, fast_systems), 2))
    if PEER in args.systems:
        parts += [
            f"The peer is {REPOSITORY}, in PyTorch with 32-bit floats on one thread. It passes a claim "
            "that an overlapping window of the source entails with probability 0.5 or more.\n"
            "This table compares the systems on the rows that it scored within the time limit, "
            f"if they are at least {_MIN_ROW_COUNT}.",
            markdown_table(_HEADER, _create_table_rows(samples, scores, args.systems), 2),
        ]
    options = f"--sample {args.sample} --time-limit {args.time_limit:g}{' --held-out' * args.held_out}"
    command = " ".join(["documents ROOT_DIRECTORY", *args.sections, options])
    publish_section(args.output, "-".join(["documents", *args.sections]), parts, command)


if __name__ == "__main__":
    main()

"""Scoring `verify` on labelled source-text records."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from operator import attrgetter
from typing import Any, ClassVar

import numpy as np

from knowledge.errors import AwaseError, InputError
from recognizer.classifiers.metrics import compute_balanced_accuracy
from recognizer.components.base import FloatArray
from recognizer.datasets import BadRow, Example, Record
from recognizer.labels import create_two_way_names, reconcile_labels
from recognizer.scoring.confusion import Confusion
from recognizer.scoring.evaluation import Evaluation, ScoredPair
from recognizer.scoring.rows import create_label_failure, partition_rows, require_items
from recognizer.verification.batch import RECORD_BATCH_SIZES, BatchVerifier

SUPPORTED, UNSUPPORTED = RECORD_LABELS = ("supported", "unsupported")


@dataclass(frozen=True, slots=True)
class ScoredRecord(ScoredPair):
    """One record's outcome. `entailment` is the lowest probability of entailment among its claims.

    Attributes:
        example: The record's id, text and annotations. Its `premise` and `group` are a digest of the source.
        record: The record.
        error: Why it could not be verified. It is then `predicted` as the opposite of `gold`.
    """

    record: Record
    error: str | None


@dataclass(frozen=True)
class RecordEvaluation(Evaluation):
    """Scores of whole texts as `supported` or `unsupported`. Intervals resample whole sources.

    A record that could not be verified counts as wrong, and is also listed in `failures`.
    """

    resamples_groups: ClassVar[bool] = True

    items: tuple[ScoredRecord, ...] = field(repr=False)

    @property
    def metrics(self) -> list[str]:
        return ["balanced_accuracy"]

    @property
    def pass_rate(self) -> float | None:
        """The ratio of supported records that are passed; None if there is no such record."""
        return self.confusion.get_recall(SUPPORTED)

    @property
    def flag_rate(self) -> float | None:
        """The ratio of unsupported records that are flagged; None if there is no such record."""
        return self.confusion.get_recall(UNSUPPORTED)

    @property
    def balanced_accuracy(self) -> float:
        """The mean of `pass_rate` and `flag_rate`."""
        return float(compute_balanced_accuracy(self.confusion.counts))

    @property
    def roc_auc(self) -> float | None:
        """The area under the ROC curve of `scores`; None unless both labels occur."""
        from sklearn.metrics import roc_auc_score

        is_supported = [item.gold == SUPPORTED for item in self.items]
        return float(roc_auc_score(is_supported, self.scores)) if len(set(is_supported)) == 2 else None

    @property
    def scores(self) -> FloatArray:
        """Each record's `entailment`. That of an error is outside 0 to 1, on the wrong side."""
        return np.array(
            [item.entailment if item.error is None else 3 * item.entailment - 1 for item in self.items]
        )

    @property
    def error_count(self) -> int:
        """The number of records that could not be verified."""
        return sum(item.error is not None for item in self.items)

    @property
    def source_count(self) -> int:
        """The number of distinct sources."""
        return len({item.example.group for item in self.items})

    @property
    def ranking(self) -> None:
        return None

    def to_dict(self) -> dict[str, Any]:
        interval_names = ("balanced_accuracy", *self.confusion.get_rate_metrics())
        return {
            **_summarize_counts(self.confusion),
            "sources": self.source_count,
            "roc_auc": self.roc_auc,
            "intervals": {name: asdict(self.interval(name)) for name in interval_names},
            "confusion": self.confusion.to_dict(),
            "per_category": {name: _summarize_counts(counts) for name, counts in self.per_category.items()},
            "unlabelled": self.unlabelled,
            "errors": [failure.to_dict() for failure in self.failures],
            "signature": self.signature,
        }


def evaluate_records(
    recognizer: Any, rows: Sequence[Example | Record | BadRow], names: Mapping[str, str] | None = None
) -> RecordEvaluation:
    """Verify the labelled records with a `Predictor`, and score them. See `evaluate`."""
    if not hasattr(recognizer, "verify_batch"):
        raise InputError(f"source-text records need a Recognizer, got {type(recognizer).__name__}")
    labelled, failures, unlabelled_count = partition_rows(rows, Record)
    pipeline = recognizer.get_pipeline()
    pipeline.validate_labels(require_entailing=True)
    file_labels = {str(record.label) for record in labelled}
    names = create_two_way_names(pipeline.labels, pipeline.entailing_labels, file_labels, names)
    scheme = reconcile_labels(RECORD_LABELS, file_labels, names)
    failures += [create_label_failure(record) for record in labelled if record.label not in scheme.gold]
    records = [record for record in labelled if record.label in scheme.gold]
    # This is `verify_batch`, but a worker returns two values for a record instead of its alignments.
    verifier = BatchVerifier(pipeline, convert=attrgetter("supported", "entailment"))
    outcomes = recognizer.map_items(verifier, records, RECORD_BATCH_SIZES, records)
    items = [
        _score_record(record, scheme.gold[str(record.label)] in scheme.entailing, outcome)
        for record, outcome in zip(records, outcomes, strict=True)
    ]
    failures += [BadRow(x.record.id, x.record.line, x.error) for x in items if x.error is not None]
    failures.sort(key=attrgetter("line"))
    require_items(sum(item.error is None for item in items), failures)
    return RecordEvaluation(
        tuple(items),
        RECORD_LABELS,
        frozenset({SUPPORTED}),
        recognizer.get_signature(),
        tuple(failures),
        unlabelled_count,
    )


def _score_record(
    record: Record, is_supported: bool, outcome: tuple[bool, float] | AwaseError
) -> ScoredRecord:
    if isinstance(outcome, AwaseError):
        is_passed, entailment, error = not is_supported, float(not is_supported), str(outcome)
    else:
        (is_passed, entailment), error = outcome, None
    digest = hashlib.sha256(ascii(record.source).encode()).hexdigest()
    example = Example(
        record.id, digest, record.text, record.label, record.category, digest, record.split, record.line
    )
    gold, predicted = (SUPPORTED if value else UNSUPPORTED for value in (is_supported, is_passed))
    probabilities = {SUPPORTED: entailment, UNSUPPORTED: 1 - entailment}
    return ScoredRecord(example, gold, predicted, entailment, probabilities, record, error)


def _summarize_counts(confusion: Confusion) -> dict[str, Any]:
    return {
        "records": confusion.total,
        "pass_rate": confusion.get_recall(SUPPORTED),
        "flag_rate": confusion.get_recall(UNSUPPORTED),
        "balanced_accuracy": float(compute_balanced_accuracy(confusion.counts)),
    }

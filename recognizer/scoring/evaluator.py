"""Scoring a recognizer, or its precomputed decisions, on labelled rows."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from knowledge.errors import AwaseError
from recognizer.datasets import BadRow, Example, Record
from recognizer.datasets.items import collect_rows
from recognizer.labels import reconcile_labels, rename_label
from recognizer.results.verdict import Decision
from recognizer.scoring.deciders import Decider
from recognizer.scoring.directions import adapt_to_labels
from recognizer.scoring.evaluation import Evaluation, ScoredPair
from recognizer.scoring.records import evaluate_records
from recognizer.scoring.rows import create_label_failure, partition_rows, require_items


def evaluate(
    recognizer: Decider, examples: Iterable[Any], *, names: Mapping[str, str] | None = None
) -> Evaluation:
    """Judge labelled pairs, or verify labelled source-text records, and score the answers.

    Args:
        recognizer: A recognizer. For RITE's multi-class labels, a three-way model is run in both directions.
        examples: A DataFrame, or an iterable of examples, records, mappings or (premise, hypothesis, label)
            tuples. Invalid rows are listed in the result's `failures`.
        names: New names for labels, as in `{"0": "entailment"}`.

    Returns:
        An `Evaluation` for pairs, or a `RecordEvaluation` for records.

    Raises:
        InputError: No row can be scored, the labels have no known meaning, or pairs and records are mixed.
    """
    rows = collect_rows(examples, "examples")
    if any(isinstance(row, Record) for row in rows):
        return evaluate_records(recognizer, rows, names)
    labelled = partition_rows(rows, Example).labelled
    recognizer = adapt_to_labels(recognizer, {rename_label(str(row.label), names) for row in labelled})

    def iterate_decisions() -> Iterable[Decision | AwaseError]:  # Lazy, so that the labels are checked first.
        yield from recognizer.decide(labelled)

    entailing_labels: Collection[str] = getattr(recognizer, "get_entailing_labels", tuple)()
    return score_decisions(
        rows,
        iterate_decisions(),
        recognizer.labels(),
        recognizer.get_signature(),
        names=names,
        entailing_labels=entailing_labels,
    )


def score_decisions(
    examples: Sequence[Example | Record | BadRow],
    decisions: Iterable[Decision | AwaseError],
    model_labels: Sequence[str],
    signature: str,
    *,
    names: Mapping[str, str] | None = None,
    entailing_labels: Collection[str] = (),
) -> Evaluation:
    """Score precomputed decisions, as cross-validation produces them.

    Args:
        examples: The rows, labelled or not.
        decisions: The decision or the error of each labelled example, in order.
        model_labels: The labels that the model can predict.
        signature: The settings behind the decisions.
        names: New names for labels, as in `evaluate`.
        entailing_labels: The model's labels that mean entailment, if their spelling does not say so.

    Raises:
        InputError: No row can be scored, or the labels have no known meaning.
    """
    labelled, failures, unlabelled_count = partition_rows(examples, Example)
    file_labels = dict.fromkeys(str(example.label) for example in labelled)
    scheme = reconcile_labels(model_labels, file_labels, names, entailing_labels)
    items = []
    for example, decision in zip(labelled, decisions, strict=True):
        if isinstance(decision, AwaseError):
            failures.append(BadRow(example.id, example.line, str(decision)))
        elif (gold := scheme.gold.get(str(example.label))) is None:
            failures.append(create_label_failure(example))
        else:
            predicted = scheme.predicted[decision.label]
            items.append(ScoredPair(example, gold, predicted, decision.entailment, decision.probabilities))
    failures.sort(key=lambda failure: failure.line)
    require_items(len(items), failures)
    used_labels = {label for item in items for label in (item.gold, item.predicted)}
    labels = tuple(sorted(used_labels, key=lambda label: (label not in scheme.entailing, label)))
    return Evaluation(tuple(items), labels, scheme.entailing, signature, tuple(failures), unlabelled_count)

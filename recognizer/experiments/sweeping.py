"""Threshold sweeps, for each cosine threshold of the lexicon's approximate lookup."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from knowledge.errors import AwaseError, InputError
from recognizer.analysis import Analysis, Pair
from recognizer.classifiers.metrics import DEFAULT_THRESHOLD_COUNT, create_threshold_grid
from recognizer.datasets import BadRow, Example, Record
from recognizer.datasets.items import collect_rows
from recognizer.estimator import Recognizer
from recognizer.experiments.curves import Point, RecordPoint, Sweep, compute_curve
from recognizer.experiments.variants import create_variant
from recognizer.labels import (
    ENTAILMENT,
    NON_ENTAILMENT,
    create_two_way_names,
    get_entailing_labels,
    reconcile_labels,
    rename_label,
)
from recognizer.pipeline.pipeline import Pipeline, Stage
from recognizer.results.verdict import Decision
from recognizer.scoring import Evaluation, evaluate, score_decisions
from recognizer.scoring.rows import partition_rows

COSINES = (0.6, 0.7, 0.8, 0.9, 1.0)
_TWO_WAY = (ENTAILMENT, NON_ENTAILMENT)


def sweep(
    recognizer: Recognizer,
    examples: Iterable[Any],
    *,
    cosines: Iterable[float] | None = None,
    thresholds: int = DEFAULT_THRESHOLD_COUNT,
    names: Mapping[str, str] | None = None,
) -> Sweep:
    """Score a recognizer at evenly spaced thresholds from 0 to 1.

    Args:
        recognizer: The model, which is not trained.
        examples: Labelled pairs or source-text records, in any form that `evaluate` accepts.
        cosines: The cosine thresholds. By default `COSINES` for pairs, which are parsed only once, and the
            recognizer's own for records, which are verified again for each cosine.
        thresholds: The number of thresholds.
        names: New names for labels, as in `evaluate`.

    Returns:
        A curve for each cosine.

    Raises:
        InputError: The grid is invalid, no row can be scored, or no label is known to mean entailment.
    """
    if thresholds < 2:
        raise InputError(f"thresholds must be at least 2, got {thresholds}", parameter="thresholds")
    rows, own_cosine = collect_rows(examples, "examples"), recognizer.get_pipeline().aligner.cosine
    if cosines is None:
        cosines = [own_cosine] if _has_records(rows) else COSINES
    evaluations = _evaluate_at_cosines(recognizer, rows, sorted(set(cosines)), names)
    grid = create_threshold_grid(thresholds)
    curves = {cosine: compute_curve(evaluation, cosine, grid) for cosine, evaluation in evaluations.items()}
    return Sweep(curves, own_cosine, evaluations[min(evaluations, key=lambda x: abs(x - own_cosine))])


def evaluate_at(
    recognizer: Recognizer,
    examples: Iterable[Any],
    point: Point | RecordPoint,
    *,
    names: Mapping[str, str] | None = None,
) -> Evaluation:
    """Return the two-way scores of other rows at a `point` of a sweep. See `sweep` for the arguments."""
    rows, labels = collect_rows(examples, "examples"), recognizer.labels()
    if not recognizer.get_entailing_labels():
        recognizer = create_variant(recognizer, entailing_label=_find_entailing_labels(labels, names)[0])
    variant = create_variant(recognizer, threshold=point.threshold)
    return _evaluate_at_cosines(variant, rows, [point.cosine], names)[point.cosine]


def _has_records(rows: Iterable[object]) -> bool:
    return any(isinstance(row, Record) for row in rows)


def _evaluate_at_cosines(
    recognizer: Recognizer,
    rows: Sequence[Example | Record | BadRow],
    cosines: Sequence[float],
    names: Mapping[str, str] | None,
) -> dict[float, Evaluation]:
    if not cosines or not all(0 < cosine <= 1 for cosine in cosines):
        message = f"cosines must be one or more thresholds, each above 0 and at most 1, got {list(cosines)}"
        raise InputError(message, parameter="cosines")
    pipeline = recognizer.get_pipeline()
    variants = {
        cosine: create_variant(
            recognizer, options={"cosine": cosine}, dictionaries=pipeline.aligner.dictionaries
        )
        for cosine in cosines
    }
    if _has_records(rows):
        return {cosine: evaluate(variant, rows, names=names) for cosine, variant in variants.items()}
    labelled = partition_rows(rows, Example).labelled
    file_labels = {str(example.label) for example in labelled}
    names = create_two_way_names(pipeline.labels, pipeline.entailing_labels, file_labels, names)
    entailing = _find_entailing_labels(pipeline.labels, names)
    reconcile_labels(_TWO_WAY, file_labels, names)  # Rejects unknown labels before any pair is judged.
    decide = partial(_decide_at_cosines, [variant.get_pipeline() for variant in variants.values()])
    columns = zip(*recognizer.map_pairs(decide, labelled), strict=True)
    return {
        cosine: score_decisions(
            rows,
            (_to_two_way(x, entailing) for x in decisions),
            _TWO_WAY,
            variant.get_signature(),
            names=names,
        )
        for (cosine, variant), decisions in zip(variants.items(), columns, strict=True)
    }


def _find_entailing_labels(labels: Sequence[str], names: Mapping[str, str] | None) -> list[str]:
    if entailing := get_entailing_labels(rename_label(label, names) for label in labels):
        return [label for label in labels if rename_label(label, names) in entailing]
    raise InputError(
        f"none of the model's labels ({', '.join(map(str, labels))}) is known to mean entailment; "
        "name one with entailing_label",
        parameter="entailing_label",
    )


def _to_two_way(decision: Decision | AwaseError, entailing: Collection[str]) -> Decision | AwaseError:
    if isinstance(decision, AwaseError):
        return decision
    entailment = min(sum(decision.probabilities[label] for label in entailing), 1.0)
    label = ENTAILMENT if decision.label in entailing else NON_ENTAILMENT
    return Decision(label, {ENTAILMENT: entailment, NON_ENTAILMENT: 1 - entailment}, entailment)


def _decide_at_cosines(
    pipelines: Sequence[Pipeline], pairs: list[Pair]
) -> list[tuple[Decision | AwaseError, ...]]:
    """Return each pair's decision under each pipeline. The pipelines' cosines must be in ascending order."""
    parsed = pipelines[0].run(pairs, last=Stage.SELECT_EVIDENCE)
    analyses = pipelines[0].run(parsed, Stage.ALIGN, Stage.ALIGN)
    columns = [pipelines[0].run(analyses, Stage.FIND)]
    breakpoints = {
        index: _find_cosine_breakpoints(analysis)
        for index, analysis in enumerate(analyses)
        if isinstance(analysis, Analysis)
    }
    lower = 0.0
    for pipeline in pipelines[1:]:
        reruns_all = any(group.uses_cosine for group in pipeline.groups.values())
        # A cosine of 1 switches the look-up off, even for a word with identical bigrams.
        upper = pipeline.aligner.cosine if pipeline.aligner.cosine < 1 else np.inf
        changed = {}
        for index, cosines in breakpoints.items():
            if any(lower <= cosine < upper for cosine in cosines):
                (analyses[index],) = pipeline.run([parsed[index]], Stage.ALIGN, Stage.ALIGN)
                changed[index] = analyses[index]
            elif reruns_all and isinstance(analyses[index], Analysis):
                changed[index] = replace(analyses[index], aligner=pipeline.aligner)
        updated = dict(zip(changed, pipeline.run(list(changed.values()), Stage.FIND), strict=True))
        columns.append([updated.get(index, decision) for index, decision in enumerate(columns[-1])])
        lower = upper
    return list(zip(*columns, strict=True))


def _find_cosine_breakpoints(analysis: Analysis) -> set[float]:
    """Return the cosines at which a word of the pair loses its approximate match."""
    words = (*analysis.premise.content_words, *analysis.hypothesis.content_words)
    return {analysis.lexicon.get_fuzzy_cosine(word.term) for word in words} - {0.0}

"""Fitting a pipeline: first its trainable feature groups, then its classifier."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from knowledge.errors import InputError
from recognizer.analysis import Analysis, Pair
from recognizer.components.base import DEFAULT_BATCH_SIZE, PairFeatures, TrainingSet
from recognizer.labels import ENTAILMENT, NON_ENTAILMENT, get_entailed_labels, unify_spelling
from recognizer.parallel import map_batches
from recognizer.pipeline.batching import unwrap_result
from recognizer.pipeline.pipeline import Pipeline, Stage

logger = logging.getLogger(__name__)


def choose_labels(pipeline: Pipeline, labels: Iterable[Any]) -> list[str]:
    """Set `pipeline.labels`, on which the features depend, and return each pair's label among them.

    A two-way classifier gets its entailing label first, and any further labels are merged.

    Raises:
        InputError: There are under two labels, or an entailing label is needed and none is known.
    """
    pair_labels = unify_spelling(x.item() if isinstance(x, np.generic) else x for x in labels)
    pipeline.labels = tuple(sorted(set(pair_labels), key=str))
    config, is_two_way = pipeline.config, pipeline.classifier.two_way
    # `fit_classifier` infers which of two unknown labels a two-way score stands for.
    is_inferred = is_two_way and len(pipeline.labels) == 2 and config.threshold is None
    if len(pipeline.labels) > 1 and not (is_inferred and config.entailing_label is None):
        pipeline.validate_labels(require_entailing=is_two_way)
    if is_two_way and (entailing := pipeline.entailing_labels):
        if len(pipeline.labels) > 2 or len(entailing) > 1:
            positive = ENTAILMENT if config.entailing_label is None else min(entailing)
            pair_labels = [positive if label in entailing else NON_ENTAILMENT for label in pair_labels]
            entailing = frozenset({positive})
        pipeline.labels = tuple(sorted(set(pair_labels), key=lambda label: label not in entailing))
    if len(pipeline.labels) < 2:
        names = ", ".join(map(str, pipeline.labels)) or "none"
        raise InputError(f"training needs at least two labels, and the pairs have {names}")
    return pair_labels


def fit_groups(pipeline: Pipeline, pairs: Sequence[Pair], labels: Sequence[Any]) -> None:
    """Fit the feature groups that learn from text, such as topics, on the training pairs."""

    def iterate_analyses() -> Iterator[Analysis]:
        align = partial(pipeline.run, last=Stage.ALIGN)
        return map(unwrap_result, map_batches(align, pairs, n_jobs=1, batch_size=DEFAULT_BATCH_SIZE))

    for group in pipeline.groups.values():
        if group.is_trainable:
            group.fit(iterate_analyses(), labels)


def fit_classifier(
    pipeline: Pipeline,
    rows: Sequence[PairFeatures],
    labels: Iterable[Any],
    groups: Iterable[Any],
    weights: Iterable[float] | None = None,
) -> None:
    """Fit the classifier on extracted features, and set the pipeline's labels.

    Args:
        pipeline: The pipeline to fit, in place.
        rows: The features of each pair.
        labels: The label of each pair.
        groups: The group of each pair. Pairs of one group stay in one tuning fold.
        weights: The sample weight of each pair.

    Raises:
        InputError: The lengths differ, or `choose_labels` rejects the labels.
    """
    pair_labels = choose_labels(pipeline, labels)
    group_ids: dict[Any, int] = {}
    training = TrainingSet(
        rows,
        np.array([pipeline.labels.index(label) for label in pair_labels]),
        np.array([group_ids.setdefault(group, len(group_ids)) for group in groups]),
        np.ones(len(rows)) if weights is None else np.array(list(weights), dtype=float),
        tuple(sorted(map(pipeline.labels.index, pipeline.entailing_labels))),
        tuple(sorted(map(pipeline.labels.index, get_entailed_labels(pipeline.labels)))),
    )
    if not len(rows) == len(training.groups) == len(training.weights):
        raise InputError(
            f"groups and sample_weight must have one value for each of the {len(rows):,} pairs, "
            f"got {len(training.groups):,} and {len(training.weights):,}"
        )
    if pipeline.classifier.two_way and not training.entailing:
        training = _infer_entailing_label(pipeline, training)
    pipeline.classifier.fit(training)


def _infer_entailing_label(pipeline: Pipeline, training: TrainingSet) -> TrainingSet:
    """Make the entailing label the one of two that a two-way classifier fits better as such.

    scikit-learn's `cross_val_predict` needs this, because it replaces the labels with 0 and 1.
    """

    def compute_separation(candidate: TrainingSet) -> float:
        pipeline.classifier.fit(candidate)
        scores = pipeline.classifier.predict_proba(candidate.rows)[:, 0]
        return float(scores[candidate.targets == 0].mean() - scores[candidate.targets == 1].mean())

    candidates = [training._replace(targets=training.targets ^ index, entailing=(0,)) for index in (0, 1)]
    separations = list(map(compute_separation, candidates))
    if np.isclose(separations[0], separations[1]):
        pipeline.validate_labels(require_entailing=True)
    index = int(np.argmax(separations))
    pipeline.labels = pipeline.labels[index], pipeline.labels[1 - index]
    pipeline.config = replace(pipeline.config, entailing_label=pipeline.labels[0])
    logger.warning("the label %r has the higher scores, and is taken to mean entailment", pipeline.labels[0])
    return candidates[index]

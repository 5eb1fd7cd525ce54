"""Training and scoring many systems on the same pairs, by cross-validation or on a test set."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from typing import Any, NamedTuple

import numpy as np

from knowledge.errors import AwaseError, InputError
from knowledge.utils.defaults import DEFAULT_FOLD_COUNT
from recognizer.classifiers.folds import Fold
from recognizer.components.base import PairFeatures
from recognizer.datasets import Example
from recognizer.datasets.items import collect_examples, exclude_test_split
from recognizer.estimator import Recognizer
from recognizer.experiments.feature_store import FeatureStore, Request, Workers
from recognizer.experiments.folds import compute_group_ids, create_folds
from recognizer.experiments.variants import create_untrained
from recognizer.labels import create_no_labels_error
from recognizer.pipeline.pipeline import Pipeline, Stage
from recognizer.pipeline.training import choose_labels, fit_classifier
from recognizer.results.verdict import Decision
from recognizer.scoring import Evaluation, evaluate, score_decisions

logger = logging.getLogger(__name__)


class _Trial(NamedTuple):
    """One fold of one system, with everything that a worker needs to train and test it."""

    pipeline: Pipeline
    rows: list[PairFeatures | AwaseError]
    labels: Sequence[str]
    groups: Sequence[int]
    fold: Fold


class Experiment:
    """Labelled pairs on which systems are trained and scored. Parses and features are cached between runs.

    Args:
        examples: A DataFrame, or an iterable of examples, mappings or (premise, hypothesis, label) tuples.
        test: Pairs to score after training on `examples`. Without it, each pair is scored by a model that
            is trained on the other folds; pairs that share a premise or a `group` stay in one fold.
        folds: The number of folds.
        seed: The seed of the assignment to folds.

    Raises:
        InputError: A row is invalid, no row is labelled, or there are fewer groups than folds.
    """

    def __init__(
        self,
        examples: Iterable[Any],
        test: Iterable[Any] | None = None,
        *,
        folds: int = DEFAULT_FOLD_COUNT,
        seed: int = 0,
    ) -> None:
        self._training = _collect_labelled(examples, "examples")
        if test is not None:
            self._training = exclude_test_split(self._training)
        self._groups = compute_group_ids(self._training)
        training_size = len(self._training)
        if test is None:
            self._examples = self._training
            self._folds = create_folds(self._training, folds, seed)
            self.protocol = f"cv-folds:{len(self._folds)}|seed:{seed}"
        else:
            self._examples = self._training + _collect_labelled(test, "test")
            self._folds = [Fold(np.arange(training_size), np.arange(training_size, len(self._examples)))]
            self.protocol = f"trained-on:{training_size}"
        self._stores: dict[str | None, FeatureStore] = {}

    def run(self, *recognizers: Recognizer) -> list[Evaluation]:
        """Train and score systems.

        Args:
            *recognizers: The systems, which are not modified. A model from `Recognizer.load` is scored as it
                is, without training. The workers are those of the first recognizer that is trained.

        Returns:
            An evaluation for each recognizer, in order.

        Raises:
            InputError: There is no recognizer, or their `lang` differs.
        """
        if len({recognizer.lang for recognizer in recognizers}) != 1:
            raise InputError("give one or more recognizers, all with the same `lang`")
        untrained = [recognizer for recognizer in recognizers if not recognizer.is_loaded]
        evaluations = iter(self._train_and_score(untrained) if untrained else ())
        return [self._score_loaded(each) if each.is_loaded else next(evaluations) for each in recognizers]

    def _score_loaded(self, recognizer: Recognizer) -> Evaluation:
        logger.info("a loaded model is scored as it is; pass sklearn.clone(recognizer) to train it again")
        indices = np.sort(np.concatenate([fold.test for fold in self._folds]))
        return evaluate(recognizer, [self._examples[index] for index in indices])

    def _train_and_score(self, recognizers: Sequence[Recognizer]) -> list[Evaluation]:
        first = recognizers[0]
        workers = Workers(first.n_jobs, first.scheduler, first.progress)
        plans = [self._create_requests(recognizer) for recognizer in recognizers]
        if first.lang not in self._stores:
            self._stores[first.lang] = FeatureStore(self._examples, plans[0][0].pipeline, workers)
        store = self._stores[first.lang]
        store.compute_features(request for plan in plans for request in plan)
        trials = (
            trial
            for each, plan in zip(recognizers, plans, strict=True)
            for trial in self._create_trials(each, plan)
        )
        outcomes = iter(
            workers.run_batches(_run_trials, trials, len(plans) * len(self._folds), "training", 1)
        )
        return [
            self._score_outcomes(each, plan[0].pipeline, [next(outcomes) for _ in plan])
            for each, plan in zip(recognizers, plans, strict=True)
        ]

    def _create_requests(self, recognizer: Recognizer) -> list[Request]:
        pipeline = recognizer.create_pipeline()
        labels = choose_labels(pipeline, (example.label for example in self._training))
        return [Request(pipeline, tuple(fold.train.tolist()), labels) for fold in self._folds]

    def _create_trials(self, recognizer: Recognizer, plan: Sequence[Request]) -> Iterator[_Trial]:
        store = self._stores[recognizer.lang]
        for request, fold in zip(plan, self._folds, strict=True):
            pipeline = copy(request.pipeline)
            pipeline.classifier = type(pipeline.classifier)(pipeline.options)
            rows = store.get_features(request)
            yield _Trial(pipeline, rows, request.labels, self._groups, fold)

    def _score_outcomes(
        self, recognizer: Recognizer, pipeline: Pipeline, outcomes: list[dict[int, Decision | AwaseError]]
    ) -> Evaluation:
        decisions: Mapping[int, Decision | AwaseError] = dict(
            sorted(x for fold in outcomes for x in fold.items())
        )
        signature = f"{recognizer.get_signature(pipeline)}|{self.protocol}"
        return score_decisions(
            [self._examples[i] for i in decisions],
            decisions.values(),
            pipeline.labels,
            signature,
            entailing_labels=pipeline.entailing_labels,
        )


def cross_validate(
    recognizer: Recognizer, examples: Iterable[Any], *, folds: int = DEFAULT_FOLD_COUNT, seed: int = 0
) -> Evaluation:
    """Score each pair with a model of the recognizer's system that is trained on the other folds.

    Args:
        recognizer: The system and its options. Its model, if it has one, is not used.
        examples: The labelled pairs, as for `Experiment`.
        folds: The number of folds.
        seed: The seed of the assignment to folds.

    Returns:
        The evaluation of all pairs.

    Raises:
        InputError: A row is invalid, no row is labelled, or there are fewer groups than folds.
    """
    return Experiment(examples, folds=folds, seed=seed).run(create_untrained(recognizer))[0]


def _collect_labelled(items: Iterable[Any], parameter: str) -> list[Example]:
    if labelled := [example for example in collect_examples(items, parameter) if example.label is not None]:
        return labelled
    raise create_no_labels_error()


def _run_trials(trials: list[_Trial]) -> Iterator[dict[int, Decision | AwaseError]]:
    for pipeline, rows, labels, groups, fold in trials:
        train = {index: row for index in fold.train if isinstance(row := rows[index], PairFeatures)}
        fit_classifier(pipeline, list(train.values()), (labels[i] for i in train), (groups[i] for i in train))
        yield dict(
            zip(fold.test.tolist(), pipeline.run([rows[i] for i in fold.test], Stage.CLASSIFY), strict=True)
        )

"""The recognizer: a scikit-learn estimator over pairs of texts."""

import os
from collections.abc import Iterable, Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags

from knowledge.errors import AwaseError, InputError
from recognizer.analysis import to_pair
from recognizer.components.base import FloatArray, PairFeatures
from recognizer.datasets.items import collect_examples, exclude_test_split
from recognizer.pipeline import model_file
from recognizer.pipeline.batching import call_capturing_error
from recognizer.pipeline.pipeline import Pipeline
from recognizer.pipeline.training import choose_labels, fit_classifier, fit_groups
from recognizer.predictor import Predictor


class Recognizer(Predictor, ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Decides whether premises entail hypotheses. It is a scikit-learn classifier, and is thread-safe.

    Args:
        system: The name of the system, such as `default`, `symbolic` or `tkddi`.
        lang: `ja`, `zh` or `en`. By default it is detected for each pair.
        threshold: The minimum probability that counts as entailment. By default it is the model's.
        entailing_label: The label that means entailment, for labels such as 0 and 1 or OK and NG.
        dictionaries: `Dictionary` objects or paths. They apply beside those stored in the model.
        without: The aligner stages, lexicons and feature groups to disable.
        options: The system's own options.
        n_jobs: The number of worker processes; -1 for every core.
        scheduler: The address of a Dask scheduler to run on.
        progress: Whether to show a progress bar.
    """

    def save(self, path: str | os.PathLike[str]) -> Self:
        """Write the model with its options, threshold, entailing label and dictionaries.

        Args:
            path: The output file, which is replaced atomically.

        Raises:
            ModelError: The recognizer is not fitted.
        """
        model_file.save_model(self.get_pipeline(), path, self.threshold)
        return self

    def fit(
        self,
        X: Iterable[Any],
        y: Iterable[Any] | None = None,
        groups: Iterable[Any] | None = None,
        sample_weight: Iterable[float] | None = None,
    ) -> Self:
        """Train the system from scratch.

        Args:
            X: A DataFrame, or an iterable of examples, mappings or (premise, hypothesis[, label]) tuples.
            y: The label of each pair. By default the labels in `X` are used, and its rows with
                `split=test` are left out unless `groups` or `sample_weight` is given.
            groups: Pairs of one group stay in one fold. By default, a pair's `group` or else its premise.
            sample_weight: The weight of each pair.

        Returns:
            This recognizer.

        Raises:
            InputError: A pair or an option is invalid, the lengths differ, or there are under two labels.
        """
        examples = collect_examples(X, "X")
        if y is None:
            if groups is None and sample_weight is None:
                examples = exclude_test_split(examples)
            if unlabelled := [example.id for example in examples if example.label is None]:
                message = f"fit requires y to be passed, or a label in each row; row {unlabelled[0]} has none"
                raise InputError(message, parameter="y")
        labels = [example.label for example in examples] if y is None else list(y)
        if len(examples) != len(labels):
            raise InputError(f"there are {len(examples):,} pairs but {len(labels):,} labels", parameter="y")
        pipeline = self.create_pipeline()
        choose_labels(pipeline, labels)
        fit_groups(pipeline, list(map(to_pair, examples)), labels)
        rows = self.extract_features(examples, pipeline)
        if groups is None:
            groups = [example.group or example.premise for example in examples]
        fit_classifier(pipeline, rows, labels, groups, sample_weight)
        self.pipeline_, self._is_loaded = pipeline, False
        return self

    def predict(self, X: Iterable[Any]) -> NDArray[Any]:
        """Return the label of each pair of `X`, which has any form that `fit` accepts.

        Raises:
            InputError: A pair is invalid. `decide` returns such errors instead.
            ModelError: The recognizer is not fitted.
        """
        labels = [decision.label for decision in _raise_errors(self.decide(X))]
        return np.array(labels, dtype=self.classes_.dtype)

    def predict_proba(self, X: Iterable[Any]) -> FloatArray:
        """As `predict`, but return a row of probabilities for each pair, in the order of `classes_`."""
        labels = self._sort_labels()
        rows = [[decision.probabilities[x] for x in labels] for decision in _raise_errors(self.decide(X))]
        return np.array(rows).reshape(-1, len(labels))

    def extract_features(self, pairs: Iterable[Any], pipeline: Pipeline) -> list[PairFeatures]:
        """Return the features that `pipeline` extracts from each pair."""
        return list(_raise_errors(self.map_pairs(pipeline.extract_features, pairs)))

    @property
    def classes_(self) -> NDArray[Any]:
        """The labels in sorted order, as scikit-learn's scorers require."""
        try:
            return np.array(self._sort_labels())
        except AwaseError as error:
            raise NotFittedError(str(error)) from error

    def _sort_labels(self) -> list[str]:
        labels = self.labels()
        return [labels[index] for index in np.argsort(labels)]

    def __sklearn_is_fitted__(self) -> bool:
        return not isinstance(call_capturing_error(self.labels), AwaseError)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.string = False, True
        return tags


def _raise_errors[Result](results: Iterable[Result | AwaseError]) -> Iterator[Result]:
    for position, result in enumerate(results, 1):
        if isinstance(result, AwaseError):
            raise type(result)(f"pair {position}: {result}") from result
        yield result

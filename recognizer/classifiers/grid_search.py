"""The base class of classifiers on a dense feature matrix whose parameters are tuned by cross-validation."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knowledge.utils.defaults import DEFAULT_FOLD_COUNT
from recognizer.classifiers.folds import create_tuning_folds
from recognizer.components.base import (
    Classifier,
    FloatArray,
    PairFeatures,
    State,
    TrainingSet,
    build_matrix,
)
from recognizer.components.options import NumberListOption

_MAX_TUNING_ROWS = 1_000


class TrainingMatrix(NamedTuple):
    """Labelled rows. `class_count` covers all labels, since a sample may lack one."""

    values: FloatArray
    targets: NDArray[np.intp]
    weights: FloatArray
    class_count: int

    def select_rows(self, rows: NDArray[Any]) -> TrainingMatrix:
        """Return the subset with the indices `rows`."""
        return TrainingMatrix(self.values[rows], self.targets[rows], self.weights[rows], self.class_count)


class GridSearchClassifier(Classifier):
    """Each key of `parameter_grid` is an option: one value, or a list to tune over in `folds` folds."""

    parameter_grid: ClassVar[Mapping[str, Any]]

    @classmethod
    def create_options(cls) -> dict[str, Any]:
        """Return the options of a `System` that uses this classifier."""
        return {**cls.parameter_grid, "folds": DEFAULT_FOLD_COUNT, "threshold": None}

    @classmethod
    def get_option_names(cls) -> set[str]:
        return set(cls.create_options())

    def fit(self, training: TrainingSet) -> None:
        names = sorted({name for row in training.rows for name in row.values})
        class_count = int(training.targets.max()) + 1
        data = TrainingMatrix(
            build_matrix(training.rows, names), training.targets, training.weights, class_count
        )
        parameters = self._tune_parameters(data, training)
        self.state = {"names": names, "setting": parameters, "model": self.fit_model(data, parameters)}

    def predict_proba(self, rows: Sequence[PairFeatures]) -> FloatArray:
        return self.apply_model(self.state["model"], build_matrix(rows, self.state["names"]))

    def fit_model(self, data: TrainingMatrix, parameters: Mapping[str, float]) -> State:
        """Return the state of a model that is fitted with one value for each parameter."""
        raise NotImplementedError

    def apply_model(self, model: State, values: FloatArray) -> FloatArray:
        """Return the class probabilities of each row of `values`."""
        raise NotImplementedError

    def _tune_parameters(self, data: TrainingMatrix, training: TrainingSet) -> dict[str, float]:
        options = self.create_options() | dict(self.options)
        choices = product(*(NumberListOption(name).get_value(options) for name in self.parameter_grid))
        grid = [dict(zip(self.parameter_grid, choice, strict=True)) for choice in choices]
        rng = np.random.default_rng(0)
        folds = [
            (data.select_rows(rng.permutation(train)[:_MAX_TUNING_ROWS]), data.select_rows(test))
            for train, test in create_tuning_folds(training, options)
        ]
        folds = [(train, test) for train, test in folds if len(set(train.targets)) > 1]

        def count_correct(parameters: Mapping[str, float]) -> float:
            return sum(
                (
                    self.apply_model(self.fit_model(train, parameters), test.values).argmax(axis=1)
                    == test.targets
                )
                @ test.weights
                for train, test in folds
            )

        return grid[0] if len(grid) == 1 else max(grid, key=count_correct)

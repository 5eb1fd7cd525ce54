"""Logistic regression. scikit-learn fits it, and its parameters are stored as arrays."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from recognizer.classifiers.grid_search import GridSearchClassifier, TrainingMatrix
from recognizer.components.base import FloatArray, State

_MAX_ITERATIONS = 2000


class MaximumEntropy(GridSearchClassifier):
    """Multinomial logistic regression on standardized features. `C` is the variance of the Gaussian prior."""

    parameter_grid: ClassVar[Mapping[str, Any]] = {"C": [0.1, 1, 10]}

    def fit_model(self, data: TrainingMatrix, parameters: Mapping[str, float]) -> State:
        from sklearn.preprocessing import StandardScaler

        scaler = StandardScaler().fit(data.values)
        model = fit_logistic_regression(
            scaler.transform(data.values), data.targets, data.weights, parameters["C"], data.class_count
        )
        weights = model["weights"] / scaler.scale_[:, None]
        return {"weights": weights, "bias": model["bias"] - scaler.mean_ @ weights}

    def apply_model(self, model: State, values: FloatArray) -> FloatArray:
        return apply_logistic_regression(model, values)


def fit_logistic_regression(
    values: Any, targets: NDArray[np.intp], weights: FloatArray, cost: float, class_count: int | None = None
) -> State:
    """Fit a logistic regression, and return one column of `weights` and one `bias` for each class.

    Args:
        values: The feature matrix, dense or sparse.
        targets: The class index of each row.
        weights: The sample weight of each row.
        cost: The inverse of the regularization strength.
        class_count: The number of classes, if `targets` may lack the last. A missing class has probability 0.
    """
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(alpha=1 / cost, max_iter=_MAX_ITERATIONS)
    model.fit(values, targets, sample_weight=weights)
    coefficients, intercepts = model.coef_.T, model.intercept_
    if len(model.classes_) == 2:  # scikit-learn returns only the logit of the second class.
        coefficients, intercepts = (np.hstack([-array, array]) / 2 for array in (coefficients, intercepts))
    class_count = class_count or int(targets.max()) + 1
    state = {"weights": np.zeros((len(coefficients), class_count)), "bias": np.full(class_count, -np.inf)}
    state["weights"][:, model.classes_], state["bias"][model.classes_] = coefficients, intercepts
    return state


def apply_logistic_regression(model: State, values: FloatArray) -> FloatArray:
    """Return the class probabilities of each row under the output of `fit_logistic_regression`."""
    return apply_softmax(values @ model["weights"] + model["bias"])


def apply_softmax(logits: FloatArray) -> FloatArray:
    """Return the softmax of each row. Importing SciPy's would add a tenth to the time of a cold start."""
    return np.asarray(np.exp(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)))

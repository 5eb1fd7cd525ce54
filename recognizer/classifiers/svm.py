"""A calibrated RBF SVM. scikit-learn fits it, and its parameters are stored as arrays."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from knowledge.utils.defaults import DEFAULT_FOLD_COUNT
from recognizer.classifiers import noisy_or
from recognizer.classifiers.folds import Fold, Indices, create_tuning_folds
from recognizer.classifiers.linear import apply_logistic_regression, fit_logistic_regression
from recognizer.components.base import (
    Classifier,
    FloatArray,
    PairFeatures,
    State,
    TrainingSet,
    build_matrix,
    get_reversed_rows,
)
from recognizer.components.options import NumberListOption

LEXICAL_PREFIX = "~"
"""The name prefix of sparse lexical features, which a linear model reduces to one score for each label."""

_MAX_TUNING_ROWS = 2_000
_MAX_ROWS_WITH_NETWORK = 5_000
_MIN_SCALE = 0.15
# The weight of the noisy-or outputs in the kernel's distance, relative to the other features.
_HAZARD_WEIGHT = 3


class Svm(Classifier):
    """One-versus-rest. Options: `C` and `gamma`, each a value or a list to tune over, and `folds`."""

    costs = NumberListOption("C")
    gammas = NumberListOption("gamma")

    @classmethod
    def create_options(
        cls, cost: float | list[float], gamma: float | list[float], fold_count: int = DEFAULT_FOLD_COUNT
    ) -> dict[str, object]:
        """Return the options of a `System` that uses this classifier."""
        return {"C": cost, "gamma": gamma, "folds": fold_count, "threshold": None}

    def fit(self, training: TrainingSet) -> None:
        folds = create_tuning_folds(training, self.options)
        names = sorted(
            {name for row in training.rows for name in row.values if not name.startswith(LEXICAL_PREFIX)}
        )
        lexical, scores = _fit_lexical(training, folds)
        network, hazards = noisy_or.fit_network(training, folds)
        reverse_network, reverse_hazards = noisy_or.fit_network(training.reverse_pairs(), folds)
        hazards = np.hstack([hazards, reverse_hazards])
        values = np.hstack([build_matrix(training.rows, names), scores, hazards])
        deviations = values.std(axis=0)
        # The floor keeps a rare feature from being amplified by its small standard deviation.
        scale = np.maximum(deviations, np.maximum(_MIN_SCALE * np.minimum(abs(values).max(axis=0), 1), 1e-6))
        scale[len(scale) - hazards.shape[1] :] /= _HAZARD_WEIGHT
        values /= scale
        # The network has been trained on every row, so a sample suffices for the SVM.
        sample = np.random.default_rng(0).permutation(len(values))[
            : _MAX_ROWS_WITH_NETWORK if network else None
        ]
        if len(set(training.targets[sample])) < len(set(training.targets)):
            sample = np.arange(len(values))
        folds = [Fold(np.intersect1d(train, sample), test) for train, test in folds]
        cost, gamma = self._tune_parameters(values, training, folds)
        # Margins decay far from the support vectors, so the calibration also reads the hazards.
        held_out = np.hstack([_compute_held_out_margins(values, training, folds, cost, gamma), hazards])
        self.state = {
            "names": names,
            "lexical": lexical,
            "composer": network,
            "reverse composer": reverse_network,
            "scale": scale,
            "machine": _fit_svm(
                values[sample], training.targets[sample], training.weights[sample], cost, gamma
            ),
            "calibration": fit_logistic_regression(held_out, training.targets, training.weights, 10.0),
        }

    def predict_proba(self, rows: Sequence[PairFeatures]) -> FloatArray:
        state = self.state
        hazards = noisy_or.summarize_findings(state["composer"], rows)
        if reverse_network := state["reverse composer"]:
            hazards = np.hstack(
                [hazards, noisy_or.summarize_findings(reverse_network, get_reversed_rows(rows))]
            )
        values = np.hstack(
            [build_matrix(rows, state["names"]), _compute_lexical_scores(state["lexical"], rows), hazards]
        )
        margins = _compute_margins(state["machine"], values / state["scale"])
        return apply_logistic_regression(state["calibration"], np.hstack([margins, hazards]))

    def _tune_parameters(
        self, values: FloatArray, training: TrainingSet, folds: list[Fold]
    ) -> tuple[float, float]:
        """Return the best `C` and `gamma`. The option `gamma` is relative to the features' total variance."""
        variance = max(float(values.var(axis=0).sum()), 1e-9)
        grid = [(cost, gamma / variance) for cost, gamma in product(self.costs, self.gammas)]
        if len(grid) == 1:
            return grid[0]
        rng = np.random.default_rng(0)
        sampled = [Fold(rng.permutation(train)[:_MAX_TUNING_ROWS], test) for train, test in folds]

        def count_correct(parameters: tuple[float, float]) -> float:
            predicted = _compute_held_out_margins(values, training, sampled, *parameters).argmax(axis=1)
            return float((predicted == training.targets) @ training.weights)

        return max(grid, key=count_correct)


def _compute_held_out_margins(
    values: FloatArray,
    training: TrainingSet,
    folds: list[Fold],
    cost: float,
    gamma: float,
) -> FloatArray:
    classes = training.targets.max() + 1
    margins = np.full((len(values), classes), -1.0)
    for train, test in folds:
        targets = training.targets[train]
        svm = _fit_svm(values[train], targets, training.weights[train], cost, gamma)
        margins[np.ix_(test, np.unique(targets))] = _compute_margins(svm, values[test])
    return margins


def _fit_svm(values: FloatArray, targets: Indices, weights: FloatArray, cost: float, gamma: float) -> State:
    from sklearn.svm import SVC

    # Duplicate rows are merged into one row with their summed weight, which is an equivalent problem.
    merged, inverse = np.unique(
        np.column_stack([values, targets]).astype(np.float16), axis=0, return_inverse=True
    )
    points, labels = merged[:, :-1].astype(float), merged[:, -1]
    summed_weights = np.bincount(inverse.ravel(), weights)
    classes = np.unique(labels)
    duals, bias = np.zeros((len(points), len(classes))), np.zeros(len(classes))
    for column, label in enumerate(classes):
        if column == 1 and len(classes) == 2:
            duals[:, 1], bias[1] = -duals[:, 0], -bias[0]
        elif len(classes) > 1:
            estimator = SVC(C=cost, gamma=gamma, cache_size=500).fit(
                points, labels == label, sample_weight=summed_weights
            )
            duals[estimator.support_, column], bias[column] = estimator.dual_coef_[0], estimator.intercept_[0]
    support = duals.any(axis=1)
    vectors = points[support]
    return {
        "vectors": vectors,
        "norms": (vectors**2).sum(axis=1),
        "duals": duals[support],
        "bias": bias,
        "gamma": gamma,
    }


def _compute_margins(svm: State, values: FloatArray) -> FloatArray:
    blocks = []
    for start in range(0, len(values), 256):
        block = values[start : start + 256]
        kernel = block @ svm["vectors"].T
        kernel *= 2
        kernel -= svm["norms"]
        kernel -= (block**2).sum(axis=1, keepdims=True)
        kernel *= svm["gamma"]
        blocks.append(np.exp(kernel, out=kernel) @ svm["duals"] + svm["bias"])
    return np.vstack(blocks)


def _fit_lexical(training: TrainingSet, folds: list[Fold]) -> tuple[State, FloatArray]:
    """Return the weights of the lexical features for each label, and each row's out-of-fold scores."""
    from sklearn.feature_extraction import DictVectorizer

    if not any(name.startswith(LEXICAL_PREFIX) for row in training.rows for name in row.values):
        return {}, np.zeros((len(training.rows), 0))
    vectorizer = DictVectorizer()
    values = vectorizer.fit_transform([row.values for row in training.rows]).tocsr()
    values.indices, values.indptr = values.indices.astype(np.int32), values.indptr.astype(np.int32)
    # The other features are included, so that the lexical weights fit only the residual.
    is_lexical = np.array([name.startswith(LEXICAL_PREFIX) for name in vectorizer.feature_names_])

    def fit_lexical_weights(rows: Indices) -> FloatArray:
        fitted = fit_logistic_regression(values[rows], training.targets[rows], training.weights[rows], 0.5)
        weights: FloatArray = fitted["weights"] * is_lexical[:, None]
        return weights

    scores = np.zeros((len(training.rows), training.targets.max() + 1))
    for train, test in folds:
        scores[test] = values[test] @ fit_lexical_weights(train)
    weights = fit_lexical_weights(np.arange(len(training.rows)))
    retained = np.flatnonzero(abs(weights).max(axis=1) > 0.02)
    return {
        "keys": {vectorizer.feature_names_[k]: i for i, k in enumerate(retained)},
        "weights": weights[retained],
    }, scores


def _compute_lexical_scores(lexical: State, rows: Sequence[PairFeatures]) -> FloatArray:
    if not lexical:
        return np.zeros((len(rows), 0))
    keys, weights = lexical["keys"], lexical["weights"]
    scores = np.zeros((len(rows), weights.shape[1]))
    for score, row in zip(scores, rows, strict=True):
        if names := [name for name in row.values if name in keys]:
            score += np.array([row.values[name] for name in names]) @ weights[[keys[name] for name in names]]
    return scores

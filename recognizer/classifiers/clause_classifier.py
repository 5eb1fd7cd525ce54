"""The default system's classifier: small networks over the findings' hazards, coverage and clause scores."""

import warnings
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from recognizer.classifiers import noisy_or
from recognizer.classifiers.folds import create_tuning_folds
from recognizer.classifiers.linear import apply_softmax, fit_logistic_regression
from recognizer.components.base import (
    Classifier,
    FloatArray,
    PairFeatures,
    State,
    TrainingSet,
    build_matrix,
    get_reversed_rows,
)
from recognizer.components.options import NumberOption

SCORE_PREFIX = "clauses."
"""The prefix of the features that need the clause scorer."""
CROSS_LINGUAL_FEATURE = "coverage.cross_lingual"
EXCERPT_FEATURE = "prior.excerpt"
"""Marks evidence that was selected from a source. It only widens the interval of doubt."""
SPLICED_REPORT_FEATURE = "prior.spliced_report"
"""Marks a long Japanese claim about the past that is mostly copied. Its weight is not learned."""

_UNLEARNED_FEATURES = {EXCERPT_FEATURE, SPLICED_REPORT_FEATURE}
_MIN_SCALE = 0.1
_LINEAR_COST = 0.3
_MIN_NETWORK_ROWS = 1_000
_NETWORK_COUNT = 4
_NETWORK_OPTIONS = {"hidden_layer_sizes": (24,), "alpha": 0.3, "learning_rate_init": 0.004}
_NETWORK_ROW_VISITS = 400_000
_MAX_EPOCHS = 100


class ClauseClassifier(Classifier):
    """Two models: `screen` reads the alignment's features alone, and `full` the clause scores too.

    A pair is settled by `screen` if its probability of entailment is outside the interval from the option
    `settle_below` to `settle_above`. The scorer is then not needed. The option `splice_penalty` is
    subtracted from the log-odds of entailment of a spliced report, where high coverage hides most errors.
    """

    settle_below = NumberOption("settle_below", maximum=1)
    settle_above = NumberOption("settle_above", maximum=1)
    splice_penalty = NumberOption("splice_penalty")

    def fit(self, training: TrainingSet) -> None:
        folds = create_tuning_folds(training, self.options)
        network, hazards = noisy_or.fit_network(training, folds)
        reverse_network, reverse_hazards = noisy_or.fit_network(training.reverse_pairs(), folds)
        self.state = {"composer": network, "reverse composer": reverse_network}
        self.fit_models(training, np.hstack([hazards, reverse_hazards]))

    def fit_models(self, training: TrainingSet, hazards: FloatArray) -> None:
        """Fit both models, given the out-of-fold outputs of the noisy-or network for each row."""
        names = sorted({name for row in training.rows for name in row.values} - _UNLEARNED_FEATURES)
        screen = _fit_model(training, hazards, [name for name in names if not name.startswith(SCORE_PREFIX)])
        self.state |= {"entailing": list(training.entailing), "screen": screen, "full": {}}
        scored = np.flatnonzero([_has_scores(row) for row in training.rows])
        if set(training.targets[scored]) == set(training.targets):
            self.state["full"] = _fit_model(training.select_rows(scored), hazards[scored], names)

    def predict_proba(self, rows: Sequence[PairFeatures]) -> FloatArray:
        return self.apply_models(rows, self._compute_hazards(rows))

    def apply_models(self, rows: Sequence[PairFeatures], hazards: FloatArray) -> FloatArray:
        """Return the label probabilities, given the outputs of the noisy-or network for each row."""
        probabilities = self._compute_probabilities("screen", rows, hazards)
        is_scored = self._is_in_doubt(rows, probabilities) & np.array([_has_scores(row) for row in rows])
        if indices := np.flatnonzero(is_scored).tolist():
            probabilities[indices] = self._compute_probabilities(
                "full", [rows[i] for i in indices], hazards[indices]
            )
        return probabilities

    def needs_scores(self, rows: Sequence[PairFeatures]) -> list[bool]:
        if not self.is_fitted:
            return super().needs_scores(rows)
        probabilities = self._compute_probabilities("screen", rows, self._compute_hazards(rows))
        return list(map(bool, self._is_in_doubt(rows, probabilities)))

    def _compute_probabilities(
        self, model: str, rows: Sequence[PairFeatures], hazards: FloatArray
    ) -> FloatArray:
        logits = _compute_logits(self.state[model], rows, hazards)
        penalty = self.splice_penalty
        logits[:, self.state["entailing"]] -= penalty * build_matrix(rows, [SPLICED_REPORT_FEATURE])
        return apply_softmax(logits)

    def _is_in_doubt(self, rows: Sequence[PairFeatures], probabilities: FloatArray) -> NDArray[np.bool_]:
        # The alignment alone rejects too many true claims of a generated text.
        lower = self.settle_below * (1 - build_matrix(rows, [EXCERPT_FEATURE])[:, 0])
        upper = self.settle_above
        # Only entailment against the rest is screened, which does not settle labels of other meanings.
        if len(entailing := self.state["entailing"]) != 1 or self.state["reverse composer"]:
            return np.full(len(probabilities), bool(self.state["full"]))
        entailment = probabilities[:, entailing[0]]
        return np.asarray((lower <= entailment) & (entailment <= upper) & bool(self.state["full"]))

    def _compute_hazards(self, rows: Sequence[PairFeatures]) -> FloatArray:
        forward = noisy_or.summarize_findings(self.state["composer"], rows)
        reverse = noisy_or.summarize_findings(self.state["reverse composer"], get_reversed_rows(rows))
        return np.hstack([forward, reverse])


def _has_scores(row: PairFeatures) -> bool:
    return f"{SCORE_PREFIX}log_odds" in row.values


def _build_inputs(rows: Sequence[PairFeatures], hazards: FloatArray, names: list[str]) -> FloatArray:
    """Hazards are masked across languages, where most words have no link. The last column is constant."""
    is_monolingual = 1 - build_matrix(rows, [CROSS_LINGUAL_FEATURE])
    return np.hstack([build_matrix(rows, names), hazards * is_monolingual, np.zeros((len(rows), 1))])


def _fit_model(training: TrainingSet, hazards: FloatArray, names: list[str]) -> State:
    """Fit a logistic regression and, with enough rows, one-layer networks. Their logits are averaged."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    values = _build_inputs(training.rows, hazards, names)
    mean, scale = values.mean(axis=0), np.maximum(values.std(axis=0), _MIN_SCALE)
    values = (values - mean) / scale
    weights = training.weights / training.weights.mean()
    linear = fit_logistic_regression(values, training.targets, weights, _LINEAR_COST)
    networks = []
    for seed in range(_NETWORK_COUNT * (len(values) >= _MIN_NETWORK_ROWS)):
        epoch_count = min(max(_NETWORK_ROW_VISITS // len(values), 1), _MAX_EPOCHS)
        network = MLPClassifier(**_NETWORK_OPTIONS, max_iter=epoch_count, random_state=seed)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # a fixed epoch count
            network.fit(values, training.targets, sample_weight=weights)
        (hidden, output), (hidden_bias, bias) = network.coefs_, network.intercepts_
        if output.shape[1] == 1:  # For two classes, scikit-learn has only the logit of the second.
            output, bias = (np.hstack([-array, array]) / 2 for array in (output, bias))
        networks.append({"hidden": hidden, "hidden_bias": hidden_bias, "output": output, "bias": bias})
    return {"names": names, "mean": mean, "scale": scale, "linear": linear, "networks": networks}


def _compute_logits(model: State, rows: Sequence[PairFeatures], hazards: FloatArray) -> FloatArray:
    values = _build_inputs(rows, hazards, model["names"])
    values = (values - model["mean"]) / model["scale"]
    logits = [values @ model["linear"]["weights"] + model["linear"]["bias"]]
    for network in model["networks"]:
        hidden = np.maximum(values @ network["hidden"] + network["hidden_bias"], 0)
        logits.append(hidden @ network["output"] + network["bias"])
    return np.asarray(np.mean(logits, axis=0))

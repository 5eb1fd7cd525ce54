"""JAIST's tree ensembles: a random forest and AdaBoost."""

from collections.abc import Mapping
from math import ceil
from typing import Any, ClassVar

import numpy as np
from scipy.special import softmax

from knowledge.errors import InputError
from recognizer.classifiers.grid_search import GridSearchClassifier, TrainingMatrix
from recognizer.classifiers.trees import DecisionTree, apply_trees, export_trees, get_node_probabilities
from recognizer.components.base import FloatArray, State


class RandomForest(DecisionTree):
    """`trees` trees, each grown on a bootstrap sample and random subsets of the features."""

    parameter_grid: ClassVar[Mapping[str, Any]] = {"trees": [50, 200]}

    def fit_model(self, data: TrainingMatrix, parameters: Mapping[str, float]) -> State:
        from sklearn.ensemble import RandomForestClassifier

        forest = RandomForestClassifier(ceil(parameters["trees"]), min_samples_leaf=2, random_state=0)
        forest.fit(data.values, data.targets, sample_weight=data.weights)
        return export_trees(
            forest.estimators_, [get_node_probabilities(tree, data) for tree in forest.estimators_]
        )


class AdaBoost(GridSearchClassifier):
    """`rounds` decision stumps, boosted by SAMME, which between two labels is the original AdaBoost."""

    parameter_grid: ClassVar[Mapping[str, Any]] = {"rounds": [50, 200]}

    def fit_model(self, data: TrainingMatrix, parameters: Mapping[str, float]) -> State:
        from sklearn.ensemble import AdaBoostClassifier

        boosted = AdaBoostClassifier(n_estimators=ceil(parameters["rounds"]), random_state=0)
        try:
            boosted.fit(data.values, data.targets, sample_weight=data.weights)
        except ValueError as error:
            raise InputError("AdaBoost found no feature that tells the labels apart") from error
        stumps = boosted.estimators_
        votes = [
            weight
            * len(stumps)
            * np.eye(data.class_count)[get_node_probabilities(stump, data).argmax(axis=1)]
            for stump, weight in zip(stumps, boosted.estimator_weights_, strict=False)
        ]
        return export_trees(stumps, votes)

    def apply_model(self, model: State, values: FloatArray) -> FloatArray:
        # Boosting fits an additive logistic model, so the summed votes are log odds.
        result: FloatArray = softmax(apply_trees(model, values), axis=1)
        return result

"""Decision trees. scikit-learn fits them, and their nodes are stored as arrays."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any, ClassVar

import numpy as np

from knowledge.errors import ModelError
from recognizer.classifiers.grid_search import GridSearchClassifier, TrainingMatrix
from recognizer.components.base import FloatArray, State


class DecisionTree(GridSearchClassifier):
    """One tree, split by information gain. `leaf` is the minimum number of pairs in a leaf."""

    parameter_grid: ClassVar[Mapping[str, Any]] = {"leaf": [2, 8, 32]}

    def fit_model(self, data: TrainingMatrix, parameters: Mapping[str, float]) -> State:
        from sklearn.tree import DecisionTreeClassifier

        tree = DecisionTreeClassifier(
            criterion="entropy", min_samples_leaf=ceil(parameters["leaf"]), random_state=0
        )
        tree.fit(data.values, data.targets, sample_weight=data.weights)
        return export_trees([tree], [get_node_probabilities(tree, data)])

    def apply_model(self, model: State, values: FloatArray) -> FloatArray:
        return apply_trees(model, values)


def get_node_probabilities(tree: Any, data: TrainingMatrix) -> FloatArray:
    """Return the class distribution at each node of a fitted scikit-learn tree."""
    probabilities = np.zeros((tree.tree_.node_count, data.class_count))
    probabilities[:, np.unique(data.targets)] = tree.tree_.value[:, 0]
    return probabilities


def export_trees(estimators: Sequence[Any], votes: Sequence[FloatArray]) -> State:
    """Return the nodes of all trees as one table, in which a leaf is its own child."""
    trees = [estimator.tree_ for estimator in estimators]
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    children = []
    for root, tree in zip(roots, trees, strict=True):
        child_ids = np.column_stack([tree.children_left, tree.children_right])
        children.append(root + np.where(child_ids < 0, np.arange(len(child_ids))[:, None], child_ids))
    return {
        "roots": roots,
        "children": np.vstack(children),
        "features": np.concatenate([tree.feature for tree in trees]).clip(0),
        "cuts": np.concatenate([tree.threshold for tree in trees]),
        "votes": np.vstack(votes),
    }


def apply_trees(model: State, values: FloatArray) -> FloatArray:
    # scikit-learn computes its thresholds from single-precision values.
    """Return the mean, over the exported trees, of the votes of the leaf that each row reaches."""
    rounded, rows = values.astype(np.float32), np.arange(len(values))[:, None]
    nodes = np.tile(model["roots"], (len(values), 1))
    for _ in model["cuts"]:
        right = rounded[rows, model["features"][nodes]] > model["cuts"][nodes]
        nodes, previous_nodes = model["children"][nodes, right.astype(int)], nodes
        if (nodes == previous_nodes).all():
            mean_votes: FloatArray = model["votes"][nodes].mean(axis=1)
            return mean_votes
    raise ModelError("invalid model: a decision tree has a cycle")

"""Adaptive regularisation of weight vectors (Crammer, Kulesza and Dredze 2009)."""

import numpy as np
from numpy.typing import NDArray

from recognizer.components.base import FloatArray


def train_arow(values: FloatArray, positive: NDArray[np.bool_], regularisation: float = 1.0) -> FloatArray:
    """Return the mean weights after one online pass over the rows, with a full covariance matrix."""
    mean, covariance = np.zeros(values.shape[1]), np.eye(values.shape[1])
    for row in np.where(positive[:, None], values, -values):
        if (loss := 1 - mean @ row) > 0:
            direction = covariance @ row
            rate = 1 / (row @ direction + regularisation)
            mean += loss * rate * direction
            covariance -= rate * np.outer(direction, direction)
    return mean

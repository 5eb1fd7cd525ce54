"""An aligner whose link weights are learned from annotated links, after Wang, Zhao and Lu (2013)."""

from alignment.learned.aligner import LearnedAligner
from alignment.learned.annotations import Annotation, read_annotations
from alignment.learned.perceptron import cross_validate, train_aligner
from alignment.learned.weights import LinkWeights

__all__ = [
    "Annotation",
    "LearnedAligner",
    "LinkWeights",
    "cross_validate",
    "read_annotations",
    "train_aligner",
]

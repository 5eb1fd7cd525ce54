"""Shibata and Kurohashi's (2011) two stages: a full predicate-argument match entails; else an SVM decides."""

from collections.abc import Sequence

from recognizer.classifiers.svm import Svm
from recognizer.components.base import FloatArray, PairFeatures
from recognizer.systems.jaist.predicates import MATCHED_PREDICATES


class TwoStage(Svm):
    """An SVM whose output is overridden where every predicate of the hypothesis is matched."""

    two_way = True

    def predict_proba(self, rows: Sequence[PairFeatures]) -> FloatArray:
        probabilities = super().predict_proba(rows)
        probabilities[[row.values.get(MATCHED_PREDICATES) == 1 for row in rows]] = (1, 0)
        return probabilities

"""Features from the status and the score of each clause."""

from math import log

import numpy as np

from recognizer.analysis import Analysis
from recognizer.components.base import FeatureDict, FeatureGroup

MAX_LOG_ODDS = 6.0


class ClauseScores(FeatureGroup):
    """The scorer's output for the least entailed clause. There is none if the alignment settled the pair."""

    used_options = ("provider",)
    uses_findings = True
    uses_clauses = True

    def extract_values(self, analysis: Analysis) -> FeatureDict:
        if not (scores := [clause.score for clause in analysis.clauses if clause.score]):
            return {}
        worst = min(scores, key=lambda score: score.log_odds)
        return {
            "clauses.log_odds": max(-MAX_LOG_ODDS, min(worst.log_odds, MAX_LOG_ODDS)),
            "clauses.contradiction": float(np.tanh((worst.contradiction - worst.neutral) / 4)),
            "clauses.count": log(len(scores)),
        }

"""Scores of a recognizer on labelled pairs or records, with confidence intervals."""

from recognizer.scoring.confusion import Confusion, LabelScore
from recognizer.scoring.directions import BothWays
from recognizer.scoring.evaluation import Evaluation, ScoredPair
from recognizer.scoring.evaluator import evaluate, score_decisions
from recognizer.scoring.ranking import Ranking
from recognizer.scoring.records import RecordEvaluation, ScoredRecord
from recognizer.scoring.resampling import Comparison, Interval

__all__ = [
    "BothWays",
    "Comparison",
    "Confusion",
    "Evaluation",
    "Interval",
    "LabelScore",
    "Ranking",
    "RecordEvaluation",
    "ScoredPair",
    "ScoredRecord",
    "evaluate",
    "score_decisions",
]

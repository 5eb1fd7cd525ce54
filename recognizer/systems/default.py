"""Findings, coverage and a pretrained scorer for the clauses that the alignment leaves in doubt."""

from recognizer.classifiers.clause_classifier import ClauseClassifier
from recognizer.components.base import System
from recognizer.features.claim_coverage import ClaimCoverage
from recognizer.features.clauses import ClauseScores
from recognizer.features.findings import FindingCues
from recognizer.scorer.session import CPU_PROVIDER

SYSTEMS = {
    "default": System(
        {"composition": FindingCues, "coverage": ClaimCoverage, "scorer": ClauseScores},
        ClauseClassifier,
        options={
            "folds": 5,
            "threshold": None,
            "settle_below": 0.15,
            "settle_above": 0.99,
            "splice_penalty": 0,
            "scorer_directory": None,
            "provider": CPU_PROVIDER,
        },
        local_options=("scorer_directory", "provider"),
    )
}

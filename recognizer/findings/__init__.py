"""Findings: typed differences between a hypothesis and its premise, derived from their alignment."""

from recognizer.findings.extractor import SCHEMA_VERSION, extract_findings
from recognizer.findings.finding import Finding
from recognizer.findings.hard_conflicts import find_hard_conflicts
from recognizer.findings.pair_index import PairIndex
from recognizer.findings.rules.words import create_unsupported_finding

__all__ = [
    "SCHEMA_VERSION",
    "Finding",
    "PairIndex",
    "create_unsupported_finding",
    "extract_findings",
    "find_hard_conflicts",
]

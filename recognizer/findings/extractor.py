"""The rule registry, and the function that applies it to an aligned pair."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from knowledge.errors import InputError
from recognizer.findings.finding import Finding
from recognizer.findings.pair_index import PairIndex
from recognizer.findings.reversals import add_reversal_cues
from recognizer.findings.rules.chronology import check_event_order
from recognizer.findings.rules.codes import find_basis_conflicts, find_code_conflicts
from recognizer.findings.rules.comparisons import check_comparisons
from recognizer.findings.rules.contexts import find_context_differences
from recognizer.findings.rules.derivations import check_arithmetic, check_counts, check_extremes, check_signs
from recognizer.findings.rules.exchanges import find_exchanged_arguments
from recognizer.findings.rules.measures import (
    find_endpoint_conflicts,
    find_flipped_bounds,
    find_unit_conflicts,
)
from recognizer.findings.rules.modality import find_embedded_negations, find_forecast_differences
from recognizer.findings.rules.omissions import find_omissions
from recognizer.findings.rules.parallels import find_mixed_parallel_clauses
from recognizer.findings.rules.restrictions import find_dropped_provisos, find_dropped_restrictions
from recognizer.findings.rules.roles import find_role_differences
from recognizer.findings.rules.skips import find_skipped_competitors
from recognizer.findings.rules.values import find_misplaced_values
from recognizer.findings.rules.words import find_word_differences

SCHEMA_VERSION = 2
"""The latest feature schema. A change to any kind or cue needs a new version, because models store them."""


class Rule(NamedTuple):
    """A function that derives findings from an aligned pair."""

    find: Callable[[PairIndex], Iterable[Finding]]
    since: int = 1
    """The first schema version that includes the rule."""
    supersedes: tuple[str, ...] = ()
    """Kind prefixes of earlier findings that a finding of this rule replaces if they share a word."""


_WORD_KINDS = (
    *("conflict.amount", "conflict.time", "conflict.name", "conflict.alternative"),
    *("narrowed", "paraphrased", "replaced", "unsupported", "value", "widened"),
)
# A computed value has no counterpart in the premise, so the findings about its link are void.
_DERIVED_VALUE_KINDS = (*_WORD_KINDS, "detached", "ending", "misplaced", "role")

RULES = (
    Rule(find_word_differences),
    Rule(find_context_differences),
    Rule(find_role_differences),
    Rule(find_exchanged_arguments),
    Rule(check_comparisons),
    Rule(check_event_order),
    Rule(find_misplaced_values),
    Rule(find_mixed_parallel_clauses),
    Rule(find_skipped_competitors),
    Rule(find_omissions),
    Rule(find_dropped_restrictions, since=2),
    Rule(find_dropped_provisos, since=2),
    Rule(find_forecast_differences, since=2),
    Rule(find_embedded_negations, since=2, supersedes=("negation",)),
    Rule(check_arithmetic, since=2, supersedes=_DERIVED_VALUE_KINDS),
    Rule(check_signs, since=2, supersedes=_DERIVED_VALUE_KINDS),
    Rule(check_counts, since=2, supersedes=_DERIVED_VALUE_KINDS),
    Rule(check_extremes, since=2, supersedes=_DERIVED_VALUE_KINDS),
    Rule(find_unit_conflicts, since=2, supersedes=_WORD_KINDS),
    Rule(find_flipped_bounds, since=2, supersedes=_WORD_KINDS),
    Rule(find_endpoint_conflicts, since=2),
    Rule(find_code_conflicts, since=2, supersedes=_WORD_KINDS),
    Rule(find_basis_conflicts, since=2, supersedes=_WORD_KINDS),
)


def extract_findings(index: PairIndex, schema_version: int = SCHEMA_VERSION) -> list[Finding]:
    """Return every difference between the hypothesis and the premise, in the order of `RULES`.

    Args:
        index: The aligned pair.
        schema_version: The feature schema that the consuming model was trained on.

    Raises:
        InputError: If `schema_version` is not between 1 and `SCHEMA_VERSION`.
    """
    if not 1 <= schema_version <= SCHEMA_VERSION:
        raise InputError(
            f"schema_version must be between 1 and {SCHEMA_VERSION}, got {schema_version}",
            parameter="schema_version",
        )
    findings: list[Finding] = []
    for rule in RULES:
        if rule.since > schema_version:
            continue
        new_findings = list(rule.find(index))
        word_ids = {word_id for finding in new_findings for word_id in finding.hypothesis}
        findings = [
            finding
            for finding in findings
            if not finding.kind.startswith(rule.supersedes) or word_ids.isdisjoint(finding.hypothesis)
        ]
        findings += new_findings
    return add_reversal_cues(index, findings)

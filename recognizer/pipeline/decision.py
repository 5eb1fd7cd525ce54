"""The decision rule: from a classifier's probabilities to a label."""

from collections.abc import Collection, Sequence

from knowledge.types import Relation
from recognizer.analysis import Analysis
from recognizer.results.verdict import Decision

_MIN_PROBABILITY = 1e-9
_MIN_LINKED_RATIO = 0.15
_MIN_UNLINKED_LOG_ODDS = 2.0


def get_forced_entailment(analysis: Analysis, requires_link: bool) -> bool | None:
    """Return True for identical sides, False for a hard conflict or no support at all, and otherwise None.

    With `requires_link`, support needs a related word link. Without it, it needs a content word in the
    hypothesis, and a confident score if almost no word is linked.
    """
    if analysis.is_identical:
        return True
    if any(clause.conflicts for clause in analysis.clauses) or _is_guess(analysis):
        return False
    has_support = analysis.has_related_link if requires_link else analysis.hypothesis.content_words
    return None if has_support else False


def _is_guess(analysis: Analysis) -> bool:
    """Return whether the scorer is unsure of a pair in one language, and its links give no support."""
    scores = [clause.score.log_odds for clause in analysis.clauses if clause.score]
    is_unsure = bool(scores) and min(scores) < _MIN_UNLINKED_LOG_ODDS
    is_monolingual = analysis.premise.language == analysis.hypothesis.language
    return is_unsure and is_monolingual and (_is_unlinked(analysis) or _has_time_inside_range(analysis))


def _is_unlinked(analysis: Analysis) -> bool:
    """Training pairs are rarely unrelated, so the classifier is unreliable on a pair that has no links."""
    link_count = sum(link.relation is not Relation.UNRELATED for link in analysis.alignment.word_links)
    return link_count < _MIN_LINKED_RATIO * len(analysis.hypothesis.content_words)


def _has_time_inside_range(analysis: Analysis) -> bool:
    """A link from a range to a time inside it does not show which end is meant."""
    return not any(finding.kind == "value.implied" for finding in analysis.findings) and any(
        link.relation is Relation.BROADER and value.is_time and value.readings[0].is_range
        for link in analysis.alignment.word_links
        if link.hypothesis.quantity and (value := link.premise.quantity)
    )


def decide_label(
    labels: Sequence[str],
    entailing: Collection[str],
    values: Sequence[float],
    threshold: float | None,
    forced_entailment: bool | None,
) -> Decision:
    """Choose the likeliest label on the side that `threshold` or `forced_entailment` selects."""
    # Rounded, because the last bits of a matrix product depend on the size of its batch.
    probabilities = {label: round(value, 9) for label, value in zip(labels, values, strict=True)}
    if forced_entailment is True and entailing:
        label = min(entailing)  # RITE's B (both directions) sorts before its F
        return Decision(label, {other: float(other == label) for other in labels}, 1.0)
    if forced_entailment is False and 0 < len(entailing) < len(labels):
        odds = {x: 0.0 if x in entailing else p + _MIN_PROBABILITY for x, p in probabilities.items()}
        total = sum(odds.values())
        return Decision(max(odds, key=odds.__getitem__), {x: odd / total for x, odd in odds.items()}, 0.0)
    entailment = min(sum(probabilities[label] for label in sorted(entailing)), 1.0)
    allowed = labels
    if threshold is not None:
        allowed = [label for label in labels if (label in entailing) == (entailment >= threshold)] or labels
    return Decision(max(allowed, key=probabilities.__getitem__), probabilities, entailment)

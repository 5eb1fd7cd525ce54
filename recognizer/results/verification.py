"""The result of `verify`: a verdict for each claim, and one for the whole text."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

from alignment import Alignment
from recognizer.results.verdict import Reason, Span


class _SourceRange(NamedTuple):
    source: int | str
    start: int
    end: int
    text: str


class Evidence(_SourceRange):
    """A sentence or table cell: `text` is `[start:end]` of the source that `source` names.

    Attributes:
        location: The page, sheet or line in the source's file, if known. It is not an item of the tuple.
    """

    location: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """Return JSON-compatible data."""
        return self._asdict() | ({"location": self.location} if self.location else {})


class UnsupportedSpan(NamedTuple):
    """A range of the checked text that the sources do not support, or conflict with.

    Attributes:
        label: The label of the claim that contains the range.
        probability: The probability that this claim is not entailed.
        reason: Why the range is not supported; None if no finding explains the verdict.
        evidence: The evidence of the claim.
    """

    text: str
    start: int
    end: int
    label: str
    probability: float
    reason: Reason | None
    evidence: tuple[Evidence, ...]

    def to_dict(self, language: str = "en") -> dict[str, Any]:
        """Return JSON-compatible data, with the reason as a sentence in `language`."""
        return self._asdict() | {
            "reason": (self.reason or Reason("unsupported", None, Span(*self[:3]), 0)).message(language),
            "evidence": [evidence.to_dict() for evidence in self.evidence],
        }


@dataclass(frozen=True, repr=False)
class Claim:
    """A sentence, clause or table cell of the checked text, which is its `[start:end]`, with its verdict.

    Attributes:
        evidence: The source sentences that it was judged against, including `conflicts`.
        reason_sources: For each reason, the source that its `premise` is a range of.
        subject: The subject or title that it takes from an earlier part of the text.
        alignment: Its alignment, whose premise is the sources joined by blank lines. None for a statement
            that the sources are silent, and if the sources are empty.
        entailment: The summed probability of the labels that mean entailment.
        statement: The self-contained sentence that was judged.
        conflicts: The source sentences that it conflicts with.
        scored_ranges: The start, end and probability of each clause that the scorer judged.
    """

    text: str
    start: int
    end: int
    label: str
    supported: bool
    probabilities: dict[str, float]
    evidence: tuple[Evidence, ...]
    reasons: tuple[Reason, ...]
    reason_sources: tuple[int | str | None, ...]
    subject: Span | None
    alignment: Alignment | None
    entailment: float
    statement: str
    conflicts: tuple[Evidence, ...] = ()
    scored_ranges: tuple[tuple[int, int, float], ...] = ()

    @property
    def spans(self) -> tuple[UnsupportedSpan, ...]:
        """The disjoint ranges that the reasons name, or else the whole claim; none if it is supported."""
        if self.supported:
            return ()
        ranges: list[tuple[int, int, Reason | None]] = []
        for reason in self.reasons:
            if span := reason.hypothesis:
                start, end = max(span.start, self.start), min(span.end, self.end)
                if start < end and all(end <= other[0] or other[1] <= start for other in ranges):
                    ranges.append((start, end, reason))
        whole = self.start, self.end, next(iter(self.reasons), None)
        return tuple(
            UnsupportedSpan(
                self.text[start - self.start : end - self.start],
                start,
                end,
                self.label,
                round(1 - self.entailment, 9),
                reason,
                self.evidence,
            )
            for start, end, reason in sorted(ranges) or [whole]
        )

    def to_dict(self, language: str = "en") -> dict[str, Any]:
        """Return JSON-compatible data, with the reasons in `language`."""
        return {
            "text": self.text,
            "start": self.start,
            "end": self.end,
            "statement": self.statement,
            "label": self.label,
            "probabilities": self.probabilities,
            "entailment": self.entailment,
            "subject": self.subject and self.subject._asdict(),
            "evidence": [evidence.to_dict() for evidence in self.evidence],
            "conflicts": [evidence.to_dict() for evidence in self.conflicts],
            "reasons": [
                reason.to_dict(language) | {"source": source}
                for reason, source in zip(self.reasons, self.reason_sources, strict=True)
            ],
        }

    def __repr__(self) -> str:
        return f"Claim({self.text!r}, {self.label!r})"


@dataclass(frozen=True, repr=False)
class Verification:
    """The result of checking a text against its sources.

    Attributes:
        label: That of the worst claim: a contradiction, else an unsupported claim, else entailment.
        sources: The text of each source, by name.
        language: The language of most of the text.
        skipped: The parts of the text that claim nothing, such as greetings and titles.
    """

    label: str
    claims: tuple[Claim, ...]
    sources: dict[int | str, str]
    text: str
    language: str
    skipped: tuple[Span, ...] = ()

    @property
    def supported(self) -> bool:
        """Whether the sources entail every claim."""
        return all(claim.supported for claim in self.claims)

    @property
    def score(self) -> float:
        """The ratio of claims that are supported; 1 if the text has no claim."""
        return sum(claim.supported for claim in self.claims) / len(self.claims) if self.claims else 1.0

    @property
    def entailment(self) -> float:
        """The lowest probability of entailment among the claims; 1 if the text has no claim."""
        return min((claim.entailment for claim in self.claims), default=1.0)

    @property
    def spans(self) -> tuple[UnsupportedSpan, ...]:
        """The ranges of the text that are unsupported or conflict with the sources, in text order."""
        return tuple(span for claim in self.claims for span in claim.spans)

    @property
    def counts(self) -> dict[str, int]:
        """The number of claims with each label."""
        return dict(Counter(claim.label for claim in self.claims).most_common())

    def to_dict(self, language: str = "en") -> dict[str, Any]:
        """Return JSON-compatible data, with the reasons in English (`en`) or Japanese (`ja`)."""
        record = {
            "label": self.label,
            "score": self.score,
            "entailment": self.entailment,
            "claims": [claim.to_dict(language) for claim in self.claims],
            "spans": [span.to_dict(language) for span in self.spans],
        }
        return record | ({"skipped": [span._asdict() for span in self.skipped]} if self.skipped else {})

    def to_html(self, language: str = "en") -> str:
        """Return a self-contained page with the sources and the text side by side."""
        from recognizer.results.verification_page import render_verification_page

        return render_verification_page(self, language)

    def __repr__(self) -> str:
        return f"Verification({self.label!r}, {self.counts})"

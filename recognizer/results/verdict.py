"""The result of judging one pair: its label, probabilities, reasons and clauses."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from alignment import Alignment
from knowledge.errors import LanguageError
from knowledge.utils.terminal_text import to_single_line


class Span(NamedTuple):
    """`text` is `[start:end]` of the caller's own string."""

    text: str
    start: int
    end: int


class Decision(NamedTuple):
    """A label with the probabilities behind it. `entailment` sums those of the entailing labels."""

    label: str
    probabilities: dict[str, float]
    entailment: float


class Reason(NamedTuple):
    """One ground for a verdict.

    Attributes:
        kind: The dotted kind of the finding.
        premise: The premise words concerned; for a clause, its evidence.
        hypothesis: The hypothesis words concerned.
        effect: How far the verdict's probability falls without this reason.
        probability: For a clause, the scorer's probability of entailment.
    """

    kind: str
    premise: Span | None
    hypothesis: Span | None
    effect: float
    probability: float | None = None

    def message(self, language: str = "en") -> str:
        """One sentence, in English (`en`) or Japanese (`ja`)."""
        if language not in _load_templates():
            raise LanguageError(f"reasons are given in {' or '.join(_load_templates())}, not {language!r}")
        templates, kind = _load_templates()[language], self.kind
        while kind not in templates:
            kind = kind.rpartition(".")[0]
        premise, hypothesis = (span.text if span else "" for span in (self.premise, self.hypothesis))
        return templates[kind].format(premise=premise, hypothesis=hypothesis, probability=self.probability)

    def to_dict(self, language: str = "en") -> dict[str, Any]:
        return {
            "kind": self.kind,
            "message": self.message(language),
            "premise": self.premise and self.premise._asdict(),
            "hypothesis": self.hypothesis and self.hypothesis._asdict(),
            "effect": self.effect,
        } | ({} if self.probability is None else {"probability": self.probability})

    def __str__(self) -> str:
        return self.message()


class ClauseResult(NamedTuple):
    """How one clause of the hypothesis was judged.

    Attributes:
        hypothesis: The clause.
        status: `copied` or `conflict` if the alignment settled it, `scored` if the clause scorer judged it,
            and `settled` if the findings, or a conflict in another clause, settled the whole pair.
        evidence: The premise sentences that it was judged against.
        probability: The scorer's probability of entailment, or None if the clause was not scored.
    """

    hypothesis: Span
    status: str
    evidence: tuple[Span, ...]
    probability: float | None

    def to_dict(self) -> dict[str, Any]:
        """Return plain data for JSON."""
        spans = {"hypothesis": self.hypothesis._asdict(), "evidence": [x._asdict() for x in self.evidence]}
        return self._asdict() | spans


@dataclass(frozen=True, repr=False)
class Verdict:
    """The result of judging one pair.

    Attributes:
        label: The answer.
        probabilities: The probability of each label.
        entailment: The summed probability of the labels that mean entailment.
        reasons: The findings that decided the label, by falling effect, and then the clauses that did.
        alignment: The links between the two sides.
        clauses: How each clause was judged; empty for a system without the clause scorer.
    """

    label: str
    probabilities: dict[str, float]
    entailment: float
    reasons: tuple[Reason, ...]
    alignment: Alignment
    clauses: tuple[ClauseResult, ...] = ()

    def to_dict(self, language: str = "en") -> dict[str, Any]:
        return {
            "label": self.label,
            "probabilities": self.probabilities,
            "reasons": [reason.to_dict(language) for reason in self.reasons],
            **({"clauses": [clause.to_dict() for clause in self.clauses]} if self.clauses else {}),
            "alignment": self.alignment.to_dict(),
        }

    @property
    def marks(self) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
        """The offsets of the words that the reasons name, in the premise and in the hypothesis."""
        return (
            [(span.start, span.end) for reason in self.reasons if (span := reason.premise)],
            [(span.start, span.end) for reason in self.reasons if (span := reason.hypothesis)],
        )

    @property
    def scored_ranges(self) -> list[tuple[int, int, float]]:
        """The start, end and probability of each clause that the scorer judged."""
        return [
            (clause.hypothesis.start, clause.hypothesis.end, clause.probability)
            for clause in self.clauses
            if clause.probability is not None
        ]

    def to_text(self, language: str = "en", colour: bool = False) -> str:
        """The label, the reasons in `language` and the alignment's tables, for a terminal."""
        from alignment.rendering.terminal import BOLD, apply_style

        probabilities = ", ".join(f"{label} {value:.2f}" for label, value in self.probabilities.items())
        heading = (
            f"{apply_style(to_single_line(str(self.label)), BOLD, colour)}  ({to_single_line(probabilities)})"
        )
        reasons = [f"  - {to_single_line(reason.message(language))}" for reason in self.reasons]
        return "\n".join([heading, *reasons, "", self.alignment.to_text(colour)])

    def to_svg(self) -> str:
        """The alignment's diagram, with the words of the reasons marked."""
        from alignment.rendering.diagram import render_diagram

        return str(render_diagram(self.alignment, *self.marks, self.scored_ranges))

    def to_html(self, language: str = "en") -> str:
        """A self-contained page with the label, the reasons in `language` and the alignment."""
        from recognizer.results.rendering import PAGES

        title = f"{self.label}: {self.alignment.hypothesis.text}"
        return PAGES.render_page(
            "verdict.html", title=title, language=language, styles=["verdict.css"], verdict=self, whole=True
        )

    def _repr_html_(self) -> str:
        from recognizer.results.rendering import PAGES

        return PAGES.render_fragment(
            "verdict.html", language="en", styles=["verdict.css"], verdict=self, whole=False
        )

    def __repr__(self) -> str:
        reasons = [reason.message() for reason in self.reasons]
        return f"Verdict({self.label!r}, {self.probabilities[self.label]:.2f}, reasons={reasons})"


@cache
def _load_templates() -> dict[str, dict[str, str]]:
    return tomllib.loads((files("recognizer.results") / "reasons.toml").read_text("utf-8"))

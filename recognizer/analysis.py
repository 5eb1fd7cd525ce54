"""The values that pass between the pipeline's stages: a pair of texts, its graphs and its analysis."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import exp, log
from typing import Any, NamedTuple

from alignment import Aligner, Alignment, Graph, get_parser
from alignment.text.sentences import Segment
from knowledge.errors import InputError
from knowledge.lexicon import Lexicon
from knowledge.types import Relation
from recognizer.findings import Finding


class Pair(NamedTuple):
    """Two texts and, optionally, their English translations."""

    premise: str
    hypothesis: str
    translation: tuple[str, str] | None = None


def to_pair(item: Any) -> Pair:
    """Convert a (premise, hypothesis) sequence, or a mapping or an object with those names, to a `Pair`."""
    if hasattr(item, "premise") and hasattr(item, "hypothesis"):
        return Pair(item.premise, item.hypothesis, getattr(item, "translation", None))
    if hasattr(item, "keys"):
        if "premise" in item and "hypothesis" in item:
            return Pair(item["premise"], item["hypothesis"], item.get("translation"))
    elif isinstance(item, Iterable) and not isinstance(item, str) and len(sides := list(item)) == 2:
        return Pair(*sides)
    raise InputError(f"a pair is a premise and a hypothesis, not {item!r:.60}")


class ParsedPair(NamedTuple):
    """The graphs of a pair. If `is_excerpt`, `premise` holds only the evidence selected from a source."""

    premise: Graph
    hypothesis: Graph
    translation: tuple[str, str] | None = None
    is_excerpt: bool = False


def parse_by_language(texts: Iterable[tuple[str, str, Sequence[Segment]]]) -> list[Graph]:
    """Parse (language, text, sentences) triples in one batch for each language, and keep their order."""
    texts = list(texts)
    graphs = {
        language: iter(get_parser(language).parse_many([text[1:] for text in texts if text[0] == language]))
        for language in {text[0] for text in texts}
    }
    return [next(graphs[language]) for language, _, _ in texts]


class ClauseScore(NamedTuple):
    """The scorer's logits for one clause."""

    entailment: float
    neutral: float
    contradiction: float

    @property
    def log_odds(self) -> float:
        """The log-odds of entailment against the other two classes."""
        return self.entailment - log(exp(self.neutral) + exp(self.contradiction))

    @property
    def probability(self) -> float:
        """The scorer's own probability of entailment."""
        return 1 / (1 + exp(-self.log_odds))


class ClauseStatus(StrEnum):
    """How a clause was judged."""

    COPIED = "copied"
    CONFLICT = "conflict"
    SCORED = "scored"
    SETTLED = "settled"  # the findings, or a conflict in another clause, settle the pair


class Clause(NamedTuple):
    """A run of hypothesis words, the premise words that it is judged against, and the outcome."""

    word_ids: range
    evidence_ids: Sequence[int]
    status: ClauseStatus
    score: ClauseScore | None = None
    conflicts: tuple[Finding, ...] = ()


@dataclass(frozen=True)
class Analysis:
    """An aligned pair, with the results of the later stages that have run on it.

    Attributes:
        alignment: The links between the two graphs.
        aligner: The aligner that produced `alignment`.
        translation: The English translations that came with the pair.
        findings: The departures of the hypothesis from the premise.
        clauses: The hypothesis's clauses, if the system uses the clause scorer.
        reverse: The analysis with premise and hypothesis exchanged, if the labels are directional.
        is_excerpt: Whether the premise is the evidence that was selected from a source.
    """

    alignment: Alignment
    aligner: Aligner
    translation: tuple[str, str] | None = None
    findings: Sequence[Finding] = ()
    clauses: Sequence[Clause] = ()
    reverse: Analysis | None = None
    is_excerpt: bool = False

    @property
    def premise(self) -> Graph:
        return self.alignment.premise

    @property
    def hypothesis(self) -> Graph:
        return self.alignment.hypothesis

    @property
    def lexicon(self) -> Lexicon:
        return self.aligner.get_lexicon(self.hypothesis.language)

    @property
    def has_related_link(self) -> bool:
        """Whether any hypothesis word has a known relation to a premise word."""
        return any(link.relation is not Relation.UNRELATED for link in self.alignment.word_links)

    @property
    def is_identical(self) -> bool:
        """Whether the sides differ only in spacing, markup, script or a final full stop."""
        premise, hypothesis = (
            "".join(word.form for word in graph.words) for graph in (self.premise, self.hypothesis)
        )
        return premise.rstrip("。.") == hypothesis.rstrip("。.")

"""Reasons by ablation: remove each finding in turn, and measure how far the verdict's probability falls."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from alignment import Graph
from recognizer.analysis import Analysis, Clause, ClauseScore, ClauseStatus
from recognizer.findings import Finding, PairIndex, create_unsupported_finding
from recognizer.findings.finding import BLOCKING_FINDING_KINDS
from recognizer.results.verdict import ClauseResult, Decision, Reason, Span

type Redecide = Callable[[list[Analysis]], list[Decision]]

_MAX_CANDIDATES = 24
_MAX_REASONS = 5
_MAX_CLAUSE_REASONS = 3
_MIN_EFFECT_RATIO = 0.2
_MIN_DESCRIBED_GAP = 0.5
_SUPPORT = "support"
_DOUBTED_SCORE = ClauseScore(-2.0, 2.0, -2.0)
_SUPPORTED_SCORE = ClauseScore(3.0, -2.0, -2.0)


def explain_decision(
    analysis: Analysis, decision: Decision, entailing_labels: Collection[str], redecide: Redecide | None
) -> tuple[Reason, ...]:
    """Return the findings that decided the verdict, by falling effect, and then the clauses that did.

    `redecide` decides on modified analyses. Without it, the findings only describe the alignment.
    """
    is_entailed = decision.label in entailing_labels
    hypothesis = analysis.hypothesis
    if not hypothesis.content_words and not is_entailed:
        return (Reason("unsupported", None, _create_span(hypothesis, range(len(hypothesis.words))), 0),)
    findings = list(_list_supports(analysis)) if is_entailed else _list_objections(analysis)
    findings = sorted(findings, key=lambda finding: -finding.weight)[:_MAX_CANDIDATES]
    if redecide is None or analysis.is_identical:
        kinds = (_SUPPORT, *BLOCKING_FINDING_KINDS)
        findings = [f for f in findings if f.kind.startswith(kinds) or f.gap > _MIN_DESCRIBED_GAP]
        return tuple(_create_reason(analysis, finding, 0.0) for finding in findings[:_MAX_REASONS])

    def measure_effects(variants: list[Analysis]) -> list[float]:
        if analysis.clauses and not is_entailed:
            # A doubt moves probability between the two other labels too, so entailment is compared.
            return [other.entailment - decision.entailment for other in redecide(variants)]
        probability = decision.probabilities[decision.label]
        return [probability - other.probabilities[decision.label] for other in redecide(variants)]

    effects = measure_effects([_remove_finding(analysis, finding) for finding in findings])
    ranked = sorted(zip(effects, findings, strict=True), key=lambda pair: -pair[0])[:_MAX_REASONS]
    threshold = min(ranked[0][0], ranked[0][0] * _MIN_EFFECT_RATIO) if ranked else 0
    reasons = [_create_reason(analysis, finding, effect) for effect, finding in ranked if effect >= threshold]
    if not (
        clauses := _list_deciding_clauses(
            analysis, is_entailed, has_reason=any(r.effect > 0 for r in reasons)
        )
    ):
        return tuple(reasons)
    effects = measure_effects([_flip_clause(analysis, clause, is_entailed) for clause in clauses])
    clause_reasons = [
        _create_clause_reason(analysis, *x, is_entailed) for x in zip(clauses, effects, strict=True)
    ]
    return (*(reason for reason in reasons if reason.effect > 0), *clause_reasons)


def describe_clauses(analysis: Analysis) -> tuple[ClauseResult, ...]:
    """Return the public form of the analysis's clauses."""
    premise = analysis.premise
    return tuple(
        ClauseResult(
            _create_clause_span(analysis.hypothesis, clause.word_ids),
            str(clause.status),
            tuple(
                Span(premise.text[slice(*premise.sentences[index])], *premise.sentences[index])
                for index in dict.fromkeys(_get_sentence(premise, i) for i in clause.evidence_ids)
            ),
            clause.score and round(clause.score.probability, 6),
        )
        for clause in analysis.clauses
    )


def _list_objections(analysis: Analysis) -> list[Finding]:
    """Return the hard conflicts if there are any, and else the heaviest finding about each set of words."""
    findings = [finding for clause in analysis.clauses for finding in clause.conflicts] or analysis.findings
    heaviest: dict[object, Finding] = {}
    for finding in sorted(findings, key=lambda finding: -finding.weight):
        heaviest.setdefault(_get_subject(finding), finding)
    return list(heaviest.values())


def _list_supports(analysis: Analysis) -> Iterator[Finding]:
    """Yield one finding for each link. The words of a copied compound count as one link."""
    for (*_, kind), group in groupby(
        analysis.alignment.word_links,
        lambda link: (
            link.hypothesis.chunk,
            link.premise.id - link.hypothesis.id,
            "same" if link.premise.norm == link.hypothesis.norm else link.relation,
        ),
    ):
        links = list(group)
        premise_ids = tuple(word for link in links for word in (*link.covers, link.premise.id))
        yield Finding(
            f"{_SUPPORT}.{kind}", links[-1].score, tuple(k.hypothesis.id for k in links), premise_ids
        )


def _list_deciding_clauses(analysis: Analysis, is_entailed: bool, has_reason: bool) -> list[Clause]:
    """Return the scored clauses that agree with the verdict. Without another reason, at least the worst."""
    scored = [(clause.score.log_odds, clause) for clause in analysis.clauses if clause.score]
    scored.sort(key=lambda pair: pair[0])
    agreeing = [clause for log_odds, clause in scored if (log_odds > 0) == is_entailed]
    return agreeing[:_MAX_CLAUSE_REASONS] or [clause for _, clause in scored[: not has_reason]]


def _remove_finding(analysis: Analysis, finding: Finding) -> Analysis:
    """Return the analysis without an objection, or with unsupported words instead of a supporting link."""
    subject = _get_subject(finding)
    findings = [other for other in analysis.findings if _get_subject(other) != subject]
    if finding.kind.startswith(_SUPPORT):
        index = PairIndex(analysis.alignment, analysis.lexicon)
        findings += [
            create_unsupported_finding(index, analysis.hypothesis.words[i]) for i in finding.hypothesis
        ]
    # Each hard conflict suffices alone, so its effect is measured with the others set aside.
    clauses = [
        clause._replace(status=ClauseStatus.SETTLED, conflicts=()) if clause.conflicts else clause
        for clause in analysis.clauses
    ]
    return replace(analysis, findings=findings, clauses=clauses)


def _flip_clause(analysis: Analysis, clause: Clause, is_entailed: bool) -> Analysis:
    """Return the analysis as if a supported clause were doubted, or a doubted one supported."""
    flipped = clause._replace(score=_DOUBTED_SCORE if is_entailed else _SUPPORTED_SCORE)
    return replace(analysis, clauses=[flipped if other is clause else other for other in analysis.clauses])


def _get_subject(finding: Finding) -> tuple[tuple[int, ...], ...]:
    """Return the words that a finding is about. Findings about the same words are removed together."""
    return (finding.hypothesis,) if finding.hypothesis else ((), finding.premise)


def _create_reason(analysis: Analysis, finding: Finding, effect: float) -> Reason:
    with_particles = finding.kind.startswith("unsupported")
    return Reason(
        finding.kind,
        _create_span(analysis.premise, finding.premise),
        _create_span(analysis.hypothesis, finding.hypothesis, with_particles),
        round(effect, 6),
    )


def _create_clause_reason(analysis: Analysis, clause: Clause, effect: float, is_entailed: bool) -> Reason:
    """The premise span is the evidence sentence that most of the clause's words link into."""
    assert clause.score is not None
    premise, links = analysis.premise, analysis.alignment.link_of
    linked = [_get_sentence(premise, links[i].premise.id) for i in clause.word_ids if i in links]
    index = max(linked, key=linked.count, default=_get_sentence(premise, clause.evidence_ids[0]))
    start, end = premise.sentences[index]
    kind = "clause.contradicted" if clause.score.contradiction > max(clause.score[:2]) else "clause.doubted"
    return Reason(
        f"{_SUPPORT}.clause" if is_entailed else kind,
        Span(premise.text[start:end], start, end),
        _create_clause_span(analysis.hypothesis, clause.word_ids),
        round(effect, 6),
        round(clause.score.probability, 6),
    )


def _get_sentence(graph: Graph, word_id: int) -> int:
    return graph.chunks[graph.words[word_id].chunk].sentence


def _create_clause_span(graph: Graph, word_ids: range) -> Span:
    """Words inherited from outside the clause's sentences, such as a heading, are left out."""
    lower = graph.sentences[_get_sentence(graph, word_ids[0])][0]
    upper = graph.sentences[_get_sentence(graph, word_ids[-1])][1]
    words = [word for i in word_ids if lower <= (word := graph.words[i]).start < word.end <= upper]
    start = min((word.start for word in words), default=lower)
    end = max((word.end for word in words), default=upper)
    return Span(graph.text[start:end], start, end)


def _create_span(graph: Graph, word_ids: Sequence[int], with_particles: bool = False) -> Span | None:
    """Return the span of some words. A verb keeps its inflection."""
    if not word_ids:
        return None
    first, last = graph.words[min(word_ids)], graph.words[max(word_ids)]
    chunk = graph.chunks[last.chunk]
    if chunk.head == last.id and (with_particles or last.pos in ("VERB", "ADJ")):
        for word in graph.words[last.id + 1 : chunk.words.stop]:
            if word.content or word.pos == "PUNCT" or word.start < last.end:
                break
            last = word
    # In a sentence generated from a table, the words need not be in the order of the text.
    start = first.start if first.start < last.end else last.start
    return Span(graph.text[start : last.end], start, last.end)

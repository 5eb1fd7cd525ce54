"""Splitting a hypothesis into clauses, and deciding from the alignment which ones the scorer must judge."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from alignment import Alignment, Graph, Role, Word
from recognizer.analysis import Analysis, Clause, ClauseScore, ClauseStatus
from recognizer.evidence.source_index import estimate_token_count
from recognizer.findings import Finding, PairIndex, find_hard_conflicts
from recognizer.scorer.wording import annotate_derived_values, find_replacements, join_words

MAX_CLAUSE_TOKENS = 60
"""A longer sentence is split between its coordinate clauses."""
MAX_EVIDENCE_TOKENS = 300

_MIN_CLAUSE_TOKENS = 15
_PAUSES = ("、", ",", ";")


def judge_clauses(analysis: Analysis, score_pair: Callable[[str, str], ClauseScore] | None) -> list[Clause]:
    """Return the hypothesis's clauses. `score_pair` is called only for those that the alignment leaves open.

    One hard conflict settles the whole pair, so that no clause is scored. Nor is any if
    `score_pair` is None.
    """
    alignment = analysis.alignment
    conflicts = find_hard_conflicts(PairIndex(alignment, analysis.lexicon), analysis.findings)
    replacements = annotate_derived_values(alignment, analysis.findings, find_replacements(alignment))
    clauses = []
    for word_ids, topic_ids in _split_clauses(analysis.hypothesis):
        evidence_ids = _select_evidence_words(
            alignment, [*topic_ids, *word_ids], is_part=len(word_ids) < len(analysis.hypothesis.words)
        )
        if conflicts:
            own = tuple(finding for finding in conflicts if _concerns_clause(finding, word_ids))
            status = ClauseStatus.CONFLICT if own else ClauseStatus.SETTLED
            clauses.append(Clause(word_ids, evidence_ids, status, conflicts=own))
        elif analysis.is_identical or _is_copied(alignment, analysis.findings, word_ids):
            clauses.append(Clause(word_ids, evidence_ids, ClauseStatus.COPIED))
        elif score_pair is None:
            clauses.append(Clause(word_ids, evidence_ids, ClauseStatus.SETTLED))
        else:
            evidence = join_words(analysis.premise, evidence_ids, replacements)
            score = score_pair(evidence, join_words(analysis.hypothesis, [*topic_ids, *word_ids]))
            clauses.append(Clause(word_ids, evidence_ids, ClauseStatus.SCORED, score))
    return clauses


def _split_clauses(graph: Graph) -> Iterator[tuple[range, Sequence[int]]]:
    """Yield the words of each clause, with those of the sentence's topic if the clause has none."""
    if _count_tokens(graph.words) <= MAX_CLAUSE_TOKENS:
        yield range(len(graph.words)), ()
        return
    for _, group in groupby(graph.chunks, lambda chunk: chunk.sentence):
        chunks = list(group)
        start, end = chunks[0].words.start, chunks[-1].words.stop
        main = {chunk.id for chunk in chunks if chunk.parent is None or chunk.dependency is Role.CLAUSE}
        subjects = [c for c in chunks if c.parent in main and c.dependency in (Role.TOPIC, Role.SUBJECT)]
        stops: list[int] = []
        if _count_tokens(graph.words[start:end]) > MAX_CLAUSE_TOKENS:
            for chunk in chunks[:-1]:
                if graph.words[chunk.words.stop - 1].form not in _PAUSES:
                    continue
                # Cut after a comma only where no edge crosses but those between the main clauses.
                is_crossed = any(
                    other.parent is not None
                    and (other.id <= chunk.id) != (other.parent <= chunk.id)
                    and other.id not in main
                    and other not in subjects[:1]
                    for other in chunks
                )
                parts = (
                    graph.words[max([start, *stops]) : chunk.words.stop],
                    graph.words[chunk.words.stop : end],
                )
                if (
                    not is_crossed
                    and any(index <= chunk.id for index in main)
                    and min(map(_count_tokens, parts)) >= _MIN_CLAUSE_TOKENS
                ):
                    stops.append(chunk.words.stop)
        for first, stop in zip([start, *stops], [*stops, end], strict=True):
            has_subject = any(first <= subject.head < stop for subject in subjects)
            is_inherited = subjects and not has_subject and subjects[0].head < first
            yield range(first, stop), range(start, subjects[0].words.stop) if is_inherited else ()


def _concerns_clause(finding: Finding, word_ids: range) -> bool:
    """An omission names no hypothesis word, so it concerns every clause."""
    return not finding.hypothesis or finding.hypothesis[0] in word_ids


def _is_copied(alignment: Alignment, findings: Sequence[Finding], word_ids: range) -> bool:
    """Return whether the clause repeats a whole premise sentence, and no finding concerns it."""
    premise, hypothesis = alignment.premise, alignment.hypothesis
    if any(_concerns_clause(finding, word_ids) for finding in findings):
        return False
    text = _strip_text(hypothesis.words[word_ids.start : word_ids.stop])
    return any(_strip_text(words) == text for words in premise.sentence_words)


def _select_evidence_words(alignment: Alignment, word_ids: Sequence[int], is_part: bool) -> list[int]:
    """Return the premise sentences that the clause's words link into, and their neighbors while they fit."""
    premise = alignment.premise
    sentences = premise.sentence_words
    link_scores: Counter[int] = Counter()
    for link in filter(None, map(alignment.link_of.get, word_ids)):
        link_scores[premise.chunks[link.premise.chunk].sentence] += 1 + link.is_exact
    selected: list[int] = []
    budget = MAX_EVIDENCE_TOKENS
    for index in sorted(range(len(sentences)), key=lambda index: -link_scores[index]):
        size = _count_tokens(sentences[index])
        is_relevant = not is_part or not link_scores or any(link_scores[index + step] for step in (-1, 0, 1))
        if not selected or (is_relevant and size <= budget):
            selected.append(index)
            budget -= size
    return [word.id for index in sorted(selected) for word in sentences[index]]


def _count_tokens(words: Sequence[Word]) -> int:
    return estimate_token_count("".join(word.form + " " * word.form.isascii() for word in words))


def _strip_text(words: Sequence[Word]) -> str:
    return "".join(word.form for word in words).rstrip("。.")

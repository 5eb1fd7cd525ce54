"""Parallel statements ("A in the fridge, B at room temperature") of which the hypothesis mixes two."""

from collections.abc import Iterator
from itertools import combinations

from alignment import Mark, Word
from recognizer.findings.finding import Finding, classify_word, discretize_value
from recognizer.findings.pair_index import PairIndex

MIN_STRENGTH = 0.45
MAX_STATEMENT_DISTANCE = 3
MAX_LINKS = 60


def find_mixed_parallel_clauses(index: PairIndex) -> Iterator[Finding]:
    """Yield the best two linked words that each have an unaligned parallel in the other's statement."""
    premise, statement_indices = index.premise, index.statement_indices
    unaligned_words: dict[int, list[Word]] = {}
    for word in index.unaligned_premise_words:
        unaligned_words.setdefault(statement_indices[word.chunk], []).append(word)
    links = [
        link
        for link in index.alignment.word_links
        if link.premise.id in index.aligned_word_ids and classify_word(link.premise) != "minor"
    ]
    links = sorted(links, key=lambda link: link.premise.id)[:MAX_LINKS]
    parallel_words: dict[tuple[int, int], tuple[float, int]] = {}

    def find_parallel_word(word: Word, statement_index: int) -> tuple[float, int]:
        if (word.id, statement_index) not in parallel_words:
            scored = (
                (_score_parallelism(index, word, other), other.id)
                for other in unaligned_words.get(statement_index, ())
            )
            parallel_words[word.id, statement_index] = max(scored, default=(0.0, word.id))
        return parallel_words[word.id, statement_index]

    best: tuple[float, Finding | None] = (MIN_STRENGTH, None)
    for first, second in combinations(links, 2):
        early, late = statement_indices[first.premise.chunk], statement_indices[second.premise.chunk]
        if not 0 < late - early <= MAX_STATEMENT_DISTANCE:
            continue
        (first_score, first_parallel_id), (second_score, other) = (
            find_parallel_word(first.premise, late),
            find_parallel_word(second.premise, early),
        )
        in_order = (first_parallel_id < second.premise.id) == (first.premise.id < other)
        strength = min(first_score, second_score) * (1 if in_order else 0.7) + 0.1 * max(
            first_score, second_score
        )
        if strength > best[0]:
            starts = (premise.chunks[premise.words[i].chunk] for i in (first.premise.id, first_parallel_id))
            cues = (
                f"parallel {discretize_value(strength, 8)}",
                f"stronger {discretize_value(max(first_score, second_score), 6)}",
                f"parts apart {late - early} {in_order}",
                f"twins {classify_word(first.premise)} {classify_word(second.premise)}",
                f"both topics {all(Mark.TOPIC in chunk.marks for chunk in starts)}",
            )
            best = strength, Finding("misplaced.parallel", strength, (second.hypothesis.id,), (other,), cues)
    if best[1] is not None:
        yield best[1]


def _score_parallelism(index: PairIndex, first: Word, second: Word) -> float:
    """Return how likely two premise words are to fill the same slot of parallel statements."""
    premise = index.premise
    first_chunk, second_chunk = premise.chunks[first.chunk], premise.chunks[second.chunk]
    score = 0.65 * max(index.compute_similarity(first, second), 0)
    if (first_chunk.head == first.id) == (second_chunk.head == second.id):
        score += 0.25 * (
            first_chunk.dependency is second_chunk.dependency
            or (first_chunk.predicate and second_chunk.predicate)
        )
    next_norms = [
        next((w.norm for w in premise.words[word.id + 1 : word.id + 3] if w.content), None)
        for word in (first, second)
    ]
    return min(1.0, score + 0.3 * (next_norms[0] is not None and next_norms[0] == next_norms[1]))

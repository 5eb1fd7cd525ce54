"""Similarities and distances between two sequences, of words or of characters. The premise comes first."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from math import exp, hypot, prod, sqrt

from rapidfuzz.distance import Jaro, LCSseq, Prefix

from knowledge.dictionaries import definitions

_PREFIX_SCALE = 0.1
_MAX_PREFIX_LENGTH = 4


def compute_ratio(numerator: float, denominator: float) -> float:
    """Return the quotient, or 0 if `denominator` is 0."""
    return numerator / denominator if denominator else 0.0


def compute_coverage(premise: Iterable[Hashable], hypothesis: Iterable[Hashable]) -> float:
    """Return the ratio of the hypothesis's distinct items that occur in the premise."""
    hypothesis_items = set(hypothesis)
    return compute_ratio(len(hypothesis_items.intersection(premise)), len(hypothesis_items))


def compute_jaccard(premise: Iterable[Hashable], hypothesis: Iterable[Hashable]) -> float:
    """Return Jaccard's coefficient of the distinct items."""
    first, second = set(premise), set(hypothesis)
    return compute_ratio(len(first & second), len(first | second))


def compute_dice(premise: Iterable[Hashable], hypothesis: Iterable[Hashable]) -> float:
    """Return Dice's coefficient of the distinct items."""
    return definitions.compute_dice(set(premise), set(hypothesis))


def compute_cosine(premise: Iterable[Hashable], hypothesis: Iterable[Hashable]) -> float:
    """Return the cosine of the binary occurrence vectors."""
    first, second = set(premise), set(hypothesis)
    return compute_ratio(len(first & second), sqrt(len(first) * len(second)))


def compute_manhattan_distance(premise: Sequence[str], hypothesis: Sequence[str]) -> float:
    """Return the L1 distance of the count vectors."""
    return sum(map(abs, _count_differences(premise, hypothesis)))


def compute_euclidean_distance(premise: Sequence[str], hypothesis: Sequence[str]) -> float:
    """Return the L2 distance of the count vectors."""
    return hypot(*_count_differences(premise, hypothesis))


def compute_subsequence_ratio(premise: Sequence[str], hypothesis: Sequence[str]) -> float:
    """Return the length of the longest common subsequence, divided by that of the hypothesis."""
    return compute_ratio(LCSseq.similarity(premise, hypothesis), len(hypothesis))


def compute_jaro_winkler(premise: Sequence[str], hypothesis: Sequence[str]) -> float:
    """Return the Jaro-Winkler similarity. Unlike RapidFuzz's, its prefix bonus has no minimum score."""
    jaro = Jaro.similarity(premise, hypothesis)
    return jaro + min(Prefix.similarity(premise, hypothesis), _MAX_PREFIX_LENGTH) * _PREFIX_SCALE * (1 - jaro)


def list_ngrams(items: Sequence[str], size: int) -> list[tuple[str, ...]]:
    """Return all runs of `size` consecutive items."""
    return [tuple(items[start : start + size]) for start in range(len(items) - size + 1)]


def compute_ngram_precision(premise: Sequence[str], hypothesis: Sequence[str], size: int) -> float:
    """Return BLEU's modified precision, in which n-gram counts are clipped to those of the premise."""
    hypothesis_items = Counter(list_ngrams(hypothesis, size))
    return compute_ratio(
        (hypothesis_items & Counter(list_ngrams(premise, size))).total(), hypothesis_items.total()
    )


def compute_bleu(premise: Sequence[str], hypothesis: Sequence[str], order: int) -> float:
    """Return unsmoothed BLEU with n-grams up to `order`, and the premise as the reference."""
    precisions = prod(compute_ngram_precision(premise, hypothesis, size) for size in range(1, order + 1))
    brevity = exp(min(0, 1 - compute_ratio(len(premise), len(hypothesis))))
    return brevity * float(precisions ** (1 / order))


def _count_differences(premise: Sequence[str], hypothesis: Sequence[str]) -> list[int]:
    counts = Counter(premise)
    counts.subtract(hypothesis)
    return list(counts.values())

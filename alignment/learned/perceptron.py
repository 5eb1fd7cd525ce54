"""Trains link weights with the averaged structured perceptron, using the ILP as the decoder."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from alignment.aligner import parse_pair
from alignment.learned.aligner import LearnedAligner
from alignment.learned.annotations import Annotation, Links
from alignment.learned.lattice import Lattice
from alignment.learned.link_features import LinkFeatureExtractor
from alignment.learned.weights import LinkWeights
from alignment.text.language_detection import detect_language
from knowledge.errors import AwaseError, InputError
from knowledge.utils.defaults import DEFAULT_FOLD_COUNT

EPOCHS = 8

# Margin costs: 1 for a spurious link, `_MISS_COST` for a missed link, `_SIGN_COST` for a wrong sign.
_MISS_COST = 2.0
_SIGN_COST = 1.0
_LEARNING_RATE = 0.02
_DIGITS = 4

type _Floats = NDArray[np.float64]


class LinkCounts(NamedTuple):
    """The counts of true positive, predicted and gold links."""

    true_positives: int = 0
    predicted: int = 0
    gold: int = 0

    @classmethod
    def from_links(
        cls, predicted: Iterable[Iterable[object]], gold: Iterable[Iterable[object]]
    ) -> LinkCounts:
        """Count the links, given the predicted and the gold links of each pair."""
        pairs = [(set(values), set(expected)) for values, expected in zip(predicted, gold, strict=True)]
        return cls(*map(sum, zip(*((len(a & b), len(a), len(b)) for a, b in pairs), strict=True)))

    @property
    def precision(self) -> float:
        return self.true_positives / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return self.true_positives / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 2 * self.true_positives / max(self.predicted + self.gold, 1)


class Validation(NamedTuple):
    """Held-out counts of all links, of negative links only, and of the identical-word baseline."""

    links: LinkCounts
    negative: LinkCounts
    baseline: LinkCounts


def train_aligner(
    annotations: Iterable[Annotation], *, lang: str | None = None, epochs: int = EPOCHS
) -> LinkWeights:
    """Train link weights. Training is deterministic.

    Args:
        annotations: The pairs with their gold links.
        lang: `ja`, `zh` or `en`. None detects the language.
        epochs: The number of passes over `annotations`.

    Returns:
        The weights, averaged over all updates.

    Raises:
        InputError: If no annotation has a link, a text is invalid, or `epochs` is less than 1.
    """
    corpus = _Corpus(annotations, lang, epochs)
    columns = corpus.train_weights(corpus.examples).round(_DIGITS).T.tolist()
    link, negative = ({x: w for x, w in zip(corpus.names, values, strict=True) if w} for values in columns)
    return LinkWeights(corpus.language, link, negative)


def cross_validate(
    annotations: Iterable[Annotation],
    *,
    lang: str | None = None,
    epochs: int = EPOCHS,
    folds: int = DEFAULT_FOLD_COUNT,
) -> Validation:
    """Evaluate training by cross-validation. Pairs with the same premise are in the same fold.

    Args:
        annotations: The pairs with their gold links.
        lang: `ja`, `zh` or `en`. None detects the language.
        epochs: The number of passes over the training folds.
        folds: The number of folds, from 2 to the number of distinct premises.

    Returns:
        The link counts, pooled over all folds.

    Raises:
        InputError: If `folds` is out of range, or for the reasons given in `train_aligner`.
    """
    from sklearn.model_selection import PredefinedSplit

    corpus = _Corpus(annotations, lang, epochs)
    examples = corpus.examples
    premises = {premise: n for n, premise in enumerate(dict.fromkeys(e.premise for e in examples))}
    if not 2 <= folds <= len(premises):
        raise InputError(
            f"folds must be from 2 to the number of premises, {len(premises):,}, got {folds}",
            parameter="folds",
        )
    predicted: list[Links] = [{} for _ in examples]
    for train, test in PredefinedSplit([premises[e.premise] % folds for e in examples]).split():
        weights = corpus.train_weights([examples[index] for index in train])
        for index in test:
            predicted[index] = examples[index].predict_links(weights)
    gold = [example.gold for example in examples]
    negatives = ([filter(links.get, links) for links in side] for side in (predicted, gold))
    baseline = LinkCounts.from_links((example.identical for example in examples), gold)
    return Validation(LinkCounts.from_links(predicted, gold), LinkCounts.from_links(*negatives), baseline)


class _Example:
    """An annotated pair. An alignment is a matrix of total and negative counts, with one row per factor."""

    def __init__(
        self, annotation: Annotation, extractor: LinkFeatureExtractor, names: dict[str, int]
    ) -> None:
        self.premise, self.lattice = annotation.premise, Lattice(extractor)
        self.gold = annotation.get_token_links(
            *([t.span for t in s] for s in (extractor.premise, extractor.hypothesis))
        )
        self.identical = _link_identical_words(extractor)
        factors = self.lattice.factors
        columns = [names.setdefault(name, len(names)) for factor in factors for name in factor.features]
        starts = np.cumsum([0, *(len(factor.features) for factor in factors)])
        self.columns, local = np.unique(np.array(columns, dtype=int), return_inverse=True)
        self.features = csr_array((np.ones(len(local)), local, starts), (len(factors), len(self.columns)))
        self.is_link = np.array([factor.link is not None for factor in factors], dtype=bool)
        self.is_gold = np.array([factor.link in self.gold for factor in factors], dtype=bool)
        self.is_negative = np.array(
            [bool(factor.link and self.gold.get(factor.link)) for factor in factors], bool
        )
        # Not every gold link is a candidate, so the target is the best alignment that the candidates allow.
        rewards = [
            1 + extractor.estimate_priority(*u.link) / 100 * (u.features[0] == "link") if u.link else 0
            for u in factors
        ]
        reachable = np.where(self.is_gold, rewards, -1.0 * self.is_link)
        self.target = self._count_factors(reachable, self.is_negative)

    def predict_links(self, weights: _Floats) -> Links:
        link, negative = (self.features @ weights[self.columns]).T
        counts = self._count_factors(link + negative.clip(0), negative > 0)
        factors = self.lattice.factors
        return {ends: bool(counts[n, 1]) for n in np.flatnonzero(counts[:, 0]) if (ends := factors[n].link)}

    def compute_update(self, weights: _Floats, sign_cost: float) -> _Floats:
        """Return the target features minus those of the loss-augmented prediction."""
        link, negative = (self.features @ weights[self.columns]).T
        wrong_sign = self.is_gold * sign_cost
        link = link + np.where(self.is_gold, -_MISS_COST, self.is_link) + wrong_sign * self.is_negative
        negative = (negative + np.where(self.is_negative, -1, 1) * wrong_sign) * self.is_link
        difference: _Floats = self.target - self._count_factors(link + negative.clip(0), negative > 0)
        return np.asarray(self.features.T @ difference)

    def _count_factors(self, scores: _Floats, negative: NDArray[np.bool_]) -> _Floats:
        counts = np.bincount(self.lattice.select_factors(scores.tolist()), minlength=len(scores))
        return np.column_stack([counts, counts * negative]).astype(float)


class _Corpus:
    def __init__(self, annotations: Iterable[Annotation], language: str | None, epochs: int) -> None:
        annotations = list(annotations)
        if not any(annotation.links for annotation in annotations):
            raise InputError("annotations must contain at least one link", parameter="annotations")
        if epochs < 1:
            raise InputError(f"epochs must be at least 1, got {epochs}", parameter="epochs")
        self.language = language or detect_language(text for a in annotations for text in a[:2])
        self.epochs = epochs
        self.names: dict[str, int] = {}
        self.examples = []
        aligner = LearnedAligner()
        for index, annotation in enumerate(annotations, 1):
            try:
                graphs = parse_pair(annotation.premise, annotation.hypothesis, self.language)
                extractor = aligner.create_extractor(*graphs, annotation.tokens or (None, None))
            except AwaseError as error:
                raise type(error)(f"pair {index}: {error}") from error
            self.examples.append(_Example(annotation, extractor, self.names))

    def train_weights(self, examples: Sequence[_Example]) -> _Floats:
        """Return the averaged weights: one row per feature, with a link column and a negative column."""
        weights, weighted_updates = np.zeros((2, len(self.names), 2))
        # Without negative links to learn from, the second table stays empty.
        sign_cost = _SIGN_COST * any(example.is_negative.any() for example in examples)
        rng = np.random.default_rng(0)
        order = np.concatenate([rng.permutation(len(examples)) for _ in range(self.epochs)])
        for step, index in enumerate(order.tolist()):
            example = examples[index]
            change = _LEARNING_RATE * example.compute_update(weights, sign_cost)
            weights[example.columns] += change
            weighted_updates[example.columns] += step * change
        averaged: _Floats = weights - weighted_updates / len(order)
        return averaged


def _link_identical_words(extractor: LinkFeatureExtractor) -> set[tuple[int, int]]:
    """Return the baseline links, which pair the nth occurrences of a word on both sides."""
    counts: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, tokens in enumerate((extractor.premise, extractor.hypothesis)):
        for index, token in enumerate(tokens):
            counts[token.form][side].append(index)
    return {
        link
        for premise_indexes, hypothesis_indexes in counts.values()
        for link in zip(premise_indexes, hypothesis_indexes, strict=False)
    }

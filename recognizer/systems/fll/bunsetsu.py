"""FLL's five-way relation between two bunsetsu, and the proportions of each relation in a pair."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from alignment import Aligner, Chunk, Graph, Mark, Word, parse_pair
from alignment.aligner import MAX_WORD_PAIRS
from knowledge.errors import InputError, LimitError
from knowledge.lexicon import Kind, Lexicon
from knowledge.quantities import compare
from knowledge.types import Relation
from recognizer.analysis import Analysis
from recognizer.components.base import FeatureDict, FeatureGroup, FloatArray, Options
from recognizer.components.options import PathListOption
from recognizer.datasets import read_examples
from recognizer.features.measures import compute_ratio, compute_subsequence_ratio
from recognizer.systems.fll.arow import train_arow

LABELS = "BFRCI"
"""Both ways, forward, reverse, contradiction, independence."""

_WORD_RELATIONS = (Relation.EQUAL, Relation.NARROWER, Relation.BROADER, Relation.OPPOSITE)
_MIN_CONFIDENCE = 0.5
_EPOCH_COUNT = 10
_MAX_CHUNK_PAIRS = MAX_WORD_PAIRS // 20


class Bunsetsu(NamedTuple):
    """The inputs of the relation: the text without punctuation, the content words and the polarity."""

    text: str
    words: tuple[Word, ...]
    negated: bool

    @classmethod
    def from_chunks(cls, graph: Graph, *chunks: Chunk) -> Bunsetsu:
        words = [graph.words[index] for chunk in chunks for index in chunk.words]
        return cls(
            "".join(word.form for word in words if word.pos != "PUNCT"),
            tuple(word for word in words if word.content),
            Mark.NEGATED in chunks[-1].marks,
        )


def get_word_relation(premise: Word, hypothesis: Word, lexicon: Lexicon) -> Relation:
    """Return the relation by value, by spelling, or by the lexicon's most confident fact."""
    if premise.quantity and hypothesis.quantity:
        return compare(premise.quantity, hypothesis.quantity) or Relation.UNRELATED
    if premise.norm == hypothesis.norm:
        return Relation.EQUAL
    facts = lexicon.relate(premise.term, hypothesis.term)
    # Siblings such as 犬 and 猫 can both be there, so they are independent.
    if facts and facts[0].confidence >= _MIN_CONFIDENCE and facts[0].kind is not Kind.sibling:
        return facts[0].relation
    return Relation.UNRELATED


def classify_by_rule(premise: Bunsetsu, hypothesis: Bunsetsu, lexicon: Lexicon) -> str:
    """Return one of `LABELS`. A side entails the other if it has each of its words, or a hyponym."""
    if not premise.words or not hypothesis.words:
        return "B" if premise.text == hypothesis.text else "I"
    table = [[get_word_relation(a, b, lexicon) for b in hypothesis.words] for a in premise.words]
    forward = all({Relation.EQUAL, Relation.NARROWER} & set(column) for column in zip(*table, strict=True))
    reverse = all({Relation.EQUAL, Relation.BROADER} & set(row) for row in table)
    if premise.negated != hypothesis.negated:
        return "C" if (reverse if premise.negated else forward) else "I"
    if premise.negated:
        forward, reverse = reverse, forward
    if forward or reverse:
        return "B" if forward and reverse else "F" if forward else "R"
    return "C" if not premise.negated and any(r.conflicts for row in table for r in row) else "I"


def extract_relation_features(premise: Bunsetsu, hypothesis: Bunsetsu, lexicon: Lexicon) -> FloatArray:
    """Return the paper's three surface and four lexical features, a polarity mismatch and a bias."""
    relations = {get_word_relation(a, b, lexicon) for a, b in product(premise.words, hypothesis.words)}
    return np.array(
        [
            compute_ratio(len(premise.text), len(hypothesis.text)),
            compute_ratio(Levenshtein.distance(premise.text, hypothesis.text), len(hypothesis.text)),
            compute_subsequence_ratio(premise.text, hypothesis.text),
            *(relation in relations for relation in _WORD_RELATIONS),
            premise.negated != hypothesis.negated,
            1.0,
        ]
    )


class BunsetsuRelationGroup(FeatureGroup):
    """A group that uses the relation: learned by AROW from the option `chunk_pairs`, or else by rule."""

    chunk_pairs = PathListOption("chunk_pairs")
    used_options = (chunk_pairs.name,)

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.is_trainable = bool(self.chunk_pairs)

    def fit(self, analyses: Iterable[Analysis], labels: Sequence[str]) -> None:
        if self.chunk_pairs and (first := next(iter(analyses), None)):
            examples = [
                pair
                for file in self.chunk_pairs
                for pair in _read_chunk_pairs(file, first.aligner, first.premise.language)
            ]
            classes = sorted({label for _, label in examples})
            if len(classes) < 2:
                raise InputError("the chunk pairs need at least two labels", self.chunk_pairs[0])
            rng = np.random.default_rng(0)
            order = np.concatenate([rng.permutation(len(examples)) for _ in range(_EPOCH_COUNT)])
            values, targets = (np.array(column)[order] for column in zip(*examples, strict=True))
            self.state = {
                "labels": classes,
                "weights": np.array([train_arow(values, targets == label) for label in classes]),
            }

    def classify_chunk_pairs(self, analysis: Analysis) -> dict[tuple[int, int], str]:
        """Return the label of every (premise chunk id, hypothesis chunk id)."""
        graphs, lexicon = (analysis.premise, analysis.hypothesis), analysis.lexicon
        premise_units, hypothesis_units = (
            [Bunsetsu.from_chunks(graph, chunk) for chunk in graph.chunks] for graph in graphs
        )
        if (size := len(premise_units) * len(hypothesis_units)) > _MAX_CHUNK_PAIRS:
            raise LimitError(f"the sides have {size:,} pairs of chunks; the limit is {_MAX_CHUNK_PAIRS:,}")
        return {
            (i, j): self._classify_pair(a, b, lexicon)
            for (i, a), (j, b) in product(enumerate(premise_units), enumerate(hypothesis_units))
        }

    def _classify_pair(self, premise: Bunsetsu, hypothesis: Bunsetsu, lexicon: Lexicon) -> str:
        if not self.state:
            return classify_by_rule(premise, hypothesis, lexicon)
        scores = self.state["weights"] @ extract_relation_features(premise, hypothesis, lexicon)
        return str(self.state["labels"][scores.argmax()])


class RelationRatios(BunsetsuRelationGroup):
    """Each relation's ratio among all chunk pairs, and among the heads of mutually entailing pairs."""

    def extract_values(self, analysis: Analysis) -> FeatureDict:
        relations = self.classify_chunk_pairs(analysis)
        counts = Counter(relations.values())
        heads = Counter(
            relations[premise_edge.head, hypothesis_edge.head]
            for premise_edge, hypothesis_edge in product(
                analysis.premise.dependencies, analysis.hypothesis.dependencies
            )
            if relations[premise_edge.dependent, hypothesis_edge.dependent] == "B"
        )
        row = {f"bunsetsu.{label}": compute_ratio(counts[label], counts.total()) for label in LABELS}
        return row | {
            f"bunsetsu.heads.{label}": compute_ratio(heads[label], heads.total()) for label in "BFRC"
        }


def _read_chunk_pairs(file: Path, aligner: Aligner, language: str) -> Iterable[tuple[FloatArray, str]]:
    for example in read_examples(file):
        if (label := str(example.label).upper()) not in set(LABELS):
            raise InputError(f"a chunk pair's label is one of {', '.join(LABELS)}", file, example.line)
        try:
            graphs = parse_pair(example.premise, example.hypothesis, language)
        except InputError as error:
            raise InputError(error.message, file, example.line) from error
        premise, hypothesis = (Bunsetsu.from_chunks(graph, *graph.chunks) for graph in graphs)
        yield extract_relation_features(premise, hypothesis, aligner.get_lexicon(language)), label

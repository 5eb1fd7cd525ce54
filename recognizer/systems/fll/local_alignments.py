"""FLL's scores for word and bunsetsu links, and the features from the optimum of its ILP."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from statistics import fmean

from rapidfuzz.distance import Levenshtein

from alignment import Chunk, Graph, Role, Word
from alignment.ilp.lower_bounds import align_with_lower_bounds
from knowledge.lexicon import Lexicon
from knowledge.types import Relation
from recognizer.analysis import Analysis
from recognizer.components.base import FeatureDict
from recognizer.features.measures import compute_jaccard, compute_ratio, compute_subsequence_ratio
from recognizer.systems.fll.bunsetsu import Bunsetsu, BunsetsuRelationGroup, get_word_relation

_WORDNET_DEPTH = 20
_RELATION_SCORES = {"B": 1, "F": 1, "I": 0, "R": -1, "C": -1}
_QUANTITY_SCORES = {Relation.EQUAL: 1, Relation.NARROWER: 1, Relation.UNRELATED: 0}
_CASES = (Role.SUBJECT, Role.OBJECT, Role.GOAL)

_compute_similarity = Levenshtein.normalized_similarity


class LocalAlignments(BunsetsuRelationGroup):
    """The objective and its word, chunk and edge sums, each normalized by the hypothesis's unit count."""

    def extract_values(self, analysis: Analysis) -> FeatureDict:
        premise, hypothesis = analysis.premise, analysis.hypothesis
        scores = LocalScores(premise, hypothesis, analysis.lexicon, self.classify_chunk_pairs(analysis))
        solution = align_with_lower_bounds(premise, hypothesis, scores.score_words, scores.score_chunks)
        sizes = (len(hypothesis.content_words), len(hypothesis.chunks), len(hypothesis.dependencies))
        return {"ilp.objective": compute_ratio(solution.objective, sum(sizes))} | {
            f"ilp.{name}": compute_ratio(sum(links.values()), size)
            for name, links, size in zip(solution._fields, solution, sizes, strict=True)
        }


@dataclass(frozen=True)
class LocalScores:
    """Each score is the mean of the measures that apply. `relations` labels every pair of chunks."""

    premise: Graph
    hypothesis: Graph
    lexicon: Lexicon
    relations: Mapping[tuple[int, int], str]

    def score_words(self, premise: Word, hypothesis: Word) -> float:
        opposite = get_word_relation(premise, hypothesis, self.lexicon) is Relation.OPPOSITE
        spelling = _compute_similarity(premise.lemma, hypothesis.lemma) + compute_subsequence_ratio(
            premise.lemma, hypothesis.lemma
        )
        return (spelling + self._score_wordnet_depth(premise, hypothesis) - opposite) / 4

    def score_chunks(self, premise: Chunk, hypothesis: Chunk) -> float:
        premise_unit, hypothesis_unit = (
            Bunsetsu.from_chunks(self.premise, premise),
            Bunsetsu.from_chunks(self.hypothesis, hypothesis),
        )
        pairs = list(product(premise_unit.words, hypothesis_unit.words))
        measures = [
            compute_jaccard(
                (word.norm for word in premise_unit.words), (word.norm for word in hypothesis_unit.words)
            ),
            _compute_similarity(premise_unit.text, hypothesis_unit.text),
            compute_subsequence_ratio(premise_unit.text, hypothesis_unit.text),
            compute_ratio(sum(self._score_wordnet_depth(a, b) for a, b in pairs), len(pairs)),
            _RELATION_SCORES[self.relations[premise.id, hypothesis.id]],
        ]
        if premise.parent is not None and hypothesis.parent is not None:
            measures.append(
                _compute_similarity(
                    _get_chunk_text(self.premise, premise.parent),
                    _get_chunk_text(self.hypothesis, hypothesis.parent),
                )
            )
        if premise.predicate and hypothesis.predicate:
            premise_arguments, hypothesis_arguments = (
                _get_argument_texts(self.premise, premise),
                _get_argument_texts(self.hypothesis, hypothesis),
            )
            if cases := [
                _compute_similarity(a, b)
                for a, b in zip(premise_arguments, hypothesis_arguments, strict=True)
                if a or b
            ]:
                measures.append(fmean(cases))
        if amounts := [get_word_relation(a, b, self.lexicon) for a, b in pairs if a.quantity and b.quantity]:
            measures.append(max(_QUANTITY_SCORES.get(relation, -1) for relation in amounts))
        return fmean(measures)

    def _score_wordnet_depth(self, premise: Word, hypothesis: Word) -> float:
        return min(self.lexicon.get_common_depth(premise.term, hypothesis.term) / _WORDNET_DEPTH, 1.0)


def _get_chunk_text(graph: Graph, chunk: int) -> str:
    return Bunsetsu.from_chunks(graph, graph.chunks[chunk]).text


def _get_argument_texts(graph: Graph, predicate: Chunk) -> list[str]:
    """Return the content of the が, を and に arguments; an empty string for an unfilled case."""
    edges = graph.incoming[predicate.id]
    return [
        "".join(
            graph.words[i].form for e in edges if e.role is case for i in graph.chunks[e.dependent].content
        )
        for case in _CASES
    ]

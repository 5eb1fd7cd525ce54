"""Features of link types: table 1 of Wang, Zhao and Lu (2013), in any language."""

from collections import defaultdict
from collections.abc import Iterator
from math import log1p

from rapidfuzz.distance import Postfix, Prefix

from alignment import Graph, Word, WordLink
from alignment.learned.aligner import NEGATIVE
from knowledge.lexicon import Kind, Lexicon
from knowledge.quantities import compare
from knowledge.types import Relation
from recognizer.analysis import Analysis
from recognizer.classifiers.svm import LEXICAL_PREFIX
from recognizer.components.base import FeatureDict, feature_group
from recognizer.features.words import is_negative

_NOUNS = frozenset({"NOUN", "PROPN", "PRON", "NUM"})
# Counted from the root, so that words at different depths are compared at one level.
_ANCESTOR_DEPTHS = (3, 5)


@feature_group
def extract_alignment_quality(analysis: Analysis) -> FeatureDict:
    """The ILP objective per hypothesis word, and the ratio of linked words on each side."""
    alignment = analysis.alignment
    premise_size, hypothesis_size = (
        max(len(side.content_words), 1) for side in (analysis.premise, analysis.hypothesis)
    )
    return {
        "quality.confidence": alignment.objective / hypothesis_size,
        "quality.premise": 1 - len(alignment.unused.words) / premise_size,
        "quality.hypothesis": 1 - len(alignment.unaligned.words) / hypothesis_size,
    }


@feature_group
def extract_link_types(analysis: Analysis) -> FeatureDict:
    """The count of each link type and tuple, and the maximum distances between linked words."""
    counts: dict[str, float] = defaultdict(float)
    distances: dict[str, float] = defaultdict(float)
    for link in analysis.alignment.word_links:
        for name in _list_negation_features(link, analysis.premise, analysis.hypothesis):
            counts[name] += 1
        if link.premise.norm == link.hypothesis.norm or not (link.premise.content or link.hypothesis.content):
            continue
        for name in (*_list_link_types(link, analysis.lexicon), *_list_tuple_features(link, analysis)):
            counts[name] += 1
        for name, similarity in _compute_similarities(link, analysis.lexicon).items():
            distances[name] = max(distances[name], 1 - similarity)
    return {name: log1p(count) for name, count in counts.items()} | dict(distances)


def _list_link_types(link: WordLink, lexicon: Lexicon) -> Iterator[str]:
    """Yield the binary features of a link between different words."""
    first, second = link.premise, link.hypothesis
    yield "type.different"
    if first.quantity and second.quantity:
        relation = compare(first.quantity, second.quantity)
        if relation is not Relation.EQUAL:
            yield "type.number.within" if relation is Relation.NARROWER else "type.number.unequal"
        return
    facts = lexicon.relate(first.term, second.term)
    if facts:
        kind = Kind.synonym if facts[0].kind is Kind.variant else facts[0].kind
        # Many kinds are too rare for a small training set, so the relation is a feature too.
        yield f"type.{facts[0].relation}"
        yield f"{LEXICAL_PREFIX}type.kind:{kind}"
    elif link.relation is Relation.UNRELATED:
        yield "type.unknown"
    else:
        yield f"type.{link.relation}"
    relation = facts[0].relation if facts else link.relation
    if first.entity and second.entity and relation not in (Relation.EQUAL, Relation.NARROWER):
        yield "type.entities"


def _compute_similarities(link: WordLink, lexicon: Lexicon) -> dict[str, float]:
    """Return similarities from 0 to 1. String measures are normalized by the longer word."""
    first, second = link.premise, link.hypothesis
    if first.quantity or second.quantity:
        return {}
    first_norm, second_norm = first.norm, second.norm
    max_length = max(len(first_norm), len(second_norm), 1)
    return {
        "unlike.ontology": lexicon.similarity(first.term, second.term),
        "unlike.definition": lexicon.definition_similarity(first.term, second.term),
        "unlike.characters": len(set(first_norm) & set(second_norm))
        / max(len(set(first_norm)), len(set(second_norm)), 1),
        "unlike.prefix": Prefix.similarity(first_norm, second_norm) / max_length,
        "unlike.suffix": Postfix.similarity(first_norm, second_norm) / max_length,
    }


def _list_tuple_features(link: WordLink, analysis: Analysis) -> Iterator[str]:
    """Yield the two words' tags, ancestors and noun-phrase-head flags, each as a pair of values."""
    first, second = link.premise, link.hypothesis
    yield f"{LEXICAL_PREFIX}type.tags:{first.pos}|{second.pos}"
    paths = [analysis.lexicon.ancestors(word.term)[::-1] for word in (first, second)]
    for depth in _ANCESTOR_DEPTHS:
        if all(len(path) >= depth for path in paths):
            yield f"{LEXICAL_PREFIX}type.ancestors:{paths[0][depth - 1]}|{paths[1][depth - 1]}"
    heads = _is_noun_phrase_head(first, analysis.premise), _is_noun_phrase_head(second, analysis.hypothesis)
    yield f"{LEXICAL_PREFIX}type.heads:{heads[0]:d}|{heads[1]:d}"


def _list_negation_features(link: WordLink, premise: Graph, hypothesis: Graph) -> Iterator[str]:
    """Yield the negation tuple and the learned aligner's sign, which also apply to equal words."""
    premise_negative, hypothesis_negative = (
        is_negative(link.premise, premise),
        is_negative(link.hypothesis, hypothesis),
    )
    if premise_negative or hypothesis_negative:
        yield f"type.negative:{premise_negative:d}|{hypothesis_negative:d}"
    if premise_negative != hypothesis_negative:
        yield "type.negative.one"
    if link.kind == NEGATIVE:
        yield "type.negative.learned"


def _is_noun_phrase_head(word: Word, graph: Graph) -> bool:
    return word.pos in _NOUNS and graph.chunks[word.chunk].head == word.id

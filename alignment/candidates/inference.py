"""Structural links between words whose neighbors are linked. The ILP requires supporting edges for them."""

from collections import Counter
from collections.abc import Iterator

from alignment.candidates.candidate_set import CandidateSet
from alignment.structures.edge_matching import are_roles_compatible
from alignment.structures.graph import Word
from alignment.structures.linguistic_labels import Mark, Role
from alignment.structures.links import WordLink
from knowledge.types import Relation

_MIN_ANCHOR_SCORE = 0.5
_COARSE_POS = {"PROPN": "NOUN", "PRON": "NOUN", "NUM": "NOUN", "ADV": "ADJ", "DET": "ADJ"}


def generate_inference_links(candidates: CandidateSet) -> Iterator[WordLink]:
    """Link predicates that share two arguments, or one if they are existential or have equal polarity."""
    for word in candidates.unmatched_words:
        if not candidates.hypothesis.chunks[word.chunk].predicate:
            continue
        for other, argument_count in _find_counterparts(candidates, word, arguments_only=True):
            if candidates.premise.chunks[other.chunk].predicate and not candidates.get_link(other, word):
                min_support = 1 if _are_similar_predicates(candidates, other, word) else 2
                if argument_count >= min_support:
                    yield _create_link(candidates, other, word, "inference", 0.05, min_support)


def generate_slot_links(candidates: CandidateSet) -> Iterator[WordLink]:
    """Link any two words that have the same role relative to one link. Two different names conflict."""
    quantities = [word for word in candidates.hypothesis.content_words if word.quantity]
    unlinked_quantities = [word for word in quantities if not candidates.get_links(word.id)]
    for word in candidates.unmatched_words + unlinked_quantities:
        for other, _ in _find_counterparts(candidates, word, arguments_only=False):
            if not candidates.get_link(other, word):
                is_same_pos = _COARSE_POS.get(word.pos, word.pos) == _COARSE_POS.get(other.pos, other.pos)
                yield _create_link(candidates, other, word, "slot", -0.15 if is_same_pos else -0.3, 1)


def _create_link(
    candidates: CandidateSet, premise: Word, hypothesis: Word, stage: str, score: float, min_support: int
) -> WordLink:
    cosine = max(candidates.compute_cosines(hypothesis).get(premise.id, 0.0), 0.0)
    relation = (
        Relation.ALTERNATIVE if candidates.are_different_names(premise, hypothesis) else Relation.UNRELATED
    )
    return WordLink(
        premise, hypothesis, relation, score + 0.3 * cosine, stage, stage, cosine, cosine, needs=min_support
    )


def _find_counterparts(candidates: CandidateSet, word: Word, arguments_only: bool) -> list[tuple[Word, int]]:
    """Return the premise words that have the role of `word` at a linked chunk, with their edge counts."""
    premise, hypothesis = candidates.premise, candidates.hypothesis
    chunk = hypothesis.chunks[word.chunk]
    if chunk.head != word.id:
        if arguments_only:
            return []
        anchors = [premise.chunks[chunk_id] for chunk_id in _get_anchor_chunk_ids(candidates, chunk.id)]
        compound_parts = [premise.words[i] for anchor in anchors for i in anchor.content if i != anchor.head]
        modifiers = [
            premise.head_word(edge.dependent)
            for anchor in anchors
            for edge in premise.incoming[anchor.id]
            if edge.role is Role.MODIFIER
        ]
        return [(other, 1) for other in compound_parts + modifiers]
    edge_counts: Counter[int] = Counter()
    for edge in hypothesis.incoming[chunk.id]:
        ids = _get_anchor_chunk_ids(candidates, edge.dependent)
        edge_counts.update(
            {e.head for i in ids for e in premise.outgoing[i] if are_roles_compatible(e, edge)}
        )
    for edge in () if arguments_only else hypothesis.outgoing[chunk.id]:
        ids = _get_anchor_chunk_ids(candidates, edge.head)
        edge_counts.update(
            {e.dependent for i in ids for e in premise.incoming[i] if are_roles_compatible(e, edge)}
        )
    return [(premise.head_word(chunk_id), count) for chunk_id, count in sorted(edge_counts.items())]


def _get_anchor_chunk_ids(candidates: CandidateSet, chunk_id: int) -> list[int]:
    """Return the premise chunks to which the head of a hypothesis chunk has a high-scoring candidate."""
    links = candidates.get_links(candidates.hypothesis.chunks[chunk_id].head)
    return sorted({link.premise.chunk for link in links if link.score >= _MIN_ANCHOR_SCORE})


def _are_similar_predicates(candidates: CandidateSet, premise: Word, hypothesis: Word) -> bool:
    is_negated = Mark.NEGATED in candidates.premise.chunks[premise.chunk].marks
    if is_negated != (Mark.NEGATED in candidates.hypothesis.chunks[hypothesis.chunk].marks):
        return False
    if "exists" in premise.classes & hypothesis.classes:
        return True
    first = candidates.get_lexicon(candidates.premise.language).polarity(premise.term)
    second = candidates.lexicon.polarity(hypothesis.term)
    return first is not None and second is not None and first.value == second.value

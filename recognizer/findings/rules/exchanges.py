"""Two participants whose roles are exchanged, even if the predicate is reworded."""

from collections.abc import Iterator

from alignment import Chunk, Graph, Mark, Role
from recognizer.findings.finding import Finding, classify_link_quality, discretize_value, get_word_ids
from recognizer.findings.pair_index import PairIndex

_SUBJECT_ROLES = (Role.SUBJECT, Role.TOPIC)
_NON_SUBJECT_ROLES = (Role.OBJECT, Role.GOAL, Role.SOURCE, Role.AGENT, Role.PARTNER, Role.MODIFIER)
_PARTICIPANT_CATEGORIES = ("person", "organization", "animal")
MIN_SIMILARITY = 0.35


def find_exchanged_arguments(index: PairIndex) -> Iterator[Finding]:
    """Yield `role.exchanged` for each word promoted to subject while a similar one is demoted."""
    premise, hypothesis = index.premise, index.hypothesis
    promoted, demoted = [], []
    for link in index.related_links:
        premise_chunk, hypothesis_chunk = (
            premise.chunks[link.premise.chunk],
            hypothesis.chunks[link.hypothesis.chunk],
        )
        if hypothesis_chunk.head == link.hypothesis.id and not link.hypothesis.quantity:
            if (
                hypothesis_chunk.dependency in _SUBJECT_ROLES
                and premise_chunk.dependency in _NON_SUBJECT_ROLES
            ):
                promoted.append((link.premise, premise_chunk, hypothesis_chunk))
            elif (
                hypothesis_chunk.dependency in _NON_SUBJECT_ROLES
                and premise_chunk.dependency in _SUBJECT_ROLES
            ):
                demoted.append((link.premise, premise_chunk, hypothesis_chunk))
    for word, premise_chunk, hypothesis_chunk in promoted if demoted else ():
        other, _, demoted_chunk = max(demoted, key=lambda entry: index.compute_similarity(word, entry[0]))
        similarity = index.compute_similarity(word, other)
        participant_count = sum(
            bool(w.entity) or index.lexicon.category(w.term) in _PARTICIPANT_CATEGORIES for w in (word, other)
        )
        if similarity < MIN_SIMILARITY and participant_count < 2:
            continue
        predicate_link = index.alignment.link_of.get(
            hypothesis.chunks[hypothesis_chunk.parent or hypothesis_chunk.id].head
        )
        has_same_voice = _is_passive(premise, premise_chunk) == _is_passive(hypothesis, hypothesis_chunk)
        is_symmetric = demoted_chunk.dependency is premise_chunk.dependency
        cues = (
            f"exchanged like {discretize_value(similarity, 4)}",
            f"exchanged parties {participant_count} {has_same_voice}",
            f"exchanged under {classify_link_quality(predicate_link)} {has_same_voice}",
            f"exchanged from {premise_chunk.dependency} {has_same_voice}",
            f"exchanged to {demoted_chunk.dependency} {is_symmetric} {has_same_voice}",
        )
        yield Finding(
            "role.exchanged",
            0.7,
            get_word_ids(hypothesis, hypothesis_chunk),
            get_word_ids(premise, premise_chunk),
            cues,
        )


def _is_passive(graph: Graph, argument: Chunk) -> bool:
    return argument.parent is not None and Mark.PASSIVE in graph.chunks[argument.parent].marks

"""Builds the alignment problem from two graphs and their candidate links."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from alignment.candidates import CandidateSet
from alignment.ilp.problem import Choice, PairwiseFactor, Problem
from alignment.structures.edge_matching import (
    EdgeIndex,
    EdgeMatchType,
    compute_chunk_score,
    create_compound_edge,
)
from alignment.structures.graph import Edge
from alignment.structures.links import WordLink

# Tie-breaker: prefers the alignment with the smallest total displacement.
_DISPLACEMENT_COST = 0.002
# Scores of the implicit edge from a word to the head of its chunk.
_COMPOUND_EDGE_SCORES = {
    EdgeMatchType.INSIDE: 0.5,
    EdgeMatchType.SAME: 0.4,
    EdgeMatchType.REVERSED: 0.25,
    EdgeMatchType.NEAR: 0.1,
}
_IDENTICAL_COMPOUND_BONUS = 0.8


def formulate_problem(
    candidates: CandidateSet, premise_index: EdgeIndex, hypothesis_edges: Sequence[Edge]
) -> tuple[Problem, list[list[WordLink]]]:
    """Return the problem, and the link that each of its choices represents.

    The problem has one node for each hypothesis word with a candidate. Its targets are premise chunk IDs.
    """
    premise, hypothesis = candidates.premise, candidates.hypothesis
    words = [word for word in hypothesis.content_words if candidates.get_links(word.id)]
    links_by_node = [candidates.get_links(word.id) for word in words]
    node_ids = {word.id: node for node, word in enumerate(words)}
    targets = [sorted({link.premise.chunk for link in links}) for links in links_by_node]
    chunk_scores = [
        {target: compute_chunk_score(premise.chunks[target], chunk) for target in targets[node]}
        if (chunk := hypothesis.chunks[word.chunk]).head == word.id
        else {}
        for node, word in enumerate(words)
    ]
    factors = []
    for first, word in enumerate(words):
        head = hypothesis.head_word(word.chunk)
        if (second := node_ids.get(head.id, first)) == first:
            continue
        matches = premise_index.find_matches(
            create_compound_edge(word.chunk), targets[first], targets[second]
        )
        scores = {ends: _COMPOUND_EDGE_SCORES[match.match_type] for ends, match in matches.items()}
        for target in (ends[0] for ends in scores if ends[0] == ends[1]):
            premise_norms = {premise.words[word_id].norm for word_id in premise.chunks[target].content}
            scores[target, target] += _IDENTICAL_COMPOUND_BONUS * ({word.norm, head.norm} <= premise_norms)
        supporting = {
            ends
            for ends, match in matches.items()
            if match.match_type in (EdgeMatchType.INSIDE, EdgeMatchType.SAME)
        }
        factors.append(PairwiseFactor(first, second, scores, supporting))
    for edge in sorted(hypothesis_edges, key=lambda edge: edge.derived):
        first, second = (node_ids.get(hypothesis.chunks[end].head, -1) for end in (edge.dependent, edge.head))
        if first >= 0 and second >= 0 and first != second:
            matches = premise_index.find_matches(edge, targets[first], targets[second])
            scores = {ends: match.score for ends, match in matches.items()}
            supporting = {ends for ends, match in matches.items() if match.match_type is EdgeMatchType.SAME}
            factors.append(PairwiseFactor(first, second, scores, supporting))
    choices = _build_choices(candidates, links_by_node)
    return Problem(choices, chunk_scores, [factor for factor in factors if factor.scores]), links_by_node


def _build_choices(candidates: CandidateSet, links_by_node: list[list[WordLink]]) -> list[list[Choice]]:
    """Each part of a premise word is an exclusive resource, with one copy per repeated hypothesis word."""
    pieces: dict[int, dict[Hashable, None]] = defaultdict(dict)
    for links in links_by_node:
        for link in links:
            if link.piece is not None:
                pieces[link.premise.id][link.piece] = None
    occurrence_counts: Counter[str] = Counter()
    choices = []
    for links in links_by_node:
        occurrence_counts[links[0].hypothesis.norm] += 1
        occurrence = occurrence_counts[links[0].hypothesis.norm]
        node_choices = []
        for link in links:
            used_pieces = (link.piece,) if link.piece is not None else pieces.get(link.premise.id) or (None,)
            resources = tuple((link.premise.id, piece, occurrence) for piece in used_pieces)
            score = round(link.score - _DISPLACEMENT_COST * candidates.compute_displacement(link), 5)
            node_choices.append(Choice(score, link.premise.chunk, resources, link.needs))
        choices.append(node_choices)
    return choices

"""Similarities of two dependency trees, after sections 2.3 and 2.4 of Huang and Liu (2015)."""

from collections import defaultdict
from collections.abc import Sequence

from alignment import Graph
from recognizer.analysis import Analysis
from recognizer.components.base import FeatureDict, feature_group
from recognizer.features.measures import compute_coverage, compute_dice

type Heads = Sequence[int | None]
"""For each node of a forest, the index of its parent."""

_MAX_POWER = 5


@feature_group
def extract_subtree_features(analysis: Analysis) -> FeatureDict:
    """Dice's coefficient of the subtrees: with words at the nodes, and with tags."""
    sides = analysis.premise, analysis.hypothesis
    words = (
        list_subtrees([w.norm if w.pos != "PUNCT" else "" for w in g.words], g.word_heads) for g in sides
    )
    tags = (list_subtrees([w.pos if w.pos != "PUNCT" else "" for w in g.words], g.word_heads) for g in sides)
    return {"subtrees.words": compute_dice(*words), "subtrees.tags": compute_dice(*tags)}


@feature_group
def extract_dependency_features(analysis: Analysis) -> FeatureDict:
    """The ratio of the hypothesis's XR cells that the premise has, and that it has transposed."""
    premise_cells, hypothesis_cells = (
        _find_related_words(analysis.premise),
        _find_related_words(analysis.hypothesis),
    )
    reversed_cells = {(head, dependent) for dependent, head in premise_cells} - premise_cells
    return {
        "dependencies.shared": compute_coverage(premise_cells, hypothesis_cells) if hypothesis_cells else 1.0,
        "dependencies.reversed": compute_coverage(reversed_cells, hypothesis_cells),
    }


def list_subtrees(labels: Sequence[str], heads: Heads) -> set[str]:
    """Return the bracketed subtree of each node. A node with an empty label is omitted."""
    children = defaultdict(list)
    for node, head in enumerate(heads):
        children[head].append(node)
    order = list(children[None])
    for node in order:
        order += children[node]
    serialized: dict[int, str] = {}
    for node in reversed(order):
        descendants = "".join(serialized[child] for child in children[node])
        serialized[node] = f"({labels[node]}{descendants})" if labels[node] else descendants
    return {text for node, text in serialized.items() if labels[node]}


def compute_power_union(heads: Heads) -> set[tuple[int, int]]:
    """The cells that are 1 in XR, the union of the first five powers of the dependency matrix R.

    A row of R has one 1 at most, so the nth power takes each word to its nth ancestor.
    """
    power = {word: head for word, head in enumerate(heads) if head is not None}
    cells: set[tuple[int, int]] = set()
    for _ in range(_MAX_POWER):
        cells.update(power.items())
        power = {word: ancestor for word, head in power.items() if (ancestor := heads[head]) is not None}
    return cells


def _find_related_words(graph: Graph) -> set[tuple[str, str]]:
    pairs = ((graph.words[word], graph.words[head]) for word, head in compute_power_union(graph.word_heads))
    return {(word.norm, head.norm) for word, head in pairs if word.content and head.content}

from itertools import compress, product
from random import Random

import pytest

from alignment import parse_pair
from alignment.ilp.lower_bounds import align_with_lower_bounds, compute_edge_score


@pytest.mark.parametrize(
    ("ends", "expected"),
    [((0.2, 0.6), 0.3), ((1, 1), 1), ((0, 0), 0), ((0.5, -0.5), -0.5), ((-0.2, 0.1), -0.2)],
)
def test_edge_score(ends, expected):
    assert compute_edge_score(*ends) == pytest.approx(expected)


def solve_by_enumeration(word, chunk):
    """Return the optimum for two sides of two one-word chunks, and so of one edge each."""
    pairs = list(product((0, 1), repeat=2))
    subsets = [set(compress(pairs, picks)) for picks in product((0, 1), repeat=4)]
    covering = [links for links in subsets if {second for _, second in links} == {0, 1}]
    return compute_edge_score(chunk[0, 0], chunk[1, 1]) + max(
        sum(word[ids] for ids in words) + sum(chunk[ids] for ids in chunks)
        for words, chunks in product(covering, repeat=2)
        if chunks <= words and chunks & {(0, 0), (1, 1)}
    )


@pytest.mark.parametrize("seed", range(30))
def test_the_optimum_is_that_of_enumeration(seed):
    random = Random(seed)
    word, chunk = ({ids: random.uniform(-1, 1 + seed % 3) for ids in product((0, 1), repeat=2)} for _ in "wc")
    best = align_with_lower_bounds(
        *parse_pair("犬が走る", "猫が眠る"),
        lambda a, b: word[a.chunk, b.chunk],
        lambda a, b: chunk[a.id, b.id],
    )
    assert best.objective == pytest.approx(solve_by_enumeration(word, chunk))


def test_every_positive_link_is_selected():
    best = align_with_lower_bounds(*parse_pair("犬が走る", "猫が眠る"), lambda a, b: 0.5, lambda a, b: 0.25)
    assert [len(links) for links in best] == [4, 4, 1]
    assert best.objective == 4 * 0.5 + 4 * 0.25 + 0.25


def test_a_premise_without_edges_is_feasible():
    best = align_with_lower_bounds(*parse_pair("走る", "猫が眠る"), lambda a, b: -1, lambda a, b: -1)
    assert (best.edges, best.objective) == ({}, -4)

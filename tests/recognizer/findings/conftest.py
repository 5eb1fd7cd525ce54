from functools import cache

import pytest

from alignment import Aligner, parse_pair
from recognizer.findings import PairIndex


@pytest.fixture(scope="session")
def create_index():
    """Return a function that parses and aligns a pair."""

    @cache
    def create(premise, hypothesis, dictionaries=()):
        aligner = Aligner(dictionaries=dictionaries)
        graphs = parse_pair(premise, hypothesis)
        return PairIndex(aligner.align(*graphs), aligner.get_lexicon(graphs[1].language))

    return create

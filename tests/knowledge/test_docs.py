import doctest
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["knowledge.md", "dictionaries.md", "quantities.md"])
def test_doc_examples_match_output(page):
    failed, attempted = doctest.testfile(str(DOCS / page), module_relative=False, encoding="utf-8")
    assert (failed, bool(attempted)) == (0, True)

import doctest
from pathlib import Path

PAGE = Path(__file__).parents[3] / "docs/integrations.md"


def test_examples_match_their_output():
    test = doctest.DocTestParser().get_doctest(
        PAGE.read_text("utf-8").replace("```", ""), {}, PAGE.name, None, 0
    )
    failed, attempted = doctest.DocTestRunner().run(test)
    assert (failed, attempted > 0) == (0, True)

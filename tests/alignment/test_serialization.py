"""Compatibility with the alignment JSON that version 0.1.0 wrote."""

import json
from pathlib import Path

import pytest

from alignment import Alignment

LINES = (Path(__file__).parent / "data" / "alignments-0.1.0.jsonl").read_text("utf-8").splitlines()


@pytest.mark.parametrize("line", LINES, ids=["ja", "en", "zh"])
def test_stored_alignment_is_written_back_identically(line):
    alignment = Alignment.from_dict(json.loads(line))
    assert json.dumps(alignment.to_dict(), ensure_ascii=False) == line
    assert alignment.hypothesis.content_words[0].text in alignment.to_svg()

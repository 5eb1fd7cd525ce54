import pytest

from benchmarks.report import write_section
from knowledge.errors import InputError


def test_write_section_replaces_only_its_section(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("Before\n<!-- a -->old<!-- /a -->\nAfter\n")
    write_section(page, "a", r"new \1")
    write_section(page, "b", "more")
    expected = r"Before <!-- a --> new \1 <!-- /a --> After <!-- b --> more <!-- /b -->"
    assert page.read_text().split() == expected.split()


def test_write_section_rejects_missing_end_marker(tmp_path):
    (page := tmp_path / "page.md").write_text("<!-- a --> and no end")
    with pytest.raises(InputError, match="must be followed"):
        write_section(page, "a", "text")

from docs.generate_api import PAGE, render_page


def test_api_reference_is_current():
    expected = render_page()
    assert "#### `Recognizer.verify`" in expected
    assert "- `question`: " in expected
    is_current = PAGE.read_text("utf-8") == expected
    assert is_current, "docs/api.md is outdated; run: python docs/generate_api.py"

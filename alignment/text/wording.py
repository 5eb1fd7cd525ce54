"""The language-specific wording of document structure, from `tables/LANGUAGE/documents.toml`."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from knowledge.utils.languages import LANGUAGES

# For ideographs that can be Japanese or Chinese, where an inserted word would decide the language.
_NEUTRAL_WORDING = {
    "path_separator": "/",
    "list_separator": "、",
    "check_word": "可",
    "cross_word": "不可",
    "plus_word": "plus",
    "minus_word": "minus",
    "star_rating": "{count}星",
    "done_task": "{value}(完了)",
    "open_task": "未{value}?",
    "sentences": [
        {"value": value, "with_subject": f"{{subject}}/{template}", "without_subject": template}
        for value, template in (
            ("[○◯〇◎]", "{attribute}:[可]"),
            ("×", "{attribute}:[不可]"),
            (".*", "{attribute}:{value}"),
        )
    ],
}


@cache
def get_wording(language: str | None) -> dict[str, Any]:
    """Return the table of a language, or the language-neutral wording for None."""
    if language is None:
        return _NEUTRAL_WORDING
    return tomllib.loads((files("knowledge") / "tables" / language / "documents.toml").read_text("utf-8"))


def get_pattern(name: str) -> str:
    """Return a regular expression that matches the pattern `name` of any language."""
    tables = (get_wording(language)["patterns"] for language in LANGUAGES)
    return f"(?-x:{'|'.join(pattern for table in tables for pattern in table.get(name, ()))})"

"""The language-specific wording of generated answers, from `tables/LANGUAGE/claims.toml`."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from alignment import get_parser
from alignment.text.normalization import normalize_spaces
from alignment.text.segment import Segment, concatenate_segments

FINAL_PUNCTUATION = "。.!?:;,、 "

_INCLUDE = re.compile(r"<<(\w+)>>")
_FIELD = re.compile(r"\{(\w+)\}")


class Wording:
    """The compiled patterns, rules and templates of one language. `ja/claims.toml` describes them."""

    def __init__(self, language: str) -> None:
        self.language = language
        table = tomllib.loads((files("knowledge") / "tables" / language / "claims.toml").read_text("utf-8"))
        self.templates: dict[str, str] = table["templates"]
        self.dimensions: dict[str, str] = table["dimensions"]
        self._patterns: dict[str, list[str]] = table["patterns"]
        self._rules: dict[str, list[list[str]]] = table["rules"]
        self._compiled: dict[str, re.Pattern[str]] = {}

    def search(self, expression: str, text: str) -> re.Match[str] | None:
        """Search `text` for a regular expression, in which `<<name>>` includes a pattern of the table."""
        return self._compile_pattern(expression).search(self._convert_text(text))

    def find_all(self, expression: str, text: str) -> list[re.Match[str]]:
        """Return all non-overlapping matches of `expression` in `text`."""
        return list(self._compile_pattern(expression).finditer(self._convert_text(text)))

    def matches(self, expression: str, text: str) -> bool:
        """Return whether `expression` matches all of `text` but its final punctuation."""
        return (
            self._compile_pattern(expression).fullmatch(self._convert_text(text).rstrip(FINAL_PUNCTUATION))
            is not None
        )

    def find_alternative(self, name: str, text: str) -> str | None:
        """Return the first of the expressions of the pattern `name` that matches all of `text`."""
        return next((x for x in self._patterns.get(name, ()) if self.matches(x, text)), None)

    def remove_matches(self, expression: str, segment: Segment) -> Segment:
        """Return `segment` without the matches of `expression`."""
        for match in reversed(self.find_all(expression, segment.text)):
            segment = splice_segment(segment, *match.span())
        return segment

    def apply_rules(self, name: str, segment: Segment, **fields: Segment) -> Segment | None:
        """Apply the first of the rules `name` that matches `segment`; return None if there is none."""
        text = self._convert_text(segment.text).rstrip(FINAL_PUNCTUATION)
        for expression, template in self._rules.get(name, ()):
            if match := self._compile_pattern(expression).fullmatch(text):
                groups = {group: segment.cut(*match.span(group)) for group in match.groupdict()}
                return fill_template(template, **groups, **fields)
        return None

    def _convert_text(self, text: str) -> str:
        return get_parser(self.language).convert_script(text)

    def _compile_pattern(self, expression: str) -> re.Pattern[str]:
        if expression not in self._compiled:
            self._compiled[expression] = re.compile(self._expand_pattern(expression), re.IGNORECASE)
        return self._compiled[expression]

    def _expand_pattern(self, expression: str) -> str:
        return _INCLUDE.sub(
            lambda name: f"(?:{self._expand_pattern('|'.join(self._patterns.get(name[1], ['(?!)'])))})",
            expression,
        )


@cache
def get_wording(language: str) -> Wording:
    """Return the cached wording of a supported language."""
    return Wording(language)


def fill_template(template: str, **fields: Segment) -> Segment:
    """Return `template` with each `{name}` replaced by that segment."""
    parts = [fields[part] if index % 2 else part for index, part in enumerate(_FIELD.split(template))]
    return normalize_spaces(concatenate_segments(parts))


def splice_segment(segment: Segment, start: int, stop: int, replacement: Segment | str = "") -> Segment:
    """Return `segment` with the characters `[start:stop]` replaced, and its other attributes unchanged."""
    parts = segment.cut(0, start), replacement, segment.cut(stop, len(segment.text))
    return replace_text(segment, concatenate_segments(parts))


def replace_text(segment: Segment, content: Segment) -> Segment:
    """Return `segment` with the text and offsets of `content`."""
    return segment._replace(text=content.text, starts=content.starts, ends=content.ends)


def strip_final_punctuation(segment: Segment) -> Segment:
    """Return `segment` without its trailing punctuation."""
    return segment.cut(0, len(segment.text.rstrip(FINAL_PUNCTUATION)))

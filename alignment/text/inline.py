"""Inline Markdown and citation marks.

markdown-it-py reports no offsets for inline tokens, and CommonMark's flanking rules reject emphasis next to
CJK punctuation, so inline markup is matched here.
"""

import re

from alignment.text.normalization import CJK
from alignment.text.segment import Segment
from alignment.text.wording import get_pattern

CODE_SPAN = r"(?<!`)(?:``[^\n]{1,500}?``|`[^`\n]{1,500}+`)(?!`)"

_SOURCE_NAME = rf"(?i:{get_pattern('source_noun')})[ _:#-]?\d{{1,3}}"
_LINK = re.compile(
    rf"""{CODE_SPAN}
    | !?\[(?P<text>(?:[^\[\]]|\[[^\[\]]{{0,50}}\]){{0,300}}+)\]
      (?: \((?=[^()\s]{{0,200}}[/\#]|[\w-]{{1,100}}\.[a-z]|mailto:|tel:|url\))
            (?:[^()\s]|\([^()\s]{{0,200}}\)){{1,2000}}+(?:[ ]+["'][^\n]{{0,300}}?["'])?\)
        | (?<![\d\]]\])\[(?!{_SOURCE_NAME})(?:[A-Za-z][\w -]{{0,50}})?\](?<![\x00-\x7f]\[[ijk]\]) )
    | <(?P<address>(?:https?://|mailto:)[^<>\s]{{1,2000}}+)>""",
    re.VERBOSE,
)
_CITATION_LINK_TEXT = re.compile(rf"\^?\d{{1,3}}|{_SOURCE_NAME}")
_EMPHASIS = re.compile(
    rf"""(?P<literal>{CODE_SPAN} | https?://[!-)+-~]+ | \*{{4,}}
        | (?<=[A-Za-z0-9])\*\*(?=[A-Za-z0-9]) | (?<=\d[ ])\*\*(?=[ ]\d))
    | \\(?P<escaped>[*_\#|\[\]~`<>+-]|(?<=\d\\)\.)
    | \*{{2,3}}
    | (?<![A-Za-z0-9])\*(?P<starred>[^\s*][^*]{{0,500}}+)(?<!\s)\*(?![A-Za-z0-9])
    | (?<![A-Za-z0-9_])(?P<underscores>__?)
      (?P<underscored>[^\s_][^_]{{0,500}}+)(?<!\s)(?P=underscores)(?![A-Za-z0-9_])""",
    re.VERBOSE,
)
_NUMBERS = r"[1-9]\d{0,2}(?: ?[,、–-] ?[1-9]\d{0,2}){0,20}"
_CITATION = re.compile(
    rf"""(?P<code>{CODE_SPAN}) | `+
    | [ ]?(?: [\[【]\d{{1,3}}(?::\d{{1,3}})?†(?P<file>[^\]】]{{0,80}})[\]】]
        | \[\^(?P<footnote>[\w-]{{1,30}})\]
        | [\[【(](?P<names>{_SOURCE_NAME}
            (?:[ ]?(?:,|、|&|and)[ ]?(?:{_SOURCE_NAME}|\d{{1,3}})){{0,20}})[\]】)]
        | [\[【(](?i:{get_pattern("source_label")})[ ]?:[ ]?(?P<title>[^\[\]【】()]{{1,200}})[\]】)]
        | \[{get_pattern("editorial_note")}\]
        | (?P<numbers>(?:[\[【](?-x:{_NUMBERS})[\]】](?:,?[ ]?(?=\[\d))?){{1,30}}) )""",
    re.VERBOSE,
)
_NAME_SEPARATOR = re.compile(r" ?(?:[,、&]|\band\b) ?")
_NUMBER_RANGE = re.compile(r"(\d+)(?: ?[–-] ?(\d+))?")
_VALUE_PREFIX = re.compile(rf"(?:^|[:=∈(]|\b[a-z]|_\w+|{get_pattern('value_prefix')}) ?$")
_NOUN_SUFFIX = re.compile(get_pattern("noun_suffix"))
_CLAUSE_END = re.compile(r" ?(?:$|[。、,.;:!?)」\[【])")
_PUNCTUATION = re.compile(r"[。、,.;!?」』”\"]$")
_ATTACHED_PREFIX = re.compile(rf"[{CJK})]$")
_WINDOW_LENGTH = 24
_MAX_CITATION_RANGE = 20


def remove_inline_markup(segment: Segment) -> Segment:
    """Remove link destinations, emphasis and backslash escapes. Code spans keep their backticks."""

    def replace_link(match: re.Match[str]) -> Segment | str:
        if match["text"] and _CITATION_LINK_TEXT.fullmatch(match["text"]):
            return segment.cut(match.start("text") - 1, match.end("text") + 1)
        return segment.cut(*match.span(match.lastgroup)) if match.lastgroup else match[0]

    def replace_emphasis(match: re.Match[str]) -> Segment | str:
        if match["literal"]:
            return match[0]
        return unlinked.cut(*match.span(match.lastgroup)) if match.lastgroup else ""

    unlinked = segment.substitute(_LINK, replace_link)
    return unlinked.substitute(_EMPHASIS, replace_emphasis)


def extract_citations(segment: Segment) -> tuple[Segment, list[tuple[int, str]]]:
    """Remove citation marks and backticks from normalized text.

    Returns:
        The remaining text, and the source offset and name of each citation. A named mark that is a noun of
        its sentence ("according to [doc1]") is listed and stays in the text.
    """
    citations: list[tuple[int, str]] = []
    text = segment.text

    def replace_mark(match: re.Match[str]) -> Segment | str:
        if match["code"]:
            return segment.cut(*match.span()).strip("`")
        before = text[max(match.start() - _WINDOW_LENGTH, 0) : match.start()]
        if match["numbers"] and not _is_numeric_citation(match, before):
            return match[0]
        is_retained = bool(match["names"]) and _is_noun(match, before)
        offset = segment.starts[match.end() - 1 if is_retained else match.start()]
        citations.extend((offset, name) for name in _list_citation_names(match))
        if is_retained:
            return match[0]
        return " " if text[match.end() : match.end() + 1].isalnum() and match.lastgroup else ""

    return segment.substitute(_CITATION, replace_mark), citations


def _is_noun(match: re.Match[str], before: str) -> bool:
    if not before or _PUNCTUATION.search(before):
        return _NOUN_SUFFIX.match(match.string, match.end()) is not None
    return _VALUE_PREFIX.search(before) is not None


def _is_numeric_citation(match: re.Match[str], before: str) -> bool:
    """Return whether bracketed numbers follow a clause or noun, rather than being a value or an index."""
    if not before or _is_noun(match, before):
        return False
    if _PUNCTUATION.search(before) or _CLAUSE_END.match(match.string, match.end()):
        return True
    is_single_number = re.fullmatch(r"(?:\[\d+\])+", match["numbers"]) is not None
    return is_single_number and _ATTACHED_PREFIX.search(before) is not None


def _list_citation_names(match: re.Match[str]) -> list[str]:
    if match["numbers"]:
        names: list[str] = []
        for first, last in _NUMBER_RANGE.findall(match["numbers"]):
            numbers = range(int(first), int(last or first) + 1)
            names += map(str, numbers) if 0 < len(numbers) <= _MAX_CITATION_RANGE else (first, last)
        return names
    if match["names"]:
        return _NAME_SEPARATOR.split(match["names"])
    name = match["file"] or match["footnote"] or match["title"]
    return [name.strip()] if name else []

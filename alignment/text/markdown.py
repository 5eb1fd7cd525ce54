"""The block structure of Markdown, HTML and plain text."""

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph
from markdown_it.token import Token

from alignment.text.blocks import Block
from alignment.text.html import convert_html
from alignment.text.inline import CODE_SPAN, remove_inline_markup
from alignment.text.json_values import read_json
from alignment.text.lines import IMPLICIT_HEADING_LEVEL, Line, read_lines
from alignment.text.normalization import normalize_characters
from alignment.text.segment import BlockKind, Segment, join_segments
from alignment.text.tables import read_table, split_tables

_LINE_END = re.compile(r"\r\n?|[\f\x85\u2028\u2029]|\A\ufeff")
_NEWLINE = re.compile("\n")
_CODE = re.compile(rf"(?ms:^[ ]*+(?P<fence>```++|~~~++)[^`\n]*+$.*?(?:^[ ]*+(?P=fence)|\Z))|{CODE_SPAN}")
# Tildes between digits are a range, and `>` before a number is a comparison.
_REMOVED_MARKUP = re.compile(
    rf"""(?P<code>{_CODE.pattern})
    | (?<!~)(?!(?<=\d)~~\d)~~(?=[^\s~])(?:[^~\n]|~(?!~)|\n(?![ ]*\n))++(?<!\s)~~
    | (?m:^[ ]{{0,8}}(?:>(?![=\d$.])[ ]?)++)
    | (?m:^[ ]{{0,3}}\[[^\[\]\n^]{{1,100}}\]:[ ]*<?(?:https?://|[/\#]|mailto:)\S*+(?:[ ]+["'(].*)?$)""",
    re.VERBOSE,
)
# A year, or a number that is the whole line, is not a list marker.
_NUMBER_LINE = re.compile(r"(?m)^[ ]*+(?:\d{4,9}[.)]|\d{1,3}[.)][ ]*$)")
_SENTENCE_END = re.compile(r"[。.!?！？]$")
_MAX_NESTING = 40


def read_markdown(source: Segment, language: str | None, *, is_nested: bool = False) -> Iterator[Block]:
    """Yield the blocks of a document. `is_nested` is True inside a code fence or JSON string."""
    source = _preprocess_source(source)
    lines = source.split(_NEWLINE)
    tokens = _get_parser().parse(_NUMBER_LINE.sub(lambda match: "x" * len(match[0]), source.text))
    depth, marker = 0, ""
    for index, token in enumerate(tokens):
        if token.type == "list_item_open":
            depth, marker = depth + 1, "1." if token.info else "-"
        elif token.type == "list_item_close":
            depth, marker = depth - 1, ""
        elif token.type == "hr":
            yield Block(BlockKind.HEADING, source.cut(0, 0), level=IMPLICIT_HEADING_LEVEL)
        elif token.type == "fence" and token.map:
            first = token.map[0] + 1
            code_lines = lines[first : first + len(token.content.removesuffix("\n").split("\n"))]
            yield from _read_fence(token, code_lines if token.content else [], depth, language, is_nested)
        elif token.type == "inline" and token.content:
            content = _locate_lines(token, lines, depth)
            opening = tokens[index - 1]
            is_underlined = opening.markup in ("-", "=")
            if opening.type == "heading_open" and not (
                is_underlined and (len(content) > 1 or _SENTENCE_END.search(token.content))
            ):
                for line in content:
                    title = normalize_characters(remove_inline_markup(line.content))
                    yield Block(BlockKind.HEADING, title, level=int(opening.tag[1]))
            elif content:
                content[0].marker, marker = marker, ""
                yield from _read_paragraph(content, language, is_nested)


def read_document(source: Segment, language: str | None, *, is_nested: bool = False) -> Iterator[Block]:
    """Yield the blocks of a JSON, Markdown, HTML or plain-text document."""
    blocks = _read_json(source, language)
    return read_markdown(source, language, is_nested=is_nested) if blocks is None else iter(blocks)


@cache
def _get_parser() -> MarkdownIt:
    """Return a block parser. Indented text is prose, and the other omitted rules discard text or offsets."""

    def limit_nesting(state: StateBlock, start_line: int, end_line: int, silent: bool) -> bool:
        # At its own nesting limit, markdown-it discards the rest of the document.
        return state.level >= _MAX_NESTING and paragraph(state, start_line, end_line, silent)

    parser = MarkdownIt("zero", {"maxNesting": 2 * _MAX_NESTING})
    parser.enable(["fence", "hr", "list", "heading", "lheading"]).disable(
        ["normalize", "inline", "text_join"]
    )
    parser.block.ruler.before("fence", "limit_nesting", limit_nesting)
    parser.parse("- compile the rule caches before threads share the parser")
    return parser


def _preprocess_source(source: Segment) -> Segment:
    """Normalize line ends, convert HTML, and remove struck-out text, quote markers and link definitions."""
    source = source.substitute(_LINE_END, "\n")
    if "<" in source.text:
        source = convert_html(source, _CODE.sub(lambda code: "_" * len(code[0]), source.text))
    return source.substitute(_REMOVED_MARKUP, lambda match: match["code"] or "")


def _locate_lines(token: Token, lines: list[Segment], depth: int) -> list[Line]:
    """Return the source lines of an inline token, without their block markers."""
    assert token.map is not None
    located = []
    for line, content in zip(lines[slice(*token.map)], token.content.split("\n"), strict=False):
        if content := content.strip():
            start = line.text.rfind(content)
            # The search fails only on a line that `_NUMBER_LINE` masked.
            text = line.cut(start, start + len(content)) if start >= 0 else line.strip()
            indent = len(line.text) - len(line.text.lstrip())
            located.append(Line(text, depth if start > 0 else 0, indent))
    return located


def _read_json(source: Segment, language: str | None) -> list[Block] | None:
    return read_json(source, language, lambda string: read_markdown(string, language, is_nested=True))


def _read_paragraph(lines: list[Line], language: str | None, is_nested: bool) -> Iterator[Block]:
    """Yield the blocks of the tables and lines of a paragraph, and of a JSON value that ends it."""
    paragraph_offset = lines[0].content.starts[0]
    start = next((i for i, line in enumerate(lines) if line.content.text.startswith(("{", "[{"))), None)
    json_blocks = None
    if start is not None and not is_nested:
        json_blocks = _read_json(join_segments("\n", (line.content for line in lines[start:])), language)
    for is_table, run in split_tables(lines if json_blocks is None else lines[:start]):
        for block in read_table(run, language) if is_table else read_lines(run):
            block.paragraph = paragraph_offset
            yield block
    yield from json_blocks or ()


def _read_fence(
    token: Token, lines: list[Segment], depth: int, language: str | None, is_nested: bool
) -> Iterator[Block]:
    code = join_segments("\n", lines)
    if not is_nested and token.info.strip() in ("markdown", "md", "json"):
        yield from read_document(code, language, is_nested=True)
        return
    for index, line in enumerate(line for line in lines if line.text):
        yield Block(
            BlockKind.CODE, normalize_characters(line), code.starts[0], depth=depth, continues=index > 0
        )

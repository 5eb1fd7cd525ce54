"""Conversion of HTML elements to Markdown, with offsets into the original text."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from html.parser import HTMLParser
from itertools import batched, takewhile

from alignment.text.blocks import MAX_LABEL_WIDTH
from alignment.text.segment import Segment, concatenate_segments, join_segments

LINE_BREAK = "\v"
"""Represents `<br>`. Unlike a newline, it does not end a Markdown table row."""


def _parse_tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


_VOID_TAGS = _parse_tags("area base br col embed hr img input link meta source track wbr")
_INLINE_TAGS = _parse_tags(
    "a abbr b bdi bdo big cite code data dfn em font i img input ins kbd label mark nobr q rb ruby samp "
    "small span strong sub sup time tt u var wbr"
)
_HEADING_TAGS = _parse_tags("h1 h2 h3 h4 h5 h6")
_BLOCK_TAGS = _HEADING_TAGS | _parse_tags(
    "address article aside blockquote body button caption center dd details div dl dt fieldset figcaption "
    "figure footer form head header html legend li main nav ol option p pre section select summary table "
    "tbody td textarea tfoot th thead title tr ul"
)
_HIDDEN_TAGS = _parse_tags("del iframe noscript rp rt s script strike style svg template")
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|line-through", re.IGNORECASE)
# For each element with an optional end tag, the open elements that its start tag closes.
_IMPLIED_END_TAGS = {
    tag: _parse_tags(closed_tags)
    for tags, closed_tags in {
        "p": "p",
        "li": "p li",
        "option": "option",
        "td th": "p td th",
        "tr": "p td th tr",
        "tbody": "p td th tr thead",
        "dt dd": "p dt dd",
        "rt rp": "rt rp",
    }.items()
    for tag in tags.split()
}
_COLLAPSING_TAGS = _parse_tags("p li dl caption title")
_TAG = re.compile(
    r"""<(?:!--|!doctype|\?xml|(?P<end>/)?(?P<name>[a-z][\w:-]{0,40}+)
    (?P<attributes>(?:\s++[\w:@.-]++(?:\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|"[^"]{0,2000}+"|[^\s"'<>]++))?+){0,100}+)\s*+/?>)|<""",
    re.IGNORECASE | re.VERBOSE,
)
_BOOLEAN_ATTRIBUTES = re.compile(r"(?:\s+(?:hidden|open|download|nowrap|checked|disabled|async|defer))*\s*")
_END_TAG = re.compile(r"</([A-Za-z][\w:-]{0,40})\s*>")
_NEWLINE = re.compile(r"(?<!\s)\s*\n\s*")
_PIPE = re.compile(r"\|")
_SUPERSCRIPT = re.compile(r"[-−+]?[0-9]{1,3}|n")
_SUPERSCRIPT_CHARACTERS = str.maketrans("0123456789+-−n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻ⁿ")
_MAX_DEPTH = 100
_MAX_CELL_SPAN = 100


@dataclass(slots=True)
class _Element:
    tag: str
    attributes: dict[str, str | None] = field(default_factory=dict)
    children: list[_Element | Segment] = field(default_factory=list)

    @property
    def is_hidden(self) -> bool:
        style = self.attributes.get("style") or ""
        return self.tag in _HIDDEN_TAGS or "hidden" in self.attributes or bool(_HIDDEN_STYLE.search(style))

    def find_elements(self, tags: frozenset[str] | set[str]) -> Iterator[_Element]:
        """Yield the outermost visible descendants whose tag is in `tags`."""
        for child in self.children:
            if isinstance(child, _Element) and not child.is_hidden:
                yield from [child] if child.tag in tags else child.find_elements(tags)


def convert_html(source: Segment, masked_text: str) -> Segment:
    """Replace HTML elements with equivalent Markdown, and remove comments and hidden or deleted content.

    Args:
        source: HTML, Markdown or a mixture.
        masked_text: `source.text` with Markdown code replaced by filler of the same length.
    """
    closed_tags = {name.lower() for name in _END_TAG.findall(masked_text)}
    last_comment_end = masked_text.rfind("-->")

    def mask_literal(match: re.Match[str]) -> str:
        """Hide `<` from the parser where it starts no tag: `List<String>`, `a<b and c>d`, `the <p> tag`."""
        name, attributes = (match["name"] or "").lower(), match["attributes"] or ""
        at_line_start = masked_text[match.start() - 1 : match.start()] in ("", "\n")
        if match[0] == "<!--":
            is_tag = at_line_start or match.start() < last_comment_end
        elif not name or match["end"]:
            is_tag = match[0] != "<"
        elif name in _HIDDEN_TAGS - {"rp", "rt", "script", "style"} and name not in closed_tags:
            is_tag = False
        elif "=" in attributes or "html" in closed_tags:
            is_tag = name in closed_tags or name in _VOID_TAGS | _INLINE_TAGS | _BLOCK_TAGS | _HIDDEN_TAGS
        else:
            is_tag = _BOOLEAN_ATTRIBUTES.fullmatch(attributes) is not None and (
                name in closed_tags
                or name in ("br", "hr", "wbr")
                or (name in _IMPLIED_END_TAGS and masked_text[match.start() - 1] != " ")
                or (at_line_start and name in _BLOCK_TAGS | {"script", "style"})
            )
        return match[0] if is_tag else match[0].replace("<", "_")

    builder = _TreeBuilder(source)
    # Without newlines the parser's column is an offset. Entities are decoded during normalization.
    builder.feed(_TAG.sub(mask_literal, masked_text).replace("\n", " ").replace("&", "_"))
    builder.close()
    return _render_children(builder.stack[0])


class _TreeBuilder(HTMLParser):
    def __init__(self, source: Segment) -> None:
        super().__init__()
        self.source = source
        self.stack = [_Element("")]
        self.open_counts: Counter[str] = Counter()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        while self.stack[-1].tag in _IMPLIED_END_TAGS.get(tag, ()):
            self.handle_endtag(self.stack[-1].tag)
        element = _Element(tag, dict(attrs))
        self.stack[-1].children.append(element)
        # Elements past the maximum depth are flattened, unless their content must be hidden.
        if tag not in _VOID_TAGS and len(self.stack) < _MAX_DEPTH + element.is_hidden:
            self.stack.append(element)
            self.open_counts[tag] += 1

    def handle_endtag(self, tag: str) -> None:
        if not self.open_counts[tag] and tag in _BLOCK_TAGS:
            self.stack[-1].children.append(_Element("div"))
        while self.open_counts[tag]:
            closed_tag = self.stack.pop().tag
            self.open_counts[closed_tag] -= 1
            if closed_tag == tag:
                break

    def handle_data(self, data: str) -> None:
        start = self.getpos()[1]
        self.stack[-1].children.append(self.source.cut(start, start + len(data)))


class _MarkdownWriter:
    """Writes elements as Markdown. With `single_line`, block boundaries become `LINE_BREAK`."""

    def __init__(self, single_line: bool) -> None:
        self.single_line = single_line
        self.parts: list[Segment | str] = []
        self.indent = ""
        self.pending_break = False
        self.pending_marker = ""

    def write_text(self, text: Segment | str) -> None:
        if self.pending_break:
            characters = text if isinstance(text, str) else text.text
            if not (length := len(characters.lstrip())):
                return
            if isinstance(text, Segment):
                text = text.cut(len(characters) - length, len(characters))
            separator = LINE_BREAK if self.single_line else f"\n\n{self.pending_marker or self.indent}"
            self.parts.append(separator)
            self.pending_break, self.pending_marker = False, ""
        self.parts.append(text)

    def write_children(self, element: _Element, collapse: bool) -> None:
        for child in element.children:
            if isinstance(child, Segment):
                self.write_text(child.substitute(_NEWLINE, " ") if collapse else child)
            elif not child.is_hidden:
                self.write_element(child, element, collapse or child.tag in _COLLAPSING_TAGS)

    def write_element(self, element: _Element, parent: _Element, collapse: bool) -> None:
        tag = element.tag
        if tag == "br":
            self.write_text(LINE_BREAK)
        elif tag == "input" and element.attributes.get("type") == "checkbox":
            self.write_text("[x]" if "checked" in element.attributes else "[ ]")
            self.write_text(" ")
        elif tag == "sup":
            content = _render_children(element, single_line=True)
            if _SUPERSCRIPT.fullmatch(content.text):
                content = content._replace(text=content.text.translate(_SUPERSCRIPT_CHARACTERS))
            self.write_text(content)
        elif tag == "code" and parent.tag != "pre":
            self.write_enclosed("`", element, "`")
        elif tag in ("b", "strong") and parent.tag == "p" and len(parent.children) == 1:
            self.write_enclosed("**", element, "**")
        elif tag in _INLINE_TAGS:
            self.write_children(element, collapse)
        elif tag == "dd" and self.parts and self.parts[-1] == ": ":
            self.pending_break = False
            self.write_children(element, collapse)
            self.pending_break = True
        else:
            self.pending_break = True
            if self.single_line:
                self.write_children(element, collapse)
            else:
                self.write_block(element, parent, collapse)
            self.pending_break = True

    def write_block(self, element: _Element, parent: _Element, collapse: bool) -> None:
        tag = element.tag
        if tag in _HEADING_TAGS:
            self.write_enclosed(f"{'#' * int(tag[1])} ", element, "")
        elif tag == "dt":
            self.write_enclosed("", element, ": ")
        elif tag == "hr":
            self.write_text("***")
        elif tag == "pre":
            self.write_text(concatenate_segments(["````\n", _render_children(element), "\n````"]))
        elif tag == "li":
            indent, marker = self.indent, "1. " if parent.tag == "ol" else "- "
            self.pending_marker, self.indent = indent + marker, indent + " " * len(marker)
            self.write_children(element, collapse)
            self.pending_marker, self.indent = "", indent
        elif tag == "table" and _is_data_table(element):
            for caption in element.find_elements({"caption"}):
                self.write_element(caption, element, True)
            self.write_text(join_segments(f"\n{self.indent}", _render_table(element)))
        elif tag.isidentifier() and tag not in _BLOCK_TAGS and _is_field(element):
            self.write_enclosed(f"{tag}: ", element, "")
        else:
            self.write_children(element, collapse)

    def write_enclosed(self, prefix: str, element: _Element, suffix: str) -> None:
        content = _render_children(element, single_line=True)
        if content.text:
            self.write_text(
                concatenate_segments([prefix, content.strip(":：") if suffix == ": " else content])
            )
            self.parts.append(suffix)


def _render_children(element: _Element, *, single_line: bool = False) -> Segment:
    writer = _MarkdownWriter(single_line)
    writer.write_children(element, collapse=single_line)
    content = concatenate_segments(writer.parts)
    return content.strip() if single_line else content


def _is_field(element: _Element) -> bool:
    """Return whether an XML element holds one short value, so that its tag is the key."""
    match element.children:
        case [Segment(text=text)]:
            return "\n" not in text and len(text) <= MAX_LABEL_WIDTH
    return False


def _is_data_table(table: _Element) -> bool:
    """Return False for a table that is used for page layout."""
    return (
        table.attributes.get("role") != "presentation"
        and not any(
            any(cell.find_elements(_HEADING_TAGS | {"table"})) for cell in table.find_elements({"td"})
        )
        and any(table.find_elements({"tr"}))
    )


def _render_table(table: _Element) -> Iterator[Segment]:
    """Yield the lines of a pipe table. It has a delimiter row only if the HTML marks a header row."""
    rows = [cells for row in table.find_elements({"tr"}) if (cells := list(row.find_elements({"td", "th"})))]
    tags = [[cell.tag for cell in row] for row in rows]
    if all(row == ["th", "td"] * (len(row) // 2) for row in tags):
        rows = [list(pair) for row in rows for pair in batched(row, 2, strict=True)]
    header_count = sum(
        1 for _ in takewhile(lambda row: row[-1].tag == "th" and all(c.tag == "th" for c in row[1:]), rows)
    )
    grid = _expand_spans(rows)
    if 0 < header_count < len(grid):
        columns: dict[int, dict[str, Segment]] = {}
        for row in grid[:header_count]:
            for index, cell in enumerate(row):
                columns.setdefault(index, {}).setdefault(cell.text, cell)
        header = [join_segments(" ", column.values()) for column in columns.values()]
        grid[:header_count] = [header, [concatenate_segments(["---"])]]
    for row in grid:
        yield concatenate_segments(["| ", join_segments(" | ", row), " |"])


def _expand_spans(rows: list[list[_Element]]) -> list[list[Segment]]:
    """Return the cells' contents, repeated in each position that `rowspan` and `colspan` cover."""
    grid: list[dict[int, Segment]] = [{} for _ in rows]
    # The limit keeps the size of the grid linear in the size of the HTML.
    remaining_copies = 4 * sum(map(len, rows)) + _MAX_CELL_SPAN
    for row_index, row in enumerate(rows):
        column = 0
        for cell in row:
            while column in grid[row_index]:
                column += 1
            content = _render_children(cell, single_line=True).substitute(_PIPE, "\\|")
            height, width = (_get_span(cell, name) for name in ("rowspan", "colspan"))
            if height * width - 1 > remaining_copies:
                height = width = 1
            remaining_copies -= height * width - 1
            copy = content if len(content.text) <= MAX_LABEL_WIDTH else content.cut(0, 0)
            for covered_row in grid[row_index : row_index + height]:
                covered_row.update(dict.fromkeys(range(column, column + width), copy))
            grid[row_index][column] = content
    return [[row[column] for column in sorted(row)] for row in grid]


def _get_span(cell: _Element, name: str) -> int:
    value = (cell.attributes.get(name) or "").strip()[:4]
    return min(max(int(value), 1), _MAX_CELL_SPAN) if value.isdecimal() else 1

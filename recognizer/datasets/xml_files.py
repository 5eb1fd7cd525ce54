"""RITE and JSeM XML."""

import html
import re
from collections.abc import Iterable, Iterator
from html.entities import html5
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from knowledge.errors import InputError
from recognizer.datasets.rows import RawRow

_ITEM_TAGS = ("pair", "problem")
_ITEM_START = re.compile(rf"<({'|'.join(_ITEM_TAGS)})[\s>]")
_DECLARATION = re.compile(r"<\?xml\s[^>]*\?>")
_CDATA_MARK = re.compile(r"(<!\[CDATA\[|\]\]>)")
_BARE_MARKUP_CHARACTER = re.compile(r"&(?!#\d+;|#x[0-9a-fA-F]+;)(\w+;)?|<(?![A-Za-z_/!?]|\w+[^<>]*>)")
_RTE_TAGS = {"t": "t1", "h": "t2"}
_JSEM_LABELS = {"yes": "entailment", "no": "contradiction", "unknown": "neutral"}


def read_xml(lines: Iterable[str]) -> Iterator[RawRow]:
    """Stream the `pair` or `problem` elements. After a malformed one, parsing restarts at the next."""
    parser: _ItemParser | None = _ItemParser(0)
    root, line_number = None, 0
    for line_number, line in enumerate(_escape_bare_markup(lines), 1):
        if parser is None:
            if not (start := _ITEM_START.search(line)):
                continue
            parser, line = _ItemParser(line_number - 1), f"<{root}>{line[start.start() :]}"
        try:
            yield from parser.feed(line)
        except expat.ExpatError as error:
            root, error_message = parser.root, f"not well-formed XML ({expat.ErrorString(error.code)})"
            if root is None or root in _ITEM_TAGS or _ITEM_START.search(line, error.offset + 1):
                raise InputError(error_message, line=line_number) from error
            yield RawRow(line_number, parser.get_open_attributes(), error_message)
            parser = None
    if parser is not None:
        try:
            yield from parser.feed("", final=True)
        except expat.ExpatError:
            yield RawRow(
                line_number, parser.get_open_attributes(), "the XML ends early; the file may be truncated"
            )


class _ItemParser:
    """Builds one item at a time. It never fetches a DTD, and refuses entity declarations."""

    def __init__(self, line_offset: int) -> None:
        self.root: str | None = None
        self._line_offset = line_offset
        self._completed_rows: list[RawRow] = []
        self._open_item: tuple[int, TreeBuilder, Element] | None = None
        self._expat = expat.ParserCreate()
        self._expat.StartElementHandler = self._start_element
        self._expat.EndElementHandler = self._end_element
        self._expat.CharacterDataHandler = self._add_text
        self._expat.EntityDeclHandler = self._reject_entity

    def feed(self, text: str, *, final: bool = False) -> Iterator[RawRow]:
        try:
            self._expat.Parse(text, final)
        except expat.ExpatError:
            yield from self._completed_rows
            raise
        rows, self._completed_rows = self._completed_rows, []
        yield from rows

    def get_open_attributes(self) -> dict[str, str]:
        return self._open_item[2].attrib if self._open_item else {}

    def _get_line_number(self) -> int:
        return self._line_offset + self._expat.CurrentLineNumber

    def _start_element(self, tag: str, attributes: dict[str, str]) -> None:
        self.root = self.root or tag
        if tag in _ITEM_TAGS:
            if self._open_item:
                self._completed_rows.append(
                    RawRow(self._open_item[0], self.get_open_attributes(), f"<{tag}> is not closed")
                )
            builder = TreeBuilder()
            self._open_item = self._get_line_number(), builder, builder.start(tag, attributes)
        elif self._open_item:
            self._open_item[1].start(tag, attributes)

    def _add_text(self, text: str) -> None:
        if self._open_item:
            self._open_item[1].data(text)

    def _end_element(self, tag: str) -> None:
        if self._open_item:
            line, builder, item = self._open_item
            if builder.end(tag) is item:
                self._completed_rows.append(
                    RawRow(line, _get_problem_fields(item) if tag == "problem" else _get_pair_fields(item))
                )
                self._open_item = None

    def _reject_entity(self, name: str, *_: object) -> None:
        raise InputError(
            f"XML entities are not expanded; write out the text of {name!r}", line=self._get_line_number()
        )


def _get_pair_fields(pair: Element) -> dict[str, object]:
    return {**pair.attrib, **{_RTE_TAGS.get(child.tag, child.tag): _get_text(child) for child in pair}}


def _get_problem_fields(problem: Element) -> dict[str, object]:
    fields: dict[str, object] = {
        "id": problem.get("jsem_id", problem.get("id")),
        "label": _JSEM_LABELS.get(problem.get("answer", "").strip().lower()),
        # The first phenomenon is the section; the others are nearly unique to one problem.
        "category": problem.get("phenomena", "").split(",")[0],
    }
    for side, tag in (("premise", "p"), ("hypothesis", "h")):
        parts = problem.findall(tag)
        fields[side] = [_get_text(next(part.iter("script"), part)) for part in parts]
        english = [" ".join(part.findtext("english", "").split()) for part in parts]
        fields[f"{side}_en"] = english if all(english) else None
    return fields


def _get_text(element: Element) -> str:
    return "".join(element.itertext()).strip()


def _escape_bare_markup(lines: Iterable[str]) -> Iterator[str]:
    """Escape each `&` and `<` that starts no markup, as hand-written files contain them."""
    in_cdata = False
    for line in lines:
        parts = _CDATA_MARK.split(_DECLARATION.sub("", line))
        for index, part in enumerate(parts):
            if index % 2:
                in_cdata = part != "]]>"
            elif not in_cdata:
                parts[index] = _BARE_MARKUP_CHARACTER.sub(
                    lambda m: html.escape(html5.get(m[1] or "", m[0])), part
                )
        yield "".join(parts)

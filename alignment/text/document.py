"""Conversion of a document's blocks to sentences, each with the context that it is read under."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import chain, pairwise
from typing import NamedTuple

from alignment.text.blocks import Block
from alignment.text.boundaries import split_at_boundaries, split_long_sentence
from alignment.text.datelines import Dateline, add_calendar_dates, find_dateline
from alignment.text.generation import generate_statement, generate_task_state
from alignment.text.inline import extract_citations
from alignment.text.letters import resolve_parties
from alignment.text.lines import (
    ARTICLE_LEVEL,
    BULLET_MARKER,
    IMPLICIT_HEADING_LEVEL,
    is_clause,
    is_question,
    is_terminated,
    is_title,
    remove_answer_marker,
)
from alignment.text.normalization import (
    CHECK_MARKS,
    CJK,
    CROSS_MARKS,
    measure_width,
    normalize_spaces,
    normalize_symbols,
)
from alignment.text.segment import BlockKind, Segment, concatenate_segments, join_segments
from alignment.text.tables import add_caption_unit
from alignment.text.wording import get_pattern, get_wording
from knowledge.errors import LimitError
from knowledge.utils.languages import LANGUAGES

MAX_GENERATED_LENGTH = 20_000_000
"""The maximum total length of a document's sentences, which repeat table headers and JSON keys."""

_PROVISO = re.compile(get_pattern("proviso"))
_LEAD_IN = re.compile(get_pattern("lead_in"))
_ANAPHORS = [
    re.compile(f"(?P<stated>{get_pattern(f'stated_{name}')})|{get_pattern(f'same_{name}')}")
    for name in ("basis", "year")
]
_YEAR = re.compile(r"(\d{4})年")
_NEXT_YEAR_PREFIXES = {
    word: prefix for x in LANGUAGES for word, prefix in get_wording(x).get("next_year_prefixes", {}).items()
}
_ARTICLE_PARAGRAPH_NUMBER = re.compile(rf"\d\d? (?=[{CJK}])")
_UNSPLIT_KINDS = frozenset({BlockKind.HEADING, BlockKind.TABLE_HEADER, BlockKind.CODE})
_TABLE_KINDS = frozenset({BlockKind.TABLE_HEADER, BlockKind.TABLE_CELL, BlockKind.CAPTION})
_MARKS = frozenset(CHECK_MARKS + CROSS_MARKS)
_MAX_PHRASE_WIDTH = 80
_MAX_TERMINATED_PHRASE_WIDTH = 30


class _ListItem(NamedTuple):
    depth: int
    marker: str
    sentence: Segment


def build_sentences(blocks: Iterable[Block], language: str | None) -> list[Segment]:
    """Return the sentences of `blocks` in document order.

    Raises:
        LimitError: The sentences exceed `MAX_GENERATED_LENGTH` characters in total.
    """
    builder = _SentenceBuilder(language)
    for block, following in pairwise(chain(blocks, [None])):
        assert block is not None
        builder.add_block(block, following)
    return resolve_parties(builder.sentences, language)


class _SentenceBuilder:
    """Tracks the open headings, question, lead-in and list items while blocks are added in order."""

    def __init__(self, language: str | None) -> None:
        self.language = language
        self.sentences: list[Segment] = []
        self.total_length = 0
        self.block_index = -1
        self.previous: Block | None = None
        self.headings: list[tuple[int, Segment]] = []
        self.outer_heading_count: int | None = None
        self.question: Segment | None = None
        self.lead_in: Segment | None = None
        self.items: list[_ListItem] = []
        self.antecedents: dict[re.Pattern[str], str] = {}
        self.dateline: Dateline | None = None
        self.dateline_depth = 0  # The number of open headings, including that of the dateline's section.

    def add_block(self, block: Block, following: Block | None) -> None:
        self.resolve_kind(block, following)
        self.close_scopes(block)
        if block.kind is BlockKind.TABLE_CELL:
            add_caption_unit(block, self.get_context(block)[-2:])
        sentences = self.split_block(block)
        if not sentences:
            return
        opens_lead_in = self.is_lead_in(block, sentences[-1])
        if opens_lead_in or (
            self.lead_in and self.is_title_line(block) and not self.lead_in.text.endswith(":")
        ):
            self.lead_in = None
        context = self.get_context(block)
        self.block_index += not block.continues or self.block_index < 0
        for index, sentence in enumerate(sentences):
            # A date in a record may follow the text that it dates.
            is_record = block.kind is BlockKind.TABLE_CELL or (
                block.attribute and (block.subject or block.continues)
            )
            if not is_record and (dateline := find_dateline(sentence.text, self.language)):
                self.dateline, self.dateline_depth = dateline, len(self.headings) + bool(block.level)
            if self.dateline:
                sentence = add_calendar_dates(sentence, self.dateline)
            is_proviso = bool(self.sentences and not block.level and _PROVISO.search(sentence.text))
            sentences[index] = sentence._replace(
                kind=block.kind,
                context=context + sentence.context,
                block=self.block_index,
                is_proviso=is_proviso,
            )
            self.sentences.append(sentences[index])
            self.total_length += len(sentence.text)
        if self.total_length > MAX_GENERATED_LENGTH:
            raise LimitError(
                f"tables and JSON values expand to more than {MAX_GENERATED_LENGTH:,} characters"
            )
        if block.kind is BlockKind.HEADING:
            self.headings.append((block.level, sentences[0]))
        elif block.kind is BlockKind.QUESTION:
            self.question = sentences[-1]
        elif block.marker:
            parent = sentences[-1] if sentences[-1].text.endswith(":") else sentences[0]
            self.items.append(_ListItem(block.depth, block.marker, parent))
        elif opens_lead_in:
            if following and following.kind in _TABLE_KINDS and is_title(sentences[-1].text):
                self.sentences[-1] = sentences[-1]._replace(kind=BlockKind.CAPTION)
            self.lead_in = self.sentences[-1]
        self.previous = block

    def resolve_kind(self, block: Block, following: Block | None) -> None:
        """Correct the kinds and markers that depend on neighboring paragraphs."""
        is_in_article = block.kind is BlockKind.PARAGRAPH and any(
            x == ARTICLE_LEVEL for x, _ in self.headings
        )
        if block.kind is BlockKind.ANSWER:
            if self.question or (self.headings and is_question(self.headings[-1][1].text)):
                block.content = remove_answer_marker(block.content)
            else:
                block.kind = BlockKind.PARAGRAPH
        elif block.level >= IMPLICIT_HEADING_LEVEL and block.content.text and following is None:
            block.kind, block.level = BlockKind.PARAGRAPH, 0
        elif following and not following.level and self.is_question_line(block):
            block.kind = BlockKind.QUESTION
        elif is_in_article and (number := _ARTICLE_PARAGRAPH_NUMBER.match(block.content.text)):
            block.content, block.continues = block.content.cut(number.end(), len(number.string)), False

    def close_scopes(self, block: Block) -> None:
        """Remove the headings, question, lead-in and list items that do not apply to `block`."""
        if block.passage:
            self.antecedents.clear()
            self.dateline = None
            if self.outer_heading_count is None:
                self.outer_heading_count = len(self.headings)
            del self.headings[self.outer_heading_count :]
        while block.level and self.headings and self.headings[-1][0] >= block.level:
            self.headings.pop()
        if len(self.headings) < self.dateline_depth:
            self.dateline = None
        previous = self.previous
        if previous is None or block.level or block.passage or block.kind is BlockKind.QUESTION:
            self.question, self.lead_in, self.items = None, None, []
            return
        is_structured = block.depth > 0 or block.kind not in (BlockKind.PARAGRAPH, BlockKind.ANSWER)
        if block.paragraph != previous.paragraph:
            if not (is_structured or block.kind is BlockKind.ANSWER or previous.kind is BlockKind.QUESTION):
                self.question = None
            if self.lead_in and self.lead_in is self.sentences[-1]:
                if not (is_structured or self.lead_in.text.endswith(":")):
                    self.lead_in = None
            elif not (block.depth and previous.depth):
                self.lead_in = None
        elif previous.depth and not block.depth:
            self.lead_in = None
        while self.items and self.closes_item(block):
            self.items.pop()

    def closes_item(self, block: Block) -> bool:
        item = self.items[-1]
        if item.depth != block.depth or not block.marker:
            return item.depth > block.depth
        # An unindented item is a child of a numbered item in another style.
        return item.marker == BULLET_MARKER or any(
            (other.depth, other.marker) == (block.depth, block.marker) for other in self.items
        )

    def is_lead_in(self, block: Block, sentence: Segment) -> bool:
        """Return whether the last sentence of `block` can introduce the following blocks."""
        if block.depth or block.kind not in (BlockKind.PARAGRAPH, BlockKind.ANSWER, BlockKind.KEY_VALUE):
            return False
        if sentence.text.endswith(":") or _LEAD_IN.search(sentence.text):
            return True
        # In a run of unpunctuated lines, each line is an entry rather than the title of the next line.
        previous = self.previous
        is_entry = (
            previous is not None and previous.paragraph == block.paragraph and self.is_title_line(previous)
        )
        return self.is_title_line(block) and not is_entry and not is_clause(sentence.text)

    def is_question_line(self, block: Block) -> bool:
        """Return whether a paragraph starts with a line that is one question, as in an unlabelled FAQ."""
        is_first = self.previous is None or self.previous.paragraph != block.paragraph or self.question
        if block.kind is not BlockKind.PARAGRAPH or block.depth or not is_first:
            return False
        return is_question(block.content.text) and len(list(split_at_boundaries(block.content))) == 1

    def is_title_line(self, block: Block) -> bool:
        return block.kind is BlockKind.PARAGRAPH and not block.depth and is_title(block.content.text)

    def get_context(self, block: Block) -> tuple[Segment, ...]:
        headings = [heading for _, heading in self.headings]
        items = [
            item.sentence
            for item in self.items
            if block.marker or item.depth < block.depth or is_title(item.sentence.text)
        ]
        labels = [self.clean_label(label) for label in block.context]
        return tuple(outer for outer in (*headings, self.question, self.lead_in, *items, *labels) if outer)

    def split_block(self, block: Block) -> list[Segment]:
        """Return the sentences of a block, with their citations."""
        if block.kind is BlockKind.CODE:
            return list(split_long_sentence(normalize_spaces(block.content)))
        uncited, citations = extract_citations(block.content)
        is_value = block.attribute is not None
        content = normalize_spaces(normalize_symbols(uncited, self.language, is_standalone_value=is_value))
        for anaphor in _ANAPHORS:
            content = content.substitute(anaphor, self.resolve_anaphor)
        split = split_long_sentence if block.kind in _UNSPLIT_KINDS else split_at_boundaries
        sentences = list(split(content))
        offsets = [sentence.starts[0] for sentence in sentences]
        if block.kind in (BlockKind.OPEN_TASK, BlockKind.DONE_TASK):
            sentences = [generate_task_state(sentence, block.kind, self.language) for sentence in sentences]
        elif attribute := self.clean_label(block.attribute):
            symbols = normalize_spaces(uncited)
            if symbols.text in _MARKS:
                sentences = []
            sentences = self.attach_attribute(
                block, attribute, sentences or [symbols.cut(0, _MAX_PHRASE_WIDTH)][: len(symbols.text)]
            )
        elif block.kind is BlockKind.TABLE_HEADER or (block.kind is BlockKind.CAPTION and block.span):
            own_span = block.span if block.kind is BlockKind.CAPTION else None
            sentences = [x._replace(source_span=own_span or (min(x.starts), max(x.ends))) for x in sentences]
        names: dict[int, list[str]] = {0: [block.passage]} if block.passage else {}
        for offset, name in citations:
            names.setdefault(max(bisect_left(offsets, offset) - 1, 0), []).append(name)
        for index in names if sentences else ():
            sentences[index] = sentences[index]._replace(citations=tuple(dict.fromkeys(names[index])))
        return sentences

    def resolve_anaphor(self, match: re.Match[str]) -> str:
        """Return what a match of `_ANAPHORS` states or refers to: 前期比 for 同, or 2019年 for 同年."""
        year = _YEAR.fullmatch(self.antecedents.get(match.re, ""))
        if year and (prefix := _NEXT_YEAR_PREFIXES.get(match[0])):
            self.antecedents[match.re] = f"{int(year[1]) + 1}年"
            return f"{prefix}{self.antecedents[match.re]}"
        if match["stated"]:
            self.antecedents[match.re] = match[0]
        return self.antecedents.get(match.re, match[0])

    def attach_attribute(self, block: Block, attribute: Segment, values: list[Segment]) -> list[Segment]:
        """Combine the first sentence of a value with its labels, and read the others under the labels."""
        if not values:
            return [attribute]
        value, subject = values[0], self.clean_label(block.subject)
        separator = get_wording(self.language)["path_separator"]
        label = normalize_spaces(join_segments(separator, [subject, attribute])) if subject else attribute
        if block.is_literal or _is_phrase(value.text):
            first = generate_statement(subject, attribute, value, self.language)
        else:
            first = normalize_spaces(concatenate_segments([label, ": ", value]))
        assert block.span is not None
        span = (block.span[0], block.span[1] if len(values) == 1 else max(block.span[0], value.ends[-1]))
        first = first._replace(source_span=span, label=subject or attribute, value=value)
        label = label._replace(source_span=attribute.get_source_range(0, len(attribute.text)))
        return [first, *(sentence._replace(context=(label,)) for sentence in values[1:])]

    def clean_label(self, label: Segment | None) -> Segment | None:
        if label is None:
            return None
        cleaned = normalize_spaces(normalize_symbols(extract_citations(label)[0], self.language))
        if not cleaned.text:
            return None
        span = label.source_span or (min(cleaned.starts), max(cleaned.ends))
        return cleaned._replace(kind=BlockKind.CAPTION, source_span=span)


def _is_phrase(text: str) -> bool:
    """Return whether a value can complete "the attribute is", rather than being a sentence itself."""
    max_width = _MAX_TERMINATED_PHRASE_WIDTH if is_terminated(text) else _MAX_PHRASE_WIDTH
    return measure_width(text) <= max_width and not (is_clause(text) or text.endswith(("!", "?", ":")))

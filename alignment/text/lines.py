"""The structure that plain text expresses with lines: wraps, bullets, titles, articles, labels and Q&A."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from alignment.text.blocks import Block
from alignment.text.html import LINE_BREAK
from alignment.text.inline import remove_inline_markup
from alignment.text.normalization import (
    CHECK_MARKS,
    CJK,
    CROSS_MARKS,
    EMOJI,
    has_negation,
    measure_width,
    normalize_characters,
)
from alignment.text.segment import BlockKind, Segment, concatenate_segments, join_segments
from alignment.text.wording import get_pattern

IMPLICIT_HEADING_LEVEL = 7
"""The level of the outermost heading that is not a Markdown or HTML heading."""
BULLET_MARKER = "-"

_CHAPTER_LEVEL, _SECTION_LEVEL, _TITLE_LEVEL, ARTICLE_LEVEL, _BOLD_LEVEL = range(IMPLICIT_HEADING_LEVEL, 12)
_MAX_TITLE_WIDTH = 80
_MAX_KEY_WIDTH = 40
_MIN_WRAP_WIDTH = 40
_MAX_SENTENCE_LINES = 8

_LINE_SEPARATOR = re.compile(f"[\n{LINE_BREAK}]")
_BOLD_LINE = re.compile(r"\W{0,3}?(\*\*|__)[^*_]+\1[:：]?")
_BOLD_KEY = re.compile(r"^(\*\*[^*\n\d]{1,40}\*\*) [-–—] (?=[^*\n]{12})", re.MULTILINE)
_NOUN_SUFFIX = get_pattern("noun_suffix")
_LIST_MARKER = re.compile(
    rf"""(?: (?P<bullet>[・•‣◦▪●○□◇※➤]|[-*+>](?=\s)|[★☆▶►](?![★☆\d])|\*(?=[{CJK}])(?!.*\*))
    | (?P<square>[■◆▼]) | (?P<circled>[①-⑳❶-❿]) | (?P<parenthesized>\((?:\d{{1,2}}|[a-zア-コ])\))
    | (?P<ideographic>[一二三四五六七八九十]{{1,2}}、(?![一二三四五六七八九十])
        |\([一二三四五六七八九十]{{1,2}}\))
    | (?P<number>\d{{1,3}}[.)、](?=\s|[^\x00-\x7f])) | (?P<letter>[a-z]\)(?=\s))
    )(?!{_NOUN_SUFFIX}|[○●□~〜、①-⑳])\s*(?=\S)""",
    re.VERBOSE,
)
_CHECKBOX = re.compile(r"(?:(?P<open>\[ \]|[☐⬜🔲])|(?P<done>\[[xX]\])(?=\s)|[☑☒])\s*(?=\S)")
_PASSAGE_MARKER = re.compile(
    rf"(?:\[\^?(\d{{1,3}})\](?!{_NOUN_SUFFIX}):?|{get_pattern('passage_noun')} ?(\d{{1,3}}):)\s*(?=\S)"
)
_NUMBERED_TITLE = re.compile(
    rf"""(?:\([^()]{{1,40}}\)\s*)?
    (?:(?P<chapter>{get_pattern("chapter")})|(?P<section>{get_pattern("section")})|{get_pattern("article")})
    (?:\s*[(【][^()【】]{{1,40}}[)】](?![はがをにでとのもへや])|(?=[\s:]|$)):?""",
    re.VERBOSE,
)
_BRACKETED_TITLE = re.compile(r"【[^【】]+】|〈[^〈〉]+〉|《[^《》]+》|<[^\x00-\x7f][^<>]*>")
_PARENTHESIZED = re.compile(r"\([^()]{1,40}\)")
_QUESTION_MARKER, _ANSWER_MARKER = (
    rf"(?:【{name}\d{{0,3}}】|{name} ?\d{{0,3}} ?[.:)](?![A-Z]\.)"
    rf"|{letter}\d{{0,3}}(?= +[{CJK}]))\s*(?=\S)"
    for name, letter in ((get_pattern("question_marker"), "Q"), (get_pattern("answer_marker"), "A"))
)
_QUESTION, _ANSWER = re.compile(_QUESTION_MARKER), re.compile(_ANSWER_MARKER)
_INLINE_MARKER = re.compile(rf"(?<=[?。.])(?<![A-Z]\.)\s*(?={_ANSWER_MARKER}|{_QUESTION_MARKER})")
_QUESTION_END = re.compile(rf"{get_pattern('question_end')}$")
# A colon between digits is a time or ratio. In spaced text, a space follows the colon of a label.
_KEY = re.compile(
    rf"""(?P<key>[^:。、,!?;「」“”"]{{1,{_MAX_KEY_WIDTH}}}?)\s*
    (?::\s+|(?<=[{CJK})]):(?!//)|:(?=[{CJK}{EMOJI}○×])|(?<=[A-Za-z]):(?=[\d$]))(?=\S)""",
    re.VERBOSE,
)
_MARKED_KEY = rf"(?P<key>[^:。、,!?{EMOJI}○×]{{1,{_MAX_KEY_WIDTH}}}?)"
_MARKED_KEYS = (
    re.compile(rf"(?P<mark>[{CROSS_MARKS}]) ?{_MARKED_KEY}"),
    re.compile(rf"{_MARKED_KEY} ?(?P<mark>[{CHECK_MARKS}{CROSS_MARKS}○×])"),
)
_CLAUSE = re.compile(get_pattern("clause"))
_ARGUMENT = re.compile(get_pattern("argument"))
_TRAILER = rf"""(?:["'”’」』)\s{EMOJI}]|[\[【][^\[\]【】]{{1,30}}[\]】])*$"""
_TERMINATED = re.compile(rf"[。.!?]{_TRAILER}")
_TERMINATOR = re.compile(rf"[。!?]|\.(?:\s|{_TRAILER})")
_END_CONTINUATION = re.compile(rf"(?:[、,(「]|{get_pattern('line_end_continuation')})$")
_START_CONTINUATION = re.compile(rf"[、。,)」]|{get_pattern('line_start_continuation')}")
_PREDICATE_END = re.compile(rf"{get_pattern('predicate_end')}$")
_LOWERCASE_WORD = re.compile(r"[a-z]+\b(?![:@/]|\.\w)")
_WINDOW_LENGTH = 200


@dataclass(slots=True)
class Line:
    """A line of a paragraph. `depth` and `marker` are as in `Block`, and `indent` counts leading spaces."""

    content: Segment
    depth: int = 0
    indent: int = 0
    marker: str = ""
    is_bold: bool = False


def read_lines(lines: list[Line]) -> Iterator[Block]:
    """Yield a block for each logical line of a paragraph."""
    lines = list(_join_wrapped_lines(list(_normalize_lines(lines))))
    previous: Block | None = None
    for index, line in enumerate(lines):
        following = lines[index + 1].content.text if index + 1 < len(lines) else ""
        for block in _classify_line(line, following):
            if previous and block.kind is BlockKind.PARAGRAPH and not block.passage:
                if previous.kind is BlockKind.ANSWER:
                    block.kind = BlockKind.ANSWER
                block.continues = previous.depth == block.depth and (
                    block.depth > 0 or (previous.kind is block.kind and is_terminated(previous.content.text))
                )
            yield (previous := block)


def has_line_structure(text: str) -> bool:
    """Return whether a normalized line starts with a marker, title or label."""
    markers = _LIST_MARKER, _CHECKBOX, _PASSAGE_MARKER, _NUMBERED_TITLE, _QUESTION, _ANSWER
    return any(marker.match(text) for marker in markers) or bool(
        _BRACKETED_TITLE.fullmatch(text) or _match_key(text)
    )


def is_terminated(text: str) -> bool:
    """Return whether `text` ends with sentence-final punctuation."""
    return _TERMINATED.search(text[-_WINDOW_LENGTH:]) is not None


def is_clause(text: str) -> bool:
    """Return whether `text` has its own subject or predicate."""
    return _CLAUSE.search(text) is not None


def is_title(text: str) -> bool:
    """Return whether `text` is short and has no sentence-final punctuation."""
    return measure_width(text) <= _MAX_TITLE_WIDTH and "。" not in text and not is_terminated(text)


def is_question(text: str) -> bool:
    """Return whether `text` ends as a question."""
    return _QUESTION_END.search(text[-_WINDOW_LENGTH:]) is not None


def _normalize_lines(lines: list[Line]) -> Iterator[Line]:
    """Remove inline markup, which can span lines, and split lines at `LINE_BREAK`."""
    joined = join_segments("\n", (x.content for x in lines))
    joined = joined.substitute(_BOLD_KEY, lambda key: _replace_dash(joined, key))
    paragraph = normalize_characters(remove_inline_markup(joined))
    contents = iter(paragraph.split(_LINE_SEPARATOR))
    marker = ""
    for line in lines:
        marker = line.marker or marker
        for raw_text, content in zip(line.content.text.split(LINE_BREAK), contents, strict=False):
            if (content := content.strip()).text:
                yield Line(content, line.depth, line.indent, marker, bool(_BOLD_LINE.fullmatch(raw_text)))
                marker = ""
    # Normalization removes no separator, except inside a link destination, and adds one only for an entity.
    yield from (Line(content.strip(), lines[-1].depth) for content in contents if content.text.strip())


def _replace_dash(text: Segment, key: re.Match[str]) -> Segment:
    """Return a match of `_BOLD_KEY` with a colon instead of its dash."""
    return concatenate_segments(
        [text.cut(*key.span(1)), text.cut(key.end(1), key.end()).replace_spelling(": ")]
    )


def _join_wrapped_lines(lines: list[Line]) -> Iterator[Line]:
    texts = [line.content.text for line in lines]
    if len(lines) < 2:
        yield from lines
        return
    wrap_width = max(0.8 * max(map(measure_width, texts)), _MIN_WRAP_WIDTH)
    start = 0
    for index in range(1, len(lines) + 1):
        if (
            index == len(lines)
            or lines[index - 1].is_bold
            or not _is_wrapped(texts, start, index, wrap_width)
        ):
            lines[start].content = join_segments(" ", (line.content for line in lines[start:index]))
            yield lines[start]
            start = index


def _is_wrapped(texts: list[str], start: int, index: int, wrap_width: float) -> bool:
    """Return whether line `index` continues the sentence in the lines `[start:index]`."""
    previous, line = texts[index - 1], texts[index]
    if _PARENTHESIZED.fullmatch(previous) and _NUMBERED_TITLE.match(line):
        return True
    if has_line_structure(line) or previous.endswith(":") or _BRACKETED_TITLE.fullmatch(previous):
        return False
    before = " ".join(
        text[-_WINDOW_LENGTH:] for text in texts[max(start, index - _MAX_SENTENCE_LINES) : index]
    )
    after = " ".join(text[: 2 * _WINDOW_LENGTH] for text in texts[index : index + _MAX_SENTENCE_LINES])
    if any(
        before.rfind(left) > before.rfind(right) and right in after.partition(left)[0]
        for left, right in ("「」", "“”", "()")
    ):
        return True
    if is_terminated(previous):
        return previous.endswith(".") and _LOWERCASE_WORD.match(line) is not None
    if _END_CONTINUATION.search(previous[-_WINDOW_LENGTH:]) or _START_CONTINUATION.match(line):
        return True
    if not (terminator := _TERMINATOR.search(after)):
        return False
    if _LOWERCASE_WORD.match(line) and previous[-1].isascii():
        return True
    has_own_clause = is_clause(after[: terminator.start()])
    if measure_width(previous) >= wrap_width:
        # A full line is wrapped, unless it is a complete statement followed by another.
        return not (has_own_clause and index == start + 1 and _match_key(previous))
    is_open = is_clause(before) or _ARGUMENT.search(before) is not None
    is_complete = _PREDICATE_END.search(previous[-2:]) or previous.endswith(")") or _match_key(texts[start])
    is_short = index + 2 >= len(texts) or terminator.start() <= len(line)
    return (
        is_open and is_short and not has_own_clause and not is_complete and len(texts) <= _MAX_SENTENCE_LINES
    )


def _match_key(text: str) -> re.Match[str] | None:
    match = _KEY.match(text)
    return match if match and _is_label(match["key"]) else None


def _is_label(key: str) -> bool:
    return (
        measure_width(key) <= _MAX_KEY_WIDTH
        and key.count(" ") < 5
        and any(map(str.isalnum, key))
        and all(key.count(left) == key.count(right) for left, right in ("()", "[]", "【】", "《》"))
        and key.count("`") % 2 == 0
        and not (is_clause(key) or _ARGUMENT.search(key) or _TERMINATOR.search(key[4:]))
    )


def _classify_line(line: Line, following: str) -> Iterator[Block]:
    block = Block(BlockKind.PARAGRAPH, line.content, depth=line.depth, marker=line.marker)

    def consume_prefix(pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(block.content.text):
            block.content = block.content.cut(match.end(), len(block.content.text))
        return match

    if passage := consume_prefix(_PASSAGE_MARKER):
        block.passage = passage[1] or passage[2]
    style = marker.lastgroup if (marker := consume_prefix(_LIST_MARKER)) else None
    text = block.content.text
    if not block.marker and is_title(text) and (level := _get_title_level(line, style, text, following)):
        yield Block(BlockKind.HEADING, block.content.strip("【】"), level=level)
        return
    if style and not block.marker:
        block.marker = BULLET_MARKER if style in ("bullet", "square") else style
        block.depth += 1 + min(line.indent, 4) * (not line.depth)
    if block.marker:
        block.kind = BlockKind.LIST_ITEM
    if (checkbox := consume_prefix(_CHECKBOX)) and checkbox.lastgroup:
        block.kind = BlockKind.OPEN_TASK if checkbox["open"] else BlockKind.DONE_TASK
    elif not block.marker and (title := consume_prefix(_NUMBERED_TITLE)):
        level = {"chapter": _CHAPTER_LEVEL, "section": _SECTION_LEVEL}.get(
            title.lastgroup or "", ARTICLE_LEVEL
        )
        start = len(line.content.text) - len(title.string)
        body = block.content = block.content.strip()
        is_whole_line = is_title(body.text) and not is_clause(body.text) and not _match_key(body.text)
        stop = len(line.content.text) if is_whole_line else start + title.end()
        yield Block(BlockKind.HEADING, line.content.cut(start, stop).strip(":"), level=level)
        if is_whole_line:
            return
    elif _QUESTION.match(text) and ("?" in text or is_question(text) or _ANSWER.match(following)):
        for part in block.content.split(_INLINE_MARKER):
            if question := _QUESTION.match(part.text):
                yield Block(BlockKind.QUESTION, part.cut(question.end(), len(part.text)))
            else:
                yield Block(BlockKind.ANSWER, part)
        return
    elif _ANSWER.match(text):
        # `document` removes the marker if a question precedes it: "A." also labels an option.
        block.kind = BlockKind.ANSWER
    elif is_question(text) and _ANSWER.match(following) and not following.startswith(("A.", "A)")):
        block.kind = BlockKind.QUESTION
    if block.kind in (BlockKind.PARAGRAPH, BlockKind.LIST_ITEM) and (pair := _split_key_value(block.content)):
        block.kind, block.span = BlockKind.KEY_VALUE, block.content.span
        block.attribute, block.content = pair
    yield block


def _split_key_value(content: Segment) -> tuple[Segment, Segment] | None:
    """Return the key and value of a `key: value` line, or of a noun phrase with a check mark or cross."""
    if key := _match_key(content.text):
        return content.cut(0, key.end("key")), content.cut(key.end(), len(content.text))
    for pattern in _MARKED_KEYS:
        if (match := pattern.fullmatch(content.text)) and _is_label(text := match["key"]):
            if has_negation(text) or _PREDICATE_END.search(text):
                return None
            return content.cut(*match.span("key")), content.cut(*match.span("mark"))
    return None


def remove_answer_marker(content: Segment) -> Segment:
    """Return an answer without its leading marker."""
    marker = _ANSWER.match(content.text)
    return content.cut(marker.end(), len(content.text)) if marker else content


def _get_title_level(line: Line, style: str | None, text: str, following: str) -> int:
    """Return the heading level of a short unpunctuated line, or 0 if it is not a heading."""
    if line.depth or _match_key(text) or _NUMBERED_TITLE.match(text) or _QUESTION.match(text):
        return 0
    next_marker = _LIST_MARKER.match(following)
    if style in ("square", "ideographic") and not (next_marker and next_marker.lastgroup == style):
        return _TITLE_LEVEL
    if _BRACKETED_TITLE.fullmatch(text):
        return _TITLE_LEVEL
    return _BOLD_LEVEL if line.is_bold else 0

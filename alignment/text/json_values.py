"""JSON, JSON Lines and Python literals, read as keys with values.

The `json` module reports no offsets, so the structure is parsed here.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from alignment.text.blocks import MAX_LABEL_WIDTH, Block
from alignment.text.lines import is_terminated
from alignment.text.normalization import measure_width, normalize_characters
from alignment.text.segment import BlockKind, Segment, join_segments
from alignment.text.wording import get_pattern, get_wording

_DOCUMENT_START = re.compile(r"""[\s\ufeff]*+(?=\{|\[\s*[\[{"'])""")
_TOKEN = re.compile(
    r"""\s*+(?:(?P<string>"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')|(?P<null>null|None|NaN|nan)
    |(?P<literal>-?\d[\d.eE+-]*+|[Tt]rue|[Ff]alse)|(?P<punctuation>[][{}():,])|(?P<end>\Z))""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})+|\\x[0-9a-fA-F]{2}|\\.")
_CONTROL_ESCAPES = {"n": "\n", "r": "\r", "t": " ", "b": " ", "f": " "}
_CLOSING_BRACKETS = {"{": "}", "[": "]", "(": ")"}
_KEY_WORD_BOUNDARY = re.compile(r"_+|(?<=[a-z]{2})(?=[A-Z][a-z])[A-Z]|^[A-Z](?=[a-z]{2,}[A-Z][a-z])")
_BOOLEAN_PREFIX = re.compile(r"^(?:is|has) ")
_NAME_KEY, _CONTAINER_KEY, _IDENTIFIER_KEY = (
    re.compile(get_pattern(name), re.IGNORECASE) for name in ("name_key", "container_key", "identifier_key")
)
_CLOCK_RANGE = re.compile(r"\d\d?:\d\d?-\d\d?:\d\d?")
_UNPADDED_MINUTE = re.compile(r"(?<=:)0\b")
_BOOLEANS = ("true", "false")
# Deeper than every heading of a document that contains the JSON.
_NESTED_HEADING_LEVEL = 20
_MAX_DEPTH = 50
_MAX_PATH_LENGTH = 3
_MAX_NAME_WIDTH = 80
_MAX_LIST_WIDTH = 500


@dataclass(slots=True)
class _Object:
    members: list[tuple[Segment, _Value]]


type _Value = _Object | list[_Value] | Segment | None
type _TextReader = Callable[[Segment], Iterable[Block]]


def read_json(source: Segment, language: str | None, read_text: _TextReader) -> list[Block] | None:
    """Return a block for each value that is not null, or None if `source` is not JSON.

    Args:
        source: The document.
        language: The language of the separators that join keys and array items.
        read_text: Reads a string value that is running text.
    """
    if not (start := _DOCUMENT_START.match(source.text)):
        return None
    try:
        values = _Parser(source, start.end()).parse_items("", 0)
    except ValueError:
        return None
    root = values[0] if len(values) == 1 else values
    return list(_Flattener(language, read_text).flatten_value(root, None, (), is_record=False))


class _Parser:
    def __init__(self, source: Segment, position: int) -> None:
        self.source = source
        self.position = position

    def read_token(self) -> re.Match[str]:
        if not (token := _TOKEN.match(self.source.text, self.position)):
            raise ValueError(f"invalid token at offset {self.position}")
        self.position = token.end()
        return token

    def parse_items(self, closing_bracket: str, depth: int) -> list[_Value]:
        """Parse values up to `closing_bracket`. In an object, keys and values alternate."""
        items: list[_Value] = []
        while (token := self.read_token())[0].strip() != closing_bracket:
            symbol = token["punctuation"]
            if symbol in _CLOSING_BRACKETS and depth < _MAX_DEPTH:
                children = self.parse_items(_CLOSING_BRACKETS[symbol], depth + 1)
                items.append(_create_object(children) if symbol == "{" else children)
            elif token["string"]:
                string = self.source.cut(token.start("string") + 1, token.end() - 1)
                items.append(string.substitute(_ESCAPE, _decode_escape))
            elif token["literal"] or token["null"]:
                items.append(self.source.cut(*token.span("literal")) if token["literal"] else None)
            elif symbol != (":" if closing_bracket == "}" and len(items) % 2 else ","):
                raise ValueError(f"unexpected token at offset {token.start()}")
        return items


def _create_object(items: list[_Value]) -> _Object:
    members = []
    for key, value in zip(items[::2], items[1::2], strict=True):
        if not isinstance(key, Segment):
            raise ValueError("an object key must be a string or number")
        words = normalize_characters(key).substitute(
            _KEY_WORD_BOUNDARY, lambda match: f" {match[0].strip('_').lower()}"
        )
        members.append((words.strip().substitute(_BOOLEAN_PREFIX, ""), value))
    return _Object(members)


def _decode_escape(match: re.Match[str]) -> str:
    escape = match[0]
    if len(escape) == 2:
        return _CONTROL_ESCAPES.get(escape[1], escape[1])
    return bytes.fromhex(escape.replace("\\u", "").replace("\\x", "00")).decode("utf-16-be", "replace")


class _Flattener:
    def __init__(self, language: str | None, read_text: _TextReader) -> None:
        self.language = language
        self.wording = get_wording(language)
        self.read_text = read_text
        self.caption_spans: set[tuple[int, int]] = set()

    def flatten_value(
        self, value: _Value, subject: Segment | None, path: tuple[Segment, ...], *, is_record: bool
    ) -> Iterator[Block]:
        """Yield the blocks of a value that is at `path` in the object named `subject`."""
        if isinstance(value, _Object):
            yield from self.flatten_object(value, subject, path, is_record)
        elif isinstance(value, list):
            items = [item for item in value if isinstance(item, Segment) and _is_phrase(item)]
            if path and items and len(items) == len(value):
                yield self.create_block(join_segments(self.wording["list_separator"], items), subject, path)
            else:
                for item in value:
                    yield from self.flatten_value(item, subject, path, is_record=True)
        elif value is not None and value.text.strip():
            if _is_phrase(value):
                yield self.create_block(value, subject, path)
                return
            context = () if not (key := self.join_path(path)) else (self.create_caption(subject, key, path),)
            if context and context[0].span not in self.caption_spans:
                self.caption_spans.add(context[0].span)
                yield Block(BlockKind.CAPTION, context[0], span=context[0].span)
            for block in self.read_text(value):
                block.context = context + block.context
                block.level += _NESTED_HEADING_LEVEL if block.level else 0
                yield block
            # The empty heading keeps a heading inside the string from applying to other values.
            yield Block(BlockKind.HEADING, value.cut(0, 0), level=_NESTED_HEADING_LEVEL)

    def flatten_object(
        self, value: _Object, subject: Segment | None, path: tuple[Segment, ...], is_record: bool
    ) -> Iterator[Block]:
        name_value, name = _find_name(value, is_record)
        outer_context = tuple(label for label in (subject, self.join_path(path)) if label) if name else ()
        if name and (role := None if is_record else self.join_path(path)):
            name = join_segments(self.wording["path_separator"], [role, name])
        follows_sibling = False
        for key, member in value.members:
            keys = () if name and (is_record or member is not name_value) else path
            if measure_width(key.text) > MAX_LABEL_WIDTH:
                yield Block(BlockKind.PARAGRAPH, key)
            elif key.text and (isinstance(member, Segment) or not _CONTAINER_KEY.fullmatch(key.text)):
                keys = (*keys, key)[-_MAX_PATH_LENGTH:]
            owner = subject if name is None or member is name_value else name
            for block in self.flatten_value(member, owner, keys, is_record=False):
                block.context = (outer_context + block.context)[-2 * _MAX_PATH_LENGTH :]
                if isinstance(member, Segment) and block.content.text:
                    block.continues, follows_sibling = follows_sibling, True
                elif block.content.text:
                    follows_sibling = False
                yield block

    def create_caption(self, subject: Segment | None, key: Segment, path: tuple[Segment, ...]) -> Segment:
        """Return the title of running text, which says whose text it is. It represents the last key."""
        caption = join_segments(self.wording["path_separator"], filter(None, (subject, key)))
        return caption._replace(source_span=path[-1].span)

    def create_block(self, value: Segment, subject: Segment | None, path: tuple[Segment, ...]) -> Block:
        kind = BlockKind.KEY_VALUE if path else BlockKind.LIST_ITEM
        content = normalize_characters(value)
        if _CLOCK_RANGE.fullmatch(content.text):
            content = content.substitute(_UNPADDED_MINUTE, "00")
        # English puts a modifier before its noun: `hours.Monday` and `ambience.casual: true`.
        is_boolean = content.text.lower() in _BOOLEANS
        if self.language == "en" and len(path) > 1 and (is_boolean or path[-1].text.istitle()):
            path = (path[-1], *path[:-1])
        attribute, is_literal = (
            self.join_path(path),
            not is_terminated(content.text) and content.text.isascii(),
        )
        return Block(
            kind, content, subject=subject, attribute=attribute, span=value.span, is_literal=is_literal
        )

    def join_path(self, path: tuple[Segment, ...]) -> Segment | None:
        """Join keys, omitting each key whose first word the next key repeats: `review.review_date`."""
        keys = [
            key
            for key, following in zip(path, (*path[1:], None), strict=False)
            if following is None or not following.text.startswith(f"{key.text.split()[0].removesuffix('s')} ")
        ]
        return join_segments(self.wording["path_separator"], keys) if keys else None


def _is_phrase(value: Segment) -> bool:
    """Return whether a string is a single value rather than running text."""
    text = value.text
    is_list = ". " not in text and 3 * text.count(",") > text.count(" ") > 0
    return (
        0 < measure_width(text) <= (_MAX_LIST_WIDTH if is_list else MAX_LABEL_WIDTH)
        and not any(mark in text for mark in ("\n", "<", "~~"))
        and not (is_terminated(text) and (text.count(" ") > 3 or not text.isascii()))
    )


def _find_name(value: _Object, is_record: bool) -> tuple[Segment | None, Segment | None]:
    """Return the member value that identifies an object, and the name to use for the object."""
    scalars = [
        (key, member)
        for key, member in value.members
        if isinstance(member, Segment)
        and _is_phrase(member)
        and measure_width(member.text) <= _MAX_NAME_WIDTH
    ]
    for key, member in scalars:
        if _NAME_KEY.fullmatch(key.text):
            return member, normalize_characters(member)
    # An array item without a name is identified by its first member.
    for key, member in scalars[:1] if is_record else ():
        if _IDENTIFIER_KEY.fullmatch(key.text):
            return member, join_segments(" ", [key, normalize_characters(member)])
        if any(map(str.isalpha, member.text)) and member.text.lower() not in _BOOLEANS:
            return member, normalize_characters(member)
    return None, None

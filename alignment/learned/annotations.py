"""Gold links, and their JSON Lines format, which `docs/aligner.md` describes."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, product
from typing import Any, NamedTuple, Self

from knowledge.errors import InputError
from knowledge.utils.text_files import open_text

type Links = dict[tuple[int, int], bool]
"""For each linked premise and hypothesis token, whether the link is negative."""

_NUMBERED = re.compile(r"(.+)#([1-9][0-9]{0,5})", re.DOTALL)


class SpanLink(NamedTuple):
    """A link between two character ranges. A negative link is evidence against entailment."""

    premise: range
    hypothesis: range
    negative: bool = False


class Annotation(NamedTuple):
    """A pair with its links. Without `tokens`, the parser's words are the tokens."""

    premise: str
    hypothesis: str
    links: tuple[SpanLink, ...]
    tokens: tuple[tuple[range, ...], tuple[range, ...]] | None = None

    @classmethod
    def from_dict(cls, record: Any) -> Self:
        """Create an annotation from one JSON record. Raises `InputError` if the record is invalid."""
        if not isinstance(record, Mapping) or not {"premise", "hypothesis", "links"} <= record.keys():
            raise InputError("an annotation is an object with premise, hypothesis and links")
        sides = _Text(record["premise"], "premise"), _Text(record["hypothesis"], "hypothesis")
        if bool(sides[0].tokens) != bool(sides[1].tokens):
            raise InputError("the sides must both be text, or both be lists of tokens")
        links = tuple(
            SpanLink(*_parse_link(item, *sides), negative=key == "negative")
            for key in ("links", "negative")
            for item in _require_list(record.get(key, []), key)
        )
        tokens = (sides[0].tokens, sides[1].tokens) if sides[0].tokens else None
        return cls(sides[0].text, sides[1].text, links, tokens)

    def get_token_links(self, premise: Sequence[range], hypothesis: Sequence[range]) -> Links:
        """Return the links between tokens: one-to-one within equal ranges, and otherwise all-to-all."""
        token_indexes = [
            {c: i for i, span in enumerate(tokens) for c in span} for tokens in (premise, hypothesis)
        ]
        links: Links = {}
        for first, second, negative in sorted(self.links, key=lambda link: link.negative):
            equal = self.premise[first.start : first.stop] == self.hypothesis[second.start : second.stop]
            if equal:
                pairs = {
                    (token_indexes[0].get(a), token_indexes[1].get(b))
                    for a, b in zip(first, second, strict=True)
                }
            else:
                pairs = set(
                    product({*map(token_indexes[0].get, first)}, {*map(token_indexes[1].get, second)})
                )
            links |= {(i, j): negative for i, j in pairs if i is not None and j is not None}
        return links


def read_annotations(path: str | os.PathLike[str], encoding: str | None = None) -> list[Annotation]:
    """Read a JSON Lines file of annotations.

    Args:
        path: The file to read.
        encoding: The text encoding. None detects it.

    Returns:
        One annotation per non-blank line.

    Raises:
        InputError: If the file is unreadable or empty, or a line is invalid. The error has the line number.
    """
    with open_text(path, encoding) as stream:
        annotations = list(_parse_lines(stream, path))
    if not annotations:
        raise InputError("the file has no annotations", path)
    return annotations


def _parse_lines(lines: Iterator[str], path: str | os.PathLike[str]) -> Iterator[Annotation]:
    for line_number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield Annotation.from_dict(json.loads(line))
        except InputError as error:
            raise InputError(error.message, path, line_number) from None
        except ValueError, RecursionError:
            raise InputError("the line is not JSON", path, line_number) from None


class _Text:
    """One side of a record, as text or as tokens, in which link ends are resolved."""

    def __init__(self, value: object, name: str) -> None:
        self.name = name
        words: list[Any] = value if isinstance(value, list) else [value]
        if not words or not all(isinstance(word, str) and word.strip() for word in words):
            raise InputError(f"the {name} must be text, or a list of tokens, and not empty")
        self.text = " ".join(words)
        stops = accumulate(len(word) + 1 for word in words)
        spans = (range(stop - 1 - len(word), stop - 1) for word, stop in zip(words, stops, strict=True))
        self.tokens = tuple(spans) if isinstance(value, list) else ()

    def resolve_end(self, end: object) -> range:
        if isinstance(end, str) and end.strip():
            return self._find_occurrence(end)
        if type(end) is not int or not self.tokens:
            raise InputError(f"{end!r:.40} is neither a part of the {self.name} nor an index into its tokens")
        if not 0 <= end < len(self.tokens):
            raise InputError(f"the {self.name} has no token {end}; they run from 0 to {len(self.tokens) - 1}")
        return self.tokens[end]

    def _find_occurrence(self, reference: str) -> range:
        numbered = None if reference in self.text else _NUMBERED.fullmatch(reference)
        part, occurrence = (numbered[1], int(numbered[2])) if numbered else (reference, 1)
        # "he" must not match inside "the". Chinese and Japanese have no word boundaries to check.
        before, after = (edge.isascii() and edge.isalpha() for edge in (part[0], part[-1]))
        pattern = "(?<![A-Za-z])" * before + re.escape(part) + "(?![A-Za-z])" * after
        matches = [range(*match.span()) for match in re.finditer(pattern, self.text)]
        if len(matches) < occurrence:
            raise InputError(f"the {self.name} does not have {reference!r:.40}")
        if len(matches) > 1 and not numbered:
            raise InputError(f"the {self.name} has {part!r:.40} {len(matches)} times; add #1, #2 and so on")
        return matches[occurrence - 1]


def _require_list(value: object, key: str) -> list[object]:
    if not isinstance(value, list):
        raise InputError(f"{key} must be a list")
    return value


def _parse_link(item: object, premise: _Text, hypothesis: _Text) -> tuple[range, range]:
    ends = [item, item] if isinstance(item, str) else item
    if not isinstance(ends, list | tuple) or len(ends) != 2:
        raise InputError(f"a link is a text that both sides have, or a list of two ends, not {item!r:.40}")
    return premise.resolve_end(ends[0]), hypothesis.resolve_end(ends[1])

"""The text of a source file, with the location in the file of each offset."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import itemgetter

from alignment.text.sentences import MAX_TEXT_LENGTH
from knowledge.errors import LimitError


@dataclass(frozen=True, slots=True)
class SourceDocument:
    """The text of a source file.

    Attributes:
        name: The path of the file.
        text: The content of a text, Markdown or JSON file, or that of another format converted to Markdown.
        locations: Pairs of an offset into `text` and the location that starts there, in ascending order.
    """

    name: str
    text: str = field(repr=False)
    locations: tuple[tuple[int, str], ...] = field(default=(), repr=False)

    def get_location(self, offset: int) -> str:
        """Return the location of `text[offset]` in the file: `"page 3"`, `"sheet A, row 4"`, `"line 7"`."""
        index = bisect_right(self.locations, offset, key=itemgetter(0))
        return self.locations[max(index - 1, 0)][1] if self.locations else ""


def assemble_document(name: str, parts: Iterable[tuple[str, str]]) -> SourceDocument:
    """Concatenate pairs of a location and its text. `parts` is not consumed past the length limit.

    Raises:
        LimitError: The text is longer than `MAX_TEXT_LENGTH` characters.
    """
    texts: list[str] = []
    locations: list[tuple[int, str]] = []
    length = 0
    for location, text in parts:
        if not locations or locations[-1][1] != location:
            locations.append((length, location))
        texts.append(text)
        length += len(text)
        if length > MAX_TEXT_LENGTH:
            raise LimitError(
                f"the text exceeds the limit of {MAX_TEXT_LENGTH:,} characters at {location}", name
            )
    return SourceDocument(name, "".join(texts), tuple(locations))

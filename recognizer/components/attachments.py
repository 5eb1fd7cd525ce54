"""Files that a system reads at prediction time. A saved model contains their content."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Self

from knowledge.utils.text_files import open_text, read_text


@dataclass(frozen=True)
class Attachment:
    """The content of a file or directory, which replaces its path as the value of an option."""

    name: str
    digest: str
    texts: tuple[str, ...] = field(repr=False, compare=False)

    @classmethod
    def from_texts(cls, name: str, texts: tuple[str, ...]) -> Self:
        return cls(name, sha256(ascii(texts).encode()).hexdigest()[:16], texts)

    def __str__(self) -> str:
        return self.name


def read_texts(file: Path | Attachment) -> Iterator[str]:
    """Yield a file's lines with their terminators, or the content of each `.txt` file in a directory."""
    if isinstance(file, Attachment):
        yield from file.texts
    elif file.is_dir():
        yield from map(read_text, sorted(file.rglob("*.txt")))
    else:
        with open_text(file) as lines:
            yield from lines

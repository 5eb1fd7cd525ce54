"""A user's corpus: files with one document a line, or directories with one document a `.txt` file."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from knowledge.errors import InputError
from recognizer.components.attachments import Attachment, read_texts


def read_documents(corpus: Sequence[Path | Attachment]) -> Iterator[tuple[str, str]]:
    """Yield the path and the text of each document that has an alphanumeric character."""
    for path in corpus:
        texts = (text for text in read_texts(path) if any(map(str.isalnum, text)))
        if (first := next(texts, None)) is None:
            raise InputError("the corpus has no documents", str(path))
        yield str(path), first
        yield from ((str(path), text) for text in texts)


def get_corpus_revision(files: Sequence[Path | Attachment]) -> tuple[int, ...]:
    """Return the modification times of the files and of the directories' contents, as a cache key."""
    paths = (path for path in files if isinstance(path, Path))
    existing_paths = (entry for path in paths for entry in (path, *sorted(path.rglob("*"))) if entry.exists())
    return tuple(entry.stat().st_mtime_ns for entry in existing_paths)

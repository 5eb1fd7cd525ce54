"""Atomic file output: an interrupted write never leaves a truncated file under the target name."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, Literal
from uuid import uuid4

from knowledge.errors import InputError


@contextmanager
def write_atomically(path: str | os.PathLike[str], mode: Literal["w", "wb"] = "w") -> Iterator[IO[Any]]:
    """Provide a stream whose content replaces `path` when the block exits without an exception.

    Text is encoded as UTF-8. A pipe or a device is written directly.

    Raises:
        InputError: The file cannot be written.
    """
    with translate_write_errors(path):
        if is_stream(path):
            with open_output(path, mode) as stream:
                yield stream
            return
        target = Path(path).resolve()
        temporary_path = target.with_name(f".{uuid4().hex}.tmp")
        try:
            with open_output(temporary_path, mode) as stream:
                yield stream
            replace_atomically(temporary_path, target)
        finally:
            temporary_path.unlink(missing_ok=True)


def open_output(path: str | os.PathLike[str], mode: Literal["w", "wb", "a"]) -> IO[Any]:
    """Open a file for writing. A lone surrogate is written as its escape, which is valid in JSON."""
    if mode == "wb":
        return Path(path).open(mode)
    return Path(path).open(mode, encoding="utf-8", errors="backslashreplace", newline="")


def replace_atomically(temporary_path: Path, target: Path) -> None:
    """Sync `temporary_path` to disk and rename it to `target`, whose permissions are preserved."""
    with temporary_path.open("ab") as stream:
        os.fsync(stream.fileno())
    if target.exists():
        shutil.copymode(target, temporary_path)
    temporary_path.replace(target)


def is_stream(path: str | os.PathLike[str]) -> bool:
    """Return whether `path` is a pipe or a device, which can be neither replaced nor read twice."""
    return Path(path).is_fifo() or Path(path).is_char_device()


@contextmanager
def translate_write_errors(path: str | os.PathLike[str]) -> Iterator[None]:
    """Convert an `OSError`, such as a full disk, to an `InputError` that names `path`."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write the file: {error.strerror or error}", path) from error

"""Selection of the reader for a source file, and traversal of source directories."""

import logging
from collections.abc import Callable, Iterable
from os import PathLike
from pathlib import Path

from knowledge.errors import InputError, LimitError
from recognizer.documents.office import read_word, read_workbook
from recognizer.documents.pdf import read_pdf
from recognizer.documents.source_document import SourceDocument, assemble_document
from recognizer.documents.text_formats import read_delimited, read_html, read_plain_text

logger = logging.getLogger(__name__)

MAX_FILE_SIZE = 100_000_000
MAX_FILE_COUNT = 10_000

type _Parts = Iterable[tuple[str, str]]

_BINARY_READERS: dict[str, Callable[[Path], _Parts]] = {
    ".pdf": read_pdf,
    ".docx": read_word,
    ".xlsx": read_workbook,
    ".xlsm": read_workbook,
}
_TEXT_READERS: dict[str, Callable[[Path, str | None], _Parts]] = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), read_html),
    **dict.fromkeys((".csv", ".tsv"), read_delimited),
    **dict.fromkeys((".md", ".markdown", ".txt", ".text", ".rst", ".json", ".jsonl"), read_plain_text),
}
SUPPORTED_SUFFIXES = frozenset(_BINARY_READERS | _TEXT_READERS)
"""The suffixes of the files that are read from a directory."""
_CONVERSIONS = {
    **dict.fromkeys((".doc", ".odt", ".rtf"), "save it as .docx"),
    **dict.fromkeys((".xls", ".xlsb", ".ods"), "save it as .xlsx"),
    **dict.fromkeys((".ppt", ".pptx", ".odp", ".epub"), "export it as PDF"),
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".tif", ".tiff"), "extract its text with OCR"),
    ".zip": "extract it and pass the directory",
}


def read_documents(path: str | PathLike[str], encoding: str | None = None) -> list[SourceDocument]:
    """Read a source file, or all supported files under a directory.

    The suffix selects the format. A file with an unknown suffix is read as text if `path` names it, and is
    skipped with a logged warning if it is in a directory. Hidden files and directories are skipped.

    Args:
        path: A PDF, Word, Excel, CSV, HTML, Markdown, text or JSON file, or a directory.
        encoding: The encoding of text-based files. By default it is detected.

    Returns:
        One document for each file, sorted by path.

    Raises:
        InputError: A file is missing, damaged, encrypted or scanned, or a directory has no supported file.
        LimitError: A file, its decompressed content, its text or the number of files exceeds the limit.
    """
    path = Path(path)
    return [_read_file(file, encoding) for file in (_list_files(path) if path.is_dir() else [path])]


def _list_files(directory: Path) -> list[Path]:
    def raise_error(error: OSError) -> None:
        raise InputError(f"cannot read the directory: {error.strerror}", error.filename) from error

    files: list[Path] = []
    for parent, directory_names, file_names in directory.walk(on_error=raise_error):
        directory_names[:] = (name for name in directory_names if not name.startswith("."))
        # Office creates a lock file named ~$NAME beside each open document.
        for file in (parent / name for name in file_names if not name.startswith((".", "~$"))):
            if file.suffix.lower() in SUPPORTED_SUFFIXES and file.is_file():
                files.append(file)
            else:
                logger.warning("skipped %s: unsupported file type", file)
        if len(files) > MAX_FILE_COUNT:
            raise LimitError(f"the directory has more than {MAX_FILE_COUNT:,} source files", directory)
    if not files:
        suffixes = ", ".join(sorted(SUPPORTED_SUFFIXES))
        raise InputError(f"the directory has no file with a supported suffix ({suffixes})", directory)
    return sorted(files)


def _read_file(path: Path, encoding: str | None) -> SourceDocument:
    suffix = path.suffix.lower()
    try:
        size = path.stat().st_size
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}", path) from error
    if suffix in _CONVERSIONS:
        raise InputError(f"{suffix} files are not supported; {_CONVERSIONS[suffix]}", path)
    if size > MAX_FILE_SIZE:
        raise LimitError(f"the file has {size:,} bytes; the limit is {MAX_FILE_SIZE:,}", path)
    if suffix not in _BINARY_READERS:
        return assemble_document(str(path), _TEXT_READERS.get(suffix, read_plain_text)(path, encoding))
    try:
        return assemble_document(str(path), _BINARY_READERS[suffix](path))
    except InputError:
        raise
    except Exception as error:
        # The format libraries raise arbitrary built-in exceptions for damaged files.
        raise InputError(f"invalid {suffix} file: {type(error).__name__}: {error}", path) from error

"""Reading text files whose encoding is given or detected."""

import gzip
import io
import logging
import zlib
from os import PathLike
from pathlib import Path
from typing import BinaryIO, TextIO

from knowledge.errors import InputError

logger = logging.getLogger(__name__)

_MIN_CONFIDENCE = 0.15
# A few words never reach _MIN_CONFIDENCE. From these lower values, common encodings are used with a warning.
_MIN_CONFIDENCE_WITH_WARNING = {
    **dict.fromkeys(("cp932", "shift_jis_2004", "euc_jis_2004", "gb18030", "big5hkscs"), 0.0),
    "cp1252": 0.05,
}
_BLOCK_SIZE = 1 << 16


def open_text(path: str | PathLike[str], encoding: str | None = None) -> TextIO:
    """Open a text file, and verify that all of it decodes.

    Args:
        path: The file. It is decompressed if its suffix is `.gz`.
        encoding: The name of a Python codec. By default it is detected.

    Returns:
        A stream that starts after any byte order mark and does not translate line endings.

    Raises:
        InputError: The file cannot be read or decoded, or its encoding cannot be detected.
    """
    try:
        encoding = encoding or _detect_encoding(path)
        stream = io.TextIOWrapper(_open_bytes(path), encoding=encoding, newline="")
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"cannot read the file: {getattr(error, 'strerror', None) or error}", path) from None
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}", path, parameter="encoding") from None
    try:
        while stream.read(_BLOCK_SIZE):
            pass
        stream.seek(0)
    except (UnicodeError, OSError) as error:
        stream.close()
        raise InputError(f"cannot read the file as {encoding}: {error}", path, parameter="encoding") from None
    if stream.read(1) != "\ufeff":
        stream.seek(0)
    return stream


def read_text(path: str | PathLike[str], encoding: str | None = None) -> str:
    """Return the content of a text file. See `open_text`."""
    with open_text(path, encoding) as stream:
        return stream.read()


def _open_bytes(path: str | PathLike[str]) -> BinaryIO:
    file = Path(path)
    return io.BytesIO(gzip.decompress(file.read_bytes())) if file.suffix == ".gz" else file.open("rb")


def _detect_encoding(path: str | PathLike[str]) -> str:
    import chardet

    with _open_bytes(path) as stream:
        content = stream.read()
    result = chardet.detect(
        content,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(content) + 1,
        prefer_superset=True,
        compat_names=False,
        no_match_encoding=None,
    )
    encoding = result["encoding"]
    if encoding and (result["confidence"] >= _MIN_CONFIDENCE or not content):
        return encoding
    if encoding and result["confidence"] >= _MIN_CONFIDENCE_WITH_WARNING.get(encoding, 1):
        logger.warning("%s: read as %s, which is uncertain; save it as UTF-8 to be sure", path, encoding)
        return encoding
    guess = f" (possibly {encoding})" if encoding else ""
    raise InputError(
        f"the file is not UTF-8 text, and its encoding is uncertain{guess}; "
        "save it as UTF-8 or specify `encoding`",
        path,
        parameter="encoding",
    )

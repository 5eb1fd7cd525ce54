"""The compiled store: named tables of JSON values, kept in SQLite as sorted, compressed blocks."""

import json
import sqlite3
import zlib
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import closing
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from knowledge.errors import AwaseError

STORE_DIRECTORY = Path(__file__).parent.parent / "store"
TABLES_DIRECTORY = Path(__file__).parent.parent / "tables"
PERMISSIVE_FILE = "permissive.sqlite"
SHARE_ALIKE_FILE = "share-alike.sqlite"

# Japanese senses are ranked with JMdict, and the spelling index lists its words, so both share its licence.
_SHARE_ALIKE_TABLES = ("wiktionary", "wikipedia", "jmdict", "sentiwordnet", "ja/wordnet", "ja/spellings")
_TABLE_QUERY = "SELECT first, lines FROM blocks WHERE shelf = ? ORDER BY first"
_decode_json = json.JSONDecoder().raw_decode
# Blocks are about 3 kB, and related synsets are stored close together.
_decompress_block = lru_cache(maxsize=4096)(zlib.decompress)


def get_store_file(table_name: str) -> str:
    """Return the name of the SQLite file that contains a table. Files are split by licence."""
    return SHARE_ALIKE_FILE if table_name.endswith(_SHARE_ALIKE_TABLES) else PERMISSIVE_FILE


def fetch_entry(table_name: str, key: str) -> Any:
    """Return the JSON value of `key` in a table, or `None` if it is absent."""
    encoded_key = key.encode(errors="replace")
    first_keys, blocks = _load_table(table_name)
    if (index := bisect_right(first_keys, encoded_key) - 1) < 0:
        return None
    _, separator, rest = _decompress_block(blocks[index]).partition(b"\n%b\t" % encoded_key)
    return _decode_json(rest.partition(b"\n")[0].decode())[0] if separator else None


def search_table(table_name: str, value: str | int) -> Iterator[tuple[str, Any]]:
    """Yield the keys and entries of a table whose JSON contains `value` followed by a comma."""
    lines, pattern = _decompress_table(table_name), json.dumps(value, ensure_ascii=False).encode() + b","
    end = 0
    while (offset := lines.find(pattern, end)) >= 0:
        start, end = lines.rfind(b"\n", 0, offset) + 1, lines.find(b"\n", offset)
        key, _, entry = lines[start:end].decode().partition("\t")
        yield key, json.loads(entry)


def read_table_lines(language: str, name: str) -> list[str]:
    """Return the lines of `tables/LANGUAGE/NAME`, without comments and blank lines."""
    lines = (TABLES_DIRECTORY / language / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


@cache
def _decompress_table(table_name: str) -> bytes:
    """Return a table as lines of key, tab and JSON. The store has no index from entries to keys."""
    return b"".join(map(zlib.decompress, _load_table(table_name)[1])) + b"\n"


@cache
def _load_table(table_name: str) -> tuple[list[bytes], list[bytes]]:
    """Return the first key and the compressed lines of each block. The largest table takes 5 MB."""
    path = (STORE_DIRECTORY / get_store_file(table_name)).absolute()
    if not path.is_file():
        raise AwaseError(f"the lexical store {path} is missing; reinstall Awase")
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro&immutable=1", uri=True)) as connection:
        rows = connection.execute(_TABLE_QUERY, (table_name,)).fetchall()
    return [first_key for first_key, _ in rows], [block for _, block in rows]

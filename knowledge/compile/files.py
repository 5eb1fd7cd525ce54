"""Reads resource files and writes store files."""

import gzip
import json
import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

type Table = Mapping[str, Any]

# Large enough to compress well, small enough to decompress on every lookup.
_BLOCK_BYTES = 3000


def read_lines(path: Path) -> Iterator[str]:
    """Yield the lines of a plain or gzipped resource, without comments and licence headers."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as stream:
        for line in stream:
            if line.strip() and not line.startswith(("#", "  ")):
                yield line.rstrip("\n")


def write_store(path: Path, tables: Mapping[str, Table]) -> None:
    """Write `tables` to the SQLite file `path` in sorted order, so that the output is reproducible."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("PRAGMA page_size = 16384")
        database.execute("CREATE TABLE blocks (shelf TEXT, first BLOB, lines BLOB, UNIQUE (shelf, first))")
        for name in sorted(tables):
            rows = (
                (name, first_key, zlib.compress(block, 9)) for first_key, block in _iter_blocks(tables[name])
            )
            database.executemany("INSERT INTO blocks VALUES (?, ?, ?)", rows)
        database.commit()
        database.execute("VACUUM")
        temporary_path = path.with_suffix(".part")
        temporary_path.write_bytes(database.serialize())
        temporary_path.replace(path)


def _iter_blocks(table: Table) -> Iterator[tuple[bytes, bytes]]:
    first_key, block = b"", b""
    for key in sorted(table):
        first_key = first_key if block else key.encode()
        block += f"\n{key}\t{json.dumps(table[key], ensure_ascii=False, separators=(',', ':'))}".encode()
        if len(block) >= _BLOCK_BYTES:
            yield first_key, block
            block = b""
    if block:
        yield first_key, block

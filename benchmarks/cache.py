"""Finished measurements in JSON files, so that an interrupted benchmark resumes."""

import json
from argparse import Namespace
from collections.abc import Callable
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from knowledge.utils.output_files import write_atomically

_REPOSITORY_DIRECTORY = Path(__file__).parents[1]
_PACKAGES = ("knowledge", "alignment", "recognizer")


class ResultCache:
    """The values in the file `NAME.json` of the cache directory.

    Args:
        args: The options of `create_parser`.
        name: The file's stem.
        dependencies: The files and directories, relative to the repository, that determine the values.
            The stored values are discarded if their content has changed.
    """

    def __init__(self, args: Namespace, name: str, dependencies: tuple[str, ...] = _PACKAGES) -> None:
        self._path: Path = args.cache_directory / f"{name}.json"
        self._digest = _hash_files(dependencies)
        stored = json.loads(self._path.read_bytes()) if self._path.exists() and not args.refresh else {}
        self.values: dict[str, Any] = stored["values"] if stored.get("digest") == self._digest else {}

    def get_or_compute(self, key: str, compute: Callable[[], Any]) -> Any:
        """Return the value of `key`. If it is missing, compute it and save the file."""
        if key not in self.values:
            self.values[key] = compute()
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with write_atomically(self._path) as stream:
                stream.write(json.dumps({"digest": self._digest, "values": self.values}, ensure_ascii=False))
        return self.values[key]


@cache
def _hash_files(names: tuple[str, ...]) -> str:
    digest = sha256()
    for root in map(_REPOSITORY_DIRECTORY.joinpath, names):
        for path in [root, *sorted(root.rglob("*"))]:
            if path.is_file() and path.suffix != ".pyc":
                digest.update(path.read_bytes())
    return digest.hexdigest()

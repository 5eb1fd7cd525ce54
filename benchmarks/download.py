"""Download the public sets from GitHub into ROOT_DIRECTORY/data and ROOT_DIRECTORY/documents.

Document sets are pinned by commit and converted to one format. Pair sets are pinned by content: a file of
the repository is written only if it has the SHA-256 in sources.toml. If it changed, pass an earlier --ref.
"""

import json
import sys
import tarfile
import tomllib
from argparse import ArgumentParser
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from urllib.request import urlopen
from xml.etree import ElementTree

from benchmarks.converters import UPSTREAM_SETS, UpstreamSet
from knowledge.errors import DownloadError
from knowledge.utils.output_files import write_atomically
from recognizer.cli.options import parse_label_mapping

_TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class PairSet:
    """A repository, and the SHA-256 of each file that the benchmarks use."""

    repository: str
    directory: str
    licence: str
    files: Mapping[str, str]
    odd_problems_only: bool = False


def download_pairs(pair_set: PairSet, output_directory: Path, server: str, ref: str) -> None:
    """Download the files that are missing from `output_directory` or have other content.

    Raises:
        DownloadError: The repository at `ref` has no file with one of the digests.
    """
    missing_files = {
        digest: name
        for name, digest in pair_set.files.items()
        if not (path := output_directory / name).is_file() or sha256(path.read_bytes()).hexdigest() != digest
    }
    if not missing_files:
        return
    suffixes = {PurePosixPath(name).suffix for name in missing_files.values()}
    with closing(
        _iterate_archive(f"{server}/{pair_set.repository}/archive/{ref}.tar.gz", suffixes)
    ) as contents:
        for content in contents:
            if pair_set.odd_problems_only and b"<jsem-problems" in content:
                content = remove_even_problems(content)
            if name := missing_files.pop(sha256(content).hexdigest(), None):
                _write_file(output_directory / name, content)
            if not missing_files:
                return
    names = ", ".join(sorted(missing_files.values()))
    raise DownloadError(f"no file has the pinned content of {names}; try an earlier --ref")


def download_documents(upstream: UpstreamSet, output_file: Path, server: str) -> None:
    """Download a document set and write its development rows, unless `output_file` exists."""
    if output_file.exists():
        return
    contents = {}
    for path in upstream.converters:
        with urlopen(
            f"{server}/{upstream.repository}/raw/{upstream.commit}/{path}", timeout=_TIMEOUT_SECONDS
        ) as response:
            contents[path] = response.read()
    rows = upstream.convert_files(contents)
    _write_file(output_file, "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode())


def remove_even_problems(document: bytes) -> bytes:
    """Return a JSeM file without its even-numbered problems, which are held out."""
    root = ElementTree.fromstring(document)
    for problem in root.findall("problem"):
        if problem.get("jsem_id", "").endswith(tuple("02468")):
            root.remove(problem)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))


def _iterate_archive(url: str, suffixes: set[str]) -> Iterator[bytes]:
    with (
        urlopen(url, timeout=_TIMEOUT_SECONDS) as response,
        tarfile.open(fileobj=response, mode="r|gz") as archive,
    ):
        for member in archive:
            if member.isfile() and PurePosixPath(member.name).suffix in suffixes:
                yield archive.extractfile(member).read()


def _write_file(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with write_atomically(path, "wb") as stream:
        stream.write(content)


def main(argv: Sequence[str] | None = None) -> int:
    parser = ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("root", type=Path, metavar="ROOT_DIRECTORY")
    add("sets", nargs="*", metavar="SET", help="such as jsick or jhars (default: all)")
    add(
        "--ref", metavar="OWNER/REPO=COMMIT,...", type=parse_label_mapping, default={}, help="(default: HEAD)"
    )
    add("--server", default="https://github.com", help="a mirror to download from")
    add(
        "--sources", type=Path, default=Path(__file__).with_name("sources.toml"), help="the list of pair sets"
    )
    args = parser.parse_args(argv)
    server, downloads = args.server.rstrip("/"), []
    for repository, fields in tomllib.loads(args.sources.read_text("utf-8")).items():
        pair_set, ref = PairSet(repository, **fields), args.ref.get(repository, "HEAD")
        output_directory = args.root / "data" / pair_set.directory
        downloads.append(
            (pair_set.directory, pair_set, partial(download_pairs, pair_set, output_directory, server, ref))
        )
    for name, upstream in UPSTREAM_SETS.items():
        output_file = args.root / "documents" / f"{name}.dev.jsonl"
        downloads.append((name, upstream, partial(download_documents, upstream, output_file, server)))
    names = {name for name, _, _ in downloads}
    if unknown_names := set(args.sets) - names:
        parser.error(f"unknown set {min(unknown_names)!r}; choose from {', '.join(sorted(names))}")

    exit_status = 0
    for name, source, download in downloads:
        if args.sets and name not in args.sets:
            continue
        try:
            download()
        except (
            DownloadError,
            OSError,
            HTTPException,
            tarfile.TarError,
            ElementTree.ParseError,
            ValueError,
        ) as error:
            print(f"{source.repository}: download failed: {error}", file=sys.stderr)
            exit_status = 1
        else:
            print(f"{name}: {source.repository} ({source.licence})")
    return exit_status


if __name__ == "__main__":
    raise SystemExit(main())

"""Validation of output paths: without `--force`, a command replaces only its own kind of output."""

import json
import os
import re
from argparse import Namespace
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Literal
from zipfile import BadZipFile, ZipFile, is_zipfile

from knowledge.errors import InputError
from knowledge.utils.output_files import is_stream

type OutputKind = Literal["page", "model", "weights", "plot", "sweep table", "predictions", "verifications"]

_HEAD_SIZE = 1 << 20


def check_output(path: str, args: Namespace, inputs: Iterable[str | None] = (), *, kind: OutputKind) -> None:
    """Validate an output path before any work is done.

    Args:
        path: The output path.
        args: The command's arguments. Its model, dictionaries and `--set` values count as inputs.
        inputs: The command's other input files and directories.
        kind: What the command writes to `path`.

    Raises:
        InputError: `path` is not writable or is an input; or it holds anything but Awase's output of `kind`,
            and `--force` is not given.
    """
    target = Path(path)
    if is_stream(target):
        return
    if target.is_dir():
        raise InputError("the output is a directory; specify a file", path)
    output_directory = target.resolve().parent
    if not output_directory.is_dir() or not os.access(output_directory, os.W_OK):
        raise InputError("the output directory does not exist, or is not writable", path)
    if not target.exists():
        return
    settings = [value for _, value in getattr(args, "settings", ()) if isinstance(value, str)]
    for name in filter(
        None, [*inputs, *getattr(args, "dictionary", ()), getattr(args, "model", None), *settings]
    ):
        input_path = Path("/dev/stdin" if name == "-" else name)
        if input_path.exists() and target.samefile(input_path):
            raise InputError("the output would overwrite an input; specify another file", path)
    if getattr(args, "force", False) or not target.stat().st_size:
        return
    try:
        is_replaceable = _is_plot(target, args) if kind == "plot" else _DETECTORS[kind](target)
    except ValueError, TypeError, KeyError, BadZipFile, RecursionError:
        is_replaceable = False
    if not is_replaceable:
        remedy = "give the plot another name" if kind == "sweep table" else "specify another file"
        raise InputError(
            f"refusing to overwrite a file that Awase did not write as its {kind}; {remedy}, or add --force",
            path,
        )


def _match_head(pattern: bytes, path: Path) -> bool:
    with path.open("rb") as stream:
        return re.match(pattern, stream.read(_HEAD_SIZE), re.DOTALL) is not None


def _is_model(path: Path) -> bool:
    with ZipFile(path) as archive, archive.open("model.json") as stream:
        return b'"awase-model"' in stream.read(_HEAD_SIZE)


def _is_plot(path: Path, args: Namespace) -> bool:
    """Return whether Matplotlib wrote the file, and the table of an earlier sweep accompanies it."""
    table = Path(args.output[0]).with_suffix(".csv")
    return table.is_file() and _DETECTORS["sweep table"](table) and b"Matplotlib" in path.read_bytes()


def _has_results(json_key: str, table_column: bytes, path: Path) -> bool:
    """Return whether the file has the results of one command, in any of its formats but RITE's."""
    if is_zipfile(path):
        from python_calamine import CalamineError, CalamineWorkbook

        with suppress(CalamineError, IndexError), CalamineWorkbook.from_path(path) as workbook:
            if all(name.startswith("results") for name in workbook.sheet_names):
                header = workbook.get_sheet_by_index(0, load_merged_cells=False).to_python(nrows=1)[0]
                return _is_result_header(",".join(map(str, header)).encode(), table_column)
        return False
    with path.open("rb") as stream:
        for line in stream:
            if _is_result_header(line, table_column):
                return True
            if line.strip() not in (b"[", b"]"):
                keys = list(dict(json.loads(line.rstrip(b",\r\n"))))
                if keys != ["id", "error", "line"]:
                    return keys[:2] == ["id", "label"] and json_key in keys
    return True


def _is_result_header(line: bytes, column: bytes) -> bool:
    pattern = rb'(\xef\xbb\xbf)?id[,\t]label[,\t]"?%b.*[,\t]error[,\t]line\s*' % column
    return re.fullmatch(pattern, line) is not None


def _is_prediction_file(path: Path) -> bool:
    return _match_head(rb"\S+ \S+ [01]\.\d{6}\n", path) or _has_results(
        "probabilities", b"probability_", path
    )


_DETECTORS: dict[OutputKind, Callable[[Path], bool]] = {
    "page": partial(_match_head, rb'<!doctype html>.*<body class="awase"'),
    "model": _is_model,
    "weights": partial(_match_head, rb'\{\s*"format": "awase-'),
    "sweep table": partial(_match_head, rb"(cosine,)?threshold,[a-z0-9_,]+\n[-+0-9.,naife\n]*\Z"),
    "predictions": _is_prediction_file,
    "verifications": partial(_has_results, "claims", b"score"),
}

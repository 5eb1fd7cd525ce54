"""Output formats of `predict` and `verify --batch`. Each writes a stream of JSON-compatible results."""

import csv
import re
from argparse import Namespace
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import batched
from pathlib import Path
from typing import IO, Any, Literal

from knowledge.errors import InputError
from knowledge.utils.terminal_text import escape_control_characters
from recognizer.cli.terminal import to_json

type Result = dict[str, Any]

_FORMATS_BY_SUFFIX = {".json": "json", ".csv": "csv", ".tsv": "tsv", ".xlsx": "xlsx"}
_UNSUPPORTED_SUFFIXES = (".xls", ".xlsm", ".ods", ".parquet", ".xml", ".html", ".pdf", ".gz", ".zip")
_FORMULA_START = re.compile(r"(?!-\d+\Z)\s*[-=+@＝＋－＠]|\t")
_XLSX_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")
_MAX_XLSX_ROWS = 1_048_576
_MAX_XLSX_CELL_LENGTH = 32_767


class OutputFormat:
    """Base class of the formats. `mode` is the mode in which to open the stream."""

    mode: Literal["w", "wb"] = "w"

    def write_results(self, results: Iterable[Result], stream: IO[Any]) -> None:
        """Write all results, including error records."""
        raise NotImplementedError


class JsonLinesFormat(OutputFormat):
    """One JSON object on each line."""

    def write_results(self, results: Iterable[Result], stream: IO[Any]) -> None:
        for result in results:
            stream.write(to_json(result) + "\n")


class JsonArrayFormat(OutputFormat):
    """A JSON array, with one object on each line."""

    def write_results(self, results: Iterable[Result], stream: IO[Any]) -> None:
        stream.write("[")
        for index, result in enumerate(results):
            stream.write(("," if index else "") + "\n" + to_json(result))
        stream.write("\n]\n")


@dataclass
class RiteFormat(OutputFormat):
    """`ID LABEL CONFIDENCE`. Labels are Y and N unless `entailing_labels` is empty. Errors are omitted."""

    entailing_labels: Collection[str]

    def write_results(self, results: Iterable[Result], stream: IO[Any]) -> None:
        for result in (result for result in results if "error" not in result):
            label, probabilities = result["label"], result["probabilities"]
            entailment = sum(probabilities[name] for name in self.entailing_labels)
            if not self.entailing_labels:
                label, confidence = "_".join(label.split()), probabilities[label]
            else:
                label, confidence = (
                    ("Y", entailment) if label in self.entailing_labels else ("N", 1 - entailment)
                )
            stream.write(escape_control_characters(f"{result['id']} {label} {max(confidence, 0):.6f}\n"))


@dataclass
class TableFormat(OutputFormat):
    """CSV, TSV or xlsx, in which no text can be evaluated as a formula.

    Attributes:
        name: `"csv"`, `"tsv"` or `"xlsx"`.
        columns: The function that computes each column between `label` and `error` from a result.
        has_byte_order_mark: Whether text starts with the mark that Excel needs to recognize UTF-8.
    """

    name: str
    columns: Mapping[str, Callable[[Result], object]]
    has_byte_order_mark: bool

    def __post_init__(self) -> None:
        self.mode = "wb" if self.name == "xlsx" else "w"

    def write_results(self, results: Iterable[Result], stream: IO[Any]) -> None:
        header, rows = ["id", "label", *self.columns, "error", "line"], map(self._create_row, results)
        if self.name == "xlsx":
            _write_workbook(header, rows, stream)
            return
        stream.write("\ufeff" * self.has_byte_order_mark)
        writer = csv.writer(stream, delimiter="\t" if self.name == "tsv" else ",")
        writer.writerow(map(_escape_csv_cell, header))
        writer.writerows(map(_escape_csv_cell, row) for row in rows)

    def _create_row(self, result: Result) -> list[object]:
        if "error" in result:
            return [result["id"], None, *[None] * len(self.columns), result["error"], result["line"]]
        return [result["id"], result["label"], *(get(result) for get in self.columns.values()), None, None]


def get_format_name(args: Namespace) -> str:
    """Return `--format`, or else the format that the suffix of `--output` implies."""
    suffix = Path(args.output or "").suffix.lower()
    if not args.format and suffix in _UNSUPPORTED_SUFFIXES:
        raise InputError(f"cannot write {suffix} files; use .jsonl, .json, .csv, .tsv or .xlsx", args.output)
    if args.format == "xlsx" and args.output in (None, "-"):
        raise InputError("--format xlsx requires an output file; add -o")
    return str(args.format or _FORMATS_BY_SUFFIX.get(suffix, "jsonl"))


def create_format(args: Namespace, columns: Mapping[str, Callable[[Result], object]]) -> OutputFormat:
    """Return the JSON or table format that the options select. See `TableFormat` for `columns`."""
    match name := get_format_name(args):
        case "jsonl":
            return JsonLinesFormat()
        case "json":
            return JsonArrayFormat()
    return TableFormat(name, columns, has_byte_order_mark=args.output not in (None, "-"))


def _escape_csv_cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = escape_control_characters(value)
    return f"'{text}" if _FORMULA_START.match(text) else text


def _write_workbook(header: Sequence[str], rows: Iterable[Sequence[object]], stream: IO[bytes]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def create_cell(value: object) -> object:
        # Excel keeps 15 digits of a number, which would change a long id.
        if not isinstance(value, str) and not (isinstance(value, int) and abs(value) >= 10**15):
            return value
        text = _XLSX_ESCAPE.sub("_x005F_", escape_control_characters(str(value)))
        if len(text) > _MAX_XLSX_CELL_LENGTH:
            text = text[: _MAX_XLSX_CELL_LENGTH - 1] + "…"
        cell = WriteOnlyCell(sheet, text)
        cell.data_type = "s"
        return cell

    workbook = Workbook(write_only=True)
    for sheet_rows in batched(rows, _MAX_XLSX_ROWS - 1, strict=False):
        sheet = workbook.create_sheet("results")
        for row in (header, *sheet_rows):
            sheet.append(list(map(create_cell, row)))
    workbook.save(stream)

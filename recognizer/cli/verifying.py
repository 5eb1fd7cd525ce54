"""Implementation of `awase verify`: one text against its source files, or a batch of records."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from operator import itemgetter
from pathlib import Path

from knowledge.errors import InputError
from knowledge.utils.output_files import write_atomically
from knowledge.utils.terminal_text import to_single_line
from knowledge.utils.text_files import read_text
from recognizer.cli.batch_run import BatchRun, check_batch_output
from recognizer.cli.formats import Result, create_format
from recognizer.cli.loading import (
    get_column_names,
    load_recognizer,
    read_input_records,
    spool_input,
    start_local_workers,
)
from recognizer.cli.options import RECORD_ROLES
from recognizer.cli.overwriting import check_output
from recognizer.cli.terminal import format_count, to_json
from recognizer.datasets import Record
from recognizer.documents import SourceDocument, read_documents
from recognizer.results.verification import Claim, Evidence, Verification
from recognizer.verification.batch import RECORD_BATCH_SIZES, BatchVerifier

_EXIT_FAILURE = 1
_TABLE_COLUMNS: dict[str, Callable[[Result], object]] = {
    "score": itemgetter("score"),
    "entailment": itemgetter("entailment"),
    "claim_count": lambda result: len(result["claims"]),
    "unsupported": lambda result: "\n".join(span["text"] for span in result["spans"]),
    "reasons": lambda result: "\n".join(span["reason"] for span in result["spans"]),
    "evidence": lambda result: "\n".join(
        dict.fromkeys(evidence["text"] for claim in result["claims"] for evidence in claim["evidence"])
    ),
}


def verify_files(args: Namespace) -> int:
    """Verify the last of `args.files` against the others, and return the exit status."""
    if len(args.files) < 2:
        raise InputError("give one or more source files and then the text file, or --batch FILE")
    if args.files.count("-") > 1:
        raise InputError("only one of the files can be standard input")
    if args.output or args.format or args.resume or args.split or get_column_names(args, RECORD_ROLES):
        raise InputError("-o, --format, --resume, --split and the column options require --batch")
    *source_paths, text_path = args.files
    if Path(text_path).is_dir():
        raise InputError("the last argument must be the text file, not a directory", text_path)
    text = _read_checked_text(text_path, args.encoding)
    sources = {x.name: x for path in source_paths for x in _read_documents(path, args.encoding)}
    if args.html:
        check_output(args.html, args, [*sources, text_path], kind="page")
    result = load_recognizer(args, progress=False).verify(
        sources, text, question=args.question, statements_only=args.statements_only
    )
    if args.html:
        with write_atomically(args.html) as page:
            page.write(result.to_html(args.explain_in))
    if args.json:
        print(to_json(result.to_dict(args.explain_in), indent=2))
    else:
        print(*map(to_single_line, _format_verification(result, args.explain_in)), sep="\n")
    return _EXIT_FAILURE if args.strict and not result.supported else 0


def verify_batch(args: Namespace) -> int:
    """Verify every record of `args.batch`, and return the exit status."""
    if args.files or args.html or args.question is not None:
        raise InputError("--batch takes neither other files nor --html or --question")
    check_batch_output(args, args.batch, "verifications")
    with spool_input(args.batch) as path:
        start_local_workers(args)
        predictor = load_recognizer(args, progress=False)
        # Workers return plain data, because alignments are expensive to pickle.
        convert = partial(Verification.to_dict, language=args.explain_in)
        verifier = BatchVerifier(predictor.get_pipeline(), args.statements_only, convert)
        summary = BatchRun[Record](
            args,
            args.batch,
            path,
            read_input_records(path, args),
            lambda: sum(1 for _ in read_input_records(path, args)),
            lambda records: predictor.map_items(verifier, records, RECORD_BATCH_SIZES),
            predictor.get_signature(),
            create_format(args, _TABLE_COLUMNS),
        ).write_results()
    return _EXIT_FAILURE if summary["errors"] or (args.strict and summary["unsupported"]) else 0


def _read_checked_text(name: str, encoding: str | None) -> str:
    if Path(name).suffix.lower() not in (".html", ".htm", ".xhtml"):
        return _read_documents(name, encoding)[0].text
    # HTML is not converted, so that the offsets of claims and spans refer to the file.
    with spool_input(name) as path:
        return read_text(path, encoding)


def _read_documents(name: str, encoding: str | None) -> list[SourceDocument]:
    with spool_input(name) as path:
        documents = read_documents(path, encoding)
    return documents if Path(name).is_dir() else [replace(documents[0], name=name)]


def _format_verification(result: Verification, language: str) -> Iterator[str]:
    for claim in result.claims:
        yield from _format_claim(claim, language)
        yield ""
    if result.skipped:
        yield from (f"skipped  {span.text}" for span in result.skipped)
        yield ""
    supported_count = sum(claim.supported for claim in result.claims)
    yield f"score {result.score:.2f}"
    yield f"{result.label}: {supported_count:,} of {format_count(len(result.claims), 'claim')} supported"


def _format_claim(claim: Claim, language: str) -> Iterator[str]:
    yield f"{claim.label} {claim.probabilities[claim.label]:.2f}  {claim.text}"
    for evidence in claim.evidence:
        yield f"  {'conflicts with ' * (evidence in claim.conflicts)}{_format_evidence(evidence)}"
    if not claim.supported:
        yield from (f"  - {reason.message(language)}" for reason in claim.reasons)
        top_label = max(claim.probabilities, key=claim.probabilities.__getitem__)
        if top_label != claim.label:
            yield f"  ({top_label} has {claim.probabilities[top_label]:.2f}, below the threshold)"


def _format_evidence(evidence: Evidence) -> str:
    """Return `FILE:LINE: TEXT`, which editors can follow, or `FILE, LOCATION: TEXT`."""
    location = evidence.location or ""
    suffix = (
        f":{location.removeprefix('line ')}" if location.startswith("line ") else location and f", {location}"
    )
    return f"{evidence.source}{suffix}: {evidence.text}"

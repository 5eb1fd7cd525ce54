"""A verification as a page: the sources with their evidence marked, beside the text and its claims."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from alignment.text.lines import Line
from alignment.text.segment import create_segment
from alignment.text.tables import split_tables
from recognizer.results.rendering import PAGES
from recognizer.results.verification import Verification

_MAX_BADGES = 6
_LINE_END = re.compile(r"\r?\n")
_CELL_SEPARATOR = re.compile(r"(?<!\\)[|｜]|\t")
_DELIMITER_ROW = re.compile(r"[-=:|+\s]*")


class _Annotation(NamedTuple):
    """A range with a CSS class, and the number of the claim that it belongs to (0 for none)."""

    start: int
    end: int
    style: str
    claim_number: int = 0


class _Run(NamedTuple):
    """Text with constant annotations. `badges` holds the claims whose annotation ends with it."""

    text: str
    styles: list[str]
    claim_numbers: list[int]
    badges: list[int]


class _Block(NamedTuple):
    """A table, or else one row with one cell of preformatted text."""

    is_table: bool
    rows: list[list[list[_Run]]]


def render_verification_page(result: Verification, language: str) -> str:
    """Return the whole page, with the reasons in `language`."""
    text_annotations = [_Annotation(span.start, span.end, "skipped") for span in result.skipped]
    source_annotations: dict[int | str, list[_Annotation]] = defaultdict(list)
    for number, claim in enumerate(result.claims, 1):
        style = "supported" if claim.supported else "unsupported"
        text_annotations.append(_Annotation(claim.start, claim.end, style, number))
        text_annotations += [_Annotation(span.start, span.end, "mark") for span in claim.spans]
        for evidence in claim.evidence:
            annotations = source_annotations[evidence.source]
            annotations.append(_Annotation(evidence.start, evidence.end, "evidence", number))
            if evidence in claim.conflicts:
                annotations.append(_Annotation(evidence.start, evidence.end, "conflict"))
        for reason, source in zip(claim.reasons, claim.reason_sources, strict=True):
            # A clause reason quotes the nearest sentence, which is at fault only in a conflict.
            is_at_fault = claim.conflicts or not (claim.supported or reason.kind.startswith("clause"))
            if is_at_fault and reason.premise and source is not None:
                source_annotations[source].append(_Annotation(*reason.premise[1:], "mark"))
    supported_count = sum(claim.supported for claim in result.claims)
    return PAGES.render_page(
        "verification.html",
        title=f"{result.label}: {supported_count} of {len(result.claims)} claims supported",
        language=language,
        styles=["verdict.css", "verification.css"],
        scripts=["verification.js"],
        result=result,
        supported_count=supported_count,
        text=list(_split_blocks(result.text, text_annotations)),
        sources={
            name: list(_split_blocks(x, source_annotations[name])) for name, x in result.sources.items()
        },
    )


def _split_blocks(text: str, annotations: Iterable[_Annotation]) -> Iterator[_Block]:
    """Yield the tables of `text` and the text between them, as annotated runs."""
    starting = defaultdict(list)
    ending = defaultdict(set)
    for annotation in annotations:
        starting[annotation.start].append(annotation)
        ending[annotation.end].add(annotation.claim_number)
    # `active[i]` holds the annotations that cover the text from `bounds[i]` to the next bound.
    bounds = sorted({0, *starting, *ending})
    active: list[list[_Annotation]] = []
    for bound in bounds:
        active.append([x for x in (*(active[-1] if active else ()), *starting[bound]) if x.end > bound])

    def create_runs(start: int, end: int) -> list[_Run]:
        first = bisect_right(bounds, start)
        runs = []
        offsets = [start, *bounds[first : bisect_right(bounds, end - 1)], end]
        for index, (left, right) in enumerate(pairwise(offsets), first - 1):
            numbers = sorted({x.claim_number for x in active[index]} - {0})
            badges = [number for number in numbers if number in ending[right]]
            styles = sorted({x.style for x in active[index]})
            runs.append(_Run(text[left:right], styles, numbers, badges if len(badges) <= _MAX_BADGES else []))
        return runs

    lines = (line.strip() for line in create_segment(text).split(_LINE_END))
    for is_table, group in split_tables([Line(line) for line in lines]):
        contents = [line.content for line in group if line.content.text]
        if is_table:
            rows = (x.strip("|｜") for x in contents if not _DELIMITER_ROW.fullmatch(x.text))
            cells = ([cell.strip() for cell in row.split(_CELL_SEPARATOR)] for row in rows)
            yield _Block(True, [[create_runs(*x.span) if x.text else [] for x in row] for row in cells])
        elif contents:
            yield _Block(False, [[create_runs(contents[0].span[0], contents[-1].span[1])]])

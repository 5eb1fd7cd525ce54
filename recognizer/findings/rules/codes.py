"""Terms that differ in a small part: server B and server C, A+ and A-, 前期比 and 前年同期比."""

import re
from collections.abc import Iterator

from recognizer.findings.finding import Finding
from recognizer.findings.markers import MarkerIndex
from recognizer.findings.pair_index import PairIndex

_CODE = re.compile(
    r"""(?<![A-Za-z\d])(?<![A-Za-z]\.)
    (?: [A-Z][A-Za-z]{0,3}-?\d[A-Za-z\d]*(?:\.\d+)*    # HM-40, R2
      | [A-Z]{1,3}[+\-−]{1,2}(?![A-Za-z\d])            # A+, AA-
      | [A-Z](?![A-Za-z\d'’-]|\.[A-Z]) )               # B, but not U.S.
    | [①-⑳]""",
    re.VERBOSE,
)
_BASES = ("year_basis", "period_basis")
MAX_CODES = 50
BASIS_CUE = "code of a basis"


def find_code_conflicts(index: PairIndex) -> Iterator[Finding]:
    """Yield `conflict.code` for a code that the premise lacks, where it has another in the same context."""
    premise_codes, hypothesis_codes = (
        _find_codes(index.premise_markers),
        _find_codes(index.hypothesis_markers),
    )
    candidates = [match for code, match in premise_codes.items() if code not in hypothesis_codes][:MAX_CODES]
    for code, match in hypothesis_codes.items():
        if code in premise_codes or not candidates:
            continue
        candidate = max(candidates, key=lambda candidate: _count_shared_contexts(candidate, match))
        if context_count := _count_shared_contexts(candidate, match):
            word_ids = tuple(index.hypothesis_markers.get_span(match))
            cues = (f"code contexts {context_count}", f"code length {min(len(code), 3)}")
            premise_ids = tuple(index.premise_markers.get_span(candidate))
            yield Finding("conflict.code", 1.0, word_ids, premise_ids, cues, gap=1.0)


def find_basis_conflicts(index: PairIndex) -> Iterator[Finding]:
    """Yield `conflict.code` where one change is measured against a year earlier and the previous period."""
    for link in index.alignment.word_links:
        values = link.premise.quantity, link.hypothesis.quantity
        if values[0] and values[1] and abs(values[0].value or 0) == abs(values[1].value or 0) > 0:
            old = _find_basis(index.premise_markers, link.premise.id)
            new = _find_basis(index.hypothesis_markers, link.hypothesis.id)
            if old and new and old[0] != new[0]:
                yield Finding("conflict.code", 1.0, tuple(new[1]), tuple(old[1]), (BASIS_CUE,), gap=1.0)


def _find_basis(markers: MarkerIndex, word_id: int) -> tuple[str, range] | None:
    """Return the marker name and span of the only basis of comparison in the segment of a word."""
    bases = [(name, span) for name in _BASES for span in markers.find(name, markers.segments[word_id])]
    return bases[0] if len(dict(bases)) == 1 else None


def _find_codes(markers: MarkerIndex) -> dict[str, re.Match[str]]:
    """Return the matches by normalized code. Units, articles and pronouns are not codes."""
    codes = {}
    for match in _CODE.finditer(markers.text):
        word = markers.graph.words[markers.get_span(match).start]
        is_word = match[0] in ("A", "I") and markers.graph.language == "en" and word.pos in ("DET", "PRON")
        if not word.quantity and not is_word:
            codes[re.sub(r"-(?=\d)", "", match[0].replace("−", "-")).upper()] = match
    return codes


def _count_shared_contexts(first: re.Match[str], second: re.Match[str]) -> int:
    """Return on how many sides two matches have the same adjacent characters."""
    before = {m.string[max(m.start() - 3, 0) : m.start()].strip().lower()[-2:] for m in (first, second)}
    after = {m.string[m.end() : m.end() + 3].strip().lower()[:2] for m in (first, second)}
    return (len(before) == 1) + (len(after) == 1)

"""Cues on reversals that may cancel: "only members may" equals "non-members may not"."""

from alignment import Mark, Role
from recognizer.findings.finding import Finding, is_negative
from recognizer.findings.pair_index import PairIndex

_REVERSAL_KINDS = (
    "negation",
    "conflict.opposite",
    "conflict.amount",
    "role.swapped",
    "role.converse",
    "focus.",
)
_FRAME_MEMBER_KINDS = (*_REVERSAL_KINDS, "role.", "detached.", "ending.", "replaced.", "unsupported.minor")


def add_reversal_cues(index: PairIndex, findings: list[Finding]) -> list[Finding]:
    """Return the findings with cues that count the pair's reversals and name its comparisons."""
    reversals = {f: _find_predicate_id(index, f) for f in findings if f.kind.startswith(_REVERSAL_KINDS)}
    families = sorted({(f.kind.split(".")[0], predicate_id) for f, predicate_id in reversals.items()})
    count_cue = f"reversals {min(len(families), 3)}"
    shared_cues = (
        count_cue,
        " ".join(["reversed", *(name for name, _ in families[:3])]),
        _create_negation_count_cue(index),
    )
    frames = tuple(sorted({f"in {f.kind}" for f in findings if f.kind.startswith(("comparison", "order"))}))
    updated_findings = []
    for finding in findings:
        cues = finding.cues
        if finding in reversals:
            cues += (*shared_cues, f"{count_cue} {finding.kind}")
        if frames and finding.kind.startswith(_FRAME_MEMBER_KINDS):
            cues += (*frames, *(f"{frame} {finding.kind.split('.')[0]}" for frame in frames))
        updated_findings.append(finding._replace(cues=cues))
    return updated_findings


def _find_predicate_id(index: PairIndex, finding: Finding) -> int:
    """Return the id of the hypothesis predicate or condition that contains the finding."""
    hypothesis = index.hypothesis
    chunk = hypothesis.chunks[hypothesis.words[finding.hypothesis[0]].chunk]
    while chunk.parent is not None and chunk.dependency is not Role.CONDITION:
        if chunk.predicate and Mark.GOVERNED not in chunk.marks:
            break
        chunk = hypothesis.chunks[chunk.parent]
    return chunk.id


def _create_negation_count_cue(index: PairIndex) -> str:
    """Count the negations over the aligned premise chunks, and those of the hypothesis."""
    region_ids = {i for chunk in index.aligned_chunk_ids for i in (chunk, index.find_governor(chunk).id)}
    region_ids |= {
        parent for chunk in region_ids if (parent := index.premise.chunks[chunk].parent) is not None
    }
    premise_chunks = [index.premise.chunks[chunk] for chunk in region_ids]
    counts = (
        sum(is_negative(graph, chunk) and Mark.GOVERNED not in chunk.marks for chunk in chunks)
        for graph, chunks in ((index.premise, premise_chunks), (index.hypothesis, index.hypothesis.chunks))
    )
    return "denials {} {}".format(*(min(count, 2) for count in counts))

"""Features derived from the findings alone, so that removing a finding shows its effect."""

from collections import defaultdict
from functools import cache
from math import log1p

from alignment import Mark
from recognizer.analysis import Analysis
from recognizer.components.base import Cues, FeatureDict, FeatureGroup
from recognizer.findings.finding import BLOCKING_FINDING_KINDS


class FindingTallies(FeatureGroup):
    """The summed weight of each kind of finding, and how much of the hypothesis is unsupported."""

    used_options = ()
    uses_findings = True

    def extract_values(self, analysis: Analysis) -> FeatureDict:
        totals: dict[str, float] = defaultdict(float)
        for finding in analysis.findings:
            for name in _list_kind_prefixes(finding.kind)[:2]:
                totals[name] += finding.weight
        values = {name: log1p(total) for name, total in totals.items()}
        gaps = sorted((finding.gap for finding in analysis.findings if finding.gap), reverse=True)
        values["gap.sum"] = log1p(sum(gaps))
        values["gap.share"] = sum(gaps) / max(len(analysis.hypothesis.content_words), 1)
        return values | {f"gap.{rank}": gap for rank, gap in enumerate(gaps[:3], 1)}


class FindingCues(FeatureGroup):
    """The cues of each finding, with cues for the whole pair, as input to the noisy-or network."""

    used_options = ()
    uses_findings = True

    def extract_cues(self, analysis: Analysis) -> tuple[Cues, ...]:
        premise, hypothesis = analysis.premise, analysis.hypothesis
        exact_count = sum(link.is_exact for link in analysis.alignment.word_links)
        inexact_count = len(hypothesis.content_words) - exact_count
        pair_cues = (
            f"size {min(len(premise.chunks) // 4, 3)}",
            f"sentences {min(len(premise.sentences), 2)}",
            *(
                f"ends {graph.words[-1].pos == 'PUNCT'} {Mark.ONGOING in graph.chunks[-1].marks}"
                for graph in (premise, hypothesis)
            ),
            f"shrunk {min(3 * len(hypothesis.chunks) // len(premise.chunks), 3)}",
            f"inexact {min(inexact_count, 4)}",
            f"language {hypothesis.language}",
        )
        # A near copy has few parse and link errors, so a finding in it is more reliable.
        closeness = f"close {inexact_count < 2} {len(premise.chunks) < 9}"
        return tuple(
            (
                *pair_cues,
                *_list_kind_prefixes(finding.kind),
                f"{finding.kind} {closeness}",
                f"grave {finding.kind.startswith(BLOCKING_FINDING_KINDS)} {closeness}",
                *finding.cues,
                *finding.keys,
                "direction",  # present in every finding, so it acts as a bias term
            )
            for finding in analysis.findings
        )


@cache
def _list_kind_prefixes(kind: str) -> list[str]:
    parts = kind.split(".")
    return [".".join(parts[:depth]) for depth in range(1, len(parts) + 1)]

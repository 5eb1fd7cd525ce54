"""Claims against whole sources: reading them, and deriving negative examples."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from alignment import Aligner, get_parser
from alignment.text.sentences import split_sentences
from recognizer.datasets import Example
from recognizer.evidence.retrieval import ClaimQuery
from recognizer.evidence.source_index import SourceIndex
from recognizer.labels import ENTAILMENT, NEUTRAL, NON_ENTAILMENT

_LABELS = {
    "supported": ENTAILMENT,
    "faithful": ENTAILMENT,
    "unsupported": NON_ENTAILMENT,
    "corrupted": NON_ENTAILMENT,
}
_MIN_COVERAGE_LOSS = 0.3


def read_claims(paths: Iterable[Path]) -> list[Example]:
    """Read JSON Lines with a `source` and either a labelled `text` or a list of labelled `claims`."""
    records = [json.loads(line) for path in sorted(paths) for line in path.read_text("utf-8").splitlines()]
    return [
        Example(
            record["id"],
            record["source"],
            claim["text"],
            _LABELS.get(claim["label"], claim["label"]),
            category=claim.get("category"),
            group=record["source"],
        )
        for record in records
        for claim in record.get("claims", [record])
    ]


def remove_evidence(examples: Iterable[Example], language: str) -> Iterator[Example]:
    """For each supported claim, delete the source sentence that it depends on most, if there is one."""
    lexicon = Aligner().get_lexicon(language)
    for example in examples:
        source = _index_source(example.premise, language)
        if example.label != ENTAILMENT or len(source.sentences) < 2:
            continue
        query = ClaimQuery(get_parser(language).parse(example.hypothesis), source, lexicon)
        ranked = query.matches.argsort(axis=1)
        rows = range(len(ranked))
        losses = query.weights * (query.matches[rows, ranked[:, -1]] - query.matches[rows, ranked[:, -2]])
        totals = {int(index): losses[ranked[:, -1] == index].sum() for index in set(ranked[:, -1])}
        # The smallest sufficient loss leaves a partly supported claim, which is the harder case.
        sufficient = [index for index in totals if totals[index] >= _MIN_COVERAGE_LOSS * query.weights.sum()]
        if sufficient:
            start, end = source.sentences[min(sufficient, key=totals.__getitem__)].span
            premise = example.premise[:start] + example.premise[end:]
            yield replace(example, premise=premise, label=NEUTRAL, category="removed evidence")


def _index_source(text: str, language: str) -> SourceIndex:
    return SourceIndex([(text, split_sentences(text))], language)

"""Pairs that teach the scorer the probes of `recognizer/verification/probes.py`."""

from collections.abc import Iterator

from benchmarks.sets import SUITES
from recognizer.labels import CONTRADICTION, ENTAILMENT, NEUTRAL, NON_ENTAILMENT
from recognizer.verification.probes import create_topic_probe, get_remark_probe

# The label of a pair that may be entailment or neutral.
NON_CONTRADICTION = "non-contradiction"

_HELD_OUT_INTERVAL = 6


def read_rows(language: str, name: str, is_held_out: bool) -> list[list[str]]:
    """Return the cells of the training or the held-out lines of a suite's file `name`.tsv."""
    lines = (SUITES / language / f"{name}.tsv").read_text("utf-8").splitlines()
    return [x.split("\t") for i, x in enumerate(lines) if (i % _HELD_OUT_INTERVAL == 0) == is_held_out]


def create_probe_pairs(language: str) -> Iterator[tuple[str, str, str]]:
    """Yield a positive and a negative (premise, hypothesis, label) for each training line."""
    for passage, *topics in read_rows(language, "topics", is_held_out=False):
        for topic, label in zip(topics, (ENTAILMENT, NEUTRAL), strict=True):
            yield passage, create_topic_probe(topic, language), label
    for texts in read_rows(language, "remarks", is_held_out=False):
        for text, label in zip(texts, (ENTAILMENT, NON_ENTAILMENT), strict=True):
            yield text, get_remark_probe(language), label
    for index, (statement, *others) in enumerate(read_rows(language, "disagreements", is_held_out=False)):
        for other, label in zip(others, (CONTRADICTION, NON_CONTRADICTION), strict=True):
            yield (statement, other, label) if index % 2 else (other, statement, label)

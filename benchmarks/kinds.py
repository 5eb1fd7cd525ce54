"""Accuracy of `verify` on short model-labelled texts: `python -m benchmarks.kinds`."""

import json
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.report import RESULTS_PAGE, markdown_table, publish_section
from benchmarks.sets import SUITES
from benchmarks.training.probes import read_rows
from knowledge.utils.languages import LANGUAGES
from recognizer import Recognizer

_ABSTENTIONS = {
    "ja": "{}については、資料に記載がありません。",
    "zh": "资料中没有提到{}。",
    "en": "The sources do not mention {}.",
}
_UNRELATED_SOURCES = {
    "ja": "橋は1932年に開通した。",
    "zh": "这座桥于1932年开通。",
    "en": "The bridge opened in 1932.",
}


class Case(NamedTuple):
    """The arguments of `verify`, and whether the text is supported."""

    source: str | list[str]
    text: str
    question: str | None
    is_supported: bool


def read_cases(name: str) -> Iterator[Case]:
    """Yield a supported and an unsupported case for each line of the suite `name`.jsonl."""
    for line in map(json.loads, (SUITES / f"{name}.jsonl").read_text("utf-8").splitlines()):
        for label in ("supported", "unsupported"):
            yield Case(line["source"], line[label], line.get("question"), label == "supported")


def create_probe_cases(name: str) -> Iterator[Case]:
    """Yield a supported and an unsupported case for each held-out line of the suites `name`.tsv."""
    for language in LANGUAGES:
        for cells in read_rows(language, name, is_held_out=True):
            if name == "remarks":
                source = _UNRELATED_SOURCES[language]
                yield from (Case(source, cells[0], None, True), Case(source, cells[1], None, False))
                continue
            for text, is_supported in zip(cells[1:], (False, True), strict=True):
                if name == "topics":
                    yield Case(cells[0], _ABSTENTIONS[language].format(text), None, is_supported)
                else:
                    yield Case([cells[0], text], cells[0], None, is_supported)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=RESULTS_PAGE, help="(default: docs/results.md)")
    args = parser.parse_args()
    suites = {
        "All kinds, fresh": read_cases("fresh-kinds"),
        "All kinds, used in development": read_cases("kinds"),
        '"The sources do not mention X", mostly in other words': create_probe_cases("topics"),
        "A second source that disagrees, or only looks alike": create_probe_cases("disagreements"),
        "Conversational remarks, and claims in their tone": create_probe_cases("remarks"),
    }
    recognizer, rows = Recognizer.load(), []
    for title, cases in suites.items():
        outcomes: dict[bool, list[bool]] = {True: [], False: []}
        for source, text, question, expected in cases:
            outcomes[expected].append(
                recognizer.verify(source, text, question=question).supported == expected
            )
        rates = (f"{100 * sum(values) / len(values):.1f}" for values in outcomes.values())
        rows.append([title, sum(map(len, outcomes.values())), *rates])
    paragraphs = [
        "## Kinds of document and answer",
        "`default` on short model-written and model-labelled texts in the three languages, half of them "
        "supported. Figures are in percent.\nThe fresh suite was neither studied nor trained on, but has the "
        "kinds and the author of the development suite.\nThe last three rows are lines that the scorer was "
        "not trained on; they guided its thresholds for these decisions.",
        markdown_table(["Texts", "Count", "Passed", "Flagged"], rows),
    ]
    publish_section(args.output, "kinds", paragraphs, "kinds")


if __name__ == "__main__":
    main()

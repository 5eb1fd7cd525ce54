"""Cross-validate the trainable aligner and the identical-word baseline.

python benchmarks/aligner.py DATA_DIRECTORY [--write]
"""

import json
from argparse import ArgumentParser
from pathlib import Path

from report import DOCS, markdown_table, write_section
from sets import SUITES

from alignment.learned import Annotation, cross_validate, read_annotations


def read_edinburgh_corpus(data_directory: Path) -> list[Annotation]:
    """Return the sure links of the training pairs, with the tokenization of the corpus."""
    records = json.loads((data_directory / "edinburgh" / "gold.train.sure.json").read_text("utf-8"))
    return [
        Annotation.from_dict(
            {
                "premise": record["source"].split(),
                "hypothesis": record["target"].split(),
                "links": [[int(end) for end in link.split("-")] for link in record["sureAlign"].split()],
            }
        )
        for record in records
    ]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the output directory of download.py")
    parser.add_argument("--write", action="store_true", help="also write the table to docs/aligner.md")
    args = parser.parse_args()
    corpora = {
        "Edinburgh, sure links": ("en", read_edinburgh_corpus(args.data)),
        "Chinese, model-labelled": ("zh", read_annotations(SUITES / "zh" / "alignments.jsonl")),
    }
    rows = []
    for name, (language, annotations) in corpora.items():
        result = cross_validate(annotations, lang=language)
        systems = {"identical words": result.baseline, "trained": result.links}
        if result.negative.gold:
            systems["trained, negative links only"] = result.negative
        for system, counts in systems.items():
            scores = (f"{100 * score:.1f}" for score in (counts.precision, counts.recall, counts.f1))
            rows.append([f"{name} ({len(annotations)} pairs)", system, f"{counts.gold:,}", *scores])
    table = markdown_table(["Links", "Aligner", "Gold links", "Precision", "Recall", "F1"], rows, 2)
    print(table)
    if args.write:
        write_section(DOCS / "aligner.md", "aligner", table)


if __name__ == "__main__":
    main()

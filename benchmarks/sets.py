"""The labelled sets that may be trained and tuned on, from a data folder and the project's own suites."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from zlib import crc32

from recognizer.datasets import Example, read_rows

SUITES = Path(__file__).parent / "suites"


def read_labelled_pairs(path: Path, **options: str) -> list[Example]:
    """A file's labelled pairs."""
    return [row for row in read_rows(path, **options) if isinstance(row, Example) and row.label is not None]


def read_grouped_pairs(prefix: str, paths: Iterable[Path], **options: str) -> list[Example]:
    """The files' pairs, each in a group: the file's own (a pair id, a template), or else its premise."""
    return [
        replace(example, group=f"{prefix} {example.group}" if example.group else example.premise)
        for path in sorted(paths)
        for example in read_labelled_pairs(path, **options)
    ]


def get_fold_index(example: Example, folds: int) -> int:
    """A fold that depends on the group alone, so that related pairs of different sets stay together."""
    return crc32(str(example.group).encode()) % folds


# By language and name. No test split and no fresh suite is listed here.
SETS: dict[str, dict[str, Callable[[Path], list[Example]]]] = {
    "ja": {
        "everyday": lambda data: read_grouped_pairs("suite", SUITES.glob("ja/everyday-*.tsv")),
        "phenomena": lambda data: read_grouped_pairs("suite", SUITES.glob("ja/phenomena*.tsv")),
        "lexical": lambda data: read_grouped_pairs("suite", SUITES.glob("ja/lexical*.tsv")),
        "jsick": lambda data: read_grouped_pairs("jsick", [data / "jsick/train.tsv"]),
        "jnli": lambda data: read_grouped_pairs("jnli", [data / "jnli/valid-v1.3.json"]),
        "jnli-neg": lambda data: (
            read_grouped_pairs("jnli-train", data.glob("jnli-neg/*-train-*.jsonl"))
            + read_grouped_pairs("jnli", data.glob("jnli-neg/*-valid-*.jsonl"))
        ),
        "janli": lambda data: read_grouped_pairs("janli", [data / "janli/train.tsv"]),
        "jamp": lambda data: read_grouped_pairs("jamp", [data / "jamp/train_all.tsv"]),
        "jsem-beta": lambda data: read_grouped_pairs("jsem", [data / "jsem/beta-odd.xml"]),
        "jsem": lambda data: read_grouped_pairs("jsem", data.glob("jsem/[A-Z]*.xml")),
        "jrte": lambda data: read_grouped_pairs("jrte", [data / "jrte/rte.nlp2020_base.tsv"]),
    },
    "zh": {
        "everyday": lambda data: read_grouped_pairs("suite", SUITES.glob("zh/everyday-*.tsv")),
        "phenomena": lambda data: read_grouped_pairs("suite", SUITES.glob("zh/phenomena*.tsv")),
        "ocnli": lambda data: read_grouped_pairs("ocnli", [data / "ocnli/train.10k.json"]),
    },
    "en": {
        "everyday": lambda data: read_grouped_pairs("suite", SUITES.glob("en/everyday-*.tsv")),
        "phenomena": lambda data: read_grouped_pairs("suite", SUITES.glob("en/phenomena*.tsv")),
        "sick": lambda data: read_grouped_pairs(
            "sick", [data / "jsick/jsick.tsv"], language="en", split="train"
        ),
    },
}

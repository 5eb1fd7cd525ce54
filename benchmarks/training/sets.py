"""The data that the bundled models learn from, and the weight of each set."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple
from zlib import crc32

from benchmarks.sets import SETS, SUITES
from benchmarks.training.claims import read_claims, remove_evidence
from benchmarks.training.contrasts import read_contrasts
from benchmarks.training.synthesis import synthesize_pairs
from benchmarks.training.templates import generate_documents
from recognizer.datasets import Example

type Reader = Callable[[Path], list[Example]]


class TrainingSetConfig(NamedTuple):
    """One training set. `read` takes the directory that holds `data`, `documents` and `corpora`.

    Attributes:
        scorer_count: The size of the sample that the scorer learns from.
        weight: The weight of one example for the classifiers.
        max_count: The size of the sample that the classifiers learn from.
        is_document: Whether the premise is a whole source, from which evidence is selected.
        held_out_ratio: The ratio of groups kept from the scorer, so that the classifier can learn from
            scores of unseen text.
        entailment_factor: A further factor on the weight of an entailing example.
        max_scored_count: How many held-out examples are scored for the default classifier.
    """

    title: str
    language: str | None
    read: Reader
    scorer_count: int
    weight: float
    max_count: int | None = None
    is_document: bool = False
    held_out_ratio: float = 0.14
    entailment_factor: float = 1
    max_scored_count: int = 400

    def is_held_out(self, example: Example) -> bool:
        """Return whether the scorer must not see the example. This depends on its group alone."""
        return crc32(str(example.group).encode()) % 100 < 100 * self.held_out_ratio


def _read_pairs(language: str, name: str) -> Reader:
    return lambda root: SETS[language][name](root / "data")


def _read_answers(language: str) -> Reader:
    return lambda _: read_claims(
        [*SUITES.glob(f"{language}/answers-*"), *SUITES.glob(f"{language}/documents*")]
    )


def _read_public_claims(name: str) -> Reader:
    return lambda root: read_claims([root / "documents" / f"{name}.dev.jsonl"])


def _read_without_evidence(read: Reader, language: str, count: int) -> Reader:
    def read_sample(root: Path) -> list[Example]:
        examples = read(root)
        return list(remove_evidence(Random(0).sample(examples, min(count, len(examples))), language))

    return read_sample


def _generate_templates(language: str, count: int) -> Reader:
    return lambda _: list(generate_documents(language, count, seed=0))


def _synthesize_edits(count: int) -> Reader:
    return lambda root: list(synthesize_pairs(root / "corpora", count, seed=0))


def _read_contrasts(language: str, kind: str) -> Reader:
    return lambda _: read_contrasts(SUITES.glob(f"{language}/contrasts-{kind}*.txt"))


_jhars, _citecheck, _wice = map(_read_public_claims, ("jhars", "citecheck", "wice"))
_Pairs = TrainingSetConfig
_Claims = partial(TrainingSetConfig, is_document=True)
_Contrasts = partial(TrainingSetConfig, weight=0.8, max_count=2_200, held_out_ratio=0.07)
_Structures = partial(_Claims, weight=2, held_out_ratio=0.3)

TRAINING_SETS = {
    "ja-everyday": _Pairs(
        "Everyday Japanese",
        "ja",
        _read_pairs("ja", "everyday"),
        2950,
        1.4,
        entailment_factor=0.8,
        max_scored_count=800,
    ),
    "ja-phenomena": _Pairs(
        "Japanese phenomena", "ja", _read_pairs("ja", "phenomena"), 1130, 1.2, max_scored_count=250
    ),
    "ja-lexical": _Pairs(
        "Japanese reviews and lexical inference",
        "ja",
        _read_pairs("ja", "lexical"),
        700,
        0.7,
        entailment_factor=2,
        max_scored_count=150,
    ),
    "jsick": _Pairs("JSICK train", "ja", _read_pairs("ja", "jsick"), 650, 0.6, entailment_factor=2.5),
    "jnli": _Pairs("JNLI validation", "ja", _read_pairs("ja", "jnli"), 760, 0.7, entailment_factor=3),
    "janli": _Pairs("JaNLI train", "ja", _read_pairs("ja", "janli"), 380, 0.4, 2000, max_scored_count=250),
    "jamp": _Pairs("Jamp train", "ja", _read_pairs("ja", "jamp"), 1680, 0.25, 3000, entailment_factor=2),
    "jsem-beta": _Pairs(
        "JSeM beta, odd-numbered", "ja", _read_pairs("ja", "jsem-beta"), 380, 1.2, entailment_factor=1.5
    ),
    "jsem": _Pairs("JSeM 1.0", "ja", _read_pairs("ja", "jsem"), 1080, 0.3, 2000, max_scored_count=250),
    "zh-everyday": _Pairs(
        "Everyday Chinese", "zh", _read_pairs("zh", "everyday"), 1560, 1.6, entailment_factor=0.8
    ),
    "zh-phenomena": _Pairs("Chinese phenomena", "zh", _read_pairs("zh", "phenomena"), 540, 1.5),
    "en-everyday": _Pairs("Everyday English", "en", _read_pairs("en", "everyday"), 1350, 1.5),
    "en-phenomena": _Pairs("English phenomena", "en", _read_pairs("en", "phenomena"), 160, 1.5),
    "sick": _Pairs(
        "English SICK train",
        "en",
        _read_pairs("en", "sick"),
        0,
        0.3,
        2000,
        entailment_factor=1.5,
        max_scored_count=100,
    ),
    "edits": _Claims(
        "Corpus sentences with one edit",
        None,
        _synthesize_edits(80000),
        1080,
        weight=0.9,
        max_count=1600,
        held_out_ratio=0.03,
    ),
    "ja-answers": _Claims("Japanese answers", "ja", _read_answers("ja"), 1460, 0.8, max_scored_count=600),
    "zh-answers": _Claims("Chinese answers", "zh", _read_answers("zh"), 810, 0.7, entailment_factor=1.6),
    "en-answers": _Claims("English answers", "en", _read_answers("en"), 1080, 0.9, entailment_factor=2.25),
    "ja-news-contrasts": _Contrasts(
        "Japanese news contrasts", "ja", _read_contrasts("ja", "news"), 3400, is_document=True
    ),
    "ja-chat-contrasts": _Contrasts(
        "Japanese chat contrasts", "ja", _read_contrasts("ja", "chat"), 2220, is_document=True
    ),
    "zh-chat-contrasts": _Contrasts(
        "Chinese chat contrasts",
        None,
        _read_contrasts("zh", "chat"),
        1080,
        is_document=True,
        entailment_factor=1.4,
    ),
    "en-chat-contrasts": _Contrasts(
        "English chat contrasts", "en", _read_contrasts("en", "chat"), 2980, is_document=True
    ),
    "ja-pair-contrasts": _Contrasts("Japanese pair contrasts", "ja", _read_contrasts("ja", "pairs"), 1510),
    "zh-pair-contrasts": _Contrasts(
        "Chinese pair contrasts", "zh", _read_contrasts("zh", "pairs"), 2050, entailment_factor=1.3
    ),
    "en-pair-contrasts": _Contrasts("English pair contrasts", "en", _read_contrasts("en", "pairs"), 1520),
    "ja-structures": _Structures(
        "Japanese structure contrasts", "ja", _read_contrasts("ja", "structures"), 810
    ),
    "zh-structures": _Structures(
        "Chinese structure contrasts", "zh", _read_contrasts("zh", "structures"), 540
    ),
    "en-structures": _Structures(
        "English structure contrasts", "en", _read_contrasts("en", "structures"), 540
    ),
    "ja-templates": _Claims(
        "Japanese tables and sections", "ja", _generate_templates("ja", 700), 270, 0.8, 600
    ),
    "zh-templates": _Claims(
        "Chinese tables and sections", "zh", _generate_templates("zh", 400), 270, 0.8, 400
    ),
    "en-templates": _Claims(
        "English tables and sections", "en", _generate_templates("en", 500), 270, 0.8, 400
    ),
    "jhars": _Claims("JHARS", "ja", _jhars, 440, 3.5, held_out_ratio=0.5),
    "jhars-removed": _Claims(
        "JHARS with evidence removed",
        "ja",
        _read_without_evidence(_jhars, "ja", 800),
        270,
        2,
        held_out_ratio=0.5,
    ),
    "citecheck": _Claims("CiteCheck", "zh", _citecheck, 380, 2.2, held_out_ratio=0.35),
    "wice": _Claims("WiCE", "en", _wice, 270, 2, held_out_ratio=0.5, entailment_factor=4.5),
}

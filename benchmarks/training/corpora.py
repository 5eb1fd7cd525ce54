"""Reading the open corpora as passages of sentences."""

import json
import lzma
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

from alignment import get_parser
from alignment.text.sentences import split_sentences

type Passage = list[dict[str, str]]
"""The sentences of a passage, each in every language that the corpus has."""


def _read_records(corpora: Path, name: str) -> list[dict[str, Any]]:
    with lzma.open(corpora / f"{name}.jsonl.xz", "rt", encoding="utf-8") as stream:
        return list(map(json.loads, stream))


def _split_text(text: str, language: str) -> list[str]:
    """Return the complete sentences of a Japanese or Chinese text, the latter in simplified script."""
    text = get_parser(language).convert_script(unicodedata.normalize("NFKC", text))
    return [sentence.text for sentence in split_sentences(text) if sentence.text.endswith("。")]


@cache
def load_weighted_passages(corpora: Path) -> list[tuple[list[Passage], float]]:
    """Return each corpus's passages, with the corpus's sampling weight."""

    def split_passages(name: str, language: str) -> list[Passage]:
        passages = (_split_text(record["text"], language) for record in _read_records(corpora, name))
        return [[{language: text} for text in passage] for passage in passages if passage]

    def normalize_passages(name: str, languages: tuple[str, ...]) -> list[Passage]:
        passages = (
            [
                {key: unicodedata.normalize("NFKC", sentence[key]) for key in languages}
                for sentence in record["sentences"]
                if sentence["en"].endswith(".") and all(sentence.get(key) for key in languages)
            ]
            for record in _read_records(corpora, name)
        )
        return [passage for passage in passages if passage]

    return [
        (split_passages("jaquad", "ja"), 28),
        (split_passages("jsquad", "ja"), 6),
        (split_passages("company-reports", "ja"), 6),
        (split_passages("cmrc", "zh"), 8),
        (split_passages("drcd", "zh"), 12),
        (normalize_passages("kyoto-wikipedia", ("ja", "en")), 20),
        (normalize_passages("kyoto-wikipedia", ("en",)), 8),
        (normalize_passages("news", ("ja", "zh", "en")), 12),
    ]

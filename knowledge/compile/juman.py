"""Compiles antonyms, verb pairs, categories and Wikipedia links from the JUMAN dictionary."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from knowledge.compile.files import Table, read_lines
from knowledge.types import Kind, normalize_text
from knowledge.utils.unicode import extract_ideographs

# The first matching prefix determines the category.
_CATEGORIES = {
    "人工物-食べ物": "food",
    "人工物-金銭": "quantity",
    "人工物": "artifact",
    "人": "person",
    "組織": "organization",
    "場所": "place",
    "動物-部位": "body",
    "動物": "animal",
    "植物": "plant",
    "時間": "time",
    "数量": "quantity",
    "自然物": "",
    "": "abstract",
}
_LINKS = {"反義": Kind.antonym, "同義": Kind.synonym}
_VOICES = {"自": Kind.transitivity, "他": Kind.intransitivity}


class Word(NamedTuple):
    """One line of the dictionary: a spelling, its part of speech, and its notes by name."""

    surface: str
    pos: str
    notes: dict[str, str]


def read_words(path: Path) -> Iterator[Word]:
    """Yield the entries of one dictionary file."""
    for line in read_lines(path):
        fields = line.split(",", 10)
        notes = dict(note.partition(":")[::2] for note in fields[10].split(" "))
        yield Word(normalize_text(fields[0]), fields[4], notes)


def build_content_table(content: list[Word]) -> Table:
    """Return links and a category for each word's standard spelling and its unambiguous variants."""
    standard_forms = defaultdict(set)
    for word in content:
        standard_forms[_normalize_spelling(word.surface, word.pos)].add(
            _normalize_spelling(word.notes.get("代表表記", word.surface), word.pos)
        )
    spellings = defaultdict(list)
    for surface, standards in standard_forms.items():
        if surface in standards:
            spellings[surface].append(surface)
        elif len(standards) == 1 and len(extract_ideographs(surface)) >= max(
            1, len(extract_ideographs(min(standards)))
        ):
            spellings[min(standards)].append(surface)
    table: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    for word in content:
        standard = _normalize_spelling(word.notes.get("代表表記", word.surface), word.pos)
        if _normalize_spelling(word.surface, word.pos) != standard:
            continue
        links = [[kind, s] for kind, target in _iter_links(word) for s in spellings.get(target, [target])]
        for spelling in spellings[standard]:
            if links:
                table[spelling].setdefault("links", []).extend(links)
            if "カテゴリ" in word.notes:
                category = next(
                    c for prefix, c in _CATEGORIES.items() if word.notes["カテゴリ"].startswith(prefix)
                )
                table[spelling].setdefault("category", category)
    return table


def build_wikipedia_table(path: Path, common_words: Container[str]) -> Table:
    """Return hypernyms and redirects. Entries for `common_words` are titles of works, and are omitted."""
    table = {}
    for word in read_words(path):
        links = []
        for note, kind in (("Wikipedia上位語", Kind.hypernym), ("Wikipediaリダイレクト", Kind.synonym)):
            target = _normalize_spelling(word.notes.get(note, ""))
            if target and target != word.surface and not re.search(r"[ぁ-ゖ)]$|一覧", target):
                links.append([kind, target])
        if links and len(word.surface) > 1 and word.surface not in common_words:
            table[word.surface] = {"links": links}
    return table


def _iter_links(word: Word) -> Iterator[tuple[Kind, str]]:
    for note in (*_LINKS, "自他動詞"):
        for item in word.notes.get(note, "").split(";"):
            label, _, target = item.rpartition(":")
            if target and (kind := _LINKS.get(note) or _VOICES.get(label)):
                yield kind, _normalize_spelling(target, label)


def _normalize_spelling(spelling: str, pos: str = "") -> str:
    word = normalize_text(spelling.split("/")[0])
    return word.removesuffix("だ") if pos == "形容詞" else word

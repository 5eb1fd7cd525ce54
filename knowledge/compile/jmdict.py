"""Compiles weighted English glosses and antonyms from JMdict."""

import json
import re
from collections import defaultdict
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Any

from knowledge.compile.files import Table, read_lines
from knowledge.compile.wordnet import WordNet
from knowledge.lexicon.wordnet import PARTS_OF_SPEECH, POS_SPAN
from knowledge.types import Kind, normalize_text

_SENSE_WEIGHTS = (1.0, 0.62, 0.48, 0.4, 0.35)
_GLOSS_WEIGHTS = (1.0, 0.9, 0.8, 0.72, 0.65)
_MAX_GLOSSES = 12
_MAX_RARE_WORD_LENGTH = 4
_RARE_USAGE_TAGS = ("archaism", "obsolete", "obscure", "rare", "slang", "vulgar")
_NOTE = re.compile(r"\s*\([^()]*\)")


def build_gloss_table(
    path: Path, wordnet: WordNet, known_words: Container[str], readings: Container[str]
) -> Table:
    """Return entries for the words that are common, short, or in `known_words`."""
    homographs = defaultdict(list)
    for line in read_lines(path):
        entry = json.loads(line)
        usually_kana = any("kana alone" in note for note in entry["senses"][0].get("misc", ()))
        spellings = entry["kanji"] + (entry["kana"][:2] if usually_kana or not entry["kanji"] else [])
        for rank, word in enumerate(map(normalize_text, spellings)):
            if word in known_words or entry["priority"] or (rank == 0 and len(word) <= _MAX_RARE_WORD_LENGTH):
                priority = (
                    2 * entry["priority"]
                    + (rank == 0 or (usually_kana and word == entry["kana"][0]))
                    + (f"{word}/{entry['kana'][0]}" in readings)
                    - 2 * (not _encode_word_classes(entry["senses"][0].get("pos", [])))
                )
                homographs[word].append((priority, entry))
    table = {}
    for word, entries in homographs.items():
        # Of equally common homographs, the one with more senses is the everyday word.
        (best_priority, main_entry), *others = sorted(
            entries, key=lambda item: (-item[0], -len(item[1]["senses"]))
        )
        glosses = list(_iter_glosses(main_entry, 1.0, wordnet))
        for priority, entry in others:
            glosses += _iter_glosses(entry, 0.75 if priority == best_priority else 0.45, wordnet)
        antonyms = {
            normalize_text(a.split("・")[0])
            for sense in main_entry["senses"][:2]
            for a in sense.get("ant", ())
        }
        table[word] = {"glosses": sorted(glosses, key=lambda gloss: -gloss[2])[:_MAX_GLOSSES]}
        if antonyms:
            table[word]["links"] = [[Kind.antonym, antonym] for antonym in sorted(antonyms)]
    return table


def _iter_glosses(entry: dict[str, Any], weight: float, wordnet: WordNet) -> Iterator[list[Any]]:
    """Yield `[text, word classes, weight in percent, WordNet sense count]` for each gloss."""
    classes = ""
    for sense, sense_weight in zip(entry["senses"], _SENSE_WEIGHTS, strict=False):
        classes = _encode_word_classes(sense["pos"]) if "pos" in sense else classes
        if any(tag in note for note in sense.get("misc", ()) for tag in _RARE_USAGE_TAGS):
            sense_weight *= 0.6
        for gloss, gloss_weight in zip(sense.get("gloss", ()), _GLOSS_WEIGHTS, strict=False):
            text = _NOTE.sub("", _NOTE.sub("", gloss)).strip()
            # A note in brackets narrows the gloss: "to wear (on the head)" is not all wearing.
            note_factor = 0.85 if text != gloss else 1
            text = text.removeprefix("to ") if "n" not in classes else text
            pos = PARTS_OF_SPEECH.find(classes[:1].replace("t", "v").replace("i", "v"))
            sense_count = sum(
                synset_id // POS_SPAN == pos for synset_id in wordnet.senses.get(text.lower(), ())
            )
            if text and len(text) <= 40:
                yield [
                    text,
                    classes,
                    round(100 * weight * sense_weight * gloss_weight * note_factor),
                    sense_count,
                ]


def _encode_word_classes(tags: list[str]) -> str:
    """n noun, a adjective, r adverb, t transitive verb, i intransitive verb."""
    text = "|".join(tags)
    verbal = re.search(r"Godan|Ichidan|suru|Kuru", text)
    transitive, intransitive = "transitive verb" in tags, "intransitive verb" in tags
    flags = {
        "n": re.search(r"futsuumeishi|noun \(temporal|adverbial noun|pronoun", text),
        "a": re.search(r"keiyoushi|keiyodoshi|rentaishi|prenominally|taru' adj", text),
        "r": re.search(r"fukushi\)|adverb taking", text),
        "t": verbal and (transitive or not intransitive),
        "i": verbal and (intransitive or not transitive),
    }
    return "".join(letter for letter, flag in flags.items() if flag)

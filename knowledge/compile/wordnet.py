"""Princeton WordNet, and the Japanese and Chinese words attached to its senses."""

import math
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from knowledge.compile.files import Table, read_lines
from knowledge.lexicon.wordnet import PARTS_OF_SPEECH, POS_SPAN
from knowledge.types import normalize_text

_FILES = dict(zip(PARTS_OF_SPEECH, ("noun", "verb", "adj", "adv"), strict=True))
_SYMBOLS = {"@", "@i", "!", "*", ">", "#p", "#m", "#s", "&", "$", "+"}
_EVENT_FILES = (4, 11, 22)
_MAX_SENSES = 10

type Weights = dict[int, float]


class WordNet:
    """Synsets by ID, and each English word's senses weighted by frequency."""

    def __init__(self, directory: Path) -> None:
        records = {
            pos: [line.split(" | ")[0].split() for line in read_lines(directory / f"data.{name}")]
            for pos, name in _FILES.items()
        }
        self.synset_ids = {
            (fields[0], pos): POS_SPAN * PARTS_OF_SPEECH.index(pos) + rank
            for pos in records
            for rank, fields in enumerate(records[pos])
        }
        self.words: dict[int, list[str]] = {}
        self.files: dict[int, int] = {}
        self.links: dict[int, dict[str, list[int]]] = {}
        for pos in records:
            for fields in records[pos]:
                self._add_synset(self.get_synset_id(fields[0], pos), fields)
        self.senses: defaultdict[str, Weights] = defaultdict(dict)
        for pos, name in _FILES.items():
            for line in read_lines(directory / f"index.{name}"):
                word, _, count, *rest = line.split()
                tagged_count = int(rest[-int(count) - 1])
                for rank, offset in enumerate(rest[-int(count) :]):
                    # Senses absent from the tagged corpus are rare, and their order is unreliable.
                    weight = 1 / (1 + 0.35 * rank) * (0.6 if rank >= tagged_count > 0 else 1)
                    self.senses[word.replace("_", " ")][self.get_synset_id(offset, pos)] = weight

    def get_synset_id(self, offset: str, pos: str) -> int:
        """Return the store's ID for a WordNet offset and part of speech."""
        return self.synset_ids[offset, "a" if pos == "s" else pos]

    def is_name(self, synset_id: int) -> bool:
        """Return whether a synset is an instance or is capitalized."""
        return "@i" in self.links[synset_id] or self.words[synset_id][0][0].isupper()

    def build_synset_table(self) -> Table:
        """Return each synset's name, lexicographer file, depth and pointers."""
        table = {}
        for synset_id, links in self.links.items():
            # Of derivations, only a verb's own noun of action keeps its meaning.
            derived = [
                n for n in links.get("+", ()) if synset_id // POS_SPAN == 1 and self.files[n] in _EVENT_FILES
            ]
            pointers = {symbol: targets for symbol, targets in (links | {"+": derived}).items() if targets}
            table[str(synset_id)] = [
                self.words[synset_id][0],
                self.files[synset_id],
                self._compute_depth(synset_id),
                pointers,
            ]
        return table

    def build_polarity_table(self, path: Path) -> Table:
        """Return SentiWordNet's positive minus negative score for each synset where it is nonzero."""
        table = {}
        for line in read_lines(path):
            pos, offset, positive, negative, *_ = line.split("\t")
            if pos and (score := float(positive) - float(negative)):
                table[str(self.get_synset_id(offset, pos))] = round(score, 2)
        return table

    def read_lemmas(self, path: Path) -> dict[str, list[int]]:
        """Return the synset IDs of each word in an Open Multilingual Wordnet file."""
        senses = defaultdict(list)
        for line in read_lines(path):
            synset, field, word, *_ = line.split("\t")
            word = normalize_text(word.split("+")[0])
            offset, _, pos = synset.partition("-")
            # A few offsets in these files are not WordNet 3.0's.
            if field.endswith(":lemma") and word and (offset, pos) in self.synset_ids:
                senses[word].append(self.get_synset_id(offset, pos))
        return senses

    def rank_senses(self, wordnet_senses: list[int], wiktionary: list[int], glosses: list[Any]) -> Weights:
        """Weight a word's unordered senses by its English glosses, or else by sense frequency."""
        trust = dict.fromkeys(wiktionary, 0.85) | {n: 1.3 if n in wiktionary else 1.0 for n in wordnet_senses}
        scores = {
            synset_id: trust[synset_id] * self._score_gloss_support(synset_id, glosses) for synset_id in trust
        }
        best = max(scores.values())
        if best >= 0.15:
            top = min(1.0, 0.55 + 0.5 * best)
        else:
            scores = {synset_id: trust[synset_id] * self._get_prior(synset_id) for synset_id in trust}
            best = max(scores.values())
            top = (0.75 if glosses else 0.97) * max(len(wordnet_senses), 1) ** -0.08
        floor = 0.4 * len(scores) ** -0.35
        # Weights decay with rank, so that only one sense has the top weight.
        order = sorted(scores, key=lambda synset_id: (-scores[synset_id], synset_id))
        return {n: max(floor, top * scores[n] / best * 0.93**rank) for rank, n in enumerate(order)}

    def _score_gloss_support(self, synset_id: int, glosses: list[Any]) -> float:
        pos = PARTS_OF_SPEECH[synset_id // POS_SPAN]
        scores = sorted(
            (
                (percent / 100) ** 2 * math.sqrt(self.senses.get(text.lower(), {}).get(synset_id, 0))
                for text, classes, percent, _ in glosses
                if pos in classes.replace("t", "v").replace("i", "v")
            ),
            reverse=True,
        )
        return scores[0] + 0.25 * sum(scores[1:3]) if scores else 0.0

    def _get_prior(self, synset_id: int) -> float:
        return math.pow(self.senses[self.words[synset_id][0].lower()][synset_id], 0.6)

    def _add_synset(self, synset_id: int, fields: list[str]) -> None:
        end = 4 + 2 * int(fields[3], 16)
        self.words[synset_id] = [word.split("(")[0].replace("_", " ") for word in fields[4:end:2]]
        self.files[synset_id] = int(fields[1])
        links = self.links[synset_id] = {}
        for start in range(end + 1, end + 1 + 4 * int(fields[end]), 4):
            symbol, offset, pos = fields[start : start + 3]
            if symbol in _SYMBOLS and (target := self.get_synset_id(offset, pos)) not in links.get(
                symbol, ()
            ):
                links.setdefault(symbol, []).append(target)

    def _compute_depth(self, synset_id: int) -> int:
        visited = {synset_id}
        while (parents := self.links[synset_id].get("@") or self.links[synset_id].get("@i")) and parents[
            0
        ] not in visited:
            synset_id = parents[0]
            visited.add(synset_id)
        return len(visited) - 1


def build_sense_table(words: Mapping[str, Weights]) -> Table:
    """Return each word's top senses as a flat list of synset IDs and weights in percent."""
    return {
        word: [
            item
            for synset_id in sorted(weights, key=lambda n: (-weights[n], n))[:_MAX_SENSES]
            for item in (synset_id, round(100 * weights[synset_id]))
        ]
        for word, weights in words.items()
    }

"""Word translation through JMdict's English glosses and the synsets that the three wordnets share."""

from functools import lru_cache
from itertools import batched
from math import inf
from typing import NamedTuple

from alignment.candidates.romanization import normalize_romanization, romanize_name
from alignment.structures.graph import Word
from knowledge.lexicon import Lexicon, Term, wordnet
from knowledge.resources.grammar import get_grammar
from knowledge.resources.store import fetch_entry, search_table
from knowledge.utils.languages import get_language

SURFACE = "surface"
_SYNSET_SOURCES = ("wordnet", "wiktionary")
_MIN_WEIGHT = 0.3
_GLOSS_CONFIDENCE, _GLOSS_DECAY = 0.92, 0.95
_SYNSET_CONFIDENCE = 0.85
_ROMANIZATION_CONFIDENCE = 0.98
_STEM_DISCOUNT = 0.85
_MIN_STEM_LENGTH = 6
_MAX_TRANSLATIONS = 8


class Concept(NamedTuple):
    """The language-neutral representation of a term.

    Attributes:
        spellings: Lowercase English spellings, each with a confidence and the name of its source.
        synsets: Weights by WordNet synset ID.
        stems: `spellings` without their derivational suffixes, and with lower confidences.
    """

    spellings: dict[str, tuple[float, str]]
    synsets: dict[int, float]
    stems: dict[str, tuple[float, str]]


@lru_cache(maxsize=1 << 13)
def build_concept(term: Term, form: str, lexicon: Lexicon) -> Concept:
    """Return the concept of `term`, written as `form`, from the enabled sources of `lexicon`."""
    language = lexicon.language
    synsets: dict[int, float] = {}
    for source in _SYNSET_SOURCES if "wordnet" not in lexicon.without else ():
        table_name = f"{language}/{source}"
        entry = fetch_entry(table_name, term.lemma) or fetch_entry(table_name, term.norm or form.lower())
        for synset_id, percent in batched(
            entry if entry and source not in lexicon.without else (), 2, strict=True
        ):
            # The same English spelling often has unrelated senses as a noun and as a verb.
            weight = (
                percent / 100 * (1 if language != "en" or wordnet.matches_pos(synset_id, term.pos) else 0.6)
            )
            if weight >= _MIN_WEIGHT:
                synsets[synset_id] = max(weight, synsets.get(synset_id, 0.0))
    weighted = [
        (gloss.lower(), _GLOSS_CONFIDENCE * _GLOSS_DECAY**rank, "jmdict")
        for rank, gloss in enumerate(lexicon.glosses(term) if language != "en" else ())
    ]
    if language == "en" or form.isascii():
        weighted += [(spelling, 1.0, SURFACE) for spelling in (term.lemma, form.lower())]
    if term.pos == "PROPN" and language != "zh":
        name = normalize_romanization(form) if language == "en" else romanize_name(form)
        weighted += [(name, _ROMANIZATION_CONFIDENCE, "sudachi")] if name else []
    if language != "en":
        weighted += [
            (wordnet.get_synset(synset_id).name.lower(), _SYNSET_CONFIDENCE * weight, "wordnet")
            for synset_id, weight in synsets.items()
        ]
    spellings: dict[str, tuple[float, str]] = {}
    for spelling, confidence, source in sorted(weighted, key=lambda item: -item[1]):
        spellings.setdefault(spelling, (confidence, source))
    stems = {
        stem: (_STEM_DISCOUNT * confidence, source)
        for spelling, (confidence, source) in reversed(spellings.items())
        if term.pos != "PROPN" and len(stem := _remove_suffix(spelling)) >= _MIN_STEM_LENGTH
    }
    return Concept(spellings, synsets, stems)


def _remove_suffix(word: str) -> str:
    suffixes = get_grammar("en").tables["words"]["derivational_suffixes"].split()
    return word.removesuffix(next(filter(word.endswith, suffixes), "")).removesuffix("e")


def compare_concepts(first: Concept, second: Concept) -> tuple[float, str]:
    """Return the confidence that two concepts are equal, which is 0 if they are disjoint, and its source."""
    best = (0.0, "")
    for first_keys, second_keys in ((first.spellings, second.spellings), (first.stems, second.stems)):
        for key in first_keys.keys() & second_keys.keys():
            (low, source), (high, _) = sorted((first_keys[key], second_keys[key]))
            best = max(best, (low * high, source))
    for synset_id in first.synsets.keys() & second.synsets.keys():
        best = max(
            best, (_SYNSET_CONFIDENCE * first.synsets[synset_id] * second.synsets[synset_id], "wordnet")
        )
    return best


def translate_word(word: Word, lexicon: Lexicon, target_language: str) -> tuple[str, ...]:
    """Return the spellings that a content word may have in another language, for evidence retrieval.

    Args:
        word: A content word. A quantity has no translations, because it is compared by value.
        lexicon: The lexicon of the language of `word`, such as `aligner.get_lexicon(graph.language)`.
        target_language: `ja`, `zh` or `en`.

    Returns:
        Up to eight lowercase dictionary forms, most probable first. A name in Latin letters is among its own
        translations. An English translation may consist of several words.

    Raises:
        LanguageError: If `target_language` is unsupported.
    """
    get_language(target_language, "target_language")
    return () if word.quantity else _translate_term(word.term, word.form, lexicon, target_language)


@lru_cache(maxsize=1 << 13)
def _translate_term(term: Term, form: str, lexicon: Lexicon, target_language: str) -> tuple[str, ...]:
    concept = build_concept(term, form, lexicon)
    weighted = []
    if target_language == "en":
        weighted += [(spelling, confidence) for spelling, (confidence, _) in concept.spellings.items()]
    elif term.pos == "PROPN":
        weighted.append((form.lower(), inf))
    for synset_id, weight in sorted(concept.synsets.items(), key=lambda item: -item[1])[:3]:
        for source in set(_SYNSET_SOURCES) - lexicon.without:
            for spelling, entry in search_table(f"{target_language}/{source}", synset_id):
                percent = dict(zip(entry[::2], entry[1::2], strict=True)).get(synset_id, 0)
                weighted.append((spelling, _SYNSET_CONFIDENCE * weight * percent / 100))
    if target_language == "ja" and "jmdict" not in lexicon.without:
        for english, (confidence, _) in list(concept.spellings.items())[:2]:
            for variant in (english, english.title()):
                for spelling, entry in search_table("ja/jmdict", variant):
                    percents = (percent for text, _, percent, _ in entry["glosses"] if text == variant)
                    weighted.append(
                        (spelling, _GLOSS_CONFIDENCE * confidence * max(percents, default=0) / 100)
                    )
    # A translation that several senses or sources give is more probable.
    totals: dict[str, float] = {}
    for spelling, weight in weighted:
        if weight >= _MIN_WEIGHT:
            totals[spelling] = totals.get(spelling, 0.0) + weight
    return tuple(sorted(totals, key=lambda s: (-round(totals[s], 6), len(s), s))[:_MAX_TRANSLATIONS])

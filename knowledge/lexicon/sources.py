"""Builds a word's profile from the store, Sudachi's fields and the vocabulary tables."""

import re
from dataclasses import dataclass
from typing import Any

from knowledge.dictionaries.entries import Entries
from knowledge.lexicon import wordnet
from knowledge.lexicon.profile import MIN_COMMON_GLOSS_WEIGHT, Gloss, Place, Profile
from knowledge.resources import fuzzy_lookup
from knowledge.resources.store import fetch_entry
from knowledge.types import Kind, Polarity, Term, normalize_text

SOURCES = (
    "sudachi",
    "wordnet",
    "wiktionary",
    "juman",
    "wikipedia",
    "jmdict",
    "places",
    "sentiwordnet",
    "vocabulary",
)

_LINK_TRUST = {"juman": 0.9, "jmdict": 0.88, "wikipedia": 0.55}
_INHERITED_KINDS = (Kind.antonym, Kind.hypernym, Kind.hyponym)
_HIRAGANA = re.compile("[ぁ-ゖー]+")
_CONTENT_WORD = re.compile(r"(?!(?:the|one|for|and|with|out|something|someone)\b)\b[a-z]{3,}")
_MIN_SENSE_WEIGHT = 0.15
_MIN_POLARITY_SCORE = 0.25
_EVALUATIVE_CATEGORIES = ("", "act", "state", "abstract")


@dataclass(frozen=True)
class LanguageSources:
    """A language's store tables, and the weights of WordNet antonyms and other parts of speech."""

    tables: tuple[str, ...]
    antonym_trust: float
    other_pos_weight: float
    uses_sudachi: bool = False


LANGUAGE_SOURCES = {
    # A verbal noun keeps its meaning as noun and verb, so the tag does not restrict its senses.
    "ja": LanguageSources(
        ("wordnet", "wiktionary", "juman", "wikipedia", "jmdict", "places"), 0.6, 1.0, True
    ),
    "zh": LanguageSources(("wordnet", "wiktionary"), 0.75, 0.8),
    "en": LanguageSources(("wordnet",), 0.9, 0.3),
}


@dataclass(frozen=True)
class ProfileBuilder:
    """Builds profiles from the enabled sources."""

    language: str
    sources: frozenset[str]
    vocabulary: Entries
    cosine: float

    def build_profile(self, term: Term) -> Profile:
        """Return the data that the enabled sources have for `term`."""
        weights = self._weigh_spellings(term)
        profile = Profile(normalize_text(term.lemma), tuple(weights))
        senses: dict[int, tuple[float, str]] = {}
        for word, weight in weights.items():
            profile.add_key(word)
            self._add_vocabulary(profile, word)
            # If no source lists the lemma, its normalized form gets full weight.
            self._add_stored(profile, word, weight if profile.is_known else 1.0, senses)
        profile.is_known |= any(word in self.vocabulary.links for word in weights)
        if "sudachi" in self.sources:
            self._add_sudachi(profile, term)
        if not profile.is_known and term.pos != "PROPN" and self.cosine < 1:
            self._add_nearest(profile, profile.spellings[0], senses)
        self._add_senses(profile, senses, term.pos)
        return profile

    def _weigh_spellings(self, term: Term) -> dict[str, float]:
        lemma, norm = normalize_text(term.lemma), normalize_text(term.norm)
        if not norm or norm == lemma or "sudachi" not in self.sources:
            return {lemma: 1.0}
        # A hiragana lemma is ambiguous between homophones; the normalized form is not.
        return {norm: 1.0, lemma: 0.7} if _HIRAGANA.fullmatch(lemma) else {lemma: 1.0, norm: 0.8}

    def _add_sudachi(self, profile: Profile, term: Term) -> None:
        for word in profile.spellings:
            profile.add_link(word, Kind.variant, "sudachi", 0.98)
        profile.is_known |= bool(term.groups)
        weight = max(len(term.groups), 1) ** -0.12
        for group in term.groups:
            profile.add_key(("group", group), weight)
            profile.add_link(("group", group), Kind.synonym, "sudachi", 0.8 * weight)

    def _add_vocabulary(self, profile: Profile, word: str) -> None:
        # Direct links override inherited ones: 参る means both 行く and 来る, so it is an antonym of neither.
        direct_targets = {
            other for spelling in profile.spellings for _, other in self.vocabulary.iter_related(spelling)
        }
        for kind, other in self.vocabulary.iter_related(word):
            profile.add_link(other, kind, "vocabulary", 0.95, int(kind is not Kind.synonym))
            if kind is Kind.synonym:
                for indirect_kind, indirect_target in self.vocabulary.iter_related(other):
                    if indirect_kind in _INHERITED_KINDS and indirect_target not in direct_targets:
                        profile.add_link(indirect_target, indirect_kind, "vocabulary", 0.75, 2)

    def _add_stored(
        self, profile: Profile, word: str, weight: float, senses: dict[int, tuple[float, str]]
    ) -> None:
        for source in LANGUAGE_SOURCES[self.language].tables:
            entry = fetch_entry(f"{self.language}/{source}", word) if source in self.sources else None
            if entry is None:
                continue
            profile.is_known = True
            if source == "places":
                profile.place = profile.place or Place(*entry)
            elif source in _LINK_TRUST:
                _add_entry(profile, entry, source, weight)
            else:
                for synset_id, percent in zip(entry[::2], entry[1::2], strict=True):
                    senses[synset_id] = max(
                        senses.get(synset_id, (0.0, "")), (weight * percent / 100, source)
                    )

    def _add_nearest(self, profile: Profile, word: str, senses: dict[int, tuple[float, str]]) -> None:
        match = fuzzy_lookup.find_nearest_word(self.language, word, self.cosine)
        if match is not None:
            neighbour, cosine = match
            self._add_stored(profile, neighbour, 0.8 * cosine, senses)
            profile.is_known, profile.fuzzy_cosine = False, cosine
            profile.is_approximate = not fuzzy_lookup.is_respelling(word, neighbour)

    def _add_senses(self, profile: Profile, senses: dict[int, tuple[float, str]], pos: str) -> None:
        if "wordnet" not in self.sources:
            return
        language = LANGUAGE_SOURCES[self.language]
        weighted = [
            (
                weight * (1 if wordnet.matches_pos(synset_id, pos) else language.other_pos_weight),
                synset_id,
                source,
            )
            for synset_id, (weight, source) in senses.items()
        ]
        for weight, synset_id, source in sorted(weighted, key=lambda sense: -sense[0]):
            if weight >= _MIN_SENSE_WEIGHT:
                wordnet.add_sense(profile, synset_id, weight, source, language.antonym_trust)
        if profile.place and not profile.category:
            profile.category = "place"
        if profile.senses:
            main_category = wordnet.get_category(next(iter(profile.senses)))
            # JUMAN has one abstract category for both acts and states.
            if not profile.category or (profile.category == "abstract" and main_category in ("act", "state")):
                profile.category = main_category

    def compute_polarity(self, profile: Profile) -> Polarity | None:
        """Return the SentiWordNet polarity of the main senses, if it reaches `_MIN_POLARITY_SCORE`."""
        if "sentiwordnet" not in self.sources or not profile.senses or not profile.is_known:
            return None
        if profile.category not in _EVALUATIVE_CATEGORIES:
            return None
        weights = {synset_id: weight**3 for synset_id, weight in list(profile.senses.items())[:3]}
        total = sum(weight * wordnet.get_sentiment_score(n) for n, weight in weights.items())
        score = total / sum(weights.values())
        return Polarity(1 if score > 0 else -1, "sentiwordnet") if abs(score) >= _MIN_POLARITY_SCORE else None


def _add_entry(profile: Profile, entry: dict[str, Any], source: str, weight: float) -> None:
    for kind, target in entry.get("links", ()):
        profile.add_link(target, Kind(kind), source, _LINK_TRUST[source] * weight, int(kind != Kind.synonym))
    profile.category = profile.category or entry.get("category", "")
    glosses = entry.get("glosses", ())
    profile.translations = profile.translations or tuple(dict.fromkeys(text for text, *_ in glosses))
    for text, classes, percent, sense_count in glosses:
        gloss = Gloss(weight * percent / 100, max(sense_count, 1) ** -0.2)
        for word_class in classes:
            key = f"{word_class} {text}"
            profile.glosses[key] = max(gloss, profile.glosses.get(key, gloss))
        if gloss.weight >= MIN_COMMON_GLOSS_WEIGHT:
            profile.gloss_words |= frozenset(_CONTENT_WORD.findall(text.lower()))

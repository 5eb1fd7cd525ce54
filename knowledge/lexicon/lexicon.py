"""The public interface to lexical knowledge."""

from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache, partial
from typing import Any

from knowledge.dictionaries.definitions import MIN_SYNONYM_DICE, compute_dice
from knowledge.dictionaries.dictionary import Dictionary
from knowledge.dictionaries.entries import Entries, load_vocabulary
from knowledge.errors import InputError
from knowledge.lexicon import compare, wordnet
from knowledge.lexicon.profile import Profile
from knowledge.lexicon.sources import LANGUAGE_SOURCES, SOURCES, ProfileBuilder
from knowledge.resources import sudachi
from knowledge.types import Fact, Kind, Polarity, Relation, Term, normalize_text
from knowledge.utils.defaults import DEFAULT_COSINE
from knowledge.utils.languages import get_language

_IDENTICAL = (Fact.from_kind(Kind.variant, "surface", 1.0),)


class Lexicon:
    """Lexical knowledge of one language. Thread-safe; pickling stores only the constructor arguments.

    Methods accept a word as a string in dictionary form, or as a `Term` from the parser.

    Args:
        language: `ja`, `zh` or `en`.
        without: Names in `SOURCES` to disable.
        dictionaries: User dictionaries, which take precedence over the sources.
        cosine: Minimum bigram cosine for approximate lookup, in (0, 1]; 1 disables it.

    Raises:
        LanguageError: If `language` is unsupported.
        InputError: If `without` has an unknown name, or `cosine` is out of range.

    Examples:
        >>> Lexicon("ja").relate("犬", "動物")[0].relation
        <Relation.NARROWER: 'narrower'>
    """

    def __init__(
        self,
        language: str,
        *,
        without: Collection[str] = (),
        dictionaries: Sequence[Dictionary] = (),
        cosine: float = DEFAULT_COSINE,
    ) -> None:
        self.language = get_language(language).code
        self.without = frozenset([without] if isinstance(without, str) else without)
        if unknown := sorted(self.without.difference(SOURCES)):
            raise InputError(
                f"unknown source {', '.join(unknown)}; choose from {', '.join(SOURCES)}", parameter="without"
            )
        if not 0 < cosine <= 1:
            raise InputError(f"cosine must be above 0 and at most 1, got {cosine}", parameter="cosine")
        self.dictionaries = tuple(dictionaries)
        self.cosine = cosine
        self._get_profile = lru_cache(maxsize=1 << 13)(self._build_profile)
        self._get_facts = lru_cache(maxsize=1 << 16)(self._find_facts)

    def __reduce__(self) -> tuple[Any, ...]:
        settings = partial(Lexicon, without=self.without, dictionaries=self.dictionaries, cosine=self.cosine)
        return settings, (self.language,)

    def __repr__(self) -> str:
        return (
            f"Lexicon({self.language!r}, without={sorted(self.without)}, "
            f"dictionaries={list(self.dictionaries)}, cosine={self.cosine})"
        )

    def relate(self, first: Term | str, second: Term | str) -> tuple[Fact, ...]:
        """Return all facts that relate `first` to `second`, in descending order of priority."""
        return self._get_facts(first, second)

    def similarity(self, first: Term | str, second: Term | str) -> float:
        """Return the similarity of two words, in [0, 1]. Antonyms often score high."""
        best = compare.compute_similarity(self._get_profile(first), self._get_profile(second))
        for fact in self._get_facts(first, second):
            best = max(best, fact.confidence * (1 if fact.relation is Relation.EQUAL else 0.7))
        return best

    def definition_similarity(self, first: Term | str, second: Term | str) -> float:
        """Return Dice's coefficient over user-defined definition trees, or else over hypernym paths."""
        first_profile, second_profile = self._get_profile(first), self._get_profile(second)
        if self._get_facts(first, second)[:1] == _IDENTICAL:
            return 1.0
        for dictionary in self.dictionaries:
            if (
                score := dictionary.compare_definitions(first_profile.spellings, second_profile.spellings)
            ) is not None:
                return score
        return compute_dice(_get_main_path(first_profile), _get_main_path(second_profile))

    def get_common_depth(self, first: Term | str, second: Term | str) -> int:
        """Return the number of synsets that the hypernym paths of the words' main senses share."""
        return len(_get_main_path(self._get_profile(first)) & _get_main_path(self._get_profile(second)))

    def polarity(self, term: Term | str) -> Polarity | None:
        """Return the sentiment of a word, or `None` if it is neutral or unknown."""
        profile = self._get_profile(term)
        for dictionary in self.dictionaries:
            for word in profile.spellings:
                if (value := dictionary.entries.polarities.get(word)) is not None:
                    return Polarity(value, dictionary.name) if value else None
        return self._profile_builder.compute_polarity(profile)

    def category(self, term: Term | str) -> str:
        """Return a coarse class such as `person`, `place` or `act`, or an empty string if unknown."""
        return self._get_profile(term).category

    def is_transitive(self, term: Term | str) -> bool | None:
        """Return whether a Japanese verb takes a direct object; `None` if it is both or unknown."""
        profile = self._get_profile(term)
        return profile.is_transitive if profile.is_known else None

    def ancestors(self, term: Term | str) -> tuple[str, ...]:
        """Return the English names of the hypernyms of the word's main sense, nearest first."""
        senses = list(self._get_profile(term).senses)
        return (
            tuple(
                wordnet.get_synset(synset_id).name for synset_id in wordnet.get_hypernym_path(senses[0])[1:]
            )
            if senses
            else ()
        )

    def glosses(self, term: Term | str) -> tuple[str, ...]:
        """Return English glosses in descending order of weight. Verbs have no leading "to"."""
        profile = self._get_profile(term)
        for dictionary in self.dictionaries:
            for word in profile.spellings:
                if word in dictionary.entries.glosses:
                    return dictionary.entries.glosses[word]
        return () if profile.is_approximate else profile.translations

    def prefectures(self, name: Term | str) -> frozenset[str]:
        """Return the prefectures that contain a place of this name, or that a region contains."""
        place = self._get_profile(name).place
        return frozenset(place.prefectures if place else ())

    def get_fuzzy_cosine(self, term: Term | str) -> float:
        """Return the bigram cosine of the stored word used for an unknown word, or 0 if none is used."""
        return self._get_profile(term).fuzzy_cosine

    def knows(self, term: Term | str) -> bool:
        """Return whether a source or user dictionary lists this exact spelling."""
        profile = self._get_profile(term)
        return profile.is_known or any(w in d.phrases for d in self.dictionaries for w in profile.spellings)

    def find_related(self, spellings: Collection[str]) -> set[str]:
        """Return the expressions that user dictionaries or the vocabulary link to any of `spellings`."""
        tables = [self._profile_builder.vocabulary, *(dictionary.entries for dictionary in self.dictionaries)]
        return {
            other
            for table in tables
            for word in spellings
            for _, other in table.iter_related(normalize_text(word))
        }

    @cached_property
    def phrases(self) -> frozenset[str]:
        """All expressions that have a link or definition in a user dictionary or the vocabulary."""
        related = [d.entries.links.keys() | d.entries.definitions.keys() for d in self.dictionaries]
        return frozenset(self._profile_builder.vocabulary.links).union(*related)

    @cached_property
    def _profile_builder(self) -> ProfileBuilder:
        sources = frozenset(SOURCES) - self.without
        if not LANGUAGE_SOURCES[self.language].uses_sudachi:
            sources -= {"sudachi"}
        entries = load_vocabulary(self.language) if "vocabulary" in sources else Entries()
        return ProfileBuilder(self.language, sources, entries, self.cosine)

    def _build_profile(self, term: Term | str) -> Profile:
        if isinstance(term, str):
            term = (
                sudachi.analyze_term(normalize_text(term))
                if LANGUAGE_SOURCES[self.language].uses_sudachi
                else Term(term)
            )
        return self._profile_builder.build_profile(term)

    def _find_facts(self, first: Term | str, second: Term | str) -> tuple[Fact, ...]:
        first_profile, second_profile = self._get_profile(first), self._get_profile(second)
        if first_profile.lemma == second_profile.lemma:
            return _IDENTICAL
        if self.dictionaries and (
            dictionary_facts := self._find_dictionary_facts(first_profile, second_profile)
        ):
            return dictionary_facts
        return (
            compare.derive_facts(first_profile, second_profile)
            if compare.have_common_keys(first_profile, second_profile)
            else ()
        )

    def _find_dictionary_facts(self, first_profile: Profile, second_profile: Profile) -> tuple[Fact, ...]:
        facts = []
        for dictionary in self.dictionaries:
            for kind in dictionary.find_kinds(first_profile.spellings, second_profile.spellings):
                facts.append(Fact.from_kind(kind, dictionary.name, 0.6 if kind is Kind.similar else 1.0))
            score = dictionary.compare_definitions(first_profile.spellings, second_profile.spellings)
            if score is not None and score >= MIN_SYNONYM_DICE:
                facts.append(Fact.from_kind(Kind.synonym, dictionary.name, 0.9 * score))
        return tuple(sorted(facts, key=lambda fact: -fact.confidence))


def _get_main_path(profile: Profile) -> frozenset[int]:
    return frozenset(wordnet.get_hypernym_path(next(iter(profile.senses))) if profile.senses else ())

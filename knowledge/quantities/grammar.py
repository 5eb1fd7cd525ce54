"""Compiles a language's `quantities.toml` into word tables and regular expressions."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from knowledge.resources.store import TABLES_DIRECTORY
from knowledge.utils.languages import get_language

CIRCLED_NUMBERS = "①-⑳㉑-㉟㊱-㊿❶-❿➀-➓⓫-⓾"
VULGAR_FRACTIONS = "¼-¾⅐-⅞"

# Every numeral in words contains a word of one of these kinds.
_CORE_KINDS = ("digit", "word", "small", "vague", "large")


def _is_latin(text: str, index: int) -> bool:
    """Return whether `text[index]` is an ASCII letter."""
    return 0 <= index < len(text) and text[index].isascii() and text[index].isalpha()


def _split_words(words: str) -> list[str]:
    """Split a table value on spaces. An underscore denotes a space inside a word."""
    return [word.replace("_", " ") for word in words.split()]


def _build_alternation(words: Iterable[str]) -> str:
    """Return a regex that matches the longest of `words`, factored by prefix so that it fails quickly."""
    suffixes = defaultdict(list)
    for word in sorted(set(words), reverse=True):
        suffixes[word[:1]].append(word[1:])
    branches = [
        re.escape(head) + _build_alternation(tails) if head else "" for head, tails in suffixes.items()
    ]
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches) if branches else '(?!)'})"


class WordTable[T]:
    """Maps words to their meanings, and matches them at an offset of a text."""

    def __init__(self, entries: Iterable[tuple[T, str]], fold_case: bool) -> None:
        self._fold_case = fold_case
        self.meanings: dict[str, list[T]] = {}
        for meaning, words in entries:
            for word in _split_words(words):
                self.meanings.setdefault(word, []).append(meaning)
        self._lengths: dict[str, list[int]] = {}
        for length, initial in sorted({(len(w), w[0].lower()) for w in self.meanings}, reverse=True):
            self._lengths.setdefault(initial, []).append(length)

    def get(self, word: str) -> list[T]:
        return self.meanings.get(word) or self.meanings.get(word.lower() if self._fold_case else word, [])

    def match_all(self, text: str, start: int) -> list[tuple[int, list[T]]]:
        """Return the end and meanings of each word at `start` or after one space, longest first."""
        start += text.startswith(" ", start)
        matches = []
        for length in self._lengths.get(text[start : start + 1].lower(), ()):
            end = start + length
            meanings = self.get(text[start:end]) if end <= len(text) else None
            if meanings and not (_is_latin(text, end - 1) and _is_latin(text, end)):
                matches.append((end, meanings))
        return matches

    def match_longest(self, text: str, start: int) -> tuple[int, list[T]]:
        """Return the first result of `match_all`, or `start` with no meanings."""
        matches = self.match_all(text, start)
        return matches[0] if matches else (start, [])


class Unit(NamedTuple):
    """`n` of this unit are `(n + zero) * scale` base units."""

    dimension: str
    scale: Fraction = Fraction(1)
    zero: Fraction = Fraction(0)


def _parse_units(table: Mapping[str, Mapping[str, str]]) -> Iterator[tuple[Unit, str]]:
    for dimension, sizes in table.items():
        for size, words in sizes.items():
            yield Unit(dimension, *map(Fraction, size.split())), words


def _parse_counters(kind: str, groups: Iterable[str]) -> Iterator[tuple[Unit, str]]:
    """Parse groups of slash-separated synonyms. The first synonym names the dimension."""
    for group in groups:
        name = group.partition("/")[0]
        yield Unit(f"{kind}:{name}" if name else kind), group.replace("/", " ")


class QuantityGrammar:
    """The immutable word tables and patterns of one language."""

    def __init__(self, table: Mapping[str, Any]) -> None:
        self._spaced: bool = table["spaced"]
        self.clipped_numerals: bool = table["clipped_numerals"]
        self.numerals = self._build_word_table(
            ((kind, Fraction(value)), words)
            for kind, values in table["numerals"].items()
            for value, words in values.items()
        )
        self.units = self._build_word_table(
            [
                *_parse_units(table["units"]),
                *_parse_counters("count", table["counters"]["count"].split()),
                *_parse_counters("ordinal", table["counters"]["ordinal"].split()),
            ]
        )
        self.subunits = self._build_word_table(_parse_units(table["subunits"]))
        self.leading_units = self._build_word_table(_parse_units(table["leading_units"]))
        self.descending = frozenset(table["counters"]["descending"].split())
        self.phrases = self._build_word_table(table["phrases"].items())
        self.relative_dates = self._build_word_table(
            ((f"relative:{unit}", int(offset)), words)
            for unit, offsets in table["relative"].items()
            for offset, words in offsets.items()
        )
        self.leads = self._build_word_table(table["leads"].items())
        self.before = self._build_word_table(table["before"].items())
        self.after = self._build_word_table(table["after"].items())
        self.verbs = self._build_word_table(table["verbs"].items())
        self.marks = {name: self._build_word_table([(name, words)]) for name, words in table["marks"].items()}
        self.names = {name: self._build_word_table(values.items()) for name, values in table["names"].items()}
        self._compile_patterns(table["patterns"])

    def _build_word_table[T](self, entries: Iterable[tuple[T, str]]) -> WordTable[T]:
        return WordTable(entries, fold_case=self._spaced)

    def _compile_patterns(self, patterns: Mapping[str, Any]) -> None:
        slots = {name: _build_alternation(words.meanings) for name, words in self.names.items()}
        slots["n"] = patterns["number"]
        slots["measure"] = _build_alternation(
            word
            for word, units in self.units.meanings.items()
            if not units[0].dimension.startswith(("count", "ordinal", "duration", "age"))
        )

        def compile_pattern(pattern: str) -> re.Pattern[str]:
            return re.compile(re.sub(r"\{([a-z]+)\}", lambda slot: f"(?:{slots[slot[1]]})", pattern))

        self.date_parts = [compile_pattern(pattern) for pattern in patterns["dates"]]
        # One test rejects most offsets, at which no part matches.
        any_part = "|".join(re.sub(r"\(\?P<\w+>", "(?:", part.pattern) for part in self.date_parts)
        self.any_date_part = re.compile(any_part)
        self.date_joint = compile_pattern(patterns["date_joint"])
        self.dates_descend: bool = patterns["dates_descend"]
        self.elided_range = compile_pattern(patterns["elided_range"])
        self.adnominal = compile_pattern(patterns["adnominal"])
        self.decimal_point = compile_pattern(patterns["decimal_point"])
        self.continuation = compile_pattern(patterns["continuation"])
        self.bound_joint = compile_pattern(patterns["bound_joint"])
        self.ignored = compile_pattern(patterns["ignored"])
        self.version_context = compile_pattern(patterns["version_context"])
        self.period_count = compile_pattern(patterns["period_count"])
        self.anaphor = compile_pattern(patterns["anaphor"])

        numerals = self.numerals.meanings
        cores = [word for word, meanings in numerals.items() if meanings[0][0] in _CORE_KINDS]
        cores += [
            *self.phrases.meanings,
            *self.relative_dates.meanings,
            *_split_words(patterns["other_cores"]),
        ]
        openers: list[WordTable[Any]] = [self.numerals, self.leads, self.before, self.leading_units]
        openers += [self.marks["idiom"], *self.names.values()]
        self.core = self._compile_finder(cores)
        self.opening = self._compile_finder([*cores, *(word for words in openers for word in words.meanings)])

    def _compile_finder(self, words: list[str]) -> re.Pattern[str]:
        """Return a pattern that matches a figure or any of `words`."""
        digits = f"0-9{CIRCLED_NUMBERS}{VULGAR_FRACTIONS}"
        figure = f"[{digits}]|[vV](?=[0-9])"
        if not self._spaced:
            initials = re.escape("".join(sorted({word[0] for word in words})))
            return re.compile(f"(?=[{digits}vV{initials}])(?:{figure}|{_build_alternation(words)})")
        spelled = {word.lower() for word in words if word[0].isalpha()}
        signs = {word for word in words if not word[0].isalpha()}
        return re.compile(
            rf"\.[0-9]|{figure}|\b(?:{_build_alternation(spelled)})(?![a-z])|{_build_alternation(signs)}",
            re.IGNORECASE,
        )


@cache
def load_grammar(language: str) -> QuantityGrammar:
    """Return the cached grammar of `language`. Raises LanguageError if it is unsupported."""
    path = TABLES_DIRECTORY / get_language(language).code / "quantities.toml"
    return QuantityGrammar(tomllib.loads(path.read_text(encoding="utf-8")))

"""The constituents on which the Chinese rules operate: words, and the phrases reduced from them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from alignment.parsing.adapter import Token
from alignment.parsing.grammar_tables import Meaning, get_meanings
from alignment.structures.linguistic_labels import Mark


class Category(Enum):
    NOUN = auto()
    AMOUNT = auto()
    TIME = auto()
    ATTRIBUTE = auto()  # occurs only before a noun: 新型, 所有
    VERB = auto()  # or any other predicate
    ADVERB = auto()
    PHRASE = auto()  # an argument or a clause whose role is known
    # The rest are function words.
    OPERATOR = auto()
    FOCUS = auto()
    COPULA = auto()
    PREPOSITION = auto()
    LOCALIZER = auto()
    SUBORDINATOR = auto()
    COORDINATOR = auto()
    DE = auto()
    PARTICLE = auto()
    PAUSE = auto()
    EMPTY = auto()


_DEONTIC = frozenset({Mark.OBLIGED, Mark.PERMITTED, Mark.ADVISED})
NOMINAL_CATEGORIES = (Category.NOUN, Category.AMOUNT, Category.TIME)
CONTENT_CATEGORIES = (
    *NOMINAL_CATEGORIES,
    Category.ATTRIBUTE,
    Category.VERB,
    Category.ADVERB,
    Category.PHRASE,
)
# A word in several tables gets the category of the first. `correct_categories` may change it.
_TABLES = {
    "particles": Category.PARTICLE,
    "copulas": Category.COPULA,
    "operators": Category.OPERATOR,
    "coordinators": Category.COORDINATOR,
    "prepositions": Category.PREPOSITION,
    "subordinators": Category.SUBORDINATOR,
    "focus": Category.FOCUS,
    "localisers": Category.LOCALIZER,
}


@cache
def get_function_words() -> dict[str, tuple[Category, Meaning]]:
    tables = reversed(_TABLES.items())
    return {
        word: (category, meaning)
        for name, category in tables
        for word, meaning in get_meanings("zh", name).items()
    }


@dataclass(slots=True, eq=False)
class Constituent:
    """A word or a phrase, represented by its head token."""

    category: Category
    index: int
    token: Token
    meaning: Meaning = Meaning()  # noqa: RUF009 (immutable)

    @property
    def word(self) -> str:
        return self.token.lemma

    @property
    def is_deontic(self) -> bool:
        """Whether this is a modal such as 必须 or 可以, which occurs only in a main clause."""
        return self.category is Category.OPERATOR and not _DEONTIC.isdisjoint(self.meaning.marks)


def has_verb(units: Iterable[Constituent]) -> bool:
    return any(unit.category in (Category.VERB, Category.COPULA) for unit in units)


def get_category(units: Sequence[Constituent], position: int) -> Category | None:
    return units[position].category if 0 <= position < len(units) else None


def split_at_pauses(units: Iterable[Constituent]) -> list[list[Constituent]]:
    """Split `units` at commas and similar punctuation."""
    segments: list[list[Constituent]] = [[]]
    for unit in units:
        if unit.category is Category.PAUSE:
            segments.append([])
        else:
            segments[-1].append(unit)
    return [segment for segment in segments if segment]

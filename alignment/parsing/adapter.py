"""The interface of a language adapter, and the mutable tokens and phrases that it returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, Protocol

from alignment.structures.linguistic_labels import OPERATORS, Mark, Role
from knowledge.quantities import Quantity

if TYPE_CHECKING:
    from spacy.tokens import Span


@dataclass(slots=True)
class Token:
    """The mutable precursor of a `Word`. Offsets and `head` are relative to the sentence."""

    form: str
    start: int
    end: int
    lemma: str
    norm: str
    tag: str
    head: int = -1  # -1 at the root
    dep: str = ""
    pos: str = "X"
    inflection: str = ""
    content: bool = False
    entity: str = ""
    classes: frozenset[str] = frozenset()
    quantity: Quantity | None = None
    groups: tuple[int, ...] = ()
    parts: tuple[str, ...] = ()
    vector: bytes = b""


@dataclass(slots=True)
class Phrase:
    """The mutable precursor of a `Chunk`: the tokens `[start:stop]`, and their position in the tree."""

    start: int
    stop: int
    head: int
    parent: int | None = None
    role: Role = Role.ROOT  # as written: the subject of a passive is still SUBJECT
    also: frozenset[Role] = frozenset()
    predicate: bool = False
    operators: list[Mark] = field(default_factory=list)  # innermost first
    flags: set[Mark] = field(default_factory=set)

    def add_marks(self, marks: Sequence[Mark]) -> None:
        """Append the operators among `marks`, and set the other marks as flags."""
        self.operators += [add_marks for add_marks in marks if add_marks in OPERATORS]
        self.flags.update(add_marks for add_marks in marks if add_marks not in OPERATORS)

    def copy_with_offsets(self, token_offset: int, phrase_offset: int) -> Phrase:
        """Return a copy whose token indexes and parent index are shifted by the given offsets."""
        return Phrase(
            self.start + token_offset,
            self.stop + token_offset,
            self.head + token_offset,
            None if self.parent is None else self.parent + phrase_offset,
            self.role,
            self.also,
            self.predicate,
            list(self.operators),
            set(self.flags),
        )


class Sentence(NamedTuple):
    """A parsed sentence. The phrases partition the tokens in order, and form a forest."""

    tokens: list[Token]
    phrases: list[Phrase]


class Adapter(Protocol):
    """The parser of one language, returned by `create_adapter()` in its package. Calls hold a lock."""

    def convert_script(self, text: str) -> str:
        """Return `text` in the script that the model reads, with the same length."""

    def parse_sentences(self, sentences: Sequence[str]) -> list[Sentence]:
        """Parse normalized sentences."""

    def convert_spacy_doc(self, sentence: Span) -> Sentence:
        """Convert a sentence that the caller has parsed."""

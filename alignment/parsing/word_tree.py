"""Builds chunks from a tree of words, for languages whose parser has no bunsetsu."""

from collections.abc import Iterable, Sequence

from alignment.parsing.adapter import Phrase, Sentence, Token
from alignment.parsing.token_tree import attach_phrases, break_cycles
from alignment.structures.linguistic_labels import Mark, Role

_OPENING_BRACKETS = frozenset("([{“‘《〈「『【")
_PLAIN_CLASSES = frozenset({"event", "generic", "indefinite", "pronoun"})


class WordTree:
    """A sentence with one phrase per token. `build_sentence` merges the phrases into chunks."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.phrases = [Phrase(index, index + 1, index) for index in range(len(tokens))]
        self.compounding: set[int] = set()  # content words that share a chunk with the next one
        self.trailing: set[int] = set()  # function words in the chunk of the preceding word

    def set_parent(self, dependent: int, head: int, role: Role, also: Iterable[Role] = ()) -> None:
        phrase = self.phrases[dependent]
        phrase.parent, phrase.role, phrase.also = head, role, frozenset(also) - {role}

    def build_sentence(self) -> Sentence:
        """Return the sentence with one phrase per content word or compound, plus its function words."""
        tokens = self.tokens
        heads = [i for i, token in enumerate(tokens) if token.content and i not in self.compounding]
        heads = heads or list(range(len(tokens)))[-1:]
        phrases = [self.phrases[head] for head in heads]
        parents = [self._find_content_parent(phrase) for phrase in phrases]
        start = 0
        for phrase, parent in zip(phrases, parents, strict=True):
            phrase.start = start
            phrase.stop = start = len(tokens) if phrase is phrases[-1] else self._find_chunk_end(phrase.head)
            for token in tokens[phrase.start : phrase.stop]:
                token.head = phrase.head
            tokens[phrase.head].head = parent
            if any("all" in token.classes for token in tokens[phrase.start : phrase.head] if token.content):
                phrase.add_marks([Mark.UNIVERSAL])
        attach_phrases(break_cycles(tokens), phrases)
        for phrase in phrases:
            if phrase.parent is None:
                phrase.role, phrase.also, phrase.predicate = Role.ROOT, frozenset(), True
            elif phrase.role is Role.RELATIVE and tokens[phrase.head].pos == "ADJ":
                self._mark_attributive(phrase, phrases[phrase.parent], phrases)
            elif phrase.role is Role.GOAL and Mark.PASSIVE in phrases[phrase.parent].flags:
                phrase.also |= {Role.LIMIT}  # Unlike に, "to" never marks the agent.
        return Sentence(tokens, phrases)

    def _find_content_parent(self, phrase: Phrase) -> int:
        parent = phrase.parent
        for _ in self.tokens:
            if parent is None or self.tokens[parent].content:
                break
            parent = self.phrases[parent].parent
        return -1 if parent is None else parent

    def _find_chunk_end(self, head: int) -> int:
        stop = head + 1
        for index in range(stop, len(self.tokens)):
            token = self.tokens[index]
            if token.content:
                break
            is_closing = token.pos == "PUNCT" and token.form not in _OPENING_BRACKETS and index == stop
            if is_closing or index in self.trailing:
                stop = index + 1
        return stop

    def _mark_attributive(self, adjective: Phrase, noun: Phrase, phrases: Sequence[Phrase]) -> None:
        """Make an adjective a plain modifier, so that "a new plan" does not mark "new" as planned."""
        governor_classes = (
            frozenset() if noun.parent is None else self.tokens[phrases[noun.parent].head].classes
        )
        if "exists" in governor_classes or self.tokens[noun.head].classes - _PLAIN_CLASSES:
            adjective.role, adjective.predicate = Role.MODIFIER, False

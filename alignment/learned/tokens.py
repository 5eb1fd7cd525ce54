"""The tokens of one side: the parser's words, or the tokens of an annotation."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from alignment.structures.graph import Graph, Word
from alignment.structures.linguistic_labels import Mark
from knowledge.types import normalize_text


class Token(NamedTuple):
    """A token. `word` is the parser's word that equals it, contains it or is its last content word."""

    span: range
    form: str
    lemma: str
    word: Word
    parent: int | None
    role: str
    negated: bool

    @property
    def word_class(self) -> str:
        return "content" if self.word.content else "mark" if self.word.pos == "PUNCT" else "function"


def create_tokens(graph: Graph, spans: Sequence[range] | None = None) -> list[Token]:
    """Return a token for each of `spans` or, if there are none, for each word."""
    words = list(_find_words(graph, spans) if spans and graph.words else graph.words)
    spans = spans or [range(word.start, word.end) for word in graph.words]
    indexes = {word.id: index for index, word in enumerate(words)}
    tokens = []
    for span, word in zip(spans, words, strict=False):
        is_whole_word = (span.start, span.stop) == (word.start, word.end)
        form = normalize_text(word.form if is_whole_word else graph.text[span.start : span.stop])
        chunk, head = graph.chunks[word.chunk], graph.word_heads[word.id]
        is_head = chunk.head == word.id
        parent, role = None if head is None else indexes.get(head), chunk.dependency if is_head else "inner"
        negated = is_head and Mark.NEGATED in chunk.marks
        tokens.append(
            Token(
                span, form, normalize_text(word.norm) if is_whole_word else form, word, parent, role, negated
            )
        )
    return tokens


def _find_words(graph: Graph, spans: Sequence[range]) -> Iterator[Word]:
    ends = [word.end for word in graph.words]
    for span in spans:
        first = min(bisect_right(ends, span.start), len(ends) - 1)
        overlapping = graph.words[first : max(bisect_right(ends, span.stop), first + 1)]
        yield max(overlapping, key=lambda word: (word.content, word.id))

"""Joins parsed sentences into one graph, with offsets into the caller's string."""

from collections.abc import Sequence
from operator import gt

from alignment.parsing.adapter import Phrase, Sentence, Token
from alignment.parsing.edges import derive_edges
from alignment.parsing.scope import resolve_scope
from alignment.structures.graph import Chunk, Graph, Word, join_words
from alignment.text.segment import Segment


def assemble_graph(text: str, language: str, sentences: Sequence[tuple[Segment, Sentence]]) -> Graph:
    """Return the graph of `sentences`, which are cached by the parser and therefore not modified."""
    words: list[Word] = []
    phrases: list[Phrase] = []
    sentence_indexes: list[int] = []
    is_generated = [_is_generated(segment) for segment, _ in sentences]
    for sentence_index, (segment, sentence) in enumerate(sentences):
        word_offset, phrase_offset = len(words), len(phrases)
        locate_token = _locate_generated_token if is_generated[sentence_index] else _locate_token
        for phrase in sentence.phrases:
            for token in sentence.tokens[phrase.start : phrase.stop]:
                words.append(
                    _create_word(token, len(words), len(phrases), *locate_token(text, segment, token))
                )
            phrases.append(phrase.copy_with_offsets(word_offset, phrase_offset))
            sentence_indexes.append(sentence_index)
    edges, marks = resolve_scope(words, phrases, derive_edges(words, phrases))
    chunks = []
    for chunk_id, (phrase, sentence_index) in enumerate(zip(phrases, sentence_indexes, strict=True)):
        word_ids = range(phrase.start, phrase.stop)
        if is_generated[sentence_index]:
            start, end = _find_contiguous_range(text, words, word_ids, phrase.head)
            chunk_text = join_words(words[phrase.start : phrase.stop])
        else:
            start, end = words[phrase.start].start, words[phrase.stop - 1].end
            chunk_text = text[start:end]
        content = tuple(i for i in word_ids if words[i].content)
        syntax = (phrase.head, phrase.parent, phrase.role, phrase.predicate, marks[chunk_id])
        chunks.append(Chunk(chunk_id, chunk_text, start, end, sentence_index, word_ids, content, *syntax))
    spans = tuple(segment.span for segment, _ in sentences)
    return Graph(text, language, tuple(words), tuple(chunks), tuple(edges), spans)


def _is_generated(segment: Segment) -> bool:
    """Return whether `segment` has inserted characters or joins separate ranges of the caller's string."""
    starts = segment.starts
    # The space that joins two wrapped lines is not part of any word.
    characters = zip(segment.text, starts, segment.ends, strict=True)
    has_insertion = any(start == end and character != " " for character, start, end in characters)
    return bool(segment.source_span) or has_insertion or any(map(gt, starts, starts[1:], strict=False))


def _locate_token(text: str, segment: Segment, token: Token) -> tuple[str, int, int]:
    start, end = segment.starts[token.start], segment.ends[token.end - 1]
    return text[start:end], start, end


def _locate_generated_token(text: str, segment: Segment, token: Token) -> tuple[str, int, int]:
    """A token that joins several ranges, such as a number and its header's unit, is located in the cell."""
    ranges: list[tuple[int, int]] = []
    has_insertion = False
    for index in range(token.start, token.end):
        start, end = segment.starts[index], segment.ends[index]
        if start == end:
            has_insertion = True
        elif ranges and _are_adjacent(text, *ranges[-1], start):
            ranges[-1] = ranges[-1][0], end
        else:
            ranges.append((start, end))
    if not ranges:
        return "", segment.starts[token.start], segment.starts[token.start]
    low, high = segment.source_span or (0, 0)
    start, end = max(ranges, key=lambda span: (low <= span[0] < high, span[1] - span[0]))
    return token.form if has_insertion or len(ranges) > 1 else text[start:end], start, end


def _find_contiguous_range(text: str, words: Sequence[Word], word_ids: range, head: int) -> tuple[int, int]:
    """Return the range of the word `head`, extended over the words that are adjacent to it in `text`."""
    start, end = words[head].start, words[head].end
    for word in words[head + 1 : word_ids.stop]:
        if _are_adjacent(text, start, end, word.start):
            end = max(end, word.end)
    for word in reversed(words[word_ids.start : head]):
        if _are_adjacent(text, word.start, word.end, start):
            start = word.start
    return start, end


def _are_adjacent(text: str, start: int, end: int, next_start: int) -> bool:
    """Return whether `next_start` is in the range `[start:end]`, at its end, or one space after it."""
    return start <= next_start <= end + (text[end : end + 1] in (" ", "\u3000"))


def _create_word(token: Token, word_id: int, chunk_id: int, text: str, start: int, end: int) -> Word:
    return Word(
        word_id, text, start, end, token.form, token.lemma, token.norm, token.pos, token.tag, token.content,
        chunk_id, token.entity, token.classes, token.quantity, token.groups, token.parts, token.vector,
    )  # fmt: skip

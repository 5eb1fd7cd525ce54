"""Premise words that the hypothesis omits. An omission is safe unless it restricts what is kept."""

from collections.abc import Iterator

from alignment import Chunk, Mark, Role, Word
from recognizer.findings.finding import (
    Finding,
    classify_word,
    collect_subtree,
    is_negative,
    join_function_words,
)
from recognizer.findings.pair_index import PairIndex

_PROPORTION_CLASSES = frozenset({"most", "few", "extreme"})


def find_omissions(index: PairIndex) -> Iterator[Finding]:
    """Yield an `omitted` finding for each unaligned premise word next to an aligned one."""
    premise = index.premise
    linked_chunk_ids = {link.premise.chunk for link in index.alignment.word_links}
    governor_ids = {premise.chunks[chunk].parent for chunk in linked_chunk_ids}
    sentences = {premise.chunks[chunk].sentence for chunk in linked_chunk_ids}
    is_hedged = any(_is_restriction(c) or Mark.POSSIBLE in c.marks for c in index.hypothesis.chunks)
    # Unlike "some", "most" and "at most" are not upward monotone, so an omitted modifier matters.
    quantifiers = sorted(
        {name for link in index.related_links for name in link.premise.classes & _PROPORTION_CLASSES}
    )
    quantifiers += sorted(
        {
            "bound"
            for link in index.related_links
            if link.premise.quantity and link.premise.quantity.is_bounded
        }
    )
    for word in index.alignment.unused.words:
        chunk = premise.chunks[word.chunk]
        if chunk.id in linked_chunk_ids or (chunk.parent in linked_chunk_ids and chunk.head == word.id):
            kind = _classify_omission(word, chunk, chunk.id in linked_chunk_ids)
        elif chunk.id in governor_ids and chunk.head == word.id:
            kind = "governor"
        elif chunk.head == word.id and _is_restriction(chunk) and chunk.sentence in sentences:
            kind = "condition.far"
        else:
            continue
        cues = [
            f"left {classify_word(word)}",
            f"left as {chunk.dependency}",
            f"left above {chunk.id in governor_ids}",
        ]
        cues += [f"left {name}" for name in (*sorted(word.classes), *sorted(chunk.marks))]
        cues += [
            f"left negative {is_negative(premise, chunk)}",
            f"left inside {chunk.id in linked_chunk_ids}",
        ]
        is_between = (
            chunk.id in governor_ids and chunk.parent in linked_chunk_ids and chunk.id not in linked_chunk_ids
        )
        cues += [f"left between {is_between}"]
        if kind.startswith(("condition", "restrictor")):
            is_whole = linked_chunk_ids.isdisjoint(collect_subtree(premise, chunk.id))
            cues += [f"left whole {is_whole} {is_hedged} {kind}"]
        cues += [f"left under {name} {kind}" for name in quantifiers]
        cues += [f"left within {index.find_enclosing_role(chunk.id)}"]
        if chunk.parent is not None:
            cues += [f"left under {mark}" for mark in sorted(premise.chunks[chunk.parent].marks)]
        keys = (f"without {word.norm}", f"left with {join_function_words(premise, chunk)}")
        yield Finding(f"omitted.{kind}", 0.5, (), (word.id,), tuple(cues), keys)


def _is_restriction(chunk: Chunk) -> bool:
    return chunk.dependency is Role.CONDITION or not chunk.marks.isdisjoint({Mark.ONLY, Mark.EXCEPT})


def _classify_omission(word: Word, chunk: Chunk, is_chunk_linked: bool) -> str:
    word_class = classify_word(word)
    if "privative" in word.classes:
        return "privative"
    if word_class in ("hedge", "limiter", "minor") and chunk.dependency is not Role.CONDITION:
        return word_class
    if not is_chunk_linked:
        if _is_restriction(chunk):
            return "condition"
        if Mark.DISJUNCT in chunk.marks:
            return "disjunct"
        if chunk.dependency in (Role.CONJUNCT, Role.CLAUSE):
            return "conjunct"
    if Mark.DOWNWARD in chunk.marks:
        is_attributive = is_chunk_linked or chunk.dependency in (Role.MODIFIER, Role.RELATIVE)
        return "restrictor.modifier" if is_attributive else "restrictor.argument"
    if is_chunk_linked:
        return "head" if chunk.head == word.id else "modifier"
    return "argument" if chunk.dependency in (Role.SUBJECT, Role.OBJECT, Role.TOPIC) else "modifier"

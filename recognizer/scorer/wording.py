"""The text that the scorer reads, rebuilt from the words of a graph."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise

from alignment import Alignment, Graph, Word
from knowledge.lexicon import SOURCES
from knowledge.types import Relation
from recognizer.findings import Finding


def join_sentences(sentences: Sequence[str], language: str) -> str:
    """Concatenate sentences, with a full stop after each one but the last that ends without punctuation."""
    stop, space = (".", " ") if language == "en" else ("。", "")
    closed = [text if text.endswith(tuple('.。!?:;"')) else text + stop for text in sentences[:-1]]
    return space.join([*closed, *sentences[-1:]])


def join_words(graph: Graph, word_ids: Sequence[int], replacements: Mapping[int, str] | None = None) -> str:
    """Return the normalized text of some words. `replacements` gives other forms for some word ids."""
    sentences = []
    for _, group in groupby(map(graph.words.__getitem__, word_ids), lambda w: graph.chunks[w.chunk].sentence):
        words = list(group)
        spaces = ["", *(" " * _is_spaced(*pair, graph.language) for pair in pairwise(words))]
        forms = ((replacements or {}).get(word.id, word.form) for word in words)
        sentences.append("".join(space + form for space, form in zip(spaces, forms, strict=True) if form))
    return join_sentences(sentences, graph.language)


def find_replacements(alignment: Alignment) -> dict[int, str]:
    """Map premise words to the hypothesis's wording: the terms of a user's dictionary, and equal values.

    The scorer cannot know a user's terms or convert a notation, so it reads those of the hypothesis.
    """
    counterparts: dict[tuple[int, ...], list[int]] = defaultdict(list)
    replacements = {}
    for link in alignment.word_links:
        is_value = link.premise.quantity and link.hypothesis.quantity and link.relation is Relation.EQUAL
        if is_value and not link.covers and alignment.premise.language == alignment.hypothesis.language:
            replacements[link.premise.id] = link.hypothesis.form
        is_supporting = link.relation in (Relation.EQUAL, Relation.NARROWER)
        if is_supporting and link.stage == "knowledge" and link.source not in SOURCES:
            counterparts[tuple(sorted({link.premise.id, *link.covers}))].append(link.hypothesis.id)
    for (first, *others), word_ids in counterparts.items():
        replacements[first] = join_words(alignment.hypothesis, range(min(word_ids), max(word_ids) + 1))
        replacements.update(dict.fromkeys(others, ""))
    return replacements


def annotate_derived_values(
    alignment: Alignment, findings: Sequence[Finding], replacements: Mapping[int, str]
) -> dict[int, str]:
    """Return `replacements`, with each derived hypothesis value written into the premise.

    The scorer cannot do arithmetic, so it would take a correct result for an invented value. A sum follows
    its sentence as an equation, and any other value follows its last operand in parentheses.
    """
    premise, annotated = alignment.premise, dict(replacements)
    for finding in findings:
        values = [word.form for i in finding.hypothesis if (word := alignment.hypothesis.words[i]).quantity]
        if finding.kind != "value.implied" or not finding.premise or not values:
            continue
        word, note = (
            premise.words[finding.premise[-1]],
            f"({join_words(alignment.hypothesis, finding.hypothesis)})",
        )
        if "implied by sum" in finding.cues:
            word = premise.sentence_words[premise.chunks[word.chunk].sentence][-1]
            note = f" {'+'.join(premise.words[i].form for i in finding.premise)}={values[0]}"
        annotated[word.id] = annotated.get(word.id, word.form) + note
    return annotated


def _is_spaced(first: Word, second: Word, language: str) -> bool:
    """Whether a space separates two words. Offsets alone do not show it in generated or marked-up text."""
    left, right = first.form[-1], second.form[0]
    if language != "en":
        return first.end != second.start and (left + right).isascii() and (left + right).isalnum()
    if right in ".,;:!?)%'’" or second.form in ("n't", "n’t") or left in "($":
        return False
    return first.end != second.start or (left + right).isalnum()

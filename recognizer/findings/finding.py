"""The `Finding` record, and word and chunk predicates shared by the rules."""

from typing import NamedTuple

from alignment import Chunk, Graph, Mark, Word, WordLink
from knowledge.types import Relation


class Finding(NamedTuple):
    """One difference between a hypothesis and its premise.

    Attributes:
        kind: Dotted name, from general to specific, such as `conflict.amount`.
        weight: Prior severity, about 0 to 1.
        hypothesis: Ids of the hypothesis words concerned.
        premise: Ids of the premise words concerned.
        cues: Unlexicalized features from which the model learns whether the difference is an error.
        keys: Lexicalized features, which name specific words.
        gap: Ratio of a hypothesis word that is left unsupported.
    """

    kind: str
    weight: float
    hypothesis: tuple[int, ...] = ()
    premise: tuple[int, ...] = ()
    cues: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    gap: float = 0.0


# Kind prefixes that rule out entailment if the parse and the alignment are correct.
BLOCKING_FINDING_KINDS = (
    *("conflict", "comparison.reversed", "order.reversed", "value.excluded", "tense.past", "duty.imposed"),
    *("negation.plain", "negation.hedged", "negation.loose", "hedge.lost", "focus.only.gained"),
    *("focus.except", "focus.universal.gained", "role.swapped", "role.changed.core", "role.changed.path"),
    *(
        "detached.taken",
        "detached.denied",
        "widened.limit",
        "omitted.condition",
        "omitted.privative",
        "omitted.restrictor.modifier",
    ),
    *("widened.downward", "widened.rule", "narrowed.word", "narrowed.amount", "narrowed.time"),
    *("negation.embedded", "omitted.restriction", "value.outdated"),
)
_MINOR_CLASSES = frozenset({"generic", "light", "exists", "pronoun", "indefinite"})
_QUANTIFIERS = ("all", "only", "extreme", "most", "some")
_NEGATIVE_CLASSES = frozenset({"forbids", "exempts", "prevents", "denies", "lacks"})


def classify_word(word: Word) -> str:
    """Return `quantity`, `limiter`, `hedge`, `minor`, `name`, `verb`, `modifier` or `noun`."""
    if word.quantity:
        return "quantity"
    if word.classes:
        if quantifier := next((name for name in _QUANTIFIERS if name in word.classes), None):
            return "limiter" if quantifier in _QUANTIFIERS[:3] else "hedge"
        if not _MINOR_CLASSES.isdisjoint(word.classes):
            return "minor"
    if word.entity:
        return "name"
    if word.pos == "VERB" or "event" in word.classes:
        return "verb"
    return "modifier" if word.pos in ("ADJ", "ADV", "DET") else "noun"


def classify_link_quality(link: WordLink | None) -> str:
    """Return `none`, `exact`, `opposite`, `guess` or `known`."""
    if link is None:
        return "none"
    if link.is_exact:
        return "exact"
    if link.relation is Relation.OPPOSITE:
        return "opposite"
    return "guess" if link.relation is Relation.UNRELATED or link.confidence < 0.5 else "known"


def discretize_value(value: float, bin_count: int = 5) -> int:
    """Map a value in [0, 1] to an integer in [0, `bin_count`]."""
    return max(0, min(int(value * bin_count), bin_count))


def is_event(chunk: Chunk) -> bool:
    return chunk.predicate or Mark.EVENT in chunk.marks


def is_negative(graph: Graph, chunk: Chunk) -> bool:
    """Return whether the chunk is negated grammatically or lexically, but not both."""
    return (Mark.NEGATED in chunk.marks) != (
        not _NEGATIVE_CLASSES.isdisjoint(graph.words[chunk.head].classes)
    )


def get_word_ids(graph: Graph, chunk: Chunk) -> tuple[int, ...]:
    """Return the ids of the chunk's words, without punctuation."""
    return tuple(i for i in chunk.words if graph.words[i].pos != "PUNCT") or (chunk.head,)


def collect_subtree(graph: Graph, root_id: int) -> set[int]:
    """Return the ids of chunk `root_id` and its descendants."""
    chunk_ids = [root_id]
    for chunk_id in chunk_ids:
        chunk_ids += graph.children[chunk_id]
    return set(chunk_ids)


def join_function_words(graph: Graph, chunk: Chunk) -> str:
    """Return the lemmas of the chunk's function words, separated by spaces."""
    return " ".join(w.lemma for i in chunk.words if not (w := graph.words[i]).content and w.pos != "PUNCT")

"""Named entities and negation, as several systems read them from a graph."""

from alignment import Entity, Graph, Mark, Word

_NEGATIVE_CLASSES = frozenset({"negating", "negative", "denies", "prevents", "forbids"})


def find_new_entities(premise: Graph, hypothesis: Graph) -> list[Entity]:
    """Return the hypothesis's named entities that have a word which is not in the premise."""
    premise_spellings = premise.spellings | {word.norm for word in premise.words}
    return [
        entity
        for entity in hypothesis.entities
        if not premise_spellings.issuperset(get_entity_spellings(hypothesis, entity))
    ]


def get_entity_spellings(graph: Graph, entity: Entity) -> tuple[str, ...]:
    """Return the normalized spelling of each word of `entity`."""
    return tuple(graph.words[index].norm for index in entity.words)


def is_negative(word: Word, graph: Graph) -> bool:
    """Return whether `word` is negated, or is itself a negative expression."""
    chunk = graph.chunks[word.chunk]
    return (chunk.head == word.id and Mark.NEGATED in chunk.marks) or not _NEGATIVE_CLASSES.isdisjoint(
        word.classes
    )

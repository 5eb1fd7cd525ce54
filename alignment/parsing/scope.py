"""Resolves the scope of negation, modality, reports and conditions, from the root down."""

from collections.abc import Sequence

from alignment.parsing.adapter import Phrase
from alignment.structures.graph import Edge, Word
from alignment.structures.linguistic_labels import NON_FACTUAL, Mark, Role, reduce_operators

# The operators that a predicate of each class applies to its complement, innermost first.
_GOVERNOR_OPERATORS: dict[str, tuple[Mark, ...]] = {
    "light": (),
    "exists": (),
    "obliges": (Mark.OBLIGED,),
    "permits": (Mark.PERMITTED,),
    "forbids": (Mark.NEGATED, Mark.OBLIGED),
    "exempts": (Mark.OBLIGED, Mark.NEGATED),
    "advises": (Mark.ADVISED,),
    "plans": (Mark.PLANNED,),
    "considers": (Mark.POSSIBLE,),
    "expects": (Mark.PROBABLE,),
    "desires": (Mark.DESIRED,),
    "attempts": (Mark.ATTEMPTED,),
    "reports": (Mark.REPORTED,),
    "claims": (Mark.CLAIMED,),
    "denies": (Mark.DENIED,),
    "prevents": (Mark.NEGATED,),
    "asks": (Mark.QUESTIONED,),
    "achieves": (),
}
# Predicates of these classes are auxiliary once their complement has their marks.
_TRANSPARENT_CLASSES = frozenset(
    {"light", "exists", "obliges", "permits", "forbids", "exempts", "plans", "expects"}
)
_CLAUSE_ONLY_CLASSES = frozenset({"reports", "claims", "asks"})
_ADVERB_OPERATORS = {"perhaps": Mark.POSSIBLE, "probably": Mark.PROBABLE}
_INHERITED_OPERATORS = NON_FACTUAL - {Mark.DISJUNCT, Mark.DENIED}
_COMPLEMENT_ROLES = (Role.COMPLEMENT, Role.OBJECT, Role.SUBJECT, Role.TOPIC, Role.PURPOSE, Role.GOAL)


def resolve_scope(
    words: Sequence[Word], phrases: Sequence[Phrase], edges: list[Edge]
) -> tuple[list[Edge], list[frozenset[Mark]]]:
    """Return the edges, with the arguments of light predicates copied to their complements, and the marks."""
    children: list[list[int]] = [[] for _ in phrases]
    order: list[int] = []
    for index, phrase in enumerate(phrases):
        (order if phrase.parent is None else children[phrase.parent]).append(index)
    for index in order:
        order += children[index]
    classes = [words[phrase.head].classes for phrase in phrases]
    marks: list[frozenset[Mark]] = [frozenset()] * len(phrases)
    complement_of: dict[int, int] = {}
    for index in order:
        phrase = phrases[index]
        for child in children[index]:
            _mark_from_dependent(phrase, phrases[child], classes[child])
        marks[index] = frozenset(reduce_operators(phrase.operators) | phrase.flags)
        kind = next(filter(classes[index].__contains__, _GOVERNOR_OPERATORS), None)
        # "Thinks it a pity that" presupposes its complement.
        manner = (classes[c] for c in children[index] if phrases[c].role in (Role.ADVERB, Role.GOAL))
        if kind is not None and not (kind == "claims" and any("factive" in names for names in manner)):
            for child in _find_complements(kind, index, phrases, children, classes):
                if kind == "prevents" and _is_state(words[phrases[child].head], phrases[child]):
                    continue  # "Forgot that he had paid", unlike "forgot to pay".
                _apply_governor(kind, phrase, phrases[child])
                if kind in _TRANSPARENT_CLASSES and phrase.predicate:
                    marks[index] |= {Mark.AUXILIARY}
                    complement_of[index] = child
        for child in children[index]:
            head = words[phrases[child].head]
            is_verbal = head.pos == "VERB" or "event" in head.classes
            _propagate_marks(
                phrase,
                marks[index],
                phrases[child],
                is_verbal,
                kind is None and "factive" not in classes[index],
            )
    existing = {(edge.dependent, edge.head) for edge in edges}
    agents = {edge.head for edge in edges if edge.role is Role.SUBJECT and not edge.also}
    for edge in edges:  # Appended edges are visited too, which handles chains of light predicates.
        target = complement_of.get(edge.head)
        if edge.role is Role.SUBJECT and target in agents:
            continue
        if target is not None and target != edge.dependent and (edge.dependent, target) not in existing:
            existing.add((edge.dependent, target))
            edges.append(edge._replace(head=target, derived=True))
    return edges, marks


def _mark_from_dependent(phrase: Phrase, dependent: Phrase, classes: frozenset[str]) -> None:
    if dependent.role is Role.ATTRIBUTION:
        phrase.operators.append(Mark.REPORTED)
    if Mark.DISJUNCT in dependent.operators and dependent.role in (Role.CONJUNCT, Role.CLAUSE):
        phrase.operators.append(Mark.DISJUNCT)
    if "all" in classes and dependent.role is Role.MODIFIER:
        phrase.flags |= {Mark.UNIVERSAL, Mark.DOWNWARD}
    if classes:
        phrase.operators += [add_marks for name, add_marks in _ADVERB_OPERATORS.items() if name in classes]


def _find_complements(
    kind: str,
    index: int,
    phrases: Sequence[Phrase],
    children: Sequence[Sequence[int]],
    classes: Sequence[frozenset[str]],
) -> list[int]:
    """Return the clause or event nouns that a governing word takes as its complement."""
    if not phrases[index].predicate:  # A noun, as in "a plan to build".
        clauses = [
            c for c in children[index] if phrases[c].predicate and phrases[c].role is not Role.CONJUNCT
        ]
        return [] if kind in ("light", "exists", "reports") else clauses[-1:]
    for role in _COMPLEMENT_ROLES:
        for child in reversed(children[index]):
            if phrases[child].role is not role or Mark.CLEFT in phrases[child].flags:
                continue
            if phrases[child].predicate and (role is not Role.PURPOSE or kind not in ("light", "exists")):
                return [child]
            if "event" in classes[child] and kind not in _CLAUSE_ONLY_CLASSES:
                return [child, *(c for c in children[child] if phrases[c].role is Role.CONJUNCT)][::-1]
            clauses = [c for c in children[child] if phrases[c].role is Role.RELATIVE]
            if clauses and kind == "exists" and role in (Role.SUBJECT, Role.TOPIC):
                return clauses[-1:]
    return []


def _is_state(head: Word, clause: Phrase) -> bool:
    is_verbal = head.pos == "VERB" or "event" in head.classes
    return clause.predicate and (not is_verbal or not clause.flags.isdisjoint({Mark.PAST, Mark.ONGOING}))


def _apply_governor(kind: str, governor: Phrase, complement: Phrase) -> None:
    complement.operators += [*_GOVERNOR_OPERATORS[kind], *(governor.operators if governor.predicate else ())]
    if not complement.predicate:
        complement.flags |= {Mark.EVENT} | (governor.flags & {Mark.PAST, Mark.ONGOING})
    complement.flags.add(Mark.GOVERNED)


def _propagate_marks(
    phrase: Phrase, marks: frozenset[Mark], child: Phrase, is_verbal: bool, is_non_factive: bool
) -> None:
    if child.role is Role.CONDITION:
        child.flags.add(Mark.DOWNWARD)
        if child.predicate:
            child.operators.append(Mark.CONDITIONAL)
    elif child.predicate and Mark.GOVERNED not in child.flags:
        if child.role is Role.PURPOSE:
            child.operators.append(Mark.DESIRED)
        elif child.role is Role.COMPLEMENT and is_non_factive:
            child.operators.append(Mark.CLAIMED)
        elif child.role is Role.CLAUSE and is_verbal and Mark.CONCESSIVE not in child.flags:
            # "Open it and press it, please" asks for both.
            shared = marks & (_INHERITED_OPERATORS | {Mark.OBLIGED, Mark.DISJUNCT})
            child.operators += [] if Mark.PAST in child.flags else sorted(shared - set(child.operators))
    if child.role is Role.CONJUNCT:
        child.flags |= marks & {Mark.DOWNWARD, Mark.EXCEPT, Mark.ONLY}
        child.operators += sorted(marks & {Mark.DISJUNCT})
        if (
            is_verbal and phrase.predicate and Mark.GOVERNED not in child.flags
        ):  # "Copying or changing is banned."
            child.operators += [add_marks for add_marks in phrase.operators if add_marks is not Mark.DISJUNCT]
    elif child.role not in (Role.CLAUSE, Role.CAUSE, Role.CONDITION):
        # A complement that inherits its negation from the governor is already marked as downward.
        is_reversing = Mark.NEGATED in marks and (
            Mark.DOWNWARD not in marks if Mark.GOVERNED in marks else phrase.predicate
        )
        if is_reversing != (Mark.DOWNWARD in marks or Mark.UNIVERSAL in marks):
            child.flags.add(Mark.DOWNWARD)

"""Attaches the phrases of one Chinese clause to its verbs, and assigns their roles."""

from collections.abc import Sequence
from itertools import pairwise

from alignment.parsing.chinese.constituents import (
    CONTENT_CATEGORIES,
    NOMINAL_CATEGORIES,
    Category,
    Constituent,
    get_category,
)
from alignment.parsing.grammar_tables import Meaning, get_meanings, get_word_list
from alignment.parsing.word_tree import WordTree
from alignment.structures.linguistic_labels import Mark, Role

_GOVERNING_CLASSES = frozenset(
    {"light", "obliges", "permits", "forbids", "exempts", "advises", "plans", "considers", "expects",
    "desires", "attempts", "reports", "claims", "denies", "prevents", "asks", "factive", "begins"}
)  # fmt: skip
_OBLIQUE_ROLES = (Role.GOAL, Role.SETTING)


def takes_clause(verb: Constituent) -> bool:
    return verb.token.pos in ("VERB", "ADJ") and bool(verb.token.classes & _GOVERNING_CLASSES)


def attach_clause(tree: WordTree, units: Sequence[Constituent]) -> Constituent | None:
    """Attach the constituents of a clause, and return its first verb, or None if it has no verb."""
    units = _reduce_existential(_reduce_copulas(units))
    verb_indexes = [index for index, unit in enumerate(units) if unit.category is Category.VERB]
    if not verb_indexes:
        return None
    start = 0
    for ordinal, verb_index in enumerate(verb_indexes):
        verb = units[verb_index]
        stop = (
            _find_arguments_end(units, verb_index, verb_indexes[ordinal + 1])
            if verb_indexes[ordinal + 1 :]
            else len(units)
        )
        before = units[start:verb_index]
        _attach_arguments(tree, verb, before, units[verb_index + 1 : stop])
        if ordinal:
            _attach_serial_verb(tree, units[verb_indexes[ordinal - 1]], verb, before)
        start = stop
    return units[verb_indexes[0]]


def _reduce_copulas(units: Sequence[Constituent]) -> list[Constituent]:
    """Make the noun after 是 the predicate. Before a verb, as in 是…的, 是 is only emphatic."""
    result = list(units)
    stop = len(result)
    for index in reversed(range(stop)):
        copula = result[index]
        if copula.category is not Category.COPULA:
            continue
        complements = [unit for unit in result[index + 1 : stop] if unit.category in CONTENT_CATEGORIES]
        stop = index
        result[index] = Constituent(Category.OPERATOR, copula.index, copula.token, copula.meaning)
        # The cleft 他买的是书 means 他买书.
        cleft = (
            get_category(result, index - 1) is Category.DE
            and get_category(result, index - 2) is Category.VERB
        )
        if cleft:
            result.insert(index - 2, result.pop(index))
        elif complements and all(unit.category is not Category.VERB for unit in complements):
            nouns = [unit for unit in complements if unit.category is Category.NOUN and not unit.meaning.role]
            nouns = (
                nouns or [unit for unit in complements if unit.category in NOMINAL_CATEGORIES] or complements
            )
            nouns[0].category, nouns[0].meaning = Category.VERB, Meaning()
    return result


def _reduce_existential(units: list[Constituent]) -> list[Constituent]:
    """Reduce 有 to an operator in the existential 没有人来 and the comparative 他没有我高."""
    for index, unit in enumerate(units[:-2]):
        noun = units[index + 1]
        if (
            unit.category is not Category.VERB
            or unit.word != "有"
            or noun.category not in (Category.NOUN, Category.AMOUNT)
        ):
            continue
        rest = units[index + 2 :]
        verb = next(
            (u for u in rest if u.category in (Category.VERB, Category.COORDINATOR, Category.NOUN)), noun
        )
        if verb.category is not Category.VERB or noun.word in get_word_list("zh", "means"):
            continue
        if verb.token.pos == "ADJ" and unit.meaning.marks and get_category(units, index - 1) is Category.NOUN:
            noun.category, noun.meaning = Category.PHRASE, Meaning((), Role.STANDARD)
        unit.category, unit.token.content = Category.OPERATOR, False
    return units


def _find_arguments_end(units: Sequence[Constituent], verb_index: int, next_verb_index: int) -> int:
    """Return the index after the arguments of the first of two verbs."""
    verb, stop = units[verb_index], verb_index + 1
    if takes_clause(verb):
        return stop + (
            verb.word in get_word_list("zh", "telling") and get_category(units, stop) is Category.NOUN
        )
    if get_category(units, stop) is Category.PHRASE and units[stop].meaning.role in (
        *_OBLIQUE_ROLES,
        Role.AS,
    ):
        return stop + 1
    if verb.token.pos != "VERB":
        return stop
    nouns = 0
    while stop < next_verb_index and units[stop].category in NOMINAL_CATEGORIES:
        nouns += units[stop].category is Category.NOUN
        if nouns > 1 or (nouns and units[stop].category is Category.TIME):
            break
        stop += 1
    return stop


def _attach_arguments(
    tree: WordTree, verb: Constituent, before: Sequence[Constituent], after: Sequence[Constituent]
) -> None:
    phrase = tree.phrases[verb.index]
    phrase.predicate = True
    phrase.add_marks(verb.meaning.marks)
    for unit in reversed(before):  # The operator nearest to the verb is the innermost.
        if unit.category is Category.OPERATOR:
            phrase.add_marks(unit.meaning.marks)
    roles = set()
    for unit in (*before, *after):
        if unit.category is Category.PHRASE or (
            unit.category is Category.NOUN and unit.meaning.role and unit in before
        ):
            tree.set_parent(unit.index, verb.index, unit.meaning.role or Role.SETTING, unit.meaning.also)
            tree.phrases[unit.index].add_marks(unit.meaning.marks)
            roles.add(unit.meaning.role)
        elif unit.category in CONTENT_CATEGORIES:
            # The tagger often mistags a sentence-initial noun as an adverb.
            may_be_subject = unit.category is Category.ADVERB and unit.index == 0 and not unit.token.classes
            tree.set_parent(unit.index, verb.index, Role.ADVERB, [Role.SUBJECT] if may_be_subject else [])
    if Role.AGENT in roles:
        phrase.add_marks([Mark.PASSIVE])
    subjects = [unit for unit in before if unit.category is Category.NOUN and not unit.meaning.role]
    subjects = subjects or [unit for unit in before if unit.category is Category.AMOUNT and _is_count(unit)]
    objects = [unit for unit in after if unit.category is Category.NOUN] or [
        u for u in after if u.category in NOMINAL_CATEGORIES
    ][:1]
    _attach_objects(tree, verb, objects, Role.OBJECT in roles, bool(subjects))
    for noun, amount in pairwise(after):  # 岛屿十一个
        if noun.category is Category.NOUN and amount.category is Category.AMOUNT and _is_count(amount):
            tree.set_parent(amount.index, noun.index, Role.MODIFIER)
    _attach_subjects(tree, verb, subjects, bool(objects) or Role.OBJECT in roles)
    _apply_focus(tree, verb, [*before, verb, *after], subjects, objects)


def _is_count(unit: Constituent) -> bool:
    quantity = unit.token.quantity
    return quantity is None or (quantity.dimension.startswith("count") and unit.word[-1] not in "次遍趟回")


def _attach_objects(
    tree: WordTree, verb: Constituent, objects: Sequence[Constituent], has_fronted_object: bool, subject: bool
) -> None:
    ending = get_meanings("zh", "verb_endings").get(verb.word[-1]) if len(verb.word) > 1 else None
    for index, unit in enumerate(objects):
        role, also = Role.OBJECT, set() if unit.category is Category.NOUN else {Role.ADVERB, *_OBLIQUE_ROLES}
        if verb.word in get_word_list("zh", "acting") and unit.category is Category.NOUN:
            unit.token.classes |= {"event"}
        if unit.token.quantity and unit.token.quantity.dimension == "duration":
            role, also = Role.ADVERB, {Role.OBJECT}
        elif index == 0 and ending and ending.role:
            role, also = ending.role, set(ending.also)
        if role is Role.OBJECT and (has_fronted_object or index < len(objects) - 1):
            role, also = Role.GOAL, {Role.OBJECT, Role.AS}
        elif verb.word == "有" and not subject:
            role, also = Role.SUBJECT, {Role.OBJECT}
        elif role is Role.OBJECT and (unit.meaning.role or verb.word in get_word_list("zh", "going")):
            role, also = Role.GOAL, {Role.OBJECT, Role.SETTING}
        tree.set_parent(unit.index, verb.index, role, also)


def _attach_subjects(
    tree: WordTree, verb: Constituent, subjects: Sequence[Constituent], has_object: bool
) -> None:
    if not subjects:
        return
    *topics, subject = subjects
    # Without an object the subject may be the patient: 合同签了.
    may_be_passive = verb.token.pos == "VERB" and not has_object and not topics and not takes_clause(verb)
    tree.set_parent(subject.index, verb.index, Role.SUBJECT, [Role.OBJECT] if may_be_passive else [])
    for topic in topics:
        if verb.token.pos == "VERB" and not has_object:
            tree.set_parent(topic.index, verb.index, Role.TOPIC)
        else:
            tree.set_parent(topic.index, subject.index, Role.MODIFIER)  # 大象鼻子长


def _apply_focus(
    tree: WordTree,
    verb: Constituent,
    units: Sequence[Constituent],
    subjects: Sequence[Constituent],
    objects: Sequence[Constituent],
) -> None:
    """Apply 只 to the following phrase or the object, and 都 and 也 to the subject."""
    if Mark.ONLY in (flags := tree.phrases[verb.index].flags) and (objects or subjects):
        flags.remove(Mark.ONLY)
        tree.phrases[[*subjects, *objects][-1].index].add_marks([Mark.ONLY])
    for index, unit in enumerate(units):
        if unit.category is not Category.FOCUS:
            continue
        targets = [u for u in units[index:] if u.category in (*NOMINAL_CATEGORIES, Category.PHRASE)] or [verb]
        if Mark.ONLY not in unit.meaning.marks:
            targets = list(subjects[-1:])
        for target in targets[:1]:
            tree.phrases[target.index].add_marks(unit.meaning.marks)


def _attach_serial_verb(
    tree: WordTree, earlier: Constituent, verb: Constituent, between: Sequence[Constituent]
) -> None:
    first, phrase = tree.phrases[earlier.index], tree.phrases[verb.index]
    conjunction = next((unit for unit in between if unit.category is Category.COORDINATOR), None)
    if takes_clause(earlier) and conjunction is None:
        tree.set_parent(verb.index, earlier.index, Role.COMPLEMENT)
        return
    tree.set_parent(verb.index, earlier.index, Role.CLAUSE)
    independent = any(unit.category in (Category.OPERATOR, Category.FOCUS, Category.NOUN) for unit in between)
    independent |= earlier.token.pos == "ADJ" or bool(earlier.meaning.marks)
    if not independent and not (conjunction and conjunction.word in get_word_list("zh", "contrasting")):
        # 不得吸烟或饮酒 forbids both, and 没去北京开会 negates both.
        phrase.operators += [add_marks for add_marks in first.operators if add_marks is not Mark.DISJUNCT]
    if conjunction and Mark.NEGATED not in first.operators:
        phrase.add_marks(conjunction.meaning.marks)

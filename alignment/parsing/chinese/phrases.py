"""Reduces each Chinese noun phrase and prepositional phrase to one constituent."""

from collections.abc import Sequence

from alignment.parsing.chinese.clauses import attach_clause
from alignment.parsing.chinese.constituents import (
    CONTENT_CATEGORIES,
    NOMINAL_CATEGORIES,
    Category,
    Constituent,
    get_category,
    has_verb,
)
from alignment.parsing.grammar_tables import Meaning, get_word_list
from alignment.parsing.word_tree import WordTree
from alignment.structures.linguistic_labels import Mark, Role

_ARGUMENT_DEPS = ("nsubj", "nsubjpass", "dobj", "nmod:prep", "nmod:topic")
_SETTING = Meaning((), Role.SETTING, frozenset({Role.GOAL}))
_INSIDE_RELATIVE = (Category.ADVERB, Category.OPERATOR, Category.PHRASE, Category.TIME)


def reduce_phrases(tree: WordTree, units: Sequence[Constituent]) -> list[Constituent]:
    """Return the clause-level constituents of one segment between pauses."""
    reduced = _reduce_nouns(tree, _reduce_particles(tree, units))
    reduced = _reduce_localizers(tree, _reduce_coordination(tree, reduced, final=False), clausal=False)
    reduced = _reduce_coordination(tree, _reduce_modifiers(tree, reduced), final=True)
    return _reduce_prepositions(tree, _reduce_localizers(tree, reduced, clausal=True))


def _reduce_particles(tree: WordTree, units: Sequence[Constituent]) -> list[Constituent]:
    """Merge into each verb its aspect particles, a resultative as in 写完, and the 不 of 听不懂."""
    stack: list[Constituent] = []
    for index, unit in enumerate(units):
        verb = next((u for u in reversed(stack) if u.category is Category.VERB), None)
        last = stack[-1] if stack else None
        is_resultative = unit.word in get_word_list("zh", "results") and unit.category in CONTENT_CATEGORIES
        if unit.category is Category.PARTICLE:
            tree.trailing.add(unit.index)
            if verb:
                tree.phrases[verb.index].add_marks(unit.meaning.marks)
            if last and unit.word == "地" and last.category in CONTENT_CATEGORIES:
                last.category = Category.ADVERB
        elif is_resultative and verb and verb is last and verb.index + 1 == unit.index:
            unit.token.content = False
            tree.trailing.add(unit.index)
        elif verb and last and is_resultative and last.word == "不" and verb.index + 2 == unit.index:
            tree.phrases[verb.index].add_marks([Mark.PERMITTED, Mark.NEGATED])
            tree.trailing.add(stack.pop().index)
            tree.set_parent(unit.index, verb.index, Role.ADVERB)
        elif unit.category is not Category.EMPTY:
            if unit.token.tag == "VA" and verb and any(u.word == "得" for u in units[index - 2 : index]):
                unit.category = Category.ADVERB
            if unit.category in (Category.DE, Category.LOCALIZER):
                tree.trailing.add(unit.index)
            stack.append(unit)
    return stack


def _reduce_nouns(tree: WordTree, units: Sequence[Constituent]) -> list[Constituent]:
    """Attach compound parts, amounts and attributes to the noun that follows them."""
    stack: list[Constituent] = []
    for unit in reversed(units):
        noun = stack[-1] if stack and stack[-1].category in NOMINAL_CATEGORIES else None
        if noun is None or not _is_modifier(tree, unit, noun):
            if unit.category is Category.ATTRIBUTE and get_category(stack, len(stack) - 1) is not Category.DE:
                unit.category = Category.ADVERB if stack and unit.token.tag != "DT" else Category.NOUN
            stack.append(unit)
        elif unit.category is Category.ATTRIBUTE and unit.token.tag == "VA" and not unit.token.classes:
            tree.set_parent(unit.index, noun.index, Role.RELATIVE)
            tree.phrases[unit.index].predicate = True
        else:
            tree.set_parent(unit.index, noun.index, Role.MODIFIER)
            adjacent = unit.index + 1 == noun.index or unit.index + 1 in tree.compounding
            stem = unit.token.pos in ("NOUN", "PROPN", "ADJ") and unit.category is not Category.TIME
            if adjacent and stem and noun.category is Category.NOUN:
                tree.compounding.add(unit.index)
    return stack[::-1]


def _is_modifier(tree: WordTree, unit: Constituent, noun: Constituent) -> bool:
    if unit.category is Category.ATTRIBUTE:
        return True
    if noun.category is not Category.NOUN or noun.token.pos == "PRON":
        return unit.category is noun.category is Category.TIME and not (
            unit.token.quantity or noun.token.quantity
        )
    if unit.category is Category.AMOUNT:
        return True
    adjacent = tree.tokens[unit.index + 1].pos != "NUM"
    argument = unit.token.dep in _ARGUMENT_DEPS and unit.token.head > noun.index
    separate = argument and (unit.token.pos == "PRON" or noun.token.dep in _ARGUMENT_DEPS)
    return unit.category is Category.NOUN and adjacent and not separate and not _is_locative_noun(unit)


def _is_locative_noun(noun: Constituent) -> bool:
    """Return whether a noun ends in a localizer, as 岛上 does."""
    ending = noun.word[-1] in get_word_list("zh", "place_suffixes") and noun.word not in get_word_list(
        "zh", "not_places"
    )
    return ending and len(noun.word) > 1 and noun.category is Category.NOUN and not noun.token.entity


def _reduce_coordination(tree: WordTree, units: Sequence[Constituent], final: bool) -> list[Constituent]:
    """Attach each conjunct to the next. 我的书和他的笔 is deferred until `final`, after each 的."""
    stack: list[Constituent] = []
    for index, unit in enumerate(units):
        is_conjunct = get_category(stack, len(stack) - 1) is Category.COORDINATOR and len(stack) > 1
        if is_conjunct and unit.category in NOMINAL_CATEGORIES and stack[-2].category in NOMINAL_CATEGORIES:
            has_possessors = (
                get_category(stack, len(stack) - 3) is Category.DE
                and get_category(units, index + 1) is Category.DE
            )
            if final or not has_possessors:
                conjunction, earlier = stack.pop(), stack.pop()
                tree.set_parent(earlier.index, unit.index, Role.CONJUNCT)
                negated = Mark.NEGATED in conjunction.meaning.marks
                tree.phrases[(unit if negated else earlier).index].add_marks(conjunction.meaning.marks)
        stack.append(unit)
    return stack


def _reduce_localizers(tree: WordTree, units: Sequence[Constituent], clausal: bool) -> list[Constituent]:
    """Reduce a noun with 里 or 旁 to a location, and a noun or clause with 后 or 时 to a time."""
    stack: list[Constituent] = []
    for unit in units:
        temporal = unit.word in get_word_list("zh", "temporal_localisers")
        if unit.category is not Category.LOCALIZER or not stack or (temporal and not clausal):
            if _is_locative_noun(unit):
                unit.meaning = _SETTING
            stack.append(unit)
            continue
        start = next((i + 1 for i in reversed(range(len(stack))) if _starts_time_phrase(stack[i])), 0)
        clause = temporal and has_verb(stack[start:])
        inner = attach_clause(tree, _reduce_prepositions(tree, stack[start:])) if clause else None
        if inner is not None:
            del stack[start:]
        elif stack[-1].category in CONTENT_CATEGORIES:
            inner = stack.pop()
        else:
            continue
        meaning = unit.meaning if unit.meaning.role else _SETTING
        if unit.token.classes & {"position", "before", "after"} and not (clause and unit.meaning.role):
            unit.token.content = True
            tree.set_parent(inner.index, unit.index, Role.MODIFIER)
            inner, meaning = unit, _SETTING
        stack.append(
            Constituent(Category.PHRASE if temporal else Category.NOUN, inner.index, inner.token, meaning)
        )
    return stack


def _starts_time_phrase(unit: Constituent) -> bool:
    opener = unit.category is Category.PREPOSITION and unit.word in get_word_list("zh", "time_openers")
    return opener or unit.is_deontic or unit.category is Category.SUBORDINATOR


def _reduce_modifiers(tree: WordTree, units: Sequence[Constituent]) -> list[Constituent]:
    """Attach the modifier before each 的 to the following noun. A 的 without a noun is retained."""
    stack: list[Constituent] = []
    for index, unit in enumerate(units):
        if (
            unit.category in NOMINAL_CATEGORIES
            and get_category(stack, len(stack) - 1) is Category.DE
            and len(stack) > 1
        ):
            de = stack.pop()
            _attach_modifier(tree, stack, de, unit, has_verb(units[index + 1 :]))
            _attach_determiners(tree, stack, unit)
        stack.append(unit)
    return stack


def _attach_modifier(
    tree: WordTree, stack: list[Constituent], de: Constituent, noun: Constituent, verb_follows: bool
) -> None:
    verb = _find_relative_verb(stack, de, verb_follows)
    if verb is not None:
        start = _find_relative_start(stack, verb, de)
        if (head := attach_clause(tree, _reduce_prepositions(tree, stack[start:]))) is not None:
            tree.set_parent(head.index, noun.index, Role.RELATIVE)
        del stack[start:]
    elif stack[-1].category in CONTENT_CATEGORIES:
        modifier = stack.pop()
        adjective = modifier.token.pos == "ADJ" and not modifier.token.classes
        tree.set_parent(modifier.index, noun.index, Role.RELATIVE if adjective else Role.MODIFIER)
        tree.phrases[modifier.index].predicate |= adjective
        follows_preposition = (
            stack
            and stack[-1].category is Category.PREPOSITION
            and stack[-1].word in get_word_list("zh", "adnominal")
        )
        if follows_preposition and not verb_follows:
            tree.set_parent(
                modifier.index, noun.index, stack.pop().meaning.role or Role.MODIFIER, [Role.MODIFIER]
            )


def _find_relative_verb(stack: Sequence[Constituent], de: Constituent, verb_follows: bool) -> int | None:
    """Return the index of the verb of the relative clause that ends at `de`, or None."""
    verb = next(
        (i for i in reversed(range(len(stack))) if stack[i].category in (Category.VERB, Category.COPULA)),
        None,
    )
    if verb is None or stack[verb].category is Category.COPULA:
        return None
    if verb == len(stack) - 1:
        return verb
    token, earlier = stack[verb].token, has_verb(stack[:verb])
    if not (verb_follows or earlier) or any(unit.category is Category.OPERATOR for unit in stack[verb:]):
        return None
    if not verb_follows and any(unit.category is Category.COPULA for unit in stack[:verb]):
        return verb  # 是起源于台湾的饮料
    if not verb_follows and get_category(stack, verb - 1) in (Category.NOUN, Category.OPERATOR):
        return None  # 请他担任公司的顾问
    governs = bool(token.classes - {"event"})
    is_initial = (
        verb_follows
        and not governs
        and not earlier
        and not any(u.category is Category.NOUN for u in stack[:verb])
    )
    follows_copula = get_category(stack, verb - 1) is Category.COPULA
    is_parsed_as_relative = token.dep == "acl" or de.token.head == stack[verb].index
    return verb if is_parsed_as_relative or follows_copula or (is_initial and de.token.tag == "DEC") else None


def _find_relative_start(stack: Sequence[Constituent], verb: int, de: Constituent) -> int:
    """Return the start of a relative clause, including its subject if it has no object."""
    adjective = stack[verb].token.pos == "ADJ"
    lacks_subject = not adjective and all(unit.category is not Category.NOUN for unit in stack[verb:])
    start = verb
    while start > 0:
        unit = stack[start - 1]
        follows_preposition = (
            get_category(stack, start - 2) is Category.PREPOSITION and unit.category in CONTENT_CATEGORIES
        )
        inside = not adjective and stack[start - 2].token.head < de.index if follows_preposition else False
        if inside or (follows_preposition and stack[start - 2].word in "被由比"):
            start -= 2
        elif unit.category in _INSIDE_RELATIVE or (unit.category is Category.NOUN and unit.meaning.role):
            start -= 1
        elif (
            unit.category is Category.NOUN
            and lacks_subject
            and (follows_preposition or unit.token.head < de.index)
        ):
            return start - 1
        elif unit.category is Category.COORDINATOR and get_category(stack, start - 2) is Category.VERB:
            start -= 2
        else:
            break
    return start


def _attach_determiners(tree: WordTree, stack: list[Constituent], noun: Constituent) -> None:
    """In 三名涉嫌诈骗的男子, attach the amount to 男子."""
    while stack and (
        stack[-1].category is Category.AMOUNT or stack[-1].token.classes & {"all", "most", "some"}
    ):
        if stack[-1].category not in CONTENT_CATEGORIES:
            return
        tree.set_parent(stack.pop().index, noun.index, Role.MODIFIER)


def _reduce_prepositions(tree: WordTree, units: Sequence[Constituent]) -> list[Constituent]:
    """Assign each preposition's role to its noun. A clause-initial preposition may be retained."""
    stack: list[Constituent] = []
    for unit in units:
        if get_category(stack, len(stack) - 1) is not Category.PREPOSITION or unit.category not in (
            *NOMINAL_CATEGORIES,
            Category.PHRASE,
        ):
            stack.append(unit)
            continue
        preposition = stack.pop()
        meaning = preposition.meaning
        if unit.category is Category.PHRASE and meaning.role is Role.SETTING:
            meaning = unit.meaning
        elif meaning.role is Role.AGENT and unit.category is not Category.NOUN:
            meaning = Meaning((), Role.SOURCE)  # 由5%降到1%
        stack.append(Constituent(Category.PHRASE, unit.index, unit.token, meaning))
    return stack

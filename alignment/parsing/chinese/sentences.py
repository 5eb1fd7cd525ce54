"""Connects the comma-separated clauses of a Chinese sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from alignment.parsing.adapter import Token
from alignment.parsing.chinese.clauses import attach_clause, takes_clause
from alignment.parsing.chinese.constituents import (
    CONTENT_CATEGORIES,
    NOMINAL_CATEGORIES,
    Category,
    Constituent,
    get_category,
    has_verb,
    split_at_pauses,
)
from alignment.parsing.chinese.phrases import reduce_phrases
from alignment.parsing.grammar_tables import Meaning, get_meanings, get_word_list
from alignment.parsing.word_tree import WordTree
from alignment.structures.linguistic_labels import Mark, Role

_CONDITION = Meaning((), Role.CONDITION)


def build_tree(tokens: list[Token], units: Sequence[Constituent]) -> WordTree:
    """Return the tree of a sentence. A parenthetical is attached to the preceding word."""
    tree = WordTree(tokens)
    outer: list[Constituent] = []
    parenthetical: list[Constituent] | None = None
    for unit in units:
        if unit.word == "(" and parenthetical is None:
            parenthetical = []
        elif unit.word == ")" and parenthetical is not None:
            host = next((u for u in reversed(outer) if u.category in CONTENT_CATEGORIES), None)
            for head in _ClauseSequence(tree).attach_clauses(parenthetical):
                if host is not None:
                    tree.set_parent(head.index, host.index, Role.MODIFIER)
            parenthetical = None
        else:
            (outer if parenthetical is None else parenthetical).append(unit)
    main_clauses = _ClauseSequence(tree).attach_clauses(outer + (parenthetical or []))
    if main_clauses and (tokens[-1].form == "?" or any(token.form == "吗" for token in tokens[-2:])):
        tree.phrases[main_clauses[-1].index].add_marks([Mark.QUESTIONED])
    return tree


@dataclass
class _ClauseSequence:
    """The state of clause attachment. A main clause is a root unless an earlier clause governs it."""

    tree: WordTree
    roots: list[Constituent] = field(default_factory=list)
    pending: list[Constituent] = field(
        default_factory=list
    )  # topics and subordinate clauses, for the next main one
    last: Constituent | None = None
    reporter: Constituent | None = None  # a verb whose complement follows the comma
    governed: Constituent | None = None  # a clause whose report or condition continues after the comma

    def attach_clauses(self, units: Sequence[Constituent]) -> list[Constituent]:
        clauses = [clause for segment in split_at_pauses(units) for clause in _split_at_consequents(segment)]
        final_consequent = max((i for i, clause in enumerate(clauses) if _is_consequent(clause)), default=-1)
        for index, clause in enumerate(clauses):
            final = index == len(clauses) - 1
            meaning = _find_subordinator(clause, final)
            continued = self.pending and self.pending[-1].meaning.role is Role.CONDITION
            if meaning is None and continued and index < final_consequent and not _is_consequent(clause):
                meaning = _CONDITION
            self._add_clause(reduce_phrases(self.tree, clause), meaning, final)
        for unit in self.pending:
            if unit.category in CONTENT_CATEGORIES and self.last is not None:
                self.tree.set_parent(
                    unit.index, self.last.index, unit.meaning.role or Role.ADVERB, unit.meaning.also
                )
            elif unit.category in CONTENT_CATEGORIES:
                self.roots.append(unit)
            if unit.category is Category.PHRASE:
                dangling = self.last is None and unit.meaning.role is Role.CONDITION
                self.tree.phrases[unit.index].add_marks([*unit.meaning.marks, *[Mark.CONDITIONAL] * dangling])
        return self.roots

    def _add_clause(self, units: list[Constituent], meaning: Meaning | None, final: bool) -> None:
        if not units:
            return
        _infer_predicate(units, final or meaning is not None)
        copular = any(unit.category is Category.COPULA for unit in units)
        if meaning is None and units[-1].category is Category.DE and not final and not copular:
            meaning = _CONDITION  # 逾期未交的,… is a conditional in legal text.
        if meaning is not None:
            if (head := attach_clause(self.tree, units)) is not None:
                units = [Constituent(Category.PHRASE, head.index, head.token, meaning)]
            self.pending += units
        elif not has_verb(units) or (head := attach_clause(self.tree, self.pending + units)) is None:
            self.pending += units
        else:
            self._attach_main_clause(head, units)

    def _attach_main_clause(self, head: Constituent, units: Sequence[Constituent]) -> None:
        tree, opening = self.tree, units[0]
        conditional = any(unit.meaning.role is Role.CONDITION for unit in self.pending)
        if self.reporter is not None:
            tree.set_parent(head.index, self.reporter.index, Role.COMPLEMENT)
            self.governed = head
        elif self.last is not None and Mark.DISJUNCT in opening.meaning.marks:
            tree.set_parent(head.index, self.last.index, Role.CLAUSE)
            tree.phrases[head.index].add_marks([Mark.DISJUNCT])
        elif self.governed is not None and not conditional and not takes_clause(head):
            tree.set_parent(head.index, self.governed.index, Role.CLAUSE)
        else:
            if self.roots and opening.word in get_word_list("zh", "therefore"):
                tree.set_parent(self.roots.pop().index, head.index, Role.CAUSE)
            self.roots.append(head)
            self.governed = head if conditional else None
        if opening.word in get_word_list("zh", "otherwise"):
            tree.phrases[head.index].add_marks([Mark.CONDITIONAL])
        ending = units[-1]
        reports = ending.category is Category.VERB and ending.word in get_word_list("zh", "quoting")
        self.last, self.reporter, self.pending = head, ending if reports else None, []


def _is_consequent(units: Sequence[Constituent]) -> bool:
    return any(
        unit.word in get_word_list("zh", "consequents") and unit.category not in CONTENT_CATEGORIES
        for unit in units
    )


def _split_at_consequents(units: list[Constituent]) -> Iterator[list[Constituent]]:
    """Split a conditional that has no comma, such as 如果下雨就取消, into two clauses."""
    start = 0
    for index, unit in enumerate(units):
        earlier = units[start:index] if _is_consequent([unit]) or unit.is_deontic else []
        opened = any(
            _is_subordinator(u) and (u.category is Category.SUBORDINATOR or u is earlier[0]) for u in earlier
        )
        if opened and has_verb(earlier):
            yield earlier
            start = index
    yield units[start:]


def _find_subordinator(units: Sequence[Constituent], final: bool) -> Meaning | None:
    """Return the meaning of the subordinator or preposition that introduces the clause, if any."""
    for index, unit in enumerate(units):
        if unit.category is Category.VERB:
            break
        if not _is_subordinator(unit):
            continue
        rest = units[index + 1 :]
        opens = all(u.category is Category.COORDINATOR for u in units[:index]) and unit.word != "以"
        whole = opens and not final and has_verb(rest)
        direct = get_category(rest, 0) is Category.VERB and all(u.category is not Category.DE for u in rest)
        if unit.category is Category.SUBORDINATOR or whole or direct:
            unit.category = Category.SUBORDINATOR
            return get_meanings("zh", "subordinators")[unit.word]
    return None


def _is_subordinator(unit: Constituent) -> bool:
    return unit.category in (Category.PREPOSITION, Category.SUBORDINATOR) and unit.word in get_meanings(
        "zh", "subordinators"
    )


def _infer_predicate(units: Sequence[Constituent], is_required: bool) -> None:
    """Make the last word of a verbless clause its predicate, as in 门票五十元."""
    content_units = [unit for unit in units if unit.category in CONTENT_CATEGORIES]
    if has_verb(units) or not content_units:
        return
    last = content_units[-1]
    has_subject = (
        len(content_units) > 1
        and last.category in (Category.NOUN, Category.AMOUNT)
        and content_units[0].category is not Category.TIME
    )
    has_operator = any(unit.category is Category.OPERATOR and unit.meaning.marks for unit in units)
    if has_subject or (
        (is_required or has_operator)
        and last.category in (*NOMINAL_CATEGORIES, Category.ADVERB, Category.ATTRIBUTE)
    ):
        last.category, last.meaning = Category.VERB, Meaning()

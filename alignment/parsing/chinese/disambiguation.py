"""Corrects the categories of Chinese words from their syntactic context."""

from collections.abc import Sequence
from itertools import takewhile

from alignment.parsing.chinese.constituents import (
    CONTENT_CATEGORIES,
    NOMINAL_CATEGORIES,
    Category,
    Constituent,
    get_category,
    has_verb,
)
from alignment.parsing.grammar_tables import Meaning, get_meanings, get_word_list
from alignment.structures.linguistic_labels import Mark, Role
from knowledge.resources.grammar import get_grammar

_OPEN_CATEGORIES = (Category.NOUN, Category.ATTRIBUTE, Category.ADVERB)
_ATTRIBUTIVE = ("compound:nn", "amod")
_SERIAL = ("ROOT", "conj", "compound:vc", "advmod:rcomp")
_ASPECTS = ("了", "着", "过")


def correct_categories(units: Sequence[Constituent]) -> None:
    """Correct the categories within one segment between pauses: verbs first, then their dependents."""
    for rule in (
        _correct_function_word,
        _correct_verb_or_noun,
        _correct_possession,
        _correct_lexical_passive,
        _correct_coverb,
        _correct_preverbal,
    ):
        for index in range(len(units)):
            rule(units, index)


def _correct_function_word(units: Sequence[Constituent], index: int) -> None:
    """Detect the content-word use of a function word: 会 "meeting", 上 "go up", 地 "ground"."""
    unit = units[index]
    tag = unit.token.tag
    after_title = index > 0 and units[index - 1].word in "》”」"
    after_content = after_title or get_category(units, index - 1) in CONTENT_CATEGORIES
    if unit.category is Category.LOCALIZER:
        # 在…上 and 从…起 are circumpositions.
        has_opener = any(u.word in get_word_list("zh", "time_openers") for u in units[:index])
        is_paired = has_opener and (
            has_verb(units[index + 1 :]) or get_category(units, index + 1) is Category.DE
        )
        if not after_content or (len(unit.word) == 1 and tag in ("VV", "JJ", "DT", "AD") and not is_paired):
            unit.category = {"VV": Category.VERB, "NN": Category.NOUN, "NT": Category.TIME}.get(
                tag, Category.ATTRIBUTE
            )
    elif unit.category is Category.PARTICLE and unit.word in get_word_list("zh", "open_particles"):
        if tag in ("NN", "VV", "AD") and get_category(units, index - 1) is not Category.VERB:
            unit.category = {"NN": Category.NOUN, "VV": Category.VERB, "AD": Category.ADVERB}[tag]
            if unit.word == "得" and get_category(units, index + 1) in (
                Category.NOUN,
                Category.PARTICLE,
                Category.AMOUNT,
            ):
                unit.category = Category.VERB
            elif unit.word == "得":
                unit.category, unit.meaning = Category.OPERATOR, Meaning((Mark.OBLIGED,))
    elif unit.category in (Category.OPERATOR, Category.FOCUS) and unit.word in get_word_list(
        "zh", "also_nouns"
    ):
        if tag == "NN" and get_category(units, index + 1) is not Category.VERB:
            unit.category = Category.NOUN
        elif tag == "M":
            unit.category = Category.EMPTY
    elif unit.word == "等" and tag != "ETC":
        unit.category = Category.VERB if tag == "VV" else Category.EMPTY
    elif (
        tag == "M"
        and unit.category is Category.NOUN
        and index
        and unit.word in get_word_list("zh", "classifiers")
    ):
        unit.category = Category.EMPTY
    if unit.category in CONTENT_CATEGORIES and unit.word == unit.token.form:
        unit.meaning = Meaning()


def _correct_verb_or_noun(units: Sequence[Constituent], index: int) -> None:
    unit = units[index]
    if (
        unit.category in _OPEN_CATEGORIES
        and unit.token.tag not in ("PN", "DT")
        and _must_be_verb(units, index)
    ):
        unit.category = Category.VERB
    elif unit.category is Category.ADVERB and _is_argument(units, index):
        unit.category = Category.NOUN
    elif (
        unit.category is Category.VERB
        and not unit.meaning.marks
        and has_verb(u for u in units if u is not unit)
    ):
        before, after = get_category(units, index - 1), get_category(units, index + 1)
        if unit.token.tag == "VA":
            unit.category = (
                Category.ATTRIBUTE
                if after is Category.NOUN and before is not Category.NOUN
                else Category.VERB
            )
        elif after is not Category.PARTICLE and before is not Category.OPERATOR and _is_noun(units, index):
            unit.category = Category.NOUN


def _must_be_verb(units: Sequence[Constituent], index: int) -> bool:
    """Return whether the word takes an aspect particle, or is the only possible verb after a modal."""
    rest = units[index + 1 :]
    if get_category(rest, 0) is Category.PARTICLE and rest[0].word in _ASPECTS:
        return len(rest) > 1 or not has_verb(units)
    follows_modal = get_category(units, index - 1) is Category.OPERATOR and _requires_verb(units[index - 1])
    is_last_candidate = (
        units[index].category is not Category.ADVERB or get_category(rest, 0) is not Category.NOUN
    )
    return follows_modal and is_last_candidate and not has_verb(rest)


def _is_argument(units: Sequence[Constituent], index: int) -> bool:
    """Return whether the word follows a preposition or precedes a localizer, which no adverb does."""
    before, after = get_category(units, index - 1), get_category(units, index + 1)
    follows_preposition = before is Category.PREPOSITION and units[index - 1].word not in ("被", "在")
    return not units[index].token.classes and (follows_preposition or after is Category.LOCALIZER)


def _is_noun(units: Sequence[Constituent], index: int) -> bool:
    """Return whether a word tagged as a verb is in a nominal position of a clause with another verb."""
    unit, rest = units[index], units[index + 1 :]
    before, after = get_category(units, index - 1), get_category(rest, 0)
    if before is Category.DE:
        return not _ends_subject(units, index)
    if (
        before is Category.PREPOSITION
        and after is Category.NOUN
        and get_category(rest, 1) is Category.LOCALIZER
    ):
        return rest[1].word not in get_word_list("zh", "temporal_localisers")
    if not rest and unit.word in get_word_list("zh", "verbal_nouns"):
        return before in _OPEN_CATEGORIES
    if unit.token.classes - {"event", "generic"} or len(unit.word) == 1:
        return False
    if before is None and after in (Category.PREPOSITION, Category.ADVERB, Category.TIME, Category.ATTRIBUTE):
        # A clause-initial word without an object is the subject of the following verb.
        return not any(
            u.category in (Category.DE, Category.NOUN)
            for u in takewhile(lambda u: u.category is not Category.VERB, rest)
        )
    if after in (Category.VERB, Category.OPERATOR, Category.COPULA, Category.FOCUS):
        named_cause = index > 1 and units[index - 2].meaning.role is Role.CAUSE
        if before is Category.PREPOSITION:
            return units[index - 1].word not in ("被", "在")
        is_initial = before is None and rest[0].word not in get_word_list("zh", "consequents")
        return (is_initial and after is not Category.VERB) or (before is Category.NOUN and named_cause)
    if after is Category.COORDINATOR:
        return before is Category.VERB and not has_verb(rest)
    if after is Category.NOUN:
        return unit.token.dep in _ATTRIBUTIVE
    is_object = unit.token.dep == "dobj" or "generic" in unit.token.classes
    is_object |= before is Category.VERB and unit.token.dep not in _SERIAL
    return not rest and is_object and (before is Category.NOUN or not units[index - 1].token.classes)


def _ends_subject(units: Sequence[Constituent], index: int) -> bool:
    """Return whether the verb after 的 is the main verb, as in 迟到的扣工资."""
    return get_category(units, index - 2) is Category.VERB and not has_verb(
        [*units[: index - 2], *units[index + 1 :]]
    )


def _requires_verb(operator: Constituent) -> bool:
    return operator.word not in get_meanings("zh", "having") and operator.word not in get_word_list(
        "zh", "also_verbs"
    )


def _correct_possession(units: Sequence[Constituent], index: int) -> None:
    """Read 没有 before a noun as the negated verb 有."""
    unit, rest = units[index], units[index + 1 :]
    meaning = get_meanings("zh", "having").get(unit.word)
    if meaning is None or (
        unit.category is Category.PREPOSITION and any(u.word.startswith("才") for u in rest)
    ):
        return
    following = next((u for u in rest if u.category not in (Category.ADVERB, Category.EMPTY)), None)
    if (
        unit.category is Category.OPERATOR
        and following
        and following.category not in (*NOMINAL_CATEGORIES, Category.ATTRIBUTE)
    ):
        return
    if unit.category is Category.PREPOSITION and (index == 0 and has_verb(rest)):
        return
    unit.category, unit.meaning = Category.VERB, meaning
    unit.token.lemma, unit.token.classes = "有", get_grammar("zh").get_classes("有")


def _correct_lexical_passive(units: Sequence[Constituent], index: int) -> None:
    """Read 受到老师的表扬 as the passive 被老师表扬."""
    unit, last = units[index], units[-1]
    if unit.word not in get_word_list("zh", "suffering") or last is unit or has_verb(units[index + 1 : -1]):
        return
    if last.category is Category.VERB or "event" in last.token.classes or last.token.tag == "VV":
        last.category = Category.VERB
        between = [u for u in units[index + 1 : -1] if u.category is not Category.PARTICLE]
        if between and between[-1].category is Category.DE:
            between[-1].category = Category.EMPTY
        if any(u.category is Category.NOUN for u in between):
            unit.category, unit.meaning = Category.PREPOSITION, get_meanings("zh", "prepositions")["被"]
        else:
            unit.category, unit.meaning = Category.OPERATOR, Meaning((Mark.PASSIVE,))


def _correct_coverb(units: Sequence[Constituent], index: int) -> None:
    """Read a preposition or an auxiliary as the verb of a clause that has no other verb."""
    unit, rest = units[index], units[index + 1 :]
    before, after = get_category(units, index - 1), get_category(rest, 0)
    has_following_verb = has_verb(rest) and after not in (Category.LOCALIZER, Category.DE)
    if unit.category is Category.COPULA and unit.word == "为":
        if before is Category.VERB:
            unit.category, unit.meaning = (
                Category.PREPOSITION,
                Meaning((), Role.AS, frozenset({Role.GOAL, Role.OBJECT})),
            )
        elif any(u.word == "以" for u in units[:index]):
            return
        elif has_verb(takewhile(lambda u: u.category is not Category.DE, rest[::-1])) and (
            unit.token.tag != "VC" or index == 0
        ):
            unit.category, unit.meaning = Category.PREPOSITION, get_meanings("zh", "prepositions")["为"]
    elif (
        unit.category is Category.OPERATOR
        and unit.word in get_word_list("zh", "also_verbs")
        and not has_following_verb
    ):
        unit.category, unit.meaning = (
            Category.VERB,
            Meaning((Mark.NEGATED,) if unit.word[0] in "不无" else ()),
        )
        unit.token.lemma = unit.word.lstrip("不无")
        unit.token.classes = get_grammar("zh").get_classes(unit.word)
    elif unit.category is Category.PREPOSITION and unit.word in get_word_list("zh", "coverbs"):
        is_only_verb = not has_verb(rest) and not has_verb(units[:index]) and unit.token.tag != "P"
        is_only_verb |= not has_verb(units) and before in (
            Category.NOUN,
            Category.OPERATOR,
            Category.FOCUS,
            Category.EMPTY,
        )
        is_only_verb |= not has_verb(rest) and before is Category.OPERATOR
        if unit.word == "在" and after is Category.VERB and unit.token.tag == "AD":
            unit.category, unit.meaning = Category.OPERATOR, Meaning((Mark.ONGOING,))
        elif is_only_verb or after in (None, Category.PARTICLE, Category.DE):
            unit.category, unit.meaning = Category.VERB, Meaning()
    elif unit.category is Category.COORDINATOR and unit.word in get_meanings("zh", "prepositions"):
        is_reciprocal = any(u.word in get_word_list("zh", "reciprocal") for u in rest)
        if has_verb(rest) and (
            unit.token.tag == "P" or before not in (*NOMINAL_CATEGORIES, Category.VERB) or is_reciprocal
        ):
            unit.category, unit.meaning = Category.PREPOSITION, get_meanings("zh", "prepositions")[unit.word]


def _correct_preverbal(units: Sequence[Constituent], index: int) -> None:
    """Read 将 before a noun as 把, and 被 before a verb as an agentless passive."""
    unit, after = units[index], get_category(units, index + 1)
    nominal = after in (Category.NOUN, Category.ATTRIBUTE, Category.AMOUNT, Category.EMPTY)
    if unit.word == "将" and unit.category is Category.OPERATOR and has_verb(units[index + 1 :]):
        if unit.token.tag == "BA" or (nominal and after is not Category.EMPTY):
            unit.category, unit.meaning = Category.PREPOSITION, get_meanings("zh", "prepositions")["把"]
    elif unit.word == "较" and after in (Category.VERB, Category.ATTRIBUTE):
        unit.category, unit.meaning = Category.OPERATOR, Meaning()
    elif unit.word == "被" and after in (Category.VERB, Category.ADVERB):
        unit.category, unit.meaning = Category.OPERATOR, Meaning((Mark.PASSIVE,))

"""Corrects the parent of each bunsetsu where the grammar leaves no choice, and completes its role."""

from collections.abc import Sequence

from alignment.parsing.adapter import Phrase, Token
from alignment.structures.linguistic_labels import ARGUMENTS, CLAUSAL, Mark, Role

_CORE_ROLES = (Role.SUBJECT, Role.OBJECT)


def complete_tree(tokens: Sequence[Token], phrases: Sequence[Phrase]) -> None:
    """Correct the parent of each phrase, and set the roles that particles do not determine."""
    if not phrases:
        return
    phrases[-1].parent, phrases[-1].role, phrases[-1].predicate = None, Role.ROOT, True
    for index in reversed(range(len(phrases) - 1)):
        phrase = phrases[index]
        if phrase.parent is None or phrase.parent < index:
            phrase.parent = index + 1
        _attach_quoted_sentence(tokens, phrases, index)
        _attach_list_item(tokens, phrases, index)
        _attach_event_agent(tokens, phrases, index)
        _complete_role(tokens, phrase, phrases[phrase.parent])
        _reattach_to_ancestor(tokens, phrases, phrase)
    _lift_arguments(tokens, phrases)
    _resolve_gapping(tokens, phrases)
    for index, phrase in enumerate(phrases[:-1]):
        _attach_floating_quantifier(tokens, phrases, index)
        parent = phrases[phrase.parent or 0]
        nominal = parent.parent is None and tokens[parent.head].pos not in ("VERB", "ADJ")
        if {Mark.NOMINALISED, Mark.TOPIC} <= phrase.flags and nominal and not is_verbal(tokens, parent):
            phrase.flags.add(Mark.CLEFT)


def get_last_word(tokens: Sequence[Token], phrase: Phrase) -> Token:
    """Return the last token of `phrase` that is not punctuation."""
    words = tokens[phrase.start : phrase.stop]
    return next((token for token in reversed(words) if token.pos != "PUNCT"), words[-1])


def has_comma(tokens: Sequence[Token], phrase: Phrase) -> bool:
    """Return whether `phrase` ends in a comma."""
    return tokens[phrase.stop - 1].tag.endswith("読点")


def _is_time(word: Token) -> bool:
    return word.quantity.is_time if word.quantity else "副詞可能" in word.tag and not word.classes - {"now"}


def is_verbal(tokens: Sequence[Token], phrase: Phrase) -> bool:
    """Return whether `phrase` is a predicate other than a noun with the copula."""
    head = tokens[phrase.head]
    follower = tokens[min(phrase.head + 1, phrase.stop - 1)]
    governs = bool(head.classes - {"event", "generic", "indefinite", "pronoun"})
    return phrase.predicate and (head.pos in ("VERB", "ADJ") or follower.tag.startswith("動詞") or governs)


def _attach_quoted_sentence(tokens: Sequence[Token], phrases: Sequence[Phrase], index: int) -> None:
    """Attach a sentence that ends inside a quotation to the last phrase of the quotation."""
    phrase = phrases[index]
    if tokens[phrase.stop - 1].form == "。":
        for later_index in range(index + 1, len(phrases)):
            if any(
                t.form in ("」", "』") for t in tokens[phrases[later_index].start : phrases[later_index].stop]
            ):
                phrase.parent, phrase.role, phrase.predicate = later_index, Role.CLAUSE, True
                return


def _attach_list_item(tokens: Sequence[Token], phrases: Sequence[Phrase], index: int) -> None:
    """In AやB、Cなど and AとBとC, attach each item to the next."""
    phrase, following = phrases[index], phrases[index + 1]
    head, previous_role = tokens[phrase.head], phrases[index - 1].role if index else None
    if phrase.predicate or is_verbal(tokens, following) or head.pos not in ("NOUN", "PROPN"):
        return
    if phrase.role is Role.PARTNER:
        is_list_item = previous_role is Role.PARTNER or following.role is Role.CONJUNCT
    else:
        is_bare = phrase.role is Role.ROOT and has_comma(tokens, phrase) and "副詞可能" not in head.tag
        ends_list = any(token.form in ("など", "等") for token in tokens[following.start : following.stop])
        is_list_item = is_bare and (
            previous_role is Role.CONJUNCT or following.role is Role.CONJUNCT or ends_list
        )
    if is_list_item:
        phrase.parent, phrase.role = index + 1, Role.CONJUNCT


def _attach_event_agent(tokens: Sequence[Token], phrases: Sequence[Phrase], index: int) -> None:
    """In AによるBの買収, attach A to the event noun as its agent or cause."""
    phrase = phrases[index]
    if phrase.role is not Role.AGENT or tokens[phrase.stop - 1].form != "よる":
        return
    for later_index in range(index + 1, len(phrases)):
        if "event" in tokens[phrases[later_index].head].classes:
            phrase.parent = later_index
        if phrases[later_index].role is not Role.MODIFIER and not phrases[later_index].also:
            break
    if (
        "event" in tokens[phrases[phrase.parent or 0].head].classes
        and "event" not in tokens[phrase.head].classes
    ):
        phrase.role, phrase.also = Role.SUBJECT, frozenset({Role.CAUSE, Role.SETTING, Role.MODIFIER})


def _complete_role(tokens: Sequence[Token], phrase: Phrase, parent: Phrase) -> None:
    head, last = tokens[phrase.head], get_last_word(tokens, phrase)
    has_nominal_parent = not is_verbal(tokens, parent)
    modified = phrase.start > 0 and bool(tokens[phrase.start - 1].inflection)
    if phrase.role is Role.ROOT and phrase.predicate:
        if "連体形" in last.inflection or "終止形" in last.inflection or last.form == "いう":
            phrase.role = (
                Role.RELATIVE if has_nominal_parent or not has_comma(tokens, phrase) else Role.CLAUSE
            )
        else:
            adverbial = head.pos == "ADJ" and not has_comma(tokens, phrase) and not phrase.operators
            phrase.role = Role.ADVERB if adverbial else Role.CLAUSE
    elif phrase.role is Role.ROOT:
        is_list_item = has_comma(tokens, phrase) and head.pos != "ADV" and "副詞可能" not in head.tag
        if (
            has_nominal_parent
            and head.pos != "ADV"
            and not (parent.parent is None and (head.quantity or is_list_item))
        ):
            phrase.role = Role.CONJUNCT if is_list_item and not head.quantity else Role.MODIFIER
        else:
            phrase.role = Role.MODIFIER if head.pos == "DET" else Role.ADVERB
    elif phrase.role is Role.MODIFIER and phrase.predicate and Mark.NOMINALISED not in phrase.flags:
        phrase.role = Role.RELATIVE
    elif (
        phrase.role is Role.MODIFIER
        and not has_nominal_parent
        and parent.role in (Role.RELATIVE, Role.CONDITION)
    ):
        phrase.also = frozenset({Role.SUBJECT})  # 背の高い人
        if last.form == "の" and tokens[parent.head].pos == "VERB" and phrase.stop == parent.start:
            phrase.role, phrase.also = Role.SUBJECT, frozenset({Role.MODIFIER})  # 母の作った料理
    elif (
        phrase.role is Role.PARTNER
        and has_nominal_parent
        and (parent.parent is not None or head.dep == "nmod")
    ):
        phrase.role = Role.CONJUNCT
    elif phrase.role is Role.GOAL and head.pos == "ADJ":
        phrase.role = Role.ADVERB
    elif phrase.role is Role.GOAL and "へ" in (token.form for token in tokens[phrase.head : phrase.stop]):
        phrase.also |= {Role.LIMIT}
    elif phrase.role is Role.TOPIC and not has_nominal_parent and _is_time(head) and not modified:
        phrase.role, phrase.also = Role.ADVERB, frozenset({Role.SUBJECT, Role.CONDITION})  # 今年は
    elif phrase.role is Role.SETTING and last.form == "で" and has_comma(tokens, phrase):
        if last.pos == "AUX" or head.pos == "ADJ" or head.dep in ("advcl", "acl"):
            phrase.role, phrase.predicate = Role.CLAUSE, True
    elif phrase.role is Role.COMPLEMENT and not tokens[parent.head].classes - {"event", "exists", "light"}:
        # と after a plain present form, before a verb that takes no quotation, means "if".
        if Mark.PAST not in phrase.flags and Mark.QUESTIONED not in phrase.operators:
            phrase.role = Role.CONDITION if tokens[parent.head].norm != "為る" else phrase.role
    elif phrase.role is Role.CONDITION and Mark.PAST in phrase.flags and Mark.PAST in parent.flags:
        phrase.role = Role.SEQUENCE  # "when it happened"


def _reattach_to_ancestor(tokens: Sequence[Token], phrases: Sequence[Phrase], phrase: Phrase) -> None:
    """Reattach case-marked phrases to a predicate, and topics to outside relative or conditional clauses."""
    while (
        phrase.parent is not None and (grandparent := (parent := phrases[phrase.parent]).parent) is not None
    ):
        topic_inside = phrase.role is Role.TOPIC and Mark.TOPIC in phrase.flags
        topic_inside &= parent.role in (Role.RELATIVE, Role.CONDITION, Role.ADVERB) or not parent.predicate
        case_on_noun = phrase.role in _CORE_ROLES and not parent.predicate and parent.role not in CLAUSAL
        case_on_noun &= "event" not in tokens[parent.head].classes and parent.role is not Role.GOAL
        case_on_noun |= (
            phrase.role is Role.SOURCE and parent.role in (Role.LIMIT, Role.GOAL) and not parent.predicate
        )
        if not (topic_inside or case_on_noun or not tokens[parent.head].content):
            return
        phrase.parent = grandparent


def _lift_arguments(tokens: Sequence[Token], phrases: Sequence[Phrase]) -> None:
    """Move an argument out of a relative clause if the main verb lacks it: 子供が走っている猫を見た."""
    for index, clause in enumerate(phrases):
        if clause.role is not Role.RELATIVE or clause.parent is None:
            continue
        noun = phrases[clause.parent]
        if noun.parent is None or noun.role not in ARGUMENTS:
            continue
        inner = [p for p in phrases[:index] if p.parent == index]
        outer = {p.role for p in phrases[: noun.parent] if p.parent == noun.parent}
        for role in _CORE_ROLES:
            fillers = [p for p in inner if p.role is role]
            if not fillers or role in outer or (role is Role.SUBJECT and Role.TOPIC in outer):
                continue
            saturated = role is Role.SUBJECT and any(p.role is Role.OBJECT for p in inner)
            generic = "generic" in tokens[noun.head].classes or "副詞可能" in tokens[noun.head].tag
            if len(fillers) > 1 or has_comma(tokens, fillers[0]) or (saturated and not generic):
                fillers[0].parent = noun.parent


def _resolve_gapping(tokens: Sequence[Token], phrases: Sequence[Phrase]) -> None:
    """In 兄は紅茶を、妹はココアを頼んだ, attach the first topic to its own object."""
    for index, (first, filler, second) in enumerate(zip(phrases, phrases[1:], phrases[2:], strict=False)):
        parallel = first.role is second.role and first.role in (Role.TOPIC, Role.SUBJECT, Role.CONDITION)
        if parallel and has_comma(tokens, filler) and not filler.predicate and not has_comma(tokens, first):
            first.parent = index + 1
            later_phrase = next((p for p in phrases[index + 3 :] if p.parent in (second.parent, None)), None)
            if later_phrase is not None and filler.role not in ARGUMENTS:
                filler.parent, filler.role, filler.predicate = second.parent, Role.CLAUSE, True


def _attach_floating_quantifier(tokens: Sequence[Token], phrases: Sequence[Phrase], index: int) -> None:
    """Attach a floating quantifier to its noun: 4冊 in 本を4冊買った, or すべて in the same position."""
    phrase, word = phrases[index], tokens[phrases[index].head]
    is_count = word.quantity.dimension.startswith("count") if word.quantity else "floating" in word.classes
    if index == 0 or not is_count:
        return
    previous_role = phrases[index - 1]
    is_floating = phrase.role in (Role.ADVERB, Role.CONJUNCT, Role.MODIFIER) and previous_role.role in (
        *_CORE_ROLES,
        Role.TOPIC,
    )
    if (
        is_floating
        and phrase.stop - phrase.head == 1 + has_comma(tokens, phrase)
        and previous_role.parent != index
    ):
        phrase.parent, phrase.role = index - 1, Role.MODIFIER

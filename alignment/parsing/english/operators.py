"""Assigns marks for English negation, modality, tense and voice."""

from alignment.parsing.english.heads import SUBJECT_DEPS, DependencyTree
from alignment.parsing.grammar_tables import get_meanings, get_word_list
from alignment.structures.linguistic_labels import Mark, Role

_AUXILIARY_DEPS = ("aux", "auxpass", "cop", "semi")
_CORE_ROLES = (Role.SUBJECT, Role.OBJECT)


def assign_marks(tree: DependencyTree) -> None:
    """Mark each content word. `assign_roles` must run first."""
    content_indexes = [index for index, token in enumerate(tree.tokens) if token.content]
    for index in content_indexes:
        _mark_tense_and_voice(tree, index)
        _apply_function_words(tree, index)
    for index in content_indexes:
        _share_auxiliaries(tree, index)
    for index in content_indexes:
        _apply_negative_noun(tree, index)
    for index in content_indexes:
        _resolve_negated_disjunction(tree, index)


def _mark_tense_and_voice(tree: DependencyTree, index: int) -> None:
    token, phrase = tree.tokens[index], tree.phrases[index]
    auxiliaries = [tree.tokens[child] for child in tree.get_children(index, *_AUXILIARY_DEPS)]
    perfect = any(word.lemma == "have" and word.dep == "aux" for word in auxiliaries)
    if perfect or any(word.tag == "VBD" for word in [token, *auxiliaries]):
        phrase.add_marks([Mark.PAST])
    if token.tag == "VBG" or any(word.tag == "VBG" and word.dep == "auxpass" for word in auxiliaries):
        phrase.add_marks([Mark.ONGOING])
    participle = token.tag == "VBN" and not perfect and token.dep not in ("ROOT", "conj")
    if (participle and not tree.get_children(index, "nsubj")) or tree.get_children(index, "auxpass", "agent"):
        phrase.add_marks([Mark.PASSIVE])
    if phrase.parent is not None:
        return
    if tree.tokens[-1].form == "?":
        phrase.add_marks([Mark.QUESTIONED])


def _apply_function_words(tree: DependencyTree, index: int) -> None:
    """Apply operators, with the earlier one outermost, except for the modals in `under_negation`."""
    token, phrase = tree.tokens[index], tree.phrases[index]
    operators, focus = get_meanings("en", "operators"), get_meanings("en", "focus")
    words = [tree.tokens[c] for c in tree.get_children(index) if not tree.tokens[c].content]
    keys = [word.lemma for word in words]
    if "may" in keys and _is_permissive_may(tree, index):
        keys[keys.index("may")] = "can"
    marks: list[Mark] = []
    for position, (word, key) in enumerate(zip(words, keys, strict=True)):
        if word.dep == "semi":
            marks[:0] = get_meanings("en", "semi_modals")[key].marks
        elif key in focus:
            phrase.add_marks(focus[key].marks)
        elif key == "not" and position and keys[position - 1] in get_word_list("en", "under_negation"):
            marks.insert(1, Mark.NEGATED)
        elif key in operators and word.dep != "case":
            marks[:0] = operators[key].marks
    finite = tree.get_children(index, *SUBJECT_DEPS, "expl") or {"to", "will", "would"} & set(keys)
    if token.tag == "VB" and token.head < 0 and not finite and set(marks) <= {Mark.NEGATED}:
        marks.append(Mark.OBLIGED)  # an imperative
    if token.dep == "ccomp" and {"whether", "if"} & set(keys):
        marks.append(Mark.QUESTIONED)
    phrase.operators[:0] = marks


def _is_permissive_may(tree: DependencyTree, index: int) -> bool:
    subjects = tree.get_child_lemmas(index, *SUBJECT_DEPS)
    passive = bool(tree.get_children(index, "auxpass")) and "have" not in tree.get_child_lemmas(index, "aux")
    addressed = bool(get_word_list("en", "addressees").intersection(subjects)) and not tree.get_children(
        index, "cop"
    )
    return addressed or (passive and tree.tokens[index].lemma in get_word_list("en", "permitted_acts"))


def _share_auxiliaries(tree: DependencyTree, index: int) -> None:
    """In "was not washed or dried", copy voice, tense and negation to the second verb."""
    token, phrase = tree.tokens[index], tree.phrases[index]
    if token.dep != "conj" or token.head < 0 or not phrase.predicate:
        return
    if tree.get_children(index, *_AUXILIARY_DEPS, *SUBJECT_DEPS) or token.tag != tree.tokens[token.head].tag:
        return
    first = tree.phrases[token.head]
    phrase.flags |= first.flags & {Mark.PAST, Mark.PASSIVE}
    if "but" not in tree.get_child_lemmas(token.head, "cc"):
        phrase.operators += [add_marks for add_marks in first.operators if add_marks not in phrase.operators]


def _apply_negative_noun(tree: DependencyTree, index: int) -> None:
    """In "no dog barks" and "he saw nobody", negate the verb."""
    token, phrase = tree.tokens[index], tree.phrases[index]
    negative = get_word_list("en", "negative")
    determiners = tree.get_child_lemmas(index, "det", "nmod", "preconj", "predet")
    if token.lemma in negative:
        token.lemma = token.norm = "something" if token.lemma == "nothing" else "someone"
    elif not negative.intersection(determiners):
        return
    if phrase.parent is None or phrase.predicate or phrase.role not in _CORE_ROLES:
        phrase.add_marks([Mark.NEGATED])
        return
    verbs = [phrase.parent]
    for verb in verbs if phrase.role is Role.SUBJECT else ():
        verbs += [
            other for other in tree.get_children(verb, "conj") if not tree.get_children(other, *SUBJECT_DEPS)
        ]
    for verb in verbs:
        tree.phrases[verb].add_marks([Mark.NEGATED])


def _resolve_negated_disjunction(tree: DependencyTree, index: int) -> None:
    """Remove the disjunction under negation, where "or" negates each conjunct."""
    phrase = tree.phrases[index]
    if Mark.DISJUNCT not in phrase.operators:
        return
    ancestor = phrase
    for _ in tree.tokens:
        if ancestor.predicate or ancestor.parent is None:
            break
        ancestor = tree.phrases[ancestor.parent]
    if Mark.NEGATED in ancestor.operators:
        phrase.operators.remove(Mark.DISJUNCT)

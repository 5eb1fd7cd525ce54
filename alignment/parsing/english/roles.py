"""Assigns the role of each English word from its dependency label and its preposition or conjunction."""

from alignment.parsing.english.heads import SUBJECT_DEPS, DependencyTree
from alignment.parsing.grammar_tables import Meaning, get_meanings, get_word_list
from alignment.structures.linguistic_labels import Mark, Role

_ROLES = {
    **dict.fromkeys(SUBJECT_DEPS, Role.SUBJECT),
    **dict.fromkeys(("dobj", "attr"), Role.OBJECT),
    **dict.fromkeys(("ccomp", "xcomp"), Role.COMPLEMENT),
    **dict.fromkeys(("acl", "relcl"), Role.RELATIVE),
    **dict.fromkeys(("advcl", "parataxis"), Role.CLAUSE),
    **dict.fromkeys(("advmod", "npadvmod", "prt", "acomp"), Role.ADVERB),
    **dict.fromkeys(("pobj", "poss", "appos"), Role.MODIFIER),
    "dative": Role.GOAL,
    "agent": Role.AGENT,
    "oprd": Role.AS,
    "conj": Role.CONJUNCT,
}
_UNLISTED_PREPOSITION = Meaning((), Role.SETTING, frozenset({Role.GOAL}))


def assign_roles(tree: DependencyTree) -> None:
    """Set the parent and role of each word, and identify compounds."""
    tokens = tree.tokens
    for index, token in enumerate(tokens):
        tree.phrases[index].predicate |= token.pos == "VERB" or (token.pos, token.dep) == ("ADJ", "amod")
        if token.tag == "POS":
            tree.trailing.add(index)
    for index, token in enumerate(tokens):
        if token.head >= 0:
            _assign_role(tree, index)
    for index in reversed(range(len(tokens) - 1)):
        token, following = tokens[index], tokens[index + 1]
        continues = token.head == index + 1 or (token.head > index and index + 1 in tree.compounding)
        are_compoundable = (
            token.content and following.content and not token.quantity and not following.quantity
        )
        if token.dep == "compound" and continues and are_compoundable:
            tree.compounding.add(index)


def _assign_role(tree: DependencyTree, index: int) -> None:
    token, phrase = tree.tokens[index], tree.phrases[index]
    head = tree.tokens[token.head]
    has_nominal_head = head.pos not in ("VERB", "ADJ", "ADV")
    role = _ROLES.get(token.dep, Role.MODIFIER if has_nominal_head else Role.ADVERB)
    tree.set_parent(index, token.head, role)
    if token.dep == "conj":
        _assign_conjunct_role(tree, index)
    elif cases := tree.get_child_lemmas(index, "case") if token.dep in ("prep", "agent") else []:
        _assign_prepositional_role(tree, index, cases[-1], has_nominal_head)
    elif token.pos == "ADP" and token.dep != "prt":
        also = [Role.GOAL, Role.MODIFIER] if has_nominal_head else [Role.GOAL]
        tree.set_parent(index, token.head, Role.SETTING, also)
    elif token.dep == "amod" and phrase.predicate:
        if token.classes & {"all", "most", "some", "only", "privative", "extreme"}:
            phrase.predicate = False
        else:
            phrase.role = Role.RELATIVE
    elif token.dep == "advcl":
        _assign_clause_role(tree, index)
    elif token.dep == "acl" and _is_complete_clause(tree, index):
        phrase.role = Role.COMPLEMENT
    elif token.dep == "ccomp" and index < token.head and not head.classes:
        phrase.role = Role.CLAUSE  # two clauses with only a comma or a semicolon between them
    elif token.dep == "appos":
        phrase.also = frozenset({Role.SUBJECT, Role.AS})


def _is_complete_clause(tree: DependencyTree, index: int) -> bool:
    """Return whether a clause has no gap for its head noun, as in "the claim that he left"."""
    return bool(tree.get_children(index, "mark")) and bool(tree.get_children(index, *SUBJECT_DEPS))


def _assign_prepositional_role(
    tree: DependencyTree, index: int, preposition: str, has_nominal_head: bool
) -> None:
    token, phrase = tree.tokens[index], tree.phrases[index]
    head = tree.tokens[token.head]
    meaning = get_meanings("en", "prepositions").get(preposition, _UNLISTED_PREPOSITION)
    if token.pos == "VERB":
        meaning = get_meanings("en", "subordinators").get(preposition, Meaning((), Role.CLAUSE))
        if head.classes - {"event", "exists", "light"} and preposition in get_word_list(
            "en", "complementisers"
        ):
            meaning = Meaning((), Role.COMPLEMENT)
    elif token.dep == "agent":
        meaning = Meaning((), Role.AGENT)
    role, also = meaning.role or Role.SETTING, meaning.also
    if role is Role.MODIFIER and not has_nominal_head:
        role, also = Role.ABOUT, frozenset({Role.OBJECT, Role.SOURCE})
    phrase.add_marks(meaning.marks)
    tree.set_parent(index, token.head, role, also | {Role.MODIFIER} if has_nominal_head else also)


def _assign_clause_role(tree: DependencyTree, index: int) -> None:
    token, phrase = tree.tokens[index], tree.phrases[index]
    subordinators = get_meanings("en", "subordinators")
    words = [c for c in tree.get_children(index) if c < index and tree.tokens[c].lemma in subordinators]
    words = [c for c in words if tree.tokens[c].dep in ("mark", "advmod", "aux", "prep", "dep")]
    if not words:
        return
    word = tree.tokens[words[0]]
    meaning = subordinators[word.lemma]
    word.content = word.lemma in get_word_list("en", "relational")
    phrase.role = meaning.role or Role.CLAUSE
    phrase.add_marks(meaning.marks)
    if word.lemma in get_word_list("en", "temporal") and token.tag == "VBD":
        phrase.role = Role.SEQUENCE  # "When it rained" is factual, not conditional.


def _assign_conjunct_role(tree: DependencyTree, index: int) -> None:
    token, phrase = tree.tokens[index], tree.phrases[index]
    first = tree.phrases[token.head]
    if token.pos == "VERB" or tree.get_children(index, "cop", *SUBJECT_DEPS):
        # "A man singing and dancing" has two relative clauses.
        if (
            first.role is Role.RELATIVE
            and first.parent is not None
            and not tree.get_children(index, *SUBJECT_DEPS)
        ):
            tree.set_parent(index, first.parent, Role.RELATIVE)
        elif first.role is Role.CONDITION and first.parent is not None:
            tree.set_parent(index, first.parent, Role.CONDITION)
        else:
            phrase.role = Role.CLAUSE
    elif first.role is Role.RELATIVE and first.parent is not None and token.pos == "ADJ":
        tree.set_parent(index, first.parent, Role.RELATIVE)
        phrase.predicate = True
    else:
        phrase.predicate |= first.predicate
    conjunctions = [c for c in tree.get_children(token.head, "cc") if c < index]
    for conjunction in conjunctions[-1:]:
        marks = get_meanings("en", "coordinators").get(tree.tokens[conjunction].lemma, Meaning()).marks
        phrase.add_marks(marks)
        if Mark.DISJUNCT in marks and phrase.parent != token.head:
            first.add_marks([Mark.DISJUNCT])

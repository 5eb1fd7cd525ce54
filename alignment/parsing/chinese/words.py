"""Categorizes Chinese words: function words by table lookup, and other words by their tags."""

import re
from collections.abc import Callable
from functools import lru_cache

from alignment.parsing.adapter import Token
from alignment.parsing.chinese.constituents import (
    CONTENT_CATEGORIES,
    Category,
    Constituent,
    get_function_words,
    split_at_pauses,
)
from alignment.parsing.chinese.disambiguation import correct_categories
from alignment.parsing.grammar_tables import Meaning, get_word_list
from alignment.parsing.token_tree import break_cycles, merge_expressions, merge_quantities, merge_tokens
from alignment.structures.linguistic_labels import Mark
from knowledge.lexicon import wordnet
from knowledge.resources.grammar import get_grammar
from knowledge.resources.store import fetch_entry

_TAGS = {
    **dict.fromkeys(("VV", "VA", "VE", "VC"), Category.VERB),
    **dict.fromkeys(("JJ", "DT", "OD"), Category.ATTRIBUTE),
    **dict.fromkeys(("AD", "CS", "P", "CC"), Category.ADVERB),
    "CD": Category.AMOUNT,
    "NT": Category.TIME,
}
_POS_OF_TAG = {"VA": "ADJ", "JJ": "ADJ", "NR": "PROPN", "PN": "PRON", "DT": "DET"}
_POS_OF_CATEGORY = {
    Category.NOUN: "NOUN", Category.TIME: "NOUN", Category.AMOUNT: "NUM", Category.ATTRIBUTE: "ADJ",
    Category.VERB: "VERB", Category.ADVERB: "ADV", Category.OPERATOR: "AUX", Category.COPULA: "AUX",
    Category.PREPOSITION: "ADP", Category.LOCALIZER: "ADP", Category.SUBORDINATOR: "SCONJ",
    Category.COORDINATOR: "CCONJ",
}  # fmt: skip
_ABSTRACT_CATEGORIES = ("act", "state", "abstract", "time", "quantity")
_PAUSES = frozenset(",;:。!?()—…")
_TITLE = re.compile("(?<=[《〈])[^《》〈〉]{1,40}(?=[》〉])")
_REDUPLICATED = re.compile(r"(.)\1(.)\2|(..)\3|(.)一?\4")


def classify_tokens(
    text: str, tokens: list[Token], is_word: Callable[[str], bool]
) -> tuple[list[Token], list[Constituent]]:
    """Merge each title, quantity and fixed expression. Return the tokens and their constituents."""
    for token in tokens:
        token.lemma = token.form.lower()
        if _may_be_person(token.form) and not is_word(token.form):
            token.tag = "NR"
    tokens = break_cycles(merge_quantities(text, _merge_titles(text, tokens), "zh"))
    tokens = merge_expressions(text, tokens, get_word_list("zh", "expressions"), "")
    units = [_create_constituent(index, token) for index, token in enumerate(tokens)]
    for segment in split_at_pauses(units):
        correct_categories(segment)
    for unit in units:
        _set_token_attributes(unit, is_word)
    return tokens, units


def _merge_titles(text: str, tokens: list[Token]) -> list[Token]:
    starts = {token.start: index for index, token in enumerate(tokens)}
    ends = {token.end: index + 1 for index, token in enumerate(tokens)}
    spans = [
        (starts[title.start()], ends[title.end()], Token(title[0], *title.span(), title[0].lower(), "", "NR"))
        for title in _TITLE.finditer(text)
        if title.start() in starts and title.end() in ends
    ]
    for _, _, token in spans:
        token.entity = "name"
    return break_cycles(merge_tokens(tokens, spans))


def _create_constituent(index: int, token: Token) -> Constituent:
    word = token.lemma
    if token.quantity:
        return Constituent(Category.TIME if token.quantity.is_time else Category.AMOUNT, index, token)
    token.classes = get_grammar("zh").get_classes(word)
    if word in ("的", "之"):
        return Constituent(Category.DE, index, token)
    if token.entity != "name" and (entry := get_function_words().get(word)):
        return Constituent(entry[0], index, token, entry[1])
    if not any(map(str.isalnum, word)):
        return Constituent(Category.PAUSE if word[0] in _PAUSES else Category.EMPTY, index, token)
    is_demonstrative = (
        token.tag == "DT" and word[0] in get_word_list("zh", "demonstratives") and len(word) < 3
    )
    if (
        "empty" in token.classes
        or token.tag in ("SP", "IJ", "ETC")
        or (is_demonstrative and not token.classes)
    ):
        return Constituent(Category.EMPTY, index, token)
    unit = Constituent(_TAGS.get(token.tag, Category.NOUN), index, token)
    if word in get_word_list("zh", "times"):
        unit.category = Category.TIME
    elif word in get_word_list("zh", "verbs"):
        unit.category = Category.VERB
    elif not token.classes and _is_unambiguous_noun(word, unit.category):
        unit.category = Category.NOUN
    elif token.classes & {"perhaps", "probably"}:
        unit.category = Category.ADVERB
    elif unit.category is Category.VERB and _is_negated(word):
        token.lemma, unit.meaning = word[1:], Meaning((Mark.NEGATED,))
        token.classes = get_grammar("zh").get_classes(token.lemma)
    return unit


def _is_unambiguous_noun(word: str, tagged: Category) -> bool:
    """Return whether the suffix or the WordNet senses of `word` override its tag."""
    if len(word) < 2 or tagged is Category.NOUN:
        return False
    if word[0] == "该" or word[-1] in get_word_list("zh", "noun_endings"):
        return True
    is_place_name = (
        len(word) > 2 and word[-1] in get_word_list("zh", "place_endings") and tagged is Category.ADVERB
    )
    return is_place_name or (tagged in (Category.VERB, Category.ADVERB) and _has_only_concrete_senses(word))


@lru_cache(maxsize=1 << 14)
def _has_only_concrete_senses(word: str) -> bool:
    senses = fetch_entry("zh/wordnet", word)
    are_concrete = (
        wordnet.matches_pos(s, "NOUN") and wordnet.get_category(s) not in _ABSTRACT_CATEGORIES
        for s in senses or ()
    )
    return bool(senses) and all(are_concrete)


def _is_negated(verb: str) -> bool:
    """Return whether `verb` is a negation and a verb in one token, such as 不懂."""
    plain = verb not in get_word_list("zh", "not_negated") and not get_grammar("zh").get_classes(verb)
    return plain and 1 < len(verb) < 4 and verb[0] in "不没未"


def _set_token_attributes(unit: Constituent, is_word: Callable[[str], bool]) -> None:
    """Set the attributes of the token from its final category."""
    token = unit.token
    if token.quantity:
        return
    token.content = unit.category in CONTENT_CATEGORIES
    token.pos = _POS_OF_CATEGORY.get(unit.category, "PART")
    if not any(map(str.isalnum, token.form)):
        token.pos = "PUNCT"
    elif token.content and unit.category is _TAGS.get(token.tag, Category.NOUN):
        token.pos = _POS_OF_TAG.get(token.tag, token.pos)
    token.lemma = _get_lemma(unit)
    token.norm = get_grammar("zh").tables["spellings"].get(token.lemma, token.lemma)
    # Taiwanese text writes 着 as 著, as in 睡著. In 著书 it is a different morpheme.
    variant = token.norm.replace("著", "着")
    if variant != token.norm and not is_word(token.norm) and (variant[0] != "着" or is_word(variant)):
        token.norm = variant
    token.classes = token.classes or get_grammar("zh").get_classes(token.lemma, token.norm)
    if token.pos == "NOUN" and token.tag == "VV":
        token.classes |= {"event"}
    token.entity = (token.entity or _get_entity_kind(token.form)) if token.pos == "PROPN" else ""


def _get_lemma(unit: Constituent) -> str:
    word = unit.word
    if unit.token.pos == "NOUN" and len(word) > 1:
        return word.removesuffix("们")
    if unit.token.pos in ("VERB", "ADJ", "ADV") and (doubled := _REDUPLICATED.fullmatch(word)):
        return "".join(filter(None, doubled.groups()))
    return word


def _get_entity_kind(name: str) -> str:
    if name.endswith(tuple(get_word_list("zh", "organization_endings"))):
        return "organization"
    if name.endswith(tuple(get_word_list("zh", "place_endings"))) or name in get_word_list("zh", "places"):
        return "place"
    return "person" if _may_be_person(name) or "·" in name else "name"


def _may_be_person(name: str) -> bool:
    surname = name[name[0] in "小老" :][:1]
    return 1 < len(name) < 4 and surname in get_word_list("zh", "surnames")

"""Maps Sudachi's tags to parts of speech, entity kinds and word classes."""

import itertools
from dataclasses import replace
from functools import cache

from alignment.parsing.adapter import Token
from alignment.parsing.token_tree import merge_quantities, merge_tokens
from knowledge.resources.grammar import get_grammar

# The first matching tag prefix determines the part of speech and the entity kind.
_TAGS = (
    ("名詞-固有名詞-人名", "PROPN", "person"),
    ("名詞-固有名詞-地名", "PROPN", "place"),
    ("名詞-固有名詞", "PROPN", "name"),
    ("名詞-数詞", "NUM", ""),
    ("名詞-助動詞語幹", "AUX", ""),
    ("形状詞-助動詞語幹", "AUX", ""),
    ("名詞", "NOUN", ""),
    ("代名詞", "PRON", ""),
    ("動詞", "VERB", ""),
    ("形容詞", "ADJ", ""),
    ("形状詞", "ADJ", ""),
    ("副詞", "ADV", ""),
    ("連体詞", "DET", ""),
    ("接続詞", "CCONJ", ""),
    ("感動詞", "INTJ", ""),
    ("接頭辞", "NOUN", ""),
    ("接尾辞-形容詞的", "ADJ", ""),
    ("接尾辞-動詞的", "AUX", ""),
    ("接尾辞", "NOUN", ""),
    ("助動詞", "AUX", ""),
    ("助詞", "ADP", ""),
    ("記号", "NOUN", ""),
    ("", "PUNCT", ""),
)
_CONTENT_POS = frozenset({"NOUN", "PROPN", "NUM", "PRON", "VERB", "ADJ", "ADV", "DET"})
_NEGATED_WORD_CLASSES = frozenset({"lacks"})
_HONORIFICS = ("お", "ご", "御")


def classify_tokens(text: str, tokens: list[Token]) -> list[Token]:
    """Classify the tokens, and merge each quantity, and each negating prefix with its stem."""
    grammar = get_grammar("ja")
    for index, token in enumerate(tokens):
        token.pos, token.entity = _map_tag(token.tag)
        token.classes = grammar.get_classes(token.lemma, token.norm)
        if token.parts[:1] == ("御",) and len(token.form) > 2 and token.pos == "NOUN":  # ご利用, お願い
            token.lemma = token.norm = "".join(token.parts[1:])
            token.classes, token.parts = grammar.get_classes(token.norm) | {"event"}, ()
        if token.parts and "negating" in grammar.get_classes(token.parts[0]):
            token.classes = token.classes or _NEGATED_WORD_CLASSES
        has_honorific = index > 0 and tokens[index - 1].form in _HONORIFICS
        if "サ変" in token.tag or (has_honorific and token.pos == "VERB"):
            token.classes |= {"event"}
        # 本 is "this" only before another word, and 方 or 様 can be independent nouns.
        is_empty = "empty" in token.classes and (len(token.form) > 1 or not token.tag.startswith("名詞"))
        token.content = token.pos in _CONTENT_POS and not is_empty
        if token.norm == "無い" and token.pos == "ADJ":
            token.classes = grammar.get_classes("ある")
    tokens = merge_quantities(text, tokens, "ja")
    negated = [
        (index, index + 2, _merge_prefix(token, stem))
        for index, (token, stem) in enumerate(itertools.pairwise(tokens))
        if "negating" in token.classes and stem.content and "negating" not in stem.classes
    ]
    return merge_tokens(tokens, negated)


@cache
def _map_tag(tag: str) -> tuple[str, str]:
    return next((pos, entity) for prefix, pos, entity in _TAGS if tag.startswith(prefix))


def _merge_prefix(prefix: Token, stem: Token) -> Token:
    form, lemma, norm = (prefix.form + spelling for spelling in (stem.form, stem.lemma, stem.norm))
    classes = get_grammar("ja").get_classes(lemma) or _NEGATED_WORD_CLASSES
    return replace(
        stem, form=form, start=prefix.start, lemma=lemma, norm=norm, classes=classes, groups=(), parts=()
    )

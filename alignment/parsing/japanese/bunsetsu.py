"""Segments a sentence into bunsetsu, and interprets their function words."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from alignment.parsing.adapter import Phrase, Token
from alignment.structures.linguistic_labels import Mark, Role
from knowledge.resources.grammar import get_grammar

_OPENING_BRACKET_TAG = "補助記号-括弧開"
_NOMINAL_POS = ("NOUN", "PROPN", "NUM", "PRON")
_MATCHED_BY_FORM = ("だ", "です", "た")
_SPELLINGS = {"ず": "ない", "無い": "ない", "無し": "なし", "御座る": "ある"}
_POTENTIAL_ENDINGS = frozenset("えけげせてねべめれ")


class _Expression(NamedTuple):
    marks: tuple[Mark, ...]
    role: Role | None
    state: str | None
    exclusive: bool


@cache
def _compile_expressions(state: str) -> tuple[re.Pattern[str], dict[str, _Expression]]:
    """Return one regex for the function expressions valid in `state`, and their meanings by group name."""
    tables = get_grammar("ja").tables
    patterns, expressions = [], {}
    for index, (pattern, meaning) in enumerate(tables["after"][state].items()):
        pattern = re.sub("WA|[A-Z]{2,}", lambda name: tables["shorthand"][name[0]], pattern)
        # With the named group last, the regex engine rejects an alternative by its first character.
        patterns.append(f"(?:{re.sub(r'[(](?![?])', '(?:', pattern)}) (?P<e{index}>)")
        names = meaning.split()
        expressions[f"e{index}"] = _Expression(
            tuple(Mark(name) for name in names if name in list(Mark)),
            next((Role(name) for name in names if name in list(Role) and name != "topic"), None),
            next((name for name in names if name in ("verbal", "nominal")), None),
            "exclusive" in names,
        )
    return re.compile("|".join(patterns)), expressions


@cache
def _get_causative_bases() -> dict[str, str]:
    return dict(entry.split(":") for entry in get_grammar("ja").tables["causatives"]["verbs"].split())


def find_phrases(tokens: Sequence[Token]) -> list[Phrase]:
    """Return the bunsetsu, with the marks and roles that their function words assign."""
    keys = [_get_match_key(token) for token in tokens]
    key_text = " ".join(keys) + " "
    offsets = [0, *accumulate(len(key) + 1 for key in keys)]
    phrases: list[Phrase] = []
    position, exclusive = 0, False
    while position < len(tokens):
        phrase = _read_stem(tokens, position, key_text, offsets)
        exclusive |= _read_function_words(phrase, tokens, key_text, offsets)
        if exclusive and Mark.NEGATED in phrase.operators:  # しか…ない means "only", and is not a negation.
            phrase.operators.remove(Mark.NEGATED)
            exclusive = False
        phrases.append(phrase)
        position = phrase.stop
    return phrases


def _get_match_key(token: Token) -> str:
    if token.pos == "AUX" and token.lemma in _MATCHED_BY_FORM:
        return token.form
    return (_SPELLINGS.get(token.norm) or token.lemma).replace(" ", "_")


def _read_stem(tokens: Sequence[Token], start: int, key_text: str, offsets: Sequence[int]) -> Phrase:
    """Return the phrase from `start` through its last content word."""
    head = start
    while head + 1 < len(tokens) and _is_prefix(tokens[head]):
        head += 1
    while head + 1 < len(tokens) and _forms_compound(tokens[head], tokens[head + 1]):
        if _match_auxiliary(tokens[head], key_text, offsets[head + 1]):
            break
        head += 1
    stop = head + 1
    while head > start and not tokens[head].content:
        head -= 1
    word = tokens[head]
    phrase = Phrase(start, stop, head, predicate=word.pos in ("VERB", "ADJ"))
    if word.norm == "無い":
        word.lemma, word.norm = "ある", "有る"
        phrase.add_marks([Mark.NEGATED])
    elif word.pos == "VERB" and _is_potential(word):
        word.lemma = word.norm
        phrase.add_marks([Mark.PERMITTED])
    elif base_verb := _get_causative_bases().get(word.norm):
        word.lemma = word.norm = base_verb
        phrase.add_marks([Mark.CAUSATIVE])
    if "命令形" in word.inflection:
        phrase.add_marks([Mark.OBLIGED])
    if any("all" in token.classes for token in tokens[start:head]):
        phrase.add_marks([Mark.UNIVERSAL])
    return phrase


def _is_prefix(token: Token) -> bool:
    return token.tag.startswith("接頭辞") or token.pos == "PUNCT"


def _forms_compound(word: Token, following: Token) -> bool:
    if following.form in ("なし", "無し"):
        return False
    if following.tag.startswith("接尾辞") and following.pos != "AUX":
        return word.pos != "PUNCT"
    if word.tag.startswith("接頭辞"):
        return following.content
    if word.pos == "VERB":
        return following.pos == "VERB" and "連用形" in word.inflection and "event" not in word.classes
    if word.pos in _NOMINAL_POS or word.tag.startswith("形状詞"):
        # An amount or a time is a separate argument, even without a particle.
        is_separate = word.quantity or following.quantity or "副詞可能" in word.tag or word.pos == "PRON"
        if is_separate and not (word.quantity and following.classes & {"before", "after"}):
            return False
        return following.pos in _NOMINAL_POS or following.tag.startswith("形状詞-一般")
    return False


def _match_auxiliary(word: Token, key_text: str, offset: int) -> re.Match[str] | None:
    """Match a light verb or an auxiliary that takes `word` as its stem."""
    if word.pos == "VERB" and "event" not in word.classes:
        return _compile_expressions("verbal")[0].match(key_text, offset)
    match = _compile_expressions("event")[0].match(key_text, offset)
    return match if match and ("event" in word.classes or match[0] == "する ") else None


def _is_potential(verb: Token) -> bool:
    """Return whether `verb` is a potential form such as 使える, which Sudachi normalizes to 使う."""
    return (
        verb.inflection.startswith("下一段")
        and verb.lemma[-2:-1] in _POTENTIAL_ENDINGS
        and verb.norm[-2:] != verb.lemma[-2:]
        and (verb.norm[-1] != "る" or verb.lemma[-2] == "れ")
        and verb.norm[:-1] == verb.lemma[:-2]
    )


def _read_function_words(
    phrase: Phrase, tokens: Sequence[Token], key_text: str, offsets: Sequence[int]
) -> bool:
    """Extend `phrase` over its function words, and return whether they include しか."""
    stem = tokens[phrase.stop - 1]
    state = "verbal" if stem.inflection else "nominal"
    if ("event" in stem.classes or not stem.inflection) and _match_auxiliary(
        stem, key_text, offsets[phrase.stop]
    ):
        state = "event"
    exclusive = is_closed = False
    while phrase.stop < len(tokens):
        token = tokens[phrase.stop]
        pattern, expressions = _compile_expressions(state)
        if "意志推量形" in tokens[phrase.stop - 1].inflection and key_text.startswith(
            "と ", offsets[phrase.stop]
        ):
            phrase.add_marks([Mark.ATTEMPTED])
        match = pattern.match(key_text, offsets[phrase.stop])
        if match is None or (is_closed and token.pos not in ("ADP", "AUX", "CCONJ")):
            if token.content or token.tag.startswith(
                (_OPENING_BRACKET_TAG, "接頭辞", "連体詞", "接続詞", "副詞")
            ):
                break
            is_closed |= token.tag.endswith("読点")
            phrase.stop += 1
            continue
        expression = expressions[str(match.lastgroup)]
        length = match[0].count(" ")
        for absorbed in tokens[phrase.stop : phrase.stop + length]:
            if absorbed.content:
                absorbed.content, absorbed.pos = False, "AUX"
        phrase.stop += length
        _apply_expression(expression, phrase, copular=state == "verbal" and match[0] == "だ ", token=token)
        exclusive |= expression.exclusive
        is_closed |= expression.role is not None
        state = expression.state or ("nominal" if state == "event" else state)
    return exclusive


def _apply_expression(expression: _Expression, phrase: Phrase, copular: bool, token: Token) -> None:
    if copular and token.inflection.startswith("助動詞-ダ"):  # The copula, not the past suffix of 読んだ.
        return
    phrase.add_marks(expression.marks)
    phrase.predicate |= expression.state == "verbal"
    if expression.state == "verbal":
        phrase.role = Role.ROOT
    if expression.role is Role.MODIFIER and phrase.role is not Role.ROOT:  # からの, への, との
        phrase.also = frozenset({Role.MODIFIER})
    elif expression.role is not None:
        phrase.role = expression.role
    elif phrase.role is Role.ROOT and {Mark.TOPIC, Mark.ALSO, Mark.ONLY} & set(expression.marks):
        phrase.role = Role.TOPIC

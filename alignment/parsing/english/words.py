"""Maps spaCy's English tags to content words, entity kinds and word classes."""

import re
from dataclasses import replace
from functools import cache

from alignment.parsing.adapter import Token
from alignment.parsing.grammar_tables import get_meanings, get_word_list
from alignment.parsing.token_tree import break_cycles, merge_expressions, merge_quantities, merge_tokens
from knowledge.quantities import find_quantities
from knowledge.resources.grammar import get_grammar

_CONTENT_POS = frozenset({"NOUN", "PROPN", "NUM", "PRON", "VERB", "AUX", "ADJ", "ADV", "DET", "X"})
_FUNCTION_DEPS = frozenset({"aux", "auxpass", "expl", "mark", "cc", "preconj", "case", "neg", "agent"})
_RELATIVE_TAGS = frozenset({"WDT", "WP", "WP$", "WRB"})
_TABLES = ("prepositions", "subordinators", "coordinators", "operators", "focus")
_HYPHENATED = re.compile(r"\b[^\W\d_]+(?:-[^\W\d_]+)+")
_MIN_EVENT_NOUN_LENGTH = 7


@cache
def _get_expressions() -> frozenset[str]:
    words = [word for table in _TABLES for word in get_meanings("en", table)]
    words += [word for name in ("relational", "partitives", "negative") for word in get_word_list("en", name)]
    return frozenset(word for word in words if " " in word)


def classify_tokens(text: str, tokens: list[Token]) -> list[Token]:
    """Classify the tokens, and merge each quantity and each fixed expression such as "in front of"."""
    spellings = get_grammar("en").tables["spellings"]
    for token in tokens:
        # spaCy's norm expands the parts of "can't" and "won't".
        if token.tag == "MD" or token.norm == "not":
            token.lemma = token.norm
        elif token.pos == "VERB":
            token.lemma = get_grammar("en").tables["verb_forms"].get(token.form.lower(), token.lemma)
        token.norm = spellings.get(token.lemma, token.lemma)
    tokens = merge_expressions(text, tokens, _get_expressions(), " ")
    tokens = _merge_hyphenated(
        text, break_cycles(merge_quantities(_mask_spatial_prepositions(text, tokens), tokens, "en"))
    )
    for index, token in enumerate(tokens):
        if token.quantity is None:
            _classify_token(token, tokens[index - 1] if index else None, tokens)
    return tokens


def _mask_spatial_prepositions(text: str, tokens: list[Token]) -> str:
    """Mask the spatial preposition of "under two trees", so that it is not read as a numeric bound."""
    for index, token in enumerate(tokens[:-2]):
        number = tokens[index + 1]
        if (
            token.dep != "prep"
            or token.lemma not in get_word_list("en", "relational")
            or number.dep != "nummod"
        ):
            continue
        noun = tokens[number.head]
        amounts = find_quantities(text[number.start : noun.end], "en")
        if noun.head == index and not any(number.start + amount.end == noun.end for amount in amounts):
            text = text[: token.start] + "_" * len(token.form) + text[token.end :]
    return text


def _merge_hyphenated(text: str, tokens: list[Token]) -> list[Token]:
    """Merge the three tokens of "state-owned" into one word with two parts."""
    starts = {token.start: index for index, token in enumerate(tokens)}
    ends = {token.end: index + 1 for index, token in enumerate(tokens)}
    spans = []
    for match in _HYPHENATED.finditer(text):
        start, stop = starts.get(match.start(), 0), ends.get(match.end(), 0)
        pieces = tokens[start:stop] if match.start() in starts else []
        if len(pieces) > 1 and not any(piece.quantity for piece in pieces):
            root = next(piece for piece in reversed(pieces) if not start <= piece.head < stop)
            pos = "ADJ" if root.dep == "amod" else root.pos
            lemma = match[0].lower()
            if pos in ("NOUN", "VERB"):
                lemma = f"{lemma.rpartition('-')[0]}-{pieces[-1].lemma}"
            word = replace(root, form=match[0], start=match.start(), end=match.end(), lemma=lemma, norm=lemma)
            word.pos, word.tag, word.parts = pos, "JJ" if pos == "ADJ" else root.tag, tuple(lemma.split("-"))
            spans.append((start, stop, word))
    return break_cycles(merge_tokens(tokens, spans))


def _classify_token(token: Token, previous: Token | None, tokens: list[Token]) -> None:
    token.classes = get_grammar("en").get_classes(token.lemma.replace(" ", "_"), token.norm)
    if not any(map(str.isalnum, token.form)):
        token.pos = "PUNCT"
    elif token.pos == "PUNCT":
        token.pos = "X"
    elif token.pos == "AUX" and token.dep not in _FUNCTION_DEPS:
        token.pos = "VERB"
    if token.pos == "NOUN" and _is_event_noun(token.lemma):
        token.classes |= {"event"}
    token.entity = (token.entity or "name") if token.pos == "PROPN" else ""
    negative_pronoun = token.lemma in get_word_list("en", "negative") and token.dep not in ("det", "neg")
    relative = token.tag in _RELATIVE_TAGS and token.head >= 0 and tokens[token.head].dep != "ROOT"
    is_function_word = (
        token.dep in _FUNCTION_DEPS or token.tag == "MD" or relative or "empty" in token.classes
    )
    # "Only members" has a function word, and "the only member" an adjective.
    adjective = token.dep == "acomp" or (
        token.dep == "amod" and previous is not None and previous.pos in ("DET", "PRON", "PART")
    )
    if token.pos not in ("NOUN", "PROPN", "VERB") and not adjective:
        is_function_word |= token.lemma in get_meanings("en", "operators") or token.lemma in get_meanings(
            "en", "focus"
        )
    token.content = (token.pos in _CONTENT_POS or token.dep == "prt") and not is_function_word
    if negative_pronoun and "indefinite" in token.classes:
        token.content, token.pos = True, "PRON"
    # A name such as "May" or "So" is not a function word.
    token.content |= token.pos == "PROPN" and len(token.form) > 1 and "empty" not in token.classes


def _is_event_noun(noun: str) -> bool:
    endings = tuple(get_word_list("en", "event_endings"))
    derived = len(noun) >= _MIN_EVENT_NOUN_LENGTH and noun.endswith(endings)
    return derived and noun not in get_word_list("en", "not_events")

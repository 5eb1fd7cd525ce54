"""Attaches the bunsetsu of a sentence whose particles and inflections determine its tree, without GiNZA."""

from collections.abc import Sequence

from alignment.parsing.adapter import Phrase, Token
from alignment.parsing.japanese.attachment import get_last_word, has_comma, is_verbal
from alignment.structures.linguistic_labels import ARGUMENTS, CLAUSAL, Role

# と also coordinates nouns, so it is not among the roles that always depend on a predicate.
_ADVERBIAL_ROLES = (ARGUMENTS | CLAUSAL | {Role.TOPIC}) - {Role.PARTNER}
# Directly before a verb these depend on it. A subject may not: 子供が走っている猫を見た.
_VERB_PHRASE_ROLES = (Role.OBJECT, Role.GOAL, Role.SOURCE, Role.SETTING)


def find_unambiguous_parents(tokens: Sequence[Token], phrases: Sequence[Phrase]) -> list[int] | None:
    """Return the parent index of each phrase but the last, or None if a phrase needs the statistical parser.

    Japanese is head-final and projective, so a parent is the next phrase or one of its ancestors.
    """
    if not phrases or not is_verbal(tokens, phrases[-1]):
        return None
    parents, ancestors = [], [len(phrases) - 1]
    for index in reversed(range(len(phrases) - 1)):
        depths = _find_possible_parents(tokens, phrases[index], [phrases[i] for i in ancestors])
        if len(depths) != 1:
            return None
        ancestors = [index, *ancestors[depths[0] :]]
        parents.append(ancestors[1])
    return parents[::-1]


def _find_possible_parents(
    tokens: Sequence[Token], phrase: Phrase, candidates: Sequence[Phrase]
) -> list[int]:
    """Return the indexes of the `candidates` that `phrase` can modify; none if its form does not tell."""
    last, following = get_last_word(tokens, phrase), candidates[0]
    next_pos = "" if has_comma(tokens, phrase) else tokens[following.head].pos
    if last.form in ("の", "や") or last.pos == "DET" or "連体形" in last.inflection:
        if next_pos not in ("NOUN", "PROPN", "NUM") or following.predicate:
            return []
        if last.form == "の" and tokens[phrase.head].pos == "NOUN":  # 駅の前の店
            return [0]
        return [index for index, candidate in enumerate(candidates) if not candidate.predicate]
    is_bare_adverbial = phrase.role is Role.ROOT and last.pos in ("ADV", "NUM")
    if next_pos == "VERB" and (is_bare_adverbial or phrase.role in _VERB_PHRASE_ROLES):
        return [0]
    # Before a comma, で may be the copula. In 海を背景に, the object depends on a noun.
    may_be_copula = phrase.role is Role.SETTING and has_comma(tokens, phrase)
    may_be_absolute = phrase.role is Role.OBJECT and following.role is Role.GOAL
    if phrase.role not in _ADVERBIAL_ROLES or may_be_copula or may_be_absolute:
        return []
    return [i for i, candidate in enumerate(candidates) if candidate.predicate or candidate.role in CLAUSAL]

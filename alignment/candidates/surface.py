"""Links from spelling and value: identical words, compound parts, similar spellings and quantities."""

from collections import defaultdict
from collections.abc import Iterator

from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq

from alignment.candidates.candidate_set import CandidateSet
from alignment.deadline import check_deadline
from alignment.structures.graph import Graph, Word
from alignment.structures.linguistic_labels import Role
from alignment.structures.links import WordLink
from knowledge.quantities import Quantity, bounded_by, compare
from knowledge.resources.grammar import get_grammar
from knowledge.types import Relation
from knowledge.utils.unicode import contains_ideograph, is_ideograph

_QUANTITY_SCORES = {
    Relation.EQUAL: 1.0,
    Relation.NARROWER: 0.85,
    Relation.BROADER: 0.6,
    Relation.UNRELATED: 0.2,
}
_CONFLICTING_QUANTITY_SCORE = 0.35
_MIN_SPELLING_RATIO = 75


def generate_surface_links(candidates: CandidateSet) -> Iterator[WordLink]:
    """Link quantities by value, and other words by identical or, failing that, overlapping spelling."""
    premise, hypothesis = candidates.premise, candidates.hypothesis
    words_by_spelling = defaultdict(list)
    for word in premise.content_words:
        for spelling in dict.fromkeys((word.norm, word.lemma)):
            words_by_spelling[spelling].append(word)
    quantities = [(word, _get_quantity(premise, word)) for word in premise.content_words if word.quantity]
    for word in hypothesis.content_words:
        check_deadline()
        if word.quantity:
            yield from _generate_quantity_links(quantities, word, _get_quantity(hypothesis, word))
        elif matches := words_by_spelling.get(word.norm) or words_by_spelling.get(word.lemma):
            for other in matches:
                source = "surface" if other.lemma == word.lemma else "variant"
                yield WordLink(other, word, Relation.EQUAL, 1.0, source)
        else:
            yield from _generate_overlap_links(premise, word)
            yield from _generate_multi_token_links(premise, word)


def _get_quantity(graph: Graph, word: Word) -> Quantity:
    """Return the quantity of `word`, with the bound that its verb implies, as in "exceeds 100"."""
    assert word.quantity is not None
    for edge in graph.outgoing[word.chunk]:
        if edge.role is Role.OBJECT:
            return (
                bounded_by(word.quantity, graph.head_word(edge.head).lemma, graph.language) or word.quantity
            )
    return word.quantity


def _generate_quantity_links(
    premise_quantities: list[tuple[Word, Quantity]], word: Word, quantity: Quantity
) -> Iterator[WordLink]:
    for other, premise_quantity in premise_quantities:
        if (relation := compare(premise_quantity, quantity)) is not None:
            score = _QUANTITY_SCORES.get(relation, _CONFLICTING_QUANTITY_SCORE)
            # A date with a time of day supports the date and the time separately.
            piece = quantity.readings[0].grain if relation is Relation.NARROWER and quantity.is_time else None
            yield WordLink(other, word, relation, score, "quantity", kind="quantity", piece=piece)


def _generate_overlap_links(premise: Graph, word: Word) -> Iterator[WordLink]:
    characters, grammar = set(word.form + word.norm), get_grammar(premise.language)
    for other in premise.content_words:
        if other.quantity or (characters.isdisjoint(other.form) and characters.isdisjoint(other.norm)):
            continue
        if not word.entity and grammar.are_opposed(word.norm, other.norm):
            yield WordLink(other, word, Relation.OPPOSITE, 0.6, "surface", confidence=0.75, kind="opposed")
        elif affixes := _find_affixes(word, other):
            link = _create_compound_link(premise.language, other, word, affixes, Relation.NARROWER, 1.0)
            yield link._replace(piece=word.norm)
        elif affixes := _find_affixes(other, word):
            coverage = _compute_coverage(premise, word)
            yield _create_compound_link(premise.language, other, word, affixes, Relation.BROADER, coverage)
        elif _is_abbreviation(word, other) or _is_abbreviation(other, word):
            yield WordLink(other, word, Relation.EQUAL, 0.7, "surface", confidence=0.7, kind="abbreviation")
        elif word.parts and not set(word.parts).isdisjoint(other.parts):
            coverage = _compute_coverage(premise, word)
            relation = Relation.ALTERNATIVE if word.parts[-1] == other.parts[-1] else Relation.UNRELATED
            relation = Relation.EQUAL if coverage == 1 else relation
            score = 0.2 + 0.5 * coverage
            yield WordLink(other, word, relation, score, "surface", confidence=0.8 * coverage, kind="parts")
        elif len(word.form) > 2 and (
            ratio := fuzz.ratio(word.norm, other.norm, score_cutoff=_MIN_SPELLING_RATIO)
        ):
            # Similar spellings imply no relation: Austria, Australia.
            yield WordLink(other, word, Relation.UNRELATED, ratio / 200, "spelling", confidence=ratio / 100)


def _find_affixes(part: Word, compound: Word) -> tuple[str, str] | None:
    """Return the text of `compound` before and after `part`, or None if it does not contain `part`."""
    if part.norm in compound.parts:
        index = compound.parts.index(part.norm)
        return "".join(compound.parts[:index]), "".join(compound.parts[index + 1 :])
    for short, long in ((part.norm, compound.norm), (part.lemma, compound.lemma)):
        # A substring is a morpheme only if it contains ideographs.
        if short in long and contains_ideograph(short) and (len(short) > 1 or long.endswith(short)):
            prefix, _, suffix = long.partition(short)
            return prefix, suffix
    return None


def _create_compound_link(
    language: str,
    premise: Word,
    hypothesis: Word,
    affixes: tuple[str, str],
    relation: Relation,
    coverage: float,
) -> WordLink:
    """Return the link between a compound and one of its parts. A compound is a hyponym of its last part."""
    prefix, suffix = affixes
    classes = get_grammar(language).get_classes(prefix) | (
        get_grammar(language).get_classes(suffix) & {"privative"}
    )
    if "negating" in classes:
        relation, score, confidence, kind = Relation.OPPOSITE, 0.7, 0.9, "negated"
    elif "privative" in classes:
        relation, score, confidence, kind = Relation.ALTERNATIVE, 0.6, 0.6, "privative"
    elif coverage == 1 and relation is Relation.BROADER:
        relation, score, confidence, kind = Relation.EQUAL, 0.8, 0.9, "parts"
    else:
        is_single_character = min(len(premise.norm), len(hypothesis.norm)) == 1
        confidence = coverage * (0.75 if suffix else 0.9) * (0.8 if is_single_character else 1)
        score, kind = 0.25 + 0.5 * confidence, "stem" if suffix else "compound"
    return WordLink(premise, hypothesis, relation, score, "surface", confidence=confidence, kind=kind)


def _compute_coverage(premise: Graph, word: Word) -> float:
    """Return the ratio of the characters of `word` whose part occurs in `premise`, but at least 0.3."""
    parts = word.parts or word.norm
    covered = (
        part for part in parts if part in premise.spellings or (len(part) > 1 and part in premise.plain)
    )
    return max(sum(map(len, covered)) / sum(map(len, parts)), 0.3)


def _is_abbreviation(short: Word, long: Word) -> bool:
    """Return whether `short` is a subsequence of `long` with the same first ideograph: 東大, 東京大学."""
    return (
        1 < len(short.norm) < len(long.norm) - 1
        and short.norm[0] == long.norm[0]
        and is_ideograph(short.norm[0])
        and LCSseq.similarity(short.norm, long.norm) == len(short.norm)
    )


def _generate_multi_token_links(premise: Graph, word: Word) -> Iterator[WordLink]:
    """Link `word` to each sequence of premise tokens with the same spelling."""
    spelling = word.form.lower()
    if len(spelling) < 2 or spelling not in premise.plain:
        return
    for first in premise.words:
        text, last = first.form.lower(), first.id
        while spelling.startswith(text) and text != spelling and last + 1 < len(premise.words):
            last += 1
            text += premise.words[last].form.lower()
        if text == spelling and (ids := [w.id for w in premise.words[first.id : last + 1] if w.content]):
            yield WordLink(
                premise.words[ids[-1]], word, Relation.EQUAL, 1.0, "surface", covers=tuple(ids[:-1])
            )

"""Links between words of two different languages."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from alignment.candidates.candidate_set import CandidateSet, create_fact_link
from alignment.candidates.translation import SURFACE, Concept, build_concept, compare_concepts
from alignment.deadline import check_deadline
from alignment.structures.graph import Word
from alignment.structures.links import WordLink
from knowledge.lexicon import Fact, Kind, Lexicon, Term
from knowledge.resources.grammar import get_grammar
from knowledge.types import Relation

_MIN_CONFIDENCE = 0.35
_MAX_PIVOTS = 2
_MIN_PIVOT_FACT_CONFIDENCE = 0.5
_PIVOT_DISCOUNT = 0.85
_PARTIAL_DISCOUNT = 0.7
_GLOSS_FUNCTION_WORDS = frozenset({"a", "an", "the", "of", "to", "be", "in", "on", "for", "one", "s"})


class _Entry(NamedTuple):
    """A word, its concept, and the ways to decompose it: its compound parts and its multiword glosses."""

    word: Word
    concept: Concept
    parts: list[Concept]
    glosses: list[list[Concept]]


def generate_translation_links(candidates: CandidateSet) -> Iterator[WordLink]:
    """Link translations. A word without one is linked by the relations between English glosses."""
    premise_lexicon = candidates.get_lexicon(candidates.premise.language)
    premise = [_build_entry(w, premise_lexicon) for w in candidates.premise.content_words if not w.quantity]
    hypothesis = [
        _build_entry(w, candidates.lexicon) for w in candidates.hypothesis.content_words if not w.quantity
    ]
    links = []
    for entry in hypothesis:
        check_deadline()
        for other in premise:
            confidence, source = compare_concepts(other.concept, entry.concept)
            if confidence >= _MIN_CONFIDENCE:
                links.append(_create_link(other.word, entry.word, Kind.synonym, source, confidence))
        for matches, is_complete, confidence, source in _match_components(entry, premise):
            kind = Kind.synonym if is_complete else Kind.hyponym
            link = _create_link(matches[-1], entry.word, kind, source, confidence)
            links.append(link._replace(covers=tuple({word.id for word in matches} - {matches[-1].id})))
    for other in premise:
        check_deadline()
        for matches, is_complete, confidence, source in _match_components(other, hypothesis):
            kind = Kind.synonym if is_complete else Kind.hypernym
            links += [
                _create_link(other.word, w, kind, source, confidence)._replace(piece=w.id) for w in matches
            ]
    unmatched_ids = {word.id for word in candidates.unmatched_words}
    yield from (link for link in links if link.hypothesis.id in unmatched_ids)
    unmatched_ids -= {link.hypothesis.id for link in links if link.relation is Relation.EQUAL}
    for entry in hypothesis:
        if entry.word.id in unmatched_ids:
            check_deadline()
            yield from _generate_pivot_links(premise, entry, candidates.get_lexicon("en"))


def _build_entry(word: Word, lexicon: Lexicon) -> _Entry:
    concept = build_concept(word.term, word.form, lexicon)
    if word.entity == "person" and lexicon.language != "en":
        # The glosses of the common noun do not apply to a surname: 林 is not a forest.
        spellings = {s: value for s, value in concept.spellings.items() if value[1] != "jmdict"}
        concept = concept._replace(spellings=spellings, stems={})
    grammar = get_grammar(lexicon.language)
    is_compositional = not any(grammar.get_classes(part) & {"negating", "privative"} for part in word.parts)
    parts = [
        build_concept(Term(part, pos=word.pos), part, lexicon) for part in word.parts if is_compositional
    ]
    glosses = []
    for spelling, value in concept.spellings.items():
        tokens = re.findall(r"\w+", spelling)
        if len(tokens) > 1 and (tokens := [token for token in tokens if token not in _GLOSS_FUNCTION_WORDS]):
            glosses.append([Concept({token: value}, {}, {}) for token in tokens])
    return _Entry(word, concept, parts, glosses)


def _match_components(
    entry: _Entry, others: Sequence[_Entry]
) -> Iterator[tuple[list[Word], bool, float, str]]:
    """Yield, for each decomposition of `entry` that `others` contain, the matching words in order.

    A gloss must match completely; the parts of a compound may match partially. The other elements of each
    result are whether the match is complete, its confidence and its source.
    """
    for components in filter(None, [entry.parts, *entry.glosses]):
        matches: list[tuple[float, str, Word]] = []
        for component in reversed(components):
            scored = [(*compare_concepts(component, other.concept), other.word) for other in others]
            # Among equal words, select the one nearest to the match of the following component.
            anchor = matches[0][2].id if matches else 0
            best = max(scored, key=lambda item: (item[0], -abs(item[2].id - anchor)), default=None)
            if best and best[0] >= _MIN_CONFIDENCE:
                matches.insert(0, best)
        is_complete = len(matches) == len(components)
        if is_complete or (matches and components is entry.parts):
            confidence, source, _ = min(matches, key=lambda match: match[0])
            confidence *= 1 if is_complete else _PARTIAL_DISCOUNT
            yield [word for *_, word in matches], is_complete, confidence, source


def _generate_pivot_links(premise: Sequence[_Entry], entry: _Entry, english: Lexicon) -> Iterator[WordLink]:
    """Yield the relations, such as antonymy and hypernymy, between the best English spellings."""
    for other in premise:
        for first, (first_confidence, _) in list(other.concept.spellings.items())[:_MAX_PIVOTS]:
            for second, (second_confidence, _) in list(entry.concept.spellings.items())[:_MAX_PIVOTS]:
                facts = english.relate(first, second) if first != second else ()
                if facts and facts[0].confidence >= _MIN_PIVOT_FACT_CONFIDENCE:
                    confidence = _PIVOT_DISCOUNT * facts[0].confidence * first_confidence * second_confidence
                    if confidence >= _MIN_CONFIDENCE:
                        yield _create_link(other.word, entry.word, facts[0].kind, facts[0].source, confidence)


def _create_link(premise: Word, hypothesis: Word, kind: Kind, source: str, confidence: float) -> WordLink:
    link = create_fact_link(premise, hypothesis, Fact.from_kind(kind, source, confidence))
    # An identical Latin spelling scores as it does within one language.
    return link._replace(score=confidence, stage=SURFACE, kind="") if source == SURFACE else link

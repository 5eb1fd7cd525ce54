"""Links from lexical facts and from distributional similarity."""

from collections.abc import Iterator
from heapq import nlargest

from alignment.candidates.candidate_set import CandidateSet, create_fact_link
from alignment.candidates.cross_lingual import generate_translation_links
from alignment.deadline import check_deadline
from alignment.structures.graph import Graph, Word
from alignment.structures.links import WordLink
from knowledge.lexicon import Lexicon, Term
from knowledge.types import Relation
from knowledge.utils.unicode import extract_ideographs

_MAX_PHRASE_WORDS = 8
_MIN_RELIABLE_CONFIDENCE = 0.7
_MIN_COSINE = 0.42
_MAX_SIMILARITY_LINKS = 3


def generate_knowledge_links(candidates: CandidateSet) -> Iterator[WordLink]:
    """Link words and phrases that the lexicon relates, and translations if the languages differ."""
    lexicon, unmatched_words = candidates.lexicon, candidates.unmatched_words
    if not unmatched_words:
        return
    premise_terms = [(word, word.term) for word in candidates.premise.content_words if not word.quantity]
    for word in unmatched_words:
        check_deadline()
        term, cosines = word.term, candidates.compute_cosines(word)
        for other, other_term in premise_terms:
            if facts := lexicon.relate(other_term, term):
                existing = candidates.get_link(other, word)
                if not existing or facts[0].confidence >= max(_MIN_RELIABLE_CONFIDENCE, existing.confidence):
                    link = create_fact_link(other, word, facts[0])
                    score = max(link.score, existing.score) if existing else link.score
                    yield link._replace(score=score, similarity=cosines.get(other.id, 0.0))
    yield from _generate_phrase_links(candidates, unmatched_words)
    if candidates.is_cross_lingual:
        yield from generate_translation_links(candidates)


def _generate_phrase_links(candidates: CandidateSet, unmatched_words: list[Word]) -> Iterator[WordLink]:
    """Yield the links in which at least one side is a multiword entry."""
    lexicon, unmatched_ids = candidates.lexicon, {word.id for word in unmatched_words}
    premise_phrases = _find_phrases(candidates.premise, lexicon)
    hypothesis_phrases = [
        (term, words)
        for term, words in _find_phrases(candidates.hypothesis, lexicon)
        if any(word.id in unmatched_ids for word in words)
    ]
    hypothesis_words = [(word.term, [word]) for word in unmatched_words if premise_phrases]
    premise_words = [(word.term, [word]) for word in candidates.premise.content_words if hypothesis_phrases]
    for sources, targets in (
        (premise_phrases, hypothesis_words),
        (premise_phrases + premise_words, hypothesis_phrases),
    ):
        for source, others in sources:
            for target, words in targets:
                if (facts := lexicon.relate(source, target)) and facts[
                    0
                ].confidence >= _MIN_RELIABLE_CONFIDENCE:
                    covers = tuple(other.id for other in others[:-1])
                    for word in words:
                        link = create_fact_link(others[-1], word, facts[0])
                        piece = word.id if len(words) > 1 else None
                        yield link._replace(covers=covers, piece=piece, score=link.score + 0.2)


def _find_phrases(graph: Graph, lexicon: Lexicon) -> list[tuple[Term, list[Word]]]:
    """Return each word sequence that is a dictionary entry, with its content words."""
    phrases, entries = [], lexicon.phrases
    for first in graph.content_words:
        text = first.form.lower()
        for last in graph.words[first.id + 1 : first.id + _MAX_PHRASE_WORDS]:
            is_spaced = (
                text[-1].isascii() and last.form.isascii() and last.start != graph.words[last.id - 1].end
            )
            prefix = text + " " if is_spaced else text
            text = prefix + last.form.lower()
            spelling = prefix + last.lemma if prefix + last.lemma in entries else text
            if spelling in entries and (last.content or last.id > first.id + 1):
                phrases.append(
                    (Term(spelling), [w for w in graph.words[first.id : last.id + 1] if w.content])
                )
    return phrases


def generate_similarity_links(candidates: CandidateSet) -> Iterator[WordLink]:
    """Link words with similar vectors or a common ideograph. Antonyms have both, so no relation follows."""
    premise_words = [word for word in candidates.premise.content_words if not word.quantity]
    for word in candidates.unmatched_words:
        cosines, ideographs = candidates.compute_cosines(word), set(extract_ideographs(word.norm))
        scored = []
        for other in premise_words:
            cosine = cosines.get(other.id, 0.0)
            overlap = (
                0 if ideographs.isdisjoint(other.norm) else len(ideographs & {*other.norm}) / len(ideographs)
            )
            if (overlap or cosine >= _MIN_COSINE) and not candidates.get_link(other, word):
                scored.append((min(1.0, max(cosine, 0.25) + 0.35 * overlap), -other.id, cosine))
        for similarity, negated_id, cosine in nlargest(_MAX_SIMILARITY_LINKS, scored):
            other = candidates.premise.words[-negated_id]
            conflicts = word.entity == other.entity and candidates.are_different_names(other, word)
            relation = Relation.ALTERNATIVE if conflicts else Relation.UNRELATED
            score = 0.7 * similarity - 0.22
            yield WordLink(other, word, relation, score, "vectors", "similarity", similarity, cosine)

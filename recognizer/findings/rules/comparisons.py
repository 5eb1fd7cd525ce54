"""Comparisons, which are reversed by swapped sides, by an antonym or by a negation."""

from collections.abc import Iterator

from alignment import Chunk, Graph, Mark, Role, Word
from knowledge.resources.grammar import get_grammar
from knowledge.types import Relation
from recognizer.findings.finding import Finding, classify_word, collect_subtree, get_word_ids
from recognizer.findings.pair_index import PairIndex
from recognizer.findings.rules.intervals import compare_magnitude

type _Agreement = tuple[int, str]


def check_comparisons(index: PairIndex) -> Iterator[Finding]:
    """Yield `comparison.kept`, `comparison.reversed` or `comparison.open` for each comparison."""
    hypothesis = index.hypothesis
    for standard in _find_standards(hypothesis):
        standard_ids = collect_subtree(hypothesis, standard.id)
        sides: tuple[list[Word], list[Word]] = [], []
        for link in index.related_links:
            sides[link.hypothesis.chunk in standard_ids].append(link.premise)
        agreement, method = _compare_with_comparison(index, standard, *sides) or _compare_with_values(
            index, standard, *sides
        )
        outcome = {1: "kept", 0: "open", -1: "reversed"}[agreement]
        premise_ids = tuple(word.id for word in sides[1][-1:])
        cues = (f"comparison {outcome} {method}",)
        yield Finding(f"comparison.{outcome}", 1.0, get_word_ids(hypothesis, standard), premise_ids, cues)


def _find_standards(graph: Graph) -> list[Chunk]:
    """Return the standards of comparison: what follows "than", or is said to be exceeded."""
    return [
        chunk
        for chunk in graph.chunks
        if chunk.parent is not None
        and not graph.words[chunk.head].quantity
        and chunk.dependency
        is (Role.OBJECT if "compares" in graph.head_word(chunk.parent).classes else Role.STANDARD)
    ]


def _compare_with_comparison(
    index: PairIndex, hypothesis_standard: Chunk, subject_words: list[Word], standard_words: list[Word]
) -> _Agreement | None:
    """Return the agreement with a premise comparison of the same sides, if there is one."""
    for premise_standard in _find_standards(index.premise):
        standard_ids = collect_subtree(index.premise, premise_standard.id)
        same_side_count = sum(word.chunk in standard_ids for word in standard_words)
        crossed_count = sum(word.chunk in standard_ids for word in subject_words)
        if not same_side_count and not crossed_count:
            continue
        side_sign = -1 if crossed_count and same_side_count < max(len(standard_words), 1) else 1
        scales = (
            _find_scale_word(index.premise, premise_standard),
            _find_scale_word(index.hypothesis, hypothesis_standard),
        )
        link = index.alignment.link_of.get(scales[1].id)
        relation = link.relation if link and link.premise.chunk > premise_standard.id else Relation.UNRELATED
        direction = {Relation.EQUAL: 1, Relation.OPPOSITE: -1}.get(relation) or (
            get_scale_direction(index.premise, scales[0]) * get_scale_direction(index.hypothesis, scales[1])
        )
        sign = _get_polarity(index.premise, premise_standard) * _get_polarity(
            index.hypothesis, hypothesis_standard
        )
        return side_sign * direction * sign, f"{side_sign} {direction} {sign}"
    return None


def _compare_with_values(
    index: PairIndex, hypothesis_standard: Chunk, subject_words: list[Word], standard_words: list[Word]
) -> _Agreement:
    """Return the agreement with the values that the premise gives to the two sides."""
    values = [word for word in index.premise.content_words if word.quantity]
    direction = get_scale_direction(
        index.hypothesis, _find_scale_word(index.hypothesis, hypothesis_standard)
    ) * _get_polarity(index.hypothesis, hypothesis_standard)
    standard_value = next((value for word in standard_words for value in values if value.id > word.id), None)
    for word in subject_words if standard_value else ():
        subject_value = next((value for value in values if value.id > word.id), None)
        if (
            subject_value
            and subject_value.quantity
            and standard_value
            and standard_value.quantity
            and (sign := compare_magnitude(subject_value.quantity, standard_value.quantity))
        ):
            return sign * direction, "by values"
    return 0, "unstated"


def _find_scale_word(graph: Graph, standard: Chunk) -> Word:
    """Return the gradable word of a comparison."""
    assert standard.parent is not None
    head = graph.head_word(standard.parent)
    if head.pos == "ADJ" or "compares" in head.classes:
        return head
    # In "received 5 more votes than", the comparative is between the head and the standard.
    chunks = (
        *graph.chunks[standard.id + 1 : standard.parent + 3],
        *graph.chunks[standard.parent + 1 : standard.id],
    )
    words = (graph.words[i] for chunk in chunks for i in chunk.content)
    return next(
        (w for w in words if classify_word(w) in ("verb", "modifier") and get_scale_direction(graph, w)), head
    )


def _get_polarity(graph: Graph, standard: Chunk) -> int:
    assert standard.parent is not None
    return -1 if Mark.NEGATED in graph.chunks[standard.parent].marks else 1


def get_scale_direction(graph: Graph, word: Word) -> int:
    """Return 1 for a word of increase or high degree, -1 for the opposite, and otherwise 0."""
    return 0 if word.entity else get_grammar(graph.language).get_direction(word.lemma, word.norm)

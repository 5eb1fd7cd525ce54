"""Differences in polarity, modality, tense and focus between linked chunks."""

from collections.abc import Iterator

from alignment import Chunk, Mark, Role, WordLink
from knowledge.types import Relation
from recognizer.findings.finding import (
    Finding,
    classify_link_quality,
    discretize_value,
    get_word_ids,
    is_event,
    is_negative,
    join_function_words,
)
from recognizer.findings.pair_index import PairIndex

# Marks that make a statement non-factual, by type.
_HEDGE_MARKS = {
    "possible": {Mark.POSSIBLE, Mark.QUESTIONED},
    "probable": {Mark.PROBABLE},
    "intended": {Mark.PLANNED, Mark.DESIRED, Mark.ATTEMPTED, Mark.ADVISED},
    "reported": {Mark.REPORTED},
    "claimed": {Mark.CLAIMED},
    "conditional": {Mark.CONDITIONAL},
    "disjunct": {Mark.DISJUNCT},
}
_ENDPOINT_MARKS = frozenset({Mark.SINCE, Mark.UNTIL})
ALL_HEDGE_MARKS = frozenset().union(*_HEDGE_MARKS.values())


def find_context_differences(index: PairIndex) -> Iterator[Finding]:
    """Yield at most one finding for each hypothesis chunk whose operators differ from its counterpart's."""
    premise, hypothesis, alignment = index.premise, index.hypothesis, index.alignment
    for hypothesis_chunk in hypothesis.chunks:
        link = alignment.link_of.get(hypothesis_chunk.head)
        if hypothesis_chunk.predicate and classify_link_quality(link) in ("none", "guess"):
            yield from _compare_unlinked_predicate(index, hypothesis_chunk)
        if link is None:
            continue
        premise_chunk = premise.chunks[link.premise.chunk]
        differences = (
            list(_compare_marks(premise_chunk, hypothesis_chunk, link))
            if premise_chunk.marks != hypothesis_chunk.marks
            else []
        )
        if hypothesis_chunk.predicate and _is_negated_by_omitted_head(index, premise_chunk, hypothesis_chunk):
            differences.insert(0, ("negation.above", 0.8))
        endings = (
            join_function_words(premise, premise_chunk),
            join_function_words(hypothesis, hypothesis_chunk),
        )
        if not differences and set(endings[0].split()) != set(endings[1].split()):
            differences = [
                (
                    "ending.predicate"
                    if is_event(premise_chunk) or is_event(hypothesis_chunk)
                    else "ending.noun",
                    0.2,
                )
            ]
        if differences:
            cues = (
                *_create_context_cues(index, premise_chunk, hypothesis_chunk),
                f"link {classify_link_quality(link)}",
            )
            cues += tuple(f"with {kind}" for kind, _ in differences[1:])
            word_ids = get_word_ids(hypothesis, hypothesis_chunk), get_word_ids(premise, premise_chunk)
            yield Finding(*differences[0], *word_ids, cues, _create_ending_keys(*endings))


def _is_negated_by_omitted_head(index: PairIndex, premise_chunk: Chunk, hypothesis_chunk: Chunk) -> bool:
    """Return whether an unaligned head negates the chunk, as in "the warranty does not apply"."""
    if (
        premise_chunk.parent is None
        or premise_chunk.parent in index.aligned_chunk_ids
        or Mark.GOVERNED in premise_chunk.marks
    ):
        return False
    is_argument = premise_chunk.dependency in (Role.SUBJECT, Role.OBJECT, Role.TOPIC, Role.COMPLEMENT)
    is_negated = is_negative(index.premise, index.premise.chunks[premise_chunk.parent])
    return is_argument and is_negated and index.have_same_polarity(premise_chunk, hypothesis_chunk)


def _create_context_cues(index: PairIndex, premise_chunk: Chunk, hypothesis_chunk: Chunk) -> Iterator[str]:
    yield from (f"lost {mark}" for mark in sorted(premise_chunk.marks - hypothesis_chunk.marks))
    yield from (f"gained {mark}" for mark in sorted(hypothesis_chunk.marks - premise_chunk.marks))
    yield from (f"kept {mark}" for mark in sorted(hypothesis_chunk.marks & premise_chunk.marks))
    yield from (f"was as {premise_chunk.dependency}", f"is as {hypothesis_chunk.dependency}")
    if Mark.QUESTIONED in premise_chunk.marks:
        # A question states something only together with its answer.
        for answer in index.premise.sentence_words[premise_chunk.sentence + 1 :][:1]:
            yield from ("answered", f"answered {answer[0].norm}")
    yield f"events {is_event(premise_chunk)} {is_event(hypothesis_chunk)}"
    yield f"same sign {index.have_same_polarity(premise_chunk, hypothesis_chunk)}"
    clause_heads = (
        index.premise.chunks[index.find_clause_head(premise_chunk.id)],
        index.hypothesis.chunks[hypothesis_chunk.id],
    )
    main = clause_heads[1]
    while main.parent is not None and main.dependency is not Role.CLAUSE:
        main = index.hypothesis.chunks[main.parent]
    yield f"clause signs {is_negative(index.premise, clause_heads[0])} {is_negative(index.hypothesis, main)}"
    copy_ratio = index.compute_copy_ratio(hypothesis_chunk.head - 2, hypothesis_chunk.head)
    yield f"copied before {discretize_value(copy_ratio, 3)}"
    yield f"general {index.is_general(premise_chunk.id)}"
    if premise_chunk.parent is not None:
        yield f"its head kept {premise_chunk.parent in index.aligned_chunk_ids}"
        yield from (
            f"its head {name}" for name in sorted(index.premise.head_word(premise_chunk.parent).classes)
        )
    if hypothesis_chunk.parent is not None:
        yield from (
            f"new head {name}" for name in sorted(index.hypothesis.head_word(hypothesis_chunk.parent).classes)
        )


def _create_ending_keys(premise_ending: str, hypothesis_ending: str) -> tuple[str, ...]:
    before, after = set(premise_ending.split()), set(hypothesis_ending.split())
    changes = [*(f"lost {word}" for word in before - after), *(f"gained {word}" for word in after - before)]
    return (f"{premise_ending} >> {hypothesis_ending}", *sorted(changes))


def _compare_marks(
    premise_chunk: Chunk, hypothesis_chunk: Chunk, link: WordLink
) -> Iterator[tuple[str, float]]:
    """Yield the kind and weight of each difference, the most severe first."""
    premise_marks, hypothesis_marks = premise_chunk.marks, hypothesis_chunk.marks
    lost, gained = premise_marks - hypothesis_marks, hypothesis_marks - premise_marks
    weight = 1.0 if link.relation is not Relation.UNRELATED else 0.5
    are_events = is_event(premise_chunk) and is_event(hypothesis_chunk)
    if Mark.NEGATED in lost | gained and link.relation is not Relation.OPPOSITE:
        subkind = (
            "hedged"
            if (premise_marks | hypothesis_marks) & ALL_HEDGE_MARKS
            else "plain"
            if are_events and weight == 1
            else "loose"
        )
        yield f"negation.{subkind}.{'lost' if Mark.NEGATED in lost else 'gained'}", weight
    for name, marks in _HEDGE_MARKS.items():
        if premise_marks & marks and not hypothesis_marks & marks:
            yield (
                f"hedge.changed.{name}" if hypothesis_marks & ALL_HEDGE_MARKS else f"hedge.lost.{name}",
                weight,
            )
        elif hypothesis_marks & marks and not premise_marks & ALL_HEDGE_MARKS:
            yield f"hedge.gained.{name}", weight
    if lost & _ENDPOINT_MARKS and gained & _ENDPOINT_MARKS:
        yield "conflict.direction", weight
    if Mark.ONLY in gained and Mark.ALSO in premise_marks:
        yield "conflict.only", 1.0
    for mark in (Mark.ONLY, Mark.EXCEPT, Mark.UNIVERSAL):
        if mark in lost | gained:
            yield f"focus.{mark}.{'lost' if mark in lost else 'gained'}", 1.0
    if Mark.OBLIGED in gained:
        yield "duty.imposed" if Mark.PERMITTED in premise_marks else "duty.gained", weight
    elif Mark.PERMITTED in gained:
        yield "duty.lifted" if Mark.OBLIGED in premise_marks else "ability.gained", weight
    elif lost & {Mark.OBLIGED, Mark.PERMITTED}:
        yield "duty.lost" if Mark.OBLIGED in lost else "ability.lost", weight
    if are_events and Mark.PAST in gained:
        yield "tense.past" if premise_chunk.dependency is Role.ROOT else "tense.unstated", weight
    elif are_events and Mark.PAST in lost and hypothesis_chunk.parent is None:
        yield "tense.present", weight


def _compare_unlinked_predicate(index: PairIndex, hypothesis_chunk: Chunk) -> Iterator[Finding]:
    """Compare an unlinked predicate with the premise predicate that governs its arguments."""
    hypothesis, premise_chunk_ids = index.hypothesis, index.alignment.premise_chunk_ids
    arguments = [
        edge.dependent
        for edge in hypothesis.incoming[hypothesis_chunk.id]
        if premise_chunk_ids.get(edge.dependent) in index.aligned_chunk_ids
    ]
    if not arguments:
        return
    premise_chunk = index.find_governor(
        premise_chunk_ids[max(arguments, key=lambda chunk: -abs(chunk - hypothesis_chunk.id))]
    )
    cues = tuple(_create_context_cues(index, premise_chunk, hypothesis_chunk))
    word_ids = get_word_ids(hypothesis, hypothesis_chunk), get_word_ids(index.premise, premise_chunk)
    if not index.have_same_polarity(premise_chunk, hypothesis_chunk):
        yield Finding("negation.clause", 0.8, *word_ids, cues)
    elif premise_chunk.marks & ALL_HEDGE_MARKS and not hypothesis_chunk.marks & ALL_HEDGE_MARKS:
        yield Finding("hedge.lost.clause", 0.8, *word_ids, cues)

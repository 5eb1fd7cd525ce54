"""Selects the findings that are reliable enough to rule out entailment without a model."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice, takewhile
from math import isclose

from alignment import Graph, Mark, Role, Word
from knowledge.lexicon import SOURCES
from knowledge.quantities import Quantity, compare
from knowledge.types import Relation
from recognizer.findings.arithmetic import are_commensurable, is_derivable
from recognizer.findings.finding import Finding, classify_word
from recognizer.findings.pair_index import PairIndex
from recognizer.findings.rules.codes import BASIS_CUE
from recognizer.findings.rules.derivations import CHAIN_MISMATCH_CUE
from recognizer.findings.rules.measures import extract_numerals, get_endpoint_role

CONTEXT_RADIUS = 8
"""The number of words on each side of a value that identify its slot."""
MIN_COPIED_NEIGHBORS = 3
_NUMBER_KINDS = ("conflict.amount", "conflict.time", "unsupported.quantity", "value.excluded")
_MODIFIER_KINDS = ("conflict.unit", "conflict.bound")
_OPERATOR_KINDS = ("ability", "duty", "focus", "hedge", "negation", "role.changed", "role.swapped")
_AMOUNT_KINDS = ("conflict.amount", "value.excluded")
_VALUE_KINDS = ("conflict.amount", "conflict.time", "conflict.unit")
_RULE_BOUND_KINDS = ("widened.rule.amount", "narrowed.rule.amount")
# For a continuous amount, writers use "over" and "at least" interchangeably.
_COUNTED_KINDS = ("age", "count", "number")
_CONCLUSIVE_CUES = frozenset({BASIS_CUE, "excluded by sign"})
_COPY_KINDS = (
    *(
        "conflict.bound",
        "conflict.code",
        "conflict.endpoint",
        "conflict.name",
        "value.outdated",
        "tense.past",
    ),
    *("omitted.restriction.condition", "omitted.restriction.exception", "omitted.restriction.threshold"),
)
_STRUCTURE_KINDS = ("negation.plain", "role.swapped")


def find_hard_conflicts(index: PairIndex, findings: Sequence[Finding]) -> list[Finding]:
    """Return the findings that contradict the premise with very high precision.

    These are a different value in the same slot, an amount that the premise neither has nor yields, another
    sign, basis or threshold, a conflict from a user's dictionary, and, in a clause that is otherwise
    copied, a negation, a swap of roles, another name, a dropped restriction, a widened negation or a
    scheduled event stated as past.

    Args:
        index: The aligned pair.
        findings: The result of `extract_findings` for `index`.

    Returns:
        A subset of `findings`, in their order.
    """
    is_cross_lingual = index.premise.language != index.hypothesis.language
    return [
        finding
        for finding in findings
        if (finding.kind.startswith(_NUMBER_KINDS) and _is_number_conflict(index, finding))
        or (finding.kind.startswith(_MODIFIER_KINDS) and _is_modifier_conflict(index, finding))
        or (finding.kind.startswith("conflict") and _is_dictionary_conflict(index, finding))
        or (finding.kind.startswith(_AMOUNT_KINDS) and _is_absent_amount(index, finding))
        or (finding.kind.startswith(_VALUE_KINDS) and is_cross_lingual and _is_absent_value(index, finding))
        or (finding.kind.startswith(_RULE_BOUND_KINDS) and _is_strictness_conflict(index, finding))
        or not _CONCLUSIVE_CUES.isdisjoint(finding.cues)
        or (finding.kind.startswith(_COPY_KINDS) and _is_in_copied_text(index, finding))
        or (finding.kind == "widened.downward.word" and _is_only_widening(index, finding, findings))
        or (finding.kind.startswith(_STRUCTURE_KINDS) and _is_only_difference(index, finding, findings))
    ]


def _is_number_conflict(index: PairIndex, finding: Finding) -> bool:
    """Return whether the premise has another value in the slot, and nothing that gives this value."""
    word = next((w for i in finding.hypothesis if (w := index.hypothesis.words[i]).quantity), None)
    if word is None or (target := word.quantity) is None:
        return False
    if any(_is_compatible(value, word, target) for _, value in index.premise_values):
        return False
    # The premise may have the same digits in a form that was not read as this value.
    numerals = extract_numerals(word.form)
    slot_word = next(
        (
            other
            for other, value in index.premise_values
            if compare(value, target) is Relation.ALTERNATIVE
            and not (numerals and extract_numerals(other.form) == numerals)
            and _is_same_slot(index, other, word)
        ),
        None,
    )
    if slot_word is None:
        return False
    operands = sorted(index.premise_values, key=lambda operand: abs(operand[0].id - slot_word.id))
    multipliers = [
        (other, value)
        for other, value in index.hypothesis_values
        if other.id != word.id and other.id not in index.supported_word_ids
    ]
    return not is_derivable(index, operands, word, target, multipliers)


def _is_absent_amount(index: PairIndex, finding: Finding) -> bool:
    """Return whether an exact amount in digits occurs nowhere in the premise, and is not derivable."""
    word = next((w for i in finding.hypothesis if (w := index.hypothesis.words[i]).quantity), None)
    if word is None or (target := word.quantity) is None:
        return False
    markers = index.hypothesis_markers
    if markers.is_negated(markers.segments[word.id]):
        return False
    numerals = set(extract_numerals(word.form)) if any(map(str.isdigit, word.form)) else set()
    stated = {number for other in index.premise.words for number in extract_numerals(other.form)}
    # As numbers, the versions 3.1 and 3.10 are equal.
    return (target.dimension == "version" or not numerals <= stated) and _is_absent_value(index, finding)


def _is_absent_value(index: PairIndex, finding: Finding) -> bool:
    """Return whether no premise value equals, implies or yields the finding's value."""
    word = next((w for i in finding.hypothesis if (w := index.hypothesis.words[i]).quantity), None)
    if word is None or (target := word.quantity) is None or target.is_bounded or target.approximate:
        return False
    if any(_is_compatible(value, word, target) for _, value in index.premise_values):
        return False
    multipliers = [(other, value) for other, value in index.hypothesis_values if other.id != word.id]
    return CHAIN_MISMATCH_CUE in finding.cues or not is_derivable(
        index, index.premise_values, word, target, multipliers
    )


def _is_strictness_conflict(index: PairIndex, finding: Finding) -> bool:
    """Return whether the threshold of a rule is included on one side only: "under 18", "18 or under"."""
    word, slot_word = index.hypothesis.words[finding.hypothesis[0]], index.premise.words[finding.premise[-1]]
    if not (target := word.quantity) or not (value := slot_word.quantity):
        return False
    is_stated = any(compare(other, target) is Relation.EQUAL for _, other in index.premise_values)
    is_counted = target.readings[0].kind in _COUNTED_KINDS
    return is_counted and target.is_bounded and value.value == target.value and not is_stated


def _is_in_copied_text(index: PairIndex, finding: Finding) -> bool:
    """Return whether every hypothesis word outside the finding has an exact link.

    A dropped restriction counts only in a general statement, and not where it is one of several
    alternatives: "orders over 50 arrived" entails "orders arrived".
    """
    links = index.alignment.link_of
    words = [word for word in index.hypothesis.content_words if word.id not in finding.hypothesis]
    if not words or not all(word.id in links and links[word.id].is_exact for word in words):
        return False
    if finding.kind == "tense.past":
        # A date without a year schedules an event. With a year, the present tense may narrate history.
        # The dates of a postponement are not the time at which it happens.
        is_past = any(Mark.PAST in chunk.marks for chunk in index.premise.chunks)
        if is_past or index.hypothesis_markers.find("change"):
            return False
        times = [word for word, value in index.premise_values if value.is_time]
        return bool(times) and all(max(extract_numerals(word.form), default=0) < 100 for word in times)
    if finding.kind.startswith("conflict.name"):
        # Words that are collected from several clauses do not show that two names have one role.
        word, other = index.hypothesis.words[finding.hypothesis[0]], index.premise.words[finding.premise[0]]
        sentence = index.premise_markers.sentences[other.id]
        neighbor_count = index.count_shared_neighbors(other, word)
        is_one_sentence = all(links[x.id].premise.id in sentence for x in words)
        return neighbor_count + is_one_sentence >= 2
    if not finding.kind.startswith("omitted"):
        return True
    # The parser takes the present tense of verbs such as "cost" for their past, which has the same form.
    heads = (index.hypothesis.words[c.head] for c in index.hypothesis.chunks if Mark.PAST in c.marks)
    is_general = all(word.form.isascii() and word.form == word.lemma for word in heads)
    return is_general and not any(chunk.dependency is Role.CONJUNCT for chunk in index.premise.chunks)


def _is_only_widening(index: PairIndex, finding: Finding, findings: Sequence[Finding]) -> bool:
    """Return whether a broader word under a negation is the only change: "no dogs" to "no animals"."""
    is_alone = all(other is finding or other.kind.startswith("ending") for other in findings)
    return is_alone and _is_in_copied_text(index, finding)


def _is_modifier_conflict(index: PairIndex, finding: Finding) -> bool:
    """Return whether a changed unit or bound is in the same slot, and no other value supports it."""
    word, slot_word = index.hypothesis.words[finding.hypothesis[0]], index.premise.words[finding.premise[0]]
    assert word.quantity is not None
    other_values = [value for other, value in index.premise_values if other.id != slot_word.id]
    return _is_same_slot(index, slot_word, word) and not any(
        _is_compatible(value, word, word.quantity) for value in other_values
    )


def _is_same_slot(index: PairIndex, premise_word: Word, word: Word) -> bool:
    """Return whether two values have the same role in the same statement.

    That holds if a long run of adjacent words is copied. Otherwise both nearest content words must
    match, or one of them if all the other words around are supported.
    """
    premise_markers, markers = index.premise_markers, index.hypothesis_markers
    neighbor_count = index.count_shared_neighbors(premise_word, word)
    is_start = get_endpoint_role(premise_markers, premise_word) == "source"
    if not neighbor_count or is_start != (get_endpoint_role(markers, word) == "source"):
        return False
    segment, sentence = premise_markers.segments[premise_word.id], premise_markers.sentences[premise_word.id]
    context = [
        other.id
        for other in markers.get_content_words(markers.get_window(word.id, CONTEXT_RADIUS))
        if other.id != word.id and classify_word(other) != "minor"
    ]
    counterpart_ids = {
        i: index.alignment.link_of[i].premise.id for i in context if i in index.supported_word_ids
    }
    # A predicate from a later clause has a value of its own: "in 1876 ..., and the next year ...".
    following_ids = [i for i in counterpart_ids if i > word.id and i in markers.segments[word.id]][:2]
    if any(segment.stop <= counterpart_ids[i] < sentence.stop for i in following_ids):
        return False
    is_plain = all(value and not value.is_bounded for value in (premise_word.quantity, word.quantity))
    if is_plain and _count_copied_neighbors(index, premise_word, word) >= MIN_COPIED_NEIGHBORS:
        return premise_markers.is_negated(segment) == markers.is_negated(markers.segments[word.id])
    if not index.have_same_sentence_polarity(premise_word, word):
        return False
    supported_count = sum(i in sentence for i in counterpart_ids.values())
    if neighbor_count == 2:
        return 2 * supported_count >= len(context)
    # Two negated statements with different values can both be true.
    return is_plain and supported_count == len(context) > 1 and not premise_markers.is_negated(sentence)


def _count_copied_neighbors(index: PairIndex, premise_word: Word, word: Word) -> int:
    """Return the length of the run of identical content words around two values."""
    count = 0
    for step in (-1, 1):
        premise_neighbors = index.premise_markers.iterate_neighbors(premise_word, step)
        pairs = zip(premise_neighbors, index.hypothesis_markers.iterate_neighbors(word, step), strict=False)
        count += sum(
            1 for _ in takewhile(lambda pair: pair[0].norm == pair[1].norm, islice(pairs, CONTEXT_RADIUS))
        )
    return count


def _is_compatible(value: Quantity, word: Word, target: Quantity) -> bool:
    """Return whether the premise's `value` equals or implies `target`, or rounds to it."""
    if compare(value, target) in (Relation.EQUAL, Relation.NARROWER):
        return True
    if not value.value or not target.value or not are_commensurable(value, target):
        return False
    number, target_number = abs(value.value), abs(target.value)
    numerals = extract_numerals(word.form)
    # Rounding applies to the number as written, which may be in another unit than the base unit.
    scale = numerals[0] / target_number if len(numerals) == 1 and numerals[0] else 1
    digit_count = len(f"{target_number * scale:.9e}".partition("e")[0].replace(".", "").rstrip("0"))
    return isclose(float(f"{number * scale:.{digit_count}g}"), target_number * scale)


def _is_dictionary_conflict(index: PairIndex, finding: Finding) -> bool:
    link = index.alignment.link_of.get(finding.hypothesis[0])
    if link is None or not link.relation.conflicts or link.stage != "knowledge" or link.source in SOURCES:
        return False
    # "Is not B" is compatible with "is A", and "is not A" with "is not B".
    sides = (index.premise_markers, link.premise), (index.hypothesis_markers, link.hypothesis)
    return not any(markers.is_negated(markers.segments[word.id]) for markers, word in sides)


def _is_only_difference(index: PairIndex, finding: Finding, findings: Sequence[Finding]) -> bool:
    """Return whether the finding's clause copies a premise clause in everything else."""
    premise_markers, markers = index.premise_markers, index.hypothesis_markers
    sentence = markers.sentences[finding.hypothesis[0]]
    # Earlier clauses may hold the subject or a condition. Later ones matter only if they restrict this one.
    is_restricted = markers.has_any(("condition", "exception", "exclusion"), sentence)
    clause = (
        sentence if is_restricted else range(sentence.start, markers.segments[finding.hypothesis[-1]].stop)
    )
    words = markers.get_content_words(clause)
    links = [index.alignment.link_of.get(word.id) for word in words]
    premise_ids = [link.premise.id for link in links if link and link.is_exact]
    if len(premise_ids) < max(len(links), 2):
        return False
    span = range(
        premise_markers.segments[min(premise_ids)].start, premise_markers.segments[max(premise_ids)].stop
    )
    if any(word.id not in index.aligned_word_ids for word in premise_markers.get_content_words(span)):
        return False
    if finding.kind == "role.swapped":
        # The function words stay in their positions, so this is not a change of voice or word order.
        return (
            _list_function_lemmas(index.premise, span) == _list_function_lemmas(index.hypothesis, clause)
            and premise_ids != sorted(premise_ids)
            and not markers.find("symmetric", sentence)
            and all(index.hypothesis.chunks[word.chunk].dependency is not Role.PARTNER for word in words)
        )
    # If neither side has a word of its own, the two parses only attach the same negator differently.
    own, other_side = (
        Counter(word.form.lower() for word in graph.words[ids.start : ids.stop] if word.pos != "PUNCT")
        for graph, ids in ((index.hypothesis, clause), (index.premise, span))
    )
    if not (other_side - own if finding.kind.endswith("lost") else own - other_side):
        return False
    # A second negation, a modal or a focus particle may cancel this negation or change its scope.
    return not any(
        other is not finding and other.kind.startswith(_OPERATOR_KINDS) and other.hypothesis[0] in clause
        for other in findings
    ) and not any(cue.startswith("with ") for cue in finding.cues)


def _list_function_lemmas(graph: Graph, span: range) -> list[str]:
    words = graph.words[span.start : span.stop]
    return [word.lemma for word in words if not word.content and word.pos in ("ADP", "PART", "SCONJ")]

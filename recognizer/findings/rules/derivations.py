"""Hypothesis values and superlatives that follow from the premise by arithmetic, or contradict it.

A derivation requires a marker in the hypothesis ("total", "more than"), so that a wrong number is not
accepted because it happens to equal some combination of the premise's numbers.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from alignment import Graph, Role, Word
from knowledge.quantities import Quantity
from recognizer.findings.arithmetic import (
    OPERATIONS,
    Operand,
    are_commensurable,
    compute_results,
    matches_number,
)
from recognizer.findings.finding import Finding, classify_word
from recognizer.findings.pair_index import PairIndex
from recognizer.findings.rules.chains import compute_chained_results
from recognizer.findings.rules.intervals import derive_from_interval

MAX_MARKER_DISTANCE = 8
"""The maximum number of words between a derived value and the marker of its operation."""
MAX_LIST_LENGTH = 20
CHAIN_MISMATCH_CUE = "excluded by chain"
"""Marks a value whose operation is known, so that a match with any other operation is a coincidence."""


def check_arithmetic(index: PairIndex) -> Iterator[Finding]:
    """Yield `value.implied`, `value.excluded` or `value.open` for each value that is marked as computed."""
    markers, unstated_values = index.hypothesis_markers, _select_unstated_values(index)
    if not unstated_values:
        return
    mentioned_ids = _find_mentioned_values(index)
    operands = sorted(index.premise_values, key=lambda operand: operand[0].id not in mentioned_ids)
    for word, target in unstated_values:
        window = markers.get_window(word.id, MAX_MARKER_DISTANCE)
        named_ids = _find_named_values(index, target)
        operations = tuple(name for name in OPERATIONS if markers.find(name, window))
        if not operations or _is_result_stated(index, word, operations):
            continue
        if markers.find("points", range(word.id, word.id + 2)):
            target = _convert_points_to_ratio(target)
        # The hypothesis may supply a multiplier, as in "three nights cost 1,260 in total".
        multipliers = [operand for operand in unstated_values if operand[1].dimension != target.dimension]
        chained = [
            result
            for terms in _group_by_dimension(index)
            for result in compute_chained_results(index, terms, mentioned_ids, window, target, multipliers)
        ]
        results = [result for result in chained if matches_number(result.value, word, target)][:1]
        results = results or list(compute_results(index, operations, operands, target, multipliers))
        # A rate of increase is measured from the smaller value, and one of decrease from the larger.
        direction = bool(markers.find("positive", window)) - bool(markers.find("negative", window))
        results = [x for x in results if not x.is_signed or x.value * direction >= 0]
        # A total of named items is the sum of exactly those items.
        named_sums = [x for x in results if x.operation == "sum" and set(x.word_ids) == named_ids]
        if is_named_sum := bool(named_sums and not chained and not markers.find("open_list")):
            results = [x for x in results if x.operation != "sum"] + named_sums
        matches = [result for result in results if matches_number(result.value, word, target)]
        mentioned_matches = [result for result in matches if mentioned_ids.issuperset(result.word_ids)]
        # The intended operands are known if the hypothesis mentions them, or if there is no choice.
        candidates = [result for result in results if result.operation not in ("product", "complement")]
        is_unambiguous = len({frozenset(result.word_ids) for result in candidates}) == 1
        expected_results = [
            result for result in candidates if is_unambiguous or mentioned_ids.issuperset(result.word_ids)
        ]
        is_exact = not (target.is_bounded or target.approximate)
        if matches:
            is_expected = mentioned_matches or not expected_results or is_unambiguous
            outcome = "implied" if is_expected else "open"
        elif expected_results and is_exact:
            outcome = "excluded"
        else:
            continue
        result = (mentioned_matches or matches or expected_results)[0]
        cues = (
            f"{outcome} by {result.operation}",
            f"{outcome} operands mentioned {mentioned_ids.issuperset(result.word_ids)}",
            f"{outcome} among {min(len(results).bit_length(), 6)}",
            f"{outcome} exact {is_exact}",
            *[CHAIN_MISMATCH_CUE] * ((bool(chained) or is_named_sum) and outcome == "excluded"),
        )
        marker_ids = [i for span in markers.find("sum", window) for i in span]
        yield _create_finding(outcome, [word.id, *marker_ids], result.word_ids, cues)


def check_signs(index: PairIndex) -> Iterator[Finding]:
    """Yield whether a word such as "loss" or "fell" gives the sign of a premise value like ▲185."""
    markers = index.hypothesis_markers
    for word, target in _select_unstated_values(index):
        negative_ids = [other.id for other, x in index.premise_values if x.value == -(target.value or 0) < 0]
        if negative_ids and not markers.is_negated():
            negative, positive = (
                markers.find(x, markers.segments[word.id]) for x in ("negative", "positive")
            )
            if (spans := negative or positive) and not (negative and positive):
                outcome = "implied" if negative else "excluded"
                yield _create_finding(
                    outcome, [word.id, *spans[-1]], negative_ids[:1], (f"{outcome} by sign",)
                )


def _convert_points_to_ratio(points: Quantity) -> Quantity:
    """Return percentage points as a ratio, so that they compare with a difference of percentages."""
    reading = points.readings[0]
    low, high, value = reading.low / 100, reading.high / 100, (reading.value or 0) / 100
    return Quantity((replace(reading, dimension="ratio", low=low, high=high, value=value),))


def _create_finding(
    outcome: str, word_ids: Sequence[int], premise_ids: Sequence[int], cues: tuple[str, ...]
) -> Finding:
    sides = tuple(sorted(set(word_ids))), tuple(sorted(premise_ids))
    return Finding(f"value.{outcome}", 1.0, *sides, cues, gap=float(outcome != "implied"))


def _select_unstated_values(index: PairIndex) -> list[Operand]:
    """Return the hypothesis amounts that no link supports and no premise value repeats.

    The number 1 is skipped, because it is usually an article or a part of a rate ("a month").
    """
    premise_numbers = {
        (reading.kind, reading.value) for _, value in index.premise_values for reading in value.readings
    }
    return [
        (word, value)
        for word, value in index.hypothesis_values
        if value.value not in (None, 0, 1)
        and not (value.dimension == "duration" and value.value == value.readings[0].grain)
        and word.id not in index.supported_word_ids
        and premise_numbers.isdisjoint((reading.kind, reading.value) for reading in value.readings)
    ]


def _is_result_stated(index: PairIndex, word: Word, operations: tuple[str, ...]) -> bool:
    """Return whether the premise gives its own result in the same slot, or an interval implies the value."""
    link, markers = index.alignment.link_of.get(word.id), index.premise_markers
    if (
        link
        and link.kind == "quantity"
        and markers.has_any(operations, markers.get_window(link.premise.id, MAX_MARKER_DISTANCE))
        and index.count_shared_neighbors(link.premise, word) == 2
    ):
        return True
    derivation = derive_from_interval(index.premise, index.hypothesis, word)
    return derivation is not None and derivation[0] == "implied"


def _score_labels(index: PairIndex, values: Sequence[Operand]) -> list[float]:
    """Return, for each value, the ratio of its label that the hypothesis mentions.

    A label is the words since the previous value or the start of the sentence, without those that all
    labels share.
    """
    markers, labels, start = index.premise_markers, [], 0
    for word, _ in values:
        span = range(max(start, markers.sentences[word.id].start), word.id)
        labels.append(
            {other.norm for other in markers.get_content_words(span) if classify_word(other) != "minor"}
        )
        start = word.id + 1
    shared_norms = set.intersection(*labels)
    labels = [label - shared_norms for label in labels]
    return [len(label & index.hypothesis.spellings) / max(len(label), 1) for label in labels]


def _group_by_dimension(index: PairIndex) -> list[list[Operand]]:
    groups: dict[str, list[Operand]] = {}
    for word, value in index.premise_values:
        if value.value is not None:
            groups.setdefault(value.dimension, []).append((word, value))
    return list(groups.values())


def _find_mentioned_values(index: PairIndex) -> set[int]:
    """Return the ids of the premise values that the hypothesis repeats, or whose labels it mentions."""
    return {
        word.id
        for group in _group_by_dimension(index)
        for (word, _), score in zip(group, _score_labels(index, group), strict=True)
        if score >= 0.5 or index.hypothesis_word_ids.get(word.id) in index.supported_word_ids
    }


def _find_named_values(index: PairIndex, target: Quantity) -> set[int]:
    """Return the ids of the premise amounts like `target` whose last distinctive label word is linked."""
    values = [word for word, value in index.premise_values if are_commensurable(value, target)]
    counts = Counter(word.norm for word in index.premise.content_words)
    linked_ids = {link.premise.id for link in index.related_links}
    named_ids = set()
    for word in values:
        start = index.premise_markers.segments[word.id].start
        labels = [
            x for x in index.premise_markers.get_content_words(range(start, word.id)) if counts[x.norm] == 1
        ]
        if not labels or labels[-1].quantity:
            return set()
        if labels[-1].id in linked_ids:
            named_ids.add(word.id)
    return named_ids


def check_extremes(index: PairIndex) -> Iterator[Finding]:
    """Yield whether the item that the hypothesis calls highest or lowest has that value in the premise."""
    markers = index.hypothesis_markers
    if not markers.has_any(("maximum", "minimum")) or markers.is_negated():
        return
    # With a new amount, a superlative is usually a bound, as in "at most 4". It may also count the items.
    sizes = {len(group) for group in _group_by_dimension(index)}
    if any(value.value not in sizes for _, value in _select_unstated_values(index)):
        return
    for name, select in (("maximum", max), ("minimum", min)):
        spans = markers.find(name)
        if len(spans) != 1 or index.premise_markers.has_any(("maximum", "minimum")):
            continue
        outcomes: dict[bool, int] = {}
        for group in _group_by_dimension(index):
            scores = _score_labels(index, group)
            is_wrong_dimension = markers.find("price") and group[0][1].readings[0].kind != "money"
            if is_wrong_dimension or not max(scores) or scores.count(max(scores)) > 1:
                continue
            numbers = [value.value or 0.0 for _, value in group]
            extreme_position = numbers.index(select(numbers))
            outcomes[numbers[scores.index(max(scores))] == select(numbers)] = group[extreme_position][0].id
        if len(outcomes) == 1:  # With several dimensions that disagree, the intended one is unknown.
            is_correct, premise_id = outcomes.popitem()
            outcome = "implied" if is_correct else "excluded"
            yield _create_finding(outcome, spans[0], [premise_id], (f"{outcome} by extreme",))


def check_counts(index: PairIndex) -> Iterator[Finding]:
    """Yield whether a count in the hypothesis equals the length of a list in an aligned premise sentence."""
    markers, premise_markers = index.hypothesis_markers, index.premise_markers
    for word, target in _select_unstated_values(index):
        link, reading = index.alignment.link_of.get(word.id), target.readings[0]
        if reading.kind not in ("count", "number") or (link and link.premise.quantity):
            continue
        is_marked = markers.find("count", range(word.id, word.id + 3)) or markers.find(
            "sum", markers.sentences[word.id]
        )
        if not is_marked or not 1 < (reading.value or 0) <= MAX_LIST_LENGTH:
            continue
        lists = [
            word_ids
            for word_ids in _find_lists(index.premise)
            if not index.aligned_word_ids.isdisjoint(premise_markers.sentences[word_ids[0]])
        ]
        matches = [word_ids for word_ids in lists if reading.low <= len(word_ids) <= reading.high]
        if matches:
            yield _create_finding(
                "implied", [word.id], matches[0], ("implied by count", f"count among {min(len(lists), 3)}")
            )
        elif len(lists) == 1 and not premise_markers.find(
            "open_list", premise_markers.sentences[lists[0][0]]
        ):
            yield _create_finding("excluded", [word.id], lists[0], ("excluded by count",))


def _find_lists(graph: Graph) -> list[list[int]]:
    """Return the head word ids of each list of coordinated noun phrases."""
    lists: dict[int, list[int]] = {}  # networkx has a UnionFind, but is slow to import.
    for chunk in graph.chunks:
        function_forms = [graph.words[i].form for i in chunk.words if not graph.words[i].content]
        is_item = chunk.dependency is Role.CONJUNCT or function_forms == ["、"]
        if is_item and chunk.parent is not None and not chunk.predicate:
            ends = chunk.head, graph.chunks[chunk.parent].head
            merged = sorted({word_id for end in ends for word_id in lists.get(end, [end])})
            lists |= dict.fromkeys(merged, merged)
    return sorted(word_ids for word_id, word_ids in lists.items() if word_id == word_ids[0])

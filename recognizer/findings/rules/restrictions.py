"""Conditions, exceptions, thresholds and provisos that the hypothesis omits or contradicts."""

from collections.abc import Iterator

from alignment import Mark, Role, Word
from knowledge.quantities import compare
from recognizer.findings.finding import Finding, classify_word, discretize_value
from recognizer.findings.markers import MarkerIndex
from recognizer.findings.pair_index import PairIndex

MIN_HYPOTHESIS_COVERAGE = 0.3
"""The ratio of the hypothesis's content words that must be aligned with the restricted statement."""
MIN_RULE_COVERAGE = 0.5
"""The ratio of the restricted statement's content words that must be aligned."""
_ATTRIBUTE_ROLES = (Role.MODIFIER, Role.RELATIVE, Role.SUBJECT, Role.TOPIC)
_RESTRICTION_MARKERS = ("condition", "exception", "threshold", "exclusion")


def find_dropped_restrictions(index: PairIndex) -> Iterator[Finding]:
    """Yield a finding for each restriction of an aligned premise statement that the hypothesis lacks."""
    markers = index.premise_markers
    for name, marker, scope in _find_restrictions(markers):
        span = range(min(marker.start, scope.start), max(marker.stop, scope.stop))
        rule = _find_restricted_span(markers, span)
        conflict = _check_excepted_words(index, scope, span, rule) if name == "exception" else None
        if finding := conflict or _check_omission(index, f"omitted.restriction.{name}", span, rule):
            yield finding


def _find_restricted_span(markers: MarkerIndex, span: range) -> range:
    """Return the segments of a restriction and of the statement that it restricts."""
    sentence, start, stop = (
        markers.sentences[span.start],
        markers.segments[span.start].start,
        markers.segments[span[-1]].stop,
    )
    if markers.get_content_words(range(span.stop, stop)):
        return range(start, stop)
    if markers.get_content_words(range(start, span.start)) and not markers.is_head_final:
        return range(start, stop)
    if stop < sentence.stop:
        return range(start, markers.segments[stop].stop)
    return sentence


def find_dropped_provisos(index: PairIndex) -> Iterator[Finding]:
    """Yield a finding for each sentence that limits the aligned sentence before it, and is ignored."""
    markers = index.premise_markers
    for sentence in dict.fromkeys(markers.sentences):
        is_proviso = markers.find("proviso", sentence[:1]) and (
            markers.has_any(_RESTRICTION_MARKERS, sentence) or markers.is_negated(sentence)
        )
        if sentence.start == 0 or not (is_proviso or markers.find("exclusion", sentence)):
            continue
        rule = markers.sentences[sentence.start - 1]
        exclusions = markers.find("exclusion", sentence)
        scope = markers.segments[exclusions[0].start] if exclusions else sentence
        is_exclusion = exclusions or markers.is_negated(sentence)
        conflict = _check_excepted_words(index, scope, sentence, rule) if is_exclusion else None
        omission = (
            _check_omission(index, "omitted.restriction.proviso", sentence, rule) if is_proviso else None
        )
        if finding := conflict or omission:
            yield finding


def _find_restrictions(markers: MarkerIndex) -> Iterator[tuple[str, range, range]]:
    """Yield the type, the marker span and the scope of each restriction within a sentence."""
    graph = markers.graph
    for name in ("condition", "exception"):
        end = 0
        for marker in markers.find(name):
            scope = markers.get_scope(marker)
            if markers.is_head_final:  # A topic belongs to the main clause.
                topics = [
                    i
                    for i in scope
                    if Mark.TOPIC in (chunk := graph.chunks[graph.words[i].chunk]).marks
                    and chunk.words.stop <= marker.start
                ]
                scope = range(topics[-1] + 1, scope.stop) if topics else scope
            if scope.start >= end:
                yield name, marker, scope
            end = max(scope.stop, marker.stop)
    for word in graph.content_words:
        if not word.quantity or word.quantity.is_time:
            continue
        reading, span = word.quantity.readings[0], range(word.id, word.id + 1)
        is_attribute = graph.chunks[word.chunk].dependency in _ATTRIBUTE_ROLES and reading.kind != "ratio"
        is_bound = reading.bounded and not reading.is_finite
        if (is_bound and is_attribute) or markers.find("threshold", range(word.id - 1, span.stop)):
            yield "threshold", span, span


def _select_specific_words(index: PairIndex, span: range, rule: range) -> list[Word]:
    """Return the content words of `span` that the rest of the sentence `rule` does not repeat."""
    markers = index.premise_markers
    rule_norms = {word.norm for word in markers.get_content_words(rule) if word.id not in span}
    return [
        word
        for word in markers.get_content_words(span)
        if word.norm not in rule_norms and classify_word(word) not in ("minor", "limiter")
    ]


def _compute_coverage(index: PairIndex, span: range, rule: range) -> float:
    """Return the ratio of the hypothesis's content words that are aligned with `rule` outside `span`."""
    count = sum(i in index.hypothesis_word_ids for i in rule if i not in span)
    return count / max(len(index.hypothesis.content_words), 1)


def _compute_rule_coverage(index: PairIndex, span: range, rule: range) -> float:
    """Return the ratio of the content words of `rule` outside `span` that are aligned."""
    word_ids = [word.id for word in index.premise_markers.get_content_words(rule) if word.id not in span]
    return sum(i in index.aligned_word_ids for i in word_ids) / max(len(word_ids), 1)


def _check_omission(index: PairIndex, kind: str, span: range, rule: range) -> Finding | None:
    """Return a finding of `kind` if the hypothesis states `rule` without the restriction in `span`."""
    markers = index.hypothesis_markers
    coverage = _compute_coverage(index, span, rule)
    if coverage < MIN_HYPOTHESIS_COVERAGE or markers.has_any(_RESTRICTION_MARKERS):
        return None
    words = _select_specific_words(index, span, rule)
    kept_count = sum(
        word.norm in index.hypothesis.spellings or word.id in index.aligned_word_ids for word in words
    )
    rule_coverage = _compute_rule_coverage(index, span, rule)
    if not words or 3 * kept_count > len(words) or rule_coverage < MIN_RULE_COVERAGE:
        return None
    # A hypothesis that gives a value of its own for the threshold applies the rule to a case.
    thresholds = [word.quantity for word in words if word.quantity]
    case_values = [
        value for word, value in index.hypothesis_values if word.id not in index.supported_word_ids
    ]
    if any(compare(threshold, value) for threshold in thresholds for value in case_values):
        return None
    is_qualified = bool(markers.find("qualifier"))
    is_universal = any("all" in word.classes for word in index.hypothesis.content_words)
    is_past = (
        Mark.PAST in index.premise.chunks[index.find_clause_head(index.premise.words[rule[-1]].chunk)].marks
    )
    cues = (
        f"restriction hypothesis coverage {discretize_value(coverage, 4)}",
        f"restriction rule coverage {discretize_value(rule_coverage, 4)}",
        f"restriction qualified {is_qualified}",
        f"restriction universal {is_universal}",
        f"restriction past {is_past}",
        f"restriction same polarity {index.premise_markers.is_negated(rule, span) == markers.is_negated()}",
    )
    return Finding(kind, 0.5 if is_qualified or is_past else 1.0, (), tuple(span), cues)


def _check_excepted_words(index: PairIndex, scope: range, span: range, rule: range) -> Finding | None:
    """Return `conflict.exception` if the hypothesis applies `rule` to what `scope` excepts from it."""
    markers = index.hypothesis_markers
    words = _select_specific_words(index, scope, rule)
    linked_ids = [word.id for word in words if word.id in index.hypothesis_word_ids]
    if (
        3 * len(linked_ids) < max(len(words), 1)
        or _compute_rule_coverage(index, span, rule) < MIN_RULE_COVERAGE
    ):
        return None
    if (
        markers.has_any(_RESTRICTION_MARKERS)
        or index.premise_markers.is_negated(rule, span) != markers.is_negated()
    ):
        return None
    cues = (
        f"exception coverage {discretize_value(len(linked_ids) / len(words), 3)}",
        f"exception rule coverage {discretize_value(_compute_coverage(index, span, rule), 4)}",
        f"exception in proviso {span.start >= rule.stop}",
    )
    hypothesis_ids = tuple(sorted(index.hypothesis_word_ids[i] for i in linked_ids))
    return Finding("conflict.exception", 1.0, hypothesis_ids, tuple(span), cues)

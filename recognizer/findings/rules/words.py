"""Findings for hypothesis words that have no link, or an inexact one."""

from collections.abc import Iterator

from alignment import Graph, Mark, Role, Word, WordLink
from alignment.structures.edge_matching import EdgeMatchType
from knowledge.types import Relation
from knowledge.utils.unicode import extract_ideographs
from recognizer.findings.finding import (
    Finding,
    classify_link_quality,
    classify_word,
    discretize_value,
)
from recognizer.findings.pair_index import PairIndex
from recognizer.findings.rules.comparisons import get_scale_direction
from recognizer.findings.rules.intervals import compare_magnitude, derive_from_interval

WINDOW_SIZE = 4
_GAP_WEIGHTS = {"minor": 0.2, "hedge": 0.5, "auxiliary": 0.2}


def find_word_differences(index: PairIndex) -> Iterator[Finding]:
    """Yield one finding for each hypothesis content word without an exact link."""
    for word in index.hypothesis.content_words:
        link = index.alignment.link_of.get(word.id)
        if link is not None and link.is_exact:
            continue
        finding = (
            create_unsupported_finding(index, word) if link is None else _create_inexact_finding(index, link)
        )
        if (
            word.quantity
            and finding.gap
            and (derived := derive_from_interval(index.premise, index.hypothesis, word))
        ):
            outcome, rule = derived
            cues = (f"by {rule}", f"{outcome} by {rule}", f"instead of {finding.kind}")
            finding = finding._replace(
                kind=f"value.{outcome}", cues=cues, keys=(), gap=float(outcome != "implied")
            )
        yield finding


def create_unsupported_finding(index: PairIndex, word: Word) -> Finding:
    """Return the `unsupported` finding for a hypothesis word, as if it had no link."""
    spelling_overlap = _compute_spelling_overlap(word, index.premise)
    word_class, weight = _classify_in_context(index.hypothesis, word), 1 - 0.6 * spelling_overlap
    if Mark.DOWNWARD in index.hypothesis.chunks[word.chunk].marks and word_class not in _GAP_WEIGHTS:
        word_class = "restrictor"  # Narrowing is valid in a downward monotone context.
    cues = [*_create_word_cues(index, word), f"echo {discretize_value(spelling_overlap, 2)}"]
    if direction := get_scale_direction(index.hypothesis, word):
        directions = {
            get_scale_direction(index.premise, other) * direction for other in index.unaligned_premise_words
        }
        cues.append(f"spare directions {1 in directions} {-1 in directions}")
    if word.vector:
        max_similarity = max(
            (index.compute_similarity(word, other) for other in index.unaligned_premise_words[:60]),
            default=0,
        )
        cues.append(f"nearest {discretize_value(max_similarity, 8)}")
    keys = (f"new {word.norm}", f"word {word.norm}")
    return Finding(
        f"unsupported.{word_class}",
        weight,
        (word.id,),
        (),
        tuple(cues),
        keys,
        weight * _GAP_WEIGHTS.get(word_class, 1),
    )


def _classify_in_context(graph: Graph, word: Word) -> str:
    chunk = graph.chunks[word.chunk]
    return "auxiliary" if Mark.AUXILIARY in chunk.marks and chunk.head == word.id else classify_word(word)


def _compute_spelling_overlap(word: Word, premise: Graph) -> float:
    """Return the ratio of the word's spelling that occurs anywhere in the premise."""
    if word.norm in premise.spellings or word.form in premise.plain:
        return 1.0
    ideographs = [] if word.quantity else extract_ideographs(word.norm)
    return (
        sum(ideograph in premise.plain for ideograph in ideographs) / len(ideographs) if ideographs else 0.0
    )


def _create_word_cues(index: PairIndex, word: Word) -> Iterator[str]:
    """Yield cues on the word and on the link quality of its neighbors."""
    hypothesis, link_of = index.hypothesis, index.alignment.link_of
    chunk = hypothesis.chunks[word.chunk]
    yield from (f"is {word.pos}", f"tag {word.tag}", f"length {min(len(word.form), 4)}")
    yield from (f"class {name}" for name in sorted(word.classes))
    yield (
        f"measures {word.quantity.readings[0].kind}"
        if word.quantity
        else f"of {index.lexicon.category(word.term)}"
    )
    yield f"copied around {discretize_value(index.compute_copy_ratio(word.id - 1, word.id + 1), 3)}"
    yield from _create_gap_cues(index, word)
    if chunk.head != word.id:
        yield f"in compound {classify_link_quality(link_of.get(chunk.head))}"
        return
    yield f"as {chunk.dependency}"
    yield from (f"marked {mark}" for mark in sorted(chunk.marks))
    if chunk.parent is not None:
        yield f"under {classify_link_quality(link_of.get(hypothesis.chunks[chunk.parent].head))}"
    dependent_links = [
        link_of.get(hypothesis.chunks[edge.dependent].head) for edge in hypothesis.incoming[chunk.id]
    ]
    yield from sorted({f"over {classify_link_quality(link)}" for link in dependent_links} or {"over nothing"})
    yield from sorted(
        {f"after {classify_link_quality(link_of.get(i))}" for i in chunk.content if i != word.id}
    )


def _create_gap_cues(index: PairIndex, word: Word) -> Iterator[str]:
    """Yield cues on the premise words between the counterparts of the word's linked neighbors."""
    links = [link for link in index.related_links if link.hypothesis.id != word.id]
    start = next((link.premise.id for link in reversed(links) if link.hypothesis.id < word.id), None)
    stop = next((link.premise.id for link in links if link.hypothesis.id > word.id), None)
    if start is not None and stop is not None and stop <= start:
        yield "gap crossed"
        return
    words = index.premise.words[0 if start is None else start + 1 : stop]
    between = [other for other in words if other.content and other.id not in index.aligned_word_ids]
    window = between[-WINDOW_SIZE:] if start is None else between[:WINDOW_SIZE]
    shares_ideograph = not set(extract_ideographs(word.norm)).isdisjoint(
        "".join(other.norm for other in window)
    )
    yield f"gap {start is None} {stop is None} {min(len(between), 3)}"
    yield f"gap letters {shares_ideograph}"
    max_similarity = max((index.compute_similarity(word, other) for other in window), default=0)
    yield f"gap like {discretize_value(max_similarity, 6)}"


def _create_inexact_finding(index: PairIndex, link: WordLink) -> Finding:
    word, premise_word = link.hypothesis, link.premise
    word_class, spelling_overlap = (
        _classify_in_context(index.hypothesis, word),
        _compute_spelling_overlap(word, index.premise),
    )
    kind, weight, gap = _classify_link(index, link, word_class, spelling_overlap)
    cues = (
        *_create_word_cues(index, word),
        f"echo {discretize_value(spelling_overlap, 2)}",
        f"sort {word_class}",
        *_create_link_cues(index, link),
    )
    keys = (f"{premise_word.norm} > {word.norm}", f"word {word.norm}", f"from {premise_word.norm}")
    word_ids = (word.id,), (*link.covers, premise_word.id)
    return Finding(kind, weight, *word_ids, cues, keys, gap * _GAP_WEIGHTS.get(word_class, 1))


def _classify_link(
    index: PairIndex, link: WordLink, word_class: str, spelling_overlap: float
) -> tuple[str, float, float]:
    """Return the kind, weight and gap of the finding for an inexact link."""
    word, premise_word, relation, confidence = link.hypothesis, link.premise, link.relation, link.confidence
    premise_marks, hypothesis_marks = (
        index.premise.chunks[premise_word.chunk].marks,
        index.hypothesis.chunks[word.chunk].marks,
    )
    context = "downward." if Mark.DOWNWARD in premise_marks & hypothesis_marks else ""
    if link.kind == "quantity":
        value_type = "time" if word.quantity and word.quantity.is_time else "amount"
        if relation.conflicts:
            return f"conflict.{value_type}", 1.0, 1.0
        is_widened = relation is Relation.NARROWER
        context = (
            context
            or "rule." * _is_rule_threshold(index, premise_word)
            or "limit." * _is_limit_raised(premise_word, word)
        )
        return f"{'widened' if is_widened else 'narrowed'}.{context}{value_type}", 1.0, float(not is_widened)
    if relation is Relation.EQUAL:
        return "paraphrased", 1.1 - confidence, 0.7 * (1 - confidence)
    if relation is Relation.NARROWER:
        return f"widened.{context}word", 1.1 - confidence, 0.8 * (1 - confidence)
    if relation is Relation.BROADER:
        if link.kind in ("stem", "compound"):
            return f"narrowed.{context}compound", confidence, 1 - 0.7 * confidence
        return f"narrowed.{context}word", confidence, 0.6
    if relation is Relation.OPPOSITE:
        if (Mark.NEGATED in premise_marks) != (Mark.NEGATED in hypothesis_marks):
            return "paraphrased.negated", confidence, 1 - confidence
        return "conflict.opposite", confidence, 1.0
    if relation is Relation.ALTERNATIVE:
        return (
            ("conflict.name", 1.0, 1.0)
            if word.entity and premise_word.entity
            else ("conflict.alternative", confidence, 1.0)
        )
    weight = max(1 - max(confidence, link.similarity) - 0.2 * spelling_overlap, 0.1)
    return f"replaced.{word_class}", weight, 0.25 + 0.75 * weight


def _is_rule_threshold(index: PairIndex, word: Word) -> bool:
    """Return whether a bound selects the cases of a rule, as in "orders of 50 or more ship free"."""
    is_restrictive = (
        index.find_enclosing_role(word.chunk) or index.premise.chunks[word.chunk].dependency is Role.MODIFIER
    )
    is_past = Mark.PAST in index.premise.chunks[index.find_clause_head(word.chunk)].marks
    return bool(word.quantity and word.quantity.is_bounded and is_restrictive and not is_past)


def _is_limit_raised(premise_word: Word, hypothesis_word: Word) -> bool:
    """Return whether "at most 6" became "at most 10", which is valid but misleading."""
    first, second = premise_word.quantity, hypothesis_word.quantity
    if first is None or second is None or first.is_time:
        return False
    return first.is_bounded and second.is_bounded and compare_magnitude(first, second) == -1


def _create_link_cues(index: PairIndex, link: WordLink) -> Iterator[str]:
    """Yield cues on whether the two words of a link have the same meaning."""
    word, premise_word, lexicon = link.hypothesis, link.premise, index.lexicon
    premise_chunk, hypothesis_chunk = (
        index.premise.chunks[premise_word.chunk],
        index.hypothesis.chunks[word.chunk],
    )
    source = link.source if link.confidence < 1 or link.stage != "knowledge" else "vocabulary"
    yield from (
        f"by {source} {link.kind}",
        f"{link.relation} {discretize_value(link.confidence)}",
        f"{premise_word.pos} > {word.pos}",
    )
    yield f"was {classify_word(premise_word)}"
    if link.relation in (Relation.NARROWER, Relation.BROADER):
        is_past = Mark.PAST in index.premise.chunks[index.find_clause_head(premise_chunk.id)].marks
        enclosing_role = index.find_enclosing_role(premise_chunk.id)
        yield f"{link.relation} {bool(word.quantity)} within {enclosing_role} {is_past}"
    yield from (f"was class {name}" for name in sorted(premise_word.classes))
    yield from (f"shares class {name}" for name in sorted(premise_word.classes & word.classes))
    yield f"same role {premise_chunk.dependency is hypothesis_chunk.dependency}"
    yield f"same place {(premise_chunk.head == premise_word.id, hypothesis_chunk.head == word.id)}"
    yield f"same sign {index.have_same_polarity(premise_chunk, hypothesis_chunk)}"
    match_types = [
        m and m.match_type
        for e, m in index.alignment.edge_matches.items()
        if hypothesis_chunk.id in (e.dependent, e.head)
    ]
    yield from (
        f"fits {min(match_types.count(EdgeMatchType.SAME), 3)}",
        f"misfits {min(match_types.count(EdgeMatchType.OTHER_ROLE), 2)}",
    )
    if word.quantity or premise_word.quantity:
        yield f"bounds {[w.quantity and w.quantity.is_bounded for w in (premise_word, word)]}"
        if word.quantity and premise_word.quantity:
            kind, direction = (
                word.quantity.readings[0].kind,
                compare_magnitude(premise_word.quantity, word.quantity),
            )
            roles = f"{premise_chunk.dependency} {hypothesis_chunk.dependency}"
            yield f"order {direction} {kind} {roles} {word.quantity.is_bounded}"
            yield f"order {direction} {premise_chunk.dependency}"
            yield f"worded {word.form[-1]} {word.form[0] if word.form[0].isalpha() else ''}"
        return
    yield (
        f"cosine {discretize_value(link.similarity, 10)}"
        if word.vector and premise_word.vector
        else "no cosine"
    )
    ideographs, premise_ideographs = extract_ideographs(word.norm), extract_ideographs(premise_word.norm)
    shared_count = len(set(ideographs) & set(premise_ideographs))
    counts = shared_count, len(ideographs) - shared_count, len(premise_ideographs) - shared_count
    yield "letters {} {} {}".format(*(min(count, 2) for count in counts))
    direction = get_scale_direction(index.premise, premise_word) * get_scale_direction(index.hypothesis, word)
    yield f"directions {direction}"
    yield f"ends {word.norm[0] == premise_word.norm[0]} {word.norm[-1] == premise_word.norm[-1]}"
    if link.relation is not Relation.EQUAL or link.confidence < 0.9:
        terms = premise_word.term, word.term
        yield f"kinship {discretize_value(lexicon.similarity(*terms), 6)}"
        yield from (
            f"fact {fact.kind} {discretize_value(fact.confidence, 3)}" for fact in lexicon.relate(*terms)[:3]
        )
        yield f"same category {lexicon.category(terms[0]) == lexicon.category(terms[1])}"
        first, second = map(lexicon.polarity, terms)
        yield f"polarity {first and first.value} {second and second.value}"
    if link.relation is Relation.BROADER or link.kind == "parts":
        yield from (
            f"lacks {min(len(part), 3)}" for part in word.parts if part not in index.premise.spellings
        )

"""Whether each number and date is attributed to the same thing as in the premise."""

from collections.abc import Iterator

from knowledge.quantities import compare
from knowledge.types import Relation
from recognizer.findings.finding import Finding, classify_word, discretize_value
from recognizer.findings.pair_index import PairIndex

CONTEXT_WORD_COUNT = 4


def find_misplaced_values(index: PairIndex) -> Iterator[Finding]:
    """Yield a finding where the words before another premise value match the hypothesis better."""
    for link in index.alignment.word_links:
        value = link.premise.quantity
        if value is None or link.relation.conflicts:
            continue
        context_ratios: dict[int, float] = {}
        context_ids: list[int] = []
        for word in index.premise.content_words:
            relation = compare(word.quantity, value) if word.quantity else None
            if word.id == link.premise.id or (relation is not None and relation is not Relation.EQUAL):
                if context_ids:
                    context_ratios[word.id] = sum(
                        i in index.aligned_word_ids for i in context_ids[-CONTEXT_WORD_COUNT:]
                    ) / len(context_ids[-CONTEXT_WORD_COUNT:])
                context_ids = []
            elif classify_word(word) != "minor":
                context_ids.append(word.id)
        linked_ratio = context_ratios.pop(link.premise.id, None)
        competitors = {
            word: ratio for word, ratio in context_ratios.items() if word not in index.aligned_word_ids
        }
        if competitors and linked_ratio is not None and (ratio := max(competitors.values())) > linked_ratio:
            competitor = max(competitors, key=competitors.__getitem__)
            kind = "misplaced.unclaimed" if linked_ratio == 0 else "misplaced.closer"
            cues = (
                f"own lead {discretize_value(linked_ratio, 3)}",
                f"rival lead {discretize_value(ratio, 3)}",
                f"rival first {competitor < link.premise.id}",
                f"misplaced {value.readings[0].kind}",
            )
            yield Finding(
                kind, 0.5 + 0.5 * (ratio - linked_ratio), (link.hypothesis.id,), (competitor,), cues
            )

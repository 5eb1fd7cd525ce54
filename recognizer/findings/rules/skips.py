"""Adjacent hypothesis words that are apart in the premise. Uses word order, not the parse."""

from collections.abc import Iterator
from itertools import pairwise

from alignment import Graph, Word
from recognizer.findings.finding import Finding, classify_word, discretize_value, join_function_words
from recognizer.findings.pair_index import PairIndex

WINDOW_SIZE = 3
MIN_SIMILARITY = 0.3


def find_skipped_competitors(index: PairIndex) -> Iterator[Finding]:
    """Yield `misplaced.skip` if a similar word intervenes: B, for "A is free, B costs 5" and "A costs 5"."""
    premise, hypothesis = index.premise, index.hypothesis
    words = [word for word in premise.content_words if classify_word(word) != "minor"]
    positions = {word.id: position for position, word in enumerate(words)}
    links = [link for link in index.related_links if link.premise.id in positions]
    for first, second in pairwise(links):
        first_position, second_position = positions[first.premise.id], positions[second.premise.id]
        if 0 <= second_position - first_position <= 1:
            continue
        before = _find_competitor(
            index,
            first.premise,
            words[
                max(
                    second_position - WINDOW_SIZE,
                    first_position + 1 if first_position < second_position else 0,
                ) : second_position
            ][::-1],
        )
        after = _find_competitor(
            index,
            second.premise,
            words[
                first_position + 1 : min(
                    first_position + 1 + WINDOW_SIZE,
                    second_position if first_position < second_position else len(words),
                )
            ],
        )
        cues, strongest = [], (MIN_SIMILARITY, -1, first)
        for name, link, candidate in (("before", first, before), ("after", second, after)):
            if candidate is None:
                cues.append(f"skip {name} none")
                continue
            similarity, offset, competitor = candidate
            level, is_aligned = discretize_value(similarity, 2), competitor.id in index.aligned_word_ids
            ending = _get_ending(premise, competitor)
            endings = (
                ending == _get_ending(hypothesis, link.hypothesis),
                ending == _get_ending(premise, link.premise),
            )
            is_conjunct = index.compute_tree_distance(competitor.chunk, link.premise.chunk) == 0
            cues += [
                f"skip {name} {discretize_value(similarity, 6)}",
                f"skip {name} {level} at {offset}",
                f"skip {name} {level} {classify_word(competitor)} {is_aligned}",
                f"skip {name} {level} ending {endings}",
                f"skip {name} listed {is_conjunct}",
            ]
            strongest = max(strongest, (similarity, competitor.id, link), key=lambda entry: entry[:2])
        similarity, competitor_id, link = strongest
        if competitor_id < 0:
            continue
        ends = first.premise.chunk, second.premise.chunk
        comma_count = min(abs(index.segment_indices[ends[0]] - index.segment_indices[ends[1]]), 2)
        left, right = (hypothesis.chunks[link.hypothesis.chunk] for link in (first, second))
        has_same_ending = _get_ending(hypothesis, first.hypothesis) == _get_ending(premise, first.premise)
        cues += [
            f"skip forward {first_position < second_position} commas {comma_count}",
            f"skip steps {min(index.compute_tree_distance(*ends), 4)}",
            f"skip tied {left.id == right.id} {left.parent == right.id} {left.dependency}",
            f"skip both {discretize_value(min(before[0], after[0]), 4) if before and after else ''}",
            f"skip sorts {classify_word(first.premise)} {classify_word(second.premise)}",
            f"skip ending kept {has_same_ending}",
        ]
        yield Finding(
            "misplaced.skip", 0.6 * similarity, (link.hypothesis.id,), (competitor_id,), tuple(cues)
        )


def _find_competitor(index: PairIndex, word: Word, candidates: list[Word]) -> tuple[float, int, Word] | None:
    """Return the similarity, position and word of the candidate most similar to `word`."""
    scored = [
        (index.compute_similarity(word, other), position, other)
        for position, other in enumerate(candidates)
        if other.norm != word.norm and other.chunk != word.chunk
    ]
    return max(scored, key=lambda entry: entry[0] - 0.05 * entry[1], default=None)


def _get_ending(graph: Graph, word: Word) -> str | None:
    chunk = graph.chunks[word.chunk]
    return join_function_words(graph, chunk) if chunk.head == word.id else None

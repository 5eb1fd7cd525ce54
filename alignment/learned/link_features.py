"""The features of a candidate link: spelling, lexical relations and the matches in its context."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

from rapidfuzz import fuzz
from rapidfuzz.distance import Prefix

from alignment.learned.tokens import Token
from alignment.result import Alignment
from alignment.structures.links import WordLink
from knowledge.lexicon import Lexicon

_WINDOW_SIZE = 3
_OUT_OF_WINDOW = 99


class LinkFeatureExtractor:
    """Extracts the link features of one pair. `i` indexes premise tokens, and `j` hypothesis tokens.

    Anchors are a preliminary one-to-one alignment by greedy string tiling, longest match first.
    """

    def __init__(
        self,
        premise: Sequence[Token],
        hypothesis: Sequence[Token],
        rule_alignment: Alignment,
        lexicon: Lexicon,
    ) -> None:
        self.premise, self.hypothesis, self._lexicon = premise, hypothesis, lexicon
        self._candidates = {
            (word, link.hypothesis.id): link
            for link in (*rule_alignment.losers, *rule_alignment.word_links)
            for word in (*link.covers, link.premise.id)
        }
        self._selected = {(link.premise.id, link.hypothesis.id) for link in rule_alignment.word_links}
        self._equal = {
            (i, j)
            for (i, first), (j, second) in product(enumerate(premise), enumerate(hypothesis))
            if first.form == second.form or first.lemma == second.lemma
        }
        self._match_counts = Counter(i for i, _ in self._equal), Counter(j for _, j in self._equal)
        self.anchors: dict[int, int] = {}
        self._runs: tuple[dict[int, int], dict[int, int]] = {}, {}
        self._find_anchors()
        reliable = [j for j in sorted(self.anchors) if self._runs[1][j] > 1 or hypothesis[j].word.content]
        # The ends of the two texts count as anchors too.
        ends = [(-1, -1), *((self.anchors[j], j) for j in reliable), (len(premise), len(hypothesis))]
        self._adjacent_anchors = [
            ([end for end in ends if end[1] < j][-1], next(end for end in ends if end[1] > j))
            for j in range(len(hypothesis))
        ]
        self._matched_children = Counter(
            (premise[i].parent, hypothesis[j].parent)
            for j, i in self.anchors.items()
            if hypothesis[j].word.content
        )

    def get_candidate(self, i: int, j: int) -> WordLink | None:
        """Return the rule-based candidate link between two tokens, if there is one."""
        return self._candidates.get((self.premise[i].word.id, self.hypothesis[j].word.id))

    def is_unanchored(self, *, premise: int | None = None, hypothesis: int | None = None) -> bool:
        """Return whether the index is a word that is not in a sequence of two or more anchors."""
        side, index = (0, premise) if hypothesis is None else (1, hypothesis)
        tokens = (self.premise, self.hypothesis)[side]
        if index is None or not 0 <= index < len(tokens):
            return False
        return tokens[index].word_class != "mark" and self._runs[side].get(index, 0) < 2

    def estimate_priority(self, i: int, j: int) -> float:
        """Return a heuristic score for pruning candidates. A link with the score 0 is never considered."""
        first, second = self.premise[i], self.hypothesis[j]
        gaps = [
            abs(a - b) if 0 < a <= _WINDOW_SIZE and b <= _WINDOW_SIZE else _OUT_OF_WINDOW
            for a, b in self._get_anchor_distances(i, j)
        ]
        proximity = sum(1 / (1 + gap) for gap in gaps if gap < _OUT_OF_WINDOW)
        if (i, j) in self._equal:
            return 3 + proximity + (self.anchors.get(j) == i)
        if (first.word_class == "mark") != (second.word_class == "mark"):
            return 0
        if self.get_candidate(i, j):
            return 2 + proximity
        structure = self._parents_match(i, j) + bool(self._matched_children[i, j])
        if self._is_free(i, j):
            both = first.word.content and second.word.content
            return (
                proximity
                + structure / 2
                + (self._bin_spelling(i, j) >= 2)
                + both * self._bin_similarity(i, j) // 2
            )
        # Two swapped names each match elsewhere, but conflict in this position.
        swapped = first.word.content and first.word.pos == second.word.pos and first.role == second.role
        return proximity / 2 if swapped and proximity >= 1 else 0

    def extract_features(self, i: int, j: int) -> list[str]:
        """Return the names of the active features of a link."""
        first, second = self.premise[i], self.hypothesis[j]
        equal = (i, j) in self._equal
        word_classes = first.word_class if first.word_class == second.word_class else "mixed"
        match_type = "equal" if equal else "related" if self._is_related(i, j) else "other"
        context = list(self._extract_context_features(i, j))
        return [
            "link",
            f"{match_type} {word_classes}",
            f"{match_type} tags {first.word.pos} {second.word.pos}",
            f"{match_type} negated {first.negated:d} {second.negated:d}",
            *(self._extract_equal_features(i, j) if equal else self._extract_different_features(i, j)),
            *(f"{'equal' if equal else 'different'} {name}" for name in context),
            *(f"{match_type} {word_classes} {name}" for name in context),
        ]

    def extract_extension_features(self, i: int, j: int, main: tuple[int, int]) -> list[str]:
        """Return the features of a link that extends the adjacent link `main` to a phrase."""
        extension, main_token, other = (
            (self.premise[i], self.premise[main[0]], self.hypothesis[j])
            if j == main[1]
            else (self.hypothesis[j], self.hypothesis[main[1]], self.premise[i])
        )
        side = "before" if (i, j) < main else "after"
        joined = extension.form + main_token.form if side == "before" else main_token.form + extension.form
        ratio_gain = int(fuzz.ratio(joined, other.form) - fuzz.ratio(main_token.form, other.form)) // 15
        match_type = "equal" if main in self._equal else "related" if self._is_related(*main) else "other"
        is_anchored = i in self._runs[0] if j == main[1] else j in self._runs[1]
        beyond = (2 * i - main[0], j) if j == main[1] else (i, 2 * j - main[1])
        step = -1 if side == "before" else 1
        closed = self._is_anchor(beyond[0] + step * (j != main[1]), beyond[1] + step * (j == main[1]))
        is_same_chunk = extension.word.chunk == main_token.word.chunk
        is_child = extension.parent == (main[0] if j == main[1] else main[1])
        names = (
            "link",
            match_type,
            f"taken {is_anchored:d}",
            f"{match_type} spelled {ratio_gain} inside {extension.form in other.form:d}",
            f"{match_type} closed {closed:d} {extension.word_class}",
            f"{side} tags {extension.word.pos} {main_token.word.pos}",
            f"{side} {match_type} chunk {is_same_chunk:d} word {extension.word is main_token.word:d}",
            f"{side} word {extension.form}",
            f"words {extension.lemma} {other.lemma}",
            f"proposed {self.get_candidate(i, j) is not None:d}",
            f"{match_type} entities {bool(extension.word.entity):d} {bool(other.word.entity):d}",
            f"{match_type} {side} {extension.word.pos} {other.word.pos}",
            f"{match_type} gaps {' '.join(_bin_distances(*gap) for gap in self._get_anchor_distances(i, j))}",
            f"{match_type} into {other.lemma}",
            f"{match_type} child {is_child:d} {extension.word_class}",
        )
        return [f"extra {name}" for name in names]

    def _extract_equal_features(self, i: int, j: int) -> Iterator[str]:
        first, second = self.premise[i], self.hypothesis[j]
        match_counts = min(self._match_counts[0][i], 3), min(self._match_counts[1][j], 3)
        yield f"equal {first.word_class} rivals {min(match_counts)} {max(match_counts)}"
        yield f"equal form {first.form == second.form:d}"
        if not first.word.content:
            yield f"equal word {first.lemma}"

    def _extract_different_features(self, i: int, j: int) -> Iterator[str]:
        first, second = self.premise[i], self.hypothesis[j]
        yield f"words {' '.join(sorted((first.lemma, second.lemma)))}"
        yield f"initials {first.form[0] == second.form[0]:d} {first.word.pos == second.word.pos == 'PROPN':d}"
        yield f"spelling {self._bin_spelling(i, j)}"
        yield f"prefix {min(Prefix.similarity(first.form, second.form), 5)}"
        yield f"within {first.form in second.form or second.form in first.form:d} {first.word_class}"
        yield f"tag {first.word.tag == second.word.tag:d}"
        yield f"entities {bool(first.word.entity) + bool(second.word.entity)}"
        yield from (f"class {name}" for name in sorted(first.word.classes & second.word.classes))
        yield from (f"word {token.lemma}" for token in (first, second) if not token.word.content)
        if first.word.content and second.word.content:
            yield f"similarity {self._bin_similarity(i, j)}"
        if link := self.get_candidate(i, j):
            yield f"relation {link.relation}"
            yield f"stage {link.stage} {link.relation} {link.kind}"
            yield f"score {round(link.score * 4)}"

    def _extract_context_features(self, i: int, j: int) -> Iterator[str]:
        first, second = self.premise[i], self.hypothesis[j]
        if self.anchors.get(j) == i:
            yield f"anchor {min(self._runs[1][j], 4)}"
        else:
            runs = sorted(min(runs.get(token, 0), 3) for runs, token in zip(self._runs, (i, j), strict=True))
            yield f"taken {runs[0]} {runs[1]}"
        left, right = (self._is_match(i + step, j + step) for step in (-1, 1))
        yield f"neighbours {left:d} {right:d}"
        gaps = [_bin_distances(*gap) for gap in self._get_anchor_distances(i, j)]
        yield f"left {gaps[0]}"
        yield f"right {gaps[1]}"
        yield f"gaps {gaps[0]} {gaps[1]}"
        yield f"between {sum(gap not in ('crossed', 'far') for gap in gaps)}"
        window = (self.anchors.get(j + step) for step in range(-_WINDOW_SIZE, _WINDOW_SIZE + 1) if step)
        anchor_count = sum(other is not None and 0 < abs(other - i) <= _WINDOW_SIZE + 1 for other in window)
        yield f"window {anchor_count}"
        yield f"parents {self._parents_match(i, j):d} role {first.role == second.role:d}"
        yield f"children {min(self._matched_children[i, j], 2)}"
        yield f"moved {int(5 * abs(i / len(self.premise) - j / len(self.hypothesis)))}"
        yield f"ruled {(first.word.id, second.word.id) in self._selected:d}"

    def _find_anchors(self) -> None:
        matches = self._equal | {
            (i, j)
            for i, j in product(range(len(self.premise)), range(len(self.hypothesis)))
            if not (self._match_counts[0][i] or self._match_counts[1][j]) and self._is_related(i, j)
        }
        lengths: dict[tuple[int, int], int] = {}
        for i, j in sorted(matches, reverse=True):
            lengths[i, j] = lengths.get((i + 1, j + 1), 0) + 1
        sizes = len(self.premise), len(self.hypothesis)
        for i, j in sorted(lengths, key=lambda at: (-lengths[at], abs(at[0] / sizes[0] - at[1] / sizes[1]))):
            run = 0
            while run < lengths[i, j] and self._is_free(i + run, j + run):
                run += 1
            for step in range(run):
                self.anchors[j + step] = i + step
                self._runs[0][i + step] = self._runs[1][j + step] = run

    def _get_anchor_distances(self, i: int, j: int) -> tuple[tuple[int, int], tuple[int, int]]:
        """Return the (premise, hypothesis) distances to the preceding and to the following anchor."""
        before, after = self._adjacent_anchors[j]
        return (i - before[0], j - before[1]), (after[0] - i, after[1] - j)

    def _is_free(self, i: int, j: int) -> bool:
        return i not in self._runs[0] and j not in self._runs[1]

    def _is_anchor(self, i: int, j: int) -> bool:
        return self.anchors.get(j) == i

    def _is_related(self, i: int, j: int) -> bool:
        link = self.get_candidate(i, j)
        return link is not None and link.stage in ("surface", "knowledge") and link.score >= 0.5

    def _is_match(self, i: int, j: int) -> bool:
        ends = (-1, -1), (len(self.premise), len(self.hypothesis))
        return (i, j) in self._equal or self._is_anchor(i, j) or (i, j) in ends

    def _parents_match(self, i: int, j: int) -> bool:
        first, second = self.premise[i].parent, self.hypothesis[j].parent
        return first is not None and second is not None and self._is_match(first, second)

    def _bin_spelling(self, i: int, j: int) -> int:
        return int(fuzz.ratio(self.premise[i].form, self.hypothesis[j].form)) // 22

    def _bin_similarity(self, i: int, j: int) -> int:
        return int(5 * self._lexicon.similarity(self.premise[i].word.term, self.hypothesis[j].word.term))


def _bin_distances(in_premise: int, in_hypothesis: int) -> str:
    if in_premise <= 0:
        return "crossed"
    shorter, longer = sorted((in_premise, in_hypothesis))
    return f"{shorter} {longer}" if longer <= _WINDOW_SIZE else "even" if longer - shorter <= 1 else "far"

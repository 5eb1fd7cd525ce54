"""TKDDI's third run: edges also match if both sides connect the same two chunks by equivalent patterns."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from pathlib import Path

from alignment import Alignment, Graph, Mark
from alignment.structures.linguistic_labels import OPERATORS
from knowledge.errors import InputError
from knowledge.resources.store import TABLES_DIRECTORY
from knowledge.types import normalize_text
from knowledge.utils.unicode import extract_ideographs
from recognizer.analysis import Analysis
from recognizer.components.attachments import Attachment, read_texts
from recognizer.components.base import FeatureDict, FeatureGroup, Options
from recognizer.components.corpus import get_corpus_revision
from recognizer.components.options import AttachmentListOption
from recognizer.features.measures import compute_cosine, list_ngrams

# Private-use characters stand for the slots, so that a letter of the text is never taken for one.
_FIRST, _SECOND = "\ue000", "\ue001"
_MAX_PATH_LENGTH = 5
_INFLECTION = re.compile("(?<=[\u3400-\u9fff])[ぁ-ゖ]+$")

type PatternMatch = tuple[int, bool]
"""A row of the table, and whether its A comes before its B."""


class Paraphrases:
    """Rows of patterns that mean the same, separated by tabs. A pattern has one A and one B."""

    def __init__(self, files: Sequence[Path | Attachment]) -> None:
        self._patterns: dict[str, list[tuple[str, PatternMatch]]] = defaultdict(list)
        for row, patterns in enumerate(patterns for file in files for patterns in _read_pattern_rows(file)):
            for pattern in patterns:
                forward = pattern.index(_FIRST) < pattern.index(_SECOND)
                ordered = (
                    pattern if forward else pattern.translate({ord(_FIRST): _SECOND, ord(_SECOND): _FIRST})
                )
                self._patterns["".join(extract_ideographs(pattern))].append((ordered, (row, forward)))

    def find_matches(self, text: str, min_cosine: float) -> set[PatternMatch]:
        """Return the patterns similar to `text`. Particles and endings may differ, but no ideograph."""
        return {
            match
            for pattern, match in self._patterns.get("".join(extract_ideographs(text)), ())
            if max(
                _compute_bigram_cosine(pattern, text),
                _compute_bigram_cosine(_strip_inflection(pattern), _strip_inflection(text)),
            )
            >= min_cosine
        }


class PatternEdges(FeatureGroup):
    """The edge ratio with paraphrases. Options: `paraphrases`, files to add to the table, and `cosine`."""

    uses_cosine = True
    paraphrases = AttachmentListOption("paraphrases")

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self._revision = get_corpus_revision(self.paraphrases)
        _load_table("", self.paraphrases, self._revision)

    def extract_values(self, analysis: Analysis) -> FeatureDict:
        alignment = analysis.alignment
        edges = alignment.edges_of(analysis.hypothesis)
        if not edges or not (missing := set(alignment.unaligned.edges)):
            return {"edge_ratio": alignment.edge_ratio}
        table = _load_table(analysis.hypothesis.language, self.paraphrases, self._revision)
        for path in _find_paraphrased_paths(alignment, table, analysis.aligner.cosine):
            missing -= {edge for edge in missing if edge.dependent in path and edge.head in path}
        return {"edge_ratio": (len(edges) - len(missing)) / len(edges)}


def _compute_bigram_cosine(first: str, second: str) -> float:
    return compute_cosine(list_ngrams(first, 2), list_ngrams(second, 2))


def _strip_inflection(text: str) -> str:
    """Remove the kana after the last ideograph, so that 書き matches 書いた."""
    return _INFLECTION.sub("", text)


@lru_cache(maxsize=8)
def _load_table(
    language: str, files: tuple[Path | Attachment, ...], _revision: tuple[int, ...]
) -> Paraphrases:
    bundled_table = TABLES_DIRECTORY / language / "paraphrases.tsv"
    return Paraphrases([bundled_table, *files] if bundled_table.is_file() else files)


def _read_pattern_rows(file: Path | Attachment) -> Iterator[list[str]]:
    slots = str.maketrans("AＡBＢ", _FIRST * 2 + _SECOND * 2)
    for line_number, line in enumerate("".join(read_texts(file)).splitlines(), 1):
        if line.strip() and not line.startswith("#"):
            row = [
                normalize_text(cell.translate(slots)).replace(" ", "")
                for cell in line.split("\t")
                if cell.strip()
            ]
            if len(row) < 2 or any(pattern.count(slot) != 1 for pattern in row for slot in (_FIRST, _SECOND)):
                message = "a row needs two or more patterns separated by tabs, each with one A and one B"
                raise InputError(message, str(file), line_number)
            yield row


def _find_paraphrased_paths(
    alignment: Alignment, table: Paraphrases, min_cosine: float
) -> Iterator[list[int]]:
    """Yield the hypothesis's paths between two aligned chunks that the premise paraphrases."""
    premise, hypothesis = alignment.premise, alignment.hypothesis
    premise_chunk_ids = {
        k.hypothesis.id: k.premise.id for k in alignment.chunk_links if not k.relation.conflicts
    }
    for ends in combinations(premise_chunk_ids, 2):
        for path, hypothesis_key in _match_paths(hypothesis, ends, table, min_cosine):
            premise_matches = _match_paths(
                premise, (premise_chunk_ids[ends[0]], premise_chunk_ids[ends[1]]), table, min_cosine
            )
            if any(premise_key == hypothesis_key for _, premise_key in premise_matches):
                yield path


def _match_paths(
    graph: Graph, ends: tuple[int, int], table: Paraphrases, min_cosine: float
) -> Iterator[tuple[list[int], Hashable]]:
    """Yield each path between `ends` that matches a pattern, with its row, direction and operators."""
    first, second = ends
    if first == second:
        return
    # A subject that two clauses share is attached to only one of them in the tree.
    heads = {edge.head for edge in graph.outgoing[first]} & {edge.head for edge in graph.outgoing[second]}
    for path in filter(None, [_find_tree_path(graph, *ends), *(sorted([*ends, head]) for head in heads)]):
        for row, forward in table.find_matches(_render_path(graph, path, ends), min_cosine):
            yield path, (row, forward == (first < second), _collect_operators(graph, path))


def _find_tree_path(graph: Graph, first: int, second: int) -> list[int]:
    """Return the chunks on the shortest path in the dependency tree, in text order."""
    up, down = _list_ancestors(graph, first), _list_ancestors(graph, second)
    common_ancestor = next((chunk for chunk in up if chunk in down), None)
    if common_ancestor is None:
        return []
    return sorted([*up[: up.index(common_ancestor)], common_ancestor, *down[: down.index(common_ancestor)]])


def _list_ancestors(graph: Graph, chunk: int) -> list[int]:
    ancestors = [chunk]
    while len(ancestors) < _MAX_PATH_LENGTH and (parent := graph.chunks[ancestors[-1]].parent) is not None:
        ancestors.append(parent)
    return ancestors


def _render_path(graph: Graph, path: list[int], ends: tuple[int, int]) -> str:
    """Return the path's text, with a slot in place of the content of each end."""
    slots = dict(zip(sorted(ends), (_FIRST, _SECOND), strict=True))
    pieces = []
    for chunk in (graph.chunks[index] for index in path):
        content = chunk.content if chunk.id in slots else ()
        for word in graph.words[chunk.words.start : chunk.words.stop]:
            if content and content[0] <= word.id <= content[-1]:
                pieces.append(slots.pop(chunk.id, ""))
            elif word.pos != "PUNCT":
                pieces.append(word.form.lower())
    return "".join(pieces)


def _collect_operators(graph: Graph, path: list[int]) -> frozenset[Mark]:
    """Return the path's negation and modality marks, which patterns do not encode."""
    return frozenset(mark for chunk in path for mark in graph.chunks[chunk].marks & OPERATORS)

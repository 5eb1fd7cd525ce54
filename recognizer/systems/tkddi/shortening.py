"""TKDDI's second run: function chunks after a verb are dropped where a corpus prefers the short form."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from alignment import Chunk, Graph, Mark, Role
from alignment.structures.linguistic_labels import CLAUSAL
from knowledge.types import normalize_text
from recognizer.analysis import Analysis
from recognizer.components.attachments import Attachment
from recognizer.components.base import FeatureDict, FeatureGroup, Options
from recognizer.components.corpus import get_corpus_revision, read_documents
from recognizer.components.options import AttachmentListOption

type Preference = Callable[[str, str], bool]
"""Whether a shortened expression, the first, is more frequent than the full one."""


class ShortenedEdges(FeatureGroup):
    """The edge ratio of the shortened sides. Option: `corpus`, without which nothing is shortened."""

    corpus = AttachmentListOption("corpus")

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self._revision = get_corpus_revision(self.corpus)
        _load_preference(self.corpus, self._revision)

    def extract_values(self, analysis: Analysis) -> FeatureDict:
        prefers_short = _load_preference(self.corpus, self._revision)
        premise, hypothesis = (
            shorten_graph(analysis.premise, prefers_short),
            shorten_graph(analysis.hypothesis, prefers_short),
        )
        alignment = analysis.alignment
        if premise is not analysis.premise or hypothesis is not analysis.hypothesis:
            alignment = analysis.aligner.align(premise, hypothesis)
        return {"edge_ratio": alignment.edge_ratio}


@lru_cache(maxsize=2)
def _load_preference(corpus: tuple[Path | Attachment, ...], _revision: tuple[int, ...]) -> Preference:
    texts = [normalize_text(text).replace(" ", "") for _, text in read_documents(corpus)]

    @lru_cache(maxsize=1 << 14)
    def prefers_short(short: str, full: str) -> bool:
        has_full_form = [full in text for text in texts if short in text]
        return has_full_form.count(False) > has_full_form.count(True)

    return prefers_short


def shorten_graph(graph: Graph, prefers_short: Preference) -> Graph:
    """Remove trailing chunks from each verb phrase while `prefers_short` holds."""
    merge_targets: dict[int, int] = {}
    for phrase in _find_verb_phrases(graph):
        size = len(phrase)
        while size > 1 and prefers_short(
            _render_phrase(graph, phrase[: size - 1]), _render_phrase(graph, phrase[:size])
        ):
            size -= 1
        merge_targets |= {chunk.id: phrase[size - 1].id for chunk in phrase[size:]}
    return _merge_chunks(graph, merge_targets) if merge_targets else graph


def _find_verb_phrases(graph: Graph) -> Iterator[list[Chunk]]:
    """Yield each predicate with the function chunks that govern it, as 多い governs 分類されることが."""
    phrase: list[Chunk] = []
    for chunk in graph.chunks:
        if phrase and _continues_phrase(graph, phrase[-1], chunk):
            phrase.append(chunk)
        else:
            yield phrase
            phrase = [chunk] if chunk.predicate else []
    yield phrase


def _continues_phrase(graph: Graph, last: Chunk, chunk: Chunk) -> bool:
    """Return whether `chunk` is a function chunk: not a new clause, a content noun or a negation."""
    is_empty = not chunk.content or "generic" in graph.head_word(chunk.id).classes
    return (
        last.parent == chunk.id
        and last.dependency not in CLAUSAL - {Role.COMPLEMENT} | {Role.CONJUNCT}
        and (is_empty or (chunk.predicate and last.dependency is not Role.RELATIVE))
        and Mark.NEGATED not in chunk.marks
    )


def _render_phrase(graph: Graph, chunks: list[Chunk]) -> str:
    """Return the chunks' text without trailing particles and nominalizers."""
    words = list(graph.words[chunks[0].words.start : chunks[-1].words.stop])
    while words[-1].id > chunks[-1].head and (
        words[-1].pos in ("ADP", "PUNCT") or "generic" in words[-1].classes
    ):
        words.pop()
    return "".join(word.form for word in words).lower().replace(" ", "")


def _merge_chunks(graph: Graph, merge_targets: dict[int, int]) -> Graph:
    """Return the graph in which each dropped chunk has no content, and its target has its edges."""
    chunks = list(graph.chunks)
    for dropped, target in merge_targets.items():
        chunk = graph.chunks[dropped]
        chunks[target] = chunks[target]._replace(parent=chunk.parent, dependency=chunk.dependency)
        chunks[dropped] = chunk._replace(content=(), parent=None, predicate=False)
    moved = (
        edge._replace(
            dependent=merge_targets.get(edge.dependent, edge.dependent),
            head=merge_targets.get(edge.head, edge.head),
        )
        for edge in graph.edges
    )
    return replace(
        graph,
        words=tuple(
            word._replace(content=False) if word.chunk in merge_targets else word for word in graph.words
        ),
        chunks=tuple(
            c._replace(parent=merge_targets[c.parent]) if c.parent in merge_targets else c for c in chunks
        ),
        edges=tuple({edge[:2]: edge for edge in moved if edge.dependent != edge.head}.values()),
    )

"""Parses texts in batches, with an LRU cache of sentences."""

import logging
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from importlib import import_module
from threading import TIMEOUT_MAX, RLock
from typing import TYPE_CHECKING

from alignment.deadline import check_deadline, create_deadline_error, get_remaining_seconds
from alignment.parsing.adapter import Adapter, Sentence
from alignment.parsing.assembly import assemble_graph
from alignment.parsing.spacy_import import import_spacy_without_torch
from alignment.structures.graph import Graph
from alignment.text.segment import Segment
from alignment.text.sentences import split_sentences
from knowledge.errors import InputError
from knowledge.utils.languages import get_language

if TYPE_CHECKING:
    from spacy.tokens import Doc

logger = logging.getLogger(__name__)

_CACHE_SIZE = 4_096
# Bounds the memory of a batch, and the time between two checks of the deadline.
_MAX_BATCH_CHARACTERS = 4_000


class Parser:
    """The parser of one language. Safe to share between threads."""

    def __init__(self, language: str) -> None:
        self._adapter_name = get_language(language).adapter
        self.language = language
        self._lock = RLock()
        self._cache: OrderedDict[str, Sentence] = OrderedDict()

    @cached_property
    def _adapter(self) -> Adapter:
        logger.debug("loading the parser model for %s", self.language)
        import_spacy_without_torch()
        adapter: Adapter = import_module(f"{__package__}.{self._adapter_name}").create_adapter()
        return adapter

    def parse(self, text: str) -> Graph:
        """Parse a text.

        Args:
            text: One or more sentences, as plain text, Markdown or HTML.

        Returns:
            The chunk graph, with offsets into `text`.

        Raises:
            InputError: If `text` is empty, is invalid Unicode or exceeds a size limit.
            MissingDependencyError: If the parser model is not installed.
            DeadlineError: If the deadline of `set_deadline` expires.
        """
        return self.parse_many([(text, split_sentences(text))])[0]

    def parse_many(self, texts: Sequence[tuple[str, Sequence[Segment]]]) -> list[Graph]:
        """Return a graph for each pair of a text and some or all of its sentences."""
        parsed = self._parse_sentences({segment.text for _, segments in texts for segment in segments})
        graphs = []
        for text, segments in texts:
            check_deadline()
            graphs.append(assemble_graph(text, self.language, [(s, parsed[s.text]) for s in segments]))
        return graphs

    def convert_spacy_doc(self, doc: Doc, name: str = "text") -> Graph:
        """Return the graph of a parsed spaCy document. `name` identifies it in error messages."""
        split_sentences(doc.text, name)
        if not doc.has_annotation("DEP"):
            raise InputError(f"the {name} is a spaCy Doc without a dependency parse", parameter=name)
        sentences = []
        with self._acquire_lock():
            for span in doc.sents:
                if span.text.strip():
                    start, end = span.start_char, span.end_char
                    segment = Segment(span.text, range(start, end), range(start + 1, end + 1))
                    sentences.append((segment, self._adapter.convert_spacy_doc(span)))
        return assemble_graph(doc.text, self.language, sentences)

    def convert_script(self, text: str) -> str:
        """Return `text` in the script that the parser model reads. The length is unchanged."""
        with self._acquire_lock():
            return self._adapter.convert_script(text)

    def clear_cache(self) -> None:
        """Remove all cached sentences."""
        with self._lock:
            self._cache.clear()

    @contextmanager
    def _acquire_lock(self) -> Iterator[None]:
        if not self._lock.acquire(timeout=min(get_remaining_seconds(), TIMEOUT_MAX)):
            raise create_deadline_error()
        try:
            yield
        finally:
            self._lock.release()

    def _parse_sentences(self, sentences: set[str]) -> dict[str, Sentence]:
        with self._acquire_lock():
            parsed = {sentence: self._cache[sentence] for sentence in sentences if sentence in self._cache}
            for sentence in parsed:
                self._cache.move_to_end(sentence)
        # The lock is released between batches, so that a long document does not block other threads.
        for batch in _split_batches(sorted(sentences - parsed.keys(), key=lambda s: (len(s), s))):
            check_deadline()
            with self._acquire_lock():
                results = self._adapter.parse_sentences(
                    [self._adapter.convert_script(sentence) for sentence in batch]
                )
                parsed.update(zip(batch, results, strict=True))
                self._cache.update(zip(batch, results, strict=True))
                while len(self._cache) > _CACHE_SIZE:
                    self._cache.popitem(last=False)
        return parsed


def _split_batches(sentences: Iterable[str]) -> list[list[str]]:
    batches: list[list[str]] = []
    character_count = 0
    for sentence in sentences:
        if not batches or character_count + len(sentence) > _MAX_BATCH_CHARACTERS:
            batches.append([])
            character_count = 0
        batches[-1].append(sentence)
        character_count += len(sentence)
    return batches


_creation_lock = RLock()
_create_parser = cache(Parser)


def get_parser(language: str) -> Parser:
    """Return the process-wide parser of a language. Its model is loaded on first use.

    Args:
        language: `ja`, `zh` or `en`.

    Raises:
        LanguageError: If `language` is unsupported.
    """
    with _creation_lock:
        return _create_parser(language)

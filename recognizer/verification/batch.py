"""Verification of many records, with a cache of source indexes."""

import hashlib
import pickle
from collections import OrderedDict
from collections.abc import Callable, Iterable
from typing import Any

from knowledge.errors import AwaseError
from recognizer.datasets import Record
from recognizer.pipeline.batching import call_capturing_error
from recognizer.pipeline.pipeline import Pipeline
from recognizer.results.verification import Verification
from recognizer.verification.sources import IndexedSources, Sources, index_sources
from recognizer.verification.verifier import verify

RECORD_BATCH_SIZES = (1, 4)
"""The initial and the maximum number of records in a batch."""
MAX_CACHED_INDEXES = 256
MAX_CACHED_CHARACTERS = 2_000_000


class SourceIndexCache:
    """A least-recently-used cache of indexed sources, keyed by their content. It is not thread-safe."""

    def __init__(self, language: str | None) -> None:
        self._language = language
        self._indexes: OrderedDict[bytes, IndexedSources] = OrderedDict()
        self._character_count = 0

    def get_index(self, sources: Sources) -> IndexedSources:
        """Return the index of `sources`, and build it if it is not cached."""
        if isinstance(sources, IndexedSources):
            return sources
        try:
            key = hashlib.sha256(pickle.dumps(sources)).digest()
        except pickle.PicklingError, TypeError, AttributeError, RecursionError:
            return index_sources(sources, self._language)
        if key not in self._indexes:
            self._indexes[key] = index_sources(sources, self._language)
            self._character_count += _count_characters(self._indexes[key])
        self._indexes.move_to_end(key)
        while len(self._indexes) > 1 and (
            len(self._indexes) > MAX_CACHED_INDEXES or self._character_count > MAX_CACHED_CHARACTERS
        ):
            self._character_count -= _count_characters(self._indexes.popitem(last=False)[1])
        return self._indexes[key]


class BatchVerifier:
    """A picklable function that verifies a batch of records. Its source cache persists between batches.

    Args:
        pipeline: The pipeline that judges the claims.
        statements_only: As in `Recognizer.verify`.
        convert: Applied to each `Verification`, so that a worker returns only what its caller needs.
    """

    def __init__(
        self,
        pipeline: Pipeline,
        statements_only: bool = False,
        convert: Callable[[Verification], Any] | None = None,
    ) -> None:
        self._pipeline = pipeline
        self._statements_only = statements_only
        self._convert = convert
        self._cache = SourceIndexCache(pipeline.config.language)

    def __call__(self, records: Iterable[Record | AwaseError]) -> list[Any]:
        """Return the result or the `AwaseError` of each record. An error in `records` is passed through."""
        return [
            record if isinstance(record, AwaseError) else call_capturing_error(self._verify_record, record)
            for record in records
        ]

    def _verify_record(self, record: Record) -> Any:
        sources = self._cache.get_index(record.source)
        result = verify(self._pipeline, sources, record.text, record.question, self._statements_only)
        return self._convert(result) if self._convert else result


def _count_characters(sources: IndexedSources) -> int:
    return sum(map(len, sources.texts.values()))

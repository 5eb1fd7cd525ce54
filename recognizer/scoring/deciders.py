"""The interface that scoring requires of a system."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from knowledge.errors import AwaseError
from recognizer.datasets import Example
from recognizer.results.verdict import Decision


class Decider(Protocol):
    """What scoring needs of a recognizer, so that any other system can be scored the same way."""

    def labels(self) -> Sequence[str]: ...
    def get_signature(self) -> str: ...
    def decide(self, pairs: Iterable[Example], /) -> Iterable[Decision | AwaseError]: ...

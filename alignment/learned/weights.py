"""Learned link weights, and their JSON file format."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import as_file, files
from math import isfinite
from typing import Self

from knowledge.errors import ModelError
from knowledge.utils.languages import LANGUAGES
from knowledge.utils.output_files import write_atomically
from knowledge.utils.text_files import read_text

_FORMAT = "awase-link-weights"
_FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False)
class LinkWeights:
    """A linear model of links.

    Attributes:
        language: The language of the training data.
        link: Weights by feature name. Their sum is the score of a link.
        negative: Weights by feature name. If their sum is positive, the link is negative and the sum is
            added to its score.
    """

    language: str
    link: Mapping[str, float]
    negative: Mapping[str, float]

    def compute_scores(self, features: Iterable[str]) -> tuple[float, float]:
        """Return the sums of the `link` weights and of the `negative` weights of `features`."""
        names = list(features)
        link, negative = (sum(table.get(x, 0.0) for x in names) for table in (self.link, self.negative))
        return link, negative

    def to_json(self) -> str:
        """Return the file content, with sorted keys."""
        document = {"format": _FORMAT, "format_version": _FORMAT_VERSION, "language": self.language}
        tables = {"link": dict(sorted(self.link.items())), "negative": dict(sorted(self.negative.items()))}
        return json.dumps(document | tables, ensure_ascii=False, indent=0) + "\n"

    def save(self, path: str | os.PathLike[str]) -> Self:
        """Write the weights to `path`, and return them. Raises `InputError` if it cannot be written."""
        with write_atomically(path, "wb") as stream:
            stream.write(self.to_json().encode("utf-8", "backslashreplace"))
        return self

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read the weights from `path`. Raises `ModelError` if the file is invalid."""
        return cls.from_json(read_text(path, "utf-8"), path)

    @classmethod
    def from_json(cls, text: str, path: str | os.PathLike[str] | None = None) -> Self:
        """Parse the output of `to_json`. `path` is used only in error messages."""
        try:
            document = json.loads(text)
            if document["format"] != _FORMAT or document["language"] not in LANGUAGES:
                raise ValueError("unknown format or language")
            newer = document["format_version"] > _FORMAT_VERSION
            link, negative = ({k: float(v) for k, v in document[x].items()} for x in ("link", "negative"))
            if not all(map(isfinite, [*link.values(), *negative.values()])):
                raise ValueError("weights must be finite")
        except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
            raise ModelError(f"invalid link weights file: {type(error).__name__}: {error}", path) from error
        if newer:
            raise ModelError("the link weights have a newer format; upgrade Awase", path)
        return cls(document["language"], link, negative)

    def __repr__(self) -> str:
        return f"LinkWeights({self.language!r}, {len(self.link):,} features)"


@cache
def load_bundled_weights(language: str) -> LinkWeights | None:
    """Return the bundled weights of `language`, or None if there are none."""
    resource = files("alignment") / "learned" / "bundled" / f"{language}.json"
    if not resource.is_file():
        return None
    with as_file(resource) as path:
        return LinkWeights.load(path)

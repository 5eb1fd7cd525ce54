"""Indexed entries of a user dictionary or of the bundled vocabulary tables."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from knowledge.errors import InputError
from knowledge.resources.store import TABLES_DIRECTORY
from knowledge.types import Kind, normalize_text

type Expressions = tuple[str, ...]

# Row type -> (kind, number of cells).
_VOCABULARY_ROW_TYPES = {
    "synonym": (Kind.synonym, 1),
    "exclusive": (Kind.exclusive, 1),
    "antonym": (Kind.antonym, 2),
    "narrower": (Kind.hypernym, 2),
    "inside": (Kind.inside, 2),
}


class Entries:
    """Relations, polarities, glosses and definitions, keyed by normalized expression.

    Attributes:
        triples: The arguments of each `add_link` call, in order.
        links: An index of `triples` by expression, in both directions.
    """

    def __init__(self) -> None:
        self.triples: list[tuple[Expressions, Kind, Expressions]] = []
        self.links: defaultdict[str, list[tuple[Kind, Expressions]]] = defaultdict(list)
        self.polarities: dict[str, int] = {}
        self.glosses: dict[str, Expressions] = {}
        self.definitions: dict[str, list[frozenset[str]]] = {}

    def add_link(self, left: Expressions, kind: Kind, right: Expressions) -> None:
        """Relate each expression in `left` to each in `right`. For a group, pass it as both."""
        self.triples.append((left, kind, right))
        for word in left:
            self.links[word].append((kind, right))
        if right != left:
            for word in right:
                self.links[word].append((kind.converse, left))

    def iter_related(self, word: str) -> Iterator[tuple[Kind, str]]:
        """Yield each other expression that is linked to `word`, with the kind of the link."""
        for kind, targets in self.links.get(word, ()):
            for target in targets:
                if target != word:
                    yield kind, target


@cache
def load_vocabulary(language: str) -> Entries:
    """Load `tables/LANGUAGE/vocabulary/*.tsv`."""
    entries = Entries()
    for path in sorted((TABLES_DIRECTORY / language / "vocabulary").glob("*.tsv")):
        for line_number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if not line.strip() or line.startswith("#"):
                continue
            row_type, *cells = line.rstrip().split("\t")
            kind, cell_count = _VOCABULARY_ROW_TYPES.get(row_type, (None, 0))
            if kind is None or len(cells) != cell_count:
                raise InputError(f"invalid vocabulary row {line!r}", path, line_number)
            sides = [tuple(word.replace("_", " ") for word in normalize_text(cell).split()) for cell in cells]
            entries.add_link(sides[0], kind, sides[-1])
    return entries

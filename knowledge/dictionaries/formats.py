"""Format detection and readers for user dictionary files."""

import csv
import re
import reprlib
import tomllib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import islice
from os import PathLike

from knowledge.dictionaries.definitions import extract_subtrees
from knowledge.dictionaries.entries import Entries
from knowledge.dictionaries.rows import RowReader
from knowledge.errors import InputError
from knowledge.resources import sudachi
from knowledge.resources.store import TABLES_DIRECTORY
from knowledge.types import Kind, normalize_text
from knowledge.utils.unicode import IDEOGRAPH_RANGES

_KEYWORDS = tomllib.loads((TABLES_DIRECTORY / "dictionary_formats.toml").read_text(encoding="utf-8"))
_KINDS = {kind.value: kind for kind in Kind} | {
    name: Kind(kind) for kind, names in _KEYWORDS["relations"].items() for name in names.split()
}
_COLUMN_TYPES = {name: column for column, names in _KEYWORDS["headers"].items() for name in names.split()}
_POLARITIES = {"p": 1, "positive": 1, "ポジ": 1, "n": -1, "negative": -1, "ネガ": -1, "e": 0, "neutral": 0}
_UNDECIDED_POLARITY = re.compile(r"(\?[pne])+|[ao]?")
_SYNONYM_SEPARATOR = re.compile("[、;；|]")
_MAX_TITLE_ROWS = 10
_CLASS_COLUMNS = ("大分類1", "大分類2", "中分類", "小分類1", "小分類2")
_MIN_POLARITY_SCORE = 0.7
_SPACE_BETWEEN_CJK = re.compile(rf"(?<=[ぁ-ヿ{IDEOGRAPH_RANGES}]) (?=[ぁ-ヿ{IDEOGRAPH_RANGES}])")
_CONTROL = re.compile(r"[\x00-\x1f]")
_CILIN = re.compile(r"[A-L][a-z]\d\d[A-Z]\d\d([=#@])\s*(.+)")
_CEDICT = re.compile(r"(\S+) (\S+) \[.*?\] /(.+)/")
_DEFINITION = re.compile(r"(?:NO\.=|W_C=|[^\t]+\t(?:DEF=)?\{).*")
_SCORED = re.compile(r"([^\t]+?):(?:[^:\t]*:){1,2}(-?[\d.]+(?:e-?\d+)?)")


def read_entries(entries: Entries, text: str, path: str | PathLike[str]) -> None:
    """Add the entries in `text` to `entries`. Raises InputError with `path` and the malformed line."""
    reader = RowReader(text)
    try:
        _detect_format(reader)(entries, reader)
    except (ValueError, csv.Error) as error:
        raise InputError(str(error), path, reader.line_number) from None


def add_triple(entries: Entries, row: Sequence[str]) -> None:
    """Add one `(word, relation, word)` entry. Raises ValueError if it is malformed."""
    if not _is_triple(row):
        raise ValueError(f"expected three fields: word, relation, word; found {reprlib.repr(row)}")
    kind = _get_kind(row[1])
    if kind is None:
        raise ValueError(f"unknown relation {row[1]!r}; use synonym, narrower, broader, antonym or exclusive")
    entries.add_link(_get_spellings(row[0]), kind, _get_spellings(row[2]))


def _detect_format(reader: RowReader) -> Callable[[Entries, RowReader], None]:
    """Return the function that reads the file, and make `reader` skip any title rows."""
    line_formats = (
        (_CILIN, _read_cilin),
        (_CEDICT, _read_cedict),
        (_SCORED, _read_scored_polarities),
        (_DEFINITION, _read_definitions),
    )
    for line in islice(reader.iter_lines(), _MAX_TITLE_ROWS + 1):
        for pattern, read in line_formats:
            if pattern.fullmatch(line.strip()):
                reader.skip_preceding_lines()
                return read
        if "\t" in line.strip():
            break
    _skip_title_rows(reader)
    header = next(reader.iter_rows(), [])
    if _is_thesaurus_header(header):
        return _read_predicate_thesaurus
    if _find_glossary_columns(header):
        return _read_glossary
    row = next(_iter_body(reader), [])
    if len(row) >= 9 and row[0].isdigit():
        return _read_sudachi_synonyms
    if len(row) > 1 and (normalize_text(row[1]) in _POLARITIES or row[0].startswith(("ポジ（", "ネガ（"))):
        return _read_labelled_polarities
    if len(row) != 2 or len(header) != 2 or _get_kind(row[1]):
        return _read_triples
    if _get_column_type(header[1]) == "class" or _has_predicate_classes(list(reader.iter_rows())):
        return _read_predicate_classes
    raise ValueError(
        f"two columns are ambiguous, as in {reprlib.repr(next(reader.iter_rows()))}: add the header row "
        "'term,synonym' for a glossary or 'word,class' for word classes, or write word, relation, word"
    )


def _skip_title_rows(reader: RowReader) -> None:
    """Skip the rows above a header row, or else the leading rows that have one cell."""
    for row in islice(reader.iter_rows(), _MAX_TITLE_ROWS + 1):
        if _is_header(row) or _is_thesaurus_header(row) or _find_glossary_columns(row):
            reader.skip_preceding_lines()
            return
        if _contains_relation(row):
            break
    for row in islice(reader.iter_rows(), _MAX_TITLE_ROWS + 1):
        if sum(map(bool, row)) > 1 or _contains_relation(row):
            reader.skip_preceding_lines()
            return


def _contains_relation(row: list[str]) -> bool:
    """Return whether `row` resembles a triple, even with a wrong delimiter, and so is not a title."""
    return any(map(_get_kind, re.split(r"[\s,;]+", " ".join(row))[1:-1]))


def _get_kind(name: str) -> Kind | None:
    return _KINDS.get(re.sub("[ _-]", "", normalize_text(name)))


def _get_column_type(name: str) -> str | None:
    return _COLUMN_TYPES.get(re.sub(r"[ _-]|\(s\)|\d+$", "", normalize_text(name)))


def _iter_body(reader: RowReader) -> Iterator[list[str]]:
    return (row for index, row in enumerate(reader.iter_rows()) if index or not _is_header(row))


def _read_triples(entries: Entries, reader: RowReader) -> None:
    header = next(reader.iter_rows(), [])
    # Without a header, an extra cell may be another word, so it is an error and not a note.
    column_count = len(header) if _is_header(header) else 3
    for row in _iter_body(reader):
        add_triple(entries, row[:3] if len(row) <= column_count else row)


def _find_glossary_columns(header: list[str]) -> list[int]:
    """Return the indices of the term and synonym columns; empty if `header` is not a glossary header."""
    column_types = list(map(_get_column_type, header))
    columns = [index for index, name in enumerate(column_types) if name in ("term", "synonym")]
    if _is_header(header) or "synonym" not in column_types:
        return []
    if len(columns) > 1:
        return columns
    # In the triple `dog, synonym, hound`, the second cell is a relation and not a column name.
    return [0, 1] if columns == [1] and not _get_kind(header[1]) else []


def _read_glossary(entries: Entries, reader: RowReader) -> None:
    rows = reader.iter_rows()
    header = next(rows)
    columns = _find_glossary_columns(header)
    for row in rows:
        if len(row) > len(header):
            raise ValueError(f"expected {len(header)} fields as in the header; found {reprlib.repr(row)}")
        cells = [row[index] for index in columns if index < len(row) and row[index]]
        words = [word for cell in cells for word in _SYNONYM_SEPARATOR.split(cell) if word.strip()]
        if len(words) < 2 and len(header) == 2:
            raise ValueError(f"expected a term and its synonym; found {reprlib.repr(row)}")
        if len(words) > 1:
            group = tuple(dict.fromkeys(spelling for word in words for spelling in _get_spellings(word)))
            entries.add_link(group, Kind.synonym, group)


def _has_predicate_classes(rows: list[list[str]]) -> bool:
    """Return whether the last column has a repeated value and the first is mostly verbs and adjectives."""
    has_shared_class = len({row[-1] for row in rows}) < len(rows)
    return has_shared_class and 2 * sum(sudachi.is_predicate(row[0]) for row in rows) > len(rows)


def _is_thesaurus_header(row: list[str]) -> bool:
    return {"見出し語", _CLASS_COLUMNS[0]} <= set(map(normalize_text, row))


def _read_sudachi_synonyms(entries: Entries, reader: RowReader) -> None:
    groups: defaultdict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for row in reader.iter_rows():
        if len(row) < 9 or not row[0].isdigit() or row[2] not in ("", "0", "1", "2"):
            raise ValueError("expected a group number, an expansion flag of 0, 1 or 2, and a word in field 9")
        if row[2] != "2":
            groups[row[0]][row[2] == "1"].extend(_get_spellings(row[8]))
    for bidirectional, targets in groups.values():
        entries.add_link(tuple(bidirectional), Kind.synonym, tuple(bidirectional))
        if targets:
            entries.add_link(tuple(bidirectional), Kind.entails, tuple(targets))


def _read_predicate_thesaurus(entries: Entries, reader: RowReader) -> None:
    rows = reader.iter_rows()
    header = [normalize_text(cell) for cell in next(rows)]
    members = []
    for row in rows:
        cells = dict(zip(header, row, strict=False))
        classes = [cells.get(column, "") for column in _CLASS_COLUMNS]
        # The top two levels only separate states from changes, which does not imply similarity.
        if any(classes[2:]):
            members.append((_get_spellings(cells.get("見出し語", "")), "/".join(classes)))
    _link_classes(entries, members)


def _read_predicate_classes(entries: Entries, reader: RowReader) -> None:
    members = []
    for row in _iter_body(reader):
        if len(row) != 2:
            raise ValueError("expected two fields: predicate, class")
        members.append((_get_spellings(row[0]), row[1]))
    _link_classes(entries, members)


def _link_classes(entries: Entries, members: list[tuple[tuple[str, ...], str]]) -> None:
    classes: defaultdict[str, list[str]] = defaultdict(list)
    for spellings, name in members:
        classes[name] += spellings
    for words in classes.values():
        group = tuple(dict.fromkeys(words))
        entries.add_link(group, Kind.similar, group)


def _read_labelled_polarities(entries: Entries, reader: RowReader) -> None:
    for row in _iter_body(reader):
        if re.fullmatch("(ポジ|ネガ)（.+）", row[0]):
            # Tohoku's published list of predicates has lines with a label and no word.
            if len(row) > 1:
                _set_polarity(entries, row[1], _POLARITIES[row[0][:2]])
        elif len(row) > 1 and (
            (label := normalize_text(row[1])) in _POLARITIES or _UNDECIDED_POLARITY.fullmatch(label)
        ):
            _set_polarity(entries, row[0], _POLARITIES.get(label, 0))
        else:
            raise ValueError("expected a word and p, n or e; or ポジ（…） or ネガ（…） and a word")


def _read_scored_polarities(entries: Entries, reader: RowReader) -> None:
    for word, score in _match_lines(reader, _SCORED, "word:reading:part of speech:score"):
        _set_polarity(
            entries, word, (float(score) >= _MIN_POLARITY_SCORE) - (float(score) <= -_MIN_POLARITY_SCORE)
        )


def _set_polarity(entries: Entries, word: str, value: int) -> None:
    for spelling in _get_spellings(word):
        entries.polarities[spelling] = entries.polarities.get(spelling) or value


def _read_cilin(entries: Entries, reader: RowReader) -> None:
    for mark, words in _match_lines(reader, _CILIN, "a code such as Aa01A01= and its words"):
        group = tuple(normalize_text(words).split())
        entries.add_link(group, Kind.synonym if mark == "=" else Kind.similar, group)


def _read_cedict(entries: Entries, reader: RowReader) -> None:
    for _, word, text in _match_lines(reader, _CEDICT, "traditional simplified [pinyin] /gloss/"):
        glosses = [g.strip().removeprefix("to ") for g in re.split("[/;]", re.sub(r"\(.*?\)", "", text))]
        # A gloss that contains pinyin is a classifier or a cross-reference.
        translations = [gloss for gloss in glosses if gloss and "[" not in gloss]
        if translations:
            entries.glosses[normalize_text(word)] = tuple(
                dict.fromkeys([*entries.glosses.get(normalize_text(word), ()), *translations])
            )


def _read_definitions(entries: Entries, reader: RowReader) -> None:
    word = ""
    for line in reader.iter_lines():
        if "\t" in line.strip():
            word, _, definition = line.partition("\t")
        elif field := re.match(r"([A-Z_.]+)=(.*)", line):
            word = {"NO.": "", "W_C": field[2]}.get(field[1], word)
            if field[1] != "DEF":
                continue
            definition = field[2]
        else:
            raise ValueError("expected a word, a tab and a definition; or a field such as W_C= or DEF=")
        for spelling in _get_spellings(word):
            entries.definitions.setdefault(spelling, []).append(extract_subtrees(definition))


def _match_lines(reader: RowReader, pattern: re.Pattern[str], expected: str) -> Iterator[tuple[str, ...]]:
    for line in reader.iter_lines():
        match = pattern.fullmatch(line.strip())
        if match is None:
            raise ValueError(f"expected {expected}")
        yield match.groups()


def _is_triple(row: object) -> bool:
    if isinstance(row, str) or not isinstance(row, Collection):
        return False
    return len(row) == 3 and all(isinstance(cell, str) for cell in row)


def _is_header(row: list[str]) -> bool:
    return len(row) > 1 and _get_column_type(row[1]) in ("relation", "class", "polarity")


def _get_spellings(expression: str) -> tuple[str, ...]:
    """Return the normalized expression, and its form without a final する, な or だ."""
    if _CONTROL.search(expression.strip()):
        raise ValueError(f"{reprlib.repr(expression)} contains a line break, tab or control character")
    text = _SPACE_BETWEEN_CJK.sub("", normalize_text(expression))
    if not text:
        raise ValueError("a word is empty")
    return tuple(dict.fromkeys((text, sudachi.strip_ending(text))))

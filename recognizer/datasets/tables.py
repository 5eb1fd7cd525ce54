"""Header and row handling that CSV, TSV and xlsx share."""

from collections.abc import Iterable, Iterator, Sequence

from knowledge.errors import InputError
from recognizer.datasets.columns import ColumnMatcher
from recognizer.datasets.rows import RawRow

# Titles and notes may precede the header, within this many lines.
HEADER_SEARCH_LINES = 50


def create_header_error(candidates: Iterable[Sequence[str]], matcher: ColumnMatcher) -> InputError:
    """Return the error for a table without a header. It describes the candidate with the most roles."""
    rows = [cells for cells in candidates if any(cell.strip() for cell in cells)]
    if not rows:
        return InputError("the file is empty")
    names = max(rows, key=lambda cells: (len(matcher.match_columns(cells)), len(cells) > 1))
    role = next(role for role in matcher.schema.required_roles if role not in matcher.match_columns(names))
    return matcher.create_missing_error(role, names)


def create_raw_rows(line: int, header: Sequence[str], cells: Sequence[str]) -> Iterator[RawRow]:
    """Yield the row, unless it is blank or repeats the header, as in concatenated files."""
    stripped_cells = [cell.strip().lstrip("\ufeff") for cell in cells]
    if not any(stripped_cells) or stripped_cells == [name.strip() for name in header]:
        return
    error = None
    if any(stripped_cells[len(header) :]):
        error = f"{len(cells)} fields under a header of {len(header)}; quote text that holds the delimiter"
    yield RawRow(line, dict(zip(header, [*cells, *[""] * len(header)], strict=False)), error, is_untyped=True)

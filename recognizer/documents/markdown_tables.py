"""Conversion of a grid of cells to the rows of a pipe table."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from alignment.text.blocks import MAX_LABEL_WIDTH

_CELL_LINE_BREAK = re.compile(r"[\n\r]+")
_NUMBER = re.compile(r"\W?[\d,.]+\W?")

type LocatedRow = tuple[str, list[str]]
"""The location of a row in its file, and its cells."""


def convert_grid(rows: Iterable[LocatedRow]) -> Iterator[tuple[str, str]]:
    """Yield the location and Markdown of each row. Empty rows separate tables."""
    for has_content, group in groupby(rows, lambda row: any(cell.strip() for cell in row[1])):
        if has_content:
            yield from _convert_table([(location, [x.strip() for x in cells]) for location, cells in group])


def _convert_table(rows: list[LocatedRow]) -> Iterator[tuple[str, str]]:
    # Rows with one cell above the header are a title or notes.
    start = next((i for i, (_, cells) in enumerate(rows) if sum(map(bool, cells)) > 1), len(rows))
    for location, cells in rows[:start]:
        yield location, f"{''.join(cells)}\n\n"
    if not (rows := rows[start:]):
        return
    columns = sorted({index for _, cells in rows for index, cell in enumerate(cells) if cell})
    grid = [[cells[index] for index in columns[: len(cells)] if index < len(cells)] for _, cells in rows]
    if len(grid) > 2 and _is_subheader(grid[0], grid[1]):
        grid[:2] = [_merge_headers(grid[0], grid[1])]
        del rows[1]
    for (location, _), cells in zip(rows, grid, strict=True):
        escaped = (_CELL_LINE_BREAK.sub("<br>", cell).replace("|", "\\|") for cell in cells)
        yield location, f"| {' | '.join(escaped)} |\n"
    yield rows[-1][0], "\n"


def _is_subheader(first: list[str], second: list[str]) -> bool:
    """Return whether `second` subdivides merged cells of `first`, which are read as empty cells."""
    has_merged_cells = len(first) < len(second) or not all(first[1:])
    return has_merged_cells and not any(second[:1]) and not any(map(_NUMBER.fullmatch, second))


def _merge_headers(first: list[str], second: list[str]) -> list[str]:
    merged, group = [], ""
    for index in range(max(len(first), len(second))):
        upper, lower = ("".join(row[index : index + 1]) for row in (first, second))
        group = upper or group[:MAX_LABEL_WIDTH]
        merged.append(f"{group} {lower}".strip())
    return merged

"""Renders an alignment as text tables whose columns stay aligned with wide characters."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from alignment.rendering.tables import (
    CONFLICT,
    UNSUPPORTED,
    Row,
    build_edge_rows,
    build_word_rows,
    format_summary,
)
from knowledge.types import Relation
from knowledge.utils.terminal_text import format_table

if TYPE_CHECKING:
    from alignment.result import Alignment

BOLD, GREEN, CYAN, YELLOW, RED = "1", "32", "36", "33", "1;31"

_COLORS: dict[str, str] = {
    Relation.EQUAL: GREEN,
    Relation.NARROWER: CYAN,
    Relation.BROADER: CYAN,
    Relation.OPPOSITE: RED,
    Relation.ALTERNATIVE: RED,
    CONFLICT: RED,
    UNSUPPORTED: YELLOW,
}


def render_text(alignment: Alignment, colour: bool = False) -> str:
    """Return the word table, the edge table and the summary line."""
    parts = [
        _render_table("word", build_word_rows(alignment), colour),
        _render_table("edge", list(build_edge_rows(alignment).values()), colour),
        format_summary(alignment),
    ]
    return "\n\n".join(filter(None, parts))


def apply_style(text: str, code: str | None, colour: bool) -> str:
    """Wrap `text` in the ANSI SGR sequence `code` if `colour` is true."""
    return f"\x1b[{code}m{text}\x1b[0m" if colour and code else text


def _render_table(unit: str, rows: Sequence[Row], colour: bool) -> str:
    if not rows:
        return ""
    heading = Row(f"Premise {unit}", "Relation", f"Hypothesis {unit}", "Score", "Source")
    lines = format_table([[cell or "-" for cell in row] for row in (heading, *rows)], figures=False).split(
        "\n"
    )
    codes = [BOLD, *(_COLORS.get(row.status) for row in rows)]
    return "\n".join(apply_style(line, code, colour) for line, code in zip(lines, codes, strict=True))

"""Escapes user text for display. It has no heavy imports, so that `awase --help` stays fast."""

import re
from collections.abc import Sequence

# Controls other than tab and line feed, Unicode's line breaks, direction overrides, lone surrogates and
# non-characters: terminals interpret them, or XML forbids them.
_CONTROL_CHARACTER = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_LINE_BREAK = re.compile("\r\n|[\r\x0b\x0c\u2028\u2029]")


def escape_control_characters(text: str) -> str:
    """Return `text` with each control character replaced by its JSON escape."""
    return _CONTROL_CHARACTER.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def make_printable(text: str) -> str:
    """Return `text` with normalized line breaks and escaped control characters."""
    return escape_control_characters(_LINE_BREAK.sub("\n", text))


def to_single_line(text: str) -> str:
    """Return printable `text` with tabs and line breaks replaced by spaces."""
    return re.sub(r"(?<!\s)\s*\n\s*|\t", " ", make_printable(text))


def format_table(rows: Sequence[Sequence[object]], *, figures: bool = True) -> str:
    """Align `rows` by display width. With `figures`, all columns but the first are right-aligned."""
    from wcwidth import wcswidth

    cells = [[to_single_line(str(cell)) for cell in row] for row in rows]
    widths = [max(map(wcswidth, column)) for column in zip(*cells, strict=True)]

    def pad_cell(column: int, cell: str) -> str:
        padding = " " * (widths[column] - wcswidth(cell))
        return padding + cell if figures and column else cell + padding

    return "\n".join("  ".join(pad_cell(*cell) for cell in enumerate(row)).rstrip() for row in cells)

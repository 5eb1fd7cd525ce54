"""Styles and SVG primitives. Signs and dash patterns distinguish the statuses without color."""

from collections.abc import Iterable
from typing import NamedTuple

from markupsafe import Markup
from wcwidth import wcwidth

from alignment.rendering.markup import render_element
from alignment.rendering.tables import CONFLICT, UNSUPPORTED, Row
from alignment.structures.graph import Word
from knowledge.types import Relation

type Spans = Iterable[tuple[int, int]]
type ScoredSpans = Iterable[tuple[int, int, float]]

TEXT_COLOR, MUTED_COLOR, BORDER_COLOR, BACKGROUND_COLOR, HIGHLIGHT_COLOR = (
    "#1c2430",
    "#667085",
    "#c9d0da",
    "#fff",
    "#ffe98a",
)
FONTS = "'Segoe UI', 'Helvetica Neue', Arial, sans-serif"
MARGIN = 16
BADGE_RADIUS = 8

_MAX_WORD_LENGTH = 28
_LATIN_WIDTHS = (
    dict.fromkeys("iljI.,:;'!|() ", 0.31) | dict.fromkeys("ftr-", 0.41) | dict.fromkeys("mwMW@%", 0.92)
)


class LinkStyle(NamedTuple):
    """The sign, colors and dash pattern of one status."""

    sign: str
    color: str
    background: str
    dashes: str | None = None
    is_conflict: bool = False

    def render_line(self, path: str, width: float = 1.5) -> Markup:
        """Return a stroke along `path`, which is thicker for a conflict."""
        width += 1.2 * self.is_conflict
        return render_element(
            "path", d=path, fill="none", stroke=self.color, stroke_width=width, stroke_dasharray=self.dashes
        )

    def render_badge(self, x: float, y: float) -> Markup:
        """Return the sign in a circle, which is filled for a conflict."""
        fill, text_color = (
            (self.color, BACKGROUND_COLOR) if self.is_conflict else (BACKGROUND_COLOR, self.color)
        )
        circle = render_element("circle", cx=x, cy=y, r=BADGE_RADIUS, fill=fill, stroke=self.color)
        return circle + render_label(self.sign, x, y, 12, fill=text_color, font_weight="700")


LINK_STYLES: dict[str, LinkStyle] = {
    Relation.EQUAL: LinkStyle("=", "#17795e", "#e2f4ed"),
    Relation.NARROWER: LinkStyle("<", "#1d63c4", "#e3eefc", "7 3"),
    Relation.BROADER: LinkStyle(">", "#7a45c2", "#f0e9fb", "7 3 2 3"),
    Relation.OPPOSITE: LinkStyle("×", "#c9252d", "#fde7e7", is_conflict=True),
    Relation.ALTERNATIVE: LinkStyle("≠", "#c9252d", "#fde7e7", is_conflict=True),
    Relation.UNRELATED: LinkStyle("~", "#b25a00", "#fff1dc", "2 3"),
    UNSUPPORTED: LinkStyle("?", "#b25a00", "#fff1dc", "4 3"),
}
LINK_STYLES[CONFLICT] = LINK_STYLES[Relation.ALTERNATIVE]


def render_label(text: str, x: float, y: float, size: float, **attributes: str | float | None) -> Markup:
    """Return text centered on `(x, y)`, unless `text_anchor` is given."""
    return render_element("text", text, x=x, y=y + 0.36 * size, font_size=size, **attributes)


def estimate_text_width(text: str, size: float) -> float:
    """Estimate the width in pixels, because the viewer's fonts are unknown. Wide characters are 1 em."""
    return size * sum(map(_estimate_em_width, text))


def _estimate_em_width(character: str) -> float:
    if (cells := wcwidth(character)) != 1:
        return max(cells, 0) / 2
    return _LATIN_WIDTHS.get(character, 0.7 if character.isupper() else 0.6)


def truncate_word(text: str) -> str:
    """Return `text`, truncated to `_MAX_WORD_LENGTH` characters with an ellipsis."""
    return text if len(text) <= _MAX_WORD_LENGTH else text[: _MAX_WORD_LENGTH - 1] + "…"


def overlaps_spans(word: Word, spans: Spans) -> bool:
    return any(start < word.end and word.start < end for start, end in spans)


def render_tooltip_group(tooltip: str, *children: str, kind: str) -> Markup:
    """Return a group with a tooltip and the CSS class `kind`."""
    return render_element("g", render_element("title", tooltip), *children, class_=kind)


def format_tooltip(row: Row) -> str:
    """Return the tooltip of a link."""
    if row.status == UNSUPPORTED:
        return f"{row.hypothesis}\n{UNSUPPORTED}"
    sign = LINK_STYLES[row.status].sign
    return f"{row.premise} {sign} {row.hypothesis}\n{row.status}, score {row.score}, source: {row.source}"


def render_svg(
    parts: Iterable[str], width: float, height: float, statuses: Iterable[str], name: str, language: str
) -> Markup:
    """Return an `<svg>` with a legend for `statuses`. It uses no stylesheet and no element IDs."""
    legend, x, used_statuses = [], float(MARGIN), set(statuses)
    for status, style in LINK_STYLES.items():
        if status in used_statuses:
            caption = "conflicting edge" if status == CONFLICT else status
            legend += [
                style.render_line(f"M{x:g} {height + 12:g}h44"),
                "" if status == CONFLICT else style.render_badge(x + 22, height + 12),
                render_label(caption, x + 50, height + 12, 12, fill=MUTED_COLOR, text_anchor="start"),
            ]
            x += round(64 + estimate_text_width(caption, 12))
    width, height = round(max(width, x)), round(height + 36)
    return render_element(
        "svg",
        render_element("rect", width=width, height=height, fill=BACKGROUND_COLOR),
        *parts,
        *legend,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width} {height}",
        width=width,
        height=height,
        font_family=FONTS,
        text_anchor="middle",
        fill=TEXT_COLOR,
        lang=language,
        role="img",
        aria_label=name,
        class_="awase-picture",
    )

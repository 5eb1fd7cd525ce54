"""Renders an alignment as a matrix, with premise words as rows and hypothesis words as columns."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from markupsafe import Markup

from alignment.rendering.markup import render_element
from alignment.rendering.style import (
    BACKGROUND_COLOR,
    LINK_STYLES,
    MARGIN,
    MUTED_COLOR,
    TEXT_COLOR,
    estimate_text_width,
    format_tooltip,
    render_label,
    render_svg,
    render_tooltip_group,
    truncate_word,
)
from alignment.rendering.tables import UNSUPPORTED, Row, build_link_row
from alignment.structures.graph import Graph, Word
from alignment.structures.links import WordLink
from knowledge.utils.terminal_text import to_single_line

if TYPE_CHECKING:
    from alignment.result import Alignment

_CELL_SIZE = 24
_FONT_SIZE = 13
_HEADER_SINE = 0.77  # sine of the rotation angle of the column headers


def render_matrix(alignment: Alignment) -> Markup:
    """Return an `<svg>` with a square per link, a cross per conflict and a dot per rejected candidate."""
    premise, hypothesis = alignment.premise, alignment.hypothesis
    left = MARGIN + 8 + max(_get_max_word_width(premise), 48)
    top = MARGIN + 32 + _HEADER_SINE * _get_max_word_width(hypothesis)
    width, height = _CELL_SIZE * len(hypothesis.words), _CELL_SIZE * len(premise.words)
    grid = [
        *_render_unsupported(alignment, height),
        *_render_grid(alignment, width, height),
        *_render_headers(alignment),
        *(_render_rejected(alignment, link) for link in alignment.losers),
        *(_render_link(alignment, link) for link in alignment.word_links),
    ]
    parts = [
        render_label(
            "Hypothesis", left, MARGIN + 4, 12, fill=MUTED_COLOR, font_weight="600", text_anchor="start"
        ),
        render_label(
            "Premise", left - 8, top - 12, 12, fill=MUTED_COLOR, font_weight="600", text_anchor="end"
        ),
        render_element("g", *grid, transform=f"translate({left:.0f}.5 {top:.0f}.5)"),
    ]
    right = left + width + _HEADER_SINE * _get_max_word_width(hypothesis) + MARGIN
    name = f"Link matrix of {hypothesis.text} and its premise"
    return render_svg(parts, right, top + height, (), name, hypothesis.language)


def _format_word(word: Word) -> str:
    return truncate_word(to_single_line(word.text or word.form))


def _get_max_word_width(graph: Graph) -> float:
    return max((estimate_text_width(_format_word(word), _FONT_SIZE) for word in graph.words), default=0)


def _get_cell_center(index: int) -> float:
    return _CELL_SIZE * (index + 0.5)


def _render_headers(alignment: Alignment) -> Iterator[Markup]:
    for word in alignment.premise.words:
        text_color = TEXT_COLOR if word.content else MUTED_COLOR
        yield render_label(
            _format_word(word), -8, _get_cell_center(word.id), _FONT_SIZE, text_anchor="end", fill=text_color
        )
    unsupported = {word.id for word in alignment.unaligned.words}
    for word in alignment.hypothesis.words:
        text_color = (
            LINK_STYLES[UNSUPPORTED].color
            if word.id in unsupported
            else TEXT_COLOR
            if word.content
            else MUTED_COLOR
        )
        transform = f"translate({_get_cell_center(word.id):g} -9) rotate(-50)"
        yield render_label(
            _format_word(word), 0, 0, _FONT_SIZE, text_anchor="start", fill=text_color, transform=transform
        )


def _render_grid(alignment: Alignment, width: int, height: int) -> Iterator[Markup]:
    """Yield light lines between words and dark lines between chunks."""
    graphs = (alignment.premise, alignment.hypothesis)
    words = [[word.id for word in graph.words] for graph in graphs]
    chunks = [[*(chunk.words.start for chunk in graph.chunks), len(graph.words)] for graph in graphs]
    for (rows, columns), color in ((words, "#e9ecf1"), (chunks, "#aab3c0")):
        lines = [f"M0 {_CELL_SIZE * row}h{width}" for row in rows] + [
            f"M{_CELL_SIZE * x} 0v{height}" for x in columns
        ]
        yield render_element("path", d="".join(lines), stroke=color)


def _render_unsupported(alignment: Alignment, height: int) -> Iterator[Markup]:
    style = LINK_STYLES[UNSUPPORTED]
    for word in alignment.unaligned.words:
        yield render_tooltip_group(
            format_tooltip(Row("", UNSUPPORTED, word.text)),
            render_element(
                "rect", x=_CELL_SIZE * word.id, width=_CELL_SIZE, height=height, fill=style.background
            ),
            style.render_badge(_get_cell_center(word.id), height + 14),
            kind=f"cell {UNSUPPORTED}",
        )


def _render_link(alignment: Alignment, link: WordLink) -> Markup:
    style, parts = LINK_STYLES[link.relation], []
    for word in sorted({link.premise.id, *link.covers}):
        x, y = _get_cell_center(link.hypothesis.id), _get_cell_center(word)
        fill = style.background if style.is_conflict else style.color
        parts.append(render_element("rect", x=x - 10, y=y - 10, width=20, height=20, rx=2, fill=fill))
        if style.is_conflict:
            parts.append(style.render_line(f"M{x - 7:g} {y - 7:g}l14 14m0 -14l-14 14"))
        else:
            parts.append(render_label(style.sign, x, y, _FONT_SIZE, fill=BACKGROUND_COLOR, font_weight="700"))
    return render_tooltip_group(
        format_tooltip(build_link_row(alignment, link)), *parts, kind=f"cell {link.relation}"
    )


def _render_rejected(alignment: Alignment, link: WordLink) -> Markup:
    x, y = _get_cell_center(link.hypothesis.id), _get_cell_center(link.premise.id)
    dot = render_element("circle", cx=x, cy=y, r=3, fill="#98a2b3", stroke="transparent", stroke_width=12)
    return render_tooltip_group(
        f"{format_tooltip(build_link_row(alignment, link))}\nnot chosen", dot, kind="cell loser"
    )

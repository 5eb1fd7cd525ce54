"""Renders an alignment as SVG: the chunk boxes and arcs of both graphs, and the links between them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from markupsafe import Markup

from alignment.rendering.layout import (
    NOTE_SIZE,
    WORD_SIZE,
    ArcLayout,
    BracketLayout,
    GraphLayout,
    WordBox,
    layout_brackets,
)
from alignment.rendering.markup import render_element
from alignment.rendering.style import (
    BACKGROUND_COLOR,
    BADGE_RADIUS,
    BORDER_COLOR,
    HIGHLIGHT_COLOR,
    LINK_STYLES,
    MARGIN,
    MUTED_COLOR,
    TEXT_COLOR,
    LinkStyle,
    ScoredSpans,
    Spans,
    estimate_text_width,
    format_tooltip,
    overlaps_spans,
    render_label,
    render_svg,
    render_tooltip_group,
)
from alignment.rendering.tables import UNSUPPORTED, Row, build_edge_rows, build_link_row, format_edge
from alignment.structures.graph import Chunk
from knowledge.types import Relation

if TYPE_CHECKING:
    from alignment.result import Alignment

_MAX_ROW_WIDTH = 900
_UNUSED_EDGE_STYLE = LinkStyle("", "#98a2b3", BACKGROUND_COLOR)
_BADGE_OFFSET = BADGE_RADIUS + 7
_BRACKET_DEPTH = 8


def render_diagram(
    alignment: Alignment, premise_marks: Spans = (), hypothesis_marks: Spans = (), clauses: ScoredSpans = ()
) -> Markup:
    """Render an alignment as two rows of chunks, or as two columns if it is too wide for a page.

    Args:
        alignment: The alignment to draw.
        premise_marks: `(start, end)` ranges of the premise text to highlight.
        hypothesis_marks: `(start, end)` ranges of the hypothesis text to highlight.
        clauses: `(start, end, probability)` for ranges of the hypothesis text. Each is drawn as a bracket
            along its chunks, labeled with its probability of entailment.

    Returns:
        An `<svg>` element that is valid both as a file and inside an HTML page.
    """
    premise, hypothesis = _layout_graphs(alignment, is_vertical=False)
    if is_vertical := max(premise.length, hypothesis.length) > _MAX_ROW_WIDTH:
        premise, hypothesis = _layout_graphs(alignment, is_vertical=True)
    length = max(premise.length, hypothesis.length)
    for layout, sign in ((premise, -1), (hypothesis, 1)):
        ends = (
            (premise.get_anchor(k.premise), hypothesis.get_anchor(k.hypothesis)) for k in alignment.word_links
        )
        layout.shift_toward(length, [sign * (start - end) for start, end in ends])

    premise_baseline = MARGIN + premise.arc_extent + premise.thickness
    hypothesis_baseline = premise_baseline + (230 if is_vertical else 96)
    premise_panel = _Panel(premise, "Premise", premise_baseline, -1, [*premise_marks])
    hypothesis_panel = _Panel(hypothesis, "Hypothesis", hypothesis_baseline, 1, [*hypothesis_marks])
    premise_word_rows, hypothesis_word_rows = _index_word_rows(alignment)
    hypothesis_edge_rows = build_edge_rows(alignment)
    edge_links = (*alignment.edge_links, *alignment.edge_conflicts)
    premise_edge_rows = {link.premise: hypothesis_edge_rows[link.hypothesis] for link in edge_links}
    brackets = layout_brackets(hypothesis, clauses)
    parts = [
        *map(hypothesis_panel.render_bracket, brackets),
        *premise_panel.render_arcs({arc: premise_edge_rows.get(arc.edge) for arc in premise.arcs}),
        *hypothesis_panel.render_arcs({arc: hypothesis_edge_rows[arc.edge] for arc in hypothesis.arcs}),
        *_render_links(alignment, premise_panel, hypothesis_panel),
        *premise_panel.render_chunks(premise_word_rows),
        *hypothesis_panel.render_chunks(hypothesis_word_rows),
    ]
    extent = hypothesis.get_bracket_distance(max((bracket.level + 1 for bracket in brackets), default=0))
    size = hypothesis_panel.to_point(length + MARGIN, extent + MARGIN)
    statuses = (row.status for row in (*hypothesis_word_rows.values(), *hypothesis_edge_rows.values()))
    name = f"Alignment of {alignment.hypothesis.text} with its premise"
    return render_svg(parts, *size, statuses, name, alignment.hypothesis.language)


def _layout_graphs(alignment: Alignment, is_vertical: bool) -> tuple[GraphLayout, GraphLayout]:
    premise, hypothesis = alignment.premise, alignment.hypothesis
    premise_word_ids = (link.premise.id for link in alignment.word_links)
    hypothesis_word_ids = (*alignment.link_of, *(word.id for word in hypothesis.content_words))
    return (
        GraphLayout(premise, alignment.edges_of(premise), premise_word_ids, is_vertical),
        GraphLayout(hypothesis, alignment.edges_of(hypothesis), hypothesis_word_ids, is_vertical),
    )


def _index_word_rows(alignment: Alignment) -> tuple[dict[int, Row], dict[int, Row]]:
    """Return the rows of both graphs by word ID. Among the links of a premise word, a conflict wins."""
    premise_rows: dict[int, Row] = {}
    hypothesis_rows = {word.id: Row("", UNSUPPORTED, word.text) for word in alignment.unaligned.words}
    for link in sorted(alignment.word_links, key=lambda link: link.relation.conflicts):
        hypothesis_rows[link.hypothesis.id] = row = build_link_row(alignment, link)
        premise_rows |= dict.fromkeys((link.premise.id, *link.covers), row)
    return premise_rows, hypothesis_rows


@dataclass(frozen=True)
class _Panel:
    """A positioned graph. Its boxes meet the links at `baseline`; its arcs extend in `direction`."""

    layout: GraphLayout
    name: str
    baseline: float
    direction: int
    marks: Spans

    def to_point(self, position: float, distance: float) -> tuple[float, float]:
        across = self.baseline + self.direction * distance
        return (across, position + 42) if self.layout.is_vertical else (position + 104, across)

    def format_path(self, template: str, *points: tuple[float, float]) -> str:
        """Return an SVG path in which each `{}` of `template` is a (position, distance) of `points`."""
        return template.format(*("{:.0f} {:.0f}".format(*self.to_point(*point)) for point in points))

    def render_chunks(self, rows: dict[int, Row]) -> Iterator[Markup]:
        x, y = self.to_point(-18 if self.layout.is_vertical else -104 + MARGIN, self.layout.thickness / 2)
        anchor = None if self.layout.is_vertical else "start"
        yield render_label(self.name, x, y, 12, fill=MUTED_COLOR, font_weight="600", text_anchor=anchor)
        for chunk in self.layout.graph.chunks:
            yield self._render_chunk(chunk, rows)

    def render_arcs(self, rows: dict[ArcLayout, Row | None]) -> Iterator[Markup]:
        styles = {arc: LINK_STYLES[row.status] if row else _UNUSED_EDGE_STYLE for arc, row in rows.items()}
        # Arcs to one head overlap in their last segment, so draw conflicts and short arcs last.
        for arc in sorted(rows, key=lambda arc: (styles[arc].is_conflict, -arc.level)):
            row = rows[arc]
            tooltip = format_tooltip(row) if row else format_edge(self.layout.graph, arc.edge)
            yield render_tooltip_group(
                tooltip, *self._render_arc(arc, styles[arc]), kind=f"arc {row.status if row else 'unused'}"
            )

    def render_bracket(self, bracket: BracketLayout) -> Markup:
        layout = self.layout
        style = LINK_STYLES[Relation.EQUAL if bracket.probability >= 0.5 else UNSUPPORTED]
        start, end = bracket.start, bracket.end
        inner = layout.get_bracket_distance(bracket.level)
        outer = inner + _BRACKET_DEPTH
        path = self.format_path("M{}L{}L{}L{}", (start, inner), (start, outer), (end, outer), (end, inner))
        x, y = self.to_point((start + end) / 2, outer + (5 if layout.is_vertical else 10))
        text = f"clause {bracket.probability:.2f}"
        anchor = "start" if layout.is_vertical else None
        return render_tooltip_group(
            f"{bracket.text}\nprobability of entailment: {bracket.probability:.2f}",
            style._replace(dashes=None).render_line(path),
            render_label(text, x, y, NOTE_SIZE, fill=style.color, font_weight="700", text_anchor=anchor),
            kind="clause",
        )

    def _render_arc(self, arc: ArcLayout, style: LinkStyle) -> Iterator[Markup]:
        layout = self.layout
        start = layout.get_arc_target(arc.edge.dependent) + arc.port
        end = layout.get_arc_target(arc.edge.head)
        base, top = layout.thickness, layout.thickness + layout.get_arc_height(arc)
        bend = 7 if end > start else -7
        rise = (start, base), (start, top - 7), (start, top), (start + bend, top)
        fall = (end - bend, top), (end, top), (end, top - 7), (end, base + 6)
        yield style.render_line(self.format_path("M{}L{}Q{} {}L{}Q{} {}L{}", *rise, *fall), width=1.1)
        arrow = self.format_path("M{}L{}L{}Z", (end, base + 1), (end - 4, base + 8), (end + 4, base + 8))
        yield render_element("path", d=arrow, fill=style.color)
        position = (
            (start, base + layout.base_arc_height / 2 - 2)
            if layout.is_vertical
            else ((start + end) / 2, top + 8)
        )
        x, y = self.to_point(*position)
        width = estimate_text_width(arc.edge.role, NOTE_SIZE) + 4
        yield render_element("rect", x=x - width / 2, y=y - 5, width=width, height=10, fill=BACKGROUND_COLOR)
        color = MUTED_COLOR if style is _UNUSED_EDGE_STYLE else style.color
        weight = "700" if style.is_conflict else None
        yield render_label(arc.edge.role, x, y, NOTE_SIZE, fill=color, font_weight=weight)

    def _render_chunk(self, chunk: Chunk, rows: dict[int, Row]) -> Markup:
        layout, content = self.layout, self.layout.contents[chunk.id]
        x, y = self.to_point(layout.get_center(chunk.id), layout.thickness / 2)
        length = layout.lengths[chunk.id]
        width, height = (layout.thickness, length) if layout.is_vertical else (length, layout.thickness)
        is_linked = not rows.keys().isdisjoint(chunk.words)
        parts = [
            render_element(
                "rect",
                x=x - width / 2,
                y=y - height / 2,
                width=width,
                height=height,
                rx=6,
                fill=BACKGROUND_COLOR if is_linked else "#f6f7f9",
                stroke="#8792a3" if is_linked else BORDER_COLOR,
            )
        ]
        left = x - content.width / 2
        parts += [
            self._render_word(word_box, left, y, rows.get(word_box.word.id), is_linked)
            for word_box in content.word_boxes
        ]
        if content.note:
            right = left + content.width
            parts.append(
                render_label(content.note, right, y, NOTE_SIZE, text_anchor="end", font_style="italic")
            )
        tooltip = "\n".join(filter(None, [chunk.text, ", ".join(sorted(chunk.marks))]))
        return render_tooltip_group(tooltip, *parts, kind="chunk")

    def _render_word(
        self, word_box: WordBox, left: float, y: float, row: Row | None, is_linked: bool
    ) -> Markup:
        left += word_box.left
        style, is_marked = row and LINK_STYLES[row.status], overlaps_spans(word_box.word, self.marks)
        parts = []
        if style or is_marked:
            outline_style = (
                style if row and style and (style.is_conflict or row.status == UNSUPPORTED) else None
            )
            parts.append(
                render_element(
                    "rect",
                    x=left + bool(style),
                    y=y - 12,
                    width=word_box.width - 2 * bool(style),
                    height=24,
                    rx=3,
                    fill=style.background if style and not is_marked else HIGHLIGHT_COLOR,
                    stroke=outline_style and outline_style.color,
                    stroke_dasharray=outline_style and outline_style.dashes,
                )
            )
        if is_marked:
            parts.append(
                render_element(
                    "rect", x=left + 1, y=y + 10, width=word_box.width - 2, height=2, class_="marked"
                )
            )
        text_color = None if is_linked and word_box.word.content else TEXT_COLOR if is_marked else MUTED_COLOR
        parts.append(render_label(word_box.text, left + word_box.width / 2, y, WORD_SIZE, fill=text_color))
        return (
            render_tooltip_group(format_tooltip(row), *parts, kind=f"word {row.status}")
            if row
            else Markup().join(parts)
        )


def _render_links(alignment: Alignment, premise_panel: _Panel, hypothesis_panel: _Panel) -> Iterator[Markup]:
    """Yield the links. A badge is next to its hypothesis word, which has at most one link."""
    middle = (premise_panel.baseline - hypothesis_panel.baseline) / 2
    for link in sorted(alignment.word_links, key=lambda link: link.relation.conflicts):
        start = premise_panel.layout.get_anchor(link.premise)
        end = hypothesis_panel.layout.get_anchor(link.hypothesis)
        path = premise_panel.format_path("M{}C{} ", (start, 0), (start, middle + 8))
        path += hypothesis_panel.format_path("{} {}L{}", (end, middle - 8), (end, -_BADGE_OFFSET), (end, 0))
        style = LINK_STYLES[link.relation]
        yield render_tooltip_group(
            format_tooltip(build_link_row(alignment, link)),
            render_element(
                "path", d=path, fill="none", stroke=style.color, stroke_width=10, opacity=0, class_="halo"
            ),
            style.render_line(path),
            style.render_badge(*hypothesis_panel.to_point(end, -_BADGE_OFFSET)),
            kind=f"link {link.relation}",
        )
    style = LINK_STYLES[UNSUPPORTED]
    for word in alignment.unaligned.words:
        end = hypothesis_panel.layout.get_anchor(word)
        yield render_tooltip_group(
            format_tooltip(Row("", UNSUPPORTED, word.text)),
            style.render_line(hypothesis_panel.format_path("M{}L{}", (end, 0), (end, -_BADGE_OFFSET))),
            style.render_badge(*hypothesis_panel.to_point(end, -_BADGE_OFFSET)),
            kind=f"link {UNSUPPORTED}",
        )

"""Self-contained HTML pages, whose Content Security Policy allows only their inline style and script."""

from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from itertools import groupby
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from alignment.rendering import tables
from alignment.rendering.diagram import render_diagram
from alignment.rendering.markup import render_element
from alignment.rendering.matrix import render_matrix
from alignment.rendering.style import LINK_STYLES, Spans
from knowledge.utils.terminal_text import make_printable


class PageRenderer:
    """Renders the Jinja templates in the `templates` directories of `packages` and of this package."""

    def __init__(self, *packages: str) -> None:
        self._loader = ChoiceLoader([PackageLoader(name) for name in (*packages, "alignment.rendering")])
        self.environment = Environment(
            loader=self._loader,
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            finalize=lambda value: make_printable(value) if type(value) is str else value,
        )
        self.environment.globals.update(
            diagram=render_diagram,
            matrix=render_matrix,
            marked=render_marked_text,
            tables=tables,
            link_styles=LINK_STYLES,
        )

    def render_page(
        self,
        template: str,
        /,
        *,
        title: str,
        language: str = "en",
        styles: Sequence[str] = (),
        scripts: Sequence[str] = (),
        **values: Any,
    ) -> str:
        """Return `template` as a complete page, with the template files `styles` and `scripts` inlined.

        The policy blocks `style` and `on...` attributes, so templates must use classes and event listeners.
        """
        style, script = self._concatenate_sources(["page.css", *styles]), self._concatenate_sources(scripts)
        policy = (
            f"default-src 'none'; base-uri 'none'; form-action 'none'; style-src {_compute_csp_hash(style)}"
        )
        return self.environment.get_template("shell.html").render(
            title=title,
            language=language,
            policy=f"{policy}; script-src {_compute_csp_hash(script)}" if script else policy,
            style=style,
            script=script,
            body=self._render_template(template, language=language, **values),
        )

    def render_fragment(self, template: str, /, *, styles: Sequence[str] = (), **values: Any) -> str:
        """Return `template` as an HTML fragment for a notebook. Its CSS is scoped to the fragment."""
        style = render_element("style", self._concatenate_sources(["page.css", *styles]))
        return str(render_element("div", style, self._render_template(template, **values), class_="awase"))

    def _render_template(self, template: str, /, **values: Any) -> Markup:
        return Markup(self.environment.get_template(template).render(values))

    def _concatenate_sources(self, names: Sequence[str]) -> Markup:
        return Markup("\n".join(self._loader.get_source(self.environment, name)[0] for name in names))


def render_marked_text(text: str, spans: Spans) -> Markup:
    """Return `text` with `<mark>` around the `(start, end)` ranges in `spans`, which may overlap."""
    marked_offsets = {offset for start, end in spans for offset in range(start, end)}
    runs = groupby(range(len(text)), marked_offsets.__contains__)
    pieces = ((is_marked, make_printable("".join(text[offset] for offset in run))) for is_marked, run in runs)
    return Markup().join(render_element("mark", piece) if is_marked else piece for is_marked, piece in pieces)


def _compute_csp_hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


PAGES = PageRenderer()

"""Builds XML elements with all text escaped."""

from markupsafe import Markup, escape

from knowledge.utils.terminal_text import make_printable


def render_element(name: str, *children: str, **attributes: str | float | None) -> Markup:
    """Return an element. Children that are not `Markup` are escaped, and None attributes are omitted.

    The attribute `stroke_width` is written as `stroke-width`, and `class_` as `class`.
    """
    attribute_text = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_format_value(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    content = "".join(child if isinstance(child, Markup) else _format_value(child) for child in children)
    return Markup(f"<{name}{attribute_text}>{content}</{name}>" if content else f"<{name}{attribute_text}/>")


def _format_value(value: str | float) -> str:
    return escape(make_printable(value)) if isinstance(value, str) else f"{round(value, 1):g}"

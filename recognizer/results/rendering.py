"""The template renderer for verdicts and verifications."""

from alignment.rendering.pages import PageRenderer
from recognizer.labels import get_label_meanings


def create_renderer(*packages: str) -> PageRenderer:
    """Return a renderer for the templates of `packages` and of `recognizer.results`."""
    renderer = PageRenderer(*packages, "recognizer.results")
    renderer.environment.globals.update(meanings=get_label_meanings)
    return renderer


PAGES = create_renderer()

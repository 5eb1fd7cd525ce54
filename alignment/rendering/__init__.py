"""Renders an alignment as terminal tables, an SVG diagram, an SVG link matrix and an HTML page."""

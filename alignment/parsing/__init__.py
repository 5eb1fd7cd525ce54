"""Parses text into chunk graphs. No spaCy object leaves this package."""

from alignment.parsing.parser import Parser, get_parser

__all__ = ["Parser", "get_parser"]

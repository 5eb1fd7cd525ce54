"""Lexical knowledge: how words relate, from the bundled store and users' dictionaries."""

from knowledge.dictionaries.dictionary import Dictionary
from knowledge.lexicon.lexicon import Lexicon
from knowledge.lexicon.sources import SOURCES
from knowledge.types import Fact, Kind, Polarity, Term

__all__ = ["SOURCES", "Dictionary", "Fact", "Kind", "Lexicon", "Polarity", "Term"]

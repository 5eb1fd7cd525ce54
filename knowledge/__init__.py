"""Lexical and quantitative knowledge: the semantic relation between two expressions."""

from knowledge.errors import AwaseError, InputError
from knowledge.lexicon import SOURCES, Dictionary, Fact, Kind, Lexicon, Polarity, Term
from knowledge.types import Relation

__all__ = [
    "SOURCES",
    "AwaseError",
    "Dictionary",
    "Fact",
    "InputError",
    "Kind",
    "Lexicon",
    "Polarity",
    "Relation",
    "Term",
]

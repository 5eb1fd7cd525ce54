"""Parses texts into chunk graphs, and aligns two graphs by integer linear programming."""

from alignment.aligner import Aligner, align, parse_pair
from alignment.candidates.translation import translate_word
from alignment.deadline import check_deadline, set_deadline
from alignment.parsing import get_parser
from alignment.result import Alignment
from alignment.structures.graph import Chunk, Edge, Entity, Graph, Word
from alignment.structures.linguistic_labels import Mark, Role
from alignment.structures.links import ChunkLink, EdgeLink, WordLink
from alignment.text.language_detection import detect_language

__all__ = [
    "Aligner",
    "Alignment",
    "Chunk",
    "ChunkLink",
    "Edge",
    "EdgeLink",
    "Entity",
    "Graph",
    "Mark",
    "Role",
    "Word",
    "WordLink",
    "align",
    "check_deadline",
    "detect_language",
    "get_parser",
    "parse_pair",
    "set_deadline",
    "translate_word",
]

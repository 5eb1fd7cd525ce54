"""Source files (PDF, Word, Excel, HTML, Markdown, text and JSON) as text that `verify` can read."""

from recognizer.documents.reading import SUPPORTED_SUFFIXES, read_documents
from recognizer.documents.source_document import SourceDocument

__all__ = ["SUPPORTED_SUFFIXES", "SourceDocument", "read_documents"]

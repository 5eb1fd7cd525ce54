"""The entry point from the caller's string to normalized sentences with offsets into it."""

import re

from alignment.text.blocks import Block
from alignment.text.document import build_sentences
from alignment.text.language_detection import detect_document_language
from alignment.text.lines import has_line_structure
from alignment.text.markdown import read_document
from alignment.text.normalization import EMOJI, GRADE_SIGN, normalize_characters
from alignment.text.segment import BlockKind, Segment, create_segment
from knowledge.errors import InputError, LimitError

__all__ = ["MAX_TEXT_LENGTH", "BlockKind", "Segment", "split_sentences"]

MAX_TEXT_LENGTH = 1_000_000

_SURROGATE = re.compile("[\ud800-\udfff]")
_MARKUP = re.compile(rf"[\n-\r\x85\u2028\u2029<*_`~|｜\[\\{EMOJI}]|^\s*[-+#>{{]|^\s*\d+[.)]\s|{GRADE_SIGN}")


def split_sentences(
    text: str, name: str = "text", *, may_be_empty: bool = False, language: str | None = None
) -> list[Segment]:
    """Split plain text, Markdown, HTML or JSON into normalized sentences.

    Args:
        text: The document.
        name: The name of `text` in error messages.
        may_be_empty: Whether to return an empty list for a text without sentences, instead of raising.
        language: The language of the sentences generated from tables and key-value pairs. By default it is
            detected from `text`.

    Returns:
        The sentences in document order, with offsets into `text`.

    Raises:
        InputError: `text` is not a string, contains a lone surrogate, or has no sentence.
        LimitError: `text` has more than `MAX_TEXT_LENGTH` characters.
    """
    if not isinstance(text, str):
        raise InputError(f"the {name} must be a string, not {type(text).__name__}")
    if len(text) > MAX_TEXT_LENGTH:
        raise LimitError(f"the {name} has {len(text):,} characters; the limit is {MAX_TEXT_LENGTH:,}")
    if surrogate := _SURROGATE.search(text):
        raise InputError(f"the {name} is not valid Unicode: a lone surrogate at offset {surrogate.start()}")
    source = create_segment(text)
    if not _MARKUP.search(text) and not has_line_structure(
        (line := normalize_characters(source).strip()).text
    ):
        sentences = build_sentences([Block(BlockKind.PARAGRAPH, line)], language)
    else:
        language = language or detect_document_language(text)
        sentences = build_sentences(read_document(source, language), language)
    if not sentences and not may_be_empty:
        raise InputError(f"the {name} is empty")
    return sentences

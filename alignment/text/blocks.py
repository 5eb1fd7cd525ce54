"""The elements that the format readers produce, and that `document` converts to sentences."""

from dataclasses import dataclass

from alignment.text.segment import BlockKind, Segment

MAX_LABEL_WIDTH = 160
"""The widest header or key that is repeated in generated sentences."""


@dataclass(slots=True)
class Block:
    """A heading, line, list item, table cell or JSON value.

    Attributes:
        content: Text with normalized characters and no markup, except citation marks and backticks.
        paragraph: The source offset of the enclosing paragraph, table or JSON document.
        level: The level of a heading. An empty heading only closes the sections of its level.
        depth: The number of enclosing list items, including the block itself.
        marker: The style of the list marker, such as `"-"` or `"(1)"`, if the block starts a list item.
        continues: Whether the block has the same `Segment.block` as the preceding block.
        subject: The row header or object name that `attribute` belongs to.
        attribute: The column header or key whose value is `content`.
        span: The source range of a table cell or key-value pair.
        context: Labels that apply to this block only.
        passage: The number of the retrieved passage that starts at this block.
        is_literal: Whether `content` is a name or value even if it looks like a sentence.
    """

    kind: BlockKind
    content: Segment
    paragraph: int = -1
    level: int = 0
    depth: int = 0
    marker: str = ""
    continues: bool = False
    subject: Segment | None = None
    attribute: Segment | None = None
    span: tuple[int, int] | None = None
    context: tuple[Segment, ...] = ()
    passage: str = ""
    is_literal: bool = False

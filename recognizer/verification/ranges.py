"""The range of the caller's text that a claim or a skipped sentence stands for."""

from alignment.text.segment import Segment

type Range = tuple[int, int]

_PAIRED_MARKUP = (("**", "**"), ("__", "__"), ("~~", "~~"), ("`", "`"), ("[", "]"))


def widen_range(text: str, span: Range) -> Range:
    """Return `span`, extended so that it does not contain half of an emphasis or a link of `text`."""
    start, end = span
    for opening, closing in _PAIRED_MARKUP:
        inside = text[start:end]
        closing_count = inside.count(closing)
        if closing_count % 2 if opening == closing else closing_count > inside.count(opening):
            if text.endswith(opening, 0, start):
                start -= len(opening)
            elif text.startswith(closing, end):
                end += len(closing)
    return start, end


def clip_range(clause: Segment, sentence_span: Range) -> Range:
    """Return the range of `clause`, without any part that is outside `sentence_span`."""
    return max(clause.starts[0], sentence_span[0]), min(max(clause.ends), sentence_span[1])

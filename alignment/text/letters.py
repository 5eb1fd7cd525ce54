"""The sender and the addressee of a letter, which its body calls "we" and "you"."""

import re

from alignment.text.segment import BlockKind, Segment, concatenate_segments
from alignment.text.wording import get_pattern, get_wording

_ADDRESSEE, _SIGNATURE, _SENDER, _RECIPIENT, _CLOSING = (
    re.compile(get_pattern(name)) for name in ("addressee", "signature", "sender", "recipient", "closing")
)
_MAX_HEAD_SENTENCES = 6


def resolve_parties(sentences: list[Segment], language: str | None) -> list[Segment]:
    """Return the sentences with a letter's sender named in its body, and its addressee marked as such.

    A text is a letter if it has an addressee or a closing formula, and one organization's name as a line.
    """
    if language is None:
        return sentences
    addressees = {x.span: x for x in sentences[:_MAX_HEAD_SENTENCES] if _ADDRESSEE.fullmatch(x.text)}
    signatures = {x.text: x for x in sentences if x.span not in addressees and _SIGNATURE.fullmatch(x.text)}
    if len(signatures) != 1 or not (addressees or any(_CLOSING.fullmatch(x.text) for x in sentences)):
        return sentences
    (name,), wording = signatures, get_wording(language)

    def resolve_sentence(sentence: Segment) -> Segment:
        context = tuple(outer for outer in sentence.context if outer.span not in addressees)
        if sentence.span in addressees:
            content = concatenate_segments([wording["addressee_label"], sentence])
            sentence = sentence._replace(kind=BlockKind.ADDRESSEE)
        else:
            content = sentence.substitute(_SENDER, lambda word: wording["sender"].format(word[0], name))
            context += tuple(addressees.values()) if _RECIPIENT.search(sentence.text) else ()
        return sentence._replace(text=content.text, starts=content.starts, ends=content.ends, context=context)

    return list(map(resolve_sentence, sentences))

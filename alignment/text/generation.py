"""Sentences generated from table cells, key-value pairs and tasks."""

import re

from alignment.text.normalization import normalize_spaces
from alignment.text.segment import BlockKind, Segment, concatenate_segments
from alignment.text.wording import get_pattern, get_wording

_PLACEHOLDER = re.compile(r"(\{\w+\}|\[[^\]]+\])")
# A capitalized common word, but not an acronym or the start of a title-case name.
_SENTENCE_CASE = re.compile(rf"^(?!{get_pattern('proper_noun')}\b)[A-Z](?=[a-z]+\b(?! [A-Z]))")


def generate_statement(
    subject: Segment | None, attribute: Segment, value: Segment, language: str | None
) -> Segment:
    """Return a sentence in `language` which states that the `attribute` of `subject` is `value`."""
    rule, match = next(
        (rule, match)
        for rule in get_wording(language)["sentences"]
        if re.fullmatch(rule.get("value", ".*"), value.text, re.IGNORECASE)
        and (match := re.search(rule.get("attribute", ""), attribute.text, re.IGNORECASE))
    )
    if "key" in match.groupdict():
        attribute = attribute.cut(*match.span("key"))
    template = rule["with_subject" if subject else "without_subject"]
    if language == "en" and not template.startswith("{attribute}"):
        attribute = attribute.substitute(_SENTENCE_CASE, lambda initial: initial[0].lower())
    return _fill_template(template, subject=subject, attribute=attribute, value=value)


def generate_task_state(task: Segment, kind: BlockKind, language: str | None) -> Segment:
    """Return a sentence in `language` which states whether `task`, of `kind`, is open or done."""
    template = get_wording(language)["open_task" if kind is BlockKind.OPEN_TASK else "done_task"]
    return _fill_template(template, value=task)._replace(source_span=task.span, value=task)


def _fill_template(template: str, *, value: Segment, **fields: Segment | None) -> Segment:
    parts: list[Segment | str] = []
    if value.text.endswith(("。", ".", "!", "?")) and template.endswith(("{value}。", "{value}.")):
        template = template[:-1]
    elif len(value.text) > 1:
        value = value.cut(0, len(value.text.removesuffix("。")))
    for part in _PLACEHOLDER.split(template):
        if part.startswith("["):
            parts.append(value.replace_spelling(part[1:-1]))
        else:
            parts.append((fields.get(part[1:-1]) or value) if part.startswith("{") else part)
    return normalize_spaces(concatenate_segments(parts))

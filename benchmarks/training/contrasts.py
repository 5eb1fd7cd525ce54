"""Reading contrast files: sources with claims whose slots hold true and false wordings.

A line `===` starts a source, and a line `---` its claims, one on each line. In the slot `{a|c:b|n:c|e:d}`,
`a` is true; `c:` marks a contradiction, `n:` an unsupported wording and `e:` another true one.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from recognizer.datasets import Example
from recognizer.labels import CONTRADICTION, ENTAILMENT, NEUTRAL

_SLOT = re.compile(r"\{([^{}]*)\}")
_LABELS = {"e:": ENTAILMENT, "c:": CONTRADICTION, "n:": NEUTRAL}


def read_contrasts(paths: Iterable[Path]) -> list[Example]:
    """Return each line's true claim, and one more claim for each other wording of a slot."""
    examples = []
    for path in sorted(paths):
        for document in re.split(r"(?m)^===\n", path.read_text("utf-8"))[1:]:
            source, _, lines = document.rpartition("\n---\n")
            claims = {claim: label for line in lines.splitlines() for claim, label in _expand_line(line)}
            examples += [
                Example(path.stem, source, *item, group=source) for item in claims.items() if item[0]
            ]
    return examples


def _expand_line(line: str) -> Iterator[tuple[str, str]]:
    def fill_slots(text: str) -> str:
        return _SLOT.sub(lambda slot: slot[1].partition("|")[0], text)

    yield fill_slots(line), ENTAILMENT
    for slot in _SLOT.finditer(line):
        for wording in slot[1].split("|")[1:]:
            claim = fill_slots(line[: slot.start()]) + wording[2:] + fill_slots(line[slot.end() :])
            yield claim, _LABELS[wording[:2]]

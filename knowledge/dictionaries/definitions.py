"""HowNet-style definitions, such as {human|人:HostOf={Occupation|职位},{doctor|医治:agent={~}}}."""

import re
from collections.abc import Hashable, Set

MIN_SYNONYM_DICE = 0.88
# Each subtree copies the text of its descendants, so memory grows with the depth.
_MAX_DEPTH = 50


def extract_subtrees(definition: str) -> frozenset[str]:
    """Return all nodes and subtrees of `definition`. Raises ValueError if its braces are unbalanced."""
    text = re.sub(r"\s+", "", definition)
    subtrees = set(re.findall(r"\{([^{}:,]+)", text))
    open_braces = []
    for index, character in enumerate(text):
        if character == "{":
            open_braces.append(index)
            if len(open_braces) > _MAX_DEPTH:
                raise ValueError(f"a definition is nested more than {_MAX_DEPTH} deep")
        elif character == "}":
            if not open_braces:
                raise ValueError("a definition closes a brace that it did not open")
            subtrees.add(text[open_braces.pop() + 1 : index])
    if open_braces or not subtrees:
        raise ValueError("a definition must be a tree in balanced braces")
    return frozenset(subtrees)


def compute_dice(first: Set[Hashable], second: Set[Hashable]) -> float:
    """Return Dice's coefficient of two sets, or 0 if both are empty."""
    return 2 * len(first & second) / (len(first) + len(second) or 1)

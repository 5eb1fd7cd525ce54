"""Operations on the dependency tree of a token list. They run per sentence, so they avoid networkx."""

from collections.abc import Collection, Sequence

from alignment.parsing.adapter import Phrase, Token
from knowledge.quantities import find_quantities

_MAX_EXPRESSION_TOKENS = 4


def merge_tokens(tokens: list[Token], spans: Sequence[tuple[int, int, Token]]) -> list[Token]:
    """Replace each `tokens[start:stop]` by one token, preserving the tree. `spans` must be disjoint."""
    if not spans:
        return tokens
    replacements = {start: (stop, token) for start, stop, token in spans}
    merged: list[Token] = []
    new_index: list[int] = []
    while (start := len(new_index)) < len(tokens):
        stop, token = replacements.get(start, (start + 1, tokens[start]))
        root = [t for t in tokens[start:stop] if not start <= t.head < stop][-1]
        token.head, token.dep = root.head, root.dep
        new_index += [len(merged)] * (stop - start)
        merged.append(token)
    for token in merged:
        if token.head >= 0:
            token.head = new_index[token.head]
    return merged


def merge_quantities(text: str, tokens: list[Token], language: str) -> list[Token]:
    """Merge each number, amount and date into one token with a `quantity`."""
    starts = {token.start: index for index, token in enumerate(tokens)}
    ends = {token.end: index + 1 for index, token in enumerate(tokens)}
    spans = []
    for start, end, quantity in find_quantities(text, language, starts.keys() | ends.keys()):
        if start in starts and end in ends:
            form = text[start:end]
            token = Token(form, start, end, form, form, "NUM", pos="NUM", content=True, quantity=quantity)
            spans.append((starts[start], ends[end], token))
    return merge_tokens(tokens, spans)


def merge_expressions(
    text: str, tokens: list[Token], expressions: Collection[str], separator: str
) -> list[Token]:
    """Merge each token sequence that is in `expressions` into one token, longest match first."""
    forms = [token.form.lower() for token in tokens]
    spans = []
    start = 0
    while start < len(tokens):
        stops = range(min(start + _MAX_EXPRESSION_TOKENS, len(tokens)), start + 1, -1)
        stop = next((stop for stop in stops if separator.join(forms[start:stop]) in expressions), start + 1)
        if stop > start + 1:
            first, last, key = tokens[start], tokens[stop - 1], separator.join(forms[start:stop])
            token = Token(text[first.start : last.end], first.start, last.end, key, key, last.tag, pos="ADP")
            spans.append((start, stop, token))
        start = stop
    return break_cycles(merge_tokens(tokens, spans))


def break_cycles(tokens: list[Token]) -> list[Token]:
    """Remove the cycles that result from merging tokens of different subtrees."""
    reached_from = [-1] * len(tokens)
    for start in range(len(tokens)):
        index = start
        while index >= 0 and reached_from[index] < 0:
            reached_from[index], index = start, tokens[index].head
        if index >= 0 and reached_from[index] == start:
            tokens[index].head = -1
    return tokens


def attach_phrases(tokens: Sequence[Token], phrases: Sequence[Phrase]) -> None:
    """Set the parent of each phrase from the head of its shallowest token."""
    phrase_indexes = [index for index, phrase in enumerate(phrases) for _ in range(phrase.start, phrase.stop)]
    depths = _compute_depths(tokens)
    for index, phrase in enumerate(phrases):
        words = [t for t in range(phrase.start, phrase.stop) if tokens[t].pos != "PUNCT"]
        root = min(reversed(words or [phrase.head]), key=depths.__getitem__)
        head = tokens[root].head
        parent = phrase_indexes[head] if head >= 0 else index
        phrase.parent = None if parent == index else parent
    for index, phrase in enumerate(phrases):
        visited_phrases, ancestor = {index}, phrase.parent
        while ancestor is not None and ancestor not in visited_phrases:
            visited_phrases.add(ancestor)
            ancestor = phrases[ancestor].parent
        if ancestor == index:
            phrase.parent = None


def _compute_depths(tokens: Sequence[Token]) -> list[int]:
    depths = [-1] * len(tokens)
    for index in range(len(tokens)):
        path = []
        while index >= 0 and depths[index] < 0:
            depths[index] = 0
            path.append(index)
            index = tokens[index].head
        base = depths[index] if index >= 0 else 0
        for height, visited in enumerate(reversed(path), 1):
            depths[visited] = base + height
    return depths

"""Keeping a claim's evidence inside the table row, JSON object or section that the claim names."""

from itertools import permutations

from recognizer.evidence.retrieval import ClaimQuery
from recognizer.evidence.source_index import SourceIndex, list_bigrams, tokenize_text

_MIN_PARALLEL_RATIO = 0.7
_MAX_SECTION_DISTANCE = 20
_MAX_COMPARED_CELLS = 20


def bind_to_named_scope(query: ClaimQuery, selected: set[int]) -> set[int]:
    """Replace evidence from a scope that the claim does not name by its counterpart in one that it names."""
    source, result = query.source, set(selected)
    names = {index: _list_scope_terms(source, index) for index in sorted(selected)}
    claim_terms = _list_terms(" ".join(word.form for word in query.words))
    for named, other in permutations(names, 2):
        if (
            source.passages[named] == source.passages[other]
            and claim_terms & (names[named] - names[other])
            and claim_terms.isdisjoint(names[other] - names[named] or claim_terms)
            and (counterpart := _find_counterpart(source, other, named)) is not None
            # If the counterpart is selected already, the two rows are attributes of one thing.
            and counterpart not in selected
        ):
            result -= {other, *source.contexts[other]}.difference(source.contexts[named])
            result.add(counterpart)
    return result


def _is_in_row(source: SourceIndex, index: int) -> bool:
    return bool(source.is_cell[index]) and len(source.get_block(index)) > 1


def _list_scope_terms(source: SourceIndex, index: int) -> set[str]:
    """Return the terms that name a sentence's scope: those of all cells of its row, or of its heading."""
    if _is_in_row(source, index):
        cells = (source.sentences[i] for i in source.get_block(index)[:_MAX_COMPARED_CELLS])
        return set.intersection(*(_list_terms(cell.text) for cell in cells))
    return {term for outer in source.sentences[index].context[-1:] for term in _list_terms(outer.text)}


def _find_counterpart(source: SourceIndex, index: int, neighbor: int) -> int | None:
    """Return the sentence in the scope of `neighbor` that states the same attribute as sentence `index`."""
    contexts = source.contexts
    if _is_in_row(source, index):
        row, other_row = source.get_block(index), source.get_block(neighbor)
        is_parallel = len(row) == len(other_row) and contexts[index] == contexts[neighbor]
        return other_row[row.index(index)] if is_parallel and _is_in_row(source, neighbor) else None
    if not contexts[neighbor] or contexts[index][:-1] != contexts[neighbor][:-1]:
        return None
    words = _list_words(source, index)
    window = range(max(neighbor - _MAX_SECTION_DISTANCE, 0), neighbor + _MAX_SECTION_DISTANCE)
    for other in window:
        if contexts[other : other + 1] == [contexts[neighbor]]:
            other_words = _list_words(source, other)
            if len(words & other_words) > _MIN_PARALLEL_RATIO * len(words | other_words):
                return other
    return None


def _list_terms(text: str) -> set[str]:
    """Return the bigrams of `text`, and its tokens other than single kana."""
    tokens = tokenize_text(text)
    return {*list_bigrams(tokens), *(token for token in tokens if not "ぁ" <= token <= "ヿ")}


def _list_words(source: SourceIndex, index: int) -> set[str]:
    return {token for token in tokenize_text(source.sentences[index].text) if not token[0].isdigit()}

"""Selecting the table cells, JSON values and amounts that belong to a claim's evidence."""

import numpy as np

from recognizer.evidence.retrieval import MIN_GAIN, MIN_WORD_MATCH, ClaimQuery
from recognizer.evidence.source_index import SourceIndex, tokenize_text

_MAX_PARALLEL_VALUES = 12
_MAX_OPERAND_SENTENCES = 8
_MAX_OPERAND_DISTANCE = 4
_MAX_ENTRY_TOKENS = 16


def is_about_group(query: ClaimQuery, members: range) -> bool:
    """Return whether the claim ranges over the values of a nested object, such as the hours of each day.

    It does if it has a word that all of their keys share, and names no key, or two keys of a numeric series.
    """
    cells = query.source.sentences[members.start : members.stop]
    if not 1 < len(cells) <= _MAX_PARALLEL_VALUES or not all(cell.value for cell in cells):
        return False
    is_matched = query.matches[:, members] >= MIN_WORD_MATCH
    counts = np.where(query.is_value, 0, is_matched.sum(axis=1))
    owners = {cell.label.text for cell in cells if cell.label}
    owner_terms = set(tokenize_text(*owners)) if len(owners) == 1 else set()
    shared = (query.words[i] for i in np.flatnonzero(counts == len(cells)))
    named_count = is_matched[counts == 1].any(axis=0).sum()
    is_series = all(cell.value and cell.value.text[0].isdigit() for cell in cells)
    is_shared = any(owner_terms.isdisjoint(tokenize_text(word.form)) for word in shared)
    return is_shared and (not named_count or (named_count > 1 and is_series))


def select_parallel_values(query: ClaimQuery, selected: set[int]) -> set[int]:
    """Return the cells and key-value lines that a total, an extreme or an "only" may range over.

    These are the ones that share a word with the claim and with a selected cell. A word that too many
    cells have, such as the name of a record, does not identify them.
    """
    source = query.source
    cells = [index for index in selected if source.sentences[index].value is not None]
    if not cells:
        return set()
    shared_weights = query.weights * query.matches[:, cells].max(axis=1)
    is_selective = (query.matches[:, source.is_cell] >= MIN_WORD_MATCH).sum(axis=1) <= _MAX_PARALLEL_VALUES
    scores = (shared_weights * is_selective) @ query.matches * source.is_cell
    ranked = np.argsort(source.compute_proximity(cells[0]) * -1e-3 - scores, kind="stable")
    # A row holds unlike values, such as a price and a capacity.
    dimensions = {source.get_block(index): source.list_dimensions(index) for index in cells}
    return {
        index
        for index in map(int, ranked[:_MAX_PARALLEL_VALUES])
        if scores[index] >= MIN_GAIN
        and dimensions.get(source.get_block(index)) in (None, source.list_dimensions(index))
    }


def select_operands(query: ClaimQuery, anchor: int) -> set[int]:
    """Return the other sentences of a short paragraph that state the same kind of amount as `anchor`."""
    block, dimensions = query.source.get_block(anchor), query.source.list_dimensions(anchor)
    return {
        index
        for index in (block if dimensions and len(block) <= _MAX_OPERAND_SENTENCES else ())
        if query.scores[index] >= MIN_GAIN and query.source.list_dimensions(index) == dimensions
    }


def select_listed_operands(source: SourceIndex, anchor: int) -> set[int]:
    """Return the nearby short entries, under the same heading, with the same kind of amount as `anchor`."""
    passage, dimensions = source.passages[anchor], source.list_dimensions(anchor)
    column = anchor - source.get_block(anchor).start
    start, stop = anchor - _MAX_OPERAND_DISTANCE, anchor + _MAX_OPERAND_DISTANCE + 1
    return {
        index
        for index in range(max(start, passage.start), min(stop, passage.stop) if dimensions else 0)
        if source.contexts[index] == source.contexts[anchor]
        and source.token_counts[index] <= _MAX_ENTRY_TOKENS
        and (not source.is_cell[anchor] or index - source.get_block(index).start == column)
        and source.list_dimensions(index) == dimensions
    }

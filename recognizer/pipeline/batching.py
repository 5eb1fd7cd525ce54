"""Applying a stage to a batch in which a failed item is replaced by its error."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from knowledge.errors import AwaseError


def call_capturing_error[Result](function: Callable[..., Result], *arguments: Any) -> Result | AwaseError:
    """Return `function(*arguments)`, or the `AwaseError` that it raises."""
    try:
        return function(*arguments)
    except AwaseError as error:
        return error


def map_valid(function: Callable[..., Iterable[Any]], *columns: Sequence[Any]) -> list[Any]:
    """Call a batch function on the items whose last column is not an error, and keep the errors in place."""
    results = list(columns[-1])
    if indices := [index for index, item in enumerate(results) if not isinstance(item, AwaseError)]:
        outputs = function(*([column[index] for index in indices] for column in columns))
        for index, output in zip(indices, outputs, strict=True):
            results[index] = output
    return results


def unwrap_result[Result](result: Result | AwaseError) -> Result:
    """Return `result`, or raise it if it is an error."""
    if isinstance(result, AwaseError):
        raise result
    return result

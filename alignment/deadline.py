"""A cooperative deadline for the current thread or asyncio task."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf, isnan
from time import monotonic

from knowledge.errors import DeadlineError, InputError

# The expiry time on the monotonic clock, and the timeout in seconds that it was computed from.
_deadline: ContextVar[tuple[float, float]] = ContextVar("deadline", default=(inf, inf))


@contextmanager
def set_deadline(seconds: float | None) -> Iterator[None]:
    """Make parsing and alignment inside the `with` block raise `DeadlineError` after `seconds`.

    The deadline is stored in a context variable, so it does not affect other threads or worker processes.
    A nested block cannot extend the deadline of an enclosing block.

    Args:
        seconds: Wall-clock timeout, measured from the start of the block. None adds no deadline.

    Raises:
        InputError: If `seconds` is NaN.
    """
    timeout = inf if seconds is None else seconds
    if isnan(timeout):
        raise InputError("seconds must be a number or None, got nan", parameter="seconds")
    token = _deadline.set(min(_deadline.get(), (monotonic() + timeout, timeout)))
    try:
        yield
    finally:
        _deadline.reset(token)


def get_remaining_seconds() -> float:
    """Return the seconds until the current deadline: 0 if it has expired, infinity if none is set."""
    return max(_deadline.get()[0] - monotonic(), 0.0)


def check_deadline() -> None:
    """Raise `DeadlineError` if the current deadline has expired."""
    if not get_remaining_seconds():
        raise create_deadline_error()


def create_deadline_error() -> DeadlineError:
    """Return the error for the expiry of the current deadline."""
    return DeadlineError(f"the deadline of {_deadline.get()[1]:g} seconds was exceeded")

"""Copies of a recognizer with other parameters, or without its model."""

from copy import copy
from typing import Any

from recognizer.estimator import Recognizer


def create_variant(
    recognizer: Recognizer, *, options: dict[str, Any] | None = None, **params: Any
) -> Recognizer:
    """Return a copy that shares the recognizer's model, with `options` merged into its own."""
    variant: Recognizer = copy(recognizer)
    variant.set_params(options={**(recognizer.options or {}), **(options or {})}, **params)
    return variant


def create_untrained(recognizer: Recognizer) -> Recognizer:
    """Return a recognizer with the same parameters. Unlike `sklearn.clone`, it shares the dictionaries."""
    return type(recognizer)(**recognizer.get_params(deep=False))

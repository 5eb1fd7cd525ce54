"""Typed options. Users and model files give a mapping by name; a component reads validated attributes."""

import math
import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, overload

from knowledge.errors import InputError
from recognizer.components.attachments import Attachment

if TYPE_CHECKING:
    from recognizer.components.base import Component


@dataclass(frozen=True)
class Option[Value]:
    """The name and type of an option. As a class attribute of a component, it gives each instance's value."""

    name: str

    def get_value(self, options: Mapping[str, Any]) -> Value:
        """Return the value of this option in `options`. Raises `InputError` if it is invalid."""
        return self._convert_value(options[self.name])

    @overload
    def __get__(self, component: None, owner: type) -> Self: ...
    @overload
    def __get__(self, component: Component, owner: type) -> Value: ...
    def __get__(self, component: Component | None, owner: type) -> Self | Value:
        return self if component is None else self.get_value(component.options)

    def _convert_value(self, value: object) -> Value:
        raise NotImplementedError

    def _create_error(self, requirement: str, value: object) -> InputError:
        return InputError(f"the option {self.name} must {requirement}, not {value!r}")


@dataclass(frozen=True)
class NumberOption(Option[float]):
    """A finite number from `minimum` to `maximum`."""

    minimum: float = 0
    maximum: float = math.inf

    def _convert_value(self, value: object) -> float:
        minimum, maximum = self.minimum, self.maximum
        if not isinstance(value, Real) or not minimum <= float(value) <= maximum or math.isinf(value):
            bounds = f"of at least {minimum}" if math.isinf(maximum) else f"from {minimum} to {maximum}"
            raise self._create_error(f"be a number {bounds}", value)
        return float(value)


@dataclass(frozen=True)
class ChoiceOption(Option[str]):
    """One of the strings `choices`."""

    choices: Collection[str]

    def _convert_value(self, value: object) -> str:
        if not isinstance(value, str) or value not in self.choices:
            raise self._create_error(f"be one of {', '.join(self.choices)}", value)
        return value


class TextOption(Option[str]):
    """A string or a path. None reads as the empty string."""

    def _convert_value(self, value: object) -> str:
        if value is not None and not isinstance(value, str | os.PathLike):
            raise self._create_error("be a string or a path", value)
        return str(os.fspath(value or ""))


class FlagOption(Option[bool]):
    """True or false."""

    def _convert_value(self, value: object) -> bool:
        if value not in (True, False):
            raise self._create_error("be true or false", value)
        return bool(value)


class NumberListOption(Option[list[float]]):
    """One positive number, or a list of them to tune over."""

    def _convert_value(self, value: object) -> list[float]:
        items = _convert_to_list(value)
        numbers = [float(item) for item in items if isinstance(item, Real) and 0 < float(item) < math.inf]
        if not items or len(numbers) < len(items):
            raise self._create_error("be one or more positive numbers", value)
        return numbers


class PathListOption(Option[tuple[Path, ...]]):
    """None, one path or a list of paths."""

    def _convert_value(self, value: object) -> tuple[Path, ...]:
        items = [] if value is None else _convert_to_list(value)
        paths = tuple(Path(item) for item in items if isinstance(item, str | os.PathLike))
        if len(paths) < len(items):
            raise self._create_error("name files", value)
        return paths


class AttachmentListOption(Option[tuple[Path | Attachment, ...]]):
    """As `PathListOption`, for files that a loaded model holds as attachments."""

    def _convert_value(self, value: object) -> tuple[Path | Attachment, ...]:
        items = _convert_to_list(value)
        attachments = [item for item in items if isinstance(item, Attachment)]
        paths = [item for item in items if item not in (None, *attachments)]
        return (*attachments, *PathListOption(self.name)._convert_value(paths))


def get_attachment_option(options: Mapping[str, Any], name: str) -> tuple[Path | Attachment, ...]:
    """Return the files of the option `name`, which is one of `System.attached`."""
    return AttachmentListOption(name).get_value(options)


def _convert_to_list(value: object) -> list[object]:
    return list(value) if isinstance(value, list | tuple) else [value]

"""Exceptions raised by Awase. Each class has a stable, machine-readable `code`."""

from os import PathLike
from typing import ClassVar


class AwaseError(Exception):
    """Base class of all Awase exceptions. Instances can be pickled with their attributes.

    Args:
        message: Description of the error.
        parameter: Name of the function parameter whose value caused the error, if there is one.
    """

    code: ClassVar[str] = "internal_error"

    def __init__(self, message: str = "", *, parameter: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.parameter = parameter


class InputError(AwaseError, ValueError):
    """A text, file or parameter value is invalid.

    Args:
        message: Description of the error, without its location.
        path: The file that contains the invalid input.
        line: The 1-based line number in that file.
        parameter: Name of the function parameter whose value caused the error.
    """

    code = "invalid_input"

    def __init__(
        self,
        message: str,
        path: str | PathLike[str] | None = None,
        line: int | None = None,
        *,
        parameter: str | None = None,
    ) -> None:
        super().__init__(message, parameter=parameter)
        self.path = path
        self.line = line

    def __str__(self) -> str:
        location = [str(self.path)] if self.path else []
        if self.line is not None:
            location.append(f"line {self.line}")
        return f"{', '.join(location)}: {self.message}" if location else self.message


class LanguageError(InputError):
    """The language of a text is unsupported, or differs from the required one."""

    code = "unsupported_language"


class LimitError(InputError):
    """The input exceeds a documented size limit."""

    code = "limit_exceeded"


class ModelError(InputError):
    """A model file is invalid, or a recognizer is not fitted."""

    code = "invalid_model"


class SolverError(AwaseError):
    """The ILP solver terminated without a proven optimum."""

    code = "solver_failed"


class MissingDependencyError(AwaseError):
    """An optional package or parser model is not installed. The message contains the install command."""

    code = "missing_dependency"


class DownloadError(AwaseError):
    """Model weights could not be downloaded, or failed their integrity check."""

    code = "download_failed"


class DeadlineError(AwaseError):
    """A call did not complete before its deadline."""

    code = "deadline_exceeded"


def create_missing_extra_error(need: str, extra: str) -> MissingDependencyError:
    """Return the error for the missing dependency group `extra`. `need` says what requires it."""
    return MissingDependencyError(f'{need}; in the Awase checkout, run: pip install ".[{extra}]"')

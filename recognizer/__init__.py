"""Systems, models, data sets, evaluation, document checks and the command line."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from recognizer.estimator import Recognizer
    from recognizer.results.verdict import Decision, Reason, Verdict
    from recognizer.results.verification import Verification

__all__ = ["Decision", "Reason", "Recognizer", "Verdict", "Verification"]

_HOMES = {
    "Decision": "results.verdict",
    "Reason": "results.verdict",
    "Recognizer": "estimator",
    "Verdict": "results.verdict",
    "Verification": "results.verification",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `awase --help` loads no numerical library.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

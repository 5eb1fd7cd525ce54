"""Terminal output. Control characters in user text are escaped."""

import json
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from knowledge.utils.terminal_text import escape_control_characters, to_single_line

_PACKAGES = ("knowledge", "alignment", "recognizer")


def to_json(value: object, *, indent: int | None = None) -> str:
    """Return JSON in which only control characters are escaped."""
    return escape_control_characters(json.dumps(value, ensure_ascii=False, indent=indent))


def print_message(message: str) -> None:
    """Print one line on standard error, above any progress bar."""
    from tqdm import tqdm

    tqdm.write(f"awase: {to_single_line(message)}", file=sys.stderr)


class _MessageHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = f"{record.levelname.lower()}: " if record.levelno > logging.INFO else ""
        print_message(prefix + self.format(record))


@contextmanager
def show_log_records() -> Iterator[None]:
    """Print the log records of Awase's packages, from level INFO up, on standard error."""
    handler = _MessageHandler()
    with ExitStack() as stack:
        for logger in map(logging.getLogger, _PACKAGES):
            stack.callback(logger.setLevel, logger.level)
            stack.callback(logger.removeHandler, handler)
            logger.setLevel(logging.INFO)
            logger.addHandler(handler)
        yield


def should_show_progress() -> bool:
    """Return whether standard error is a terminal."""
    return sys.stderr.isatty()


def should_use_colour(*texts: str) -> bool:
    """Return whether standard output supports colour and `texts` have no control characters to escape."""
    enabled = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return enabled and all(escape_control_characters(text) == text for text in texts)


def format_count(count: int, noun: str) -> str:
    """Return a count with its noun, as in `1 row` and `2,000 rows`."""
    return f"{count:,} {noun}{'s' * (count != 1)}"

"""The entry point: parses the arguments, runs a command and maps exceptions to an exit status."""

import atexit
import gc
import io
import os
import signal
import sys
import threading
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import NoReturn

from knowledge.errors import AwaseError
from recognizer.cli import commands
from recognizer.cli.options import VersionAction, format_error
from recognizer.cli.terminal import print_message, show_log_records
from recognizer.parallel import GC_THRESHOLD, THREAD_COUNT_VARIABLES

_EXIT_ERROR = 2
_EXIT_INTERRUPTED = 130
_EXIT_BROKEN_PIPE = 141
_EXIT_TERMINATED = 143


class _Terminated(KeyboardInterrupt):
    """The process received SIGTERM."""


def main(argv: Sequence[str] | None = None) -> int:
    """Run `awase` with the arguments `argv` (default: `sys.argv[1:]`) and return its exit status."""
    # The matrices are small, so more BLAS threads only compete with the other workers.
    for name in THREAD_COUNT_VARIABLES:
        os.environ.setdefault(name, "1")
    gc.set_threshold(GC_THRESHOLD)
    atexit.register(gc.freeze)  # The last collection would take half a second to free the loaded models.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    args = Namespace()
    try:
        args = _create_parser().parse_args(argv)
        with show_log_records(), _raise_on_sigterm(args):
            status: int = args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes standard output at exit, which would fail on the closed pipe again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _EXIT_BROKEN_PIPE
    except (AwaseError, OSError) as error:
        print_message(f"error: {format_error(error, args)}")
        return _EXIT_ERROR
    except _Terminated:
        print_message("terminated")
        return _EXIT_TERMINATED
    except KeyboardInterrupt:
        print_message("interrupted")
        return _EXIT_INTERRUPTED
    return status


def _create_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="awase", description="Decide whether one text entails another, and show why."
    )
    parser.add_argument("--version", action=VersionAction, nargs=0, help="show the version and exit")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in commands.COMMANDS:
        module = import_module(f"{commands.__name__}.{name.replace('-', '_')}")
        description = module.__doc__ or ""
        command = subparsers.add_parser(name, help=description.partition("\n")[0], description=description)
        module.configure(command)
        command.set_defaults(run=module.run)
    return parser


@contextmanager
def _raise_on_sigterm(args: Namespace) -> Iterator[None]:
    """Unwind the stack on SIGTERM, so that a command with `--jobs` stops its workers and saves its rows."""

    def raise_terminated(*_: object) -> NoReturn:
        raise _Terminated

    if "jobs" not in args or threading.current_thread() is not threading.main_thread():
        yield
        return
    previous_handler = signal.signal(signal.SIGTERM, raise_terminated)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous_handler)

"""CPU time, peak memory and isolated processes."""

import os
import resource
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter, process_time
from typing import Any, NamedTuple

from recognizer.cli.app import THREAD_COUNT_VARIABLES

AWASE_COMMAND = (sys.executable, "-m", "recognizer.cli")


class CommandTime(NamedTuple):
    """The duration of a command. `cpu_seconds` includes the child processes that it waited for."""

    wall_seconds: float
    cpu_seconds: float


def limit_threads() -> None:
    """Make the numerical libraries of every child process use one thread."""
    os.environ.update(dict.fromkeys(THREAD_COUNT_VARIABLES, "1"), TOKENIZERS_PARALLELISM="false")


def create_executor(process_count: int = 1) -> ProcessPoolExecutor:
    """Return an executor that runs each task in a new process, so that tasks share no cache or memory."""
    limit_threads()
    return ProcessPoolExecutor(process_count, get_context("spawn"), max_tasks_per_child=1)


def run_isolated[Result](function: Callable[..., Result], *arguments: Any) -> Result:
    """Call `function` in a new single-threaded process."""
    with create_executor() as executor:
        return executor.submit(function, *arguments).result()


def measure_cpu_time[Result](function: Callable[..., Result], *arguments: Any) -> tuple[float, Result]:
    """Call `function`, and return the CPU-seconds of all threads with its result."""
    start = process_time()
    result = function(*arguments)
    return process_time() - start, result


def measure_command(command: Sequence[str | Path]) -> CommandTime:
    """Run `command` with one thread.

    Raises:
        RuntimeError: The exit status is not 0.
    """
    limit_threads()
    wall_start, cpu_start = perf_counter(), _get_children_cpu_seconds()
    process = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if process.returncode:
        raise RuntimeError(f"{command} exited with status {process.returncode}:\n{process.stderr[-2000:]}")
    return CommandTime(perf_counter() - wall_start, _get_children_cpu_seconds() - cpu_start)


def get_peak_megabytes() -> float:
    """Return the peak resident set size of this process."""
    # On Linux, getrusage would include the memory of the parent at the time of the fork.
    if (status_file := Path("/proc/self/status")).exists():
        return int(status_file.read_text().partition("VmHWM:")[2].split()[0]) / 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def _get_children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime

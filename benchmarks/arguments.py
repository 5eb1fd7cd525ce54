"""The command-line options that all benchmarks share."""

from argparse import ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from collections.abc import Collection
from pathlib import Path

from benchmarks.report import RESULTS_PAGE

DEFAULT_CACHE_DIRECTORY = Path(__file__).parents[1] / "build" / "benchmarks"


def create_parser(
    description: str | None,
    *,
    sample_size: int | None,
    sample_help: str,
    sections: Collection[str] = (),
) -> ArgumentParser:
    """Return a parser with the shared options.

    Args:
        description: The help text of the benchmark.
        sample_size: The default of `--sample`.
        sample_help: What `--sample` counts.
        sections: The parts of the benchmark that positional arguments can select.
    """
    parser = ArgumentParser(description=description, formatter_class=RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("root", type=Path, metavar="ROOT_DIRECTORY", help="the directory that benchmarks.download fills")
    if sections:
        add("sections", nargs="*", choices=list(sections), metavar="SECTION", help="any of %(choices)s")
    add(
        "--sample",
        type=parse_count,
        default=sample_size,
        metavar="N",
        help=f"{sample_help} (default: {sample_size or 'all'})",
    )
    add("--seed", type=int, default=0, metavar="N", help="the seed of the sample (default: 0)")
    add("--output", type=Path, default=RESULTS_PAGE, metavar="FILE", help="(default: docs/results.md)")
    add(
        "--cache-directory",
        type=Path,
        default=DEFAULT_CACHE_DIRECTORY,
        metavar="DIRECTORY",
        help="holds finished measurements, which are reused until Awase changes (default: build/benchmarks)",
    )
    add("--refresh", action="store_true", help="repeat cached measurements")
    return parser


def parse_count(text: str) -> int:
    """Parse a positive integer."""
    if int(text) < 1:
        raise ArgumentTypeError(f"must be at least 1, got {text}")
    return int(text)

"""Serve `verify` and `judge` over HTTP, with a page for trying them."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec

from knowledge.errors import create_missing_extra_error
from recognizer.cli import options
from recognizer.server.config import ServerConfig


def configure(parser: ArgumentParser) -> None:
    add, defaults = parser.add_argument, ServerConfig()
    add("--host", metavar="ADDRESS", default="127.0.0.1", help="the address to bind (default: %(default)s)")
    add(
        "--allowed-host",
        metavar="NAME",
        action="append",
        default=[],
        help="also accept this Host header; repeatable",
    )
    for option, default, parse, description in (
        ("--port", 8000, _create_range_parser(int, 0, 65_535), "the TCP port; 0 selects a free one"),
        (
            "--workers",
            defaults.worker_count,
            _create_range_parser(int, 1, 1_024),
            "processes that load the model",
        ),
        (
            "--max-queue-length",
            defaults.max_queue_length,
            _create_range_parser(int, 0, 100_000),
            "requests that may wait",
        ),
        (
            "--max-body-bytes",
            defaults.max_body_bytes,
            _create_range_parser(int, 1, 2**30),
            "the size limit of a request",
        ),
        (
            "--timeout",
            defaults.timeout_seconds,
            _create_range_parser(float, 0.001, 86_400),
            "seconds for a request",
        ),
    ):
        add(option, metavar="N", type=parse, default=default, help=f"{description} (default: {default})")
    options.add_recognizer_options(parser)


def run(args: Namespace) -> int:
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise create_missing_extra_error("awase serve needs FastAPI and uvicorn", "serve")

    from recognizer.cli.loading import load_recognizer
    from recognizer.server.runner import run_server

    allowed_hosts = frozenset(name.lower() for name in args.allowed_host)
    config = ServerConfig(
        args.workers, args.max_queue_length, args.max_body_bytes, args.timeout, allowed_hosts
    )
    run_server(partial(load_recognizer, args, progress=False), args.host, args.port, config)
    return 0


def _create_range_parser(convert: Callable[[str], float], low: float, high: float) -> Callable[[str], float]:
    def parse_number(text: str) -> float:
        if not low <= convert(text) <= high:
            raise ArgumentTypeError(f"must be from {low:,} to {high:,}, got {text}")
        return convert(text)

    return parse_number

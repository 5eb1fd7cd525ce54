"""Load-test `awase serve` on loopback, and compare it with `judge_batch`. Run it on an idle machine."""

import json
import re
import subprocess
from argparse import Namespace
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection, HTTPException
from itertools import batched, chain
from statistics import median, quantiles
from threading import Thread
from time import perf_counter
from typing import Any, NamedTuple

import psutil

from benchmarks.arguments import create_parser, parse_count
from benchmarks.cache import ResultCache
from benchmarks.measurement import AWASE_COMMAND, limit_threads, run_isolated
from benchmarks.report import markdown_table, publish_section
from benchmarks.sampling import sample_by_label
from benchmarks.sets import SETS

type Body = dict[str, str]

_TIMEOUT_SECONDS = 90
_ROUND_COUNT = 5
_PAIR_SETS = ("jnli", "jsick", "jrte")


class Server(NamedTuple):
    """A running `awase serve`."""

    process: subprocess.Popen[str]
    port: int

    def list_processes(self) -> list[psutil.Process]:
        """Return the server's process and its workers."""
        parent = psutil.Process(self.process.pid)
        return [parent, *parent.children(recursive=True)]


@contextmanager
def start_server(*options: str) -> Iterator[Server]:
    """Run `awase serve` on a free loopback port until the block ends."""
    limit_threads()
    command, messages = [*AWASE_COMMAND, "serve", "--port=0", *options], []
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            for line in process.stderr:
                if match := re.search(r"listening on http://127\.0\.0\.1:(\d+)", line):
                    break
                messages.append(line)
            else:
                raise RuntimeError(f"awase serve did not start:\n{''.join(messages)}")
            # A full pipe would block the server.
            Thread(target=process.stderr.read, daemon=True).start()
            yield Server(process, int(match[1]))
        finally:
            process.terminate()


def send_requests(port: int, bodies: Iterator[Body]) -> list[float | None]:
    """Post each body to /v1/judge on one connection. Return its latency in seconds, or None for an error."""
    latencies: list[float | None] = []
    with closing(HTTPConnection("127.0.0.1", port, timeout=_TIMEOUT_SECONDS)) as connection:
        for body in bodies:
            start = perf_counter()
            try:
                connection.request(
                    "POST", "/v1/judge", json.dumps(body).encode(), {"Content-Type": "application/json"}
                )
                response = connection.getresponse()
                response.read()
                latencies.append(perf_counter() - start if response.status == 200 else None)
            except OSError, HTTPException:
                connection.close()
                latencies.append(None)
    return latencies


def time_service(args: Namespace, bodies: list[Body]) -> dict[str, Any]:
    """Send `bodies` from concurrent clients, and measure the memory after each fifth."""
    latencies, round_seconds, megabytes = [], [], {}
    with (
        start_server(f"--workers={args.workers}", f"--system={args.system}", "--lang=ja") as server,
        ThreadPoolExecutor(args.clients) as executor,
    ):
        for batch in batched(bodies, -(-len(bodies) // _ROUND_COUNT), strict=False):
            start, shared_iterator = perf_counter(), iter(batch)
            futures = [
                executor.submit(send_requests, server.port, shared_iterator) for _ in range(args.clients)
            ]
            latencies.extend(chain.from_iterable(future.result() for future in futures))
            round_seconds.append(perf_counter() - start)
            megabytes[f"{len(latencies):,}"] = (
                sum(x.memory_info().rss for x in server.list_processes()) / 2**20
            )
    milliseconds = [1000 * latency for latency in latencies if latency is not None]
    if len(milliseconds) < 2:
        raise RuntimeError(f"{len(milliseconds)} of {len(bodies)} requests succeeded")
    return {
        "error_count": len(latencies) - len(milliseconds),
        "median": median(milliseconds),
        "p99": quantiles(milliseconds, n=100, method="inclusive")[-1],
        "round_seconds": round_seconds,
        "megabytes": megabytes,
    }


def time_batch(system: str, bodies: list[Body]) -> float:
    """Return the wall-clock seconds of `judge_batch` in one process, after start-up."""
    from recognizer.predictor import Predictor
    from recognizer.server.warm_up import warm_up

    predictor = Predictor.load(system=system, lang="ja")
    warm_up(predictor, ["ja"])
    start = perf_counter()
    predictor.judge_batch(bodies)
    return perf_counter() - start


def main(argv: Sequence[str] | None = None) -> None:
    parser = create_parser(__doc__, sample_size=10_000, sample_help="requests, each with a distinct pair")
    parser.add_argument("--clients", type=parse_count, default=16, metavar="N", help="(default: 16)")
    parser.add_argument("--workers", type=parse_count, default=2, metavar="N", help="(default: 2)")
    parser.add_argument("--system", default="default", metavar="NAME", help="(default: default)")
    args = parser.parse_args(argv)

    examples = {
        (x.premise, x.hypothesis): x for name in _PAIR_SETS for x in SETS["ja"][name](args.root / "data")
    }
    sample = sample_by_label(examples.values(), args.sample, args.seed)
    bodies = [{"premise": x.premise, "hypothesis": x.hypothesis} for x in sample]
    cache, key = (
        ResultCache(args, "service"),
        repr((len(bodies), args.seed, args.clients, args.workers, args.system)),
    )
    result = cache.get_or_compute(f"service {key}", partial(time_service, args, bodies))

    # The batch runs on the pairs of the first round, split over as many warm processes as the service has.
    first_round = bodies[: -(-len(bodies) // _ROUND_COUNT)]
    shards = [first_round[index :: args.workers] for index in range(args.workers)]
    with ThreadPoolExecutor(args.workers) as executor:
        time_shard = partial(run_isolated, time_batch, args.system)
        batch_seconds = cache.get_or_compute(f"batch {key}", lambda: max(executor.map(time_shard, shards)))

    row = [
        result["error_count"],
        f"{len(bodies) / sum(result['round_seconds']):.1f}",
        f"{batch_seconds / result['round_seconds'][0]:.0%}",
        f"{result['median']:.0f}",
        f"{result['p99']:.0f}",
    ]
    header = [
        "Errors",
        "Requests a second",
        "Share of batch throughput",
        "Median (ms)",
        "99th percentile (ms)",
    ]
    paragraphs = [
        "## The service",
        f"{args.clients} clients on loopback send {len(bodies):,} distinct Japanese pairs to `/v1/judge`, "
        f"with {args.workers} workers and the system `{args.system}`. Latency includes queueing.\n"
        f"Batch throughput is that of `judge_batch` in {args.workers} processes; both are compared on the "
        f"first {len(first_round):,} pairs, and the target is 80%.",
        markdown_table(header, [row], 0),
        markdown_table(
            ["Requests", *result["megabytes"]],
            [["Resident memory of all processes (MB)", *(f"{x:,.0f}" for x in result["megabytes"].values())]],
        ),
    ]
    command = f"service ROOT_DIRECTORY --sample {args.sample} --system {args.system}"
    publish_section(args.output, "service", paragraphs, command)


if __name__ == "__main__":
    main()

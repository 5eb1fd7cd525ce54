"""Measure speed and memory beside the peer. Run it on an idle machine.

Each measurement has a new process with one thread. The section `solvers` runs only if it is named.
"""

import json
import sys
from argparse import Namespace
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from hashlib import sha256
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import TYPE_CHECKING, Any

from benchmarks.arguments import create_parser
from benchmarks.cache import ResultCache
from benchmarks.checkers import PEER, create_checker
from benchmarks.documents import read_document_set
from benchmarks.measurement import (
    AWASE_COMMAND,
    get_peak_megabytes,
    measure_command,
    measure_cpu_time,
    run_isolated,
)
from benchmarks.peer import Peer
from benchmarks.report import markdown_table, publish_section
from benchmarks.sampling import sample_by_label
from benchmarks.sets import SETS
from recognizer.datasets import Record
from recognizer.scorer.weights import REPOSITORY
from recognizer.server.warm_up import WARM_UP_PAIRS, warm_up

if TYPE_CHECKING:
    from recognizer.predictor import Predictor

type Pairs = list[tuple[str, str]]

SETTLED_PAIR = ("会議室は5階にある。", "会議室は7階にある。")
SYSTEMS = ("default", "symbolic")
PEAK_MEGABYTE_TARGETS = {"default": 1_200, "symbolic": 700}
# The minimum ratios to the peer in float32 and in bfloat16.
RATIO_TARGETS = {("default", "pairs"): (3, 2), ("default", "claims"): (15, 8), ("symbolic", "pairs"): (20, 7)}

_PAIRS_PER_SOURCE = 40
_PEER_CLAIMS_PER_SOURCE = 2
_WORKER_SAMPLE_FACTOR = 4
_COLD_START_RUNS = 3


def time_pairs(system: str, pairs: Pairs) -> dict[str, Any]:
    """Judge `pairs` as one batch, after start-up."""
    if system.startswith(PEER):
        peer = Peer(*system.split("-")[1:])
        peer.predict([WARM_UP_PAIRS["ja"]])
        seconds, results = measure_cpu_time(peer.predict, pairs)
    else:
        seconds, decisions = measure_cpu_time(list, _load_predictor(system).decide(pairs))
        results = [decision.probabilities for decision in decisions]
    return {"rate": len(pairs) / seconds, "megabytes": get_peak_megabytes(), "results": results}


def time_claims(system: str, records: list[Record]) -> dict[str, Any]:
    """Check `records` one by one, after start-up."""
    seconds, outcomes = measure_cpu_time(list, map(create_checker(system, "ja"), records))
    return {"rate": sum(x.claim_count for x in outcomes) / seconds, "megabytes": get_peak_megabytes()}


def time_single_pairs(system: str, pairs: Pairs) -> dict[str, Any]:
    """Call `judge` for each pair, after start-up."""
    predictor, milliseconds, results = _load_predictor(system), [], []
    for pair in pairs:
        start = perf_counter()
        results.append(predictor.judge(*pair).probabilities)
        milliseconds.append(1000 * (perf_counter() - start))
    p99 = quantiles(milliseconds, n=100, method="inclusive")[-1]
    return {"median": median(milliseconds), "p99": p99, "results": results}


def time_solvers(pairs: Pairs) -> dict[str, Any]:
    """Solve the alignment problem of each pair with both exact solvers."""
    from alignment import Aligner, parse_pair
    from alignment.ilp import SOLVERS

    aligner, milliseconds, objectives = Aligner(), {}, []
    problems = [aligner.build_problem(*parse_pair(*pair, "ja"))[0] for pair in pairs]
    for name in ("fast", "highs"):
        SOLVERS[name](problems[0])
        seconds, assignments = measure_cpu_time(list, map(SOLVERS[name], problems))
        milliseconds[name] = 1000 * seconds / len(problems)
        objectives.append([p.compute_objective(a) for p, a in zip(problems, assignments, strict=True)])
    return milliseconds | {"equal_count": sum(abs(a - b) < 1e-6 for a, b in zip(*objectives, strict=True))}


def is_scorer_loaded_by(pair: tuple[str, str]) -> bool:
    """Return whether judging `pair` imports ONNX Runtime."""
    from recognizer.predictor import Predictor

    Predictor.load().judge(*pair)
    return "onnxruntime" in sys.modules


def _load_predictor(system: str) -> Predictor:
    from recognizer.predictor import Predictor

    predictor = Predictor.load(system=system, lang="ja")
    warm_up(predictor, ["ja"])
    return predictor


class SpeedBenchmark:
    """The sections of the benchmark. Each `format_` method measures one and returns its paragraphs."""

    def __init__(self, args: Namespace) -> None:
        self._args = args
        self._cache = ResultCache(args, "speed")

    def format_throughput(self) -> list[str]:
        pairs, sources = self._sample_pairs(), self._sample_sources()
        records = [record for source in sources for record in source]
        # The peer's cost for a claim does not depend on the other claims of its source.
        peer_records = [record for source in sources for record in source[:_PEER_CLAIMS_PER_SOURCE]]
        peers = {PEER: "Peer, float32"} | ({"peer-bfloat16": "Peer, bfloat16"} if _has_bfloat16() else {})
        workloads = {
            "pairs": (f"{len(pairs)} JNLI pairs", time_pairs, pairs, pairs),
            "claims": (f"{len(records)} JaFaithSum claims", time_claims, records, peer_records),
        }
        rows = []
        for workload, (title, function, inputs, peer_inputs) in workloads.items():
            results = {
                x: self._run_measurement(function, x, peer_inputs if x in peers else inputs)
                for x in (*SYSTEMS, *peers)
            }
            for index, (system, result) in enumerate(results.items()):
                targets = iter(RATIO_TARGETS.get((system, workload), ()))
                ratios = [
                    _append_target(f"{result['rate'] / results[peer]['rate']:.1f}", next(targets, None))
                    for peer in peers
                ]
                memory = _append_target(f"{result['megabytes']:,.0f}", PEAK_MEGABYTE_TARGETS.get(system))
                name = peers.get(system, f"`{system}`")
                rows.append(["" if index else title, name, f"{result['rate']:.2f}", *ratios, memory])
        ratio_columns = [f"Times the {title.lower()}" for title in peers.values()]
        return [
            "## Speed beside the peer",
            f"The peer is {REPOSITORY}, in PyTorch with length-sorted batches. Rates include parsing "
            "and exclude start-up.\nFor a claim, the peer scores overlapping windows of the source; it is "
            f"timed on {_PEER_CLAIMS_PER_SOURCE} claims of each of the {len(sources)} sources."
            + ("" if _has_bfloat16() else " This CPU has no bfloat16 instructions."),
            markdown_table(["Input", "System", "Items a CPU-second", *ratio_columns, "Peak (MB)"], rows, 2),
        ]

    def format_latency(self) -> list[str]:
        pairs, rows = self._sample_pairs(), []
        for system in SYSTEMS:
            single = self._run_measurement(time_single_pairs, system, pairs[::-1])
            batch = self._run_measurement(time_pairs, system, pairs)
            difference = max(
                abs(first[label] - second[label])
                for first, second in zip(single["results"][::-1], batch["results"], strict=True)
                for label in first
            )
            rows.append([f"`{system}`", f"{single['median']:.0f}", f"{single['p99']:.0f}", f"{difference:g}"])
        header = ["System", "Median (ms)", "99th percentile (ms)", "Largest change of a probability"]
        return [
            "## One pair at a time",
            f"`judge` on {len(pairs)} JNLI pairs, with reasons. The last column compares these results with "
            "those of one batch in the reverse order.",
            markdown_table(header, rows),
        ]

    def format_cold_start(self) -> list[str]:
        commands = {
            "Peer": [sys.executable, "-m", "benchmarks.peer", *WARM_UP_PAIRS["ja"]],
            "`awase check`, a changed number": [*AWASE_COMMAND, "check", *SETTLED_PAIR],
            "`awase check`, a paraphrase": [*AWASE_COMMAND, "check", *WARM_UP_PAIRS["ja"]],
        }
        seconds = {
            name: self._cache.get_or_compute(name, partial(_time_cold_start, command))
            for name, command in commands.items()
        }
        loads = [
            "",
            *(self._run_measurement(is_scorer_loaded_by, x) for x in (SETTLED_PAIR, WARM_UP_PAIRS["ja"])),
        ]
        rows = [
            [name, f"{value:.2f}", f"{seconds['Peer'] / value:.1f}", {True: "yes", False: "no"}.get(load, "")]
            for (name, value), load in zip(seconds.items(), loads, strict=True)
        ]
        return [
            "## Cold start",
            f"Wall-clock time of a new process to its first answer; the median of {_COLD_START_RUNS} runs. "
            "The target is 4 times as fast as the peer.",
            markdown_table(["", "Seconds", "Times as fast as the peer", "Loads the scorer"], rows),
        ]

    def format_workers(self) -> list[str]:
        pairs = self._sample_pairs(_WORKER_SAMPLE_FACTOR)
        result = self._run_measurement(_time_workers, pairs)
        one, two, start_up = result["one"], result["two"], result["start_up"]
        return [
            "## Two workers",
            f"`awase predict` on {len(pairs):,} JNLI pairs takes {one:.1f} s with one worker and {two:.1f} s "
            f"with two: {one / two:.2f} times as fast, or {(one - start_up) / (two - start_up):.2f} times "
            f"without the {start_up:.1f} s of start-up (target 1.7). "
            f"The outputs are {'identical' if result['is_identical'] else 'different'}.",
        ]

    def format_solvers(self) -> list[str]:
        pairs = self._sample_pairs()
        result = self._run_measurement(time_solvers, pairs)
        row = [f"{result['fast']:.3f}", f"{result['highs']:.2f}", f"{result['equal_count']} of {len(pairs)}"]
        return [
            "## Solvers",
            "Mean CPU time for the alignment problem of a JNLI pair.",
            markdown_table(["`fast` (ms)", "PuLP with HiGHS (ms)", "Same optimum"], [row], 0),
        ]

    def _run_measurement(self, function: Callable[..., Any], *arguments: Any) -> Any:
        key = f"{function.__name__} {sha256(repr(arguments).encode()).hexdigest()[:16]}"
        return self._cache.get_or_compute(key, partial(run_isolated, function, *arguments))

    def _sample_pairs(self, factor: int = 1) -> Pairs:
        examples = SETS["ja"]["jnli"](self._args.root / "data")
        return [
            (x.premise, x.hypothesis)
            for x in sample_by_label(examples, factor * self._args.sample, self._args.seed)
        ]

    def _sample_sources(self) -> list[list[Record]]:
        records_by_source = defaultdict(list)
        for record in read_document_set(self._args.root, "jafaithsum"):
            records_by_source[record.source].append(record)
        count = min(max(self._args.sample // _PAIRS_PER_SOURCE, 1), len(records_by_source))
        return Random(self._args.seed).sample(list(records_by_source.values()), count)


def _time_cold_start(command: list[str]) -> float:
    return median(measure_command(command).wall_seconds for _ in range(_COLD_START_RUNS))


def _time_workers(pairs: Pairs) -> dict[str, Any]:
    runs = {"start_up": ([WARM_UP_PAIRS["ja"]], 1), "one": (pairs, 1), "two": (pairs, 2)}
    seconds, outputs = {}, {}
    with TemporaryDirectory() as directory:
        for name, (rows, job_count) in runs.items():
            input_file, output_file = Path(directory, "pairs.jsonl"), Path(directory, f"{name}.jsonl")
            input_file.write_text(
                "".join(json.dumps({"premise": p, "hypothesis": h}) + "\n" for p, h in rows)
            )
            command = [*AWASE_COMMAND, "predict", input_file, "-o", output_file, f"--jobs={job_count}"]
            seconds[name], outputs[name] = measure_command(command).wall_seconds, output_file.read_bytes()
    return seconds | {"is_identical": outputs["one"] == outputs["two"]}


def _append_target(value: str, target: int | None) -> str:
    return value if target is None else f"{value} (target {target:,})"


def _has_bfloat16() -> bool:
    return (cpu_info := Path("/proc/cpuinfo")).exists() and "bf16" in cpu_info.read_text()


DEFAULT_SECTIONS = {
    "throughput": SpeedBenchmark.format_throughput,
    "latency": SpeedBenchmark.format_latency,
    "cold-start": SpeedBenchmark.format_cold_start,
    "workers": SpeedBenchmark.format_workers,
}
SECTIONS = DEFAULT_SECTIONS | {
    "solvers": SpeedBenchmark.format_solvers,
}


def main(argv: Sequence[str] | None = None) -> None:
    sample_help = f"JNLI pairs, with one JaFaithSum source for every {_PAIRS_PER_SOURCE}"
    args = create_parser(__doc__, sample_size=300, sample_help=sample_help, sections=SECTIONS).parse_args(
        argv
    )
    benchmark = SpeedBenchmark(args)
    for name in args.sections or DEFAULT_SECTIONS:
        command = f"speed ROOT_DIRECTORY {name} --sample {args.sample}"
        publish_section(args.output, name, SECTIONS[name](benchmark), command)


if __name__ == "__main__":
    main()

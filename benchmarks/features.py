"""Time every feature through the library and the command, at a usual size and at ten times that size.

Sections select features. Times are CPU-seconds, so concurrent jobs disturb them little.
"""

import json
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from functools import partial
from html import escape
from pathlib import Path
from random import Random
from shutil import copytree
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from benchmarks.arguments import create_parser, parse_count
from benchmarks.cache import ResultCache
from benchmarks.documents import read_document_set
from benchmarks.measurement import AWASE_COMMAND, measure_command, measure_cpu_time, run_isolated
from benchmarks.report import markdown_table, publish_section
from benchmarks.sampling import sample_by_label
from benchmarks.service import send_requests, start_server
from benchmarks.sets import SETS
from knowledge.errors import AwaseError
from recognizer import Recognizer
from recognizer.datasets import Example, Record, read_examples, read_records
from recognizer.documents import read_documents
from recognizer.server.warm_up import warm_up

SCALES = (1, 10)
LANGUAGES = {
    # The pair set, the document set, and a font that PDF readers have.
    "ja": ("jnli", "jafaithsum", "HeiseiMin-W3"),
    "zh": ("ocnli", "citecheck", "STSong-Light"),
    "en": ("sick", "wice", "Helvetica"),
}
PAPER_LANGUAGES = {"tkddi": ["ja"], "fll": ["ja"], "jaist": ["ja"], "bcmi": ["ja", "zh"], "mig": ["ja", "zh"]}

_PAIRS_PER_RECORD = 10


class Feature(NamedTuple):
    """Two ways to do one job on the files of `write_inputs`, in the current directory.

    Attributes:
        call: The library call; None if the feature has only a command.
        command: The arguments of `awase`. `{premise}` and `{hypothesis}` are replaced.
    """

    title: str
    call: Callable[[Recognizer], Any] | None
    command: str
    languages: Sequence[str] = tuple(LANGUAGES)


def _judge_pair(recognizer: Recognizer) -> Any:
    return recognizer.judge(**json.loads(Path("pair.json").read_bytes()))


def _verify_file(name: str, recognizer: Recognizer) -> Any:
    return recognizer.verify(read_documents(name), Path("answer.md").read_text("utf-8"))


def _train_system(system: str, recognizer: Recognizer) -> None:
    examples = read_examples("pairs.jsonl")
    Recognizer(system, lang=recognizer.lang).fit(examples, [x.label for x in examples]).save("model.awase")


def _evaluate_pairs(recognizer: Recognizer) -> Any:
    from recognizer.scoring import evaluate

    return evaluate(recognizer, read_examples("pairs.jsonl"))


def _sweep_pairs(recognizer: Recognizer) -> None:
    from recognizer.experiments import sweep

    sweep(recognizer, read_examples("pairs.jsonl")).save("sweep.png")


FEATURES = {
    "check": Feature("`check`", _judge_pair, "check {premise} {hypothesis}"),
    "predict": Feature("`predict`", lambda x: x.predict(read_examples("pairs.jsonl")), "predict pairs.jsonl"),
    "verify": Feature("`verify`", partial(_verify_file, "source.md"), "verify source.md answer.md"),
    "batch": Feature(
        "`verify --batch`",
        lambda x: x.verify_batch(read_records("records.jsonl")),
        "verify --batch records.jsonl",
    ),
    "pdf": Feature("`verify`, PDF", partial(_verify_file, "source.pdf"), "verify source.pdf answer.md"),
    "train": Feature("`train`", partial(_train_system, "default"), "train pairs.jsonl -o model.awase"),
    "evaluate": Feature("`evaluate`", _evaluate_pairs, "evaluate pairs.jsonl"),
    "sweep": Feature("`sweep`", _sweep_pairs, "sweep pairs.jsonl -o sweep.png"),
    "serve": Feature("`serve`", None, "serve"),
    **{
        system: Feature(
            f"`train --system {system}`",
            partial(_train_system, system),
            f"train pairs.jsonl -o model.awase --system {system}",
            languages,
        )
        for system, languages in PAPER_LANGUAGES.items()
    },
}


def write_inputs(
    directory: Path, examples: list[Example], records: list[Record], scale: int, font: str
) -> None:
    """Write the input files of all features. `pair.json` joins `scale` pairs into one."""
    source = "\n\n".join(record.source for record in records)
    pairs = [{"premise": x.premise, "hypothesis": x.hypothesis, "label": x.label} for x in examples]
    contents = {
        "pair.json": json.dumps(
            {side: "\n\n".join(x[side] for x in pairs[:scale]) for side in ("premise", "hypothesis")}
        ),
        "pairs.jsonl": "\n".join(map(json.dumps, pairs)),
        "records.jsonl": "\n".join(json.dumps({"source": x.source, "text": x.text}) for x in records),
        "source.md": source,
        "answer.md": "\n\n".join(record.text for record in records),
    }
    directory.mkdir(parents=True)
    for name, content in contents.items():
        (directory / name).write_text(content, "utf-8")
    _write_pdf(directory / "source.pdf", source, font)


def _write_pdf(path: Path, text: str, font: str) -> None:
    from reportlab.lib.styles import ParagraphStyle
    from reportlab.pdfbase import cidfonts, pdfmetrics
    from reportlab.platypus import Paragraph, SimpleDocTemplate

    if is_cjk := font not in pdfmetrics.standardFonts:
        pdfmetrics.registerFont(cidfonts.UnicodeCIDFont(font))
    style = ParagraphStyle(
        "body", fontName=font, leading=14, spaceAfter=10, wordWrap="CJK" if is_cjk else None
    )
    SimpleDocTemplate(str(path)).build(
        [Paragraph(escape(line), style) for line in text.splitlines() if line.strip()]
    )


def time_library(name: str, language: str, directories: Sequence[Path]) -> list[float]:
    """Return the CPU-seconds of a feature's library call in each directory, after start-up."""
    import recognizer.experiments  # noqa: F401  Imports are part of start-up.

    model, seconds = Recognizer.load(lang=language), []
    warm_up(model, [language])
    for directory in directories:
        with chdir(directory):
            seconds.append(measure_cpu_time(FEATURES[name].call, model)[0])
    return seconds


def time_command(name: str, language: str, directories: Sequence[Path]) -> list[float]:
    """Return the CPU-seconds of a feature's command in each directory, including start-up."""
    seconds = []
    for directory in directories:
        if name == "serve":
            seconds.append(_time_requests(language, directory))
            continue
        pair = json.loads((directory / "pair.json").read_bytes())
        arguments = [argument.format_map(pair) for argument in FEATURES[name].command.split()]
        with chdir(directory):
            seconds.append(measure_command([*AWASE_COMMAND, *arguments, f"--lang={language}"]).cpu_seconds)
    return seconds


def _time_requests(language: str, directory: Path) -> float:
    bodies = [
        {"premise": x.premise, "hypothesis": x.hypothesis} for x in read_examples(directory / "pairs.jsonl")
    ]
    with start_server(f"--lang={language}") as server:
        if None in send_requests(server.port, iter(bodies)):
            raise RuntimeError("a request failed")
        return sum(sum(process.cpu_times()[:2]) for process in server.list_processes())


def main(argv: Sequence[str] | None = None) -> int:
    parser = create_parser(__doc__, sample_size=20, sample_help="pairs at the usual size", sections=FEATURES)
    parser.add_argument("--languages", nargs="+", choices=list(LANGUAGES), default=list(LANGUAGES))
    parser.add_argument(
        "--jobs", type=parse_count, default=2, metavar="N", help="concurrent jobs (default: 2)"
    )
    args = parser.parse_args(argv)
    record_count, input_sizes, errors = max(args.sample // _PAIRS_PER_RECORD, 1), {}, []

    def measure_row(root: Path, job: tuple[str, str]) -> list[str]:
        name, language = job
        cache, cells = ResultCache(args, f"features-{name}-{language}"), [FEATURES[name].title, language]
        for function in (time_library, time_command):
            if function is time_library and not FEATURES[name].call:
                cells += [""] * len(SCALES)
                continue
            directories = [root / function.__name__ / name / language / str(scale) for scale in SCALES]
            for directory, scale in zip(directories, SCALES, strict=True):
                copytree(root / language / str(scale), directory)
            try:
                compute = partial(run_isolated, function, name, language, directories)
                seconds = cache.get_or_compute(f"{function.__name__} {args.sample} {args.seed}", compute)
                cells += [f"{value:.2f}" for value in seconds]
            except (AwaseError, RuntimeError) as error:
                errors.append(f"{name}, {language}: {error}")
                cells += ["failed"] * len(SCALES)
        print(*cells, file=sys.stderr)
        return cells

    with TemporaryDirectory() as temporary_directory, ThreadPoolExecutor(args.jobs) as executor:
        root = Path(temporary_directory)
        for language in args.languages:
            pair_set, document_set, font = LANGUAGES[language]
            examples = sample_by_label(
                SETS[language][pair_set](args.root / "data"), sum(SCALES) * args.sample, args.seed
            )
            records = list({x.source: x for x in read_document_set(args.root, document_set)}.values())
            Random(args.seed).shuffle(records)
            # The sizes use disjoint inputs, so that the larger one does not hit caches.
            start = 0
            for scale in SCALES:
                end = start + scale
                selected_records = records[start * record_count : end * record_count]
                selected_examples = examples[start * args.sample : end * args.sample]
                write_inputs(root / language / str(scale), selected_examples, selected_records, scale, font)
                input_sizes.setdefault(language, []).append(sum(len(x.source) for x in selected_records))
                start = end
        jobs = [
            (name, x)
            for name in args.sections or FEATURES
            for x in FEATURES[name].languages
            if x in args.languages
        ]
        rows = list(executor.map(partial(measure_row, root), jobs))

    lengths = "; ".join(f"{small:,} and {large:,} in `{x}`" for x, (small, large) in input_sizes.items())
    header = [
        "Feature",
        "Language",
        *(f"{path}, {scale}×" for path in ("Library", "Command") for scale in SCALES),
    ]
    paragraphs = [
        "## Time of every feature",
        "CPU-seconds with the `default` system, unless another is named. Library times exclude start-up, and "
        f"command times include it.\nThe usual size (1×) is {args.sample} pairs of JNLI, OCNLI or SICK, "
        "and for `check` one pair, which 10× makes ten times as long.\n"
        f"For `verify` it is {record_count} claims with their sources from JaFaithSum, CiteCheck or WiCE; "
        f"the characters of source are {lengths}.",
        markdown_table(header, rows, 2),
    ]
    command = " ".join(["features ROOT_DIRECTORY", *args.sections, f"--sample {args.sample}"])
    publish_section(args.output, "-".join(["features", *args.sections]), paragraphs, command)
    for error in errors:
        print(f"error: {error}", file=sys.stderr)
    return int(bool(errors))


if __name__ == "__main__":
    raise SystemExit(main())

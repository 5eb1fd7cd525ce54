"""Train and score every system, and plot threshold sweeps. The plots are saved beside the output page."""

import pickle
import random
import sys
from argparse import Namespace
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from hashlib import sha256
from math import ceil
from pathlib import Path
from time import monotonic
from typing import Any

from benchmarks.arguments import create_parser
from benchmarks.cache import ResultCache
from benchmarks.report import markdown_table, publish_section
from benchmarks.sets import SETS, read_labelled_pairs
from recognizer import Recognizer
from recognizer.cli.scoresheet import format_difference, format_interval, format_percent
from recognizer.datasets import Example
from recognizer.experiments import Experiment, compare, sweep
from recognizer.experiments.folds import compute_group_ids
from recognizer.scoring import Evaluation
from recognizer.systems import get_system

# A system is written as on the command line: its name, then any NAME=VALUE. A family shares its alignments.
JAPANESE_FAMILIES = [
    {"overlap": "Character overlap", "symbolic": "Awase's own, without the clause scorer"},
    {
        "tkddi-baseline": "Aligned words",
        "tkddi-01": "Edge ratio",
        "tkddi-02": "Function chunks shortened; the set's own premises are the corpus",
        "tkddi": "Pattern paraphrases",
        "tkddi-written": "The same, on dependency edges as written",
    },
    {
        "fll-s1": "ILP features",
        "fll-s2": "Bunsetsu relations, numbers, places",
        "fll-s3": "Topics, entities",
        "fll-s1s2": "S1 and S2",
        "fll-s1s3": "S1 and S3",
        "fll-s2s3": "S2 and S3",
        "fll": "All three",
    },
    {
        "jaist-llm": "Lexical matching",
        "jaist-pa": "Predicate-argument matching",
        "jaist-twostage": "Two-stage",
        "jaist-mono": "SVM, no translation",
        "jaist": "SVM, glosses",
        "jaist translation=columns": "SVM, JSICK's English",
        "jaist-maxent": "Maximum entropy, glosses",
        "jaist-bagging": "Bagged RIPPER, glosses",
        "jaist-forest": "Random forest, glosses",
        "jaist-adaboost": "AdaBoost, glosses",
    },
    {"bcmi": "Labelled alignment", "mig": "Heuristic function"},
]
CHINESE_FAMILIES = [
    {"overlap": "Character overlap", "symbolic": "Awase's own, without the clause scorer"},
    {"bcmi-overlap": "N-gram overlap", "bcmi-normal": "Normal alignment", "bcmi": "Labelled alignment"},
    {
        "mig": "Heuristic function",
        "mig-svm": "SVM",
        "mig-tree": "Decision tree",
        "mig-linear": "Linear model",
    },
]
# Systems tune themselves in 5 or 10 inner folds, which would take most of the run.
INNER_FOLDS = 3
OCNLI_SAMPLE = 2_000

Scores = dict[str, Evaluation]


class AccuracyBenchmark:
    """The options of one run, and its cached results."""

    def __init__(self, args: Namespace) -> None:
        self.args, self._start_time = args, monotonic()
        self._cache = ResultCache(args, "accuracy")
        self._directory: Path = args.cache_directory / "accuracy"
        self._directory.mkdir(parents=True, exist_ok=True)

    def read_pairs(self, language: str, *names: str, max_count: int | None = None) -> list[Example]:
        examples = [example for name in names for example in SETS[language][name](self.args.root / "data")]
        return _sample_groups(examples, self.args.seed, self.args.sample or max_count)

    def read_jsick(self, language: str | None = None) -> tuple[list[Example], list[Example]]:
        """Return the training and test pairs. With `--sample`, both come from the training split."""
        rows = partial(read_labelled_pairs, self.args.root / "data/jsick/jsick.tsv", language=language)
        training = rows(split="train")
        if count := self.args.sample:
            return _sample_groups(training[::2], self.args.seed, count), _sample_groups(
                training[1::2], self.args.seed, count
            )
        return training, rows(split="test")

    def create_recognizer(self, system: str, language: str, corpus: Path | None = None) -> Recognizer:
        name, *settings = system.split()
        defaults = {"folds": INNER_FOLDS} | ({"corpus": corpus} if name.startswith("tkddi") else {})
        options = {key: value for key, value in defaults.items() if key in get_system(name).options}
        options |= dict(setting.split("=") for setting in settings)
        return Recognizer(name, lang=language, options=options, n_jobs=self.args.jobs)

    def get_or_compute(self, name: str, compute: Callable[[], Any]) -> Any:
        """Return the cached result `name`, or compute it. The cache maps each key to a pickle file."""
        key = sha256(repr((name, self.args.sample, self.args.seed, self.args.folds)).encode()).hexdigest()[
            :16
        ]

        def save_result() -> str:
            print(f"{monotonic() - self._start_time:4.0f} s  {name}", file=sys.stderr, flush=True)
            (self._directory / f"{key}.pickle").write_bytes(pickle.dumps(compute()))
            return f"{key}.pickle"

        return pickle.loads((self._directory / self._cache.get_or_compute(key, save_result)).read_bytes())

    def score_systems(
        self,
        name: str,
        language: str,
        families: Sequence[Mapping[str, str]],
        examples: list[Example],
        test: list[Example] | None = None,
    ) -> Scores:
        """Score the systems of `families` on one set, which is parsed once."""
        experiment, scores = Experiment(examples, test, folds=self.args.folds), {}
        corpus = self._directory / f"{name}.txt"
        corpus.write_text("\n".join(dict.fromkeys(example.premise for example in examples)), "utf-8")
        for family in families:
            systems = [s for s in family if examples[0].translation or "=columns" not in s]
            compute = partial(experiment.run, *(self.create_recognizer(s, language, corpus) for s in systems))
            scores.update(
                zip(systems, self.get_or_compute(f"{name}: {', '.join(systems)}", compute), strict=True)
            )
        return scores


def format_japanese(benchmark: AccuracyBenchmark) -> str:
    (training, test), pairs = benchmark.read_jsick(), benchmark.read_pairs("ja", "jnli")
    sets = [
        benchmark.score_systems("jsick", "ja", JAPANESE_FAMILIES, training, test),
        benchmark.score_systems("jnli", "ja", JAPANESE_FAMILIES, pairs),
    ]
    header = [f"{name} {column}" for name in ("JSICK", "JNLI") for column in ("accuracy", "two-way F1")]
    rows = [
        [f"`{system}`", description, *(cell for scores in sets for cell in _format_cells(scores.get(system)))]
        for family in JAPANESE_FAMILIES
        for system, description in family.items()
    ]
    return (
        "## Systems on Japanese\n\n"
        f"JSICK: trained on {len(training):,} pairs and scored on {len(test):,} test pairs. "
        f"JNLI: {benchmark.args.folds}-fold cross-validation of {len(pairs):,} validation pairs, "
        "by premise.\n"
        f"{_LEGEND}\n\n{markdown_table(['System', 'What it is', *header], rows, 2)}"
    )


def format_chinese(benchmark: AccuracyBenchmark) -> str:
    sets = {
        "OCNLI": benchmark.read_pairs("zh", "ocnli", max_count=OCNLI_SAMPLE),
        "The model-labelled suite": benchmark.read_pairs("zh", "everyday", "phenomena"),
    }
    parts = [
        f"## Systems on Chinese\n\n{benchmark.args.folds}-fold cross-validation, by premise and group. "
        f"{_LEGEND}\n"
        "The last three columns test two-way F1 against the row above, on the same pairs."
    ]
    for name, pairs in sets.items():
        scores, rows = benchmark.score_systems(name, "zh", CHINESE_FAMILIES, pairs), []
        for family in CHINESE_FAMILIES:
            for baseline, (system, description) in zip([None, *family], family.items(), strict=False):
                evaluation = scores[system]
                change = (
                    baseline
                    and compare(evaluation.two_way(), scores[baseline].two_way()).differences["macro_f1"]
                )
                rows.append(
                    [
                        f"`{system}`",
                        description,
                        *_format_cells(evaluation),
                        *(format_difference(change) if change else [""] * 3),
                    ]
                )
        header = ["System", "What it is", "Accuracy", "Two-way F1", "Difference", "95% interval", "p"]
        parts += [f"{name}, {len(pairs):,} pairs:", markdown_table(header, rows, 2)]
    return "\n\n".join(parts)


def format_trained(benchmark: AccuracyBenchmark) -> str:
    families = [{"symbolic": ""}]
    pairs, (training, test) = benchmark.read_pairs("zh", "ocnli"), benchmark.read_jsick("en")
    results = {
        f"OCNLI, {len(pairs):,} pairs in {benchmark.args.folds} folds by premise": benchmark.score_systems(
            "all of OCNLI", "zh", families, pairs
        ),
        f"English SICK, {len(training):,} training and {len(test):,} test pairs": benchmark.score_systems(
            "sick", "en", families, training, test
        ),
    }
    rows = [[name, *_format_cells(scores["symbolic"])] for name, scores in results.items()]
    table = markdown_table(["Set", "Accuracy", "Two-way F1"], rows)
    return f"## The symbolic system, trained on Chinese and English\n\n{table}"


def format_sweeps(benchmark: AccuracyBenchmark) -> str:
    training, test = benchmark.read_jsick()
    figures, rows = [], []
    (benchmark.args.output.parent / "images").mkdir(parents=True, exist_ok=True)

    def compute_sweep(system: str, name: str, pairs: list[Example]) -> Any:
        recognizer = Recognizer(system, lang="ja", n_jobs=benchmark.args.jobs)
        return benchmark.get_or_compute(f"sweep of {system} on {name}", partial(sweep, recognizer, pairs))

    results = {
        ("tkddi", "JSICK test"): compute_sweep("tkddi", "JSICK test", test),
        ("tkddi", "JNLI"): compute_sweep("tkddi", "JNLI", benchmark.read_pairs("ja", "jnli")),
        ("symbolic", "JSICK test"): compute_sweep("symbolic", "JSICK test", test),
    }
    for (system, name), result in results.items():
        stem = f"images/sweep-{system}-{name.split()[0].lower()}"
        for suffix in (".png", ".csv"):
            result.save(benchmark.args.output.parent / f"{stem}{suffix}", f"{system} on {name}")
        figures.append(f"![Threshold curves of {system} on {name}]({stem}.png)\n\n[The numbers]({stem}.csv)")
    reported = results["tkddi", "JSICK test"]
    choices = {"JSICK train": compute_sweep("tkddi", "JSICK train", training), "JSICK test itself": reported}
    for name, result in choices.items():
        best = result.best()
        point = next(point for point in reported.curves[best.cosine] if point.threshold == best.threshold)
        rows.append(
            [
                name,
                point.cosine,
                point.threshold,
                format_percent(point.accuracy),
                format_percent(point.macro_f1),
            ]
        )
    table = markdown_table(["Chosen on", "Cosine", "Threshold", "Accuracy", "Macro-F1"], rows)
    caption = "Entailment against the rest; `symbolic` is the bundled model. `tkddi` on JSICK test:"
    return "\n\n".join(["## Threshold sweeps", caption, table, *figures])


_LEGEND = (
    "Figures are in percent, with 95% bootstrap intervals. Two-way F1 is the macro-F1 of entailment against "
    "the rest.\nAccuracy is three-way; a system that answers only yes or no has none. "
    f"Learners tune themselves in {INNER_FOLDS} inner folds."
)
SECTIONS = {
    "systems": format_japanese,
    "chinese": format_chinese,
    "trained": format_trained,
    "sweeps": format_sweeps,
}


def _sample_groups(examples: list[Example], seed: int, max_count: int | None) -> list[Example]:
    """Return about `max_count` examples, in whole groups."""
    groups = compute_group_ids(examples)
    group_ids = sorted(set(groups))
    ratio = min((max_count or len(examples)) / len(examples), 1)
    selected_groups = set(random.Random(seed).sample(group_ids, ceil(ratio * len(group_ids))))
    return [example for example, group in zip(examples, groups, strict=True) if group in selected_groups]


def _format_cells(evaluation: Evaluation | None) -> list[str]:
    if evaluation is None:
        return ["", ""]
    if evaluation.failures:
        print(f"left out: {len(evaluation.failures)} pairs of {evaluation.signature}", file=sys.stderr)
    accuracy, two_way = (
        f"{format_percent(getattr(evaluation, metric))} "
        f"({format_interval(evaluation.interval(metric, by_group=True))})"
        for metric in ("accuracy", "two_way_macro_f1")
    )
    return [accuracy if len(evaluation.labels) > 2 else "", two_way]


def main(argv: Sequence[str] | None = None) -> None:
    sample_help = "for a trial: about this many pairs of each set, and none of a test split"
    parser = create_parser(__doc__, sample_size=None, sample_help=sample_help, sections=SECTIONS)
    parser.add_argument("--jobs", type=int, default=-1, help="worker processes (default: every core)")
    parser.add_argument("--folds", type=int, default=4, help="folds of cross-validation (default: 4)")
    args = parser.parse_args(argv)
    benchmark = AccuracyBenchmark(args)
    for name in args.sections or SECTIONS:
        command = f"accuracy ROOT_DIRECTORY {name}" + (f" --sample {args.sample}" if args.sample else "")
        publish_section(args.output, name, [SECTIONS[name](benchmark)], command)


if __name__ == "__main__":
    main()

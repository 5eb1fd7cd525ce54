"""Measure the bundled models: on unseen pairs, by cross-validation, and without each of their parts."""

from argparse import Namespace
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cache, partial
from random import Random
from typing import Any

import numpy as np
from sklearn.metrics import balanced_accuracy_score, f1_score, roc_auc_score

from benchmarks.arguments import create_parser
from benchmarks.cache import ResultCache
from benchmarks.report import markdown_table, publish_section
from benchmarks.sets import SETS, SUITES, get_fold_index, read_labelled_pairs
from benchmarks.training.build import Item, create_pipeline, load_items
from benchmarks.training.sets import TRAINING_SETS
from knowledge.lexicon import SOURCES
from recognizer import Recognizer
from recognizer.classifiers import noisy_or
from recognizer.classifiers.clause_classifier import ClauseClassifier
from recognizer.classifiers.folds import create_tuning_folds
from recognizer.cli.scoresheet import format_interval, format_percent
from recognizer.components.base import PairFeatures, TrainingSet
from recognizer.datasets import Example
from recognizer.labels import CONTRADICTION, ENTAILMENT, NEUTRAL, get_entailing_labels
from recognizer.pipeline.decision import decide_label
from recognizer.results.verdict import Decision
from recognizer.scoring import score_decisions

_LABELS = (CONTRADICTION, ENTAILMENT, NEUTRAL)
_FOLD_COUNT = 5
_FRESH_JAPANESE = "Fresh everyday Japanese"
_FEATURE_ABLATIONS = {"Scorer": "clauses.", "Coverage": "coverage.", "Findings": "findings"}
_ALIGNER_ABLATIONS: dict[str, dict[str, Any]] = {
    "Whole system": {},
    "Greedy links for the ILP": {"options": {"solver": "greedy"}},
    "No lexicon": {"without": tuple(SOURCES)},
}


def _read_unseen_sets(args: Namespace) -> dict[str, tuple[str, list[Example]]]:
    """The licences of JRTE and OCNLI keep them out of the weights, so all their pairs are unseen."""

    def draw_sample(examples: list[Example]) -> list[Example]:
        return Random(args.seed).sample(examples, min(args.sample, len(examples)))

    data = args.root / "data"
    return {
        _FRESH_JAPANESE: ("ja", read_labelled_pairs(SUITES / "ja/fresh-2.tsv")),
        "Fresh everyday Chinese": ("zh", read_labelled_pairs(SUITES / "zh/fresh-1.tsv")),
        "Fresh everyday English": ("en", read_labelled_pairs(SUITES / "en/fresh-1.tsv")),
        "JSICK test, a sample": ("ja", draw_sample(read_labelled_pairs(data / "jsick/test.tsv"))),
        "JRTE, a sample": ("ja", draw_sample(SETS["ja"]["jrte"](data))),
        "OCNLI train, a sample": ("zh", draw_sample(SETS["zh"]["ocnli"](data))),
    }


@cache
def _load_peer() -> Any:
    from benchmarks.peer import Peer

    return Peer()


def _decide_pairs(system: str, language: str, examples: Sequence[Example], **parameters: Any) -> list[Any]:
    """Return each pair's decision as JSON values."""
    if system == "peer":
        labels = _load_peer().predict([(example.premise, example.hypothesis) for example in examples])
        return [(label, {label: 1.0}, float(label == ENTAILMENT)) for label in labels]
    return list(Recognizer(system, lang=language, **parameters).decide(examples))


def _is_entailing(examples: Sequence[Example]) -> np.ndarray:
    entailing = get_entailing_labels({str(example.label) for example in examples})
    return np.array([example.label in entailing for example in examples])


def format_unseen(args: Namespace) -> list[str]:
    rows, scores = [], {}
    for title, (language, examples) in _read_unseen_sets(args).items():
        cells = []
        for system in ("default", "symbolic", "peer"):
            results = ResultCache(args, f"unseen-{system}", *[("benchmarks/peer.py",)] * (system == "peer"))
            compute = partial(_decide_pairs, system, language, examples)
            decisions = [Decision(*x) for x in results.get_or_compute(f"{title} {len(examples)}", compute)]
            scores[title, system] = _is_entailing(examples), np.array([x.entailment for x in decisions])
            evaluation = score_decisions(examples, decisions, _LABELS, "")
            interval = format_interval(evaluation.interval("two_way_macro_f1", by_group=True))
            cells += [f"{format_percent(evaluation.two_way_macro_f1)} ({interval})"]
            cells += [format_percent(evaluation.false_entailment_rate)]
        rows.append([title, len(examples), *cells[::2], *cells[1::2]])
    gold, values = scores[_FRESH_JAPANESE, "default"]
    trade_offs = [
        [threshold, *(format_percent((values[side] >= threshold).mean()) for side in (gold, ~gold))]
        for threshold in (0.5, 0.6, 0.7, 0.8, 0.9)
    ]
    systems = ("`default`", "`symbolic`", "Peer")
    return [
        "## Unseen pairs",
        "The first three figures are the macro-F1 of entailment against the rest, in percent, with a 95% "
        "bootstrap interval over premises.\nFalse entailment (FE) is the share of non-entailing pairs that "
        "are called entailment. The fresh suites are model-written and model-labelled,\nand were neither "
        "studied nor trained on. Samples of JRTE and OCNLI that overlap these guided development.",
        markdown_table(["Set", "Pairs", *systems, *(f"FE, {name}" for name in systems)], rows),
        "The effect of `threshold` on `default`, on fresh everyday Japanese:",
        markdown_table(["Threshold", "Entailments found", "False entailment"], trade_offs),
    ]


@cache
def _load_training(root: Any, cache_directory: Any) -> tuple[list[Item], TrainingSet, np.ndarray]:
    """Return the training items, as a training set too, with the noisy-or's out-of-fold outputs."""
    items = load_items(root, cache_directory / "training")
    group_ids: dict[object, int] = {}
    training = TrainingSet(
        [item.features["default"] for item in items],
        np.array([_LABELS.index(item.label) for item in items]),
        np.array([group_ids.setdefault(item.example.group, len(group_ids)) for item in items]),
        np.array([item.weight for item in items]),
        (_LABELS.index(ENTAILMENT),),
    )
    folds = create_tuning_folds(training, create_pipeline("default").options)
    return items, training, noisy_or.fit_network(training, folds)[1]


def _cross_validate(args: Namespace, removed: str | None) -> dict[str, tuple[np.ndarray, ...]]:
    """Return each set's gold answers, decisions and scores, without the features of prefix `removed`."""
    items, training, hazards = _load_training(args.root, args.cache_directory)

    def remove_features(row: PairFeatures) -> PairFeatures:
        values = {name: x for name, x in row.values.items() if not (removed and name.startswith(removed))}
        # Hard conflicts are findings too.
        forced = (row.forced_entailment or None) if removed == "findings" else row.forced_entailment
        return PairFeatures(values, forced_entailment=forced)

    training = training._replace(rows=list(map(remove_features, training.rows)))
    hazards = hazards[:, :0] if removed == "findings" else hazards
    folds = np.array(
        [get_fold_index(replace(x.example, group=f"{x.example.group}."), _FOLD_COUNT) for x in items]
    )
    is_scored = np.array([item.analysis is not None for item in items])
    pipeline, decisions = create_pipeline("default"), {}
    for fold in range(_FOLD_COUNT):
        train, test = np.flatnonzero(folds != fold), np.flatnonzero((folds == fold) & is_scored)
        classifier = ClauseClassifier(pipeline.options)
        classifier.state = {"reverse composer": {}}
        classifier.fit_models(training.select_rows(train), hazards[train])
        rows = training.select_rows(test).rows
        for index, row, values in zip(test, rows, classifier.apply_models(rows, hazards[test]), strict=True):
            decisions[index] = decide_label(
                _LABELS, {ENTAILMENT}, values, pipeline.threshold, row.forced_entailment
            )
    outcomes: dict[str, list[tuple[bool, bool, float]]] = {}
    for index, decision in sorted(decisions.items()):
        outcome = items[index].label == ENTAILMENT, decision.label == ENTAILMENT, decision.entailment
        outcomes.setdefault(items[index].set_name, []).append(outcome)
    return {name: tuple(map(np.array, zip(*rows, strict=True))) for name, rows in outcomes.items()}


def format_folds(args: Namespace) -> list[str]:
    results = {title: _cross_validate(args, x) for title, x in {"": None, **_FEATURE_ABLATIONS}.items()}
    rows = []
    for name, (gold, passed, values) in results[""].items():
        if gold.all() or not gold.any():
            continue
        metric = (
            balanced_accuracy_score if TRAINING_SETS[name].is_document else partial(f1_score, average="macro")
        )
        scores = [metric(*result[name][:2]) for result in results.values()]
        ratios = [passed[gold].mean(), 1 - passed[~gold].mean(), roc_auc_score(gold, values), *scores]
        rows.append([TRAINING_SETS[name].title, f"{len(gold)} ({(~gold).sum()})", *(100 * x for x in ratios)])
    rows.append(["**Mean**", "", *np.mean([row[2:] for row in rows], axis=0)])
    header = ["Set", "Rows (not entailed)", "Passed", "Flagged", "ROC AUC", "Score"]
    return [
        "## `default` by cross-validation, and without each signal",
        f"The rows are those that the scorer has not seen. The classifier is trained {_FOLD_COUNT} "
        "times, with each premise, source or template in one fold.\nScore is two-way macro-F1 for pairs and "
        "balanced accuracy for claims against a source, in percent. A claim is judged in its first reading "
        "only.\nThe last columns give the score after retraining without one signal. The rules and the "
        "weights of the sets were developed on these rows.",
        markdown_table(
            [*header, *(f"No {title.lower()}" for title in _FEATURE_ABLATIONS)],
            [[*row[:2], *(f"{value:.1f}" for value in row[2:])] for row in rows],
        ),
    ]


def format_aligner_ablation(args: Namespace) -> list[str]:
    sets = {
        title: value
        for title, value in _read_unseen_sets(args).items()
        if title.startswith(("JRTE", "OCNLI"))
    }
    rows = []
    for title, parameters in _ALIGNER_ABLATIONS.items():
        cells = []
        for language, examples in sets.values():
            passed = [
                x.label == ENTAILMENT for x in _decide_pairs("default", language, examples, **parameters)
            ]
            cells.append(format_percent(f1_score(_is_entailing(examples), passed, average="macro")))
        rows.append([title, *cells])
    return [
        "## `default` without the ILP or the lexicons",
        f"Two-way macro-F1 on {args.sample} pairs of each set. The model is not retrained.",
        markdown_table(["", *sets], rows),
    ]


SECTIONS: dict[str, Callable[[Namespace], list[str]]] = {
    "unseen": format_unseen,
    "folds": format_folds,
    "aligner-ablation": format_aligner_ablation,
}


def main(argv: Collection[str] | None = None) -> None:
    parser = create_parser(__doc__, sample_size=600, sample_help="pairs of each large set", sections=SECTIONS)
    args = parser.parse_args(argv and list(argv))
    for name in args.sections or SECTIONS:
        publish_section(args.output, name, SECTIONS[name](args), f"bundled ROOT_DIRECTORY {name}")


if __name__ == "__main__":
    main()

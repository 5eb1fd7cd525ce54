"""Rebuild the bundled `default` and `symbolic` models: `python -m benchmarks.training.build ROOT CACHE`."""

import pickle
from argparse import ArgumentParser
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple

from joblib import Parallel, delayed

from benchmarks.training.features import analyse_examples, read_sample
from benchmarks.training.sets import TRAINING_SETS
from recognizer.analysis import Analysis
from recognizer.components.base import PairFeatures
from recognizer.datasets import Example
from recognizer.labels import CONTRADICTION, ENTAILMENT, NEUTRAL, NON_ENTAILMENT
from recognizer.pipeline.loading import BUNDLED_MODELS
from recognizer.pipeline.model_file import save_model
from recognizer.pipeline.pipeline import Pipeline, PipelineConfig, Stage
from recognizer.pipeline.training import fit_classifier

# A false entailment is the worst fault, so entailment needs more than an even chance.
THRESHOLD = 0.6
OPTIONS = {
    # The training data has few errors inside copied text, which are the commonest in summaries.
    "default": {"folds": 4, "threshold": THRESHOLD, "splice_penalty": 3},
    "symbolic": {"C": 1, "gamma": 0.15, "folds": 4, "threshold": THRESHOLD},
}


class Item(NamedTuple):
    """One example with each system's features. `analysis` is kept for the examples to be scored."""

    set_name: str
    example: Example
    features: dict[str, PairFeatures]
    analysis: Analysis | None

    @property
    def weight(self) -> float:
        config = TRAINING_SETS[self.set_name]
        return config.weight * (config.entailment_factor if self.example.label == ENTAILMENT else 1)

    @property
    def label(self) -> str:
        """The three-way label. Where a set says only "unsupported", a conflict makes it a contradiction."""
        if self.example.label != NON_ENTAILMENT:
            return str(self.example.label)
        values = self.features["symbolic"].values
        return CONTRADICTION if values.get("conflict", 0) + values.get("negation.plain", 0) > 0.6 else NEUTRAL


def create_pipeline(system: str) -> Pipeline:
    return Pipeline(PipelineConfig(system, options=OPTIONS[system]))


def cache_set(name: str, root: Path, cache_directory: Path) -> None:
    """Extract and store one set's features without clause scores, unless they are stored already."""
    if (path := cache_directory / f"{name}.pickle").exists():
        return
    config, pipelines = TRAINING_SETS[name], {system: create_pipeline(system) for system in OPTIONS}
    rows = []
    for example, analysis in analyse_examples(config, read_sample(config, root)):
        features = {
            system: pipeline.run([analysis], Stage.EXTRACT_FEATURES, Stage.EXTRACT_FEATURES)[0]
            for system, pipeline in pipelines.items()
        }
        features["default"] = replace(features["default"], findings=features["symbolic"].findings)
        rows.append((name, example, features, analysis if config.is_held_out(example) else None))
    held_out = [index for index, row in enumerate(rows) if row[-1] is not None]
    kept = Random(0).sample(range(len(held_out)), min(len(held_out), config.max_scored_count))
    for index in set(held_out) - {held_out[position] for position in kept}:
        rows[index] = (*rows[index][:-1], None)
    path.write_bytes(pickle.dumps(rows))


def load_items(root: Path, cache_directory: Path) -> list[Item]:
    """Return every training example. Only examples that the scorer has not seen get clause scores."""
    names = list(TRAINING_SETS)
    cache_directory.mkdir(parents=True, exist_ok=True)
    Parallel(-1)(delayed(cache_set)(name, root, cache_directory) for name in names)
    pipeline = create_pipeline("default")
    items = [
        Item(*row)
        for name in names
        for row in pickle.loads((cache_directory / f"{name}.pickle").read_bytes())
    ]
    for item in items:
        if item.analysis is not None:
            (item.features["default"],) = pipeline.run(
                [item.analysis], Stage.SCORE_CLAUSES, Stage.EXTRACT_FEATURES
            )
    return items


def train_system(system: str, items: Sequence[Item]) -> Pipeline:
    pipeline = create_pipeline(system)
    rows, groups = [item.features[system] for item in items], [item.example.group for item in items]
    fit_classifier(pipeline, rows, [item.label for item in items], groups, [item.weight for item in items])
    return pipeline


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="the directory that holds data, documents and corpora")
    parser.add_argument("cache_directory", type=Path, help="features are kept here; empty it after a change")
    args = parser.parse_args()
    items = load_items(args.root, args.cache_directory)
    for system in OPTIONS:
        save_model(train_system(system, items), str(BUNDLED_MODELS[system]))


if __name__ == "__main__":
    main()

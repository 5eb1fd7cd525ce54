"""A cache of the parses and features that several systems share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import partial, reduce
from operator import or_
from typing import Any, NamedTuple

from tqdm import tqdm

from alignment import Aligner
from knowledge.errors import AwaseError
from recognizer.analysis import Analysis, ParsedPair, to_pair
from recognizer.components.base import DEFAULT_BATCH_SIZE, FeatureGroup, PairFeatures
from recognizer.datasets import Example
from recognizer.parallel import map_batches
from recognizer.pipeline.pipeline import Pipeline, Stage


@dataclass(frozen=True)
class Workers:
    """Where an experiment runs, and whether it shows its progress."""

    n_jobs: int | None = 1
    scheduler: str | None = None
    progress: bool = False

    def run_batches(
        self,
        function: Callable[[list[Any]], Iterable[Any]],
        items: Iterable[Any],
        total: int,
        description: str,
        batch_size: int = DEFAULT_BATCH_SIZE,
    ) -> list[Any]:
        """Return the results of `function`, applied to batches of `items`."""
        results = map_batches(
            function, items, n_jobs=self.n_jobs, batch_size=batch_size, scheduler=self.scheduler
        )
        return list(tqdm(results, description, total, leave=False, delay=1, disable=not self.progress))


class Request(NamedTuple):
    """A pipeline, with the indices and labels of the pairs that its groups may be fitted on."""

    pipeline: Pipeline
    train: tuple[int, ...]
    labels: Sequence[str]


class FeatureStore:
    """Caches the parses of some pairs, and the features of each feature group that has been requested."""

    def __init__(self, examples: Sequence[Example], pipeline: Pipeline, workers: Workers) -> None:
        self._workers = workers
        pairs = [to_pair(example) for example in examples]
        self._parsed: list[ParsedPair | AwaseError] = workers.run_batches(
            partial(pipeline.run, last=Stage.SELECT_EVIDENCE), pairs, len(pairs), "parsing"
        )
        self._columns: dict[tuple[object, ...], Sequence[PairFeatures | AwaseError]] = {}

    def compute_features(self, requests: Iterable[Request]) -> None:
        """Compute the missing columns in one pass, in which groups with one aligner share each alignment."""
        missing = {
            key: request._replace(pipeline=_restrict_to_group(request.pipeline, name))
            for request in requests
            for name, group in request.pipeline.groups.items()
            if (key := _get_cache_key(request, group)) not in self._columns
        }
        if not missing:
            return
        pipelines = {key: request.pipeline for key, request in missing.items()}
        if trainable := {key: request for key, request in missing.items() if _is_trainable(request.pipeline)}:
            fit = partial(_fit_pipelines, self._parsed)
            fitted = self._workers.run_batches(fit, trainable.values(), len(trainable), "fitting", 1)
            pipelines.update(zip(trainable, fitted, strict=True))
        extract = partial(_extract_columns, list(pipelines.values()))
        rows = self._workers.run_batches(extract, self._parsed, len(self._parsed), "features")
        self._columns.update(zip(missing, zip(*rows, strict=True), strict=True))

    def get_features(self, request: Request) -> list[PairFeatures | AwaseError]:
        """Return each pair's features from all of the request's groups, or the first error among them."""
        columns = [
            self._columns[_get_cache_key(request, group)] for group in request.pipeline.groups.values()
        ]
        return [
            next((part for part in parts if isinstance(part, AwaseError)), None) or _merge_features(parts)
            for parts in zip(*columns, strict=True)
        ]


def _merge_features(parts: Sequence[PairFeatures]) -> PairFeatures:
    """Merge the groups' features. An answer that any of them forces stays forced."""
    forced = next((part.forced_entailment for part in parts if part.forced_entailment is not None), None)
    return reduce(or_, parts, PairFeatures(forced_entailment=forced))


def _restrict_to_group(pipeline: Pipeline, name: str) -> Pipeline:
    restricted = copy(pipeline)
    group = pipeline.groups[name]
    restricted.groups = {name: type(group)(group.options) if group.is_trainable else group}
    return restricted


def _is_trainable(pipeline: Pipeline) -> bool:
    return any(group.is_trainable for group in pipeline.groups.values())


def _get_cache_key(request: Request, group: FeatureGroup) -> tuple[object, ...]:
    """Return all that a group's features can depend on."""
    pipeline = request.pipeline
    names = group.used_options
    if names is None:
        names = tuple(pipeline.options.keys() - pipeline.classifier.get_option_names())
    options = repr([(name, pipeline.options.get(name)) for name in sorted(names)])
    training = (request.train, pipeline.labels) if group.is_trainable else None
    return type(group), pipeline.aligner, options, pipeline.is_bidirectional, training


def _fit_pipelines(parsed: Sequence[ParsedPair | AwaseError], requests: list[Request]) -> Iterator[Pipeline]:
    """Fit each request's group on the training pairs alone."""
    for pipeline, train, labels in requests:
        results = zip(train, pipeline.run([parsed[i] for i in train], Stage.ALIGN, Stage.ALIGN), strict=True)
        analyses = {index: item for index, item in results if isinstance(item, Analysis)}
        for group in pipeline.groups.values():
            group.fit(analyses.values(), [labels[index] for index in analyses])
        yield pipeline


def _extract_columns(
    pipelines: Sequence[Pipeline], parsed: list[ParsedPair | AwaseError]
) -> list[tuple[PairFeatures | AwaseError, ...]]:
    analyses: dict[tuple[Aligner, bool], list[Analysis | AwaseError]] = {}
    columns = []
    for pipeline in pipelines:
        if (key := (pipeline.aligner, pipeline.is_bidirectional)) not in analyses:
            analyses[key] = pipeline.run(parsed, Stage.ALIGN, Stage.ALIGN)
        columns.append(pipeline.run(analyses[key], Stage.FIND, Stage.EXTRACT_FEATURES))
    return list(zip(*columns, strict=True))

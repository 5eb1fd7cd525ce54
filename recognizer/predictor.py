"""Applying a trained model. This module does not import scikit-learn, which is slow to load."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence, Sized
from importlib.metadata import version
from typing import Any, Self

from tqdm import tqdm

from alignment.aligner import load_dictionaries
from knowledge.errors import AwaseError
from knowledge.lexicon import Dictionary
from recognizer.analysis import Pair
from recognizer.components.base import Options
from recognizer.datasets.conversion import convert_items, to_record
from recognizer.datasets.items import iterate_pairs
from recognizer.parallel import map_batches
from recognizer.pipeline import model_file
from recognizer.pipeline.batching import unwrap_result
from recognizer.pipeline.loading import BundledPipeline, build_pipeline
from recognizer.pipeline.pipeline import Pipeline, PipelineConfig
from recognizer.results.verdict import Decision, Verdict
from recognizer.results.verification import Verification
from recognizer.systems import get_system
from recognizer.verification.batch import RECORD_BATCH_SIZES, BatchVerifier
from recognizer.verification.sources import Sources
from recognizer.verification.verifier import verify

_PAIR_BATCH_SIZES = (8, 64)


class Predictor:
    """The part of `Recognizer` that loads a model and applies it."""

    pipeline_: Pipeline
    _is_loaded = False

    def __init__(
        self,
        system: str = "default",
        *,
        lang: str | None = None,
        threshold: float | None = None,
        entailing_label: str | int | None = None,
        dictionaries: Sequence[Dictionary | str | os.PathLike[str]] = (),
        without: Collection[str] = (),
        options: Options | None = None,
        n_jobs: int | None = 1,
        scheduler: str | None = None,
        progress: bool = False,
    ) -> None:
        self.system = system
        self.lang = lang
        self.threshold = threshold
        self.entailing_label = entailing_label
        self.dictionaries = dictionaries
        self.without = without
        self.options = options
        self.n_jobs = n_jobs
        self.scheduler = scheduler
        self.progress = progress

    @classmethod
    def load(cls, path: str | os.PathLike[str] | None = None, **params: Any) -> Self:
        """Load a trained model.

        Args:
            path: A model file. Without it, the bundled model of `system`, or a system that needs no training.
            **params: The parameters of `Recognizer`. They override the model's own.

        Returns:
            A recognizer that is ready to judge.

        Raises:
            ModelError: The file is invalid or of an unknown version, or the system needs training.
            InputError: A parameter is invalid.
        """
        recognizer = cls(**params)
        if path is not None:
            pipeline = model_file.load_model(
                path, recognizer._without, recognizer.options, system=params.get("system")
            )
            recognizer.system, recognizer.options = pipeline.config.system, dict(pipeline.config.options)
            recognizer.without = tuple(pipeline.config.without)
            recognizer.pipeline_ = pipeline
            if stored_dictionaries := pipeline.config.dictionaries:
                dictionaries = load_dictionaries(recognizer.dictionaries)
                recognizer.dictionaries = model_file.merge_dictionaries(dictionaries, stored_dictionaries)
            if recognizer.entailing_label is None:
                recognizer.entailing_label = pipeline.config.entailing_label
        recognizer._is_loaded = isinstance(recognizer.get_pipeline(), BundledPipeline) or path is not None
        return recognizer

    @property
    def is_loaded(self) -> bool:
        """Whether `load` gave this recognizer a trained model, and it has not been fitted since."""
        return self._is_loaded

    def judge(self, premise: str, hypothesis: str) -> Verdict:
        """Decide whether `premise` entails `hypothesis`.

        Args:
            premise: The text that is taken as true. A long one is searched for evidence.
            hypothesis: The text to judge.

        Returns:
            The verdict, with its reasons and its alignment.

        Raises:
            InputError: A text is empty, too long or in an unsupported language.
        """
        return unwrap_result(self.get_pipeline().judge([Pair(premise, hypothesis)])[0])

    def verify(
        self, source: Sources, text: str, *, question: str | None = None, statements_only: bool = False
    ) -> Verification:
        """Check each claim of a text against its sources.

        Args:
            source: One source, an iterable of sources, a mapping from names to sources, or the result of
                `index_sources`. A source is a string, a `SourceDocument`, a LangChain or LlamaIndex
                document, or a JSON-like record.
            text: The text to check: plain text, Markdown or HTML.
            question: The question that `text` answers. It completes short answers and is never evidence.
            statements_only: Whether to skip code blocks. Greetings and bare titles are always skipped.

        Returns:
            A verdict, reasons and evidence for each claim, and a label and a score for the whole text.

        Raises:
            InputError: `text` is empty, or an argument has an unsupported type, script or size.
        """
        return verify(self.get_pipeline(), source, text, question, statements_only)

    def judge_batch(self, pairs: Iterable[Any]) -> list[Verdict | AwaseError]:
        """Judge many pairs, on this recognizer's workers.

        Args:
            pairs: A DataFrame, or an iterable of mappings, `Example` objects or (premise, hypothesis)
                tuples. Keys and columns are named as in a data file.

        Returns:
            For each pair in order, its verdict with reasons and alignment, or the error that it caused.

        Raises:
            InputError: `pairs` is a string, a single mapping or not iterable.
        """
        return list(self.map_pairs(self.get_pipeline().judge, pairs))

    def verify_batch(
        self, records: Iterable[Any], *, statements_only: bool = False
    ) -> list[Verification | AwaseError]:
        """Verify many texts, on this recognizer's workers. Each worker indexes a shared source once.

        Args:
            records: A DataFrame, or an iterable of mappings with `source`, `text` and optionally `question`.
                The field names of Ragas and DeepEval are recognized.
            statements_only: As in `verify`.

        Returns:
            For each record in order, its verification or the error that it caused.

        Raises:
            InputError: `records` is a string, a single mapping or not iterable.
        """
        function = BatchVerifier(self.get_pipeline(), statements_only)
        return list(
            self.map_items(
                function, convert_items(records, "records", to_record), RECORD_BATCH_SIZES, records
            )
        )

    def decide(self, pairs: Iterable[Any]) -> Iterator[Decision | AwaseError]:
        """Decide many pairs lazily, without reasons, on this recognizer's workers.

        Args:
            pairs: As in `judge_batch`.

        Returns:
            For each pair in order, its decision or the error that it caused.
        """
        return self.map_pairs(self.get_pipeline().decide, pairs)

    def create_pipeline(self) -> Pipeline:
        """Return a new, untrained pipeline with this recognizer's parameters."""
        return Pipeline(self._create_config())

    def labels(self) -> tuple[str, ...]:
        """Return the labels that the model predicts."""
        return self.get_pipeline().labels

    def get_entailing_labels(self) -> frozenset[str]:
        """Return those of `labels()` that mean entailment."""
        return self.get_pipeline().entailing_labels

    def get_signature(self, trained: Pipeline | None = None) -> str:
        """Return the settings and versions behind a score. An experiment passes the `trained` pipeline."""
        pipeline = trained or self.get_pipeline()
        threshold = None if trained else pipeline.classifier.threshold
        origin = "bundled" if isinstance(pipeline, BundledPipeline) else "untrained"
        if trained or "pipeline_" in self.__dict__:
            origin = "trained"
        unsigned_options = ("threshold", *get_system(self.system).local_options)
        fields = {
            "system": self.system,
            "model": origin,
            "lang": self.lang or "auto",
            "threshold": threshold if self.threshold is None else self.threshold,
            "entailing_label": pipeline.config.entailing_label,
            "without": ",".join(pipeline.config.without),
            "dictionaries": ",".join(dictionary.name for dictionary in pipeline.aligner.dictionaries),
            **{name: value for name, value in pipeline.options.items() if name not in unsigned_options},
            **{package: version(package) for package in ("awase", "spacy", "ja-ginza")},
        }
        return "|".join(f"{name}:{value}" for name, value in fields.items() if value not in (None, ""))

    def get_pipeline(self) -> Pipeline:
        """Return the pipeline that judges under the current parameters; it is rebuilt when they change."""
        fitted = self.__dict__.get("pipeline_")
        key = (
            fitted,
            self.system,
            self.lang,
            self.threshold,
            self.entailing_label,
            repr(self.without),
            repr(self.options),
            repr(self.dictionaries),
        )
        cached_key, pipeline = self.__dict__.get("_cached_pipeline", (None, None))
        if cached_key != key or pipeline is None:
            pipeline = build_pipeline(self._create_config(), fitted)
            self._cached_pipeline = key, pipeline
        assert isinstance(pipeline, Pipeline)
        return pipeline

    def _create_config(self) -> PipelineConfig:
        without, dictionaries = tuple(sorted(self._without)), load_dictionaries(self.dictionaries)
        options = dict(self.options or {})
        return PipelineConfig(
            self.system, without, options, dictionaries, self.lang, self.threshold, self.entailing_label
        )

    @property
    def _without(self) -> Collection[str]:
        return [self.without] if isinstance(self.without, str) else self.without

    def map_pairs[Result](
        self, function: Callable[[list[Pair]], list[Result]], pairs: Iterable[Any]
    ) -> Iterator[Result]:
        """Stream the results of a function of batches of pairs, from this recognizer's workers."""
        return self.map_items(function, iterate_pairs(pairs, "pairs"), _PAIR_BATCH_SIZES, pairs)

    def map_items[Result](
        self,
        function: Callable[[list[Any]], list[Result]],
        items: Iterable[Any],
        batch_sizes: tuple[int, int],
        collection: object = None,
    ) -> Iterator[Result]:
        """Stream the results of a function of batches, from this recognizer's workers.

        Args:
            function: Maps a batch of `items` to one result for each.
            items: The input, which is consumed lazily.
            batch_sizes: The initial and the maximum batch size.
            collection: If it has a length, that is the total of the progress bar.
        """
        results = map_batches(
            function,
            items,
            n_jobs=self.n_jobs,
            initial_batch_size=batch_sizes[0],
            batch_size=batch_sizes[1],
            scheduler=self.scheduler,
        )
        total = len(collection) if isinstance(collection, Sized) else None
        return iter(tqdm(results, total=total, unit=" rows", delay=1)) if self.progress else results

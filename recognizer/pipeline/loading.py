"""Combining a configuration with a trained or bundled model."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import cache
from importlib.resources import as_file, files
from typing import Any

from knowledge.errors import ModelError
from recognizer.pipeline.model_file import load_model, merge_dictionaries
from recognizer.pipeline.pipeline import Pipeline, PipelineConfig

BUNDLED_MODELS = {name: files("recognizer") / "models" / f"{name}.awase" for name in ("default", "symbolic")}


class BundledPipeline(Pipeline):
    """A pipeline with a bundled model. It pickles as its configuration, so the model is never sent."""

    def __init__(self, config: PipelineConfig) -> None:
        fitted = _load_bundled_model(config.system)
        super().__init__(_merge_config(config, fitted))
        _copy_state(fitted, self)

    def __reduce__(self) -> tuple[Callable[..., Pipeline], tuple[Any, ...]]:
        return BundledPipeline, (self.config,)


def build_pipeline(config: PipelineConfig, fitted: Pipeline | None = None) -> Pipeline:
    """Return a pipeline that is ready to judge: with the state of `fitted`, or else of the bundled model.

    Raises:
        ModelError: `fitted` does not match `config`, or the system needs training and has no bundled model.
        InputError: `config` is invalid, or has a threshold while no label is known to mean entailment.
    """
    if fitted is not None:
        pipeline = Pipeline(_merge_config(config, fitted))
        _copy_state(fitted, pipeline)
    else:
        pipeline = BundledPipeline(config) if config.system in BUNDLED_MODELS else Pipeline(config)
        if not pipeline.classifier.is_fitted:
            raise ModelError(
                f"{config.system} has no bundled model; train one, and load it", parameter="model"
            )
    pipeline.validate_labels()
    return pipeline


@cache
def _load_bundled_model(system: str) -> Pipeline:
    with as_file(BUNDLED_MODELS[system]) as path:
        return load_model(path)


def _merge_config(config: PipelineConfig, fitted: Pipeline) -> PipelineConfig:
    """Return `config` with the options, dictionaries and entailing label of `fitted` as its defaults."""
    trained = fitted.config
    if trained.system != config.system:
        raise ModelError(f"the model was trained as {trained.system}; fit it again as {config.system}")
    return replace(
        config,
        options={**trained.options, **config.options},
        dictionaries=merge_dictionaries(config.dictionaries, trained.dictionaries),
        entailing_label=trained.entailing_label if config.entailing_label is None else config.entailing_label,
    )


def _copy_state(fitted: Pipeline, pipeline: Pipeline) -> None:
    if missing := sorted(pipeline.groups.keys() - fitted.groups.keys()):
        raise ModelError(f"the model was trained without {', '.join(missing)}; fit it again")
    pipeline.labels, pipeline.schema_version = fitted.labels, fitted.schema_version
    pipeline.classifier = copy(fitted.classifier)  # A shallow copy keeps the classifier's cached arrays.
    pipeline.classifier.options = pipeline.options
    for name, group in pipeline.groups.items():
        group.state = fitted.groups[name].state

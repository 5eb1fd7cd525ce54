"""From a training set's examples to analyses, through the same stages that judging uses."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import batched
from pathlib import Path
from random import Random

from benchmarks.training.sets import TrainingSetConfig
from knowledge.errors import AwaseError
from recognizer.analysis import Analysis, to_pair
from recognizer.datasets import Example
from recognizer.labels import get_label_meanings
from recognizer.pipeline.batching import call_capturing_error
from recognizer.pipeline.inputs import ClaimInput
from recognizer.pipeline.pipeline import Pipeline, PipelineConfig, Stage
from recognizer.verification.verifier import create_claim_inputs

_BATCH_SIZE = 256


def read_sample(config: TrainingSetConfig, root: Path) -> list[Example]:
    """Return at most `config.max_count` examples of a set, with standard label names."""
    examples = config.read(root)
    meanings = get_label_meanings({str(example.label) for example in examples})
    examples = [replace(x, label=meanings[x.label]) for x in examples if x.label in meanings]
    if config.max_count and config.max_count < len(examples):
        # Held-out examples are preferred, because the default classifier can learn only from them.
        rng = Random(0)
        keys = [rng.random() / (1 + 2 * config.is_held_out(example)) for example in examples]
        limit = sorted(keys)[config.max_count]
        return [example for example, key in zip(examples, keys, strict=True) if key < limit]
    return examples


def analyse_examples(
    config: TrainingSetConfig, examples: Sequence[Example]
) -> Iterator[tuple[Example, Analysis]]:
    """Yield each usable example with its alignment and findings."""
    pipeline = Pipeline(PipelineConfig("symbolic", language=config.language))
    for batch in batched(examples, _BATCH_SIZE, strict=False):
        inputs = [
            call_capturing_error(create_claim_input, x) if config.is_document else to_pair(x) for x in batch
        ]
        usable = [(example, item) for example, item in zip(batch, inputs, strict=True) if item is not None]
        analyses = pipeline.run([item for _, item in usable], last=Stage.FIND)
        for (example, _), analysis in zip(usable, analyses, strict=True):
            if not isinstance(analysis, AwaseError):
                yield example, analysis


def create_claim_input(example: Example) -> ClaimInput | None:
    """Return all claims of a text as one hypothesis, since the label is that of the whole text."""
    if not (inputs := create_claim_inputs(example.premise, example.hypothesis)):
        return None
    sentences = [x for item in inputs if item.language == inputs[0].language for x in item.sentences]
    return inputs[0]._replace(sentences=sentences)

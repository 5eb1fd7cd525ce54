"""Write the scorer's training pairs: `python -m benchmarks.training.scorer_pairs ROOT PAIRS_FILE`."""

import json
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import batched, cycle, islice
from pathlib import Path
from random import Random

from alignment import Aligner, get_parser
from alignment.text.sentences import Segment, split_sentences
from benchmarks.training.features import create_claim_input, read_sample
from benchmarks.training.probes import create_probe_pairs
from benchmarks.training.sets import TRAINING_SETS, TrainingSetConfig
from knowledge.utils.languages import LANGUAGES
from recognizer.analysis import parse_by_language
from recognizer.datasets import Example
from recognizer.evidence.selection import select_sentences
from recognizer.pipeline.batching import call_capturing_error
from recognizer.pipeline.inputs import ClaimInput
from recognizer.scorer.wording import join_sentences

_BATCH_SIZE = 256

type ScorerInput = tuple[Example, str, str]
"""An example with its premise and its hypothesis as the scorer reads them."""


def create_scorer_inputs(config: TrainingSetConfig, examples: Sequence[Example]) -> Iterator[ScorerInput]:
    """Yield each usable example. A source is replaced by its evidence, which is not parsed."""
    if not config.is_document:
        for x in examples:
            premise, hypothesis = (
                _normalize_text(text, config.language) for text in (x.premise, x.hypothesis)
            )
            yield x, premise, hypothesis
    else:
        for batch in batched(examples, _BATCH_SIZE, strict=False):
            yield from _select_evidence(batch)


def _select_evidence(examples: Sequence[Example]) -> Iterator[ScorerInput]:
    items = [(x, call_capturing_error(create_claim_input, x)) for x in examples]
    items = [(example, item) for example, item in items if isinstance(item, ClaimInput)]
    graphs = iter(parse_by_language((x.language, x.text, [y]) for _, x in items for y in x.sentences))
    aligner = Aligner()
    for example, (source, _, sentences, language, _) in items:
        lexicon = aligner.get_lexicon(language)
        evidence = {i for x in sentences for i in select_sentences(next(graphs), x, source, lexicon)}
        premise = _join_segments([source.sentences[index] for index in sorted(evidence)], source.language)
        yield example, premise, _join_segments(sentences, language)


@lru_cache(64)
def _normalize_text(text: str, language: str) -> str:
    return _join_segments(split_sentences(text, language=language), language)


def _join_segments(sentences: Sequence[Segment], language: str) -> str:
    return join_sentences([get_parser(language).convert_script(x.text) for x in sentences], language)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="the directory that holds data, documents and corpora")
    parser.add_argument("output_file", type=Path, help="the JSON array of pairs to write, in training order")
    parser.add_argument("--scale", type=float, default=1, help="a factor on each set's scorer_count")
    args = parser.parse_args()
    rng, pairs = Random(0), []
    for config in TRAINING_SETS.values():
        examples = read_sample(config._replace(max_count=None), args.root)
        examples = [x for x in rng.sample(examples, len(examples)) if not config.is_held_out(x)]
        count = round(args.scale * config.scorer_count)
        inputs = islice(cycle(create_scorer_inputs(config, examples)), count)
        pairs += [(premise, hypothesis, example.label) for example, premise, hypothesis in inputs]
    pairs += [pair for language in LANGUAGES for pair in create_probe_pairs(language)]
    args.output_file.write_text(json.dumps(rng.sample(pairs, len(pairs)), ensure_ascii=False), "utf-8")


if __name__ == "__main__":
    main()

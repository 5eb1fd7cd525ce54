"""Ablation: a system is retrained without each feature group, aligner stage and resource."""

from collections.abc import Collection
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from alignment.aligner import load_dictionaries
from alignment.candidates import STAGES
from knowledge.errors import InputError
from knowledge.lexicon.sources import LANGUAGE_SOURCES, SOURCES
from recognizer.estimator import Recognizer
from recognizer.experiments.experiment import Experiment
from recognizer.experiments.variants import create_untrained, create_variant
from recognizer.scoring import Comparison, Evaluation


class Removal(NamedTuple):
    """The system without one component. `change` is its score minus that of the whole system."""

    kind: str
    name: str
    evaluation: Evaluation
    change: Comparison


@dataclass(frozen=True)
class Ablation:
    """The whole system's scores, and those with each part removed."""

    whole: Evaluation
    removals: tuple[Removal, ...]

    def to_dict(self) -> dict[str, Any]:
        """Return all scores as JSON-compatible data."""
        return {
            "whole": self.whole.to_dict(),
            "removals": [
                {"kind": kind, "name": name, "scores": evaluation.to_dict(), "change": asdict(change)}
                for kind, name, evaluation, change in self.removals
            ],
        }


def ablate(
    recognizer: Recognizer, experiment: Experiment, *, only: Collection[str] = (), metric: str = "macro_f1"
) -> Ablation:
    """Retrain a system without each component in turn, and test it against the whole system.

    Args:
        recognizer: The system and its options. Its model, if it has one, is not used.
        experiment: The training and test pairs.
        only: The components to remove, by name or by kind: `group`, `stage`, `resource` or `solver`.
        metric: The metric of each `Removal.change`.

    Returns:
        The evaluation of the whole system and of each removal.

    Raises:
        InputError: `only` has an unknown name.
    """
    recognizer = create_variant(
        create_untrained(recognizer), dictionaries=load_dictionaries(recognizer.dictionaries)
    )
    variants = _create_ablated_variants(recognizer)
    valid_names = list(dict.fromkeys([kind for kind, _ in variants] + [name for _, name in variants]))
    if unknown := [name for name in only if name not in valid_names]:
        raise InputError(
            f"{recognizer.system} has no part {unknown[0]}; choose from {', '.join(valid_names)}",
            parameter="only",
        )
    selected = {
        part: ablated for part, ablated in variants.items() if not only or set(part).intersection(only)
    }
    whole, *rest = experiment.run(recognizer, *selected.values())
    return Ablation(
        whole,
        tuple(
            Removal(*part, ablated, ablated.compare(whole, metric, by_group=True))
            for part, ablated in zip(selected, rest, strict=True)
        ),
    )


def _create_ablated_variants(recognizer: Recognizer) -> dict[tuple[str, str], Recognizer]:
    """Return, for each enabled component by kind and name, the recognizer without it."""
    pipeline = recognizer.create_pipeline()
    aligner = pipeline.aligner
    names = {
        "group": list(pipeline.groups) if len(pipeline.groups) > 1 else [],
        "stage": list(STAGES),
        "resource": [source for source in SOURCES if _is_source_used(source, recognizer.lang)],
    }
    variants = {
        (kind, name): create_variant(recognizer, without=(*pipeline.config.without, name))
        for kind in names
        for name in names[kind]
        if name not in aligner.without
    }
    for dictionary in aligner.dictionaries:
        others = [other for other in aligner.dictionaries if other is not dictionary]
        variants["resource", dictionary.name] = create_variant(recognizer, dictionaries=others)
    if aligner.solver != "greedy":
        variants["solver", "ilp"] = create_variant(recognizer, options={"solver": "greedy"})
    return variants


def _is_source_used(source: str, language: str | None) -> bool:
    """Return whether `language` uses `source`. One that no language lists is shared, except Sudachi."""
    if language not in LANGUAGE_SOURCES:
        return True
    if source == "sudachi":
        return LANGUAGE_SOURCES[language].uses_sudachi
    return source in LANGUAGE_SOURCES[language].tables or all(
        source not in x.tables for x in LANGUAGE_SOURCES.values()
    )

"""The base classes of a system: feature groups and a classifier."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from inspect import getmembers
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from alignment import Aligner
from recognizer.analysis import Analysis
from recognizer.components.options import NumberOption, Option

type FeatureDict = dict[str, float]
"""Numeric features by name. A missing feature is 0."""
type Cues = tuple[str, ...]
"""The categorical features of one finding."""
type FloatArray = NDArray[np.float64]
type Options = Mapping[str, Any]
type State = dict[str, Any]
"""A component's learned parameters: JSON values, NumPy arrays and bytes, in nested dicts and lists."""

DEFAULT_BATCH_SIZE = 256
"""The number of texts or pairs that are processed at once during training."""
REVERSE_SUFFIX = ".reverse"
"""The suffix of a feature name that belongs to the reversed pair."""


@dataclass(frozen=True)
class PairFeatures:
    """All that the classifier and the decision rule read of one pair.

    Attributes:
        values: The numeric features.
        findings: The cues of each finding.
        reverse_findings: The cues of each finding of the reversed pair.
        forced_entailment: True or False if the decision rule fixes the answer, otherwise None.
    """

    values: FeatureDict = field(default_factory=dict)
    findings: tuple[Cues, ...] = ()
    reverse_findings: tuple[Cues, ...] = ()
    forced_entailment: bool | None = None

    def __or__(self, other: PairFeatures) -> PairFeatures:
        return replace(
            self,
            values=self.values | other.values,
            findings=self.findings + other.findings,
            reverse_findings=self.reverse_findings + other.reverse_findings,
        )


_THRESHOLD_OPTION = NumberOption("threshold")


class Component:
    """A part of a system. All that it learns is in `state`, which a model file stores without pickle.

    It declares each option that it reads as a class attribute of the type `Option`.
    """

    def __init__(self, options: Options) -> None:
        self.options = options
        self.state: State = {}


class FeatureGroup(Component):
    """Features that an ablation switches off together."""

    is_trainable = False
    """Whether `fit` must see the training pairs before features can be extracted."""
    used_options: tuple[str, ...] | None = None
    """The only options that it reads, if that is known, so that more systems can share its features."""
    uses_cosine = False
    """Whether it reads the cosine threshold other than through the lexicon, so that a sweep must rerun it."""
    uses_findings = False
    """Whether it reads `Analysis.findings`."""
    uses_clauses = False
    """Whether it reads the clause scores of an `Analysis`."""

    def fit(self, analyses: Iterable[Analysis], labels: Sequence[str]) -> None:
        """Learn from the training pairs."""

    def prepare_batch(self, analyses: Sequence[Analysis]) -> None:
        """Precompute for a whole batch what would be slow pair by pair."""

    def extract_values(self, analysis: Analysis) -> FeatureDict:
        """Return the numeric features of one direction of a pair."""
        return {}

    def extract_cues(self, analysis: Analysis) -> tuple[Cues, ...]:
        """Return the cues of each finding of one direction of a pair."""
        return ()

    def extract_features(self, analysis: Analysis) -> PairFeatures:
        """Return the features of a pair, with those of `analysis.reverse` if it is set."""
        values, findings = self.extract_values(analysis), self.extract_cues(analysis)
        if (reverse := analysis.reverse) is None:
            return PairFeatures(values, findings)
        values = values | {name + REVERSE_SUFFIX: x for name, x in self.extract_values(reverse).items()}
        return PairFeatures(values, findings, self.extract_cues(reverse))


def feature_group(function: Callable[[Analysis], FeatureDict]) -> type[FeatureGroup]:
    """Decorate a function of an analysis to make it a stateless feature group."""
    members = {"__doc__": function.__doc__, "__module__": function.__module__, "used_options": ()}
    return type(function.__name__, (FeatureGroup,), members | {"extract_values": staticmethod(function)})


class TrainingSet(NamedTuple):
    """Labelled features. `targets` index the model's labels; rows of one group stay in one fold."""

    rows: Sequence[PairFeatures]
    targets: NDArray[np.intp]
    groups: NDArray[np.intp]
    weights: FloatArray
    entailing: tuple[int, ...] = ()  # the targets that are known to mean entailment
    entailed: tuple[int, ...] = ()  # the targets that mean entailment of the reversed pair

    def select_rows(self, indices: NDArray[np.intp]) -> TrainingSet:
        """Return the subset at `indices`."""
        rows = [self.rows[index] for index in indices]
        return self._replace(
            rows=rows,
            targets=self.targets[indices],
            groups=self.groups[indices],
            weights=self.weights[indices],
        )

    def reverse_pairs(self) -> TrainingSet:
        """Return the findings of the reversed pairs, which are empty unless the labels are directional."""
        rows = get_reversed_rows(self.rows)
        return self._replace(rows=rows, entailing=self.entailed, entailed=self.entailing)


class Classifier(Component):
    """Maps the features of pairs to a probability for each label."""

    two_way = False
    """Whether it learns only entailment (target 0) against the rest (target 1)."""

    @classmethod
    def get_option_names(cls) -> set[str]:
        """Return the options that only the classifier reads; systems that differ in them share features."""
        declared = getmembers(cls, lambda member: isinstance(member, Option))
        return {"folds", _THRESHOLD_OPTION.name, *(option.name for _, option in declared)}

    @property
    def is_fitted(self) -> bool:
        """Whether it can classify without further training."""
        return bool(self.state)

    @property
    def threshold(self) -> float | None:
        """The minimum probability that counts as entailment; with None, the likeliest label wins."""
        values = {**self.options, **self.state}
        return None if values.get(_THRESHOLD_OPTION.name) is None else _THRESHOLD_OPTION.get_value(values)

    def fit(self, training: TrainingSet) -> None:
        """Learn `state` from labelled features."""
        raise NotImplementedError

    def needs_scores(self, rows: Sequence[PairFeatures]) -> list[bool]:
        """Return whether each pair's clauses must be scored, given its features without clause scores."""
        return [True] * len(rows)

    def predict_proba(self, rows: Sequence[PairFeatures]) -> FloatArray:
        """Return one row of label probabilities for each pair."""
        raise NotImplementedError


@dataclass(frozen=True)
class System:
    """A named configuration of components. `options` holds every option with its default value."""

    groups: Mapping[str, type[FeatureGroup]]
    classifier: type[Classifier]
    without: frozenset[str] = frozenset()
    """The aligner's stages and lexicons that are switched off."""
    as_written: bool = False
    options: Options = field(default_factory=dict)
    aligner: Callable[[Aligner, Options], Aligner] | None = None
    """Creates the system's own aligner from the rule-based one."""
    attached: tuple[str, ...] = ()
    """The options whose files are read for judging, and are therefore stored in a saved model."""
    local_options: tuple[str, ...] = ()
    """The options that name a resource of this machine, and are therefore never stored in a model."""


def get_reversed_rows(rows: Sequence[PairFeatures]) -> list[PairFeatures]:
    """Return the findings of the reversed pairs, as the features of forward pairs."""
    return [PairFeatures(findings=row.reverse_findings) for row in rows]


def build_matrix(rows: Sequence[PairFeatures], names: Sequence[str]) -> FloatArray:
    """Return the numeric features as a dense matrix whose columns are `names`."""
    column = {name: index for index, name in enumerate(names)}
    matrix = np.zeros((len(rows), len(names)))
    for matrix_row, row in zip(matrix, rows, strict=True):
        for name, value in row.values.items():
            if name in column:
                matrix_row[column[name]] = value
    return matrix

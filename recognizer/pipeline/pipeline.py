"""A system's components, and the order of the stages that apply them."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto
from functools import partial, reduce
from itertools import batched
from operator import or_
from typing import Any

from alignment import Aligner
from knowledge.errors import AwaseError, InputError
from knowledge.lexicon import Dictionary
from recognizer.analysis import Analysis, ClauseScore, Pair, ParsedPair
from recognizer.components.base import Options, PairFeatures
from recognizer.components.options import NumberOption, TextOption
from recognizer.evidence.selection import select_evidence
from recognizer.findings import PairIndex, extract_findings
from recognizer.findings.extractor import SCHEMA_VERSION
from recognizer.labels import ENTAILMENT, NON_ENTAILMENT, get_entailing_labels, has_directional_labels
from recognizer.pipeline.batching import call_capturing_error, map_valid, unwrap_result
from recognizer.pipeline.decision import decide_label, get_forced_entailment
from recognizer.pipeline.explanation import describe_clauses, explain_decision
from recognizer.pipeline.inputs import ClaimInput, is_long_pair, parse_inputs, split_long_pair
from recognizer.results.verdict import Decision, Verdict
from recognizer.scorer.clauses import judge_clauses
from recognizer.scorer.session import ClauseScorer, get_scorer
from recognizer.systems import get_system

_ALIGNER_OPTIONS = {"cosine": Aligner.cosine, "solver": Aligner.solver}
_COSINE_OPTION = NumberOption("cosine", maximum=1)
_SOLVER_OPTION = TextOption("solver")
_SCORER_DIRECTORY_OPTION, _PROVIDER_OPTION = TextOption("scorer_directory"), TextOption("provider")
_SENTENCE_BATCH_SIZE = 32

logger = logging.getLogger(__name__)


class Stage(IntEnum):
    """The stages of `Pipeline.run`, in order. Each comment names the stage's output for one item."""

    PARSE = auto()  # ParsedPair, or EvidenceQuery for a long premise
    SELECT_EVIDENCE = auto()  # ParsedPair
    ALIGN = auto()  # Analysis
    FIND = auto()  # Analysis, with findings
    SCORE_CLAUSES = auto()  # Analysis, with clauses
    EXTRACT_FEATURES = auto()  # PairFeatures
    CLASSIFY = auto()  # a probability for each label
    DECIDE = auto()  # Decision
    EXPLAIN = auto()  # Verdict


@dataclass(frozen=True)
class PipelineConfig:
    """The settings of a pipeline. `options` holds only the values that differ from the system's defaults."""

    system: str
    without: tuple[str, ...] = ()
    options: Options = field(default_factory=dict)
    dictionaries: tuple[Dictionary, ...] = ()
    language: str | None = None
    threshold: float | None = None
    entailing_label: str | int | None = None


class Pipeline:
    """The components of one system. It pickles, so that workers can run it.

    Raises:
        InputError: `config` names an unknown system, option or component, or has an invalid threshold.
    """

    def __init__(self, config: PipelineConfig) -> None:
        if config.threshold is not None and not 0 <= config.threshold <= 1:
            raise InputError(f"the threshold must be from 0 to 1, not {config.threshold}")
        system = get_system(config.system)
        defaults: dict[str, Any] = _ALIGNER_OPTIONS | dict(system.options)
        if unknown := sorted(config.options.keys() - defaults.keys()):
            raise InputError(
                f"{config.system} has no setting {', '.join(unknown)}; it has {', '.join(defaults)}"
            )
        self.config = config
        self.options = defaults | dict(config.options)
        self.groups = {
            name: group_type(self.options)
            for name, group_type in system.groups.items()
            if name not in config.without
        }
        if not self.groups:
            raise InputError(f"{config.system} needs one of its feature groups: {', '.join(system.groups)}")
        self.aligner = Aligner(
            system.without | frozenset(config.without).difference(system.groups),
            config.dictionaries,
            _COSINE_OPTION.get_value(self.options),
            _SOLVER_OPTION.get_value(self.options),
            system.as_written,
        )
        if system.aligner is not None:
            self.aligner = system.aligner(self.aligner, self.options)
        self.classifier = system.classifier(self.options)
        self.labels: tuple[str, ...] = (ENTAILMENT, NON_ENTAILMENT)
        self.schema_version = SCHEMA_VERSION

    @property
    def entailing_labels(self) -> frozenset[str]:
        """The labels that mean entailment: the configured one, or else those with a known spelling."""
        return get_entailing_labels(self.labels, self.config.entailing_label)

    def validate_labels(self, require_entailing: bool = False) -> None:
        """Check that an entailing label exists if one is configured, required, or needed by a threshold.

        Raises:
            InputError: No label means entailment.
        """
        if self.entailing_labels:
            return
        labels, name = ", ".join(map(str, self.labels)), self.config.entailing_label
        if name is not None:
            message = f"entailing_label must be one of the model's labels ({labels}), got {name!r}"
            raise InputError(message, parameter="entailing_label")
        if not require_entailing and self.config.threshold is None and self.schema_version == 1:
            # Format 1 could store a threshold that it never applied, and such a model must still open.
            if self.threshold is not None:
                logger.warning(
                    "the model's threshold applies only if entailing_label names one of %s", labels
                )
        elif require_entailing or self.threshold is not None:
            reason = "" if require_entailing else ", which the threshold needs"
            raise InputError(
                f"none of the model's labels ({labels}) is known to mean entailment{reason}; "
                "name one with entailing_label",
                parameter="entailing_label",
            )

    @property
    def is_bidirectional(self) -> bool:
        """Whether the reversed pair is analysed too, as RITE's multi-class task needs."""
        return not self.classifier.two_way and has_directional_labels(self.labels)

    @property
    def threshold(self) -> float | None:
        """The threshold in force: the configured one, or else the classifier's."""
        return self.classifier.threshold if self.config.threshold is None else self.config.threshold

    @property
    def uses_scorer(self) -> bool:
        """Whether a feature group reads the clause scorer."""
        return any(group.uses_clauses for group in self.groups.values())

    def load_scorer(self) -> ClauseScorer:
        """Return the clause scorer that the options select, downloading its weights if necessary."""
        directory = _SCORER_DIRECTORY_OPTION.get_value(self.options)
        return get_scorer(directory or None, _PROVIDER_OPTION.get_value(self.options))

    def score_pair(self, premise: str, hypothesis: str) -> ClauseScore:
        """Return the scorer's output for two texts. The scorer is not loaded before the first call."""
        return self.load_scorer().score_pair(premise, hypothesis)

    def run(self, items: Sequence[Any], first: Stage = Stage.PARSE, last: Stage = Stage.DECIDE) -> list[Any]:
        """Apply the stages from `first` to `last` to a batch.

        Args:
            items: `Pair` or `ClaimInput` values, or the outputs of the stage before `first`.
            first: The first stage to run; at most `Stage.CLASSIFY`.
            last: The last stage to run.

        Returns:
            For each item, the output of `last` or the `AwaseError` that the item caused.
        """

        def run_stage(
            stage: Stage, function: Callable[..., Iterable[Any]], *inputs: Sequence[Any]
        ) -> list[Any]:
            return map_valid(function, *inputs) if first <= stage <= last else list(inputs[-1])

        find = partial(self._add_findings, is_explained=last is Stage.EXPLAIN)
        queries = run_stage(Stage.PARSE, partial(parse_inputs, language=self.config.language), items)
        pairs = run_stage(Stage.SELECT_EVIDENCE, partial(select_evidence, aligner=self.aligner), queries)
        analyses = run_stage(Stage.ALIGN, self._align_pairs, pairs)
        analyses = run_stage(Stage.FIND, find, analyses)
        analyses = run_stage(Stage.SCORE_CLAUSES, self._score_clauses, analyses)
        features = run_stage(Stage.EXTRACT_FEATURES, self._extract_features, analyses)
        probabilities = run_stage(Stage.CLASSIFY, self._classify_features, features)
        decisions = run_stage(Stage.DECIDE, self._decide_labels, features, probabilities)
        return run_stage(Stage.EXPLAIN, self._explain_decisions, analyses, decisions)

    def extract_features(self, inputs: Sequence[Pair | ClaimInput]) -> list[PairFeatures | AwaseError]:
        """Return the features of each input, or the error that it caused."""
        return self.run(inputs, last=Stage.EXTRACT_FEATURES)

    def decide(self, inputs: Sequence[Pair | ClaimInput]) -> list[Decision | AwaseError]:
        """Return the decision for each input, or the error that it caused."""
        return self._run_whole_or_split(inputs, Stage.DECIDE)

    def judge(self, inputs: Sequence[Pair | ClaimInput]) -> list[Verdict | AwaseError]:
        """Return the verdict for each input, with reasons and alignment, or the error that it caused."""
        return self._run_whole_or_split(inputs, Stage.EXPLAIN)

    def _run_whole_or_split(self, inputs: Sequence[Pair | ClaimInput], last: Stage) -> list[Any]:
        results = iter(self.run([item for item in inputs if not is_long_pair(item)], last=last))
        return [
            call_capturing_error(self._run_by_sentence, item, last) if is_long_pair(item) else next(results)
            for item in inputs
        ]

    def _run_by_sentence(self, pair: Pair, last: Stage) -> Any:
        """Return the result for the least entailed sentence, up to the first batch with a failing one."""
        candidates: list[Decision | Verdict] = []
        for batch in batched(split_long_pair(pair, self.config.language), _SENTENCE_BATCH_SIZE, strict=False):
            candidates += map(unwrap_result, self.run(batch, last=last))
            candidates = [min(candidates, key=lambda result: result.entailment)]
            if candidates[0].label not in self.entailing_labels:
                break
        return candidates[0]

    @property
    def _uses_findings(self) -> bool:
        return any(group.uses_findings for group in self.groups.values())

    def _align_pairs(self, pairs: Sequence[ParsedPair]) -> list[Analysis | AwaseError]:
        def align_pair(pair: ParsedPair) -> Analysis:
            premise, hypothesis, translation, is_excerpt = pair
            analysis = Analysis(
                self.aligner.align(premise, hypothesis), self.aligner, translation, is_excerpt=is_excerpt
            )
            if not self.is_bidirectional:
                return analysis
            translation = translation and (translation[1], translation[0])
            reverse = Analysis(self.aligner.align(hypothesis, premise), self.aligner, translation)
            return replace(analysis, reverse=reverse)

        return [call_capturing_error(align_pair, pair) for pair in pairs]

    def _add_findings(self, analyses: Sequence[Analysis], is_explained: bool) -> Iterable[Analysis]:
        def add_findings(analysis: Analysis) -> Analysis:
            findings = extract_findings(PairIndex(analysis.alignment, analysis.lexicon), self.schema_version)
            reverse = analysis.reverse and add_findings(analysis.reverse)
            return replace(analysis, findings=findings, reverse=reverse)

        return map(add_findings, analyses) if is_explained or self._uses_findings else analyses

    def _score_clauses(self, analyses: Sequence[Analysis]) -> Iterable[Analysis]:
        def add_clauses(analysis: Analysis, is_in_doubt: bool) -> Analysis:
            clauses = judge_clauses(analysis, self.score_pair if is_in_doubt else None)
            reverse = analysis.reverse and add_clauses(analysis.reverse, is_in_doubt)
            return replace(analysis, clauses=clauses, reverse=reverse)

        if not self.uses_scorer:
            return analyses
        rows = [unwrap_result(row) for row in self._extract_features(analyses)]
        return map(add_clauses, analyses, self.classifier.needs_scores(rows), strict=True)

    def _extract_features(self, analyses: Sequence[Analysis]) -> list[PairFeatures | AwaseError]:
        # The scorer can recognize a paraphrase that has no related word.
        requires_link = "composition" in self.groups and not self.uses_scorer

        def extract_pair_features(analysis: Analysis) -> PairFeatures:
            forced = get_forced_entailment(analysis, requires_link)
            parts = (group.extract_features(analysis) for group in self.groups.values())
            return reduce(or_, parts, PairFeatures(forced_entailment=forced))

        for group in self.groups.values():
            group.prepare_batch(analyses)
        return [call_capturing_error(extract_pair_features, analysis) for analysis in analyses]

    def _classify_features(self, features: Sequence[PairFeatures]) -> list[list[float]]:
        probabilities: list[list[float]] = self.classifier.predict_proba(features).tolist()
        return probabilities

    def _decide_labels(
        self, features: Sequence[PairFeatures], probabilities: Sequence[list[float]]
    ) -> list[Decision]:
        entailing = self.entailing_labels
        return [
            decide_label(self.labels, entailing, values, self.threshold, row.forced_entailment)
            for row, values in zip(features, probabilities, strict=True)
        ]

    def _explain_decisions(
        self, analyses: Sequence[Analysis], decisions: Sequence[Decision]
    ) -> list[Verdict]:
        redecide = partial(self.run, first=Stage.EXTRACT_FEATURES) if self._uses_findings else None
        entailing = self.entailing_labels
        return [
            Verdict(
                *decision,
                explain_decision(analysis, decision, entailing, redecide),
                analysis.alignment,
                describe_clauses(analysis),
            )
            for analysis, decision in zip(analyses, decisions, strict=True)
        ]

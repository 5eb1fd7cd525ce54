"""An evaluation as an HTML page: the scores, and every wrong row with its reasons and alignments."""

from collections.abc import Sequence
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

from markupsafe import Markup

from alignment.rendering.diagram import render_diagram
from alignment.rendering.style import Spans
from knowledge.errors import AwaseError
from recognizer.analysis import Pair
from recognizer.pipeline.pipeline import Pipeline
from recognizer.predictor import Predictor
from recognizer.results.rendering import create_renderer
from recognizer.results.verification import Claim, Verification
from recognizer.scoring import Evaluation, RecordEvaluation
from recognizer.scoring.confusion import METRIC_NAMES
from recognizer.verification.batch import RECORD_BATCH_SIZES, BatchVerifier

MAX_PICTURES = 2_000
MAX_PICTURES_PER_RECORD = 3


class PairExplanation(NamedTuple):
    """The parts of a verdict that the page shows. It is much smaller to send from a worker."""

    language: str | None = None
    reasons: tuple[str, ...] = ()
    marks: tuple[Spans, Spans] = ((), ())
    picture: Markup | None = None


class ClaimExplanation(NamedTuple):
    """The parts of a claim that the page shows. `marks` are offsets into `text`."""

    text: str
    entailment: float
    marks: Spans
    evidence: tuple[str, ...]
    reasons: tuple[str, ...]
    picture: Markup | None


class RecordExplanation(NamedTuple):
    """The claims behind a wrong verification: the flagged ones, or all if none is flagged."""

    language: str | None = None
    claims: tuple[ClaimExplanation, ...] = ()
    claim_count: int = 0


def report(
    evaluation: Evaluation,
    recognizer: Predictor,
    *,
    title: str = "Evaluation",
    language: str = "en",
    most_pictures: int = MAX_PICTURES,
) -> str:
    """Render an evaluation of pairs or records. Every wrong row is listed.

    Args:
        evaluation: The result of `evaluate`.
        recognizer: The recognizer that was scored. It judges the wrong rows again, to explain them.
        title: The page's title.
        language: The language of the reasons, `en` or `ja`.
        most_pictures: The maximum number of wrong rows that get reasons and alignment diagrams.

    Returns:
        A self-contained HTML page.
    """
    pipeline = recognizer.get_pipeline()
    wrong_items = [item for item in evaluation.items if not item.correct]
    explanations: list[PairExplanation | RecordExplanation]
    if isinstance(evaluation, RecordEvaluation):
        records = [item.record for item in evaluation.items if not item.correct][:most_pictures]
        verifier = BatchVerifier(pipeline, convert=partial(_explain_record, language))
        results = recognizer.map_items(verifier, records, RECORD_BATCH_SIZES, records)
        explanations = [RecordExplanation() if isinstance(x, AwaseError) else x for x in results]
        template, default = "record_report.html", RecordExplanation()._asdict()
    else:
        examples = [item.example for item in wrong_items[:most_pictures]]
        explanations = list(recognizer.map_pairs(partial(_explain_pairs, pipeline, language), examples))
        template, default = "report.html", PairExplanation()._asdict()
    return create_renderer("recognizer.pages").render_page(
        template,
        title=title,
        styles=["verdict.css", "report.css"],
        scripts=["report.js"],
        heading=title,
        evaluation=evaluation,
        metric_names=METRIC_NAMES,
        wrong=list(zip_longest(wrong_items, explanations, fillvalue=default)),
        most_pictures=most_pictures,
        reasons_language=language,
    )


def _explain_pairs(pipeline: Pipeline, language: str, pairs: Sequence[Pair]) -> list[PairExplanation]:
    explanations = []
    for verdict in pipeline.judge(pairs):
        if isinstance(verdict, AwaseError):
            explanations.append(PairExplanation(reasons=(str(verdict),)))
            continue
        reasons = tuple(reason.message(language) for reason in verdict.reasons)
        picture = Markup(verdict.to_svg())
        explanations.append(
            PairExplanation(verdict.alignment.hypothesis.language, reasons, verdict.marks, picture)
        )
    return explanations


def _explain_record(language: str, verification: Verification) -> RecordExplanation:
    claims = [claim for claim in verification.claims if not claim.supported] or verification.claims
    ranked = sorted(claims, key=lambda claim: claim.entailment)
    explanations = (_explain_claim(x, language, i < MAX_PICTURES_PER_RECORD) for i, x in enumerate(ranked))
    return RecordExplanation(verification.language, tuple(explanations), len(verification.claims))


def _explain_claim(claim: Claim, language: str, has_picture: bool) -> ClaimExplanation:
    spans = [(span.start, span.end) for span in claim.spans]
    return ClaimExplanation(
        claim.text,
        claim.entailment,
        [(start - claim.start, end - claim.start) for start, end in spans],
        tuple(evidence.text for evidence in claim.evidence),
        () if claim.supported else tuple(reason.message(language) for reason in claim.reasons),
        render_diagram(claim.alignment, (), spans, claim.scored_ranges)
        if has_picture and claim.alignment and claim.evidence
        else None,
    )

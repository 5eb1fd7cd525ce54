"""From sources and a text to a verdict on each of the text's claims."""

from collections.abc import Iterable, Sequence
from itertools import batched, product

from alignment.text.segment import BlockKind
from knowledge.errors import InputError
from knowledge.types import Relation
from recognizer.labels import CONTRADICTION, NEUTRAL, get_label_meanings
from recognizer.pipeline.batching import unwrap_result
from recognizer.pipeline.inputs import ClaimInput
from recognizer.pipeline.pipeline import Pipeline
from recognizer.results.verdict import Reason, Span
from recognizer.results.verification import Claim, Evidence, Verification
from recognizer.verification.abstention import find_answering_sentence, list_polar_answers
from recognizer.verification.claims import ExtractedClaim, Extraction, extract_claims
from recognizer.verification.conflicts import find_competitors
from recognizer.verification.context import ContextUse, Reading
from recognizer.verification.probes import is_remark
from recognizer.verification.readings import Judgement, Steps, judge_readings
from recognizer.verification.sources import IndexedSources, Sources, index_sources
from recognizer.verification.wording import get_wording

_CLAIM_BATCH_SIZE = 64


def verify(
    pipeline: Pipeline,
    sources: Sources,
    text: str,
    question: str | None = None,
    statements_only: bool = False,
) -> Verification:
    """Judge each claim of `text` against `sources`. See `Recognizer.verify`."""
    indexed = index_sources(sources, pipeline.config.language)
    extraction = extract_claims(text, question, indexed.language, statements_only)
    # An empty list is a search without results, whereas a blank source is more likely a mistake.
    is_blank = indexed.texts and indexed.language is None
    if is_blank and not any(claim.is_abstention for claim in extraction.claims):
        raise InputError("the source is empty", parameter="source")
    verifier = _Verifier(pipeline, indexed, text, extraction)
    claims, ranges = [], list(extraction.skipped)
    for batch in batched(extraction.claims, _CLAIM_BATCH_SIZE, strict=False):
        for claim, result in zip(batch, verifier.verify_claims(batch), strict=True):
            if verifier.is_unlisted_remark(claim, result):
                ranges.append(claim.span)
            else:
                claims.append(result)
    skipped = tuple(map(verifier.get_span, sorted(ranges)))
    worst = min(claims, key=lambda x: (x.supported, not verifier.is_contradiction(x.label)), default=None)
    label = worst.label if worst else verifier.entailment_label
    return Verification(label, tuple(claims), indexed.texts, text, extraction.language, skipped)


def create_claim_inputs(sources: Sources, text: str, question: str | None = None) -> list[ClaimInput]:
    """Return the pipeline input that `verify` judges first for each claim, such as for training.

    Statements that the sources are silent are left out, because the pipeline does not judge them.
    """
    indexed = index_sources(sources)
    extraction = extract_claims(text, question, indexed.language)
    return [
        ClaimInput(view.index, extraction.document, [claim.sentence], claim.language)
        for claim in extraction.claims
        if not claim.is_abstention
        for view in indexed.select_views(claim.language, claim.citations)[:1]
    ]


class _Verifier:
    """Judges the claims of one text."""

    def __init__(
        self, pipeline: Pipeline, sources: IndexedSources, text: str, extraction: Extraction
    ) -> None:
        self.pipeline, self.sources, self.text, self.document = pipeline, sources, text, extraction.document
        pipeline.validate_labels(require_entailing=True)
        self.score_pair = pipeline.score_pair if pipeline.uses_scorer else None
        labels = pipeline.labels
        self.entailing_labels = pipeline.entailing_labels
        self.meanings = get_label_meanings(labels)
        others = [label for label in labels if label not in self.entailing_labels] or [NEUTRAL]
        self.entailment_label = min(self.entailing_labels)
        self.neutral_label = min(others, key=self.is_contradiction)
        self.contradiction_label = max(others, key=self.is_contradiction)

    def is_contradiction(self, label: str) -> bool:
        return self.meanings.get(label) == CONTRADICTION

    def is_unlisted_remark(self, claim: ExtractedClaim, result: Claim) -> bool:
        """Return whether a failed claim is conversation in a wording that the tables do not list."""
        is_refuted = result.conflicts and result.alignment and result.alignment.word_links
        if not self.score_pair or result.supported or is_refuted or claim.is_abstention:
            return False
        is_sentence = (
            claim.literal.kind is BlockKind.PARAGRAPH and claim.context_use is not ContextUse.REQUIRED
        )
        has_digit = any(map(str.isdigit, claim.literal.text))
        return is_sentence and not has_digit and is_remark(self.score_pair, claim.literal, claim.language)

    def verify_claims(self, claims: Sequence[ExtractedClaim]) -> list[Claim]:
        """Advance the procedures of all claims together, with one pipeline call for each round."""
        procedures = [self.verify_claim(claim) for claim in claims]
        results: dict[int, Claim] = {}
        replies: dict[int, Judgement | None] = dict.fromkeys(range(len(claims)))
        while replies:
            requests = {}
            for index, reply in replies.items():
                try:
                    requests[index] = procedures[index].send(reply) if reply else next(procedures[index])
                except StopIteration as stop:
                    results[index] = stop.value
            inputs = [
                ClaimInput(view.index, self.document, [sentence], claims[index].language)
                for index, (sentence, view) in requests.items()
            ]
            verdicts = map(unwrap_result, self.pipeline.judge(inputs) if inputs else ())
            replies = {
                index: Judgement(*request, verdict, verdict.label in self.entailing_labels)
                for (index, request), verdict in zip(requests.items(), verdicts, strict=True)
            }
        return [results[index] for index in range(len(claims))]

    def verify_claim(self, claim: ExtractedClaim) -> Steps[Claim]:
        """Judge the readings of `claim` against its sources, and then against competing source sentences."""
        views = self.sources.select_views(claim.language, claim.citations)
        if claim.absent_topic is not None:
            lexicon = self.pipeline.aligner.get_lexicon(claim.language)
            for view in views:
                index = find_answering_sentence(claim.absent_topic, view.index, lexicon, self.score_pair)
                if index is not None:
                    answer = view.create_evidence(*view.index.sentences[index].span)
                    return self.create_unaligned_claim(claim, self.contradiction_label, answer)
            statements = list_polar_answers(claim.literal, claim.absent_topic, get_wording(claim.language))
            for statement, view in product(statements, views):
                if (found := (yield statement._replace(source_span=claim.span), view)).is_supported:
                    answer = view.create_evidence(*view.index.sentences[found.anchor].span)
                    return self.create_unaligned_claim(claim, self.contradiction_label, answer)
            return self.create_unaligned_claim(claim, self.entailment_label)
        if not views:
            return self.create_unaligned_claim(claim, self.neutral_label)
        judgement, reading = yield from judge_readings(claim, views[0])
        for view in views[1:]:
            if judgement.is_supported:
                break
            other, other_reading = yield from judge_readings(claim, view)
            if other.verdict.entailment > judgement.verdict.entailment:
                judgement, reading = other, other_reading
        if not judgement.is_supported and self.text in self.sources.texts.values():
            # Completing a claim can change it, but a text always follows from its own copy.
            return self.create_unaligned_claim(claim, self.entailment_label)
        if judgement.is_supported:
            lexicon = self.pipeline.aligner.get_lexicon(judgement.view.index.language)
            for index, has_other_value in find_competitors(judgement, lexicon, self.score_pair):
                competing = yield judgement.sentence, judgement.view.isolate_sentence(index)
                if not competing.is_supported and (
                    has_other_value or competing.verdict.label == self.contradiction_label
                ):
                    return self.create_claim(claim, competing, reading, superseded=judgement)
        return self.create_claim(claim, judgement, reading)

    def create_claim(
        self,
        claim: ExtractedClaim,
        judgement: Judgement,
        reading: Reading | None,
        superseded: Judgement | None = None,
    ) -> Claim:
        """Return the result for `claim`. `superseded` is a support that `judgement` conflicts with."""
        verdict, view, own = judgement.verdict, judgement.view, self.get_span(claim.span)
        quotes = [x.premise and view.create_evidence(x.premise.start, x.premise.end) for x in verdict.reasons]
        reasons = [
            Reason(
                reason.kind,
                quote and _to_span(quote),
                reason.hypothesis and self.clip_span(reason.hypothesis, own),
                reason.effect,
                reason.probability,
            )
            for reason, quote in zip(verdict.reasons, quotes, strict=True)
        ]
        evidence, label = _list_evidence(judgement), verdict.label
        conflicts = [x for x in evidence if any(quote and _has_overlap(x, quote) for quote in quotes)]
        if superseded:
            conflicts = evidence[-1:]
            evidence = list(dict.fromkeys([*_list_evidence(superseded), *evidence]))
            if not any(quotes):
                reasons, quotes = [Reason("conflict", _to_span(conflicts[0]), own, 0)], [conflicts[0]]
        elif not self.is_contradiction(label):
            conflicts = []
        elif not conflicts:
            label = self.neutral_label
        is_cross_lingual = view.index.language != claim.language
        if not (judgement.is_supported or conflicts or is_cross_lingual):
            # Sentences that were added in case of a paraphrase are not evidence for a claim that failed.
            premise, links = verdict.alignment.premise, verdict.alignment.word_links
            linked = {
                premise.chunks[x.premise.chunk].sentence
                for x in links
                if x.relation is not Relation.UNRELATED
            }
            evidence = [
                sentence
                for index, sentence in enumerate(evidence)
                if index in linked or any(quote and _has_overlap(sentence, quote) for quote in quotes)
            ]
        topic = reading and (min(reading.topic.starts), max(reading.topic.ends))
        return Claim(
            *own,
            label,
            judgement.is_supported,
            verdict.probabilities,
            tuple(evidence),
            tuple(reasons),
            tuple(quote and quote.source for quote in quotes),
            self.get_span(topic) if topic and topic[1] <= len(self.text) else None,
            verdict.alignment,
            verdict.entailment,
            judgement.sentence.text,
            tuple(conflicts),
            tuple(verdict.scored_ranges),
        )

    def create_unaligned_claim(
        self, claim: ExtractedClaim, label: str, conflict: Evidence | None = None
    ) -> Claim:
        """Return the result for a claim that is decided without the pipeline."""
        own, is_supported = self.get_span(claim.span), label in self.entailing_labels
        reason = Reason("conflict" if conflict else "unsupported", conflict and _to_span(conflict), own, 0)
        conflicts = (conflict,) if conflict else ()
        return Claim(
            *own,
            label,
            is_supported,
            dict.fromkeys(self.pipeline.labels, 0.0) | {label: 1.0},
            conflicts,
            () if is_supported else (reason,),
            () if is_supported else (conflict and conflict.source,),
            None,
            None,
            float(is_supported),
            claim.sentence.text,
            conflicts,
        )

    def get_span(self, span: tuple[int, int]) -> Span:
        return Span(self.text[slice(*span)], *span)

    def clip_span(self, span: Span, claim: Span) -> Span:
        """Return `span` if it is a range of the text. Words of the question or a template map to `claim`."""
        return span if span.start < span.end <= len(self.text) else claim


def _list_evidence(judgement: Judgement) -> list[Evidence]:
    spans: Iterable[tuple[int, int]] = judgement.verdict.alignment.premise.sentences
    return [judgement.view.create_evidence(*span) for span in spans]


def _to_span(evidence: Evidence) -> Span:
    return Span(evidence.text, evidence.start, evidence.end)


def _has_overlap(first: Evidence, second: Evidence) -> bool:
    return first.source == second.source and first.start < second.end and second.start < first.end

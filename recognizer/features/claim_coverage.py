"""How much of the hypothesis the premise contains, whatever the order and the roles of its words."""

from itertools import groupby
from math import log, log1p

from alignment import Mark, Word
from knowledge.types import Relation
from recognizer.analysis import Analysis
from recognizer.components.base import FeatureDict, FeatureGroup
from recognizer.evidence.source_index import list_bigrams, tokenize_text
from recognizer.findings.finding import classify_word
from recognizer.scorer.wording import find_replacements, join_words

_SPLICED_GAP = (0.02, 0.35)
_MIN_REPORT_WORDS = 9


class ClaimCoverage(FeatureGroup):
    """The covered ratios of bigrams and content words, and the amount and kind of what is not covered."""

    used_options = ()
    uses_findings = True

    def extract_values(self, analysis: Analysis) -> FeatureDict:
        return _measure_coverage(analysis) | {"prior.excerpt": float(analysis.is_excerpt)}


def _measure_coverage(analysis: Analysis) -> FeatureDict:
    premise, hypothesis, alignment = analysis.premise, analysis.hypothesis, analysis.alignment
    implied_ids = {i for x in analysis.findings if x.kind == "value.implied" for i in x.hypothesis}
    premise_text = join_words(premise, range(len(premise.words)), find_replacements(alignment))
    tokens = tokenize_text(premise_text)
    terms = {*tokens, *list_bigrams(tokens)}

    def measure_gap(word: Word) -> float:
        if word.id in implied_ids:
            return 0.0
        link = alignment.link_of.get(word.id)
        support = link.confidence if link and link.relation in (Relation.EQUAL, Relation.NARROWER) else 0.0
        own = tokenize_text(word.form)
        own = (list_bigrams(own) if word.quantity or word.form > "\x7f" else []) or own
        return 1 - max(support, sum(term in terms for term in own) / max(len(own), 1))

    words = [word for word in hypothesis.content_words if classify_word(word) != "minor"]
    gaps = [measure_gap(word) for word in words]
    missing = [word for word, gap in zip(words, gaps, strict=True) if gap > 0.5]
    missing_values = {
        "coverage.missing_values": log1p(sum(bool(word.quantity) for word in missing)),
        "coverage.derived_value": float(bool(implied_ids)),
    }
    if premise.language != hypothesis.language:
        return missing_values | {"coverage.cross_lingual": 1.0}
    bigrams = list_bigrams(tokenize_text(join_words(hypothesis, range(len(hypothesis.words)))))
    runs = (len(list(run)) for is_missing, run in groupby(gap > 0.5 for gap in gaps) if is_missing)
    sentence_bigrams = [
        set(list_bigrams(tokenize_text(" ".join(word.form for word in sentence))))
        for sentence in premise.sentence_words
    ]
    bigram_gap = sum(bigram not in terms for bigram in bigrams) / max(len(bigrams), 1)
    is_spliced_report = (
        hypothesis.language == "ja"
        and _SPLICED_GAP[0] < bigram_gap < _SPLICED_GAP[1]
        and len(hypothesis.content_words) >= _MIN_REPORT_WORDS
        and any(Mark.PAST in chunk.marks for chunk in hypothesis.chunks)
    )
    best_count = max(sum(bigram in sentence for bigram in bigrams) for sentence in sentence_bigrams)
    linked_sentences = {premise.chunks[x.premise.chunk].sentence for x in alignment.word_links if x.is_exact}
    return missing_values | {
        f"coverage.language.{hypothesis.language}": 1.0,
        "coverage.sentence_gap": 1 - best_count / max(len(bigrams), 1),
        "coverage.merged_sentences": log(len(linked_sentences) or 1),
        "coverage.bigram_gap": bigram_gap,
        "prior.spliced_report": float(is_spliced_report),
        "coverage.word_gap": sum(gaps) / max(len(gaps), 1),
        "coverage.gap_sum": log1p(sum(gaps)),
        "coverage.longest_gap": log1p(max(runs, default=0)),
        "coverage.missing_names": log1p(sum(bool(word.entity) for word in missing)),
        "coverage.hypothesis_size": log1p(len(words)),
        "coverage.premise_size": log1p(len(premise.content_words)),
    }

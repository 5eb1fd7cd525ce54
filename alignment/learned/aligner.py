"""An aligner that scores links with learned weights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from alignment.aligner import Aligner
from alignment.learned.lattice import Lattice
from alignment.learned.link_features import LinkFeatureExtractor
from alignment.learned.tokens import create_tokens
from alignment.learned.weights import LinkWeights, load_bundled_weights
from alignment.result import Alignment
from alignment.structures.graph import Graph
from alignment.structures.links import WordLink
from knowledge.errors import LanguageError
from knowledge.types import Relation
from knowledge.utils.languages import LANGUAGES

SOURCE = "learned"
NEGATIVE = "negative"
"""The `kind` of a link that the weights classify as evidence against entailment."""


@dataclass(frozen=True)
class LearnedAligner(Aligner):
    """Scores links with a linear model.

    Attributes:
        weights: The model. None selects the bundled weights of the language. If there are none, or if the two
            graphs differ in language, the rule-based scores are used.
        labelled: Whether negative links are included. If false, conflicting words stay unlinked.
    """

    weights: LinkWeights | None = None
    labelled: bool = True

    def align(self, premise: Graph, hypothesis: Graph) -> Alignment:
        """See `Aligner.align`. Also raises `LanguageError` if `weights` is for another language."""
        weights = self.weights or load_bundled_weights(hypothesis.language)
        if weights is None or premise.language != hypothesis.language:
            rule_alignment = super().align(premise, hypothesis)
            links = [
                link for link in rule_alignment.word_links if self.labelled or not link.relation.conflicts
            ]
            return replace(rule_alignment, word_links=tuple(links))
        if weights.language != hypothesis.language:
            trained, given = LANGUAGES[weights.language].name, LANGUAGES[hypothesis.language].name
            raise LanguageError(f"the link weights are for {trained}, and the pair is {given}")
        links = self._decode_links(self.create_extractor(premise, hypothesis), weights)
        total = sum(link.score for link in links)
        return Alignment(premise, hypothesis, tuple(links), total, as_written=self.as_written)

    def create_extractor(
        self, premise: Graph, hypothesis: Graph, tokens: Sequence[Sequence[range] | None] = (None, None)
    ) -> LinkFeatureExtractor:
        """Return the feature extractor of a pair. `tokens` optionally gives the token ranges of each side."""
        sides = create_tokens(premise, tokens[0]), create_tokens(hypothesis, tokens[1])
        return LinkFeatureExtractor(
            *sides, super().align(premise, hypothesis), self.get_lexicon(hypothesis.language)
        )

    def _decode_links(self, extractor: LinkFeatureExtractor, weights: LinkWeights) -> list[WordLink]:
        lattice = Lattice(extractor)
        sums = [weights.compute_scores(factor.features) for factor in lattice.factors]
        scores = [link + max(negative, 0) for link, negative in sums]
        links: dict[int, WordLink] = {}
        for factor in lattice.select_factors(scores, self.solver):
            if (ends := lattice.factors[factor].link) is None:
                continue
            i, j = ends
            if j in links:
                links[j] = links[j]._replace(covers=(i,), score=round(links[j].score + scores[factor], 5))
            else:
                links[j] = _create_link(
                    extractor, i, j, round(scores[factor], 5), negative=sums[factor][1] > 0
                )
        return [link for link in links.values() if self.labelled or link.kind != NEGATIVE]


def _create_link(extractor: LinkFeatureExtractor, i: int, j: int, score: float, negative: bool) -> WordLink:
    """Return the link that the weights selected, with the relation of the rule-based candidate."""
    first, second = extractor.premise[i].word, extractor.hypothesis[j].word
    is_same = first.norm == second.norm
    relation, source = (Relation.EQUAL, "surface") if is_same else (Relation.UNRELATED, SOURCE)
    link = extractor.get_candidate(i, j) or WordLink(
        first, second, relation, score, source, SOURCE, float(is_same)
    )
    link = link._replace(premise=first, score=score, covers=(), piece=None, needs=0)
    return link._replace(kind=NEGATIVE) if negative else link

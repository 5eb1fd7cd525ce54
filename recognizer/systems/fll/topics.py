"""FLL's latent topics. scikit-learn fits the LDA model, and inference uses the stored arrays."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy.special import digamma

from alignment import Graph, get_parser
from alignment.text.sentences import split_sentences
from knowledge.errors import InputError
from recognizer.analysis import Analysis
from recognizer.components.base import DEFAULT_BATCH_SIZE, FeatureDict, FeatureGroup, FloatArray
from recognizer.components.corpus import read_documents
from recognizer.components.options import NumberOption, PathListOption
from recognizer.features.measures import compute_ratio
from recognizer.parallel import map_batches

ALPHA, BETA = 0.1, 0.01

_MAX_VOCABULARY_SIZE = 10_000
_MIN_TEXTS_PER_TOPIC = 20
_EPOCH_COUNT = 10
_UPDATE_COUNT = 30


class Topics(FeatureGroup):
    """Whether the sides have the same top topic, and the cosine of their topic distributions.

    Options: `topics`, the maximum topic count, and `corpus`, to fit on instead of the training texts.
    """

    is_trainable = True
    max_topic_count = NumberOption("topics", minimum=2, maximum=5_000)
    corpus = PathListOption("corpus")
    used_options = (max_topic_count.name, corpus.name)

    def fit(self, analyses: Iterable[Analysis], labels: Sequence[str]) -> None:
        from sklearn.decomposition import LatentDirichletAllocation
        from sklearn.feature_extraction.text import CountVectorizer

        max_topic_count = int(self.max_topic_count)
        graphs: Iterator[Graph] = (
            side for analysis in analyses for side in (analysis.premise, analysis.hypothesis)
        )
        if self.corpus and (first := next(graphs, None)):
            graphs = _parse_corpus(self.corpus, first.language)
        bags = sorted({tuple(word.norm for word in graph.content_words) for graph in graphs} - {()})
        if not bags:
            raise InputError("there are no content words to fit topics on")
        vectorizer = CountVectorizer(analyzer=list, max_features=_MAX_VOCABULARY_SIZE)
        model = LatentDirichletAllocation(
            min(max_topic_count, max(len(bags) // _MIN_TEXTS_PER_TOPIC, 2)),
            doc_topic_prior=ALPHA,
            topic_word_prior=BETA,
            max_iter=_EPOCH_COUNT,
            max_doc_update_iter=_UPDATE_COUNT,
            random_state=0,
        ).fit(vectorizer.fit_transform(bags))
        self.state = {
            "words": {word: index for index, word in enumerate(vectorizer.get_feature_names_out())},
            "weights": model.exp_dirichlet_component_.T.astype(np.float32),
        }

    def extract_values(self, analysis: Analysis) -> FeatureDict:
        return compare_topics(
            self.infer_distribution(analysis.premise), self.infer_distribution(analysis.hypothesis)
        )

    def infer_distribution(self, graph: Graph) -> FloatArray:
        """Return the probability of each topic in a text."""
        vocabulary = self.state["words"]
        return infer_topics(
            self.state["weights"][[vocabulary[w.norm] for w in graph.content_words if w.norm in vocabulary]]
        )


def infer_topics(weights: FloatArray) -> FloatArray:
    """Return the topic distribution by variational inference, from a words-by-topics weight matrix."""
    weights = weights.astype(np.float64)
    counts = np.ones(weights.shape[1])
    for _ in range(_UPDATE_COUNT):
        prior = np.exp(digamma(counts))
        counts = ALPHA + prior * (1 / np.maximum(weights @ prior, 1e-100) @ weights)
    result: FloatArray = counts / counts.sum()
    return result


def compare_topics(premise: FloatArray, hypothesis: FloatArray) -> FeatureDict:
    """Return the features of two distributions. Only topics above the uniform probability count."""
    first, second = (np.where(side > 1 / len(side) + 1e-9, side, 0) for side in (premise, hypothesis))
    return {
        "topics.same": float(first.any() and second.any() and first.argmax() == second.argmax()),
        "topics.cosine": compute_ratio(
            float(first @ second), float(np.linalg.norm(first) * np.linalg.norm(second))
        ),
    }


def _parse_corpus(corpus: Sequence[Path], language: str) -> Iterator[Graph]:
    def parse_batch(batch: list[tuple[str, str]]) -> list[Graph]:
        texts = [(text, split_sentences(text, f"corpus document in {path}")) for path, text in batch]
        return get_parser(language).parse_many(texts)

    return map_batches(parse_batch, read_documents(corpus), n_jobs=1, batch_size=DEFAULT_BATCH_SIZE)

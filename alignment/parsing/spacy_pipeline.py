"""Loads and runs spaCy pipelines. With `encoder.py`, this is the only code that modifies their internals."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import spacy
from spacy.attrs import SHAPE  # type: ignore[import-not-found]
from spacy.language import Language
from spacy.tokens import Doc, Span
from thinc.api import Model, NumpyOps

from alignment.parsing.adapter import Token
from alignment.parsing.encoder import replace_window_encoder
from knowledge.errors import MissingDependencyError

_BATCH_SIZE = 64
_MAX_CACHED_EMBEDDINGS = 8_192  # 1 kB each
_ENTITY_KINDS = {"PERSON": "person", "ORG": "organization", "GPE": "place", "LOC": "place", "FAC": "place"}


def load_pipeline(model_name: str, excluded: Sequence[str]) -> Language:
    """Load a private pipeline without the components `excluded`. The caller's pipelines are unaffected."""
    try:
        nlp = spacy.load(model_name, exclude=list(excluded))
    except OSError as error:
        raise MissingDependencyError(
            f"the parser model {model_name} is not installed; run: python -m spacy download {model_name}"
        ) from error
    replace_window_encoder(nlp.get_pipe("tok2vec").model)  # type: ignore[attr-defined]
    # NumPy's BLAS multiplies matrices of these sizes more than twice as fast as BLIS.
    ops = NumpyOps(use_blis=False)
    for _, component in nlp.pipeline:
        model = getattr(component, "model", None)
        for node in model.walk() if model else ():
            node.ops = ops
    return nlp


def load_parser_only(model_name: str, excluded: Sequence[str]) -> Language:
    """Load a pipeline that only parses, and whose embedding reads only ORTH, SHAPE and the word vectors.

    The string store, which lists every vector key, is not loaded: vectors are looked up by hash.
    """
    nlp = load_pipeline(model_name, [*excluded, "strings"])
    for label in nlp.pipe_labels["parser"]:
        nlp.vocab.strings.add(label)
    vocab: Any = nlp.vocab
    vocab.lex_attr_getters = {SHAPE: vocab.lex_attr_getters[SHAPE]}
    _cache_embedding(nlp.get_pipe("tok2vec").model)  # type: ignore[attr-defined]
    return nlp


def _cache_embedding(tok2vec: Model[Any, Any]) -> None:
    """Embed each distinct word once. Valid only if the embedding depends on the word alone."""
    embedding, width = tok2vec.layers[0], tok2vec.get_dim("nO")
    vectors: dict[int, Any] = {}

    def forward(model: object, docs: Sequence[Doc], is_train: bool) -> tuple[list[Any], None]:
        if len(vectors) > _MAX_CACHED_EMBEDDINGS:
            vectors.clear()
        word_ids, vocab = [doc.to_array("ORTH").tolist() for doc in docs], docs[0].vocab
        if new_ids := sorted(set().union(*word_ids).difference(vectors)):
            (rows,) = embedding.predict([Doc(vocab, [vocab.strings[word_id] for word_id in new_ids])])
            vectors.update(zip(new_ids, rows, strict=True))
        return [np.reshape([vectors[word_id] for word_id in ids], (-1, width)) for ids in word_ids], None

    tok2vec.replace_node(embedding, Model("cached_embedding", forward))


def parse_docs(nlp: Language, docs: Iterable[Doc]) -> list[list[Token]]:
    """Parse each document as one sentence. If `docs` is lazy, the vocabulary does not grow."""
    with nlp.memory_zone():
        parsed = nlp.pipe(map(disable_sentence_splitting, docs), batch_size=_BATCH_SIZE)
        sentences = [read_tokens(doc[:]) for doc in parsed]
    if nlp.has_pipe("lemmatizer"):
        nlp.get_pipe("lemmatizer").cache.clear()  # type: ignore[attr-defined]  # the cache is unbounded
    return sentences


def disable_sentence_splitting(doc: Doc) -> Doc:
    """Mark every token of `doc` but the first as not starting a sentence."""
    starts: Any = doc.to_array("SENT_START")
    starts.view("int64")[1:] = -1
    return doc.from_array(["SENT_START"], starts)


def read_tokens(sentence: Span) -> list[Token]:
    """Convert the spaCy tokens of `sentence`, except whitespace."""
    words = [word for word in sentence if not word.is_space]
    indexes = {word.i: index for index, word in enumerate(words)}
    tokens = []
    for word in words:
        start, lemma = word.idx - sentence.start_char, (word.lemma_ or word.text).lower()
        head = -1 if word.head.i == word.i else indexes.get(word.head.i, -1)
        token = Token(word.text, start, start + len(word), lemma, word.norm_, word.tag_, head, word.dep_)
        token.pos, token.entity = word.pos_ or "X", _ENTITY_KINDS.get(word.ent_type_, "")
        tokens.append(token)
    return tokens

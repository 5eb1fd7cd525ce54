"""Tokenizes with Sudachi, and parses with GiNZA."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from spacy.tokens import Doc, Span
from sudachipy import Dictionary, Morpheme, SplitMode

from alignment.parsing.adapter import Token
from alignment.parsing.spacy_pipeline import disable_sentence_splitting, load_parser_only

# Sudachi's tags provide parts of speech and names, at a fraction of the cost of these components.
_EXCLUDED_COMPONENTS = ["attribute_ruler", "ner", "morphologizer", "compound_splitter", "bunsetu_recognizer"]
_BATCH_SIZE = 256


class GinzaParser:
    def __init__(self) -> None:
        self._nlp = load_parser_only("ja_ginza", _EXCLUDED_COMPONENTS)
        self._sudachi = Dictionary().create(SplitMode.C)
        self._get_vector = lru_cache(maxsize=1 << 14)(self._compute_unit_vector)

    def add_trees(self, sentences: Sequence[list[Token]]) -> None:
        """Set the `head` and `dep` of the tokens that `tokenize_text` returned for each sentence."""
        vocab = self._nlp.vocab
        with self._nlp.memory_zone():
            docs = (Doc(vocab, [t.form for t in tokens], [False] * len(tokens)) for tokens in sentences)
            parsed = self._nlp.pipe(map(disable_sentence_splitting, docs), batch_size=_BATCH_SIZE)
            for doc, tokens in zip(parsed, sentences, strict=True):
                rows = doc.to_array(["HEAD", "DEP"])
                offsets, labels = rows[:, 0].view(np.int64).tolist(), rows[:, 1].tolist()
                for index, (token, offset, label) in enumerate(zip(tokens, offsets, labels, strict=True)):
                    token.head = index + offset if offset else -1
                    token.dep = vocab.strings[label].removesuffix("_bunsetu")

    def convert_spacy_doc(self, sentence: Span) -> list[Token]:
        """Convert the caller's GiNZA parse, adding Sudachi's synonym groups and compound parts."""
        words = [word for word in sentence if not word.is_space]
        indexes = {word.i: index for index, word in enumerate(words)}
        tokens = []
        for word in words:
            start = word.idx - sentence.start_char
            token = Token(word.text, start, start + len(word), word.lemma_.lower(), word.norm_, word.tag_)
            token.inflection = "".join(word.morph.get("Inflection", []))
            token.head = -1 if word.head == word else indexes.get(word.head.i, -1)
            token.dep = word.dep_.removesuffix("_bunsetu")
            if len(entries := self.tokenize_text(word.lemma_)) == 1:
                token.groups, token.parts, token.vector = (
                    entries[0].groups,
                    entries[0].parts,
                    entries[0].vector,
                )
            tokens.append(token)
        return tokens

    def tokenize_text(self, sentence: str) -> list[Token]:
        """Return Sudachi's morphemes, except whitespace."""
        return [self._create_token(m) for m in self._sudachi.tokenize(sentence) if m.surface().strip()]

    def _create_token(self, morpheme: Morpheme) -> Token:
        tag, inflection = _format_tags(morpheme.part_of_speech())
        form, norm = morpheme.surface(), morpheme.normalized_form()
        lemma = morpheme.dictionary_form().lower()
        token = Token(form, morpheme.begin(), morpheme.end(), lemma, norm.lower(), tag, inflection=inflection)
        if not tag.startswith(("助", "補助記号")):
            token.groups = tuple(morpheme.synonym_group_ids())
            token.vector = self._get_vector(norm)
            if len(form) > 2 and len(parts := morpheme.split(SplitMode.A)) > 1:
                token.parts = tuple(part.normalized_form().lower() for part in parts)
        return token

    def _compute_unit_vector(self, word: str) -> bytes:
        if (row := self._nlp.vocab.vectors.find(key=word)) < 0:
            return b""
        vector = np.asarray(self._nlp.vocab.vectors.data[row], dtype=np.float32)
        return bytes((vector / np.linalg.norm(vector)).tobytes())


@lru_cache(maxsize=2048)
def _format_tags(part_of_speech: tuple[str, ...]) -> tuple[str, str]:
    """Return the tag and the inflection in spaCy's format."""
    return (
        "-".join(field for field in part_of_speech[:4] if field != "*"),
        ";".join(field for field in part_of_speech[4:] if field != "*"),
    )

"""The Chinese adapter: spaCy's `zh_core_web_sm`, with a tree rebuilt from word order and function words.

The model's tags are more accurate than its tree, so its tree only resolves what the rules leave ambiguous.
"""

from collections.abc import Sequence
from importlib.util import find_spec

from spacy.tokens import Doc, Span

from alignment.parsing.adapter import Adapter, Sentence, Token
from alignment.parsing.chinese.script import convert_to_simplified
from alignment.parsing.chinese.segmenter import Segmenter
from alignment.parsing.chinese.sentences import build_tree
from alignment.parsing.chinese.words import classify_tokens
from alignment.parsing.spacy_pipeline import load_pipeline, parse_docs, read_tokens
from knowledge.errors import create_missing_extra_error

# The entity recognizer is slower than the parser, and finds few names that the tagger misses.
_EXCLUDED_COMPONENTS = ["attribute_ruler", "ner", "senter"]


class ChineseAdapter:
    def __init__(self) -> None:
        self._nlp = load_pipeline("zh_core_web_sm", _EXCLUDED_COMPONENTS)
        self._segmenter = Segmenter(self._nlp.tokenizer.pkuseg_seg)  # type: ignore[union-attr]

    def convert_script(self, text: str) -> str:
        return convert_to_simplified(text)

    def parse_sentences(self, sentences: Sequence[str]) -> list[Sentence]:
        docs = (Doc(self._nlp.vocab, *self._segmenter.segment_words(sentence)) for sentence in sentences)
        return list(map(self._build_sentence, sentences, parse_docs(self._nlp, docs), strict=False))

    def convert_spacy_doc(self, sentence: Span) -> Sentence:
        text, tokens = convert_to_simplified(sentence.text), read_tokens(sentence)
        for token in tokens:
            token.form = text[token.start : token.end]
        return self._build_sentence(text, tokens)

    def _build_sentence(self, text: str, tokens: list[Token]) -> Sentence:
        tokens, units = classify_tokens(text, tokens, self._segmenter.is_word)
        sentence = build_tree(tokens, units).build_sentence()
        for token in tokens:
            if token.content and token.quantity is None:
                token.parts = self._segmenter.split_compound(token.norm)
        return sentence


def create_adapter() -> Adapter:
    if not (find_spec("opencc") and find_spec("spacy_pkuseg")):
        raise create_missing_extra_error("Chinese needs OpenCC and pkuseg", "zh")
    return ChineseAdapter()

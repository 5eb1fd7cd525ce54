"""The Japanese adapter: Sudachi's tokens, GiNZA's dependency tree, and rule-based bunsetsu."""

from collections.abc import Sequence
from itertools import pairwise

from spacy.tokens import Span

from alignment.parsing.adapter import Adapter, Sentence, Token
from alignment.parsing.japanese.attachment import complete_tree
from alignment.parsing.japanese.bunsetsu import find_phrases
from alignment.parsing.japanese.ginza import GinzaParser
from alignment.parsing.japanese.simple_sentences import find_unambiguous_parents
from alignment.parsing.japanese.words import classify_tokens
from alignment.parsing.token_tree import attach_phrases, merge_tokens


class JapaneseAdapter:
    def __init__(self) -> None:
        self._ginza = GinzaParser()

    def convert_script(self, text: str) -> str:
        return text

    def parse_sentences(self, sentences: Sequence[str]) -> list[Sentence]:
        results, ambiguous = [], []
        for text in sentences:
            morphemes = self._ginza.tokenize_text(text)
            results.append(sentence := _build_sentence(text, morphemes))
            if (parents := find_unambiguous_parents(*sentence)) is None:
                ambiguous.append((morphemes, sentence))
            for phrase, parent in zip(sentence.phrases, parents or (), strict=False):
                phrase.parent = parent
        self._ginza.add_trees([morphemes for morphemes, _ in ambiguous])
        for morphemes, sentence in ambiguous:
            _copy_tree(morphemes, sentence.tokens)
            attach_phrases(*sentence)
        for sentence in results:
            complete_tree(*sentence)
        return results

    def convert_spacy_doc(self, sentence: Span) -> Sentence:
        result = _build_sentence(sentence.text, self._ginza.convert_spacy_doc(sentence))
        attach_phrases(*result)
        complete_tree(*result)
        return result


def _build_sentence(text: str, morphemes: list[Token]) -> Sentence:
    tokens = classify_tokens(text, morphemes)
    return Sentence(tokens, find_phrases(tokens))


def _copy_tree(morphemes: list[Token], tokens: Sequence[Token]) -> None:
    """Give `tokens` the tree of `morphemes`. Each token is one of them, or replaces a sequence of them."""
    indexes = {morpheme.start: index for index, morpheme in enumerate(morphemes)}
    bounds = pairwise([*(indexes[token.start] for token in tokens), len(morphemes)])
    spans = [(start, stop, token) for (start, stop), token in zip(bounds, tokens, strict=True)]
    merge_tokens(
        morphemes, [(start, stop, token) for start, stop, token in spans if token is not morphemes[start]]
    )


def create_adapter() -> Adapter:
    return JapaneseAdapter()

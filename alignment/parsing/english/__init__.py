"""The English adapter: spaCy's `en_core_web_sm`, with its tree converted to content-word heads."""

from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc, Span

from alignment.parsing.adapter import Adapter, Sentence, Token
from alignment.parsing.english.heads import DependencyTree
from alignment.parsing.english.operators import assign_marks
from alignment.parsing.english.roles import assign_roles
from alignment.parsing.english.words import classify_tokens
from alignment.parsing.grammar_tables import get_word_list
from alignment.parsing.spacy_pipeline import load_pipeline, parse_docs, read_tokens


class EnglishAdapter:
    def __init__(self) -> None:
        self._nlp = load_pipeline("en_core_web_sm", ["senter"])
        # spaCy keeps "m." whole, as an abbreviation, which hides the unit at the end of a sentence.
        tokenizer: Any = self._nlp.tokenizer
        tokenizer.rules = {
            text: rule for text, rule in tokenizer.rules.items() if text not in ("g.", "l.", "m.", "s.")
        }
        self._nlp.get_pipe("attribute_ruler").add(*_create_participle_rule())  # type: ignore[attr-defined]

    def convert_script(self, text: str) -> str:
        return text

    def parse_sentences(self, sentences: Sequence[str]) -> list[Sentence]:
        return list(
            map(
                _build_sentence,
                sentences,
                parse_docs(self._nlp, map(self._nlp.make_doc, sentences)),
                strict=False,
            )
        )

    def convert_spacy_doc(self, sentence: Span) -> Sentence:
        """Convert the caller's parse or, if the document has none, parse its tokens."""
        if sentence.doc.has_annotation("DEP"):
            return _build_sentence(sentence.text, read_tokens(sentence))
        docs = (
            Doc(self._nlp.vocab, [word.text for word in span], [bool(word.whitespace_) for word in span])
            for span in [sentence]
        )
        return _build_sentence(sentence.text, parse_docs(self._nlp, docs)[0])


def _create_participle_rule() -> tuple[list[list[dict[str, Any]]], dict[str, str], int]:
    """Return a rule that retags the last word of "there is no dog barking" from noun to participle."""
    ending = {"REGEX": "[aeiouy].*(?<!th)ing$", "NOT_IN": sorted(get_word_list("en", "not_events"))}
    pattern: list[dict[str, Any]] = [
        {"LOWER": "there"},
        {"LOWER": {"IN": ["is", "are", "was", "were"]}},
        {"LOWER": "no"},
        {"DEP": {"IN": ["amod", "compound"]}, "OP": "{1,3}"},
        {"TAG": "NN", "LOWER": ending},
    ]
    return [pattern], {"TAG": "VBG", "POS": "VERB"}, -1


def _build_sentence(text: str, tokens: list[Token]) -> Sentence:
    tree = DependencyTree(classify_tokens(text, tokens))
    tree.promote_content_words()
    assign_roles(tree)
    assign_marks(tree)
    return tree.build_sentence()


def create_adapter() -> Adapter:
    return EnglishAdapter()

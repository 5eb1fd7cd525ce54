"""Each modification of spaCy's internals, compared with stock spaCy."""

import subprocess
import sys
from functools import cache

import numpy as np
import pytest
import spacy

from alignment.parsing.spacy_pipeline import load_parser_only, load_pipeline, parse_docs

GINZA_EXCLUDED = ["attribute_ruler", "ner", "morphologizer", "compound_splitter", "bunsetu_recognizer"]
MODELS = {
    "ja": ("ja_ginza", GINZA_EXCLUDED, load_parser_only),
    "zh": ("zh_core_web_sm", ["attribute_ruler", "ner", "senter"], load_pipeline),
    "en": ("en_core_web_sm", ["senter"], load_pipeline),
}
SENTENCES = {
    "ja": [
        "雨。",
        "姉が焼いたパンを弟が食べた。",
        "市は来年四月、駅前の古い図書館を取り壊して、新しい館を建てる。",
    ],
    "zh": ["下雨。", "弟弟吃了姐姐做的面包。", "市政府明年四月将拆除旧图书馆，并建造一座新的博物馆。"],
    "en": ["Rain.", "Tom ate the bread that Ann baked.", "The city will close the old library next April."],
}
ALL_LANGUAGES = pytest.mark.parametrize("language", MODELS, indirect=True)


@pytest.fixture(scope="module")
def get_pipeline():
    @cache
    def load_modified_pipeline(language):
        model_name, excluded, load = MODELS[language]
        return load(model_name, excluded)

    return load_modified_pipeline


def get_annotations(doc):
    return [(token.text, token.tag_, token.head.i, token.dep_) for token in doc]


@ALL_LANGUAGES
def test_parse_equals_that_of_stock_spacy(get_pipeline, language):
    model_name, excluded, _ = MODELS[language]
    stock, sentences = spacy.load(model_name, exclude=excluded), SENTENCES[language]
    for actual, expected in zip(get_pipeline(language).pipe(sentences), stock.pipe(sentences), strict=True):
        assert get_annotations(actual) == get_annotations(expected)
        assert np.corrcoef(actual.tensor.ravel(), expected.tensor.ravel())[0, 1] > 0.99


@ALL_LANGUAGES
def test_encoding_is_independent_of_the_batch(get_pipeline, language):
    nlp = get_pipeline(language)
    for doc in nlp.pipe(SENTENCES[language]):
        np.testing.assert_allclose(doc.tensor, nlp(doc.text).tensor, atol=1e-3)


@pytest.mark.parametrize("language", ["en"], indirect=True)
def test_parse_docs_returns_one_tree_and_retains_no_words(get_pipeline, language):
    nlp = get_pipeline(language)
    (tokens,) = parse_docs(nlp, map(nlp.make_doc, ["The qzxw barked. A cat slept."]))
    assert [token.head for token in tokens].count(-1) == 1
    assert "qzxw" not in nlp.vocab
    assert not nlp.get_pipe("lemmatizer").cache


def test_spacy_is_imported_without_torch_and_torch_stays_importable(tmp_path):
    (tmp_path / "torch.py").write_text("print('torch imported')")
    code = (
        "from alignment.parsing.spacy_import import *; import_spacy_without_torch(); print('spacy imported')"
    )
    code = f"import sys; sys.path.insert(0, {str(tmp_path)!r}); {code}; import torch"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert result.stdout.splitlines() == ["spacy imported", "torch imported"]

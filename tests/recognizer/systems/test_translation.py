import subprocess
import sys

import pytest

from alignment import get_parser
from knowledge import Lexicon
from knowledge.errors import InputError, MissingDependencyError, ModelError
from recognizer import Recognizer
from recognizer.systems.jaist.translation.glosses import translate_graph
from recognizer.systems.jaist.translation.model import TranslationModel

T5, TO_GERMAN = "google-t5/t5-small", "translate English to German: "
PAIR = {"premise": "犬が走る。", "hypothesis": "猫が走る。"}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("AWASE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def english():
    pytest.importorskip("en_core_web_sm", reason="needs spaCy's English model")


@pytest.fixture
def transformers():
    return pytest.importorskip("transformers", reason="needs the translate extra")


def create_rows(pairs, lang="ja", **options):
    recognizer = Recognizer("jaist", lang=lang, options=options)
    return [row.values for row in recognizer.extract_features(pairs, recognizer.create_pipeline())]


def test_glosses_translate_content_words_and_keep_names():
    graph = translate_graph(get_parser("ja").parse("川端が野菜を買う"), Lexicon("ja"))
    assert [word.lemma for word in graph.content_words] == ["川端", "vegetable", "buy"]


def test_glosses_match_different_spellings():
    (actual,) = create_rows([("三人が本を購入する", "3人が本を購入しない")])
    assert actual["form.jaccard"] < actual["en.form.jaccard"] == 3 / 4


def test_glosses_need_no_english_model():
    script = f"""
import sys
sys.modules["en_core_web_sm"] = sys.modules["transformers"] = None
from recognizer import Recognizer
recognizer = Recognizer("jaist")
print(recognizer.extract_features([{PAIR!a}], recognizer.create_pipeline())[0].values["en.lemma.dice"])"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "0.5"


def test_columns_are_parsed_as_english(english):
    translation = ("A man is playing a guitar.", "The men played guitars.")
    (actual,) = create_rows([PAIR | {"translation": translation}], translation="columns")
    assert (actual["en.form.jaccard"], actual["en.lemma.jaccard"], actual["en.relations.words"]) == (0, 1, 1)


@pytest.mark.parametrize(
    ("translation", "message"), [(None, "premise_en"), ("ab", "premise_en"), (("A dog.", " "), "is empty")]
)
def test_pair_without_its_columns_is_named(english, translation, message):
    pairs = [PAIR | {"translation": ("A dog.", "A cat.")}, PAIR | {"translation": translation}]
    with pytest.raises(InputError, match=f"pair 2: .*{message}"):
        create_rows(pairs, translation="columns")


@pytest.mark.parametrize(
    ("source", "message"), [("google", "gloss, columns"), ("model", "translation_model")]
)
def test_bad_source_is_refused(source, message):
    with pytest.raises(InputError, match=message):
        create_rows([PAIR], translation=source)


def test_missing_extra_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(MissingDependencyError, match=r'pip install "\.\[translate\]"'):
        create_rows([PAIR], translation_model="any")


def test_unusable_cache_is_named(cache):
    cache.write_text("a file")
    with pytest.raises(InputError, match="AWASE_CACHE"):
        create_rows([PAIR], translation_model="any")


def test_directory_without_model_is_rejected(transformers, tmp_path):
    with pytest.raises(ModelError, match="cannot load the translation model"):
        create_rows([PAIR], translation_model=tmp_path)


def test_real_model_translates_once(transformers, monkeypatch):
    expected = {"The house is small.": "Das Haus ist klein."}
    assert TranslationModel(T5, TO_GERMAN).translate_sentences(expected) == expected
    monkeypatch.delattr(transformers.T5ForConditionalGeneration, "forward")
    assert TranslationModel(T5, TO_GERMAN).translate_sentences(expected) == expected


def test_models_output_is_what_gets_measured(transformers, english):
    pair = {"premise": "The house is small.", "hypothesis": "The house is old."}
    given = pair | {"translation": ("Das Haus ist klein.", "Das Haus ist alt.")}
    translated = create_rows([pair], "en", translation_model=T5, translation_prefix=TO_GERMAN)
    assert translated == create_rows([given], "en", translation="columns") != create_rows([pair], "en")

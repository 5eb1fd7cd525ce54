import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

from knowledge import SOURCES, InputError, Kind, Lexicon, Polarity, Relation, Term
from knowledge.dictionaries.entries import load_vocabulary
from knowledge.errors import LanguageError

# The vocabulary has priority over the store, so it is disabled to test the store.
STORE_LEXICONS = {language: Lexicon(language, without=["vocabulary"]) for language in ("ja", "zh", "en")}
JAPANESE = STORE_LEXICONS["ja"]


def get_sources(lexicon, first, second):
    return {fact.source for fact in lexicon.relate(first, second)}


def create_lexicon_with(*enabled_sources, **settings):
    return Lexicon("ja", without=set(SOURCES) - set(enabled_sources), **settings)


@pytest.mark.parametrize(
    ("language", "first", "second", "kind", "relation", "source"),
    [
        ("ja", "林檎", "りんご", Kind.variant, Relation.EQUAL, "sudachi"),
        ("ja", "ＡＢＣ", "abc", Kind.variant, Relation.EQUAL, "surface"),
        ("ja", "購入する", "買う", Kind.synonym, Relation.EQUAL, "sudachi"),
        ("ja", "犬", "動物", Kind.hypernym, Relation.NARROWER, "wordnet"),
        ("ja", "動物", "犬", Kind.hyponym, Relation.BROADER, "wordnet"),
        ("ja", "犬", "猫", Kind.sibling, Relation.ALTERNATIVE, "wordnet"),
        ("ja", "指", "手", Kind.meronym, Relation.UNRELATED, "wordnet"),
        ("ja", "増える", "減る", Kind.antonym, Relation.OPPOSITE, "juman"),
        ("ja", "いびきをかく", "眠る", Kind.entails, Relation.NARROWER, "wordnet"),
        ("ja", "殺す", "死ぬ", Kind.causes, Relation.NARROWER, "wordnet"),
        ("ja", "壊す", "壊れる", Kind.transitivity, Relation.NARROWER, "juman"),
        ("ja", "横浜市", "神奈川県", Kind.inside, Relation.NARROWER, "places"),
        ("ja", "横浜市", "大阪府", Kind.exclusive, Relation.ALTERNATIVE, "places"),
        ("ja", "春", "ばね", Kind.similar, Relation.UNRELATED, "jmdict"),
        ("zh", "医生", "大夫", Kind.synonym, Relation.EQUAL, "wordnet"),
        ("zh", "狗", "动物", Kind.hypernym, Relation.NARROWER, "wordnet"),
        ("zh", "买", "卖", Kind.antonym, Relation.OPPOSITE, "wordnet"),
        ("en", "Car", "automobile", Kind.synonym, Relation.EQUAL, "wordnet"),
        ("en", "snore", "sleep", Kind.entails, Relation.NARROWER, "wordnet"),
        ("en", "hot", "cold", Kind.antonym, Relation.OPPOSITE, "wordnet"),
    ],
)
def test_relate_returns_kind_and_converse(language, first, second, kind, relation, source):
    best, converse = (
        STORE_LEXICONS[language].relate(first, second)[0],
        STORE_LEXICONS[language].relate(second, first)[0],
    )
    assert (best.kind, best.relation, best.source) == (kind, relation, source)
    assert (converse.kind, converse.relation) == (kind.converse, relation.converse)
    assert 0 < best.confidence <= 1
    assert converse.confidence == pytest.approx(best.confidence, abs=0.002)


@pytest.mark.parametrize("word", ["民主主義", "", " ", "犬\t\n", "\ud800", "あ" * 100_000], ids=range(6))
def test_unrelated_or_invalid_words_have_no_facts(word):
    assert JAPANESE.relate("鉛筆", word) == ()


def test_hypernyms_have_a_distance():
    near, far = (STORE_LEXICONS["en"].relate("poodle", word)[0] for word in ("dog", "mammal"))
    assert (near.distance, far.distance) == (1, 5)
    assert near.confidence > far.confidence
    assert JAPANESE.ancestors("犬")[:2] == ("canine", "carnivore")


def test_similarity_is_graded():
    scores = [JAPANESE.similarity("犬", word) for word in ("犬", "猫", "鉛筆", "民主主義")]
    assert 1 == scores[0] > scores[1] > scores[2] > scores[3] >= 0
    assert JAPANESE.definition_similarity("犬", "猫") > JAPANESE.definition_similarity("犬", "鉛筆")


def test_polarity():
    assert JAPANESE.polarity("美しい") == Polarity(1, "sentiwordnet")
    assert JAPANESE.polarity("悲しい") == Polarity(-1, "sentiwordnet")
    assert JAPANESE.polarity("机") is None
    assert Lexicon("ja", without="sentiwordnet").polarity("美しい") is None


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("食べる 壊す 開ける 集める", True),
        ("走る 壊れる 集まる ある", False),
        ("開く 閉じる 吹く 犬 ぽげる", None),
    ],
)
def test_transitivity(words, expected):
    assert {word: JAPANESE.is_transitive(word) for word in words.split()} == dict.fromkeys(
        words.split(), expected
    )


def test_categories_glosses_and_prefectures():
    assert [JAPANESE.category(word) for word in ("医者", "横浜市", "ぽげ")] == ["person", "place", ""]
    assert JAPANESE.glosses("食べる")[0] == "eat"
    assert JAPANESE.prefectures("府中市") == {"東京都", "広島県"}


def test_relate_uses_term_norm_and_groups():
    assert JAPANESE.relate(Term("いぬ", "犬", "NOUN"), "動物")[0].kind is Kind.hypernym
    assert get_sources(JAPANESE, Term("ぽげ", groups=(7,)), Term("ぴよげ", groups=(7,))) == {"sudachi"}


def test_vocabulary_has_priority():
    assert Lexicon("ja").relate("大きい", "小さい")[0].source == "vocabulary"


@pytest.mark.parametrize(
    ("source", "first", "second"),
    [
        ("sudachi", "購入", "買う"),
        ("wordnet", "犬", "動物"),
        ("wiktionary", "富士山", "山"),
        ("juman", "増える", "減る"),
        ("wikipedia", "スマホ", "スマートフォン"),
        ("jmdict", "増える", "減る"),
        ("places", "横浜市", "神奈川県"),
        ("vocabulary", "大きい", "小さい"),
    ],
)
def test_without_disables_source(source, first, second):
    assert source in get_sources(Lexicon("ja"), first, second)
    assert source not in get_sources(Lexicon("ja", without=[source]), first, second)


def test_no_sources_relates_only_identical_words():
    assert (
        create_lexicon_with().relate("林檎", "りんご") == create_lexicon_with().relate("増える", "減る") == ()
    )
    assert get_sources(create_lexicon_with(), "犬", "犬") == {"surface"}


@pytest.mark.parametrize(
    ("language", "misspelt", "spelt", "broader"),
    [("ja", "レストラーン", "レストラン", "建物"), ("en", "elephaant", "elephant", "animal")],
)
def test_fuzzy_lookup(language, misspelt, spelt, broader):
    lexicon = STORE_LEXICONS[language]
    guessed, exact = lexicon.relate(misspelt, broader)[0], lexicon.relate(spelt, broader)[0]
    assert guessed.kind is exact.kind is Kind.hypernym
    assert guessed.confidence < exact.confidence
    assert lexicon.knows(spelt)
    assert not lexicon.knows(misspelt)
    for cosine in (0.97, 1):
        assert Lexicon(language, cosine=cosine).relate(misspelt, broader) == ()


@pytest.mark.parametrize(("word", "near"), [("unelephant", "elephant"), ("elephant2", "elephant")])
def test_fuzzy_lookup_skips_negation_and_digits(word, near):
    assert STORE_LEXICONS["en"].relate(word, near) == ()


def test_fuzzy_match_with_other_prefix_is_only_similar():
    assert {fact.kind for fact in STORE_LEXICONS["en"].relate("xelephant", "animal")} == {Kind.similar}


@pytest.mark.parametrize(
    ("language", "settings", "error", "message"),
    [
        ("fr", {}, LanguageError, "language must be one of ja, zh, en, got 'fr'"),
        ("ja", {"without": ["cyc"]}, InputError, "unknown source cyc"),
        ("ja", {"cosine": 0}, InputError, "cosine must be"),
    ],
)
def test_constructor_rejects_invalid_arguments(language, settings, error, message):
    with pytest.raises(error, match=message):
        Lexicon(language, **settings)


def test_lexicon_is_picklable_and_thread_safe():
    original = create_lexicon_with("wordnet", cosine=0.8)
    restored = pickle.loads(pickle.dumps(original))
    words = ["犬", "猫", "馬", "鯨"]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(restored.relate, words, ["動物"] * 4))
    assert repr(restored) == repr(original)
    assert all(results)
    assert results == [original.relate(word, "動物") for word in words]


@pytest.mark.parametrize("language", ["ja", "zh"])
def test_vocabulary_synonyms_are_not_antonyms(language):
    entries = load_vocabulary(language)
    lexicon = Lexicon(language, without=set(SOURCES) - {"vocabulary"})
    synonyms = [(a, b) for a in entries.links for kind, b in entries.iter_related(a) if kind is Kind.synonym]
    assert len(synonyms) > 1000
    assert [pair for pair in synonyms if Kind.antonym in {fact.kind for fact in lexicon.relate(*pair)}] == []


def test_antonyms_are_inherited_from_synonyms():
    assert create_lexicon_with("vocabulary").relate("赴く", "来る")[0].kind is Kind.antonym

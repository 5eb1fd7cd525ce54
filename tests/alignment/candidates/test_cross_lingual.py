"""Alignment and word translation between two languages."""

import pytest

from alignment import Aligner, Alignment, align, get_parser, translate_word
from alignment.candidates.romanization import normalize_romanization, romanize_name
from alignment.learned import LearnedAligner
from knowledge.errors import LanguageError

JAPANESE = "田中さんは2023年4月に東京で本を3冊買った。"
ENGLISH = "Tanaka bought three books in Tokyo in April 2023."
CHINESE = "他昨天在北京购买了三台电脑。"


def get_links(alignment):
    return {(link.premise.text, str(link.relation), link.hypothesis.text) for link in alignment.word_links}


@pytest.mark.parametrize(
    ("text", "english", "expected"),
    [
        (JAPANESE, ENGLISH, {"田中 Tanaka", "買っ bought", "3冊 three", "本 books", "2023年4月 April 2023"}),
        ("売上は120億円だった。", "Sales were 12 billion yen.", {"売上 Sales", "120億円 12 billion yen"}),
        ("AppleがiPhoneを発表した。", "Apple announced the iPhone.", {"Apple Apple", "発表 announced"}),
        (CHINESE, "He bought three computers in Beijing.", {"北京 Beijing", "电脑 computers", "三台 three"}),
    ],
)
def test_translations_are_linked_in_both_directions(text, english, expected):
    forward, backward = align(text, english), align(english, text)
    assert expected <= {f"{a} {b}" for a, relation, b in get_links(forward) if relation == "equal"}
    assert expected <= {f"{b} {a}" for a, relation, b in get_links(backward) if relation == "equal"}
    assert forward.hypothesis.language == backward.premise.language == "en" != forward.premise.language
    assert Alignment.from_dict(forward.to_dict()) == forward


@pytest.mark.parametrize(
    ("premise", "hypothesis", "expected"),
    [
        (JAPANESE, ENGLISH.replace("three", "five"), ("3冊", "alternative", "five")),
        (JAPANESE, ENGLISH.replace("bought", "sold"), ("買っ", "opposite", "sold")),
        ("A dog is running in the park.", "动物在公园里跑。", ("dog", "narrower", "动物")),
        ("Googleが会社を買った。", "Microsoft bought the company.", ("Google", "alternative", "Microsoft")),
    ],
)
def test_relations_hold_across_languages(premise, hypothesis, expected):
    assert expected in get_links(align(premise, hypothesis))


def test_transliterated_name_is_not_a_conflict():
    alignment = align("シュワルツが本を買った。", "Schwartz bought a book.")
    assert not any(link.relation.conflicts for link in alignment.word_links)


def test_compound_is_linked_to_several_words():
    japanese, english = "兄は東京大学で学んだ。", "My brother studied at the University of Tokyo."
    expected = {("東京大学", "equal", "University"), ("東京大学", "equal", "Tokyo")}
    assert expected <= get_links(align(japanese, english))
    backward = align(english, japanese)
    assert {"University", "Tokyo"}.isdisjoint(word.text for word in backward.unused.words)


def test_disabled_sources_give_no_translation():
    alignment = align(JAPANESE, ENGLISH, without=["jmdict", "wordnet", "slot", "inference"])
    assert {"bought", "books"} <= {word.text for word in alignment.unaligned.words}


def test_learned_aligner_uses_rule_based_links_across_languages():
    graphs = get_parser("en").parse("He bought computers."), get_parser("zh").parse(CHINESE)
    assert LearnedAligner().align(*graphs) == Aligner().align(*graphs)


def test_explicit_language_must_match_both_texts():
    with pytest.raises(LanguageError, match="hypothesis is English"):
        align(JAPANESE, ENGLISH, lang="ja")


@pytest.mark.parametrize(
    ("language", "text", "target_language", "expected"),
    [
        ("en", "Customers bought it from Apple in Tokyo.", "ja", {"顧客", "買う", "apple", "東京"}),
        ("en", "Customers bought computers in Beijing.", "zh", {"顾客", "购买", "电脑", "北京"}),
        ("ja", JAPANESE, "en", {"tanaka", "tokyo", "book", "buy"}),
        ("zh", CHINESE, "en", {"beijing", "buy", "computer"}),
    ],
)
def test_translate_word_returns_dictionary_forms(language, text, target_language, expected):
    words, lexicon = get_parser(language).parse(text).content_words, Aligner().get_lexicon(language)
    translations = {word: translate_word(word, lexicon, target_language) for word in words}
    assert expected <= {spelling for spellings in translations.values() for spelling in spellings}
    assert not any(spellings for word, spellings in translations.items() if word.quantity)


@pytest.mark.parametrize(
    ("name", "spelling"),
    [
        ("佐藤", "Satō"),
        ("佐藤", "Satoh"),
        ("札幌", "Sapporo"),
        ("新宿", "Shinjuku"),
        ("京都", "Kyoto"),
        ("松本", "Matsumoto"),
    ],
)
def test_romanization_matches_common_spellings(name, spelling):
    assert romanize_name(name) == normalize_romanization(spelling)

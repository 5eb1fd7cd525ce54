import gzip
import json
import pickle

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from knowledge import Dictionary, InputError, Kind, Lexicon, Polarity, Relation

TRIPLES = "弊社\tsynonym\t山田商事\n青プラン\tnarrower\t定額プラン\n"
SUDACHI = """\
000001,1,0,1,0,0,0,(),甲便,,
000001,1,,1,0,0,2,(),乙便,,
000001,1,1,2,0,0,0,(),丙便,,
000001,1,2,3,0,0,0,(),丁便,,

000002,1,0,1,0,0,0,(),戊便,,
"""
THESAURUS = """\
id,見出し語,大分類１,大分類２,中分類,小分類１,小分類２
1,運搬する,変化,位置,物,運ぶ,
2,担ぐ,変化,位置,物,運ぶ,
3,眠る,変化,位置,人,休む,
"""
CILIN = "Aa01A01= 甲人 乙人\nAa01A02# 丙人 丁人\nAa01A03@ 戊人\n"
HEALER = "{human|人:HostOf={Occupation|职位},{doctor|医治:agent={~}}}"
TEACHER = "{human|人:HostOf={Occupation|职位},{teach|教:agent={~}}}"
DEFINED = {"甲师": HEALER, "乙师": HEALER, "丙师": TEACHER}


@pytest.fixture
def load_dictionary(tmp_path):
    def write_and_load(content, name="mine.txt", encoding=None):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return Dictionary.load(path, encoding)

    return write_and_load


def get_dictionary_kinds(dictionary, first, second, language="ja"):
    facts = Lexicon(language, dictionaries=[dictionary]).relate(first, second)
    return [fact.kind for fact in facts if fact.source == dictionary.name]


@pytest.mark.parametrize(
    ("name", "relation"),
    [
        ("synonym", Relation.EQUAL),
        ("同義語", Relation.EQUAL),
        ("narrower", Relation.NARROWER),
        ("Is-A", Relation.NARROWER),
        ("entails", Relation.NARROWER),
        ("broader", Relation.BROADER),
        ("antonym", Relation.OPPOSITE),
        ("exclusive", Relation.ALTERNATIVE),
        ("similar", Relation.UNRELATED),
    ],
)
def test_entry_overrides_store(load_dictionary, name, relation):
    lexicon = Lexicon("ja", dictionaries=[load_dictionary(f"犬\t{name}\t猫\n", "pets.tsv")])
    assert [(fact.relation, fact.source) for fact in lexicon.relate("犬", "猫")] == [(relation, "pets.tsv")]
    assert [fact.relation for fact in lexicon.relate("猫", "犬")] == [relation.converse]
    assert lexicon.relate("犬", "動物") == Lexicon("ja").relate("犬", "動物")


def test_multiword_entries_are_normalized():
    dictionary = Dictionary(
        [("腹 を 立てる", "synonym", "立腹する"), ("Ｓｅｒｖｉｃｅ  Desk", "synonym", "help line")]
    )
    assert get_dictionary_kinds(dictionary, "腹を立てる", "立腹") == [Kind.synonym]
    assert get_dictionary_kinds(dictionary, "service desk", "Help line", "en") == [Kind.synonym]
    assert "腹を立てる" in Lexicon("ja", dictionaries=[dictionary]).phrases


def test_pickled_lexicon_keeps_dictionaries(load_dictionary):
    restored = pickle.loads(pickle.dumps(Lexicon("ja", dictionaries=[load_dictionary(TRIPLES)])))
    assert restored.relate("弊社", "山田商事")[0].source == "mine.txt"


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(TRIPLES.replace("\t", ","), id="commas"),
        pytest.param("sep=;\n" + TRIPLES.replace("\t", ";"), id="excel separator line"),
        pytest.param("\ufeff" + TRIPLES.replace("\n", "\r\n"), id="windows"),
        pytest.param("# ours\n\n語\t関係\t語\n" + TRIPLES.replace("\n", "\t\t\n\t\t\n"), id="padding"),
        pytest.param("word\trelation\tword\tnote\n" + TRIPLES.replace("\n", "\tnew\n"), id="notes"),
        pytest.param("用語集\t\t\n\n" + TRIPLES, id="title"),
        pytest.param("Terms, 2nd edition\nUpdated\t2024\nword\trelation\tword\n" + TRIPLES, id="title block"),
        pytest.param(TRIPLES.encode("cp932"), id="cp932"),
        pytest.param(TRIPLES.encode("utf-16"), id="utf-16"),
    ],
)
def test_load_accepts_exported_triples(load_dictionary, content):
    dictionary = load_dictionary(content)
    assert dictionary.phrases == {"弊社", "山田商事", "青プラン", "定額プラン"}
    assert get_dictionary_kinds(dictionary, "青プラン", "定額プラン") == [Kind.hypernym]


@pytest.mark.parametrize(
    "content",
    [
        "用語,正式名称\n弊社,山田商事\n当社,山田商事\nポチ,経費システム\n",
        "社内用語集\n\nTerm;Synonym\n山田商事;弊社、当社\nポチ;経費システム\n",
        "No,正式名称,略称,備考\n1,山田商事,弊社,社外向け\n2,経費システム,ポチ\n3,総務部,,略さない\n",
    ],
)
def test_glossary_is_read_as_synonyms(load_dictionary, content):
    dictionary = load_dictionary(content)
    assert get_dictionary_kinds(dictionary, "弊社", "山田商事") == [Kind.synonym]
    assert get_dictionary_kinds(dictionary, "経費システム", "ポチ") == [Kind.synonym]
    assert dictionary.phrases <= {"弊社", "当社", "山田商事", "ポチ", "経費システム"}


@pytest.mark.parametrize("content", [SUDACHI, THESAURUS, CILIN, f"甲师\t{HEALER}\n", "机\tp\n"])
def test_title_row_is_skipped_in_every_format(load_dictionary, content):
    assert load_dictionary(f"辞書 第2版\n\n{content}").to_dict() == load_dictionary(content).to_dict()


@pytest.mark.parametrize(
    "content", [TRIPLES, SUDACHI, CILIN, f"甲师\t{HEALER}\n", "机\tp\n", "買 买 [mai3] /to buy/\n"]
)
def test_dict_round_trip_is_lossless(load_dictionary, content):
    original = load_dictionary(content)
    restored = Dictionary.from_dict(json.loads(json.dumps(original.to_dict())))
    assert (restored.name, vars(restored.entries)) == (original.name, vars(original.entries))


@pytest.mark.parametrize("change", [{"links": [["犬", "synonym", "猫"]]}, {"links": 3}, {"glosses": []}])
def test_from_dict_rejects_invalid_data(change):
    with pytest.raises(InputError, match="invalid dictionary data"):
        Dictionary.from_dict(Dictionary().to_dict() | change)


def test_load_accepts_encoding_and_gzip(load_dictionary):
    compressed = gzip.compress(TRIPLES.encode("euc_jp"))
    assert load_dictionary(compressed, "mine.tsv.gz", "euc_jp").phrases == load_dictionary(TRIPLES).phrases


def test_sudachi_synonyms_follow_their_expansion_flags(load_dictionary):
    dictionary = load_dictionary(SUDACHI)
    kinds = [get_dictionary_kinds(dictionary, "甲便", other) for other in ("乙便", "丙便", "丁便", "戊便")]
    assert kinds == [[Kind.synonym], [Kind.entails], [], []]
    assert get_dictionary_kinds(dictionary, "丙便", "甲便") == [Kind.entailed]


@pytest.mark.parametrize(
    "content", [THESAURUS, "運搬する\t運ぶ\n担ぐ\t運ぶ\n眠る\t休む\n"], ids=["thesaurus", "two columns"]
)
def test_predicate_classes_give_similar_kind(load_dictionary, content):
    dictionary = load_dictionary(content)
    assert get_dictionary_kinds(dictionary, "運搬", "担ぐ") == [Kind.similar]
    assert get_dictionary_kinds(dictionary, "運搬", "眠る") == []


@pytest.mark.parametrize(
    ("content", "values"),
    [
        pytest.param("机\tp\t〜がある\n成功\tn\t〜する\n美しい\te\t〜\n", [1, -1, None], id="tohoku nouns"),
        pytest.param("ポジ（評価）\t机\nネガ（経験）\nネガ（経験）\t成功 する\n", [1, -1], id="tohoku verbs"),
        pytest.param(
            "机:つくえ:名詞:1\n成功:せいこう:名詞:-0.9\n美しい:うつくしい:形容詞:0.1\n",
            [1, -1, None],
            id="takamura",
        ),
    ],
)
def test_polarity_lists_override_store(load_dictionary, content, values):
    lexicon = Lexicon("ja", dictionaries=[load_dictionary(content)])
    for word, value in zip(("机", "成功", "美しい"), values, strict=False):
        assert lexicon.polarity(word) == (value and Polarity(value, "mine.txt"))


def test_cilin(load_dictionary):
    dictionary = load_dictionary(CILIN.encode("gb18030"), encoding="gb18030")
    assert get_dictionary_kinds(dictionary, "甲人", "乙人", "zh") == [Kind.synonym]
    assert get_dictionary_kinds(dictionary, "丙人", "丁人", "zh") == [Kind.similar]
    assert get_dictionary_kinds(dictionary, "甲人", "戊人", "zh") == []


@pytest.mark.parametrize("entry", ["{}\t{}\n", "NO.=1\nW_C={}\nG_C=noun\nDEF={}\n\n"])
def test_definition_trees(load_dictionary, entry):
    dictionary = load_dictionary("".join(entry.format(*item) for item in DEFINED.items()))
    lexicon = Lexicon("zh", dictionaries=[dictionary])
    assert lexicon.definition_similarity("甲师", "乙师") == 1
    assert lexicon.definition_similarity("甲师", "丙师") == 0.5
    assert get_dictionary_kinds(dictionary, "甲师", "乙师", "zh") == [Kind.synonym]
    assert get_dictionary_kinds(dictionary, "甲师", "丙师", "zh") == []


def test_cedict_gives_glosses(load_dictionary):
    dictionary = load_dictionary("# CC-CEDICT\n買 买 [mai3] /to buy; to purchase (goods)/CL:個|个[ge4]/\n")
    assert Lexicon("zh", dictionaries=[dictionary]).glosses("买") == ("buy", "purchase")


@pytest.mark.parametrize(
    ("content", "line", "message"),
    [
        (f"# ours\n\n{TRIPLES}犬\t猫\n", 5, "expected three fields.*犬.*猫"),
        (f"{TRIPLES}犬\tsynonym\tワンコ\tわんわん\n", 3, "expected three fields"),
        (f"犬 synonym ワンコ\n{TRIPLES}", 1, "expected three fields.*ワンコ"),
        ("弊社,山田商事\n当社,山田商事\nポチ,経費システム\n", 1, "two columns are ambiguous.*term,synonym"),
        ("用語集\n用語,説明\nポチ,経費を申請する画面\n", 2, "two columns are ambiguous"),
        ("用語,正式名称\n弊社,山田商事\nポチ\n", 3, "expected a term and its synonym"),
        (f"{TRIPLES}犬\tlikes\t猫\n", 3, "unknown relation 'likes'"),
        (f"{TRIPLES}\tsynonym\t猫\n", 3, "a word is empty"),
        (f'{TRIPLES}"犬\tsynonym\tワンコ\n猫"\tsynonym\tネコ\n', 3, "line break"),
        (f'{TRIPLES}"犬\tsynonym\tワンコ\n{TRIPLES}', 3, "expected three fields"),
        (f"{TRIPLES}犬\0\tsynonym\t猫\n", 3, "control character"),
        (f"{SUDACHI}000003,1,9,1,0,0,0,(),己便,,\n", 7, "expansion flag"),
        (f"{THESAURUS}4,,変化,位置,物,運ぶ,\n", 5, "a word is empty"),
        ("大分類１,中分類,見出し語\n変化,物\n", 2, "a word is empty"),
        ("運ぶ\t移動\n担ぐ\t移動\n眠る\n", 3, "predicate, class"),
        ("机\tp\n成功\tgood\n", 2, "p, n or e"),
        ("机:つくえ:名詞:1\n成功:せいこう:名詞:high\n", 2, "score"),
        (f"{CILIN}甲人 乙人\n", 4, "a code such as"),
        (f"甲师\t{HEALER}\n乙师\t{HEALER[:-1]}\n", 2, "balanced braces"),
        (f"甲师\t{HEALER}}}\n", 1, "did not open"),
        ("甲师\t" + "{a" * 60 + "}" * 60, 1, "nested more than"),
        ("買 买 [mai3] /buy/\n卖 sell\n", 2, "traditional simplified"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_load_reports_line_of_malformed_entry(load_dictionary, content, line, message):
    with pytest.raises(InputError, match=rf"mine\.txt, line {line}: .*{message}"):
        load_dictionary(content)


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "a.tsv", "no entries"),
        ("word,relation,word\n", "a.csv", "no entries"),
        ("PK", "a.xlsx", "save the dictionary as CSV"),
        ("plain", "a.gz", "Not a gzipped file"),
        (gzip.compress(b"a,synonym,b", mtime=0)[:-9], "a.gz", "cannot read the file"),
    ],
)
def test_load_rejects_unusable_file(load_dictionary, content, name, message):
    with pytest.raises(InputError, match=message):
        load_dictionary(content, name)


def test_load_reports_missing_path(tmp_path):
    with pytest.raises(InputError, match=r"absent\.tsv: cannot read"):
        Dictionary.load(tmp_path / "absent.tsv")


@pytest.mark.parametrize("entry", [("犬", "猫"), "犬と猫", ("犬", "synonym", 3), None])
def test_constructor_reports_number_of_malformed_triple(entry):
    with pytest.raises(InputError, match="entry 2 of ours: expected three fields"):
        Dictionary([("弊社", "synonym", "山田商事"), entry], name="ours")


@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from([TRIPLES, SUDACHI, THESAURUS, CILIN, f"甲师\t{HEALER}\n"]),
    st.integers(0, 80),
    st.text('\t\n\r,;:"{}#=\0 1p犬'),
)
def test_corrupted_file_loads_or_reports_valid_line(load_dictionary, content, index, damage):
    text = content[:index] + damage + content[index:]
    try:
        assert load_dictionary(text).phrases
    except InputError as error:
        assert error.line is None or 1 <= error.line <= len(text.splitlines())

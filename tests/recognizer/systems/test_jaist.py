from math import exp, sqrt

import pytest

from knowledge.errors import InputError
from recognizer import Recognizer
from recognizer.features import measures

STATED, CLAIMED = list("aabcde"), list("abcaa")


def extract_values(premise, hypothesis, system="jaist", **options):
    recognizer = Recognizer(system, lang="ja", options=options)
    return recognizer.extract_features([(premise, hypothesis)], recognizer.create_pipeline())[0].values


def test_set_and_count_measures():
    assert measures.compute_jaccard(STATED, CLAIMED) == 3 / 5
    assert measures.compute_dice(STATED, CLAIMED) == 6 / 8
    assert measures.compute_cosine(STATED, CLAIMED) == pytest.approx(3 / sqrt(15))
    assert measures.compute_manhattan_distance(list("aaab"), list("bc")) == 4
    assert measures.compute_euclidean_distance(list("aaab"), list("bc")) == pytest.approx(sqrt(10))
    assert measures.compute_subsequence_ratio(STATED, CLAIMED) == 3 / 5


def test_bleu_clips_counts_and_penalises_brevity():
    # The third a is clipped; of ab bc ca aa only ca is new; of abc bca caa only abc is known.
    assert [measures.compute_ngram_precision(STATED, CLAIMED, n) for n in (1, 2, 3)] == [4 / 5, 3 / 4, 1 / 3]
    assert measures.compute_bleu(STATED, CLAIMED, 3) == pytest.approx(exp(-0.2) * 0.2 ** (1 / 3))
    assert measures.compute_bleu(list("ab"), list("abcd"), 1) == 0.5
    assert measures.compute_bleu(STATED, [], 2) == 0


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [("MARTHA", "MARHTA", 0.9611), ("DIXON", "DICKSONX", 0.8133), ("ABCD", "AXYZ", 0.55)],
)
def test_jaro_winkler(first, second, expected):
    assert measures.compute_jaro_winkler(list(first), list(second)) == pytest.approx(expected, abs=1e-4)


def test_surface_and_base_forms_are_measured_apart():
    # 犬 が 走っ た, against 犬 が 走る.
    actual = extract_values("犬が走った。", "犬が走る。", "jaist-mono")
    assert (actual["form.levenshtein"], actual["lemma.levenshtein"]) == (2, 1)
    assert (actual["form.jaccard"], actual["lemma.jaccard"]) == (2 / 5, 3 / 4)
    assert len(actual) == 2 * 15 + 5


def test_word_overlap_follows_hypernyms_one_way():
    assert extract_values("犬が走る", "動物が走る", "jaist-llm") == {"lemma.overlap": 1}
    assert extract_values("動物が走る", "犬が走る", "jaist-llm") == {"lemma.overlap": 2 / 3}


def test_english_word_overlap_limits_hypernym_distance():
    assert extract_values("ライオンが走る", "動物が走る")["en.lemma.overlap"] == 0.5
    assert extract_values("バナナを買う", "果物を買う")["en.lemma.overlap"] == 1


def test_entailment_probability():
    recognizer = Recognizer("jaist")
    similarity = recognizer.create_pipeline().aligner.get_lexicon("ja").similarity
    assert (
        0
        < extract_values("犬と猫", "馬と猫")["probability"]
        == max(similarity("犬", "馬"), similarity("猫", "馬"))
        < 1
    )
    # house to horse is one edit in five letters, and cat to hat one in three.
    assert extract_values("猫の馬", "帽子の家")["en.probability"] == pytest.approx(4 / 5 * 2 / 3)


def test_relation_overlap():
    actual = extract_values("白い犬が猫を追う", "白い猫が犬を追う")
    assert actual["relations.words"] == 2 / 3
    assert actual["relations.chunks"] == actual["en.relations.words"] == 0


@pytest.mark.parametrize(
    ("name", "premise", "hypothesis", "expected"),
    [
        ("entity_mismatch", "田中が来た", "佐藤が来た", 1),
        ("en.entity_mismatch", "東京に来た", "大阪に来た", 1),
        ("entity_mismatch", "田中が東京に来た", "田中が来た", 0),
        ("polarity_mismatch", "天気が良い", "天気が悪い", 1),
        ("polarity_mismatch", "良い犬が走る", "悪い犬が走る", 0),
    ],
)
def test_mismatches(name, premise, hypothesis, expected):
    assert extract_values(premise, hypothesis)[name] == expected


def test_tree_edit_distance_is_an_option():
    pair = ("白い犬が公園を走る", "猫が公園を走る")
    assert "tree_edit" not in extract_values(*pair)
    # Delete 白い and rename 犬, over three chunks.
    assert extract_values(*pair, tree_edit=True)["tree_edit"] == 2 / 3
    with pytest.raises(InputError, match="tree_edit"):
        extract_values(*pair, tree_edit="no")


@pytest.mark.parametrize(
    ("hypothesis", "expected"),
    [
        ("動物が猫を追った。", 1),
        ("猫が犬を追った。", 0),
        ("犬が猫を追わなかった。", 0),
        ("犬が猫を追った。鳥が鳴いた。", 0.5),
    ],
)
def test_predicate_argument_matching(hypothesis, expected):
    verdict = Recognizer.load(system="jaist-pa").judge("犬が庭で猫を追った。", hypothesis)
    assert (verdict.entailment, verdict.label == "entailment") == (expected, expected == 1)


def test_full_predicate_match_overrides_svm():
    matched, unmatched = ("犬が庭を走る", "犬が走る"), ("猫が眠る", "雨が降る")
    recognizer = Recognizer("jaist-twostage").fit([matched, unmatched] * 4, "NY" * 4, groups=range(8))
    assert list(recognizer.predict([matched, unmatched])) == ["Y", "Y"]

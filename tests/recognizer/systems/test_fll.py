from math import sqrt

import numpy as np
import pytest
from sklearn.decomposition import LatentDirichletAllocation

from alignment import Aligner, parse_pair
from knowledge.errors import InputError
from recognizer import Recognizer
from recognizer.analysis import Analysis
from recognizer.systems.fll.arow import train_arow
from recognizer.systems.fll.bunsetsu import Bunsetsu, RelationRatios, extract_relation_features
from recognizer.systems.fll.local_alignments import LocalAlignments, LocalScores
from recognizer.systems.fll.mentions import (
    extract_entity_features,
    extract_number_features,
    extract_prefecture_features,
)
from recognizer.systems.fll.overlaps import (
    extract_character_cosine,
    extract_jaccard_and_subsequence,
    extract_word_cosine,
)
from recognizer.systems.fll.topics import ALPHA, Topics, compare_topics, infer_topics

BY_RULE = {"chunk_pairs": None}


def create_analysis(premise, hypothesis, without=()):
    aligner = Aligner(frozenset(without))
    return Analysis(aligner.align(*parse_pair(premise, hypothesis, "ja")), aligner)


def extract_values(group, premise, hypothesis):
    return group(BY_RULE).extract_values(create_analysis(premise, hypothesis))


def test_surface_features():
    # Words: 犬 公園 走る, and 猫 走る. Characters: 7 and 4, of which が走る are common and in order.
    pair = ("犬が公園を走る。", "猫が走る。")
    assert extract_values(extract_word_cosine, *pair) == {"cosine.words": pytest.approx(1 / sqrt(6))}
    assert extract_values(extract_character_cosine, *pair) == {
        "cosine.characters": pytest.approx(3 / sqrt(28))
    }
    assert extract_values(extract_jaccard_and_subsequence, *pair) == {"jaccard": 1 / 4, "subsequence": 3 / 4}


@pytest.mark.parametrize(
    ("premise", "hypothesis", "label"),
    [
        ("犬が", "犬は", "B"),
        ("犬が", "動物が", "F"),
        ("動物が", "犬が", "R"),
        ("120人が", "100人以上が", "F"),
        ("3人が", "5人が", "C"),
        ("大きい", "小さい", "C"),
        ("走る", "走らない", "C"),
        ("動物ではない", "犬ではない", "F"),
        ("犬が", "机が", "I"),
    ],
)
def test_bunsetsu_relations_without_training(premise, hypothesis, label):
    assert RelationRatios(BY_RULE).classify_chunk_pairs(create_analysis(premise, hypothesis)) == {
        (0, 0): label
    }


def test_relation_proportions():
    # Of four pairs, 犬が-犬が is B and 走る-走らない is C. The heads of the B pair are that C pair.
    actual = {
        name: value
        for name, value in extract_values(RelationRatios, "犬が走る", "犬が走らない").items()
        if value
    }
    assert actual == {"bunsetsu.B": 0.25, "bunsetsu.C": 0.25, "bunsetsu.I": 0.5, "bunsetsu.heads.C": 1}


def test_relation_features():
    pair = create_analysis("犬が", "動物が")
    sides = (Bunsetsu.from_chunks(graph, *graph.chunks) for graph in (pair.premise, pair.hypothesis))
    expected = [2 / 3, 2 / 3, 1 / 3, 0, 1, 0, 0, 0, 1]
    assert extract_relation_features(*sides, pair.lexicon) == pytest.approx(expected)


def test_arow_updates():
    # The first row gives the mean (1/2, 0) and variances (1/2, 1). The second has loss 3/2 and rate 2/5.
    # The third is already beyond the margin.
    values = np.array([[1.0, 0], [1, 1], [0, -5]])
    assert train_arow(values, np.array([True, False, True])) == pytest.approx([0.2, -0.6])


def test_chunk_pairs_override_rule_and_are_saved(tmp_path):
    file = tmp_path / "chunks.tsv"
    rows = [
        "犬が\t動物が\tC",
        "桜を\t植物を\tC",
        "本を\t本を\tB",
        "空に\t空に\tB",
        "犬が\t机を\tI",
        "海で\t鉛筆が\tI",
    ]
    file.write_text("\n".join(["premise\thypothesis\tlabel", *rows]), encoding="utf-8")
    pairs = [("猫が走る", "動物が走る"), ("猫が走る", "机がある")]
    Recognizer("fll-s2", options={"chunk_pairs": file}).fit(pairs, "YN").save(tmp_path / "model")
    file.unlink()
    group = Recognizer.load(tmp_path / "model").pipeline_.groups["bunsetsu"]
    assert group.classify_chunk_pairs(create_analysis("猫が走る", "動物が走る")) == {
        (0, 0): "C",
        (0, 1): "I",
        (1, 0): "I",
        (1, 1): "B",
    }


@pytest.mark.parametrize(("label", "message"), [("Y", "line 2.*B, F, R, C, I"), ("B", "two labels")])
def test_bad_chunk_pairs_are_refused(tmp_path, label, message):
    (file := tmp_path / "chunks.tsv").write_text(f"premise\thypothesis\tlabel\n犬が\t犬は\t{label}", "utf-8")
    with pytest.raises(InputError, match=message):
        Recognizer("fll-s1", options={"chunk_pairs": file}).fit([("犬だ", "猫だ")] * 2, "YN")


@pytest.mark.parametrize(
    ("premise", "hypothesis", "expected"),
    [
        ("3人が5時に来た", "三人が来た", {"exact"}),
        ("3人が来た", "三人が来た", {"exact", "reverse"}),
        ("100人以上が来た", "120人が来た", {"partial"}),
        ("120人が来た", "100人以上が来た", {"reverse"}),
        ("3人が来た", "5人が来た", {"unmatched"}),
        ("客が来た", "5人が来た", set()),
    ],
)
def test_numerical_features(premise, hypothesis, expected):
    actual = extract_values(extract_number_features, premise, hypothesis)
    assert {name.removeprefix("numbers.") for name, value in actual.items() if value} == expected


@pytest.mark.parametrize(("place", "expected"), [("北海道", 1), ("沖縄県", 0), ("海辺", 1)])
def test_prefectures(place, expected):
    assert extract_values(extract_prefecture_features, "札幌に住む", f"{place}に住む") == {
        "prefectures": expected
    }


def test_named_entities():
    actual = extract_values(extract_entity_features, "田中が東京都に住む", "田中が京都で国連に勤める")
    assert {name: value for name, value in actual.items() if value} == {
        "entities.cosine": pytest.approx(1 / sqrt(2 * 3)),
        "entities.new.place": 1,
        "entities.new.organization": 1,
    }
    assert extract_values(extract_entity_features, "田中が東京に住む", "田中が住む")["entities.all"] == 1


@pytest.mark.parametrize(
    ("premise", "hypothesis", "without", "expected"),
    [
        # One edit in three letters, and two of three in order, less one for antonyms.
        ("大きい", "小さい", ["wordnet"], (1 / 3 + 1 / 3 + 0 - 1) / 4),
        ("研究", "研究所", ["wordnet"], (2 / 3 + 2 / 3) / 4),
        # entity, physical entity, object, whole, living thing, organism, animal
        ("犬", "動物", [], 7 / 20 / 4),
    ],
)
def test_word_scores(premise, hypothesis, without, expected):
    pair = create_analysis(premise, hypothesis, without)
    scores = LocalScores(pair.premise, pair.hypothesis, pair.lexicon, {})
    assert scores.score_words(pair.premise.words[0], pair.hypothesis.words[0]) == pytest.approx(expected)


def test_chunk_score_weighs_numbers():
    pair = create_analysis("3人が", "5人が", ["wordnet"])
    scores = LocalScores(pair.premise, pair.hypothesis, pair.lexicon, {(0, 0): "C"})
    # Jaccard, edits, subsequence, WordNet, relation, numbers.
    expected = (0 + 2 / 3 + 2 / 3 + 0 - 1 - 1) / 6
    assert scores.score_chunks(pair.premise.chunks[0], pair.hypothesis.chunks[0]) == pytest.approx(expected)


def test_ilp_features():
    actual = LocalAlignments(BY_RULE).extract_values(create_analysis("犬が泳ぐ", "犬は泳ぐ", ["wordnet"]))
    # Jaccard, edits, subsequence, WordNet, relation; then the heads' likeness, or that of the arguments.
    noun, verb = (1 + 0.5 + 0.5 + 0 + 1 + 1) / 6, (1 + 1 + 1 + 0 + 1 + 1) / 6
    edge, words = 20 / 27, 2 * (1 + 1) / 4
    assert actual == pytest.approx(
        {
            "ilp.words": words / 2,
            "ilp.chunks": (noun + verb) / 2,
            "ilp.edges": edge,
            "ilp.objective": (words + noun + verb + edge) / 5,
        }
    )


def test_topic_inference_agrees_with_scikit_learn():
    counts = np.kron(np.eye(3, dtype=int), np.ones((4, 2), dtype=int)) * 3
    model = LatentDirichletAllocation(3, doc_topic_prior=ALPHA, random_state=0).fit(counts)
    expected = model.transform([[2, 1, 0, 0, 1, 0]])[0]
    assert infer_topics(model.exp_dirichlet_component_.T[[0, 0, 1, 4]]) == pytest.approx(expected, abs=1e-3)


def test_topic_features_ignore_unlikely_topics():
    actual = compare_topics(np.array([0.4, 0.3, 0.2, 0.1]), np.array([0.7, 0.1, 0.1, 0.1]))
    assert actual == {"topics.same": 1, "topics.cosine": pytest.approx(0.8)}
    assert not any(compare_topics(np.full(4, 0.25), np.full(4, 0.25)).values())


def test_topics_come_from_a_given_corpus(tmp_path):
    themes = [("犬", "猫", "馬", "牛"), ("株", "銀行", "金利", "為替")]
    lines = [f"{a}と{b}と{c}" for theme in themes for a in theme for b in theme for c in theme]
    (corpus := tmp_path / "corpus.txt").write_text("\n".join(lines), encoding="utf-8")
    group = Topics({"topics": 2, "corpus": corpus})
    group.fit([create_analysis("雨だ", "雪だ")], ["Y"])
    assert group.extract_values(create_analysis("犬と猫", "馬と牛")) == pytest.approx(
        {"topics.same": 1, "topics.cosine": 1}
    )
    assert group.extract_values(create_analysis("犬と猫", "銀行と金利")) == {
        "topics.same": 0,
        "topics.cosine": 0,
    }

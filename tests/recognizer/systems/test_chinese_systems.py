"""The bcmi and mig systems: each formula against a value calculated from its definition, then training."""

from math import log

import numpy as np
import pytest

from alignment import Aligner, parse_pair
from alignment.learned import Annotation, train_aligner
from knowledge.errors import InputError, MissingDependencyError
from knowledge.lexicon import Dictionary
from recognizer import Recognizer
from recognizer.analysis import Analysis
from recognizer.components.base import PairFeatures, TrainingSet
from recognizer.systems import list_system_names
from recognizer.systems.bcmi.link_types import extract_alignment_quality, extract_link_types
from recognizer.systems.bcmi.ngrams import extract_ngram_overlap
from recognizer.systems.mig import statements
from recognizer.systems.mig.group_search import SearchedLinear
from recognizer.systems.mig.heuristic import Heuristic
from recognizer.systems.mig.structures import (
    compute_power_union,
    extract_dependency_features,
    extract_subtree_features,
    list_subtrees,
)
from tests.recognizer.systems.helpers import SCHEMES, check_saved_model

SCENES = [
    ("老师", "北京", "电脑"),
    ("学生", "上海", "手机"),
    ("医生", "广州", "汽车"),
    ("工人", "南京", "房子"),
]
PAIRS = [
    pair
    for who, where, what in SCENES
    for pair in [
        (f"{who}在{where}买了{what}。", f"{who}买了{what}。"),
        (f"{who}在{where}买了{what}。", f"{who}在{where}购买了{what}。"),
        (f"{who}买了{what}。", f"{who}昨天在{where}买了{what}。"),
        (f"{who}在{where}买了{what}。", f"{who}没有买{what}。"),
        (f"{who}在{where}买了{what}。", "这只猫喜欢睡觉。"),
    ]
]
NAMES = [name for name in list_system_names() if name.startswith(("bcmi-", "mig-"))]
QUICK = {"C": 10, "gamma": 1, "folds": 2, "leaf": 2, "search": "none", "penalties": 0.4}


@pytest.fixture(scope="module", autouse=True)
def chinese():
    try:
        parse_pair(*PAIRS[0])
    except MissingDependencyError as error:
        pytest.skip(str(error))


def extract_values(group, premise, hypothesis, aligner=None):
    aligner = aligner or Aligner()
    return group({}).extract_values(Analysis(aligner.align(*parse_pair(premise, hypothesis)), aligner))


def create_training_set(rows, entails):
    targets = np.where(entails, 0, 1)
    return TrainingSet(list(map(PairFeatures, rows)), targets, np.arange(len(rows)), np.ones(len(rows)), (0,))


def test_ngram_overlap():
    # Of 他们买书: 4 of 4 characters; 他们 and 们买 of 3 bigrams; 他们买 of 2 trigrams.
    expected = {"overlap": 1, "overlap.2": 2 / 3, "overlap.3": 1 / 2}
    assert extract_values(extract_ngram_overlap, "他们买了书。", "他们买书。") == pytest.approx(expected)


def test_alignment_quality():
    actual = extract_values(extract_alignment_quality, "老师在北京买了电脑。", "老师买了电脑。")
    assert (actual["quality.premise"], actual["quality.hypothesis"]) == (3 / 4, 1)


@pytest.mark.parametrize(
    ("premise", "hypothesis", "name"),
    [
        ("价格上涨了。", "价格下跌了。", "type.opposite"),
        ("他购买了电脑。", "他买了电脑。", "type.equal"),
        ("他买了三本书。", "他买了五本书。", "type.number.unequal"),
        ("他住在北京。", "他住在上海。", "type.entities"),
        ("他养了狗。", "他养了动物。", "~type.kind:hypernym"),
        ("他养了狗。", "他养了动物。", "~type.tags:NOUN|NOUN"),
        ("他养了狗。", "他养了动物。", "~type.heads:1|1"),
        ("他养了狗。", "他养了动物。", "~type.ancestors:living thing|living thing"),
        ("他买了书。", "他没有买书。", "type.negative:0|1"),
    ],
)
def test_each_type_of_link_is_counted_once(premise, hypothesis, name):
    assert extract_values(extract_link_types, premise, hypothesis)[name] == pytest.approx(log(2))


def test_spellings_of_linked_words():
    # 图书馆 and 博物馆 share one character of three, which ends both.
    actual = extract_values(extract_link_types, "他们参观了图书馆。", "他们参观了博物馆。")
    unlike = [actual[f"unlike.{name}"] for name in ("characters", "prefix", "suffix")]
    assert unlike == pytest.approx([2 / 3, 1, 2 / 3])


def test_overlap_with_and_without_synonyms():
    pair = "老师喜欢电脑。", "老师喜欢计算机。"
    assert extract_values(statements.extract_overlap_features, *pair)["overlap.words"] == 2 / 3
    assert extract_values(statements.extract_synonym_features, *pair) == {"synonyms.words": 1}


def test_definition_trees_make_synonyms_only_from_088(tmp_path):
    # Both trees of the first two words are {a, b, c, a:{b},{c}}. The third shares a and b: 2 * 2 / (4 + 4).
    path = tmp_path / "hownet.txt"
    path.write_text("电脑\t{a:{b},{c}}\n苹果\t{a:{b},{c}}\n火车\t{a:{b},{d}}\n", "utf-8")
    aligner = Aligner(dictionaries=(Dictionary.load(path),))
    same, half = (("老师喜欢电脑。", f"老师喜欢{word}。", aligner) for word in ("苹果", "火车"))
    assert [
        extract_values(statements.extract_synonym_features, *pair)["synonyms.words"] for pair in (same, half)
    ] == [
        1,
        2 / 3,
    ]
    assert extract_values(statements.extract_definition_features, *half)["definitions.dice"] == pytest.approx(
        2.5 / 3
    )


@pytest.mark.parametrize(
    ("group", "hypothesis", "expected"),
    [
        (
            statements.extract_length_features,
            "老师买书。",
            {"premise": log(14), "hypothesis": log(5), "longer": 0},
        ),
        (statements.extract_negation_features, "老师没有买书。", {"parity": 1, "shared": 1}),
        (statements.extract_negation_features, "老师不喝酒。", {"parity": 1, "shared": 0}),
        (statements.extract_antonym_features, "老师卖了书。", {"found": 1}),
        (statements.extract_antonym_features, "老师买了书。", {"found": 0}),
        (
            statements.extract_entity_features,
            "老师在广州买了五本书。",
            {"names": 1, "numbers": 1, "order": 0},
        ),
        (
            statements.extract_entity_features,
            "老师从上海到北京买了3本书。",
            {"names": 0, "numbers": 0, "order": 1},
        ),
    ],
)
def test_mismatch_features(group, hypothesis, expected):
    actual = extract_values(group, "老师从北京到上海买了三本书。", hypothesis)
    assert {name.partition(".")[2]: value for name, value in actual.items()} == pytest.approx(expected)


def test_order_is_the_ratio_of_swapped_pairs():
    assert statements.compute_inversion_ratio("abcd", "bacx") == 1 / 3


def test_verbs_and_tags():
    # Tags: {PN, VV, AS, NN} and {PN, VV, NN}.
    actual = extract_values(statements.extract_tag_features, "他买了书。", "他喜欢书。")
    assert actual == pytest.approx({"tags.verbs": 0, "tags.verbal": 1, "tags.all": 6 / 7})


def test_subtrees():
    assert list_subtrees(["a", "b", "c", ""], [1, None, 1, 1]) == {"(a)", "(c)", "(b(a)(c))"}
    # Three subtrees each. Only the leaf 老师 is shared, but the tags agree throughout.
    actual = extract_values(extract_subtree_features, "老师喜欢电脑。", "老师喜欢音乐。")
    assert actual == pytest.approx({"subtrees.words": 1 / 3, "subtrees.tags": 1})


@pytest.mark.parametrize("heads", [[1, None, 3, 1, 1, 6, 4], [1, 2, 3, 4, 5, 6, 7, None]])
def test_union_of_powers_is_that_of_the_matrix(heads):
    # The first tree is the paper's table 1, and the second is deeper than five.
    direct = np.array([[head == column for column in range(len(heads))] for head in heads], dtype=int)
    union = sum(np.linalg.matrix_power(direct, power) for power in range(1, 6))
    assert compute_power_union(heads) == set(zip(*np.nonzero(union), strict=True))


def test_shared_dependencies():
    actual = extract_values(extract_dependency_features, "老师喜欢电脑。", "老师喜欢音乐。")
    assert actual == {"dependencies.shared": 1 / 2, "dependencies.reversed": 0}


def test_heuristic_fits_a_penalty_and_a_threshold():
    cases = [(0.9, 0, 0, True), (0.8, 0, 1, True), (0.6, 0, 0, False), (1.0, 1, 0, False)]
    rows = [{"overlap": o, "negation.shared": n, "lengths.longer": x} for o, n, x, _ in cases]
    classifier = Heuristic({"penalties": [0.1, 0.4]})
    classifier.fit(create_training_set(rows, [case[-1] for case in cases]))
    # Only 0.4 takes the negated pair below 0.8; thresholds from 0.61 to 0.8 are then all perfect.
    assert classifier.state["weights"] == {"overlap": 1, "negation.shared": -0.4, "lengths.longer": 0}
    assert classifier.predict_proba(list(map(PairFeatures, rows)))[:, 0] == pytest.approx(
        [0.9, 0.8, 0.6, 0.6]
    )
    assert classifier.threshold == 0.71


@pytest.mark.parametrize("search", ["greedy", "full"])
def test_search_keeps_the_group_that_helps_and_drops_noise(search):
    rng = np.random.default_rng(0)
    entails = rng.random(200) < 0.65
    rows = [
        {"overlap": rng.random(), "sign.x": y + rng.normal(0, 0.6)}
        | {f"noise.{n}": rng.random() for n in range(20)}
        for y in entails
    ]
    classifier = SearchedLinear({"C": 1, "folds": 5, "search": search})
    classifier.fit(create_training_set(rows, entails))
    assert classifier.state["groups"] == ["overlap", "sign"]
    assert classifier.threshold == round((0.5 + entails.mean()) / 2, 2)


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("name", NAMES)
def test_every_system_trains_saves_and_loads(tmp_path, name, scheme):
    loaded = check_saved_model(name, scheme, PAIRS, QUICK, tmp_path / "model")
    assert loaded.judge(*PAIRS[4]).label in {"non-entailment", SCHEMES[scheme][4]}


@pytest.mark.parametrize(("name", "scheme"), [("bcmi", "rite"), ("mig", "two-way")])
def test_best_runs_generalize_to_unseen_words(name, scheme):
    recognizer = Recognizer(name).fit(PAIRS[:15] * 2, SCHEMES[scheme] * 6, groups=range(30))
    assert list(recognizer.predict(PAIRS[15:])) == SCHEMES[scheme]


def test_bcmi_aligns_with_the_weights_that_it_is_given(tmp_path):
    only_subjects = [
        Annotation.from_dict({"premise": premise, "hypothesis": hypothesis, "links": [premise[:2]]})
        for premise, hypothesis in PAIRS
        if premise[:2] in hypothesis
    ]
    train_aligner(only_subjects).save(tmp_path / "weights.json")
    recognizer = Recognizer("bcmi", options={"weights": tmp_path / "weights.json"})
    recognizer.fit(PAIRS, SCHEMES["two-way"] * 4).save(tmp_path / "model")
    verdict = Recognizer.load(tmp_path / "model").judge(*PAIRS[0])
    assert [link.hypothesis.text for link in verdict.alignment.word_links] == ["老师"]


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("bcmi", {"options": {"weights": "missing.json"}}, "missing.json: cannot read"),
        ("bcmi", {"options": {"weights": 3}}, "must name files"),
        ("mig", {"options": {"penalties": "x"}}, "positive numbers"),
        ("mig", {"options": {"penalties": list(range(1, 99))}}, "fewer penalties"),
        ("mig", {"without": ["overlap", "synonyms"]}, "needs the group"),
        ("mig-tree", {"options": {"search": "x"}}, "greedy, full, none"),
    ],
)
def test_invalid_options_are_named(name, settings, message):
    with pytest.raises(InputError, match=message):
        Recognizer(name, **settings).fit(PAIRS, SCHEMES["two-way"] * 4)

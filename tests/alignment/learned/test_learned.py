"""The trainable aligner: its file formats, its training, and the bundled Chinese weights."""

import json
import pickle
from pathlib import Path

import pytest

from alignment import Aligner, Alignment, parse_pair
from alignment.learned import (
    Annotation,
    LearnedAligner,
    LinkWeights,
    cross_validate,
    read_annotations,
    train_aligner,
)
from alignment.learned.perceptron import LinkCounts
from knowledge.errors import InputError, LanguageError, MissingDependencyError, ModelError
from recognizer.cli import main

CHINESE = Path(__file__).parents[3] / "benchmarks" / "suites" / "zh" / "alignments.jsonl"


def parse_or_skip(premise, hypothesis):
    try:
        return parse_pair(premise, hypothesis)
    except MissingDependencyError as error:
        pytest.skip(str(error))


def list_linked_words(alignment, kind=None):
    links = (link for link in alignment.word_links if kind in (None, link.kind))
    return {(link.premise.text, link.hypothesis.text) for link in links}


def create_purchase_record(who, bought, claimed):
    """The subject and its particle are linked, the other particle is not, and different goods conflict."""
    goods = {"links": [who, "が", "買っ"], "negative": [[bought, claimed]]}
    if bought == claimed:
        goods = {"links": [who, "が", "買っ", bought]}
    return {"premise": f"{who}が{bought}を買った。", "hypothesis": f"{who}が{claimed}を買った。", **goods}


RECORDS = [
    create_purchase_record(who, bought, claimed)
    for who in ("先生", "学生", "母", "兄")
    for bought, claimed in [("本", "本"), ("本", "靴"), ("傘", "傘"), ("傘", "魚"), ("花", "机")]
]


@pytest.fixture(scope="module")
def japanese():
    return train_aligner(map(Annotation.from_dict, RECORDS))


@pytest.fixture
def links_file(tmp_path):
    path = tmp_path / "links.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in RECORDS))
    return path


def test_equal_ranges_are_linked_in_order_and_others_all_to_all():
    record = {"premise": "甲乙丙丁戊己", "hypothesis": "甲乙丙子丑"}
    annotation = Annotation.from_dict({**record, "links": ["甲乙丙"], "negative": [["丁戊己", "子丑"]]})
    premise = [range(2), range(2, 3), range(3, 4), range(4, 6)]
    hypothesis = [range(1), range(1, 3), range(3, 5)]
    assert annotation.get_token_links(premise, hypothesis) == {
        (0, 0): False,
        (0, 1): False,
        (1, 1): False,
        (2, 2): True,
        (3, 2): True,
    }


def test_ends_may_be_token_indices_or_numbered_occurrences():
    sides = {"premise": ["he", "saw", "the", "saw"], "hypothesis": ["he", "saw", "it"]}
    annotation = Annotation.from_dict({**sides, "links": ["he", [1, 1], ["saw#2", "it"]]})
    assert set(annotation.get_token_links(*annotation.tokens)) == {(0, 0), (1, 1), (3, 2)}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{", "not JSON"),
        ("[]", "an object with premise"),
        ('{"premise": "", "hypothesis": "a", "links": []}', "not empty"),
        ('{"premise": ["a"], "hypothesis": "a", "links": []}', "both be"),
        ('{"premise": "a", "hypothesis": "a", "links": "a"}', "must be a list"),
        ('{"premise": "a", "hypothesis": "a", "links": [["a"]]}', "two ends"),
        ('{"premise": "a", "hypothesis": "a", "links": ["b"]}', "premise does not have 'b'"),
        ('{"premise": "a a", "hypothesis": "a", "links": ["a"]}', "2 times"),
        ('{"premise": "a", "hypothesis": "a", "links": [[0, 0]]}', "nor an index"),
        ('{"premise": ["a"], "hypothesis": ["a"], "links": [[0, 1]]}', "hypothesis has no token 1"),
    ],
)
def test_error_has_line_number(tmp_path, line, message):
    (tmp_path / "links.jsonl").write_text(f"{json.dumps(RECORDS[0])}\n\n{line}\n")
    with pytest.raises(InputError, match=f"line 3: .*{message}"):
        read_annotations(tmp_path / "links.jsonl")


def test_link_scores():
    counts = LinkCounts.from_links([{1, 2, 3}, {4}], [{1, 2}, {4, 5, 6}])
    assert (counts.precision, counts.recall, counts.f1) == pytest.approx((3 / 4, 3 / 5, 2 / 3))


def test_weights_are_the_mean_over_the_steps():
    # One candidate link with fewer than 50 features: the first step adds 0.02 to each and leaves the
    # margin of 2 unmet, so the second adds 0.02 again. The mean of 0.02 and 0.04 is 0.03.
    annotation = Annotation.from_dict({"premise": "犬", "hypothesis": "犬", "links": ["犬"]})
    assert set(train_aligner([annotation], epochs=1).link.values()) == {0.02}
    weights = train_aligner([annotation], epochs=2)
    assert set(weights.link.values()) == {0.03}
    assert not weights.negative


def test_training_learns_function_word_and_negative_links(japanese):
    pair = parse_pair("父が時計を買った。", "父が帽子を買った。")
    labelled = LearnedAligner(weights=japanese).align(*pair)
    assert list_linked_words(labelled) == {("父", "父"), ("が", "が"), ("時計", "帽子"), ("買っ", "買っ")}
    assert list_linked_words(labelled, "negative") == {("時計", "帽子")}
    normal = LearnedAligner(weights=japanese, labelled=False).align(*pair)
    assert list_linked_words(normal) == list_linked_words(labelled) - {("時計", "帽子")}
    assert Alignment.from_dict(labelled.to_dict()).to_pairs() == labelled.to_pairs()


def test_training_is_deterministic_and_weights_round_trip(japanese, tmp_path):
    assert train_aligner(map(Annotation.from_dict, RECORDS)).to_json() == japanese.to_json()
    japanese.save(tmp_path / "weights.json")
    loaded = pickle.loads(pickle.dumps(LinkWeights.load(tmp_path / "weights.json")))
    assert (loaded.language, loaded.link, loaded.negative) == ("ja", japanese.link, japanese.negative)


@pytest.mark.parametrize("change", [{"format": "x"}, {"link": []}, {"link": {"a": "NaN"}}, {"language": "x"}])
def test_load_rejects_corrupt_weights(japanese, tmp_path, change):
    (tmp_path / "weights.json").write_text(json.dumps(json.loads(japanese.to_json()) | change))
    with pytest.raises(ModelError, match="invalid link weights file"):
        LinkWeights.load(tmp_path / "weights.json")


def test_weights_reject_another_language(japanese):
    with pytest.raises(LanguageError, match="for Japanese, and the pair is Chinese"):
        LearnedAligner(weights=japanese).align(*parse_or_skip("他们买了书。", "他们买书。"))


def test_a_language_without_weights_keeps_the_rule_based_links():
    pair = parse_pair("太郎は大きい犬を飼う。", "太郎は小さい犬を飼う。")
    assert LearnedAligner().align(*pair) == Aligner().align(*pair)
    assert ("大きい", "小さい") not in list_linked_words(LearnedAligner(labelled=False).align(*pair))


def test_annotation_tokens_override_parser_tokens():
    parse_or_skip("She left in May.", "She left.")
    records = [
        {
            "premise": [who, "paid", "$", "5", "million", "in", "front", "of", "us"],
            "hypothesis": [who, "paid", "$", "5", "million"],
            "links": [[index, index] for index in range(5)],
        }
        for who in ("Ann", "Bob", "Eve", "Joe")
    ]
    assert cross_validate(map(Annotation.from_dict, records), folds=2).links == (20, 20, 20)


def test_held_out_f1_exceeds_identical_word_baseline():
    parse_or_skip("他们买了书。", "他们买书。")
    annotations = read_annotations(CHINESE)
    assert len(annotations) >= 300
    result = cross_validate(annotations[:100], folds=2)
    assert result.links.f1 > result.baseline.f1 + 0.08


def test_the_bundled_weights_link_synonyms_function_words_and_conflicts():
    alignment = LearnedAligner().align(
        *parse_or_skip("小王在北京购买了三台电脑。", "小王在北京买了五台电脑。")
    )
    assert {("在", "在"), ("购买", "买"), ("电脑", "电脑")} <= list_linked_words(alignment)
    assert list_linked_words(alignment, "negative") == {("三台", "五台")}


@pytest.mark.parametrize(
    "pair",
    [
        ("工厂因暴雨暂停供电，工人提前回家。", "工厂因暴雨停电。"),
        ("他说他的朋友的朋友也是他的朋友。", "他的朋友的朋友是他的朋友。"),
    ],
)
def test_the_fast_solver_reaches_the_optimum_of_the_integer_program(pair):
    fast, exact = (LearnedAligner(solver=solver).align(*parse_or_skip(*pair)) for solver in ("fast", "highs"))
    assert fast.objective == pytest.approx(exact.objective)
    assert fast.objective > 0


def test_the_command_writes_the_same_weights_and_scores_them(japanese, links_file, tmp_path, capsys):
    assert main(["train-aligner", str(links_file), "-o", str(tmp_path / "w.json"), "--folds", "2"]) == 0
    assert (tmp_path / "w.json").read_text("utf-8") == japanese.to_json()
    assert "identical words" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--epochs", "0"], "epochs must be at least 1"),
        (["--folds", "99"], "folds must"),
        (["--lang", "en"], "pair 1"),
    ],
)
def test_command_rejects_invalid_options(links_file, tmp_path, capsys, options, message):
    assert main(["train-aligner", str(links_file), "-o", str(tmp_path / "w.json"), *options]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "w.json").exists()


def test_weights_stored_by_the_first_release_give_the_recorded_links():
    path = Path(__file__).parents[1] / "data" / "weights-0.1.0.json"
    weights = LinkWeights.load(path)
    links = LearnedAligner(weights=weights).align(*parse_pair("姉が水を飲む。", "姉が酒を飲む。")).word_links
    assert [link.score for link in links] == pytest.approx([2.3327, 2.4457, 4.0876, 2.3877, 2.5047])
    assert [link.hypothesis.text for link in links if link.kind == "negative"] == ["酒"]
    assert weights.to_json() == path.read_text("utf-8")

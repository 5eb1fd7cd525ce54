"""The recognizer as a scikit-learn estimator, and shared between threads."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.metrics import get_scorer
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.utils import estimator_checks
from sklearn.utils.validation import check_is_fitted

from alignment import get_parser
from knowledge.errors import InputError, ModelError
from recognizer import Recognizer
from recognizer.datasets import Example
from recognizer.experiments import compare, cross_validate, sweep
from recognizer.scoring import evaluate

BUYERS = [("太郎", "本"), ("花子", "傘"), ("先生", "車"), ("母", "靴"), ("兄", "鞄"), ("姉", "服")]
PAIRS = [
    (f"{who}は赤い{what}を買った。", hypothesis)
    for who, what in BUYERS
    for hypothesis in (f"{who}は{what}を買った。", f"{who}は{what}を川で洗って干した。")
]
LABELS = ["Y", "N"] * len(BUYERS)
TRIPLES = [(*pair, label) for pair, label in zip(PAIRS, LABELS, strict=True)]


@pytest.mark.parametrize(
    ("hypothesis", "label"),
    [
        ("川端康成は雪国を書いた。", "entailment"),
        ("川端康成は雪国を書かなかった。", "contradiction"),
        ("猫が屋根で眠っている。", "neutral"),
    ],
)
def test_bundled_model_on_plain_pairs(hypothesis, label):
    assert Recognizer.load().judge("川端康成は雪国を書き、ノーベル賞を受賞した。", hypothesis).label == label


def test_clone_has_parameters_and_is_unfitted():
    settings = {"system": "jaist", "lang": "ja", "without": ["SynSem"], "options": {"C": 1, "folds": 2}}
    fitted = Recognizer(**settings).fit(PAIRS, LABELS)
    copy = clone(fitted)
    assert is_classifier(copy)
    assert copy.get_params() == fitted.get_params() == Recognizer().get_params() | settings
    check_is_fitted(fitted)
    with pytest.raises(NotFittedError):
        check_is_fitted(copy)
    with pytest.raises(ModelError, match="jaist has no bundled model"):
        copy.predict(PAIRS)


def test_set_params_takes_effect_at_once():
    recognizer = Recognizer("overlap", threshold=0.9)
    assert list(recognizer.predict(PAIRS[:2])) == ["entailment", "non-entailment"]
    assert list(recognizer.set_params(threshold=0.1).predict(PAIRS[:2])) == ["entailment"] * 2


def test_grid_search_finds_the_threshold():
    search = GridSearchCV(Recognizer("overlap"), {"threshold": [0.1, 0.9, 0.2]}, cv=2, error_score="raise")
    search.fit(PAIRS, LABELS)
    assert (search.best_params_, search.best_score_) == ({"threshold": 0.9}, 1)
    assert list(search.predict(PAIRS)) == LABELS


@pytest.mark.parametrize("names", [("Y", "N"), ("entailment", "neutral"), (True, False)])
def test_scorers_read_the_right_column(names):
    labels = list(names) * len(BUYERS)
    recognizer = Recognizer("overlap").fit(PAIRS, labels)
    assert list(recognizer.classes_) == sorted(names)
    assert list(recognizer.classes_[recognizer.predict_proba(PAIRS[:1]).argmax(axis=1)]) == [names[0]]
    assert get_scorer("roc_auc")(recognizer, PAIRS, labels) == 1
    assert get_scorer("neg_log_loss")(recognizer, PAIRS, labels) > np.log(0.5)


def test_integer_labels_stay_integers_in_numeric_order():
    labels = [2, 10] * len(BUYERS)
    recognizer = Recognizer("symbolic", options={"folds": 2}).fit(np.array(PAIRS), np.array(labels))
    assert recognizer.classes_.tolist() == [2, 10]
    assert recognizer.predict(PAIRS).tolist() == labels
    assert recognizer.predict_proba(PAIRS[:2]).argmax(axis=1).tolist() == [0, 1]


def test_cross_val_predict():
    assert list(cross_val_predict(Recognizer("tkddi"), PAIRS, LABELS, cv=2)) == LABELS


def test_fitted_recognizer_pickles():
    fitted = Recognizer("tkddi").fit(PAIRS, LABELS)
    assert list(pickle.loads(pickle.dumps(fitted)).decide(PAIRS)) == list(fitted.decide(PAIRS))


def test_no_pairs_give_empty_arrays():
    recognizer = Recognizer.load(system="symbolic")
    assert (recognizer.predict([]).shape, recognizer.predict_proba([]).shape) == ((0,), (0, 3))


@pytest.mark.parametrize(
    ("pairs", "labels", "message"),
    [
        (PAIRS, LABELS[:3], "12 pairs but 3 labels"),
        (PAIRS, ["Y"] * 12, "at least two labels"),
        (["雨だ。", "雪だ。"], ["Y", "N"], "a pair is a premise and a hypothesis"),
        ([PAIRS[0], ("雨だ。", None)], ["Y", "N"], "pair 2: the hypothesis must be a string"),
    ],
)
def test_bad_training_data_is_named(pairs, labels, message):
    with pytest.raises(InputError, match=message):
        Recognizer("overlap").fit(pairs, labels)


@pytest.mark.parametrize("solver", ["fast", "highs"])
def test_eight_threads_give_the_results_of_one(solver):
    pairs = [(f"{n}日に{premise}", hypothesis) for n in range(1, 9) for premise, hypothesis in PAIRS]
    # A cosine of its own gives the threads a lexicon whose caches are empty.
    shared = Recognizer("symbolic", options={"solver": solver, "cosine": 0.71})
    get_parser("ja").clear_cache()
    with ThreadPoolExecutor(8) as threads:
        together = list(threads.map(lambda pair: shared.judge(*pair), pairs))
    get_parser("ja").clear_cache()
    assert together == [shared.judge(*pair) for pair in pairs]


@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_estimator_cloneable,
        estimator_checks.check_estimator_repr,
        estimator_checks.check_estimator_tags_renamed,
        estimator_checks.check_valid_tag_types,
        estimator_checks.check_mixin_order,
        estimator_checks.check_no_attributes_set_in_init,
        estimator_checks.check_do_not_raise_errors_in_init_or_set_params,
        estimator_checks.check_parameters_default_constructible,
        estimator_checks.check_get_params_invariance,
        estimator_checks.check_set_params,
    ],
)
def test_scikit_learn_checks_without_numeric_input(check):
    check("Recognizer", Recognizer("jaist"))


def test_unfitted_recognizer_has_no_classes():
    assert not hasattr(Recognizer("jaist"), "classes_")


@pytest.mark.parametrize("system", ["overlap", "jaist-maxent-mono"])
@pytest.mark.parametrize("names", [("Y", "N"), ("entailment", "neutral")])
def test_cross_val_predict_gives_probabilities(system, names):
    labels = list(names) * len(BUYERS)
    probabilities = cross_val_predict(Recognizer(system), PAIRS, labels, cv=2, method="predict_proba")
    own_scores = probabilities[:, sorted(names).index(names[0])]
    assert own_scores[::2].min() > own_scores[1::2].max()


@pytest.mark.parametrize(
    "rows",
    [
        TRIPLES,
        [Example(index, *row) for index, row in enumerate(TRIPLES)],
        [dict(zip(("premise", "hypothesis", "label"), row, strict=True)) for row in TRIPLES],
        pd.DataFrame(TRIPLES),
        pd.DataFrame(TRIPLES, columns=["sentence1", "sentence2", "label"]).iloc[:, ::-1],
    ],
    ids=["tuples", "examples", "mappings", "positional frame", "named frame"],
)
def test_every_call_accepts_every_input_form(rows):
    recognizer = Recognizer("overlap").fit(rows)
    assert recognizer.predict(X=rows).tolist() == LABELS
    assert Recognizer("overlap").fit(X=rows, y=LABELS).score(rows, LABELS) == 1
    assert evaluate(recognizer, rows).confusion.matrix == ((6, 0), (0, 6))
    assert sweep(recognizer, rows, cosines=[0.7]).best().accuracy == 1
    assert cross_validate(recognizer, rows, folds=2).accuracy == 1
    contrast = compare(recognizer, Recognizer("overlap", threshold=0), rows)
    assert contrast.differences["accuracy"].difference == 0.5


@pytest.mark.parametrize("system", ["overlap", "jaist-maxent-mono"])
def test_entailing_label_is_stored_and_used(tmp_path, system):
    labels = ["OK", "NG"] * len(BUYERS)
    with pytest.raises(InputError, match="entailing_label"):
        Recognizer(system, threshold=0.5).fit(PAIRS, labels)
    with pytest.raises(InputError, match=r"\(NG, OK\), got 'good'"):
        Recognizer(system, entailing_label="good").fit(PAIRS, labels)
    Recognizer(system, entailing_label="OK").fit(PAIRS, labels).save(tmp_path / "model")
    recognizer = Recognizer.load(tmp_path / "model")
    assert recognizer.predict(PAIRS).tolist() == labels
    assert [recognizer.verify(*pair).supported for pair in PAIRS[:2]] == [True, False]
    for gold in (labels, LABELS):
        evaluation = evaluate(recognizer, [(*pair, label) for pair, label in zip(PAIRS, gold, strict=True)])
        assert (evaluation.two_way_macro_f1, evaluation.false_entailment_rate) == (1, 0)
    assert set(recognizer.set_params(threshold=0).predict(PAIRS)) == {"OK"}


def test_training_excludes_test_split(awase):
    rows = [(*row, "train") for row in TRIPLES] + [(*pair, "leaked", "test") for pair in PAIRS]
    frame = pd.DataFrame(rows, columns=["premise", "hypothesis", "label", "split"])
    assert Recognizer("overlap").fit(frame).labels() == ("Y", "N")
    frame.to_csv("pairs.csv", index=False)
    status, _, messages = awase("train", "pairs.csv", "--system", "overlap", "-o", "model")
    assert (status, Recognizer.load("model").labels()) == (0, ("Y", "N"))
    assert "12 rows of the test split left out" in messages

import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from knowledge.errors import InputError
from recognizer.classifiers.linear import MaximumEntropy
from recognizer.classifiers.trees import DecisionTree
from recognizer.components.base import PairFeatures, TrainingSet
from recognizer.systems.jaist.ensembles import AdaBoost, RandomForest
from recognizer.systems.jaist.ripper import BaggedRipper, compute_foil_gain, compute_subset_bits

CLASSIFIERS = [MaximumEntropy, DecisionTree, RandomForest, AdaBoost, BaggedRipper]
POINTS = np.random.default_rng(1).random((500, 3))


def create_rows(points):
    return [PairFeatures(dict(zip("abc", point, strict=True))) for point in points]


def fit_classifier(kind, targets, weights=None, **options):
    size = len(targets)
    classifier = kind(kind.create_options() | {"folds": 2} | options)
    weights = np.ones(size) if weights is None else weights
    classifier.fit(TrainingSet(create_rows(POINTS[:size]), np.asarray(targets), np.arange(size), weights))
    return classifier


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_learns_bands_of_one_feature(kind, classes):
    targets = (POINTS[:, 0] * classes).astype(int)
    probabilities = fit_classifier(kind, targets[:300]).predict_proba(create_rows(POINTS[300:]))
    assert probabilities.sum(axis=1) == pytest.approx(1)
    assert (probabilities.argmax(axis=1) == targets[300:]).mean() > 0.9


@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_one_pair_of_each_label_is_enough(kind):
    assert fit_classifier(kind, [0, 1, 2]).predict_proba(create_rows(POINTS[:4])).shape == (4, 3)


@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_zero_weight_pairs_are_ignored(kind):
    targets = (POINTS[:, 0] > 0.5).astype(int)
    noisy = np.concatenate([targets[:150], 1 - targets[150:400]])
    classifier = fit_classifier(kind, noisy, weights=(np.arange(400) < 150) + 1e-9)
    assert (classifier.predict_proba(create_rows(POINTS[400:])).argmax(axis=1) == targets[400:]).mean() > 0.9


@pytest.mark.parametrize("classes", [2, 3])
def test_stored_arrays_predict_as_scikit_learn_does(classes):
    targets = (POINTS[:300].sum(axis=1) * 2).astype(int) % classes
    train, test = POINTS[:300], POINTS[300:]
    for classifier, peer in [
        (fit_classifier(MaximumEntropy, targets, C=1), make_pipeline(StandardScaler(), LogisticRegression())),
        (
            fit_classifier(RandomForest, targets, trees=9),
            RandomForestClassifier(9, min_samples_leaf=2, random_state=0),
        ),
    ]:
        weights = {"sample_weight": np.ones(300)} if isinstance(peer, RandomForestClassifier) else {}
        expected = peer.fit(train, targets, **weights).predict_proba(test)
        assert classifier.predict_proba(create_rows(test)) == pytest.approx(expected, abs=1e-6)
    boosted = fit_classifier(AdaBoost, targets, rounds=20).predict_proba(create_rows(test)).argmax(axis=1)
    peer = AdaBoostClassifier(n_estimators=20, random_state=0).fit(train, targets)
    assert (boosted == peer.predict(test)).all()


def test_ripper_finds_a_disjunction_of_conjunctions():
    a, b, c = POINTS.T
    targets = (((a > 0.5) & (b > 0.5)) | (c < 0.125)).astype(int)
    predicted = (
        fit_classifier(BaggedRipper, targets[:400], bags=1)
        .predict_proba(create_rows(POINTS[400:]))
        .argmax(axis=1)
    )
    assert (predicted == targets[400:]).mean() > 0.9


def test_ripper_formulas():
    # From 8 of 32 to 4 of 4: each of four positives saves two bits.
    assert compute_foil_gain(4, 0, 8, 24) == pytest.approx(8)
    assert compute_foil_gain(0, 3, 8, 24) == 0
    # 2 * log2(4) + 6 * log2(4 / 3)
    assert compute_subset_bits(8, 2) == pytest.approx(6.490225)


def test_tuning_picks_the_setting_that_predicts_best():
    targets = (POINTS[:300, 0] > 0.5).astype(int)
    assert fit_classifier(DecisionTree, targets, leaf=[200, 2]).state["setting"] == {"leaf": 2}


@pytest.mark.parametrize("options", [{"trees": 0}, {"trees": "many"}, {"trees": []}, {"folds": 1}])
def test_invalid_option_is_named(options):
    with pytest.raises(InputError, match=next(iter(options))):
        fit_classifier(RandomForest, [0, 1] * 5, **options)

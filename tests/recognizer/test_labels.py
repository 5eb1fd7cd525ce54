import pytest

from knowledge.errors import InputError
from recognizer.labels import get_entailing_labels, get_label_meanings, merge_schemes, reconcile_labels

THREE = ["entailment", "contradiction", "neutral"]


@pytest.mark.parametrize("label", ["Entailment", " YES ", "yes.", "Y", "Ｙ", "F", "b", "含意", "蕴含"])
def test_entailing(label):
    assert get_entailing_labels([label]) == {label}


@pytest.mark.parametrize("label", ["not_entailment", "Non-Entailment", "N", "C", "I", "R", "unknown", "矛盾"])
def test_not_entailing(label):
    assert get_label_meanings([label])[label] != "entailment"


@pytest.mark.parametrize("label", ["1", "0", "maybe", ""])
def test_unknown_labels_are_refused(label):
    with pytest.raises(InputError, match="`names`"):
        reconcile_labels(THREE, [label])


def test_entailing_labels_are_read_as_a_scheme():
    assert get_entailing_labels("FBCIR") == {"F", "B"}
    assert get_entailing_labels("TF") == {"T"}
    assert get_entailing_labels("012") == set()


@pytest.mark.parametrize(
    ("model", "file", "predicted", "gold"),
    [
        (THREE, "YN", "YNN", "YN"),
        ("YN", THREE, ["entailment", "non-entailment"], ["entailment", "non-entailment", "non-entailment"]),
        (THREE, ["yes", "no", "unknown"], ["yes", "no", "unknown"], ["yes", "no", "unknown"]),
        (THREE, ["yes", "no"], ["yes", "no", "no"], ["yes", "no"]),
        (THREE, ["NEUTRAL", "neutral"], ["entailment", "contradiction", "NEUTRAL"], ["NEUTRAL"] * 2),
        (THREE, "FBCI", THREE, ["entailment", *THREE]),
        ("FBCI", "FR", "FBCI", "FR"),
        ("FBCI", "YN", "YYNN", "YN"),
        ("01", "10", "01", "10"),
    ],
)
def test_reconciling(model, file, predicted, gold):
    scheme = reconcile_labels(model, file)
    assert [scheme.predicted[label] for label in model] == list(predicted)
    assert [scheme.gold[label] for label in file] == list(gold)


@pytest.mark.parametrize(("model", "file"), [(THREE, "01"), ("01", THREE)])
def test_integers_need_a_mapping(model, file):
    with pytest.raises(InputError, match="as in 0=entailment"):
        reconcile_labels(model, file)
    assert reconcile_labels(model, file, {"0": "non-entailment", "1": "entailment"}).entailing == {
        "entailment"
    }


def test_training_files_are_merged_into_one_scheme():
    assert merge_schemes([["Yes", "NO", "yes"], ["no"]]) == ["Yes", "NO", "Yes", "NO"]
    assert merge_schemes([["0", "1"], ["2"]]) == ["0", "1", "2"]
    assert merge_schemes([THREE, ["yes", "no", "unknown"]]) == THREE * 2
    assert merge_schemes([THREE, ["N"]]) == ["entailment", *["non-entailment"] * 3]
    with pytest.raises(InputError, match="`names`"):
        merge_schemes([THREE, ["0"]])

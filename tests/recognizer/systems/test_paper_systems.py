import pytest

from knowledge.errors import InputError
from recognizer import Recognizer
from recognizer.systems import list_system_names
from tests.recognizer.systems.helpers import SCHEMES, check_saved_model

SCENES = [
    ("犬", "公園", "走る", "走らない"),
    ("猫", "部屋", "眠る", "眠らない"),
    ("少年", "海", "泳ぐ", "泳がない"),
]
PAIRS = [
    pair
    for who, where, does, does_not in SCENES
    for pair in [
        (f"{who}が{where}で{does}", f"{who}が{does}"),
        (f"{who}が{where}で{does}", f"{where}で{who}が{does}"),
        (f"{who}が{does}", f"{who}が{where}で{does}"),
        (f"{who}が{where}で{does}", f"{who}が{does_not}"),
        (f"{who}が{where}で{does}", "先生が手紙を書いた"),
    ]
]
NAMES = [name for name in list_system_names() if name.startswith(("tkddi", "fll", "jaist"))]
# Tuning is tested with the classifiers; one value each keeps this fast.
UNTUNED = {"C": 4, "gamma": 1, "folds": 2, "trees": 10, "rounds": 20, "bags": 3}


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("name", NAMES)
def test_every_system_trains_saves_and_loads(tmp_path, name, scheme):
    check_saved_model(name, scheme, PAIRS, UNTUNED, tmp_path / "model")


@pytest.mark.parametrize("name", ["fll", "jaist"])
def test_best_runs_learn_rites_five_labels(name):
    recognizer = Recognizer(name).fit(PAIRS[:10] * 3, SCHEMES["rite"] * 6, groups=range(30))
    assert list(recognizer.predict(PAIRS[10:])) == SCHEMES["rite"]


@pytest.mark.parametrize("options", [{"C": "high"}, {"gamma": []}, {"folds": 0}, {"cosine": "near"}])
def test_invalid_option_is_named(options):
    with pytest.raises(InputError, match=f"the option {next(iter(options))}"):
        Recognizer("jaist", options=options).fit(PAIRS[:5], SCHEMES["two-way"])

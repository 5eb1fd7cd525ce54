"""The label schemes and the training check that the tests of the papers' systems share."""

import pytest

from recognizer import Recognizer
from recognizer.systems import get_system

# The labels of five pairs: a dropped modifier, a paraphrase, an added modifier, a negation, another topic.
SCHEMES = {
    "two-way": list("YYNNN"),
    "three-way": ["entailment", "entailment", "neutral", "contradiction", "neutral"],
    "rite": list("FBRCI"),
}


def check_saved_model(name, scheme, pairs, options, path):
    """Train the system `name` with the `options` that it has, and check and return the saved model."""
    system, labels = get_system(name), SCHEMES[scheme] * (len(pairs) // 5)
    options = {key: value for key, value in options.items() if key in system.options}
    trained = Recognizer(name, options=options).fit(pairs, labels).save(path)
    loaded = Recognizer.load(path)
    probabilities = loaded.predict_proba(pairs[:5])
    assert probabilities == pytest.approx(trained.predict_proba(pairs[:5]))
    assert probabilities.sum(axis=1) == pytest.approx(1)
    is_collapsed = system.classifier.two_way and scheme != "two-way"
    assert set(loaded.labels()) == ({"entailment", "non-entailment"} if is_collapsed else set(labels))
    entailed, *_, unrelated = loaded.decide(pairs[:5])
    assert entailed.entailment > unrelated.entailment
    return loaded

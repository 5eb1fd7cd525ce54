import numpy as np
import pytest

from recognizer.classifiers.noisy_or import compute_loss, create_bags, fit_network, summarize_findings
from recognizer.components.base import PairFeatures, TrainingSet

ROW_COUNT = 1500
CUES = ["conflict", "unsupported", "ending", "paraphrased"]
HARMLESS_FINDINGS = [("ending",), ("paraphrased",), ("ending", "paraphrased")]


def create_training_set(row_count=ROW_COUNT):
    """Label 0 has only harmless findings; label 1 adds a conflict, and label 2 an unsupported word."""
    rng = np.random.default_rng(0)
    targets = np.arange(row_count) % 3
    rows = []
    for target in targets:
        findings = [HARMLESS_FINDINGS[i] for i in rng.integers(0, 3, rng.integers(0, 4))]
        rows.append(PairFeatures(findings=(*findings, *[(CUES[target - 1],)] * bool(target))))
    return TrainingSet(rows, targets, np.arange(row_count), np.ones(row_count), entailing=(0,))


def create_folds(row_count):
    first, second = np.array_split(np.arange(row_count), 2)
    return [(first, second), (second, first)]


@pytest.fixture(scope="module")
def state():
    return fit_network(create_training_set(), create_folds(ROW_COUNT))[0]


@pytest.mark.parametrize("is_entailing", [[True, False, False], [True, True, False]])
@pytest.mark.parametrize("name", ["cues", "output", "bias"])
def test_gradient_matches_central_differences(name, is_entailing):
    rng = np.random.default_rng(1)
    training = create_training_set(12)
    bags = create_bags(training.rows, {cue: column for column, cue in enumerate(CUES)})
    network = {
        "cues": rng.normal(0, 0.5, (len(CUES), 5)),
        "output": rng.normal(0, 0.5, (5, 4)),
        "bias": rng.normal(0, 0.5, 4),
        "floor": np.array([-np.inf, 0, 0, 0, 0]),
    }
    arguments = bags, training.targets, rng.uniform(0.5, 2, 12), np.array(is_entailing)
    expected = np.zeros_like(network[name])
    for position in np.ndindex(expected.shape):
        step = np.zeros_like(expected)
        step[position] = 1e-6
        upper, lower = (
            compute_loss(network | {name: network[name] + s}, *arguments)[0] for s in (step, -step)
        )
        expected[position] = (upper - lower) / 2e-6
    assert np.abs(expected).max() > 0.1
    np.testing.assert_allclose(compute_loss(network, *arguments)[1][name], expected, atol=1e-6)


def test_network_attributes_pair_label_to_responsible_finding(state):
    hazards = np.exp(summarize_findings(state, [PairFeatures(findings=((cue,),)) for cue in CUES])[:, 0])
    assert min(hazards[:2]) > 1.5
    assert max(hazards[2:]) < 0.2


def test_label_scores_separate_non_entailing_labels(state):
    scores = summarize_findings(state, [PairFeatures(findings=((cue,),)) for cue in CUES[:2]])[:, 4:]
    assert scores.argmax(axis=1).tolist() == [0, 1]


def test_additional_finding_never_lowers_hazard(state):
    rng = np.random.default_rng(2)
    findings = [tuple(rng.choice([*CUES, "unknown"], 2)) for _ in range(30)]
    rows = [PairFeatures(findings=tuple(findings[:count])) for count in range(31)]
    assert (np.diff(summarize_findings(state, rows)[:, 0]) > 0).all()


def test_summary_has_total_and_two_largest_hazards(state):
    findings = [("ending",), ("conflict",), ("unsupported",)]
    rows = [PairFeatures(findings=tuple(findings)), *(PairFeatures(findings=(f,)) for f in findings)]
    hazards = np.exp(summarize_findings(state, rows)[:, :3]) - 0.03
    single_hazards = sorted(hazards[1:, 0], reverse=True)
    np.testing.assert_allclose(hazards[0], [sum(single_hazards), *single_hazards[:2]], rtol=1e-5)


@pytest.mark.parametrize("entailing", [(0,), ()])
def test_out_of_fold_hazards_separate_labels(entailing):
    training = create_training_set()._replace(entailing=entailing)
    hazards = fit_network(training, create_folds(ROW_COUNT))[1][:, 0]
    assert hazards[training.targets == 0].max() < hazards[training.targets != 0].min()


def test_training_without_findings_gives_empty_summaries():
    state, summaries = fit_network(
        create_training_set(6)._replace(rows=[PairFeatures()] * 6), create_folds(6)
    )
    assert summaries.shape == (6, 0)
    assert summarize_findings(state, [PairFeatures()]).shape == (1, 0)

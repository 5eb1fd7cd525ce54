"""A learned noisy-or over findings: a pair entails only if none of its findings is a real error.

Only pairs are labelled, so this is multiple-instance learning. A network with one hidden layer maps the
cues of each finding to a non-negative hazard, and P(entailment) is exp(-total hazard). An additional
finding therefore never raises the probability of entailment.
"""

import logging
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from recognizer.classifiers.linear import apply_softmax
from recognizer.components.base import FloatArray, PairFeatures, State, TrainingSet

logger = logging.getLogger(__name__)

HIDDEN_SIZE = 32
LINEAR_UNIT_COUNT = 4
"""Hidden units without a ReLU, so that every finding has a nonzero gradient."""
INITIAL_HAZARD_BIAS = -2.5
MIN_CUE_COUNT = 3
BATCH_SIZE = 128
MIN_EPOCHS = 16
MAX_EPOCHS = 30
TARGET_STEP_COUNT = 300
"""A small training set gets more epochs, up to `MAX_EPOCHS`, to reach this number of updates."""
LEARNING_RATE = 0.03
DROPOUT_RATE = 0.15
WEIGHT_DECAY = 1e-3
LABEL_NOISE = 0.02
BASE_HAZARD = 0.01
HAZARD_PENALTY = 0.05
"""The weight of an L1 penalty on the total hazard of entailing pairs."""
LABEL_LOSS_WEIGHT = 0.5
QUANTIZATION_SCALE = 128
MIN_MEAN_WEIGHT = 0.002

type _Indices = NDArray[np.intp]
type _Mask = NDArray[np.bool_]


class FindingBags(NamedTuple):
    """The findings of several pairs, as two CSR matrices."""

    cues: Any
    """Findings by cues."""
    counts: Any
    """Pairs by findings: how often the pair has the finding."""

    def select_pairs(self, pair_indices: _Indices) -> FindingBags:
        rows = self.counts[pair_indices]
        counts = sparse.csr_matrix(
            (rows.data, np.arange(rows.nnz), rows.indptr), (len(pair_indices), rows.nnz)
        )
        return FindingBags(self.cues[rows.indices], counts)


def fit_network(
    training: TrainingSet, folds: Sequence[tuple[_Indices, _Indices]]
) -> tuple[State, FloatArray]:
    """Train one network for each fold.

    Args:
        training: The labelled pairs.
        folds: The training and test row indices of each fold.

    Returns:
        The state of the averaged network, and the out-of-fold `summarize_findings` row of each pair.
        Both are empty if no pair has a finding.
    """
    cue_counts = Counter(cue for row in training.rows for cue in set().union(*row.findings))
    if not cue_counts:
        return {}, np.zeros((len(training.rows), 0))
    cues = sorted(cue for cue, count in cue_counts.items() if count >= MIN_CUE_COUNT)
    bags = create_bags(training.rows, {cue: column for column, cue in enumerate(cues)})
    is_entailing = np.isin(np.arange(training.targets.max() + 1), training.entailing)
    if is_entailing.all() or not is_entailing.any():
        # The labels have no known meaning: treat the one with the fewest findings as entailment.
        sizes = np.bincount(training.targets, np.diff(bags.counts.indptr)) / np.bincount(training.targets)
        is_entailing = sizes == sizes.min()
    networks = [
        _train_network(bags, training, train_indices, is_entailing, seed)
        for seed, (train_indices, _) in enumerate(folds)
    ]
    summaries = np.zeros((len(training.rows), len(is_entailing) + 3))
    for network, (_, test_indices) in zip(networks, folds, strict=True):
        summaries[test_indices] = _summarize_bags(network, bags.select_pairs(test_indices))
    return _average_networks(networks, cues), summaries


def summarize_findings(state: State, rows: Sequence[PairFeatures]) -> FloatArray:
    """Return, for each pair, the logs of its total and two largest hazards, and a score for each label."""
    if not state:
        return np.zeros((len(rows), 0))
    return _summarize_bags(state["network"], create_bags(rows, state["cues"]))


def create_bags(rows: Sequence[PairFeatures], vocabulary: dict[str, int]) -> FindingBags:
    """Encode the findings of `rows`. Cues that are not in `vocabulary` are ignored."""
    columns: list[int] = []
    counts, finding_ends, pair_ends = [], [0], [0]
    for row in rows:
        for cues, count in Counter(row.findings).items():
            columns += [column for column in map(vocabulary.get, cues) if column is not None]
            finding_ends.append(len(columns))
            counts.append(count)
        pair_ends.append(len(counts))
    return FindingBags(
        sparse.csr_matrix(
            (np.ones(len(columns), np.float32), columns, finding_ends), (len(counts), len(vocabulary))
        ),
        sparse.csr_matrix(
            (np.array(counts, np.float32), range(len(counts)), pair_ends), (len(rows), len(counts))
        ),
    )


def compute_loss(
    network: State, bags: FindingBags, targets: _Indices, weights: FloatArray, is_entailing: _Mask
) -> tuple[float, State]:
    """Return the loss of a batch, and its gradients for the parameters `cues`, `output` and `bias`.

    The loss of a pair is the negative log-likelihood of entailment or its absence under the noisy-or, plus
    the cross-entropy of its label among the labels on the same side.

    Args:
        network: The parameters.
        bags: The findings of the batch.
        targets: The label index of each pair.
        weights: The sample weight of each pair.
        is_entailing: For each label index, whether it means entailment.
    """
    from scipy.special import expit, xlogy

    hidden, outputs = _run_forward_pass(network, bags.cues)
    entails, label_cells = is_entailing[targets], (np.arange(len(targets)), targets)
    hazards = BASE_HAZARD + bags.counts @ np.logaddexp(0, outputs[:, 0])
    entailment = LABEL_NOISE + (1 - 2 * LABEL_NOISE) * np.exp(-hazards)
    logits = np.where(is_entailing == entails[:, None], bags.counts @ outputs[:, 1:], -np.inf)
    label_errors = apply_softmax(logits)
    losses = np.where(entails, HAZARD_PENALTY * hazards - np.log(entailment), -np.log1p(-entailment))
    losses -= xlogy(LABEL_LOSS_WEIGHT, label_errors[label_cells])
    decay = WEIGHT_DECAY * BATCH_SIZE
    loss = weights @ losses + decay / 2 * np.sum(network["cues"] ** 2)

    label_errors[label_cells] -= 1
    hazard_gradients = (entailment - LABEL_NOISE) * np.where(entails, 1 / entailment, -1 / (1 - entailment))
    hazard_gradients += HAZARD_PENALTY * entails
    pair_gradients = np.column_stack([hazard_gradients, LABEL_LOSS_WEIGHT * label_errors])
    output_gradients = bags.counts.T @ (pair_gradients * weights[:, None])
    output_gradients[:, 0] *= expit(outputs[:, 0])
    hidden_gradients = output_gradients @ network["output"].T * (hidden != 0)
    return float(loss), {
        "cues": bags.cues.T @ hidden_gradients + decay * network["cues"],
        "output": hidden.T @ output_gradients,
        "bias": output_gradients.sum(axis=0),
    }


def _run_forward_pass(network: State, cues: Any) -> tuple[FloatArray, FloatArray]:
    """Return each finding's hidden layer and outputs. Output 0 is the hazard before the softplus."""
    hidden = np.maximum(cues @ network["cues"], network["floor"])
    return hidden, hidden @ network["output"] + network["bias"]


def _summarize_bags(network: State, bags: FindingBags) -> FloatArray:
    outputs = _run_forward_pass(network, bags.cues)[1]
    hazards = np.logaddexp(0, outputs[:, 0])
    pair_indices = np.repeat(np.arange(bags.counts.shape[0]), np.diff(bags.counts.indptr))
    order = np.lexsort((-hazards, pair_indices))
    ranks = np.arange(len(order)) - bags.counts.indptr[pair_indices]
    largest = np.zeros((bags.counts.shape[0], 2))
    largest[pair_indices[ranks < 2], ranks[ranks < 2]] = hazards[order][ranks < 2]
    scores = np.arcsinh(bags.counts @ outputs[:, 1:])
    return np.column_stack([np.log(0.03 + bags.counts @ hazards), np.log(0.03 + largest), scores])


def _train_network(
    bags: FindingBags, training: TrainingSet, row_indices: _Indices, is_entailing: _Mask, seed: int
) -> State:
    """Minimize the loss with AdaGrad. A step updates only the cues that occur in its batch."""
    rng = np.random.default_rng(seed)
    network: State = {
        "cues": rng.normal(0, 0.02, (bags.cues.shape[1], HIDDEN_SIZE)).astype(np.float32),
        "output": rng.normal(0, 0.2, (HIDDEN_SIZE, len(is_entailing) + 1)),
        "bias": np.array([INITIAL_HAZARD_BIAS] + [0.0] * len(is_entailing)),
    }
    squared_sums = {name: np.full_like(values, 1.0) for name, values in network.items()}
    network["floor"] = np.where(np.arange(HIDDEN_SIZE) < LINEAR_UNIT_COUNT, -np.inf, 0).astype(np.float32)
    weights = training.weights / training.weights[row_indices].mean()
    batch_count = -(-len(row_indices) // BATCH_SIZE)
    for epoch in range(max(MIN_EPOCHS, min(TARGET_STEP_COUNT // batch_count, MAX_EPOCHS))):
        total_loss = 0.0
        for batch in np.array_split(rng.permutation(row_indices), batch_count):
            cues, counts = bags.select_pairs(batch)
            dropout_mask = (rng.random(cues.nnz) > DROPOUT_RATE) / np.float32(1 - DROPOUT_RATE)
            cue_indices, columns = np.unique(cues.indices, return_inverse=True)
            cues = sparse.csr_matrix((dropout_mask, columns, cues.indptr), (cues.shape[0], len(cue_indices)))
            subnetwork = network | {"cues": network["cues"][cue_indices]}
            loss, gradients = compute_loss(
                subnetwork, FindingBags(cues, counts), training.targets[batch], weights[batch], is_entailing
            )
            total_loss += loss
            for name, gradient in gradients.items():
                rows = cue_indices if name == "cues" else slice(None)
                squared_sums[name][rows] += gradient**2
                network[name][rows] -= LEARNING_RATE * gradient / np.sqrt(squared_sums[name][rows])
        logger.debug("fold %d, epoch %d: mean loss %.4f", seed, epoch, total_loss / len(row_indices))
    return network


def _average_networks(networks: Sequence[State], cues: list[str]) -> State:
    """Return one wide network that outputs the mean of `networks`, quantized and pruned for storage."""
    embeddings = np.hstack([network["cues"] for network in networks])
    embeddings = np.round(embeddings * QUANTIZATION_SCALE) / QUANTIZATION_SCALE + 0.0  # -0.0 becomes 0.0
    cue_indices = np.flatnonzero(abs(embeddings).mean(axis=1) > MIN_MEAN_WEIGHT)
    averaged_network = {
        "cues": embeddings[cue_indices],
        "floor": np.hstack([network["floor"] for network in networks]),
        "output": np.vstack([network["output"] for network in networks]) / len(networks),
        "bias": np.mean([network["bias"] for network in networks], axis=0),
    }
    return {"cues": {cues[old]: new for new, old in enumerate(cue_indices)}, "network": averaged_network}

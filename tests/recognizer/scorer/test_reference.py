"""The training network against Transformers, and the ONNX graphs against it. These tests need PyTorch."""

import numpy as np
import pytest
from sentencepiece import SentencePieceProcessor

from recognizer.analysis import ClauseScore
from recognizer.scorer.encoding import convert_tokenizer
from recognizer.scorer.session import CPU_PROVIDER, ClauseScorer, get_scorer
from recognizer.scorer.weights import REPOSITORY, REVISION, locate_pretrained

transformers = pytest.importorskip("transformers")
torch = pytest.importorskip("torch")
finetune = pytest.importorskip("benchmarks.training.finetune")

PAIRS = [
    ("会議は３時に始まる。", "会議は午後に始まる。", "entailment"),
    ("Bags over 23 kg cost an extra fee.", "Bags  cost an extra fee.", "neutral"),
    ("博物馆周一闭馆。", "博物馆每天开放。", "contradiction"),
    # Longer than 128 tokens, where the relative positions become logarithmic.
    ("駅前の店は朝九時に開き、夜八時に閉まる。" * 14, "駅前の店は夜八時まで開いている。", "entailment"),
]


@pytest.fixture(scope="module")
def tokenizer():
    return SentencePieceProcessor(model_proto=convert_tokenizer(locate_pretrained(None).tokenizer_file))


@pytest.fixture
def network():
    torch.manual_seed(0)
    return finetune.Network(finetune.load_file(locate_pretrained(None).weights_file), rank=4, first_layer=8)


def compute_logits(network, tokenizer):
    logits = np.zeros((len(PAIRS), 3))
    with torch.no_grad():
        for batch in finetune.create_batches(tokenizer, PAIRS, batch_size=3):
            logits[batch.indices] = network(batch.token_ids, batch.tags).numpy()
    return logits


def score_pairs(scorer):
    return np.array([scorer.score_pair(*pair[:2]) for pair in PAIRS])


def test_the_untrained_network_equals_transformers(network, tokenizer):
    encode = transformers.AutoTokenizer.from_pretrained(REPOSITORY, revision=REVISION)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        REPOSITORY, revision=REVISION, dtype=torch.float32
    )
    with torch.no_grad():
        expected = np.array([model(**encode(*x[:2], return_tensors="pt")).logits[0].numpy() for x in PAIRS])
    assert compute_logits(network, tokenizer) / network.logit_scale.item() == pytest.approx(
        expected, abs=0.02
    )


def test_training_moves_a_score_and_the_graphs_reproduce_it(network, tokenizer, tmp_path, monkeypatch):
    before = compute_logits(network, tokenizer)
    finetune.train_network(network, tokenizer, [PAIRS[1]] * 8, batch_size=1)
    expected = compute_logits(network, tokenizer)
    assert ClauseScore(*expected[1]).log_odds < ClauseScore(*before[1]).log_odds - 1
    finetune.save_adapter(network, tokenizer, PAIRS[:1], path := tmp_path / "adapter.safetensors")
    monkeypatch.setattr("recognizer.scorer.session.ADAPTER_FILE", path)
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path))
    assert score_pairs(ClauseScorer(None, CPU_PROVIDER, is_quantized=False)) == pytest.approx(
        expected, abs=0.03
    )


def test_quantized_graphs_are_close_to_float_graphs(tmp_path, monkeypatch):
    quantized = score_pairs(get_scorer())
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path))
    assert abs(quantized - score_pairs(ClauseScorer(None, CPU_PROVIDER, is_quantized=False))).mean() < 0.35

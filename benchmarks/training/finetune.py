"""Fine-tune the clause scorer: `python -m benchmarks.training.finetune PAIRS_FILE`."""

import json
import logging
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from itertools import batched
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from sentencepiece import SentencePieceProcessor

from benchmarks.training.network import Network
from benchmarks.training.probes import NON_CONTRADICTION
from recognizer.labels import CONTRADICTION, ENTAILMENT, NEUTRAL, NON_ENTAILMENT
from recognizer.scorer.encoding import compute_copy_tags, convert_tokenizer, encode_pair
from recognizer.scorer.session import ADAPTER_FILE
from recognizer.scorer.weights import locate_pretrained

RANK = 32

_TOKENS_PER_BATCH_ROW = 96
_BATCHES_PER_SORT_WINDOW = 16
_LENGTH_STEP = 8
_WARM_UP_RATIO = 0.03
_ADAPTER_LEARNING_RATE, _TAG_LEARNING_RATE, _HEAD_LEARNING_RATE = 4e-4, 2e-3, 1e-4
_LABEL_NOISE = 0.02
_LOGIT_PENALTY = 0.002
_CALIBRATION_PAIR_COUNT = 32
# The scorer's classes (entailment, neutral, contradiction) that each label allows.
_ALLOWED_CLASSES = {
    ENTAILMENT: (1, 0, 0),
    NEUTRAL: (0, 1, 0),
    CONTRADICTION: (0, 0, 1),
    NON_ENTAILMENT: (0, 1, 1),
    NON_CONTRADICTION: (1, 1, 0),
}

logger = logging.getLogger(__name__)


class Batch(NamedTuple):
    """Padded pairs of similar length. `indices` are their positions in the input."""

    token_ids: np.ndarray
    tags: np.ndarray
    indices: list[int]


def create_batches(
    tokenizer: SentencePieceProcessor, pairs: Sequence[Sequence[str]], batch_size: int
) -> Iterator[Batch]:
    """Yield batches of the pairs, longest first. A batch of long pairs has fewer than `batch_size`."""
    encoded = [encode_pair(tokenizer, *pair[:2]) for pair in pairs]
    remaining = sorted(range(len(pairs)), key=lambda index: -len(encoded[index].token_ids))
    while remaining:
        length = -(-len(encoded[remaining[0]].token_ids) // _LENGTH_STEP) * _LENGTH_STEP
        size = min(batch_size, batch_size * _TOKENS_PER_BATCH_ROW // length + 1)
        indices, remaining = remaining[:size], remaining[size:]
        arrays = np.zeros((2, len(indices), length), np.int64)
        for row, pair in enumerate(map(encoded.__getitem__, indices)):
            arrays[:, row, : len(pair.token_ids)] = pair.token_ids, compute_copy_tags(pair)
        yield Batch(*arrays, indices)


def train_network(
    network: Network,
    tokenizer: SentencePieceProcessor,
    pairs: Sequence[tuple[str, str, str]],
    batch_size: int,
) -> None:
    """Make one pass over `pairs`, with a linear warm-up and decay of the learning rate."""
    device, rng, seen_count = network.device, Random(0), 0
    groups = [
        {"params": network.adapters.parameters(), "peak": _ADAPTER_LEARNING_RATE},
        {"params": network.tags.parameters(), "peak": _TAG_LEARNING_RATE},
        {"params": [network.logit_scale, *network.head.parameters()], "peak": _HEAD_LEARNING_RATE},
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    for window in batched(pairs, _BATCHES_PER_SORT_WINDOW * batch_size, strict=False):
        batches, total_loss = list(create_batches(tokenizer, window, batch_size)), 0
        for batch in rng.sample(batches, len(batches)):
            seen_count += len(batch.indices)
            progress = seen_count / (len(pairs) + batch_size)
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * min(progress / _WARM_UP_RATIO, 1 - progress)
            allowed = torch.tensor([_ALLOWED_CLASSES[window[i][2]] for i in batch.indices], device=device)
            with torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda"):
                logits = network(batch.token_ids, batch.tags)
            # The noise term bounds the loss of a wrong label, and the penalty keeps the logits moderate.
            loss = -((logits.softmax(-1) * allowed).sum(-1) + _LABEL_NOISE).log().sum()
            ((loss + _LOGIT_PENALTY * logits.var(-1).sum()) / batch_size).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimizer.step()
            optimizer.zero_grad()
            total_loss += loss.detach()
        logger.info("%d of %d pairs, loss %.3f", seen_count, len(pairs), total_loss / len(window))


def save_adapter(
    network: Network, tokenizer: SentencePieceProcessor, pairs: Sequence[Sequence[str]], path: Path
) -> None:
    """Write the adapter, with quantization scales measured on the first of `pairs`."""
    batches = create_batches(tokenizer, pairs[:_CALIBRATION_PAIR_COUNT], batch_size=1)
    save_file(network.export_adapter(batch[:2] for batch in batches), path)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("pairs_file", type=Path, help="the output of benchmarks.training.scorer_pairs")
    parser.add_argument("--output", type=Path, default=ADAPTER_FILE, help="the adapter file to write")
    parser.add_argument("--first-layer", type=int, default=6, help="the lowest layer to adapt, from 0")
    parser.add_argument("--batch-size", type=int, default=16, help="the number of short pairs in a batch")
    parser.add_argument("--device", default="cpu", help="a PyTorch device")
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO)
    torch.manual_seed(0)
    files = locate_pretrained(None)
    tokenizer = SentencePieceProcessor(model_proto=convert_tokenizer(files.tokenizer_file))
    network = Network(load_file(files.weights_file, args.device), RANK, args.first_layer).to(args.device)
    pairs = json.loads(args.pairs_file.read_bytes())
    train_network(network, tokenizer, pairs, args.batch_size)
    save_adapter(network, tokenizer, pairs, args.output)


if __name__ == "__main__":
    main()

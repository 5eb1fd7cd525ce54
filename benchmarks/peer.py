"""The peer: a zero-shot cross-encoder in PyTorch, on one thread, with length-sorted batches.

`python -m benchmarks.peer PREMISE HYPOTHESIS` prints its label. It requires the `benchmark` extra.
"""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched

from recognizer.scorer.weights import REPOSITORY, REVISION

MAX_TOKENS = 512
WINDOW_OVERLAP_TOKENS = 128
BATCH_SIZE = 16

_MAX_HYPOTHESIS_TOKENS = 253
_SPECIAL_TOKEN_COUNT = 3


class Peer:
    """The pretrained model as published, with weights of the PyTorch type `dtype`."""

    def __init__(self, dtype: str = "float32") -> None:
        import torch
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        torch.set_num_threads(1)
        self._tokenizer = AutoTokenizer.from_pretrained(REPOSITORY, revision=REVISION)
        self._model = AutoModelForSequenceClassification.from_pretrained(
            REPOSITORY, revision=REVISION, dtype=getattr(torch, dtype)
        ).eval()

    def predict(self, pairs: Iterable[tuple[str, str]]) -> list[str]:
        """Return the most probable label of each pair."""
        inputs = [
            self._tokenizer(*pair, truncation=True, max_length=MAX_TOKENS)["input_ids"] for pair in pairs
        ]
        return [max(scores, key=scores.__getitem__) for scores in self._compute_probabilities(inputs)]

    def score_claims(self, source: str, claims: Iterable[str]) -> list[float]:
        """Return each claim's maximum probability of entailment over overlapping windows of `source`."""
        source_ids, scores = self._encode_text(source), []
        start_id, separator_id = self._tokenizer.cls_token_id, self._tokenizer.sep_token_id
        for claim in claims:
            claim_ids = self._encode_text(claim)[:_MAX_HYPOTHESIS_TOKENS]
            windows = split_windows(source_ids, MAX_TOKENS - _SPECIAL_TOKEN_COUNT - len(claim_ids))
            inputs = [[start_id, *window, separator_id, *claim_ids, separator_id] for window in windows]
            scores.append(max(row["entailment"] for row in self._compute_probabilities(inputs)))
        return scores

    def _encode_text(self, text: str) -> list[int]:
        return list(self._tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"])

    def _compute_probabilities(self, inputs: Sequence[list[int]]) -> list[dict[str, float]]:
        import torch

        labels, probabilities = self._model.config.id2label, {}
        order = sorted(range(len(inputs)), key=lambda index: len(inputs[index]))
        for batch in batched(order, BATCH_SIZE, strict=False):
            tensors = self._tokenizer.pad({"input_ids": [inputs[i] for i in batch]}, return_tensors="pt")
            with torch.inference_mode():
                rows = self._model(**tensors).logits.float().softmax(1).tolist()
            probabilities.update(zip(batch, rows, strict=True))
        return [{labels[i]: p for i, p in enumerate(probabilities[index])} for index in range(len(inputs))]


def split_windows(token_ids: list[int], max_length: int) -> Iterator[list[int]]:
    """Yield the fewest overlapping windows that cover `token_ids`, of equal length to minimize padding."""
    advance = max(len(token_ids) - WINDOW_OVERLAP_TOKENS, 1)
    window_count = -(-advance // (max_length - WINDOW_OVERLAP_TOKENS))
    stride = -(-advance // window_count)
    for start in range(0, advance, stride):
        yield token_ids[start : start + stride + WINDOW_OVERLAP_TOKENS]


if __name__ == "__main__":
    print(*Peer().predict([(sys.argv[1], sys.argv[2])]))

"""The network's inputs: token ids, copy tags, pooling weights and relative positions."""

import base64
import json
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from sentencepiece import SentencePieceProcessor

HIDDEN_SIZE = 768
HEAD_COUNT = 12
HEAD_SIZE = HIDDEN_SIZE // HEAD_COUNT
LAYER_NORM_EPSILON = 1e-7
MAX_TOKEN_COUNT = 512
POSITION_BUCKET_COUNT = 256
TAG_COUNT = 16
LAYER_RANGES = (range(3), range(3, 6), range(6, 8), range(8, 12))
"""The layers of each graph. An embedding of the copy tags is added to each graph's input."""

_CLS_ID, _SEP_ID = 1, 2
_HYPOTHESIS_TAG = 8


class EncodedPair(NamedTuple):
    """The token ids of a pair, with special tokens. The hypothesis starts at `hypothesis_start`."""

    token_ids: list[int]
    hypothesis_start: int


def convert_tokenizer(tokenizer_file: Path) -> bytes:
    """Return a SentencePiece model equivalent to a `tokenizer.json`; it loads in a fraction of the memory."""
    from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

    description = json.loads(tokenizer_file.read_bytes())
    model = ModelProto()
    piece_types = ModelProto.SentencePiece
    # Control tokens never match text, so a literal "[SEP]" in a user's text cannot act as a separator.
    special = {token["id"]: piece_types.CONTROL for token in description["added_tokens"]}
    special[description["model"]["unk_id"]] = piece_types.UNKNOWN
    for index, (piece, score) in enumerate(description["model"]["vocab"]):
        model.pieces.add(piece=piece, score=score, type=special.get(index, piece_types.NORMAL))
    (table,) = (x for x in description["normalizer"]["normalizers"] if x["type"] == "Precompiled")
    model.normalizer_spec.precompiled_charsmap = base64.b64decode(table["precompiled_charsmap"])
    return bytes(model.SerializeToString())


def encode_pair(tokenizer: SentencePieceProcessor, premise: str, hypothesis: str) -> EncodedPair:
    """Tokenize a pair. Past `MAX_TOKEN_COUNT`, the premise is truncated first."""
    second = tokenizer.encode(hypothesis)[: MAX_TOKEN_COUNT * 3 // 4]
    first = tokenizer.encode(premise)[: MAX_TOKEN_COUNT - 3 - len(second)]
    return EncodedPair([_CLS_ID, *first, _SEP_ID, *second, _SEP_ID], len(first) + 2)


def compute_copy_tags(pair: EncodedPair) -> NDArray[np.int64]:
    """Return four bits for each token, which show where copied text starts and stops.

    The bits say whether the other side has the token (1), has it after the same token (2) and has it before
    the same token (4), and whether the token is in the hypothesis (8).
    """
    premise, hypothesis = pair.token_ids[: pair.hypothesis_start - 1], pair.token_ids[pair.hypothesis_start :]

    def tag_side(side: list[int], other: list[int]) -> list[int]:
        tokens, bigrams = set(other), set(pairwise(other))
        joins = [False, *(bigram in bigrams for bigram in pairwise(side)), False]
        return [(token in tokens) + 2 * joins[i] + 4 * joins[i + 1] for i, token in enumerate(side)]

    tags = np.array([*tag_side(premise, hypothesis), 0, *tag_side(hypothesis, premise)])
    tags[pair.hypothesis_start :] += _HYPOTHESIS_TAG
    return tags


def compute_pooling_weights(tags: NDArray[np.int64]) -> NDArray[np.float32]:
    """Return weights that select the first token, and average the hypothesis and its tokens that are new.

    The last axis of `tags` runs over the tokens, and so does that of the result.
    """
    is_first = np.broadcast_to(np.arange(tags.shape[-1]) == 0, tags.shape)
    masks = np.stack([is_first, tags >= _HYPOTHESIS_TAG, tags == _HYPOTHESIS_TAG], axis=-2)
    return np.asarray(masks / masks.sum(axis=-1, keepdims=True), np.float32)


def compute_position_buckets(length: int) -> NDArray[np.int64]:
    """Return DeBERTa's relative-position index for each (query, key) pair of a sequence."""
    offsets = np.arange(1 - length, length)
    linear_limit = POSITION_BUCKET_COUNT // 2
    ratios = np.maximum(abs(offsets), linear_limit) / linear_limit
    steps = np.ceil(np.log(ratios) / np.log((MAX_TOKEN_COUNT - 1) / linear_limit) * (linear_limit - 1))
    buckets = np.where(abs(offsets) <= linear_limit, offsets, np.sign(offsets) * (steps + linear_limit))
    positions = np.arange(length)
    indices: NDArray[np.int64] = (buckets + POSITION_BUCKET_COUNT).astype(np.int64)
    return indices[positions[:, None] - positions + length - 1]

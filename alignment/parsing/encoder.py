"""An inference-only replacement for spaCy's `MaxoutWindowEncoder`, with the same weights.

It pads each sentence with fewer rows, and computes the window convolution with Winograd's F(6, 3)
algorithm, which needs 4/9 of the multiplications. This module depends on the layer structure of the encoder.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from thinc.api import Model

type _Matrix = NDArray[np.float32]

# spaCy pads each sentence with one row per layer. Rows beyond the first differ little from padding that
# is far from any word, so a separator row with that value replaces them.
_PADDING_ROWS = 1
_EPSILON = np.float32(1e-8)
# A tile of 8 input rows gives 6 output rows.
_TILE_ROWS = 6
# The Toom-Cook interpolation points, besides infinity. Small reciprocal pairs keep the rounding error low.
_POINTS = np.array([0, 1, -1, 2, -2, 0.5, -0.5])


def _create_evaluation_matrix(coefficient_count: int) -> NDArray[np.float64]:
    """Return the matrix that evaluates a polynomial at `_POINTS` and at infinity."""
    return np.vstack([np.vander(_POINTS, coefficient_count, increasing=True), np.eye(coefficient_count)[-1]])


_INPUT_TRANSFORM = np.linalg.inv(_create_evaluation_matrix(_TILE_ROWS + 2)).T.astype(np.float32, order="C")
_WEIGHT_TRANSFORM = _create_evaluation_matrix(3).astype(np.float32)
_OUTPUT_TRANSFORM = _create_evaluation_matrix(_TILE_ROWS).T.astype(np.float32, order="C")


def replace_window_encoder(tok2vec: Model[Any, Any]) -> None:
    """Replace the `MaxoutWindowEncoder` of `tok2vec`, whose window size must be 1."""
    encoder = tok2vec.layers[1]
    layers = [_Layer(block) for block in encoder.layers[0].layers]

    def forward(model: object, sentences: Sequence[_Matrix], is_train: bool) -> tuple[list[_Matrix], None]:
        return _encode_sentences(layers, sentences), None

    tok2vec.replace_node(encoder, Model("window_encoder", forward))


class _Layer:
    """Maxout over a window of three rows, followed by layer normalization."""

    def __init__(self, block: Model[Any, Any]) -> None:
        nodes: dict[str, Any] = {node.name: node for node in block.walk()}
        weights, bias = (nodes["maxout"].get_param(name) for name in ("W", "b"))
        width, piece_count, _ = weights.shape
        # The axes are the position in the window, the maxout piece, the input and the output.
        kernel = weights.reshape(width, piece_count, 3, width).transpose(2, 1, 3, 0)
        self._weights = np.tensordot(_WEIGHT_TRANSFORM, kernel, 1)
        self._bias = bias.T[:, None]
        self._gain, self._shift = (nodes["layernorm"].get_param(name) for name in ("G", "b"))
        self._mean_weights = np.full((width, 1), 1 / width, np.float32)

    def __call__(self, tiles: _Matrix) -> _Matrix:
        """Map input rows of the shape (tile count, 8, width) to output rows (6, tile count, width)."""
        products = (_INPUT_TRANSFORM @ tiles).transpose(1, 0, 2)[:, None] @ self._weights
        products[1] += self._bias  # column 1 of the output transform is all ones
        pieces = _OUTPUT_TRANSFORM @ products.reshape(len(products), -1)
        rows: _Matrix = pieces.reshape(_TILE_ROWS, *products.shape[1:]).max(axis=1)
        rows -= rows @ self._mean_weights
        rows *= (np.vecdot(rows, rows, keepdims=True) / rows.shape[-1] + _EPSILON) ** -0.5
        rows *= self._gain
        rows += self._shift
        return rows


def _encode_sentences(layers: Sequence[_Layer], sentences: Sequence[_Matrix]) -> list[_Matrix]:
    if not sentences:
        return []
    # Rows 0 to 2 are separators, so row 1 has only separators in its window and gives their next value.
    separators = list(accumulate((len(words) + 2 * _PADDING_ROWS + 1 for words in sentences), initial=2))
    tile_count, width = -(-separators[-1] // _TILE_ROWS), sentences[0].shape[1]
    rows = np.zeros((tile_count * _TILE_ROWS + 2, width), np.float32)
    spans = [
        slice(stop - _PADDING_ROWS - len(words), stop - _PADDING_ROWS)
        for stop, words in zip(separators[1:], sentences, strict=True)
    ]
    for span, words in zip(spans, sentences, strict=True):
        rows[span] = words
    tiles = sliding_window_view(rows, _TILE_ROWS + 2, axis=0)[::_TILE_ROWS].transpose(0, 2, 1)
    outputs = rows[1:-1].reshape(tile_count, _TILE_ROWS, width).transpose(1, 0, 2)
    for layer in layers:
        outputs += layer(tiles)
        rows[[0, *separators]] = rows[1]
    return [rows[span] for span in spans]

"""The clause scorer in PyTorch, for training. It computes what `recognizer/scorer/graph.py` builds."""

from collections.abc import Iterable, Mapping

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from recognizer.scorer.encoding import (
    HEAD_COUNT,
    HEAD_SIZE,
    HIDDEN_SIZE,
    LAYER_NORM_EPSILON,
    LAYER_RANGES,
    TAG_COUNT,
    compute_pooling_weights,
    compute_position_buckets,
)

_INITIAL_LOGIT_SCALE = 0.5
_MIN_ACTIVATION = 0.05


class AdaptedLinear(nn.Module):
    """A frozen weight matrix plus a trainable low-rank difference (Hu et al. 2022). `rank` may be 0."""

    def __init__(self, weight: Tensor, bias: Tensor, rank: int) -> None:
        super().__init__()
        self.weight, self.bias = nn.Buffer(weight), nn.Buffer(bias)
        self.down = nn.Parameter(torch.randn(rank, weight.shape[1]) / weight.shape[1] ** 0.5, rank > 0)
        self.up = nn.Parameter(torch.zeros(weight.shape[0], rank), rank > 0)

    def merge_weight(self) -> Tensor:
        return self.weight + self.up @ self.down

    def forward(self, values: Tensor) -> Tensor:
        output = functional.linear(values, self.weight, self.bias)
        return output + values @ self.down.T @ self.up.T if len(self.down) else output


class Network(nn.Module):
    """Maps tokens to the three logits of a `ClauseScore`. The layers below `first_layer` are frozen."""

    def __init__(self, pretrained: Mapping[str, Tensor], rank: int, first_layer: int) -> None:
        super().__init__()
        self.pretrained = {name: tensor.float() for name, tensor in pretrained.items()}
        self.products = {
            name: AdaptedLinear(*self._get_parameters(name), rank * (int(name.split(".")[3]) >= first_layer))
            for name in sorted({key.rpartition(".")[0] for key in pretrained})
            if ".layer." in name and not name.endswith("LayerNorm")
        }
        self.adapters = nn.ModuleList(self.products.values())
        self.tags = nn.ParameterList(
            nn.Parameter(torch.zeros(TAG_COUNT, HIDDEN_SIZE), x.start >= first_layer) for x in LAYER_RANGES
        )
        self.head = nn.Linear(3 * HIDDEN_SIZE, 3)
        self.logit_scale = nn.Parameter(torch.tensor(_INITIAL_LOGIT_SCALE))
        for parameter in self.head.parameters():
            nn.init.zeros_(parameter)

    @property
    def device(self) -> torch.device:
        return self.logit_scale.device

    def forward(self, token_ids: np.ndarray, tags: np.ndarray) -> Tensor:
        """Return logits of shape (batch, 3). Token id 0 is padding."""
        buckets = compute_position_buckets(token_ids.shape[1])
        # One row for each offset from a key to a query, in ascending order, and one of padding.
        rows = np.r_[buckets[0, ::-1], buckets[1:, 0], 0]
        ids, tag_ids, rows, pooling = (
            torch.from_numpy(array).to(self.device)
            for array in (token_ids, tags, rows, compute_pooling_weights(tags))
        )
        positions = self.pretrained["deberta.encoder.rel_embeddings.weight"][rows]
        positions = self._apply_layer_norm(positions, "deberta.encoder")
        hidden = self.pretrained["deberta.embeddings.word_embeddings.weight"][ids]
        tag_vectors = functional.one_hot(tag_ids, TAG_COUNT).float()
        mask = torch.where(ids == 0, -1e4, 0.0)[:, None, None, :]
        for layers, tag_embeddings in zip(LAYER_RANGES, self.tags, strict=True):
            hidden = hidden + tag_vectors @ tag_embeddings
            if layers.start == 0:
                hidden = self._apply_layer_norm(hidden, "deberta.embeddings")
            for index in layers:
                hidden = self._apply_layer(f"deberta.encoder.layer.{index}", hidden, positions, mask)
        pooled = functional.gelu(functional.linear(hidden[:, 0], *self._get_parameters("pooler.dense")))
        logits = functional.linear(pooled, *self._get_parameters("classifier"))
        return self.head((pooling @ hidden).flatten(1)).float() + self.logit_scale * logits.float()

    @torch.no_grad()
    def export_adapter(self, batches: Iterable[tuple[np.ndarray, np.ndarray]]) -> dict[str, Tensor]:
        """Return all that differs from the pretrained weights, with quantization scales from `batches`."""
        logit_weight = self.logit_scale * torch.eye(3, device=self.device)
        tensors = self._calibrate_smoothing(batches) | {
            "tags": torch.stack(list(self.tags)),
            "head.weight": torch.vstack([self.head.weight.T, logit_weight]),
            "head.bias": self.head.bias,
        }
        for name, product in self.products.items():
            if not len(product.down):
                continue
            up_steps, down_steps = (
                x.abs().amax(0).clamp(min=1e-9) / 127 for x in (product.up, product.down.T)
            )
            tensors[f"{name}.up"] = (product.up / up_steps).round().to(torch.int8)
            tensors[f"{name}.down"] = (product.down / down_steps[:, None]).round().to(torch.int8)
            tensors[f"{name}.steps"] = up_steps * down_steps
        return {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}

    def _calibrate_smoothing(self, batches: Iterable[tuple[np.ndarray, np.ndarray]]) -> dict[str, Tensor]:
        """Return each weight product's SmoothQuant scales (Xiao et al. 2023)."""
        maxima: dict[nn.Module, Tensor] = {}

        def record_inputs(module: nn.Module, inputs: tuple[Tensor]) -> None:
            if inputs[0].dim() == 3:
                largest = inputs[0].float().abs().amax((0, 1)).clamp(min=_MIN_ACTIVATION)
                maxima[module] = torch.maximum(maxima.get(module, largest), largest)

        # The key and value products share the input, and so the scales, of the query product.
        products = {name: x for name, x in self.products.items() if name.endswith(("dense", "query_proj"))}
        hooks = [product.register_forward_pre_hook(record_inputs) for product in products.values()]
        for batch in batches:
            self(*batch)
        for hook in hooks:
            hook.remove()
        ratios = {
            name: (maxima[product] / product.merge_weight().abs().amax(0).clamp(min=1e-3)).sqrt()
            for name, product in products.items()
        }
        return {f"{name}.smoothing": (ratio / ratio.median()).half() for name, ratio in ratios.items()}

    def _apply_layer(self, name: str, hidden: Tensor, positions: Tensor, mask: Tensor) -> Tensor:
        def project_heads(kind: str, values: Tensor) -> Tensor:
            projected = self.products[f"{name}.attention.self.{kind}_proj"](values)
            return projected.unflatten(-1, (HEAD_COUNT, HEAD_SIZE)).transpose(-2, -3)

        query, key, value = (project_heads(kind, hidden) for kind in ("query", "key", "value"))
        scale = (3 * HEAD_SIZE) ** -0.5
        bias = _align_offsets(query @ (scale * project_heads("key", positions.flip(0).roll(-1, 0))).mT)
        bias = (
            bias
            + _align_offsets(key @ (scale * project_heads("query", positions)).mT).mT
            + mask.to(bias.dtype)
        )
        context = functional.scaled_dot_product_attention(query, key, value, bias.contiguous(), scale=scale)
        attended = self.products[f"{name}.attention.output.dense"](context.transpose(1, 2).flatten(2))
        hidden = self._apply_layer_norm(hidden + attended, f"{name}.attention.output")
        output = self.products[f"{name}.output.dense"](
            functional.gelu(self.products[f"{name}.intermediate.dense"](hidden))
        )
        return self._apply_layer_norm(hidden + output, f"{name}.output")

    def _apply_layer_norm(self, values: Tensor, name: str) -> Tensor:
        return functional.layer_norm(
            values, [HIDDEN_SIZE], *self._get_parameters(f"{name}.LayerNorm"), LAYER_NORM_EPSILON
        )

    def _get_parameters(self, name: str) -> tuple[Tensor, Tensor]:
        return self.pretrained[f"{name}.weight"], self.pretrained[f"{name}.bias"]


def _align_offsets(products: Tensor) -> Tensor:
    """From L rows of 2L products by offset, return the square whose cell (i, j) is at offset j - i."""
    length = products.shape[-2]
    cells = products.flatten(-2)[..., length - 1 : length - 1 + length * (2 * length - 1)]
    return cells.unflatten(-1, (length, 2 * length - 1))[..., :length]

"""Building ONNX graphs from the pretrained DeBERTa-v3 weights and our adapter, without PyTorch.

A graph runs one unpadded sequence through a range of layers, because opening a session briefly takes several
times its size. Activations are quantized per token, so a score never depends on other inputs.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from recognizer.scorer.encoding import HEAD_COUNT, HEAD_SIZE, HIDDEN_SIZE, LAYER_NORM_EPSILON, LAYER_RANGES

type Tensor = NDArray[np.float32]

# Seven bits, because AVX2's 8-bit multiply-add saturates at 16 bits.
_MAX_WEIGHT = 63


class GraphBuilder:
    """Accumulates the nodes of one graph.

    Args:
        pretrained: The open safetensors file of the pretrained model.
        adapter: The low-rank difference and the SmoothQuant scales of each weight product, by name.
        is_quantized: Whether the weight products run in 8 bits.
    """

    def __init__(self, pretrained: Any, adapter: Mapping[str, NDArray[Any]], is_quantized: bool) -> None:
        self._pretrained, self._adapter, self._is_quantized = pretrained, adapter, is_quantized
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def build_model(self, layers: range) -> ModelProto:
        """Return the graph of `layers`. After the last layer it also outputs the pretrained logits."""
        hidden = "input"
        if layers.start == 0:
            hidden = self._add_layer_norm(hidden, "deberta.embeddings.LayerNorm")
        for index in layers:
            hidden = self._add_layer(hidden, f"deberta.encoder.layer.{index}")
        describe = helper.make_tensor_value_info
        inputs = [
            describe("input", TensorProto.FLOAT, ["length", HIDDEN_SIZE]),
            describe("bucket_start", TensorProto.INT64, [1]),
            describe("bucket_stop", TensorProto.INT64, [1]),
            describe("buckets", TensorProto.INT64, ["cell_count"]),
            describe("transposed_buckets", TensorProto.INT64, ["cell_count"]),
        ]
        outputs = [describe(hidden, TensorProto.FLOAT, ["length", HIDDEN_SIZE])]
        if layers == LAYER_RANGES[-1]:
            pooled = self._add_float_linear(self._add_node("Gather", hidden, np.array([0])), "pooler.dense")
            logits = self._add_float_linear(self._add_node("Gelu", pooled), "classifier")
            outputs.append(describe(logits, TensorProto.FLOAT, [1, 3]))
        graph = helper.make_graph(self._nodes, "scorer", inputs, outputs, self._constants)
        opsets = [helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=10)

    def _add_layer(self, hidden: str, layer: str) -> str:
        attended = self._add_linear(self._add_attention(hidden, layer), f"{layer}.attention.output.dense")
        hidden = self._add_layer_norm(
            self._add_node("Add", attended, hidden), f"{layer}.attention.output.LayerNorm"
        )
        inner = self._add_node("Gelu", self._add_linear(hidden, f"{layer}.intermediate.dense"))
        output = self._add_linear(inner, f"{layer}.output.dense")
        return self._add_layer_norm(self._add_node("Add", output, hidden), f"{layer}.output.LayerNorm")

    def _add_attention(self, hidden: str, layer: str) -> str:
        names = [f"{layer}.attention.self.{kind}_proj" for kind in ("query", "key", "value")]
        weights, biases = (
            [self._load_tensor(f"{name}.{part}") for name in names] for part in ("weight", "bias")
        )
        scale = np.float32((3 * HEAD_SIZE) ** -0.5)
        weights[0], biases[0] = weights[0] * scale, biases[0] * scale
        projected = self._add_product(hidden, np.vstack(weights), np.hstack(biases), names[0])
        by_head = self._add_node("Reshape", projected, np.array([-1, 3, HEAD_COUNT, HEAD_SIZE]))
        by_head = self._add_node("Transpose", by_head, perm=[1, 2, 0, 3])
        query, key, value = (self._add_node("Gather", by_head, np.array(index)) for index in range(3))
        scores = self._add_transposed_product(query, key)
        positions = self._compute_position_embeddings()
        # Content-to-position and position-to-content terms. The position projections are constants.
        for content, index, buckets in ((query, 1, "buckets"), (key, 0, "transposed_buckets")):
            table = (positions @ weights[index].T + biases[index]).reshape(-1, HEAD_COUNT, HEAD_SIZE)
            table = table.transpose(1, 0, 2).astype(np.float16)
            rows = self._add_node("Slice", table, "bucket_start", "bucket_stop", np.array([1]))
            products = self._add_transposed_product(
                content, self._add_node("Cast", rows, to=TensorProto.FLOAT)
            )
            term = self._add_node("Gather", self._add_node("Flatten", products), buckets, axis=1)
            scores = self._add_node(
                "Add", scores, self._add_node("Reshape", term, self._add_node("Shape", scores))
            )
        context = self._add_node("MatMul", self._add_node("Softmax", scores), value)
        context = self._add_node("Transpose", context, perm=[1, 0, 2])
        return self._add_node("Reshape", context, np.array([-1, HIDDEN_SIZE]))

    def _compute_position_embeddings(self) -> Tensor:
        table = self._load_tensor("deberta.encoder.rel_embeddings.weight")
        table = (table - table.mean(1, keepdims=True)) / np.sqrt(
            table.var(1, keepdims=True) + LAYER_NORM_EPSILON
        )
        weight, bias = (self._load_tensor(f"deberta.encoder.LayerNorm.{part}") for part in ("weight", "bias"))
        return np.asarray(table * weight + bias, np.float32)

    def _add_linear(self, values: str, name: str) -> str:
        return self._add_product(
            values, self._load_tensor(f"{name}.weight"), self._load_tensor(f"{name}.bias"), name
        )

    def _add_product(self, values: str, weight: Tensor, bias: Tensor, name: str) -> str:
        """Multiply in 8 bits. Smoothing moves the range of outlier input channels into the weights."""
        if not self._is_quantized:
            return self._add_node("Gemm", values, weight, bias, transB=1)
        smoothing = self._adapter[f"{name}.smoothing"].astype(np.float32)
        weight = weight * smoothing
        weight_scales = np.maximum(abs(weight).max(axis=1), np.float32(1e-8)) / _MAX_WEIGHT
        integers = np.round(weight / weight_scales[:, None]).astype(np.int8).T
        values = self._add_node("Mul", values, 1 / smoothing)
        token_scales = self._add_node("ReduceMax", self._add_node("Abs", values), np.array([1]))
        token_scales = self._add_node("Max", token_scales, np.array(1e-8, np.float32))
        step, zero_point = np.array(1 / 127, np.float32), np.array(128, np.uint8)
        quantized = self._add_node(
            "QuantizeLinear", self._add_node("Div", values, token_scales), step, zero_point
        )
        product = self._add_node(
            "MatMulIntegerToFloat",
            quantized,
            integers,
            step,
            weight_scales,
            zero_point,
            domain="com.microsoft",
        )
        return self._add_node("Add", self._add_node("Mul", product, token_scales), bias)

    def _add_float_linear(self, values: str, name: str) -> str:
        return self._add_node(
            "Gemm", values, self._load_tensor(f"{name}.weight"), self._load_tensor(f"{name}.bias"), transB=1
        )

    def _add_transposed_product(self, left: str, right: str) -> str:
        return self._add_node("FusedMatMul", left, right, transB=1, domain="com.microsoft")

    def _add_layer_norm(self, values: str, name: str) -> str:
        weight, bias = self._load_tensor(f"{name}.weight"), self._load_tensor(f"{name}.bias")
        return self._add_node("LayerNormalization", values, weight, bias, epsilon=LAYER_NORM_EPSILON)

    def _load_tensor(self, name: str) -> Tensor:
        tensor = np.asarray(self._pretrained.get_tensor(name), np.float32)
        if f"{(product := name.removesuffix('.weight'))}.up" not in self._adapter:
            return tensor
        up, steps, down = (self._adapter[f"{product}.{part}"] for part in ("up", "steps", "down"))
        return np.asarray(tensor + (up * steps) @ down.astype(np.float32), np.float32)

    def _add_node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        """Append a node and return the name of its output. An array among `inputs` becomes a constant."""
        names = []
        for value in inputs:
            if not isinstance(value, str):
                self._constants.append(numpy_helper.from_array(value, f"constant{len(self._constants)}"))
            names.append(value if isinstance(value, str) else self._constants[-1].name)
        output = f"node{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

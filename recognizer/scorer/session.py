"""Running the clause scorer in ONNX Runtime. Each process opens its sessions once, on first use."""

import hashlib
import logging
from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from pathlib import Path
from threading import RLock
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load

from alignment.deadline import check_deadline
from knowledge.errors import InputError
from knowledge.utils.output_files import write_atomically
from recognizer.analysis import ClauseScore
from recognizer.scorer.encoding import (
    HIDDEN_SIZE,
    LAYER_RANGES,
    compute_copy_tags,
    compute_pooling_weights,
    compute_position_buckets,
    convert_tokenizer,
    encode_pair,
)
from recognizer.scorer.weights import REVISION, locate_pretrained

ADAPTER_FILE = Path(str(files("recognizer") / "models" / "scorer_adapter.safetensors"))
CPU_PROVIDER = "CPUExecutionProvider"

_GRAPH_VERSION = 3
_CACHED_SCORE_COUNT = 20_000
_CREATION_LOCK = RLock()

logger = logging.getLogger(__name__)


class ClauseScorer:
    """The pretrained cross-encoder with Awase's adapter and output head. Safe to share between threads.

    Args:
        directory: Where the pretrained files are; None downloads them from the model hub.
        provider: An ONNX Runtime execution provider.
        is_quantized: Whether the weight products run in 8 bits, which only the CPU provider accelerates.
    """

    def __init__(self, directory: str | None, provider: str, is_quantized: bool) -> None:
        import onnxruntime

        if provider not in (available := onnxruntime.get_available_providers()):
            raise InputError(
                f"provider must be one of {', '.join(available)}, got {provider!r}", parameter="provider"
            )
        self._files, self._provider = locate_pretrained(directory), provider
        content = ADAPTER_FILE.read_bytes()
        self._is_quantized, self._adapter = is_quantized, load(content)
        self._digest = hashlib.sha256(content).hexdigest()[:16]
        self._sessions: dict[int, Any] = {}
        self.score_pair = lru_cache(_CACHED_SCORE_COUNT)(self._score_pair)

    def prepare_cache(self) -> Path:
        """Build and cache the tokenizer and every graph, and return the directory of the pretrained files."""
        self._score_pair("a", "a")
        return self._files.weights_file.parent

    def _score_pair(self, premise: str, hypothesis: str) -> ClauseScore:
        pair = encode_pair(self._tokenizer, premise, hypothesis)
        tags = compute_copy_tags(pair)
        length = len(pair.token_ids)
        buckets = compute_position_buckets(length)
        start, stop = buckets[0, -1], buckets[-1, 0] + 1
        row_starts = np.arange(length) * (stop - start) - start
        inputs = {
            "input": self._read_embeddings(pair.token_ids),
            "bucket_start": np.array([start]),
            "bucket_stop": np.array([stop]),
            "buckets": (buckets + row_starts[:, None]).ravel(),
            "transposed_buckets": (buckets + row_starts).ravel(),
        }
        for layers, tag_embeddings in zip(LAYER_RANGES, self._adapter["tags"], strict=True):
            check_deadline()
            inputs["input"] += tag_embeddings[tags]
            inputs["input"], *logits = self._get_session(layers).run(None, inputs)
        features = np.concatenate([compute_pooling_weights(tags) @ inputs["input"], *logits], axis=None)
        return ClauseScore(*(features @ self._adapter["head.weight"] + self._adapter["head.bias"]).tolist())

    def _read_embeddings(self, token_ids: list[int]) -> NDArray[np.float32]:
        """Read rows from the file. A memory map would make the whole 385 MB table resident over time."""
        row_size = 2 * HIDDEN_SIZE
        rows = []
        with self._files.weights_file.open("rb", buffering=0) as stream:
            for token_id in token_ids:
                stream.seek(self._files.embeddings_offset + row_size * token_id)
                rows.append(stream.read(row_size))
        return np.frombuffer(b"".join(rows), "<f2").reshape(-1, HIDDEN_SIZE).astype(np.float32)

    @cached_property
    def _tokenizer(self) -> Any:
        from sentencepiece import SentencePieceProcessor

        with _CREATION_LOCK:
            model = _get_cached("tokenizer.model", lambda: convert_tokenizer(self._files.tokenizer_file))
        return SentencePieceProcessor(
            model_proto=model if isinstance(model, bytes) else Path(model).read_bytes()
        )

    def _get_session(self, layers: range) -> Any:
        import onnxruntime

        with _CREATION_LOCK:
            if layers.stop not in self._sessions:
                options = onnxruntime.SessionOptions()
                options.intra_op_num_threads = 1
                # An arena in each session would keep the buffers of the longest input that it has seen.
                options.enable_cpu_mem_arena = options.enable_mem_pattern = False
                variant = "int8" if self._is_quantized else "float"
                name = f"graph-{_GRAPH_VERSION}-{self._digest}-{variant}-{layers.start}.onnx"
                # A session opens three times as fast from a path as from bytes.
                graph = _get_cached(name, lambda: self._build_graph(layers))
                self._sessions[layers.stop] = onnxruntime.InferenceSession(graph, options, [self._provider])
            return self._sessions[layers.stop]

    def _build_graph(self, layers: range) -> bytes:
        from safetensors import safe_open

        from recognizer.scorer.graph import GraphBuilder

        with safe_open(self._files.weights_file, "numpy") as pretrained:
            builder = GraphBuilder(pretrained, self._adapter, self._is_quantized)
            return bytes(builder.build_model(layers).SerializeToString())


_get_shared_scorer = cache(ClauseScorer)


def get_scorer(directory: str | None = None, provider: str = CPU_PROVIDER) -> ClauseScorer:
    """Return the process's scorer for these settings, downloading the pretrained model if necessary."""
    with _CREATION_LOCK:
        return _get_shared_scorer(directory, provider, provider == CPU_PROVIDER)


def _get_cached(name: str, build: Callable[[], bytes]) -> str | bytes:
    """Return the path of a derived file in the hub's asset cache, or its content if it cannot be stored."""
    from huggingface_hub.constants import HF_ASSETS_CACHE

    if not (path := Path(HF_ASSETS_CACHE, "awase", REVISION[:7], name)).is_file():
        content = build()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with write_atomically(path, "wb") as stream:
                stream.write(content)
        except (OSError, InputError) as error:
            logger.info("cannot cache %s, so it is rebuilt at each start: %s", path, error)
            return content
    return str(path)

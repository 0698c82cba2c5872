"""A network in ONNX Runtime. Each call takes one core, and many may run at once."""

import os
from collections.abc import Callable
from typing import Any

import numpy as np

from newsdesk.features.encoder.graph import Graph
from newsdesk.features.encoder.weights import Transformer
from newsdesk.records import Arrays

Forward = Callable[[np.ndarray], np.ndarray]
"""Token ids `(texts, tokens)` to the last layer's states `(texts, tokens, width)`."""


def transformer_forward(transformer: Transformer) -> Forward:
    graph = Graph(transformer)
    session = _session(graph.serialized(), graph.large)
    relative = transformer.attention_bias(len(transformer.tensors["positions"]))

    def forward(ids: np.ndarray) -> np.ndarray:
        inputs, tokens = {"ids": ids}, ids.shape[1]
        if relative is not None:
            inputs["relative"] = relative[None, :, :tokens, :tokens].copy()
        return session.run(None, inputs)[0]

    return forward


def foreign_forward(graph: bytes) -> Forward:
    """For a graph that came with its model, with the inputs that transformers names."""
    session = _session(graph, {})
    names = [each.name for each in session.get_inputs()]

    def forward(ids: np.ndarray) -> np.ndarray:
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        return session.run(None, {name: known[name] for name in names})[0].astype(np.float32)

    return forward


def _session(graph: bytes, weights: Arrays) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # or it reports its use to Microsoft
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    # Without VNNI, x86 sums products of int8 in 16 bits, which overflow. This avoids them there.
    options.add_session_config_entry("session.x64quantprecision", "1")
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(each) for each in weights.values()]
    options.add_external_initializers(list(weights), values)
    return onnxruntime.InferenceSession(
        graph,
        options,
        providers=["CPUExecutionProvider"],
        disabled_optimizers=["SkipLayerNormFusion", "BiasGeluFusion"],  # slower than their parts
    )

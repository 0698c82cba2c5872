"""A transformer as an ONNX graph, built straight from its weights in a fraction of a second.

Texts of one length share a batch, so there is no padding and no mask. For a product in int8,
each token is rounded on a scale of its own. ONNX Runtime's dynamic quantization takes one scale
for the whole batch, which would let a text's neighbours change its embedding.
"""

from typing import Any

import numpy as np

from newsdesk.features.encoder.weights import Transformer
from newsdesk.records import Arrays

_LAST = np.array([-1])
_GELU_FLOOR = 0.17  # no output of GELU is further below zero


class Graph:
    """States are `(texts * tokens, width)`, except in attention."""

    def __init__(self, transformer: Transformer) -> None:
        self.transformer, self.tensors = transformer, transformer.tensors
        self.nodes: list[Any] = []
        self.small: Arrays = {}
        self.large: Arrays = {}  # handed over beside the graph, which may not exceed 2 GB
        self.width = self.tensors["words"].shape[1]

        states = self.norm(self.embedded(), "norm")
        by_text, heads = self.node("Shape", states), np.array([transformer.heads, -1])
        self.by_head = self.node("Concat", self.node("Shape", "ids"), heads, axis=0)
        states = self.node("Reshape", states, np.array([-1, self.width]))
        for layer in range(transformer.layers):
            states = self.added(states, self.attention(states, layer), f"{layer}.attended")
            states = self.added(states, self.widened(states, layer), f"{layer}.down")
        self.output = self.node("Reshape", states, by_text)

    def embedded(self) -> str:
        words = self.node("Gather", self.tensors["words"], "ids")
        if "words.scale" in self.tensors:
            scales = self.node("Gather", self.tensors["words.scale"][:, None], "ids")
            words = self.node("Mul", self.node("Cast", words, to=1), scales)
        tokens = self.node("Shape", "ids", start=1)
        positions = self.node("Slice", self.tensors["positions"], np.array([0]), tokens)
        return self.node("Add", words, positions)

    def attention(self, states: str, layer: int) -> str:
        """Spelled out, which for short texts is faster than ONNX Runtime's own operator."""
        parts = [f"{layer}.{part}" for part in ("query", "key", "value")]
        query, key, value = self.products(states, parts)
        # The key's bias would add the same to all of a query's scores, so it changes nothing.
        query = self.node("Add", query, self.bias(parts[0]))
        value = self.node("Add", value, self.bias(parts[2]))

        def by_head(values: str, order: list[int]) -> str:
            return self.node("Transpose", self.node("Reshape", values, self.by_head), perm=order)

        scores = self.node("MatMul", by_head(query, [0, 2, 1, 3]), by_head(key, [0, 2, 3, 1]))
        scores = self.node("Mul", scores, np.float32((self.transformer.heads / self.width) ** 0.5))
        if "relative" in self.tensors:
            scores = self.node("Add", scores, "relative")
        attended = self.node("MatMul", self.node("Softmax", scores), by_head(value, [0, 2, 1, 3]))
        attended = self.node("Transpose", attended, perm=[0, 2, 1, 3])
        return self.node("Reshape", attended, np.array([-1, self.width]))

    def widened(self, states: str, layer: int) -> str:
        [product] = self.products(states, [f"{layer}.up"])
        total, activation = (
            self.node("Add", product, self.bias(f"{layer}.up")),
            self.transformer.activation,
        )
        if activation == "relu":
            return self.node("Relu", total)
        return self.node("Gelu", total, approximate="none" if activation == "gelu" else "tanh")

    def added(self, states: str, inner: str, part: str) -> str:
        [product] = self.products(inner, [part], activated=part.endswith("down"))
        total = self.node("Add", self.node("Add", product, self.bias(part)), states)
        return self.norm(total, f"{part}_norm")

    def products(self, states: str, parts: list[str], activated: bool = False) -> list[str]:
        """`states` times the weights of each part."""
        weights = {part: self.tensors[f"{part}.weight"].T for part in parts}
        if weights[parts[0]].dtype != np.int8:
            return [self.node("MatMul", states, weight) for weight in weights.values()]

        # The output of an activation is hardly ever negative, so it gets most of the 256 steps.
        zero, one = np.uint8(16 if activated else 128), np.float32(1)
        below: Any = np.float32(_GELU_FLOOR * (255 - 16) / 16)
        if not activated:
            below = self.node("Neg", self.node("ReduceMin", states, _LAST))
        reach = self.node("Max", self.node("ReduceMax", states, _LAST), below)
        step = self.node("Div", reach, np.float32(255 - zero))
        steps = self.node("Mul", states, self.node("Reciprocal", step))
        steps = self.node("QuantizeLinear", steps, one, zero)
        products = []
        for part, weight in weights.items():
            scales = self.tensors[f"{part}.weight.scale"]
            product = self.node("MatMulIntegerToFloat", steps, weight, one, scales, zero)
            products.append(self.node("Mul", product, step))
        return products

    def norm(self, states: str, part: str) -> str:
        weight, epsilon = self.tensors[f"{part}.weight"], self.transformer.epsilon
        return self.node("LayerNormalization", states, weight, self.bias(part), epsilon=epsilon)

    def bias(self, part: str) -> np.ndarray:
        return self.tensors[f"{part}.bias"]

    def node(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node, whose inputs are names or constants. Returns the name of its output."""
        from onnx.helper import make_node

        output = f"{kind}{len(self.nodes)}"
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        domain = "com.microsoft" if kind == "MatMulIntegerToFloat" else ""
        self.nodes.append(make_node(kind, names, [output], domain=domain, **attributes))
        return output

    def constant(self, values: Any) -> str:
        name = f"constant{len(self.small) + len(self.large)}"
        (self.large if values.ndim == 2 else self.small)[name] = np.asarray(values, order="C")
        return name

    def serialized(self) -> bytes:
        from onnx import TensorProto, helper, numpy_helper

        constants = [numpy_helper.from_array(values, name) for name, values in self.small.items()]
        for name, values in self.large.items():
            kind = helper.np_dtype_to_tensor_dtype(values.dtype)
            constants.append(TensorProto(name=name, dims=values.shape, data_type=kind))
            constants[-1].data_location = TensorProto.EXTERNAL
            constants[-1].external_data.add(key="location", value=name)
        inputs = [helper.make_tensor_value_info("ids", TensorProto.INT64, ["texts", "tokens"])]
        if "relative" in self.tensors:
            shape = [1, self.transformer.heads, "tokens", "tokens"]
            inputs.append(helper.make_tensor_value_info("relative", TensorProto.FLOAT, shape))
        output = helper.make_tensor_value_info(self.output, TensorProto.FLOAT, None)
        graph = helper.make_graph(self.nodes, "encoder", inputs, [output], constants)
        versions = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=10).SerializeToString()

"""A sentence encoder in torch, for gradients and for a GPU.

The tokens of all texts lie end to end, so only attention and pooling see any padding.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from newsdesk.features.encoder.reading import Reading
from newsdesk.features.encoder.weights import Transformer

Adapters = Mapping[str, Tensor]  # as `Encoder.adapters` has them
_NONLINEARITIES: dict[str, Callable[[Tensor], Tensor]] = {
    "gelu": functional.gelu,
    "gelu_tanh": partial(functional.gelu, approximate="tanh"),
    "relu": functional.relu,
}


def fastest_type(device: str) -> torch.dtype:
    """bfloat16 where the hardware multiplies in it. Elsewhere it is emulated, and slow."""
    if device == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        found = torch.cpu.get_capabilities()
        native = device == "cpu" and bool(found.get("avx512_bf16") or found.get("amx_bf16"))
    return torch.bfloat16 if native else torch.float32


class Packing:
    """Moves between tokens end to end, `(tokens, ...)`, and padded, `(texts, longest, ...)`."""

    def __init__(self, lengths: Sequence[int], device: str) -> None:
        real = np.arange(max(lengths)) < np.array(lengths)[:, None]
        self.real, self.places, self.positions = (
            torch.tensor(each, device=device)
            for each in (real, np.flatnonzero(real), np.nonzero(real)[1])
        )

    def padded(self, values: Tensor) -> Tensor:
        zeros = values.new_zeros(self.real.numel(), *values.shape[1:])
        return zeros.index_copy_(0, self.places, values).unflatten(0, self.real.shape)

    def packed(self, values: Tensor) -> Tensor:
        return values.flatten(0, 1).index_select(0, self.places)


class TorchEncoder:
    def __init__(
        self, transformer: Transformer, reading: Reading, device: str, dtype: torch.dtype
    ) -> None:
        self.transformer, self.reading, self.device, self.dtype = (
            transformer,
            reading,
            device,
            dtype,
        )
        self.tensors = {
            name: self.resident(values).to(dtype) for name, values in transformer.tensors.items()
        }
        relative = transformer.attention_bias(reading.most_tokens)
        self.relative = None if relative is None else self.resident(relative)
        self.steps = [
            (self.resident(step.weight), self.resident(step.bias)) for step in reading.steps
        ]

    def embed(self, ids: Sequence[Sequence[int] | np.ndarray], adapters: Adapters) -> Tensor:
        """`(texts, width)` in float32, each row of length 1. Every text has a token to pool."""
        packing = Packing([len(each) for each in ids], self.device)
        states = self.tensors["words"][self.resident(np.concatenate(ids))]
        states = self._norm(states + self.tensors["positions"][packing.positions], "norm")
        longest = packing.real.shape[1]
        bias = torch.where(packing.real, 0.0, -torch.inf)[:, None, None]
        if self.relative is not None:
            bias = bias + self.relative[:, :longest, :longest]

        linear = partial(self._linear, adapters)
        for layer in range(self.transformer.layers):
            parts = [linear(states, f"{layer}.{part}") for part in ("query", "key", "value")]
            attended = linear(self._attend(parts, packing, bias), f"{layer}.attended")
            states = self._norm(states + attended, f"{layer}.attended_norm")
            wide = _NONLINEARITIES[self.transformer.activation](linear(states, f"{layer}.up"))
            states = self._norm(states + linear(wide, f"{layer}.down"), f"{layer}.down_norm")
        return self._pool(packing.padded(states).float(), packing.real)

    def resident(self, array: np.ndarray) -> Tensor:
        return torch.tensor(np.ascontiguousarray(array), device=self.device)

    def _linear(self, adapters: Adapters, states: Tensor, part: str) -> Tensor:
        result = functional.linear(
            states, self.tensors[f"{part}.weight"], self.tensors[f"{part}.bias"]
        )
        if f"{part}.in" not in adapters:
            return result
        return result.addmm_(states @ adapters[f"{part}.in"], adapters[f"{part}.out"])

    def _attend(self, parts: list[Tensor], packing: Packing, bias: Tensor) -> Tensor:
        # On a CPU, the gradient of attention takes ten times as long in bfloat16.
        dtype = torch.float32 if self.device == "cpu" else self.dtype
        query, key, value = (
            packing.padded(part)
            .to(dtype)
            .unflatten(2, (self.transformer.heads, -1))
            .transpose(1, 2)
            for part in parts
        )
        attended = functional.scaled_dot_product_attention(query, key, value, bias.to(dtype))
        return packing.packed(attended.transpose(1, 2)).flatten(1).to(self.dtype)

    def _norm(self, states: Tensor, part: str) -> Tensor:
        weight, bias = self.tensors[f"{part}.weight"], self.tensors[f"{part}.bias"]
        return functional.layer_norm(states, weight.shape, weight, bias, self.transformer.epsilon)

    def _pool(self, states: Tensor, real: Tensor) -> Tensor:
        """As `Reading.pool` does, for texts side by side."""
        reading = self.reading
        states, real = states[:, reading.skipped :], real[:, reading.skipped :, None]
        ways: dict[str, Callable[[], Tensor]] = {
            "cls": lambda: states[:, 0],
            "max": lambda: states.masked_fill(~real, -torch.inf).amax(1),
            "mean": lambda: states.sum(1) / real.sum(1),
            "mean_sqrt_len_tokens": lambda: states.sum(1) / real.sum(1).sqrt(),
        }
        vectors = torch.cat([ways[way]() for way in reading.pooling], 1)
        for step, (weight, bias) in zip(reading.steps, self.steps, strict=True):
            vectors = functional.normalize(vectors) if step.normalized else vectors
            vectors = functional.linear(vectors, weight, bias)
            vectors = vectors.tanh() if step.tanh else vectors
        return functional.normalize(vectors[:, : reading.kept])

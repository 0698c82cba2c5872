"""The expected embeddings are the runtime's, which other tests hold to sentence-transformers'."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from newsdesk.features.encoder.encoder import Encoder
from newsdesk.features.encoder.reading import Dense, Reading
from newsdesk.features.encoder.session import transformer_forward
from newsdesk.features.encoder.weights import adapted
from newsdesk.training.tuning.torch_encoder import TorchEncoder
from tests.encoders import tiny_encoder

IDS = [[2, 5, 6, 7, 3], [2, 9, 3], list(range(2, 40))]


def normal(*shape):
    return np.random.default_rng(shape).normal(0, 0.2, shape).astype(np.float32)


STEPS = Dense(normal(16, 64), normal(16), True, False), Dense(normal(8, 16), normal(8), False, True)


@pytest.mark.parametrize(
    ("activation", "more", "reading"),
    [
        ("gelu", {}, Reading(64)),
        ("relu", {"relative": 5 * normal(32, 2)}, Reading(64, pooling=("cls",))),
        ("gelu_tanh", {}, Reading(64, "", 2, ("max", "mean_sqrt_len_tokens"), STEPS, kept=6)),
    ],
)
def test_packed_texts_and_adapters_give_the_runtimes_embeddings(
    tmp_path, activation, more, reading
):
    base = Encoder(folder=str(tiny_encoder(tmp_path))).transformer()
    base = replace(base, activation=activation, tensors=base.tensors | more)
    adapters = {"0.key.in": normal(32, 4), "0.key.out": normal(4, 32)}
    adapters |= {"1.down.in": normal(64, 4), "1.down.out": normal(4, 32)}
    forward = transformer_forward(replace(base, tensors=adapted(base.tensors, adapters)))
    expected = [reading.pool(forward(np.array([ids]))[0]) for ids in IDS]

    for dtype, tolerance in (torch.float32, 1e-5), (torch.bfloat16, 0.05):
        resident = {name: torch.tensor(each, dtype=dtype) for name, each in adapters.items()}
        found = TorchEncoder(base, reading, "cpu", dtype).embed(IDS, resident)
        np.testing.assert_allclose(found, expected, atol=tolerance)

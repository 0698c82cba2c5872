"""Embedding a corpus: through the cache, and on a GPU where `train.device` says so."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from newsdesk.features.encoder.encoder import Encoder
from newsdesk.features.encoder.runner import Runner
from newsdesk.features.encoder.weights import Transformer, unrounded
from newsdesk.training.engines import choose_device

GPU_CHARACTERS = 2_000_000  # fewer take a CPU under a minute, which starting a GPU would not repay
GPU_BATCH_TOKENS = 16_384


def embed_rows(
    encoder: Encoder, texts: Sequence[str], device: str, cached: bool = True
) -> tuple[np.ndarray, int]:
    """`(texts, width)`, and how many of the texts were cut to the model's length."""
    device = choose_device(device, sum(map(len, texts)) >= GPU_CHARACTERS)
    runner = encoder.runner if device == "cpu" else on_device(encoder.runner, device)
    return runner.embed(texts, cached)


def on_device(runner: Runner, device: str) -> Runner:
    """The same weights in torch, with products in float32. A model's own graph stays on the CPU."""
    import torch

    from newsdesk.training.tuning.torch_encoder import TorchEncoder

    if not isinstance(network := runner.contents.network, Transformer):
        return runner
    network = replace(network, tensors=unrounded(network.tensors))
    module = TorchEncoder(network, runner.contents.reading, device, torch.float32)

    @torch.inference_mode()
    def embed_batch(ids: np.ndarray) -> np.ndarray:
        # A GPU picks its kernels by shape, and they round differently. So each batch is filled up.
        full = np.resize(ids, (max(GPU_BATCH_TOKENS // ids.shape[1], 1), ids.shape[1]))
        return module.embed(full.tolist(), {})[: len(ids)].cpu().numpy()

    return replace(runner, embed_batch=embed_batch, batch_tokens=GPU_BATCH_TOKENS, threads=1)

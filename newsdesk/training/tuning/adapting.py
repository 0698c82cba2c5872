"""The engine that fine-tunes: AdamW on low-rank adapters in every layer, and on the head.

The encoder's own weights stay as they are, which spares a third of a step's products. On a CPU a
batch is cut into shards that take one thread each, and their gradients are added in order. So the
bytes do not depend on the number of cores, and no thread spins while it waits for another.
"""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from newsdesk.features.embeddings import Embeddings
from newsdesk.features.encoder.runner import cores
from newsdesk.model.network import Tensors
from newsdesk.progress import progress
from newsdesk.settings.training import Training
from newsdesk.tasks.task import Loss
from newsdesk.training.engines import choose_device
from newsdesk.training.examples import Examples, Labelled
from newsdesk.training.torch_engine import optimizer_state, restore_optimizer, row_losses
from newsdesk.training.tuning.torch_encoder import TorchEncoder, fastest_type

WARM_UP = 0.1  # the share of all steps over which the rate rises from zero
TOKEN_DROPOUT = 0.1
CPU_SHARD_TOKENS, GPU_SHARD_TOKENS = 256, 16_384
MOST_THREADS = 8  # each keeps the states of its shard for the way back
_HEAD = ("weight", "bias")


class AdaptingEngine:
    """The head is a linear layer on the centred embedding at length 1. With the length fixed,
    only a better direction lowers the loss.
    """

    def __init__(
        self,
        block: Embeddings,
        head: tuple[np.ndarray, np.ndarray],
        rows: Labelled,
        examples: Examples,
        settings: Training,
        loss: Loss,
        adapters: Tensors,
    ) -> None:
        """`block` has the frozen encoder. Each epoch leaves its result in `adapters`."""
        self.settings, self.loss, self.adapters, self.steps = settings, loss, adapters, 0
        encoder, device = block.encoder, choose_device(settings.device, worth_a_gpu=True)
        self.shard_tokens = CPU_SHARD_TOKENS if device == "cpu" else GPU_SHARD_TOKENS
        self.threads = min(cores(), MOST_THREADS) if device == "cpu" else 1
        self.encoder = TorchEncoder(
            encoder.transformer(), encoder.reading(), device, fastest_type(device)
        )
        empty, *ids = encoder.tokenize(["", *rows.texts()]).ids
        self.ids = dict(zip(rows.used.tolist(), map(np.array, ids), strict=True))
        self.leading = max(len(empty) - 1, 1)

        self.center, self.targets, self.weights = map(
            self.encoder.resident, (block.scaling.center, examples.targets, examples.weights)
        )
        # One vector for all adapters: a step is then one call, and so is a change of type.
        flat = np.concatenate([each.ravel() for each in adapters.values()])
        self.parameters = [self.encoder.resident(each) for each in (flat, *head)]
        self.optimizer = torch.optim.AdamW(
            self.parameters, settings.lr, weight_decay=settings.weight_decay, fused=True
        )

    def run_epoch(self, order: np.ndarray, rates: np.ndarray) -> float:
        size, total = self.settings.batch_size, torch.zeros((), device=self.encoder.device)
        warm_up = WARM_UP * self.settings.epochs * len(rates)
        with _lone_threads(self.threads) as pool, progress("fine-tuning", len(order)) as report:
            for first, rate in zip(range(0, len(order), size), rates.tolist(), strict=True):
                self.steps += 1
                rows = order[first : first + size]
                total += self._step(pool, rows, rate * min(self.steps / warm_up, 1))
                report(first + len(rows), f"{first + len(rows):,} texts")

        for name, values in self._by_name(self.parameters[0].cpu()).items():
            self.adapters[name] = values.numpy().copy()
        return float(total) / len(order)

    def state(self) -> Tensors:
        head = {
            name: each.cpu().numpy() for name, each in zip(_HEAD, self.parameters[1:], strict=True)
        }
        return optimizer_state(self.optimizer) | head

    def restore(self, state: Tensors) -> None:
        for name, each in zip(_HEAD, self.parameters[1:], strict=True):
            each.copy_(self.encoder.resident(state[name]))
        restore_optimizer(
            self.optimizer, {name: state[name] for name in state if name not in _HEAD}
        )
        self.steps = int(state["0.step"][0])

    def _step(self, pool: ThreadPoolExecutor, rows: np.ndarray, rate: float) -> Tensor:
        """Returns the sum of the rows' losses."""
        sums = [each.new_zeros(each.shape) for each in self.parameters]
        total = sums[0].new_zeros(())
        for found in pool.map(self._gradients, self._shards(rows)):
            for each, part in zip((total, *sums), found, strict=True):
                each.add_(part)
        for parameter, gradient in zip(self.parameters, sums, strict=True):
            parameter.grad = gradient.div_(len(rows))
        self.optimizer.param_groups[0]["lr"] = rate
        self.optimizer.step()
        return total

    def _shards(self, rows: np.ndarray) -> list[dict[int, np.ndarray]]:
        """Each row's tokens, less some at random. Texts of like length share a shard."""
        random, texts = np.random.default_rng([self.settings.seed, 3, self.steps]), {}
        for row in sorted(rows.tolist(), key=lambda row: len(self.ids[row])):
            kept = random.random(len(self.ids[row])) >= TOKEN_DROPOUT
            kept[: self.leading] = kept[-1:] = True  # the prompt and the special tokens
            if kept.sum() > self.encoder.reading.skipped:
                texts[row] = self.ids[row][kept]
        lengths = np.array([len(ids) for ids in texts.values()])
        count = math.ceil(lengths.sum() / self.shard_tokens)
        places = (lengths.cumsum() - lengths / 2) * count // max(lengths.sum(), 1)
        shards: dict[float, dict[int, np.ndarray]] = {}
        for place, (row, ids) in zip(places.tolist(), texts.items(), strict=True):
            shards.setdefault(place, {})[row] = ids
        return list(shards.values())

    def _gradients(self, shard: dict[int, np.ndarray]) -> tuple[Tensor, ...]:
        """The sum of the shard's losses, and its gradient for each of `parameters`."""
        flat, weight, bias = (each.detach() for each in self.parameters)
        flat, rows = flat.to(self.encoder.dtype), self.encoder.resident(np.array(list(shard)))
        leaves = [each.requires_grad_() for each in (flat, weight, bias)]
        embeddings = self.encoder.embed(list(shard.values()), self._by_name(flat))
        scores = functional.linear(functional.normalize(embeddings - self.center), weight, bias)
        total = row_losses(self.loss, scores, self.targets[rows]) @ self.weights[rows]
        return total.detach(), *torch.autograd.grad(total, leaves)

    def _by_name(self, flat: Tensor) -> dict[str, Tensor]:
        parts = flat.split([each.size for each in self.adapters.values()])
        named = zip(self.adapters.items(), parts, strict=True)
        return {name: part.view(values.shape) for (name, values), part in named}


@contextmanager
def _lone_threads(count: int) -> Iterator[ThreadPoolExecutor]:
    """Within it, torch starts no threads of its own, for the caller or for the pool."""

    def go_alone() -> int:
        before = torch.get_num_threads()  # torch sets a thread up on first use, so this comes first
        torch.set_num_threads(1)
        return before

    threads = go_alone()
    try:
        with ThreadPoolExecutor(count, initializer=go_alone) as pool:
            yield pool
    finally:
        torch.set_num_threads(threads)

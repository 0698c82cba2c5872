"""The torch engine: every model, loss, optimizer and device, and the fused engine's reference.

The data, the shuffled order and the running totals stay on the device, and nothing in an epoch
waits for it until the epoch ends.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from newsdesk.features.inputs import Sparse
from newsdesk.model.network import Network, Tensors
from newsdesk.settings.training import Training
from newsdesk.tasks.task import Loss
from newsdesk.training.examples import Examples

_ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "none": lambda values: values,
    "relu": torch.relu,
    "tanh": torch.tanh,
    "sigmoid": torch.sigmoid,
}
# Multiplications in one step. Below this, threads gain little, and on a busy machine their
# waiting for each other makes an epoch ten times slower.
THREADED_WORK = 20_000_000
Bag = tuple[Tensor, Tensor, Tensor]  # a batch's sparse features: columns, row starts, values


class TorchEngine:
    def __init__(
        self, network: Network, examples: Examples, settings: Training, loss: Loss, device: str
    ) -> None:
        self.network, self.settings, self.loss, self.device = network, settings, loss, device
        self.layers = len(network.layers)
        self.parameters = {name: self._resident(view) for name, view in network.tensors().items()}
        self.dense, self.targets, self.weights = map(
            self._resident, (examples.inputs.dense, examples.targets, examples.weights)
        )
        self.bags = (
            Bags(examples.inputs.sparse, len(network.table), device) if len(network.table) else None
        )

        trained = {name: each for name, each in self.parameters.items() if each.numel()}
        biases = [trained.pop(f"bias{layer}") for layer in range(self.layers)]
        groups = [
            {"params": list(trained.values()), "weight_decay": settings.weight_decay, "rate": 1.0}
        ]
        if settings.bias:
            groups.append({"params": biases, "weight_decay": 0.0, "rate": settings.bias_rate})
        self.trained = [*trained.values(), *(biases if settings.bias else [])]
        for parameter in self.trained:
            parameter.requires_grad_()
        is_plain = settings.optimizer == "sgd" and not (settings.momentum or settings.weight_decay)
        self.sparse_gradient = is_plain and device == "cpu"  # a GPU adds those in no fixed order
        self.optimizer = (
            torch.optim.Adam(groups, settings.lr, fused=True)
            if settings.optimizer == "adam"
            else torch.optim.SGD(groups, settings.lr, settings.momentum)
        )

    def run_epoch(self, order: np.ndarray, rates: np.ndarray) -> float:
        work = min(self.settings.batch_size, len(order)) * self.network.shape.dense_weights
        threads = torch.get_num_threads()
        torch.set_num_threads(threads if work >= THREADED_WORK else 1)
        try:
            loss = self.queue_epoch(order, rates).item()
        finally:
            torch.set_num_threads(threads)
        self.network.assign({name: _array(each) for name, each in self.parameters.items()})
        return loss

    def queue_epoch(self, order: np.ndarray, rates: np.ndarray) -> Tensor:
        """Hand the device an epoch's work. The mean loss will be in the result."""
        size, rows = self.settings.batch_size, self._resident(order)
        targets, weights = self.targets[rows], self.weights[rows]
        bags = self.bags.batches(order, rows, size) if self.bags else [None] * len(rates)
        pieces = (each.split(size) for each in (self.dense[rows], targets, weights))
        outputs = []
        for rate, bag, dense, target, weight in zip(rates.tolist(), bags, *pieces, strict=True):
            for group in self.optimizer.param_groups:
                group["lr"] = rate * group["rate"]
            scores = self.forward(dense, bag)
            total = row_losses(self.loss, scores, target) @ weight
            (total if self.loss == "sum_squared_error" else total / len(weight)).backward()
            self.optimizer.step()
            for parameter in self.trained:
                parameter.grad = None
            outputs.append(scores.detach())

        return row_losses(self.loss, torch.cat(outputs), targets) @ weights / len(order)

    def forward(self, values: Tensor, bag: Bag | None) -> Tensor:
        for layer in range(self.layers):
            if layer:
                values = _ACTIVATIONS[self.settings.activation](values)
            values = functional.linear(
                values, self.parameters[f"weight{layer}"], self.parameters[f"bias{layer}"]
            )
            if bag and not layer:
                columns, starts, amounts = bag
                values = values + functional.embedding_bag(
                    columns,
                    self.parameters["sparse"],
                    starts,
                    mode="sum",
                    sparse=self.sparse_gradient,
                    per_sample_weights=amounts,
                )
        return values

    def state(self) -> Tensors:
        return optimizer_state(self.optimizer)

    def restore(self, state: Tensors) -> None:
        restore_optimizer(self.optimizer, state)

    def _resident(self, array: np.ndarray) -> Tensor:
        return torch.tensor(np.ascontiguousarray(array), device=self.device)


class Bags:
    """Sparse rows on the device, multiplied out."""

    def __init__(self, sparse: Sparse, features: int, device: str) -> None:
        matrix = multiplied_out(sparse, features)
        self.lengths = np.diff(matrix.indptr)
        self.starts, self.columns = (
            torch.tensor(each, dtype=torch.int64, device=device)
            for each in (matrix.indptr, matrix.indices)
        )
        self.values = torch.tensor(matrix.data, device=device)

    def batches(self, order: np.ndarray, rows: Tensor, size: int) -> Iterator[Bag]:
        """`rows` is `order` on the device. The host knows every length, so it never has to ask."""
        bounds = np.concatenate([[0], np.cumsum(self.lengths[order])]).tolist()
        lengths = self.starts[rows + 1] - self.starts[rows]
        starts = lengths.cumsum(0) - lengths
        entries = (self.starts[rows] - starts).repeat_interleave(lengths, output_size=bounds[-1])
        entries += torch.arange(bounds[-1], device=rows.device)
        columns, values = self.columns[entries], self.values[entries]
        for first in range(0, len(order), size):
            start, end = bounds[first], bounds[min(first + size, len(order))]
            yield columns[start:end], starts[first : first + size] - start, values[start:end]


def optimizer_state(optimizer: torch.optim.Optimizer) -> Tensors:
    return {
        f"{index}.{name}": _array(value).reshape(value.shape or 1)
        for index, remembered in optimizer.state_dict()["state"].items()
        for name, value in remembered.items()
    }


def restore_optimizer(optimizer: torch.optim.Optimizer, state: Tensors) -> None:
    saved = optimizer.state_dict()
    for key, array in state.items():
        index, name = key.split(".")
        value = torch.tensor(array)
        saved["state"].setdefault(int(index), {})[name] = value[0] if name == "step" else value
    optimizer.load_state_dict(saved)


def row_losses(loss: Loss, scores: Tensor, targets: Tensor) -> Tensor:
    """`(rows,)`"""
    if loss == "cross_entropy":
        return functional.cross_entropy(scores, targets[:, 0].long(), reduction="none")
    if loss == "hinge":
        shortfall = torch.relu(1 - _lead(scores, targets))
        return functional.huber_loss(shortfall, torch.zeros_like(shortfall), reduction="none")
    if loss == "binary_cross_entropy":
        yes = _marks(scores, targets)
        return functional.binary_cross_entropy_with_logits(scores, yes, reduction="none").mean(1)
    if loss == "binary_hinge":
        shortfall = torch.relu(1 - (2 * _marks(scores, targets) - 1) * scores)
        return functional.huber_loss(shortfall, torch.zeros_like(scores), reduction="none").sum(1)
    if loss == "huber":
        return functional.huber_loss(scores, targets, reduction="none").mean(1)
    squares = functional.mse_loss(scores, targets, reduction="none")
    return squares.sum(1) if loss == "sum_squared_error" else squares.mean(1)


def _marks(scores: Tensor, targets: Tensor) -> Tensor:
    """1 for the scores that `targets` lists, counted from 1, and 0 for the others."""
    marks = scores.new_zeros(len(scores), scores.shape[1] + 1)
    return marks.scatter(1, targets.long(), 1.0)[:, 1:]


def _lead(scores: Tensor, targets: Tensor) -> Tensor:
    """How far the true class is ahead of its best rival."""
    truth = targets.long()
    return scores.gather(1, truth)[:, 0] - scores.scatter(1, truth, -torch.inf).max(1).values


def _array(tensor: Tensor) -> np.ndarray:
    return tensor.detach().cpu().numpy()


def multiplied_out(sparse: Sparse, features: int) -> Any:
    """As one SciPy matrix."""
    from scipy.sparse import csr_array

    widths = len(sparse.spelling.starts) - 1, features, features
    words, spelling, direct = (
        csr_array((values, columns, starts), (len(starts) - 1, width))
        for (starts, columns, values), width in zip(sparse, widths, strict=True)
    )
    return words @ spelling + direct

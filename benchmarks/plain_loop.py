"""The training loop that a torch tutorial writes."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

_ACTIVATIONS = {"relu": nn.ReLU, "tanh": nn.Tanh, "sigmoid": nn.Sigmoid, "none": nn.Identity}


def plain_network(sizes: tuple[int, ...], activation: str = "relu", bias: bool = True) -> nn.Module:
    layers: list[nn.Module] = []
    for inputs, outputs in pairwise(sizes):
        layers += [nn.Linear(inputs, outputs, bias), _ACTIVATIONS[activation]()]
    return nn.Sequential(*layers[:-1])


def plain_epoch(
    network: nn.Module,
    inputs: np.ndarray,
    targets: np.ndarray,
    batch_size: int,
    optimizer: torch.optim.Optimizer | None = None,
    loss: nn.Module | None = None,
    device: str = "cpu",
) -> Callable[[], None]:
    """A function that trains `network` for one epoch."""
    network.to(device)
    loader = DataLoader(
        TensorDataset(torch.tensor(inputs), torch.tensor(targets)), batch_size, shuffle=True
    )
    stepper, criterion = (
        optimizer or torch.optim.SGD(network.parameters(), 0.01),
        loss or nn.CrossEntropyLoss(),
    )

    def epoch() -> None:
        for x, y in loader:
            stepper.zero_grad()
            value = criterion(network(x.to(device)), y.to(device))
            value.backward()
            stepper.step()
        value.item()  # waits for a GPU

    return epoch

"""A network before its first step."""

import numpy as np

from newsdesk.errors import NewsdeskError
from newsdesk.model.network import Network, Shape, new_network
from newsdesk.settings.training import Training
from newsdesk.tasks.task import Loss, Task


def loss_for(task: Task, settings: Training) -> Loss:
    loss = settings.loss or task.losses[0]
    if loss not in task.losses:
        raise NewsdeskError(f"train.loss is {loss}, which is not for {task.kind}.")
    return loss


def initial_network(task: Task, sparse: int, dense: int, settings: Training) -> Network:
    loss = loss_for(task, settings)
    shape = Shape(sparse, (dense, *settings.hidden, task.width(loss)), settings.activation)
    network = new_network(shape)
    if settings.init != "zeros":
        _randomize(network, sparse + dense, settings)
    if loss == "binary_hinge" and settings.bias:
        # Most answers are no. From 0, the first rows' words would take the blame for that.
        network.tensors()[f"bias{len(settings.hidden)}"] += 2 * np.array(task.prior) - 1
    return network


def _randomize(network: Network, fan_in: int, settings: Training) -> None:
    random = np.random.default_rng([settings.seed, 0])
    for name, view in network.tensors().items():  # sparse, weight0, bias0, weight1, ...
        if settings.bias or not name.startswith("bias"):
            if settings.init == "normal":
                view[...] = random.standard_normal(view.shape, np.float32)
            else:  # as torch.nn.Linear does
                view[...] = (2 * random.random(view.shape, np.float32) - 1) / max(fan_in, 1) ** 0.5
        if name.startswith("bias"):
            fan_in = len(view)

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
    outputs = task.width(loss_for(task, settings))
    network = new_network(Shape(sparse, (dense, *settings.hidden, outputs), settings.activation))
    if settings.init == "zeros":
        return network

    random = np.random.default_rng([settings.seed, 0])
    fan_in = sparse + dense
    for name, view in network.tensors().items():  # sparse, weight0, bias0, weight1, ...
        if settings.bias or not name.startswith("bias"):
            if settings.init == "normal":
                view[...] = random.standard_normal(view.shape, np.float32)
            else:  # as torch.nn.Linear does
                view[...] = (2 * random.random(view.shape, np.float32) - 1) / max(fan_in, 1) ** 0.5
        if name.startswith("bias"):
            fan_in = len(view)
    return network

"""The `train` section, and the entries of `models`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge, Interval

from newsdesk.bounds import Count, NonNegative, Positive, Seed, Share
from newsdesk.model.network import Activation
from newsdesk.tasks.task import Loss


@dataclass(frozen=True)
class Training:
    head: Literal["plain", "mixed", "cascade", "tuned"] = "plain"
    hidden: tuple[Annotated[int, Interval(ge=1, le=65_536)], ...] = ()
    activation: Activation = "relu"
    bias: bool = True
    init: Literal["uniform", "normal", "zeros"] = "uniform"
    loss: Loss | None = None
    optimizer: Literal["sgd", "adam"] = "sgd"
    lr: Positive = 0.01
    bias_rate: Positive = 1.0
    schedule: Literal["constant", "linear", "cosine"] = "constant"
    momentum: Share = 0.0
    weight_decay: NonNegative = 0.0
    class_weights: Literal["none", "balanced"] | dict[str, Positive] = "none"
    rare_lift: NonNegative = 0.0
    epochs: Annotated[int, Interval(ge=1, le=1_000_000)] = 100
    patience: Count | None = None
    batch_size: Count = 1
    seed: Seed = 0
    select: Literal["best", "last"] = "best"
    checkpoints: Annotated[int, Ge(0)] | Literal["all"] = 1
    calibrate: bool = True
    engine: Literal["auto", "fused", "torch"] = "auto"
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"

    def network_only(self) -> "Training":
        """What decides the cost of an epoch of plain SGD. The learning rate does not."""
        return Training(
            hidden=self.hidden, activation=self.activation, bias=self.bias, loss=self.loss
        )


@dataclass(frozen=True, kw_only=True)
class Variant(Training):
    """One entry of `models`, with the keys of `train` filled in."""

    features: str


def training_conflicts(training: Training) -> Iterator[str]:
    if training.engine == "fused":
        if training.optimizer != "sgd" or training.momentum:
            yield "engine is fused, which runs plain SGD only. Use auto or torch."
        if training.device in ("cuda", "mps"):
            yield "engine is fused, which runs on the CPU only. Use auto or torch."
    if training.optimizer == "adam" and training.momentum:
        yield "momentum is for the sgd optimizer. Set it to 0 for adam."
    if training.head == "tuned" and training.optimizer != "adam":
        yield "head is tuned, which fine-tunes with adam. Set optimizer to adam, and lr near 0.001."
    if training.hidden and training.head != "plain":
        yield f"head is {training.head}, which adds up linear models. Set hidden to []."
    elif training.hidden and training.init == "zeros":
        yield "init is zeros, from which hidden layers cannot learn. Use uniform."
    if training.lr * training.weight_decay >= 1:
        yield "weight_decay times lr must be below 1, or each step erases the weights."

from typing import get_args

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from newsdesk.errors import NewsdeskError
from newsdesk.model.network import Activation, Shape
from newsdesk.settings.training import Training
from newsdesk.tasks.task import Loss
from newsdesk.training import engines
from newsdesk.training.examples import prepare
from newsdesk.training.torch_engine import TorchEngine
from tests.problems import assert_same_weights, problem

needs_gpu = pytest.mark.skipif(not engines.gpu(), reason="torch finds no GPU")


@settings(max_examples=120)
@given(
    loss=st.sampled_from(get_args(Loss)),
    outputs=st.sampled_from([1, 2, 5, 9, 70]),
    inputs=st.sampled_from([(0, True), (3, True), (1, False), (16, False), (85, False)]),
    hidden=st.sampled_from([(), (1,), (18,), (5, 3)]),
    activation=st.sampled_from(get_args(Activation)),
    bias=st.booleans(),
    batch_size=st.sampled_from([1, 2, 7, 17, 100]),
    weight_decay=st.sampled_from([0.0, 0.5]),
    schedule=st.sampled_from(["constant", "linear", "cosine"]),
    class_weights=st.sampled_from(["none", "balanced"]),
)
def test_the_engines_give_the_same_weights_and_curves(inputs, **chosen):
    task = problem(
        dense=inputs[0], sparse=inputs[1], rows=44, lr=0.02, bias_rate=0.5, select="last", **chosen
    )
    if chosen["loss"] == "sum_squared_error":
        task = problem(dense=inputs[0], sparse=inputs[1], lr=0.001, select="last", **chosen)
    (fused, fused_run), (reference, run) = (
        task.train(4, engine=name) for name in ("fused", "torch")
    )
    assert_same_weights(fused, reference, 1e-4)
    np.testing.assert_allclose(
        np.array(fused_run.curves)[:, ::2], np.array(run.curves)[:, ::2], rtol=1e-3, atol=1e-5
    )


@pytest.mark.parametrize("hidden", [(), (6,)])
def test_the_loss_and_gradients_agree_with_autograd(hidden):
    task = problem(hidden=hidden, init="normal", batch_size=24, epochs=1, lr=1.0, engine="fused")
    before = {
        name: torch.tensor(view, dtype=torch.float64, requires_grad=True)
        for name, view in task.network().tensors().items()
        if view.size
    }
    scores = torch.tensor(task.data.inputs.dense).double() @ before["weight0"].T + before["bias0"]
    if hidden:
        scores = scores.relu() @ before["weight1"].T + before["bias1"]
    truth = torch.tensor(task.data.targets[:, 0])
    loss = torch.nn.functional.cross_entropy(scores, truth)
    loss.backward()

    after, run = task.train()
    assert run.curves[0].train_loss == pytest.approx(loss.item(), rel=1e-5)
    for name, start in before.items():
        np.testing.assert_allclose(start.detach().numpy() - after[name], start.grad, atol=1e-5)


def test_strong_decay_over_a_long_epoch_does_not_underflow():
    task = problem(rows=600, sparse=True, lr=0.5, weight_decay=0.9, epochs=1)
    assert_same_weights(task.train(engine="fused")[0], task.train(engine="torch")[0], 1e-4)


@pytest.mark.parametrize("chosen", [{"optimizer": "adam"}, {"momentum": 0.9}])
def test_adam_and_momentum_take_the_steps_of_a_plain_torch_loop(chosen):
    task = problem(batch_size=24, epochs=5, lr=0.1, **chosen)
    layer, start = torch.nn.Linear(5, 3), task.network().tensors()
    layer.load_state_dict({name: torch.tensor(start[f"{name}0"]) for name in ("weight", "bias")})
    optimizer = (
        torch.optim.SGD(layer.parameters(), 0.1, 0.9)
        if "momentum" in chosen
        else torch.optim.Adam(layer.parameters(), 0.1)
    )
    for _ in range(5):
        optimizer.zero_grad()
        scores = layer(torch.tensor(task.data.inputs.dense))
        torch.nn.functional.cross_entropy(scores, torch.tensor(task.data.targets[:, 0])).backward()
        optimizer.step()
    np.testing.assert_allclose(task.train()[0]["weight0"], layer.weight.detach(), atol=1e-5)


@pytest.mark.parametrize("loss", get_args(Loss))
def test_nothing_in_an_epoch_reads_from_the_device(loss):
    """The meta device holds no values, so any read before the epoch's end would raise."""
    task = problem(loss, sparse=True, hidden=(4,), batch_size=5, momentum=0.5)
    examples = prepare(task.data, task.task, task.settings)
    engine = TorchEngine(task.network(), examples, task.settings, loss, "meta")
    totals = engine.queue_epoch(examples.rows, np.full(5, 0.1))
    assert (totals.device.type, totals.shape) == ("meta", ())


@pytest.mark.parametrize(
    ("chosen", "expected"),
    [
        ({}, ("fused", "cpu")),
        ({"batch_size": 128}, ("fused", "cpu")),
        ({"batch_size": 8192}, ("torch", "cuda")),
        ({"batch_size": 8192, "engine": "fused"}, ("fused", "cpu")),
        ({"optimizer": "adam"}, ("torch", "cpu")),
        ({"device": "cuda"}, ("torch", "cuda")),
    ],
)
def test_auto_takes_a_gpu_only_for_large_steps(monkeypatch, chosen, expected):
    monkeypatch.setattr(engines, "gpu", lambda: "cuda")
    assert engines.choose(Shape(0, (300, 64, 4), "relu"), 10_000, Training(**chosen)) == expected


def test_a_missing_device_is_an_error_and_not_a_silent_cpu(monkeypatch):
    monkeypatch.setattr(engines, "gpu", lambda: None)
    with pytest.raises(NewsdeskError, match=r"train\.device is mps"):
        problem(device="mps").train()


@needs_gpu
@pytest.mark.parametrize("loss", get_args(Loss))
@pytest.mark.parametrize(
    "chosen", [{}, {"optimizer": "adam"}, {"momentum": 0.9, "weight_decay": 0.1}]
)
def test_the_gpu_gives_the_cpus_weights(loss, chosen):
    task = problem(loss, sparse=True, hidden=(8,), batch_size=5, lr=0.003, engine="torch", **chosen)
    on_gpu = task.train(device=engines.gpu())[0]
    assert_same_weights(on_gpu, task.train(device="cpu")[0], 1e-3)
    assert_same_weights(on_gpu, task.train(device=engines.gpu())[0])

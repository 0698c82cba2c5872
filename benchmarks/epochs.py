"""One epoch of `linear` and `mlp` on the news features, beside torch and scikit-learn."""

import warnings
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from sklearn.linear_model import SGDClassifier
from sklearn.neural_network import MLPClassifier

from benchmarks.corpora import news_params
from benchmarks.measure import duration, seconds, table, times
from benchmarks.plain_loop import plain_epoch, plain_network
from benchmarks.projects import news_project
from newsdesk.settings.paths import FEATURES
from newsdesk.training.data import Data, load_data
from newsdesk.training.engines import gpu
from newsdesk.training.learner import Learner

SIZES = (1, 2, 4, 8, 16, 32, 64, 128)


def run() -> str:
    rows = [_row(name, size) for name in ("linear", "mlp") for size in SIZES]
    header = [
        "Model",
        "Batch",
        "newsdesk",
        "Plain torch loop",
        "scikit-learn",
        "vs torch",
        "vs the faster",
    ]
    inputs = _data("recipe").train.inputs.dense
    floor = f"One pass over the features, in order, takes {duration(seconds(inputs.max))}."
    return "\n\n".join([table(header, rows), floor, *_on_the_gpu()])


def _data(features: str) -> Data:
    return load_data(news_project() / FEATURES / features)


def plain_seconds(name: str, size: int = 1, device: str = "cpu") -> float:
    variant = news_params().models[name]
    data = _data(variant.features).train
    network = plain_network((data.inputs.dense.shape[1], *variant.hidden, 4), bias=variant.bias)
    epoch = plain_epoch(
        network, data.inputs.dense, data.targets[:, 0].astype(int), size, device=device
    )
    epoch()
    return seconds(epoch, budget=1.5, most=5)


def _our_epoch(name: str, size: int, device: str = "cpu") -> Callable[[], object]:
    variant = replace(news_params().models[name], batch_size=size, device=device)
    data, random = _data(variant.features), np.random.default_rng(0)
    learner = Learner(data.task, data.train, 0, variant)
    engine, examples = learner.engine, learner.examples
    rates = np.full(-(-len(examples.rows) // size), variant.lr)
    engine.run_epoch(examples.rows, rates)
    return lambda: engine.run_epoch(random.permutation(examples.rows), rates)


def _scikit_learn_seconds(name: str, size: int) -> float:
    """SGDClassifier has no batches, and is the faster choice for `linear` at small sizes."""
    variant = news_params().models[name]
    data = _data(variant.features).train
    x, y, epochs = data.inputs.dense, data.targets[:, 0].astype(int), 1 if size < 16 else 5
    plain = {
        "max_iter": epochs,
        "solver": "sgd",
        "momentum": 0,
        "alpha": 0,
        "learning_rate_init": 0.01,
    }
    models = [MLPClassifier(variant.hidden, batch_size=size, **plain)]
    if not variant.hidden:
        models.append(
            SGDClassifier(
                "log_loss",
                penalty=None,
                max_iter=epochs,
                tol=None,
                learning_rate="constant",
                eta0=0.01,
            )
        )
    with warnings.catch_warnings(action="ignore"):
        return min(seconds(lambda model=model: model.fit(x, y), 0.5) for model in models) / epochs


def _row(name: str, size: int) -> list[object]:
    ours = seconds(_our_epoch(name, size), most=41)
    plain, other = plain_seconds(name, size), _scikit_learn_seconds(name, size)
    return [
        f"`{name}`",
        size,
        *map(duration, (ours, plain, other)),
        times(plain / ours),
        times(min(plain, other) / ours),
    ]


def _on_the_gpu() -> list[str]:
    if not (device := gpu()):
        return ["There was no GPU in this run."]
    rows = []
    for name in ("linear", "mlp"):
        for size in SIZES:
            ours, plain = seconds(_our_epoch(name, size, device)), plain_seconds(name, size, device)
            rows.append([f"`{name}`", size, duration(ours), duration(plain), times(plain / ours)])
    return [table(["Model", "Batch", f"newsdesk on {device}", "Plain loop", "Ratio"], rows)]

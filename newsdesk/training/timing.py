"""The benchmark stage: seconds per epoch, for each engine, device and batch size."""

import time
from collections.abc import Iterator
from dataclasses import replace
from statistics import median
from typing import NamedTuple

import numpy as np

from newsdesk.settings.benchmark import Benchmark, BenchmarkPlan
from newsdesk.training.data import Data
from newsdesk.training.engines import gpu, open_engine
from newsdesk.training.examples import Engine, prepare
from newsdesk.training.start import initial_network, loss_for

SECONDS, MOST_EPOCHS, WARM_UP_STEPS = 0.1, 9, 10
_RATE = 1e-4  # small enough for any model not to diverge


class Timing(NamedTuple):
    model: str
    engine: str
    device: str
    batch_size: int
    seconds_per_epoch: float


def engines_to_time(settings: Benchmark) -> tuple[list[tuple[str, str]], str]:
    """Pairs of an engine and a device, and a line about the GPU."""
    pairs = [(engine, "cpu") for engine in settings.engines]
    if "torch" not in settings.engines:
        return list(pairs), "Timing the CPU only. Add torch to benchmark.engines to time a GPU."
    if device := gpu():
        return [*pairs, ("torch", device)], f"Timing the CPU and the GPU ({device})."
    return list(pairs), "There is no GPU here. Timing the CPU only."


def time_epochs(
    plan: BenchmarkPlan, engines: list[tuple[str, str]], data: Data
) -> Iterator[Timing]:
    task, featurizer, rows = data.task, data.featurizer, data.train
    for model, settings in plan.networks.items():
        examples = prepare(rows, task, settings)
        for engine, device in engines:
            for size in plan.settings.batch_sizes:
                chosen = replace(settings, engine=engine, device=device, batch_size=size)  # type: ignore[arg-type]
                network = initial_network(
                    task, featurizer.sparse_width, featurizer.dense_width, chosen
                )
                opened = open_engine(network, examples, chosen, loss_for(task, chosen))
                yield Timing(
                    model,
                    engine,
                    device,
                    size,
                    float(f"{seconds_per_epoch(opened, examples.rows, size):.4g}"),
                )


def seconds_per_epoch(engine: Engine, rows: np.ndarray, batch_size: int) -> float:
    """The median, shuffling included. An epoch ends by reading its loss, which waits for a GPU."""
    random = np.random.default_rng(0)

    def epoch(rows: np.ndarray) -> float:
        start = time.perf_counter()
        engine.run_epoch(random.permutation(rows), np.full(-(-len(rows) // batch_size), _RATE))
        return time.perf_counter() - start

    epoch(rows[: WARM_UP_STEPS * batch_size])
    times = [epoch(rows)]
    while sum(times) < SECONDS and len(times) < MOST_EPOCHS:
        times.append(epoch(rows))
    return median(times)

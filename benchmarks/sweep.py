"""Trials a minute of `newsdesk sweep`, beside DVC's own queue on the same variant."""

import csv
import json
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.measure import command, table, times
from benchmarks.projects import news_copy
from newsdesk.settings.training import Training
from newsdesk.sweep.state import SWEEPS

JOBS, TRIALS, QUEUED = 2, 100, 10


def run() -> str:
    header = ["Variant", "Trials stopped early", "Sweep, trials a minute", "DVC's queue", "Ratio"]
    return table(header, map(_row, ("linear", "ngrams", "mlp")))


def _row(variant: str) -> list[object]:
    root = news_copy(f"sweep {variant}")
    command("dvc", "repro", f"evaluate@{variant}", cwd=root)  # so that DVC has its hashes
    swept = command("newsdesk", "sweep", variant, "--trials", TRIALS, "--jobs", JOBS, cwd=root)
    with (root / SWEEPS / variant / "trials.csv").open(encoding="utf-8") as file:
        trials = list(csv.DictReader(file))
    # Not the first, which DVC has cached, nor one that would fail.
    sound = [trial for trial in trials[1:] if trial["status"] in ("complete", "pruned")]
    sample = sound[:: max(1, len(sound) // QUEUED)][:QUEUED]
    ours, theirs = (
        60 * len(trials) / swept.seconds,
        60 * len(sample) / _queue(root, variant, sample),
    )
    stopped = sum(trial["status"] != "complete" for trial in trials)
    return [f"`{variant}`", stopped, f"{ours:.0f}", f"{theirs:.1f}", times(ours / theirs)]


def _queue(root: Path, variant: str, trials: list[dict[str, str]]) -> float:
    """The seconds that it takes to queue and run them."""
    seconds = 0.0
    try:
        for trial in trials:
            settings = (key for key in trial if hasattr(Training, key))
            overrides = (f"--set-param=++models.{variant}.{key}={trial[key]}" for key in settings)
            seconds += command(
                "dvc", "exp", "run", "--queue", f"evaluate@{variant}", *overrides, cwd=root
            ).seconds
        seconds += command("dvc", "exp", "run", "--run-all", "--jobs", JOBS, cwd=root).seconds
        status = command("dvc", "queue", "status", cwd=root).output
        if status.count("Success") != len(trials):
            raise RuntimeError(f"Not every queued experiment succeeded:\n{status}")
        return seconds
    finally:
        _stop_queue(root)


def _stop_queue(root: Path) -> None:
    """DVC's workers are daemons, which outlive the command that started them."""
    workers = []
    for record in (root / ".dvc/tmp/exps/celery").glob("dvc-exp-worker-*/*.json"):
        with suppress(psutil.Error):
            worker = psutil.Process(json.loads(record.read_text())["pid"])
            if Path(worker.cwd()).is_relative_to(root):  # not a later owner of the same id
                workers.append(worker)
    command("dvc", "queue", "stop", "--kill", cwd=root)
    for worker in psutil.wait_procs(workers, timeout=10)[1]:
        with suppress(psutil.Error):
            worker.kill()

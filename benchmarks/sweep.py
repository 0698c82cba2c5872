"""Trials a minute of `newsdesk sweep`, beside DVC's own queue on the same variant.

    python -m benchmarks.sweep PROJECT [--variant NAME]... [--trials N] [--queued N]

PROJECT must be reproduced and committed. Everything runs in a temporary copy of it. Both sides
get two jobs and are timed as whole commands. The queue gets an even sample of the sweep's own
trials, and runs only the stages up to that variant's evaluation.
"""

import argparse
import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from newsdesk.escapes import aligned
from newsdesk.settings.check import read_params
from newsdesk.settings.schema import Training
from newsdesk.workflows.project import PARAMS
from newsdesk.workflows.sweep.state import SWEEPS

JOBS = 2


def run(root: Path, *command: object) -> str:
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    words = list(map(str, command))
    done = subprocess.run(
        words, cwd=root, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(f"{' '.join(words)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def time_sweep(root: Path, variant: str, trials: int) -> tuple[float, list[dict[str, str]]]:
    """The seconds, and each trial's row."""
    shutil.rmtree(root / SWEEPS, ignore_errors=True)
    start = time.perf_counter()
    run(root, "newsdesk", "sweep", variant, "--trials", trials, "--jobs", JOBS)
    seconds = time.perf_counter() - start
    with (root / SWEEPS / variant / "trials.csv").open(encoding="utf-8") as file:
        return seconds, list(csv.DictReader(file))


def time_queue(root: Path, variant: str, trials: list[dict[str, str]]) -> float:
    start = time.perf_counter()
    try:
        for trial in trials:
            overrides = [
                f"--set-param=++models.{variant}.{key}={value}"
                for key, value in trial.items()
                if hasattr(Training, key)
            ]
            run(root, "dvc", "exp", "run", "--queue", f"evaluate@{variant}", *overrides)
        run(root, "dvc", "exp", "run", "--run-all", "--jobs", JOBS)
        seconds = time.perf_counter() - start
        status = run(root, "dvc", "queue", "status")
        if status.count("Success") != len(trials):
            sys.exit(f"Not every queued experiment succeeded:\n{status}")
        return seconds
    finally:
        stop_queue(root)


def stop_queue(root: Path) -> None:
    """DVC's workers are daemons, which outlive the command that started them."""
    workers = []
    for record in (root / ".dvc/tmp/exps/celery").glob("dvc-exp-worker-*/*.json"):
        with suppress(psutil.Error):
            worker = psutil.Process(json.loads(record.read_text())["pid"])
            if Path(worker.cwd()).is_relative_to(root):  # not a later owner of the same id
                workers.append(worker)
    run(root, "dvc", "queue", "stop", "--kill")
    for worker in psutil.wait_procs(workers, timeout=10)[1]:
        with suppress(psutil.Error):
            worker.kill()


def measure(project: Path, variant: str, trials: int, queued: int) -> list[str]:
    with tempfile.TemporaryDirectory(prefix="newsdesk-sweep-") as folder:
        root = Path(folder).resolve() / "project"
        # Without .dvc/tmp, the copy has none of the project's own queued experiments.
        shutil.copytree(
            project,
            root,
            symlinks=True,
            ignore=lambda parent, _: ["tmp"] if Path(parent).name == ".dvc" else [".venv"],
        )
        run(root, "dvc", "repro", f"evaluate@{variant}")  # warms DVC's hashes and the kernels
        seconds, rows = time_sweep(root, variant, trials)
        # Not the first, which DVC has cached, nor one that would fail.
        sound = [row for row in rows[1:] if row["status"] in ("complete", "pruned")]
        sample = sound[:: max(1, len(sound) // queued)][:queued]
        ours, theirs = (
            60 * len(rows) / seconds,
            60 * len(sample) / time_queue(root, variant, sample),
        )
    pruned = sum(row["status"] != "complete" for row in rows)
    counts = map(str, (len(rows), pruned, len(sample)))
    return [variant, *counts, f"{ours:.1f}", f"{theirs:.1f}", f"{ours / theirs:.1f}x"]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("project", type=Path)
    parser.add_argument("--variant", action="append", help="default: the first in params.yaml")
    parser.add_argument("--trials", type=int, default=100, help="for the sweep")
    parser.add_argument("--queued", type=int, default=10, help="experiments for DVC's queue")
    given = parser.parse_args()

    rows = [["variant", "trials", "stopped early", "queued", "sweep/min", "queue/min", "ratio"]]
    for variant in given.variant or list(read_params(given.project / PARAMS).models)[:1]:
        rows.append(measure(given.project, variant, given.trials, given.queued))
    print(aligned(rows))


if __name__ == "__main__":
    main()

"""Timing calls and commands, and printing tables."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parent.parent

# A child's peak memory starts at its parent's size, so a small process does the launching.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.call(sys.argv[2:])
seconds = time.perf_counter() - start
unit = 1 if sys.platform == "darwin" else 1024
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * unit
open(sys.argv[1], "w").write(f"{seconds} {peak / 1e6}")
sys.exit(code)
"""


@dataclass(frozen=True)
class Done:
    seconds: float
    megabytes: float  # the peak resident memory of the largest process
    output: str


def command(*words: object, cwd: Path = ROOT, stdin: Path | None = None, **more: str) -> Done:
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with (
        tempfile.NamedTemporaryFile("r") as figures,
        Path(stdin or os.devnull).open("rb") as source,
    ):
        done = subprocess.run(
            [sys.executable, "-c", _LAUNCHER, figures.name, *map(str, words)],
            cwd=cwd,
            env=os.environ | {"PATH": path} | more,
            stdin=source,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise RuntimeError(f"{words} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
        seconds, megabytes = map(float, figures.read().split())
        return Done(seconds, megabytes, done.stdout)


def typical_command(*words: object, cwd: Path = ROOT, repeats: int = 5) -> Done:
    """The median run, after one that warms the file cache."""
    runs = [command(*words, cwd=cwd) for _ in range(repeats + 1)][1:]
    return sorted(runs, key=lambda done: done.seconds)[repeats // 2]


def seconds(call: Callable[[], object], budget: float = 1.0, most: int = 15) -> float:
    """The median of as many calls as fit the budget, and at least one."""
    times: list[float] = []
    while sum(times) < budget and len(times) < most:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return median(times)


def duration(value: float) -> str:
    return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:.3g} s"


def times(ratio: float) -> str:
    return f"{ratio:,.0f}×" if ratio >= 9.95 else f"{ratio:.1f}×"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)

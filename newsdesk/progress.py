"""Progress on standard error: a bar on a terminal, and an occasional line in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

SECONDS_BETWEEN_LINES = 10

Report = Callable[[float, str], None]
"""Takes the amount done so far, and a remark to show beside it."""


@contextmanager
def progress(title: str, total: float | None) -> Iterator[Report]:
    if sys.stderr.isatty():
        with _bar(title, total) as report:
            yield report
        return

    last = time.monotonic()

    def log(done: float, remark: str) -> None:
        nonlocal last
        if time.monotonic() - last >= SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            share = f"{done / total:.0%} " if total else ""
            print(f"{title}: {share}{remark}", file=sys.stderr)

    yield log


@contextmanager
def _bar(title: str, total: float | None) -> Iterator[Report]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    with Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TimeRemainingColumn(),
        TextColumn("{task.fields[remark]}", markup=False),
        console=Console(stderr=True),
        transient=True,
    ) as bar:
        task = bar.add_task(title, total=total, remark="")
        yield lambda done, remark: bar.update(task, completed=done, remark=remark)

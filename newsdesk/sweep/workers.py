"""Where trials run. The local cores are here, and a Dask cluster is in `cluster`."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Event

from newsdesk.sweep.trial import Job, Outcome, run_trial
from newsdesk.training.data import Data

WINDOW = 8  # trials under way at once; the same on a laptop and a server, and so is the result


@dataclass(frozen=True)
class Workers:
    slots: int
    submit: Callable[[Job], Future[Outcome]]
    check: Callable[[], None] = lambda: None  # raises if waiting any longer is pointless

    @property
    def window(self) -> int:
        return max(WINDOW, self.slots)


@contextmanager
def local_workers(data: Data, jobs: int | None = None) -> Iterator[Workers]:
    """Threads, which share the features. The kernels release the GIL."""
    slots, stop = jobs or min(_cores(), WINDOW), Event()
    pool = ThreadPoolExecutor(slots)
    try:
        yield Workers(slots, lambda job: pool.submit(run_trial, data, job, stop))
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def _cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1

"""What runs on a Dask cluster's own processes."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from distributed import WorkerPlugin, get_worker

from newsdesk import __version__
from newsdesk.errors import NewsdeskError
from newsdesk.fingerprint import code_hash
from newsdesk.sweep.trial import Job, Outcome, run_trial
from newsdesk.training.data import Data

PREFIX = "newsdesk-"
# Taken on import: a worker goes on running the code that it loaded, whatever is installed later.
_VERSION = f"{__version__} (code {code_hash(Path(__file__))})"


@dataclass(frozen=True)
class Features(WorkerPlugin):
    """The scheduler keeps a plugin, and gives it once to each worker, also to one that joins or
    restarts later. Scattered data would be lost with the workers that hold it.
    """

    data: Data


def version() -> str:
    return _VERSION


def trial(plugin: str, expected: str, job: Job) -> Outcome:
    worker = get_worker()
    if version() != expected:  # it joined after the others were checked
        raise mismatch(f"worker {worker.address}", version(), expected)
    features = worker.plugins[plugin]
    assert isinstance(features, Features)
    return replace(run_trial(features.data, job), remote=True)


def abandoned(dask_scheduler: Any) -> list[str]:
    """The plugins of sweeps that were killed before they could take theirs back."""
    return [
        name
        for name in dask_scheduler.worker_plugins
        if name.startswith(PREFIX) and name.removeprefix(PREFIX) not in dask_scheduler.clients
    ]


def mismatch(who: str, found: object, expected: str) -> NewsdeskError:
    has = f"has newsdesk {found}" if isinstance(found, str) else f"cannot load newsdesk ({found})"
    return NewsdeskError(
        f"The cluster's {who} {has}, but this machine has {expected}. "
        "Install the same newsdesk[cluster] there, and restart it."
    )

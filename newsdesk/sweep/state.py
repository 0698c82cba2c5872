"""What a sweep keeps on disk so that it can go on after an interruption: a file for each trial."""

import hashlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from newsdesk import files
from newsdesk.errors import NewsdeskError
from newsdesk.fingerprint import code_hash
from newsdesk.records import build, flatten
from newsdesk.sweep.search import Plan
from newsdesk.sweep.trial import Trial
from newsdesk.training.data import Data

SWEEPS = Path("data/sweeps")  # neither Git nor DVC tracks it
_LOCK = ".lock"


@dataclass(frozen=True)
class State:
    folder: Path

    def trials(self) -> list[Trial]:
        """A file that cannot be read counts as a trial that never ended."""
        found = []
        for path in sorted(self.folder.glob("trials/[0-9]*.json")):
            with suppress(ValueError, TypeError, KeyError, AttributeError):
                found.append(build(Trial, files.read_json(path), {}))
        return found

    def save(self, trial: Trial) -> None:
        files.write_json(self.folder / "trials" / f"{trial.number:05}.json", flatten(trial, {}))


def state_key(plan: Plan, data: Data, features_checksum: bytes) -> str:
    """A hash of all that decides the trials. Their number does not, so a sweep can be extended."""
    key = hashlib.sha256(features_checksum)
    key.update(data.train.targets.tobytes() + data.valid.targets.tobytes())
    code = code_hash(Path(__file__))  # which reaches the search and, through it, the training
    key.update(repr((data.task, plan.space, plan.seed, code)).encode())
    return key.hexdigest()[:16]


@contextmanager
def open_state(sweeps: Path, name: str, key: str, variants: Collection[str]) -> Iterator[State]:
    """Also deletes this variant's other sweeps, and those of variants that no longer exist."""
    home = sweeps / name
    home.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(home / _LOCK).acquire(blocking=False)
    except Timeout:
        raise NewsdeskError(
            f"Another sweep of {name} is running in this project. Wait for it, or stop it."
        ) from None
    with lock:
        for path in list(home.iterdir()):
            if path.name not in (key, _LOCK):
                files.remove(path)
        for path in list(sweeps.iterdir()):
            if path.is_dir() and path.name not in variants and not path.samefile(home):
                files.remove(path)
        yield State(home / key)

"""The threshold of a model in a project. It has a file of its own, so that it needs no training.

The file names the held-out answers that it was chosen on. Beside any others, as when DVC has put
other weights into the folder, it says only what was asked for, and the choice is made again.
"""

import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from newsdesk import files
from newsdesk.model.abstention import Abstention, HeldOut, choose
from newsdesk.records import build, flatten, load_record, save_record

THRESHOLD, HELD_OUT = "threshold.json", "held_out.safetensors"


@dataclass(frozen=True)
class TrainingLog:
    """What training found out. It is one file, since each output slows every DVC command."""

    held_out: HeldOut
    curves: dict[str, Any]  # a list for each column of curves.csv


@dataclass(frozen=True)
class _Choice:
    held_out_crc32: int
    abstention: Abstention | None


def write_log(folder: Path, log: TrainingLog) -> int:
    """Returns its checksum."""
    save_record(folder / HELD_OUT, log)
    return _checksum(folder)


def read_log(folder: Path) -> TrainingLog:
    return load_record(folder / HELD_OUT, TrainingLog)


def read_held_out(folder: Path) -> HeldOut:
    return read_log(folder).held_out


def write_threshold(folder: Path, abstention: Abstention | None) -> None:
    files.write_json(folder / THRESHOLD, flatten(_Choice(_checksum(folder), abstention), {}))


def read_threshold(folder: Path) -> Abstention | None:
    if not (folder / THRESHOLD).exists():
        return None
    choice = build(_Choice, files.read_json(folder / THRESHOLD), {})
    if not (stored := choice.abstention) or choice.held_out_crc32 == _checksum(folder):
        return stored
    return choose(read_held_out(folder), stored.precision, stored.coverage)


def _checksum(folder: Path) -> int:
    return zlib.crc32((folder / HELD_OUT).read_bytes())

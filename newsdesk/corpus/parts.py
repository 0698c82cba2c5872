"""The split as later stages read it: a CSV file for each part, and what is known of its rows."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from newsdesk import files
from newsdesk.cells import Table
from newsdesk.records import load_record, save_record
from newsdesk.tables.clean import read_csv, write_csv
from newsdesk.tasks.task import Task

PARTS = ("train", "valid", "test")


@dataclass(frozen=True)
class Part:
    targets: np.ndarray  # (rows, targets) float64
    keys: np.ndarray  # (rows,) uint64: a hash of each row's cells, the same in every revision
    groups: np.ndarray  # (rows,) int64: equal for rows that the split keeps together


@dataclass(frozen=True)
class Truth:
    task: Task
    parts: dict[str, Part]


def save_split(folder: Path, tables: dict[str, Table], truth: Truth) -> None:
    with files.atomic(folder) as scratch:
        for part, table in tables.items():
            write_csv(table, scratch / f"{part}.csv")
        save_truth(scratch, truth)


def save_truth(folder: Path, truth: Truth) -> None:
    save_record(folder / "truth.safetensors", truth)


def load_truth(folder: Path) -> Truth:
    return load_record(folder / "truth.safetensors", Truth)


def load_part(folder: Path, part: str, only: tuple[str, ...] | None = None) -> Table:
    return read_csv(folder / f"{part}.csv", only)

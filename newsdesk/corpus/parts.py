"""The split as later stages read it: a CSV file for each part, and what is known of its rows."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from newsdesk import files
from newsdesk.cells import Names, Table
from newsdesk.model.migrations import task_from_1
from newsdesk.records import load_record, save_record
from newsdesk.tables.clean import read_csv, write_csv
from newsdesk.tasks.task import Task

PARTS = ("train", "valid", "test")
TARGETS = "targets.safetensors"
_POOL, _POOL_FOLDS = "pool.csv", "pool.safetensors"
TARGET_FILES = (TARGETS, "truth.safetensors")  # the second is format 1's


@dataclass(frozen=True)
class Part:
    targets: np.ndarray  # as `Task` describes
    keys: np.ndarray  # (rows,) uint64: each row's identity, the same in every revision
    groups: np.ndarray  # (rows,) int64: equal for rows that the split keeps together

    def take(self, rows: np.ndarray) -> "Part":
        return Part(self.targets[rows], self.keys[rows], self.groups[rows])


@dataclass(frozen=True)
class Targets:
    task: Task
    parts: dict[str, Part]
    # Where valid is too small to judge by: the fold of each row of train, and then of valid.
    folds: np.ndarray | None = None
    chosen: np.ndarray | None = None  # like it: True where a model chose the row to be labelled

    @property
    def learnt(self) -> Names:
        """The parts that a model is trained on."""
        return PARTS[:1] if self.folds is None else PARTS[:2]

    def fold_rows(self) -> dict[int, tuple[np.ndarray, np.ndarray]]:
        """For each fold, the rows that are trained on, and those that are scored.

        Rows that a model chose are hard ones and no fair sample, so they are never scored.
        """
        if self.folds is None:
            return {}
        fair = np.ones(len(self.folds), bool) if self.chosen is None else ~self.chosen
        return {
            fold: (np.flatnonzero(self.folds != fold), np.flatnonzero(fair & (self.folds == fold)))
            for fold in np.unique(self.folds[fair]).tolist()
        }

    def narrowed(self, part: str, rows: np.ndarray | None) -> "Targets":
        """With just those rows in that part, if any are named."""
        return (
            self
            if rows is None
            else replace(self, parts=self.parts | {part: self.parts[part].take(rows)})
        )

    def as_used(self) -> "Targets":
        """Under folds, train and valid both stand for all the rows of the two."""
        if self.folds is None:
            return self
        arrays = (vars(self.parts[part]).values() for part in self.learnt)
        both = Part(*map(np.concatenate, zip(*arrays, strict=True)))
        return replace(self, parts=self.parts | dict.fromkeys(self.learnt, both))


@dataclass(frozen=True)
class Pool:
    table: Table
    folds: np.ndarray  # (rows,) a bit for each fold that holds rows of this row's group

    def apart_from(self, fold: int) -> np.ndarray:
        return np.flatnonzero(self.folds >> fold & 1 == 0)


def save_split(
    folder: Path, tables: dict[str, Table], targets: Targets, pool: Pool | None = None
) -> None:
    with files.atomic(folder) as scratch:
        if pool and len(pool.table):
            save_pool(scratch, pool)
        for part, table in tables.items():
            write_csv(table, scratch / f"{part}.csv")
        save_record(scratch / TARGETS, targets)


def load_targets(folder: Path) -> Targets:
    return read_targets(
        next((folder / name for name in TARGET_FILES if (folder / name).exists()), folder / TARGETS)
    )


def read_targets(path: Path) -> Targets:
    found = load_record(path, Targets, lambda data: data | {"task": task_from_1(data["task"])})
    parts = {
        name: replace(part, targets=found.task.targets_from_1(part.targets))
        for name, part in found.parts.items()
    }
    return replace(found, parts=parts)


def load_part(folder: Path, part: str, only: tuple[str, ...] | None = None) -> Table:
    return read_csv(folder / f"{part}.csv", only)


def save_pool(folder: Path, pool: Pool) -> None:
    write_csv(pool.table, folder / _POOL)
    save_record(folder / _POOL_FOLDS, {"folds": pool.folds})


def load_pool(folder: Path, only: Names | None = None) -> Pool | None:
    """None where the corpus has no row without a label."""
    if not (folder / _POOL).exists():
        return None
    folds = load_record(folder / _POOL_FOLDS, dict[str, np.ndarray])["folds"]
    return Pool(read_csv(folder / _POOL, only), folds)

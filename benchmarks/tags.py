"""GoEmotions from its files as published, through `newsdesk init` and `dvc repro`."""

from pathlib import Path

from benchmarks.corpora import shared
from benchmarks.measure import command, table
from benchmarks.projects import scratch
from newsdesk import files

VARIANTS = ("bow", "ngrams", "encoder", "cascade")
HEADER = ("Variant", "Test macro-F1", "Test micro-F1", "Valid macro-F1", "Valid micro-F1")


def run() -> str:
    root = emotions_project("tags", *(f"--variant={name}" for name in VARIANTS))
    rows = [[f"`{name}`", *scores(root, name)] for name in VARIANTS]
    command("dvc", "repro", "audit", cwd=root)
    disputed = files.read_json(root / "metrics/audit.json")["suspect_labels"]
    return f"{table(HEADER, rows)}\n\nThe audit disputes {disputed:,} of the training rows."


def emotions_project(name: str, *options: str) -> Path:
    folder, root = shared("datasets/goemotions"), scratch() / name
    named = {"data": "train.tsv", "valid": "dev.tsv", "test": "test.tsv", "classes": "labels.txt"}
    given = [f"--{option}={folder / file}" for option, file in named.items()]
    command("newsdesk", "init", root, *given, "--text=1", "--label=2", *options)
    return root


def scores(root: Path, variant: str) -> list[str]:
    command("dvc", "repro", f"evaluate@{variant}", cwd=root)
    found = files.read_json(root / f"metrics/{variant}.json")
    keys = ("macro_f1", "micro_f1")
    return [f"{found[part][key]:.3f}" for part in ("test", "valid") for key in keys]

"""What Git does not hold of the held-out rows: their text, and the numbers to predict."""

from functools import cache
from pathlib import Path

import numpy as np

from newsdesk.cells import concatenate
from newsdesk.corpus.identity import spelled_key
from newsdesk.corpus.parts import TARGET_FILES, load_part, load_targets, read_targets
from newsdesk.errors import NewsdeskError
from newsdesk.review.comparison.answers import Answers, Predictions
from newsdesk.review.lock import Lock
from newsdesk.review.snapshots import Snapshot
from newsdesk.settings.corpus import Corpus
from newsdesk.settings.paths import SPLIT


def read_texts(root: Path, part: str, corpus: Corpus) -> dict[str, str]:
    """By row key, where the workspace has the split. Rows with no text show their columns."""
    try:
        targets = load_targets(root / SPLIT)
        parts = targets.learnt if part in targets.learnt else (part,)
        table = concatenate(load_part(root / SPLIT, each, corpus.inputs) for each in parts)
    except (FileNotFoundError, NewsdeskError):
        return {}
    if corpus.text:
        texts = corpus.texts(table)
    else:
        cells = [[f"{name}={cell}" for cell in table[name]] for name in corpus.inputs]
        texts = list(map(", ".join, zip(*cells, strict=True)))
    keys = targets.as_used().parts[part].keys.tolist()
    return dict(zip(map(spelled_key, keys), texts, strict=False))


def revealed(snapshot: Snapshot, root: Path) -> dict[str, Predictions]:
    """A snapshot's predictions with their private targets, as far as DVC's cache has those."""

    @cache
    def targets(md5: str) -> dict[str, np.ndarray]:
        if not (path := cached_file(root, md5)).exists():
            return {}
        return {
            spelled_key(key): values
            for part in read_targets(path).parts.values()
            for key, values in zip(part.keys.tolist(), part.targets, strict=True)
        }

    def reveal(name: str, answers: Answers) -> Answers:
        md5 = answers.private and targets_hash(snapshot.lock, name)
        return answers.revealed(targets(md5)) if md5 else answers

    return {
        name: {part: reveal(name, answers) for part, answers in parts.items()}
        for name, parts in snapshot.predictions.items()
    }


def targets_hash(lock: Lock, variant: str) -> str | None:
    """Of the targets that a variant's results rest on."""
    deps = (
        each
        for stage in lock.upstream(f"evaluate@{variant}")
        for each in lock.stage(stage).deps.items()
    )
    return next((entry.md5 for path, entry in deps if path.name in TARGET_FILES), None)


def cached_file(root: Path, md5: str) -> Path:
    from dvc.repo import Repo

    with Repo(str(root)) as repo:
        return Path(repo.cache.local.oid_to_path(md5))

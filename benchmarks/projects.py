"""Real projects in a scratch folder, which goes when the run ends."""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path

from benchmarks.corpora import sample_vectors, shared
from benchmarks.measure import command

NO_ENCODER = "--variant=ngrams", "--variant=bow"


@cache
def scratch() -> Path:
    folder = tempfile.TemporaryDirectory(prefix="newsdesk-bench-")
    atexit.register(folder.cleanup)
    return Path(folder.name).resolve()


def init_news(name: str, vectors: Path) -> Path:
    root = scratch() / name
    command("newsdesk", "init", root, "--preset", "news", "--set", f"vectors.source={vectors}")
    command("dvc", "repro", "split", cwd=root, NEWSDESK_CACHE=str(shared("downloads")))
    return root


@cache
def news_project() -> Path:
    """On the 44k sample, reproduced and committed."""
    root = init_news("news", sample_vectors())
    command("dvc", "repro", cwd=root)
    commit(root)
    return root


def commit(root: Path) -> None:
    who = "-c", "user.name=bench", "-c", "user.email=bench@localhost"
    command("git", "add", "--all", cwd=root)
    command("git", *who, "commit", "-m", "Run", cwd=root)


def news_copy(name: str) -> Path:
    return Path(shutil.copytree(news_project(), scratch() / name))

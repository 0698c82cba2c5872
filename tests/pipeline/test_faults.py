"""Kills, a full disk and a read-only folder. NEWSDESK_KILLS sets how many kills there are."""

import hashlib
import os
import random
import shutil
import signal
import subprocess
import time
import warnings

import pytest

from tests.conftest import HEADLINES
from tests.projects import ROOT, Project, environment
from tests.vectors import write_vectors_for

KILLS = int(os.environ.get("NEWSDESK_KILLS", "3"))


def contents(root):
    """A hash of every result. Timings are the one thing that may differ."""
    paths = (path for folder in ("data", "metrics", "plots") for path in (root / folder).rglob("*"))
    return {
        str(path.relative_to(root)): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in paths
        if path.is_file() and not path.name.startswith("benchmark.")
    }


def start(project, *arguments):
    return subprocess.Popen(
        ["dvc", "repro", *arguments],
        cwd=project.root,
        env=environment(PYTHONUNBUFFERED="1"),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )


@pytest.fixture(scope="module")
def untouched(tmp_path_factory, headlines):
    """A project that has not run, with one stage of each kind; and what its run gives."""
    base = tmp_path_factory.mktemp("faults")
    vectors = write_vectors_for(headlines[0], base / "vectors.bin", 300)
    models = "{mlp: {features: hybrid, hidden: [16], init: uniform, epochs: 30, select: best}}"
    features = "{hybrid: {needs: vectors, ngrams: {}, vectors: {length: 0.3}}}"
    benchmark = "{models: [mlp], features: hybrid, engines: [fused], batch_sizes: [1]}"
    settings = {
        "vectors.source": vectors,
        "models": models,
        "features": features,
        "benchmark": benchmark,
    }
    project = Project.init(
        base / "project",
        "--data",
        HEADLINES,
        "--label=CATEGORY",
        *(f"--set={key}={value}" for key, value in settings.items()),
    )
    finished = project.copy(base / "finished")
    return project, len(finished.dvc("repro")), contents(finished.root)


@pytest.mark.parametrize("seed", range(KILLS))
def test_a_run_killed_at_a_random_moment_recovers_to_the_same_bytes(untouched, tmp_path, seed):
    original, stages, expected = untouched
    project, draw = original.copy(tmp_path / "project"), random.Random(seed)
    with start(project) as process:
        for _ in range(1 + 5 * seed % stages):  # every stage in turn
            next(line for line in process.stdout if line.startswith("Running stage"))
        time.sleep(draw.uniform(0, 0.45))
        os.killpg(process.pid, signal.SIGINT if seed % 3 == 2 else signal.SIGKILL)
        output = process.stdout.read()
    assert f"{ROOT}/newsdesk/" not in output, output  # a traceback
    again = project.run("dvc", "repro", check=False)
    if again.returncode:  # the kill tore a file of DVC's own, which docs/pipeline.md says to delete
        assert "Running stage" not in again.stdout, again.stderr
        torn = ".dvc/tmp/rwlock" if "RWLock" in again.stderr else "dvc.lock"
        warnings.warn(f"DVC tore its own {torn}", stacklevel=1)
        (project.root / torn).unlink()
        project.dvc("repro")
    assert contents(project.root) == expected


def test_training_goes_on_from_its_last_checkpoint(tickets, tmp_path):
    project = tickets.copy(tmp_path / "project")
    project.set("models.bow.epochs", 1500)
    with start(project, "train@bow") as process:
        while process.poll() is None and not list(
            project.root.glob("data/.resume/bow/*/epoch-00[1-9]*")
        ):
            time.sleep(0.002)
        os.killpg(process.pid, signal.SIGKILL)
    assert "Resuming bow after epoch" in project.run("dvc", "repro", "train@bow").stderr
    resumed = contents(project.root)
    assert not any(".resume" in name for name in resumed)
    assert "Resuming" not in project.run("dvc", "repro", "-sf", "train@bow").stderr
    assert contents(project.root) == resumed


@pytest.mark.parametrize("stage", ["split", "featurize tfidf", "train ngrams", "evaluate ngrams"])
def test_a_full_disk_is_a_plain_error_and_leaves_no_half_file(tickets, tmp_path, stage):
    project = tickets.copy(tmp_path / "project")
    before = contents(project.root)
    # A limit on file size fails a write half way, as a full disk does.
    failed = project.run("sh", "-c", f"ulimit -f 8; python -B -m stages.{stage}", check=False)
    assert failed.returncode
    assert failed.stderr.startswith("error: File too large: ")
    assert contents(project.root) == before


def test_a_folder_that_cannot_be_written_is_a_plain_error(tickets, tmp_path):
    project = tickets.copy(tmp_path / "project")
    shutil.rmtree(project.root / "metrics")
    (project.root / "metrics").touch()  # stops root too, which permissions do not
    failed = project.run("python", "-m", "stages.evaluate", "bow", check=False)
    assert failed.stderr.startswith("error: File exists: metrics")

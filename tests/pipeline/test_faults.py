"""Kills, a full disk and a read-only folder. NEWSDESK_KILLS sets how many kills there are."""

import hashlib
import os
import random
import re
import shutil
import signal
import time

import psutil
import pytest

from tests.conftest import HEADLINES
from tests.projects import ROOT, Project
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


def hold_in_a_stage(process):
    """Stop DVC while it waits for a stage, which runs on. DVC then writes no file of its own."""
    dvc = psutil.Process(process.pid)
    while True:
        assert process.poll() is None, "the run ended before it could be killed"
        dvc.suspend()
        while dvc.status() not in (psutil.STATUS_STOPPED, psutil.STATUS_ZOMBIE):
            time.sleep(0.001)
        if stages := dvc.children():
            return stages[0]
        dvc.resume()
        time.sleep(0.005)


@pytest.mark.parametrize("seed", range(KILLS))
def test_a_plain_rerun_after_a_kill_in_any_stage_gives_the_same_bytes(untouched, tmp_path, seed):
    original, stages, expected = untouched
    project, draw = original.copy(tmp_path / "project"), random.Random(seed)
    with project.start("dvc", "repro") as process:
        for _ in range(1 + 5 * seed % stages):  # every stage in turn
            next(line for line in process.stdout if line.startswith("Running stage"))
        stage = hold_in_a_stage(process)
        time.sleep(draw.uniform(0, 0.45))
        if seed % 3 == 2:  # Ctrl-C, which lets the stage clean up
            os.killpg(process.pid, signal.SIGINT)
            while stage.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.005)
        os.killpg(process.pid, signal.SIGKILL)
        output = process.stdout.read()
    assert f"{ROOT}/newsdesk/" not in output, output  # a traceback
    assert project.dvc("repro")
    assert contents(project.root) == expected


@pytest.mark.parametrize(
    ("name", "torn", "message"),
    [
        (".dvc/tmp/rwlock", "", "Unable to read RWLock-file"),
        ("dvc.lock", "schema: '2.0'\nstages:\n  conf", "'./dvc.lock' validation failed"),
    ],
    ids=["rwlock", "dvc.lock"],
)
def test_the_documented_remedy_mends_a_file_that_dvc_tore(tickets, tmp_path, name, torn, message):
    project = tickets.copy(tmp_path / "project")
    before = contents(project.root)
    (project.root / name).write_text(torn)
    refused = project.run("dvc", "repro", check=False)
    assert (refused.returncode != 0, message in refused.stderr) == (True, True), refused.stderr

    [remedy] = re.findall(f"`(rm {name})`", (ROOT / "docs/pipeline.md").read_text())
    project.run(*remedy.split())
    assert not [stage for stage in project.dvc("repro") if stage.startswith("train@")]
    assert contents(project.root) == before


def test_training_goes_on_from_its_last_checkpoint(tickets, tmp_path):
    project = tickets.copy(tmp_path / "project")
    project.set("models.bow.epochs", 1500)
    with project.start("dvc", "repro", "train@bow") as process:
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

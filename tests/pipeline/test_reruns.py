"""A change re-runs the stages that it affects, and no others."""

import shutil

import pytest
import yaml

from tests.conftest import HEADLINES
from tests.projects import ROOT, Project
from tests.server import Reply, Server

SETTINGS_OF_OTHERS = [f"newsdesk/settings/{name}.py" for name in ("review", "sweep", "params")]


def stages(*kinds, of=("ngrams", "bow")):
    return {f"{kind}@{name}" for kind in kinds for name in of}


@pytest.fixture
def project(tickets, tmp_path):
    return tickets.copy(tmp_path / "project")


def test_a_setting_reaches_only_the_stages_that_use_it(project):
    project.set("train.lr", 0.3)  # which bow overrides
    assert project.dvc("repro") == {"configure", "report"} | stages(
        "train", "evaluate", of=["ngrams"]
    )
    project.set("features.counts.ngrams.words", 2)
    assert project.dvc("repro") == {"configure", "featurize@counts", "report"} | stages(
        "train", "evaluate", of=["bow"]
    )


def test_new_data_is_retrained_but_the_same_rows_in_another_form_are_not(project):
    table = project.root / "data/headlines.csv"
    table.write_bytes(table.read_bytes().replace(b"\n", b"\r\n"))
    assert project.dvc("repro") == {"download_corpus", "split"}
    with table.open("ab") as file:
        file.write(b"Robot chess league opens,t\r\n")
    assert "data/headlines.csv changed" in project.run("newsdesk", "export", "bow", "model").stderr
    assert "model" not in project.run("git", "status", "--porcelain").stdout
    assert project.dvc("repro") >= {"split", "audit"} | stages("train", "evaluate")


def test_another_library_stops_until_the_pin_moves_and_then_reruns_what_it_changed(
    project, tmp_path
):
    for name in ("newsdesk", "stages", ".github"):
        shutil.copytree(ROOT / name, tmp_path / "library" / name)
    shutil.copy(ROOT / "dvc.yaml", tmp_path / "library")
    for name in ("newsdesk/evaluation/results.py", "stages/report.py", *SETTINGS_OF_OTHERS):
        with (tmp_path / "library" / name).open("a") as file:
            file.write("# changed\n")
    other = {"PYTHONPATH": str(tmp_path / "library")}

    stopped = project.run("dvc", "repro", "-sf", "train@bow", check=False, **other)
    assert stopped.returncode
    assert "run: newsdesk pin" in stopped.stderr
    project.run("newsdesk", "pin", **other)
    assert project.dvc("repro", **other) == {"configure", "report"} | stages("evaluate")


def test_a_fresh_run_gives_the_same_bytes(project):
    project.dvc("repro", "--force")
    changed = project.run("git", "diff", "--name-only").stdout.split()
    assert set(changed) <= {"dvc.lock", "plots/benchmark.csv", "plots/benchmark.png"}
    locks = [
        yaml.safe_load(text)["stages"]
        for text in (
            (project.root / "dvc.lock").read_text(),
            project.run("git", "show", "HEAD:dvc.lock").stdout,
        )
    ]
    assert {name for name in locks[0] if locks[0][name] != locks[1][name]} <= {"benchmark"}


def test_a_removed_variant_takes_its_results_along(project):
    project.set("models", {"ngrams": {"features": "tfidf"}})
    assert project.dvc("repro") == {"configure", "report"}
    assert not any((project.root / name).exists() for name in ("metrics/bow.json", "plots/bow"))


def test_mistakes_stop_the_run_before_any_download_and_ngrams_needs_no_vectors(tmp_path):
    with Server() as server:
        urls = {
            "corpus": server.serve("/rows.csv", HEADLINES.read_bytes()),
            "vectors": server.serve("/words.bin", Reply(status=404)),
        }
        for name, url in urls.items():
            (tmp_path / f"{name}.yaml").write_text(f"url: {url}")
        project = Project.init(
            tmp_path / "project",
            "--preset",
            "sample",
            "--set=corpus.source=corpus.yaml",
            "--set=vectors.source=vectors.yaml",
        )
        project.set("train.lrr", 1)
        assert "Did you mean train.lr?" in project.run("dvc", "repro", check=False).stderr
        assert not server.requests

        project.run("git", "checkout", "params.yaml")
        assert project.dvc("repro", "evaluate@ngrams") == {
            "configure",
            "download_corpus",
            "split",
            "featurize@tfidf",
        } | stages("train", "evaluate", of=["ngrams"])
        assert len(server.requests) == 1
        failed = project.run("dvc", "repro", "train@linear", check=False)
        assert urls["vectors"] in failed.stderr
        assert not (project.root / "data/vectors").exists()

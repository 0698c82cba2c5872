"""No command of Git's or DVC's loses a row that was typed into the table."""

import pytest

from tests.conftest import HEADLINES
from tests.project.typed_rows import STAGE, TABLE, clone_of, has, recorded, type_row
from tests.projects import Project
from tests.tables.forms import CASES


@pytest.fixture
def project(tickets, tmp_path):
    return tickets.copy(tmp_path / "project")


def test_typed_rows_survive_applying_an_experiment_and_a_forced_checkout(project):
    project.dvc("exp", "run", "--name=early", "-S", "split.seed=1", STAGE)
    type_row(project, "Recorded but never committed")
    project.dvc("repro", STAGE)
    type_row(project, "Only typed")
    project.dvc("exp", "apply", "early")
    project.dvc("checkout", "--force")
    project.dvc("repro", STAGE)
    for text in ("Recorded but never committed", "Only typed"):
        assert has(project, text)
        assert recorded(project, text)

    project.run("git", "reset", "--hard")
    project.dvc("repro", STAGE)
    assert has(project, "Only typed")


def test_the_table_follows_a_commit_once_its_rows_are_in_one(project):
    type_row(project, "Committed")
    project.dvc("repro", STAGE)
    project.commit()
    project.run("git", "switch", "--quiet", "--detach", "HEAD^")
    project.dvc("repro", STAGE)
    assert (project.root / TABLE).read_bytes() == HEADLINES.read_bytes()
    assert project.run("git", "status", "--porcelain").stdout == ""

    project.run("git", "switch", "--quiet", "main")
    project.dvc("repro", STAGE)
    assert has(project, "Committed")

    (project.root / TABLE).write_bytes(HEADLINES.read_bytes())  # deleting a row is an edit too
    project.dvc("repro", STAGE)
    assert not recorded(project, "Committed")

    (project.root / TABLE).unlink()
    project.dvc("repro", "-sf", "configure")
    assert (project.root / TABLE).read_bytes() == HEADLINES.read_bytes()


def test_a_clone_gets_the_table_and_a_pull_never_overwrites_its_rows(project, tmp_path):
    clone = clone_of(project, tmp_path / "clone")
    assert "Run dvc pull" in clone.run("dvc", "repro", STAGE, check=False).stderr
    clone.dvc("pull")
    assert clone.dvc("repro") == {"configure"}
    assert (clone.root / TABLE).read_bytes() == HEADLINES.read_bytes()
    assert clone.run("git", "status", "--porcelain").stdout == ""

    type_row(project, "Theirs")
    project.dvc("repro", STAGE)
    project.commit()
    project.dvc("push")
    type_row(clone, "Ours")
    clone.run("git", "pull", "--quiet")
    clone.dvc("pull", "--force")
    incoming = "data/incoming-headlines.csv"
    for _ in range(2):
        assert incoming in clone.run("dvc", "repro", STAGE, check=False).stderr
    assert has(clone, "Ours")
    assert has(clone, "Theirs", incoming)

    type_row(clone, "Theirs")
    (clone.root / incoming).unlink()
    clone.dvc("repro", STAGE)
    assert recorded(clone, "Ours")
    assert recorded(clone, "Theirs")


def test_ready_made_parts_reach_a_clone_before_any_run(tmp_path):
    arguments = ("--data", HEADLINES, "--test", HEADLINES, "--label=CATEGORY")
    clone = clone_of(Project.init(tmp_path / "project", *arguments), tmp_path / "clone")
    clone.dvc("pull", "--allow-missing")
    clone.dvc("repro", STAGE)
    for part in ("train", "test"):
        assert (clone.root / f"data/corpus/{part}.csv").read_bytes() == HEADLINES.read_bytes()


def test_a_folder_of_classes_reaches_a_clone(tmp_path):
    project = Project.init(tmp_path / "mail", "--data", CASES / "by_class")
    clone = clone_of(project, tmp_path / "clone")
    clone.dvc("pull", "--allow-missing")
    clone.dvc("repro", "split")
    restored, original = (
        each / "bugs/001.txt" for each in (clone.root / "data/corpus", CASES / "by_class")
    )
    assert restored.read_bytes() == original.read_bytes()


def test_an_experiment_in_a_copy_sees_the_rows_that_are_not_recorded(project):
    type_row(project, "Typed first")
    project.dvc("exp", "run", "--temp", "--name=aside", STAGE)
    project.dvc("exp", "apply", "aside")
    assert recorded(project, "Typed first")
    type_row(project, "Typed next")
    project.dvc("repro", STAGE)
    assert recorded(project, "Typed next")
    project.dvc("exp", "run", "--name=here", "-S", "split.seed=1", STAGE)
    assert "headlines" not in project.run("git", "rev-list", "--all", "--objects").stdout


def test_a_queued_experiment_gets_the_recorded_table(project):
    project.dvc("exp", "run", "--queue", "--name=later", "-S", "split.seed=1", "split")
    project.dvc("exp", "run", "--run-all")
    project.dvc("exp", "apply", "later")
    assert "data/split" in project.run("git", "diff", "HEAD", "--", "dvc.lock").stdout
    assert (project.root / TABLE).read_bytes() == HEADLINES.read_bytes()

"""Staleness, against locks that DVC itself wrote."""

import json
import shutil

import pytest

from newsdesk.review.assessment import review
from newsdesk.review.lock import content_hash, read_lock
from tests.projects import Project


@pytest.fixture
def project(tickets, tmp_path):
    return tickets.copy(tmp_path / "copy")


def stale(project):
    return " ".join(review(project.root).stale)


def edit(path, old, new):
    """As an editor saves, which leaves a hard link into DVC's cache alone."""
    text = path.read_text()
    assert old in text
    path.unlink()
    path.write_text(text.replace(old, new, 1))


def test_files_and_folders_hash_as_in_dvc(tickets):
    lock = read_lock((tickets.root / "dvc.lock").read_text(), "dvc.lock")
    entries = [each for stage in lock.stages.values() for each in (stage.deps | stage.outs).items()]
    assert any(entry.md5.endswith(".dir") for _, entry in entries)
    for path, entry in entries:
        assert content_hash(tickets.root / path, tickets.root) == entry.md5, path


def test_a_file_that_dvc_ignores_in_a_corpus_folder_leaves_results_fresh(project):
    (folder := project.root / "data/parts").mkdir()
    shutil.copy(project.root / "data/headlines.csv", folder / "train.csv")
    with (project.root / ".dvcignore").open("a") as file:
        file.write("*.bak\n")
    (folder / "old.bak").write_text("old")
    project.set("corpus.source", "data/parts")
    project.dvc("repro", "evaluate@bow", "evaluate@ngrams")
    (folder / ".DS_Store").write_text("icons")
    assert not stale(project)
    (folder / "notes.txt").write_text("DVC sees this one")
    assert "data/parts changed" in stale(project)


def test_a_reproduced_project_is_fresh_and_identical(tickets):
    found = json.loads(
        tickets.run("newsdesk", "review", "--format=json", "--fail-on-regression").stdout
    )
    assert not found["stale"]
    for name, variant in found["variants"].items():
        assert variant["verdict"] == "identical"
        for part in ("valid", "test"):
            scores = variant["parts"][part]["after"]
            expected = {key: tickets.metrics(name)[part][key] for key in scores}
            assert scores == pytest.approx(expected, abs=1e-5)


def test_a_clone_with_no_data_is_fresh_until_another_table_is_put_there(tickets, tmp_path):
    tickets.run("git", "clone", "--quiet", ".", tmp_path / "clone")
    clone = Project(tmp_path / "clone")
    assert not stale(clone)
    (clone.root / "data/headlines.csv").write_text("TITLE,CATEGORY\n")
    assert "data/headlines.csv changed" in stale(clone)


def test_data_that_was_not_pulled_is_stale_once_its_dvc_file_moves(project):
    project.dvc("add", "data/headlines.csv")
    (project.root / "data/headlines.csv").unlink()
    assert not stale(project)
    edit(project.root / "data/headlines.csv.dvc", "md5: ", "md5: f")
    assert "data/headlines.csv changed" in stale(project)


def test_a_changed_parameter_is_named_and_fails_the_gate(project):
    project.set("models.bow.epochs", 3)
    assert stale(project) == "models.bow.epochs changed after the last run (for bow)."
    assert project.run("newsdesk", "review").stdout.startswith("STALE")
    done = project.run("newsdesk", "review", "--fail-on-regression", check=False)
    assert (done.returncode, "stale" in done.stderr) == (1, True)

    project.commit()
    assert "older than its values of models.bow.epochs" in review(project.root).notes[0]


def test_a_change_that_reaches_no_variant_leaves_results_fresh(project):
    project.set("audit.folds", 3)
    edit(project.root / "stages/audit.py", "\n", "\n\n")
    shutil.rmtree(project.root / "data/features")
    assert not stale(project)


@pytest.mark.parametrize(
    ("name", "old", "new", "reason"),
    [
        ("data/headlines.csv", "the", "teh", "data/headlines.csv changed"),
        ("data/split/valid.csv", "e", "a", "data/split/valid.csv changed"),
        ("stages/train.py", "\n", "\n\n", "The code or a parameter changed"),
        ("metrics/bow.json", "0.", "1.", "metrics/bow.json is not what the pipeline wrote"),
        ("plots/bow/predictions.csv", ",0.", ",1.", "predictions.csv is not what"),
    ],
)
def test_an_edited_file_is_noticed(project, name, old, new, reason):
    edit(project.root / name, old, new)
    assert reason in stale(project)


def test_deleted_predictions_are_stale_rather_than_a_removed_variant(project):
    (project.root / "plots/bow/predictions.csv").unlink()
    assert stale(project) == "There are no results (for bow)."
    assert [each.name for each in review(project.root).variants] == ["ngrams"]


def test_a_model_that_was_trained_but_not_evaluated_is_stale(project):
    project.set("models.bow.epochs", 1)
    project.dvc("repro", "train@bow")
    assert stale(project) == "data/models/bow/model.json changed after the last run (for bow)."

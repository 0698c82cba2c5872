"""Merging branches, and getting back from a killed experiment."""

import json
import os
import re
import signal

import pytest

from tests.project.typed_rows import STAGE, clone_of, has, type_row


@pytest.fixture
def project(tickets, tmp_path):
    return tickets.copy(tmp_path / "project")


def test_branches_that_ran_merge_in_a_clone_and_are_stale_until_reproduced(project, tmp_path):
    clone = clone_of(project, tmp_path / "clone")
    clone.dvc("pull")
    clone.set("train.seed", 0)  # so that both branches start from the layout that `set` writes
    clone.commit()
    clone.run("git", "switch", "--quiet", "--create", "other")
    clone.set("models.bow.lr", 0.05)
    clone.dvc("repro", "evaluate@bow")
    clone.commit()
    clone.run("git", "switch", "--quiet", "main")
    clone.set("features.counts.ngrams.words", 2)
    clone.dvc("repro", "evaluate@bow")
    clone.commit()

    clone.run("git", "merge", "--no-edit", "other")
    assert clone.run("git", "status", "--porcelain").stdout == ""
    [reason] = json.loads(clone.run("newsdesk", "review", "--format=json").stdout)["stale_reasons"]
    assert reason.startswith("models.bow.lr changed")
    assert "train@bow" in clone.dvc("repro")
    assert not json.loads(clone.run("newsdesk", "review", "--format=json").stdout)["stale"]


def test_a_merge_keeps_the_rows_of_either_side_or_says_that_both_have_some(project):
    def branch(name, row=None):
        project.run("git", "switch", "--quiet", "--create", name, "main")
        project.dvc("repro", STAGE)
        type_row(project, row) if row else project.set("audit.folds", 3)
        project.dvc("repro", STAGE)
        project.commit()

    branch("first", "First")
    branch("second", "Second")
    branch("setting")
    project.run("git", "merge", "--no-edit", "first")
    project.dvc("repro", STAGE)
    assert has(project, "First")

    project.commit()
    refused = project.run("git", "merge", "--no-edit", "second", check=False)
    assert refused.returncode
    project.run(*re.search(r"dvc get .*", refused.stderr)[0].split())
    assert has(project, "Second", "data/theirs/all/headlines.csv")


def test_a_killed_experiment_is_noticed_and_the_way_back_keeps_a_commit(project):
    with project.start("dvc", "exp", "run", "-S", "split.seed=1") as process:
        before = []
        while not before or not before[-1].startswith("Running stage 'split'"):
            before.append(next(process.stdout))
        os.killpg(process.pid, signal.SIGKILL)
    assert "warning" not in "".join(before)
    project.commit()
    commit = project.run("git", "rev-parse", "HEAD").stdout
    assert "off the branch main" in project.run("newsdesk", "scores").stderr

    said = project.run("dvc", "exp", "run", "-S", "split.seed=2", STAGE).stderr
    project.run(*re.search(r"go back with: (.*)", said)[1].split())
    assert project.run("git", "rev-parse", "main").stdout == commit
    project.run("git", "switch", "--quiet", "--detach")
    assert "off the branch" not in project.run("newsdesk", "scores").stderr

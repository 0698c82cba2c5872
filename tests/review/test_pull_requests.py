"""Whole workflows with real Git and DVC: experiments, a remote, and the steps of the CI job."""

import json
import shutil

import pytest
import yaml

from tests.projects import ROOT, Project, run

WORKFLOW = ".github/workflows/review.yml"
STEPS = yaml.safe_load((ROOT / WORKFLOW).read_text())["jobs"]["review"]["steps"]


def step(project, name, **options):
    """Run one of the job's scripts as GitHub does."""
    script = next(each["run"] for each in STEPS if each.get("name") == name)
    return project.run("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script, **options)


def test_cutting_linear_to_two_epochs_is_worse_and_fails_the_gate(news, tmp_path):
    project = news.copy(tmp_path / "news")
    project.dvc("exp", "run", "--name=short", "-S", "+models.linear.epochs=2", "evaluate@linear")
    done = project.run("newsdesk", "review", "--format=json", "--fail-on-regression", check=False)
    found = json.loads(done.stdout)
    verdicts = {name: each["verdict"] for name, each in found["variants"].items()}
    assert (done.returncode, found["stale"]) == (1, False)
    assert (verdicts.pop("linear"), set(verdicts.values())) == ("worse", {"identical"})

    project.run("git", "checkout", "HEAD", "--", ".")
    against_experiment = project.run("newsdesk", "review", "short", "--fail-on-regression").stdout
    assert "models.linear.epochs: 2 → 100" in against_experiment
    assert "linear: better" in against_experiment


def test_a_fresh_clone_pulls_predicts_and_reviews_a_pull_request(tickets, headlines, tmp_path):
    origin, clone = tickets.copy(tmp_path / "origin"), Project(tmp_path / "clone")
    origin.run("dvc", "remote", "add", "--default", "store", tmp_path / "store")
    origin.dvc("push")
    origin.commit()
    origin.run("git", "clone", "--quiet", ".", clone.root)
    step(clone, "Pull", CONFIG_LOCAL="[core]\nautostage = true")
    assert not (clone.root / ".dvc/config.local").exists()
    predict = ("newsdesk", "predict", "ngrams", "Central bank holds rates", "--format=jsonl")
    assert clone.run(*predict).stdout == origin.run(*predict).stdout

    clone.set("models.bow.lr", 1e-7)
    clone.commit()
    assert "train@ngrams" not in clone.dvc("repro", "evaluate@bow", "evaluate@ngrams")
    summary = tmp_path / "summary.md"
    options = {"EVENT": "pull_request", "GITHUB_STEP_SUMMARY": str(summary), "check": False}
    assert "worse than before: bow" in step(clone, "Review", **options).stderr
    review, _, metrics = summary.read_text().partition("## dvc metrics diff\n\n")
    assert "| `bow` | **worse** |" in review
    assert "metrics/bow.json" in metrics
    assert all(line.startswith("    ") for line in metrics.splitlines())

    assert not [text for text in headlines[0] if text[:30] in review]
    step(clone, "Review", SHOW_TEXT="true", **options)
    assert [text for text in headlines[0] if text[:30] in summary.read_text()]


def test_with_no_remote_nothing_is_pulled(tickets, tmp_path):
    assert "no DVC remote" in step(tickets.copy(tmp_path / "copy"), "Pull", CONFIG_LOCAL="").stdout


def test_init_writes_the_workflow(tickets):
    assert (tickets.root / WORKFLOW).read_bytes() == (ROOT / WORKFLOW).read_bytes()


def test_no_script_has_an_expression_that_a_branch_name_could_fill():
    assert not [each["name"] for each in STEPS if "${{" in each.get("run", "")]


def test_actionlint_accepts_the_workflow():
    if not shutil.which("actionlint"):
        pytest.skip("there is no actionlint on the PATH")
    run("actionlint", WORKFLOW, cwd=ROOT)

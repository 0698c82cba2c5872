"""Projects that the release of format 1 made, taken from Git's history."""

import json
import shutil

import pytest

import newsdesk
from newsdesk.cells import Table
from newsdesk.tables.clean import write_csv
from tests.conftest import HEADLINES
from tests.project.typed_rows import STAGE, clone_of, has, recorded, type_row
from tests.projects import ROOT, Project, run

RELEASE = "41a1dd9"
ROW = ["text=Bank shares fall", "words=3", "case=title"]


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """The environment in which commands run that release."""
    folder = tmp_path_factory.mktemp("release")
    archive = folder / "release.tar"
    if run("git", "archive", "--output", archive, RELEASE, cwd=ROOT, check=False).returncode:
        pytest.skip(f"this checkout lacks the commit {RELEASE}")
    shutil.unpack_archive(archive, folder)
    return {"PYTHONPATH": str(folder)}


def review(project):
    done = project.run("newsdesk", "review", "--format=json", "--fail-on-regression")
    return json.loads(done.stdout)["variants"]["ngrams"]


@pytest.mark.parametrize("label", ["desk", "letters"])
def test_a_format_1_project_keeps_its_models_rows_and_edits(release, table, tmp_path, label):
    columns = {name: table[name] for name in ("text", "words", "case", "long", label)}
    write_csv(Table(columns), tmp_path / "rows.csv")
    options = ["--text=text", "--numeric=words", "--categorical=case", f"--label={label}"]
    options += ["--set=train.rare_lift=0.1", "--set=models={ngrams: {features: tfidf}}"]
    options += ["--task=regression"] if label == "letters" else []
    run("newsdesk", "init", "project", "--data=rows.csv", *options, cwd=tmp_path, **release)
    project = Project(tmp_path / "project")
    with (project.root / "dvc.yaml").open("a") as file:
        file.write("\n  mine:\n    cmd: echo mine\n")
    project.dvc("repro", "evaluate@ngrams", **release)
    project.commit()
    predict = ("newsdesk", "predict", "ngrams", *ROW, "--format=jsonl")
    answer, scores = project.run(*predict, **release).stdout, project.metrics("ngrams")["test"]
    parts = {path.name: path.read_bytes() for path in project.root.glob("data/split/*.csv")}

    said = project.run("newsdesk", "pin").stdout
    assert "Set corpus.id to text, words, case, long" in said
    assert "Updated dvc.yaml, and kept your edits" in said
    assert "echo mine" in (project.root / "dvc.yaml").read_text()
    assert "# a column whose rows stay on one side" in (project.root / "params.yaml").read_text()
    assert "  precision: null  # such as" in (project.root / "params.yaml").read_text()
    assert ("Removed train.rare_lift" in said) == (label == "letters")
    header = (project.root / "plots/ngrams/predictions.csv").read_text().partition("\n")[0]
    assert ("actual" in header) == (label == "desk")
    assert project.run("newsdesk", "pin").stdout.startswith("Pinned")

    assert project.run(*predict).stdout == answer
    project.run("newsdesk", "export", "ngrams", tmp_path / "model")
    exported = newsdesk.load(tmp_path / "model").about["scores"]["test"]
    assert {key: exported[key] for key in scores} == pytest.approx(scores, abs=1e-4)

    project.dvc("repro", "evaluate@ngrams")
    assert {path.name: path.read_bytes() for path in project.root.glob("data/split/*.csv")} == parts
    for name, part in review(project)["parts"].items():
        assert part["rows"]["shared"] == part["rows"]["before"] > 0, name


def test_a_format_1_project_of_tags_keeps_its_rows_and_is_judged(release, table, tmp_path):
    columns = {name: table[name] for name in ("text", "health", "long")}
    write_csv(Table(columns), tmp_path / "rows.csv")
    options = "--label=health", "--label=long", "--set=models={ngrams: {features: tfidf}}"
    run("newsdesk", "init", "project", "--data=rows.csv", *options, cwd=tmp_path, **release)
    project = Project(tmp_path / "project")
    project.dvc("repro", "evaluate@ngrams", **release)
    project.commit()
    scores = project.metrics("ngrams")["test"]
    parts = {path.name: path.read_bytes() for path in project.root.glob("data/split/*.csv")}

    assert "with one line for each row" in project.run("newsdesk", "pin").stdout
    assert "actual_tags" in (project.root / "plots/ngrams/predictions.csv").read_text()
    project.run("newsdesk", "export", "ngrams", tmp_path / "model")
    exported = newsdesk.load(tmp_path / "model").about["scores"]["test"]
    assert {key: exported[key] for key in scores} == pytest.approx(scores, abs=1e-4)

    project.dvc("repro", "evaluate@ngrams")
    assert {path.name: path.read_bytes() for path in project.root.glob("data/split/*.csv")} == parts
    test = review(project)["parts"]["test"]
    assert test["paired"]
    assert (test["rows"]["shared"], test["rows"]["relabelled"]) == (test["rows"]["before"], 0)
    assert test["before"]["macro_f1"] == pytest.approx(scores["macro_f1"], abs=1e-4)


@pytest.mark.parametrize("has_run", [True, False])
def test_a_format_1_project_gets_a_table_that_dvc_leaves_alone(release, tmp_path, has_run):
    run("newsdesk", "init", "old", "--data", HEADLINES, "--label=CATEGORY", cwd=tmp_path, **release)
    project = Project(tmp_path / "old")
    if has_run:
        project.dvc("repro", STAGE, **release)
        type_row(project, "Typed before the upgrade")
    assert "Removed data/headlines.csv.dvc" in project.run("newsdesk", "pin").stdout
    project.dvc("checkout", "--force", "--allow-missing")
    assert has(project, "Typed before the upgrade") == has_run
    assert not (project.root / "stages/plots/curves.json").exists()
    merging = project.run("git", "check-attr", "merge", "dvc.lock", "plots/a/b.png").stdout.split()
    assert merging[2::3] == ["newsdesk-lock", "newsdesk-result"]

    if has_run:
        project.dvc("repro", STAGE)
    clone = clone_of(project, tmp_path / "clone")
    clone.dvc("pull", "--allow-missing")
    clone.dvc("repro", "configure")
    assert recorded(clone, "Typed before the upgrade") == has_run
    assert has(clone, "Typed before the upgrade") == has_run

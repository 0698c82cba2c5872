"""The `decision` section, from params.yaml to predict, export and review."""

import csv
import json
import shutil

import numpy as np
import pytest

import newsdesk


@pytest.fixture(scope="module")
def routed(tickets, tmp_path_factory):
    """The project after an experiment that asks for a precision, and the stages that ran."""
    project = tickets.copy(tmp_path_factory.mktemp("decision") / "project")
    return project, project.dvc("exp", "run", "-S", "decision.precision=0.97")


def abstention(project):
    return newsdesk.load(project.root / "data/models/ngrams").decision.abstention


def test_a_promise_needs_no_training_and_every_way_to_predict_keeps_it(routed, tmp_path):
    project, ran = routed
    assert {stage.partition("@")[0] for stage in ran} == {"configure", "evaluate", "report"}
    with (project.root / "data/split/test.csv").open() as file:
        texts, truth = zip(
            *((r["TITLE"], r["CATEGORY"]) for r in csv.DictReader(file)), strict=True
        )
    printed = project.run(
        "newsdesk", "predict", "ngrams", "--format=jsonl", stdin="\n".join(texts)
    ).stdout
    labels = [json.loads(line)["label"] for line in printed.splitlines()]
    right = [label == true for label, true in zip(labels, truth, strict=True) if label]
    expected = {"coverage": len(right) / len(texts), "precision": np.mean(right)}
    assert 0.3 < expected["coverage"] < 1
    assert project.metrics("ngrams")["valid"]["precision_low"] > 0.97

    project.run("newsdesk", "export", "ngrams", tmp_path / "exported")
    shutil.copytree(project.root / "data/models/ngrams", tmp_path / "copied")
    exported, copied = (newsdesk.load(tmp_path / name) for name in ("exported", "copied"))
    for model in exported, copied:
        assert model.route(texts)[1].tolist() == [label is None for label in labels]
    review = json.loads(project.run("newsdesk", "review", "--format=json").stdout)
    reviewed = review["variants"]["ngrams"]
    assert reviewed["parameters"] == {"decision.precision": {"before": None, "after": 0.97}}
    for scores in (
        project.metrics("ngrams")["test"],
        exported.about["scores"]["test"],
        reviewed["parts"]["test"]["after"],
    ):
        assert {key: scores[key] for key in expected} == pytest.approx(expected, abs=1e-5)


def test_training_alone_never_leaves_the_threshold_of_other_weights(routed, tmp_path):
    project = routed[0].copy(tmp_path / "project")
    first, params = abstention(project), (project.root / "params.yaml").read_text()
    project.set("train.lr", 0.05)
    assert "train@ngrams" in project.dvc("repro", "train@ngrams")
    assert abstention(project).precision == 0.97
    assert abstention(project).threshold != first.threshold

    (project.root / "params.yaml").write_text(params.replace("precision: 0.97", "precision: 0.9"))
    assert "train@ngrams" not in project.dvc("repro", "train@ngrams")  # it comes from the cache
    assert abstention(project) == first
    assert "STALE" in project.run("newsdesk", "review").stdout

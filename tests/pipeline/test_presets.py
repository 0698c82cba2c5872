import csv

import numpy as np
import pytest

from benchmarks.lessons import outcome
from tests.projects import Project


def reproduced(tmp_path, preset):
    project = Project.init(tmp_path / preset, "--preset", preset)
    project.dvc("repro")
    return project


def curve(project, variant, column):
    with (project.root / f"plots/{variant}/curves.csv").open() as file:
        return [float(row[column]) for row in csv.DictReader(file)]


def test_the_sample_shows_real_learning(sample):
    assert sample.metrics("ngrams")["test"]["accuracy"] > 0.85
    assert sample.metrics("mlp")["test"]["accuracy"] > 0.7
    losses = curve(sample, "linear", "valid_loss")
    assert min(losses) < 0.7 * losses[0]


def test_creo_leans_spanish_and_more_so_after_training(tmp_path):
    project = reproduced(tmp_path, "languages")
    leanings = [
        project.run("newsdesk", "explain", "bow", "--word", "creo", *when)
        .stdout.splitlines()[1]
        .split()
        for when in (["--checkpoint", 1], [])
    ]
    assert [language for language, _ in leanings] == ["Spanish", "Spanish"]
    assert 0 < float(leanings[0][1]) < float(leanings[1][1])


def test_xor_is_solved(tmp_path):
    project = reproduced(tmp_path, "xor")
    assert project.metrics("mlp")["train"]["accuracy"] == 1
    assert (
        project.run("newsdesk", "predict", "mlp", "a=1", "b=0")
        .stdout.splitlines()[1]
        .startswith("1 ")
    )


def test_random_rows_are_learnt_by_heart(tmp_path):
    project = reproduced(tmp_path, "random-regression")
    for variant in ("sgd", "adam"):
        losses = curve(project, variant, "train_loss")
        assert (len(losses), losses[0] / losses[-1] > 1000) == (500, True)


@pytest.mark.parametrize(
    ("preset", "chart", "metric", "least"),
    [
        ("diabetes", "predicted", "r2", 0.15),
        ("breast-cancer", "roc", "accuracy", 0.92),
        ("iris", "confusion", "accuracy", 0.85),
    ],
)
def test_a_table_of_numbers_is_learnt_charted_and_exported(tmp_path, preset, chart, metric, least):
    project = reproduced(tmp_path, preset)
    assert project.metrics("mlp")["test"][metric] > least
    assert (project.root / f"plots/mlp/charts/{chart}.png").exists()
    project.run("newsdesk", "export", "mlp", tmp_path / "model")
    answers = project.run(
        "newsdesk",
        "predict",
        tmp_path / "model",
        "--input",
        "data/split/test.csv",
        "--format",
        "csv",
    )
    assert (
        answers.stdout.count(",ok\n")
        == len((project.root / "data/split/test.csv").read_text().splitlines()) - 1
    )


@pytest.mark.parametrize(
    ("preset", "variant", "metric", "seeds", "noise"),
    [
        ("diabetes", "mlp", "rmse", 5, 2.5),
        ("breast-cancer", "mlp", "accuracy", 5, 0.02),
        ("iris", "mlp", "accuracy", 5, 0.05),
        ("languages", "bow", "accuracy", 1, 0.05),
        ("xor", "mlp", "accuracy", 4, 0.3),
        ("random-regression", "sgd", "r2", 1, 0.001),
        ("random-regression", "adam", "r2", 1, 0.001),
    ],
)
def test_a_lesson_agrees_with_a_plain_torch_loop_of_its_recipe(
    tmp_path, preset, variant, metric, seeds, noise
):
    outcomes = [outcome(preset, seed, tmp_path, variant) for seed in range(seeds)]
    assert abs(np.mean([each.ours[metric] - each.plain[metric] for each in outcomes])) <= noise

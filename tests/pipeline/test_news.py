"""The real headlines and the 44k sample of GoogleNews, under real DVC."""

import csv
import json
import shutil

import numpy as np
import pytest
from PIL import Image

import newsdesk
from newsdesk.corpus.identity import spelled_key
from newsdesk.corpus.parts import PARTS, load_part, load_targets

FOLLOW_TRAIN_LR = ("linear", "linear_bias", "mlp", "bow")


def rows_of(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_the_split_and_the_scores_are_the_reference_ones(news):
    ids = [load_part(news.root / "data/split", part)["ID"] for part in PARTS]
    assert [(len(each), each[0]) for each in ids] == [
        (10684, "231980"),
        (1336, "139428"),
        (1336, "115331"),
    ]
    assert [any(row in each for each in ids) for row in ("210723", "210713")] == [True, False]
    accuracy = {
        name: news.metrics(name)["test"]["accuracy"] for name in ("linear", "mlp", "ngrams")
    }
    assert accuracy["linear"] == pytest.approx(0.817, abs=0.01)
    assert accuracy["mlp"] >= 0.85
    assert accuracy["ngrams"] >= 0.925
    assert news.metrics("coverage")["recipe"]["texts_with_no_known_word"] == 10
    assert news.metrics("audit")["leakage"].items() >= {"same_text": 24, "same_group": 1135}.items()


def test_charts_and_their_data_are_there_with_readable_names(news):
    plots = news.root / "plots"
    assert [row["name"] for row in rows_of(plots / "mlp/breakdown.csv")] == [
        "business",
        "technology",
        "entertainment",
        "health",
    ]
    assert len(rows_of(plots / "mlp/curves.csv")) == 100
    timed = {
        (row["model"], row["engine"], row["batch_size"]) for row in rows_of(plots / "benchmark.csv")
    }
    assert len(timed) == 2 * 2 * 8
    for name in (
        "mlp/charts/curves",
        "mlp/charts/confusion",
        "comparison",
        "benchmark",
        "learning_curve",
    ):
        assert np.asarray(Image.open(plots / f"{name}.png")).std() > 10


def test_git_tracks_no_headline(news):
    titles = [
        title for part in PARTS for title in load_part(news.root / "data/split", part)["TITLE"][:50]
    ]
    found = news.run("git", "grep", "-lF", "-f", "-", stdin="\n".join(titles), check=False)
    assert (found.returncode, found.stdout) == (1, "")


def test_a_new_rate_retrains_only_what_follows_it_and_the_old_one_comes_from_the_cache(
    news, tmp_path
):
    project = news.copy(tmp_path / "news")
    assert project.dvc("repro") == set()
    ran = project.dvc("exp", "run", "-S", "train.lr=0.05")
    assert ran == {"configure", "report"} | {
        f"{stage}@{name}" for stage in ("train", "evaluate") for name in FOLLOW_TRAIN_LR
    }
    assert project.metrics("linear")["test"]["accuracy"] == pytest.approx(0.830, abs=0.01)
    changed = json.loads(project.run("dvc", "metrics", "diff", "--json").stdout)
    assert set(changed) == {f"metrics/{name}.json" for name in FOLLOW_TRAIN_LR}

    plots = json.loads(
        project.run("dvc", "plots", "diff", "--json", "--targets", "plots/linear/curves.csv").stdout
    )
    points = plots["data"]["plots/linear/curves.csv"][0]["content"]["data"]["values"]
    last = {point["rev"]: float(point["valid_loss"]) for point in points}
    assert last["workspace"] < last["HEAD"]

    assert project.dvc("exp", "run", "-S", "train.lr=0.01") == {"configure"}
    assert project.run("git", "diff", "--stat", "--", "metrics", "plots", "dvc.lock").stdout == ""


@pytest.mark.parametrize("name", ["linear", "ngrams", "hybrid"])
def test_an_export_gives_the_probabilities_that_evaluate_scored(news, tmp_path, name):
    news.run("newsdesk", "export", name, tmp_path / "model")
    model = newsdesk.load(shutil.move(tmp_path / "model", tmp_path / "elsewhere"))
    scored = {
        row["row"]: float(row["confidence"])
        for row in rows_of(news.root / f"plots/{name}/predictions.csv")
        if row["part"] == "test"
    }
    keys = load_targets(news.root / "data/split").parts["test"].keys.tolist()
    confidence = model.predict_proba(load_part(news.root / "data/split", "test")["TITLE"]).max(
        axis=1
    )
    assert confidence == pytest.approx([scored[spelled_key(key)] for key in keys], abs=1e-4)
    assert model.about["scores"]["test"] == pytest.approx(news.metrics(name)["test"], abs=1e-4)
    assert model.about["commit"] == news.run("git", "rev-parse", "HEAD").stdout.strip()
    assert (tmp_path / "elsewhere/model.safetensors").stat().st_size < 10e6

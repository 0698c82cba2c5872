import json
import shutil

import pytest

from newsdesk.cells import Table
from newsdesk.tables.clean import write_csv
from tests.conftest import HEADLINES
from tests.projects import Project, run
from tests.tables.forms import CASES


@pytest.mark.parametrize(
    ("arguments", "least", "text", "label"),
    [
        (
            "--data banking77_train.csv --test banking77_test.csv --text text --label category",
            0.895,
            "When will my new card arrive in the post?",
            "card_",
        ),
        (
            "--data sms_spam.tsv --text 2 --label 1",
            0.98,
            "WIN a free prize! Text CLAIM to 80082",
            "spam",
        ),
        ("--data english_spanish.csv --text text --label language", 0.99, "Creo que sí", "spanish"),
    ],
    ids=["banking77", "sms", "languages"],
)
def test_a_public_data_set_goes_from_init_to_predict(
    shared, tmp_path, arguments, least, text, label
):
    run("newsdesk", "init", tmp_path / "project", *arguments.split(), cwd=shared / "datasets")
    project = Project(tmp_path / "project")
    project.dvc("repro")
    assert project.metrics("ngrams")["test"]["accuracy"] >= least
    answer = project.run("newsdesk", "predict", "ngrams", text, "--format", "jsonl").stdout
    assert json.loads(answer)["label"].startswith(label)


def test_init_says_what_it_found_and_keeps_the_table_out_of_git_even_with_no_identity(
    tmp_path, monkeypatch
):
    monkeypatch.setattr("tests.projects.IDENTITY", {})
    nobody = {"HOME": str(tmp_path), "GIT_CONFIG_NOSYSTEM": "1", "XDG_CONFIG_HOME": str(tmp_path)}
    (folder := tmp_path / "here").mkdir()
    shutil.copy(HEADLINES, folder / "my [rows].csv")
    said = run(
        "newsdesk",
        "init",
        ".",
        "--data",
        "my [rows].csv",
        "--label",
        "category",
        cwd=folder,
        **nobody,
    ).stdout
    assert "Found 1,600 rows in my [rows].csv.\n  text: TITLE\n" in said
    assert "4 classes: b (400)" in said

    project = Project(folder)
    assert project.run("git", "status", "--porcelain").stdout == ""
    assert "rows" not in project.run("git", "ls-files").stdout
    assert "train@bow" in project.dvc("exp", "run", "-S", "train.seed=1", "train@bow", **nobody)


def test_names_with_spaces_quotes_and_commands_stay_text(table, tmp_path):
    odd = 'it\'s "a" $(touch hacked) `touch hacked`; &'
    write_csv(
        Table({odd: table["text"], "=label": [f"=${label}$ <b>" for label in table["desk"]]}),
        tmp_path / f"{odd}.csv",
    )
    project = Project.init(
        tmp_path / odd, "--data", f"{odd}.csv", "--text", odd, "--label", "=label"
    )
    project.set("models", {"ngrams": {"features": "tfidf"}, odd: {"features": "counts"}})
    assert f"evaluate@{odd}" in project.dvc("repro")
    assert "=$m$ <b>" in project.run("newsdesk", "predict", odd, "patients").stdout
    assert "\n'=$b$ <b>," in (project.root / "plots" / odd / "breakdown.csv").read_text()
    assert not list(tmp_path.rglob("hacked"))


@pytest.mark.parametrize(
    ("labels", "metric", "chart"),
    [(["health", "long"], "roc_auc", "roc"), (["letters", "spaces"], "r2", "predicted")],
)
def test_text_numbers_and_categories_together_predict_several_targets(
    table, tmp_path, labels, metric, chart
):
    write_csv(
        Table(table.columns | {"words": ["", "NA", *table["words"][2:]]}), tmp_path / "rows.csv"
    )
    columns = [
        "--text=text",
        "--numeric=words",
        "--categorical=case",
        *(f"--label={name}" for name in labels),
    ]
    project = Project.init(tmp_path / "project", "--data", "rows.csv", *columns)
    project.dvc("repro")
    assert project.metrics("ngrams")["test"][metric] > 0.4
    assert (project.root / f"plots/ngrams/charts/{chart}.png").exists()


def test_tags_in_one_cell_go_from_init_to_predict(tmp_path):
    project = Project.init(tmp_path / "tags", "--data", CASES / "labels_joined.csv")
    project.dvc("repro", "evaluate@ngrams")
    done = project.run("newsdesk", "predict", "ngrams", "refund my invoice", "--format", "jsonl")
    assert json.loads(done.stdout)["tags"][0] == "billing"
    curves = (project.root / "plots/ngrams/curves.csv").read_text().splitlines()
    last = dict(zip(curves[0].split(","), map(float, curves[-1].split(",")), strict=True))
    assert last["valid_micro_f1"] == project.metrics("ngrams")["valid"]["micro_f1"]
    assert (project.root / "plots/ngrams/charts/tags.png").exists()

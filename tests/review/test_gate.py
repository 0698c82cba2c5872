"""Ruined models, which `--fail-on-regression` must stop, under real Git and DVC."""

import json
import re

import numpy as np

from newsdesk.cells import Table
from newsdesk.tables.clean import read_csv, write_csv
from tests.projects import Project


def started(folder, columns, variant, *options):
    """A project with one variant, reproduced and committed."""
    write_csv(
        Table({name: list(map(str, cells)) for name, cells in columns.items()}), folder / "rows.csv"
    )
    project = Project.init(folder / "project", "--data=rows.csv", f"--variant={variant}", *options)
    project.dvc("repro", f"evaluate@{variant}")
    project.commit()
    return project


def edit(project, **columns):
    path = project.root / "data/rows.csv"
    write_csv(Table(read_csv(path).columns | columns), path)


def gate(project, variant, *options):
    project.dvc("repro", f"evaluate@{variant}")
    done = project.run(
        "newsdesk", "review", "--format=json", "--fail-on-regression", *options, check=False
    )
    return done, json.loads(done.stdout)["variants"][variant]


def assert_worse(project, variant):
    done, found = gate(project, variant)
    assert (done.returncode, found["verdict"]) == (1, "worse")
    for part in found["parts"].values():
        assert part["rows"]["shared"] == part["rows"]["before"] == part["rows"]["after"]
    return found


def test_fifty_customers_with_and_without_a_new_column(shared, tmp_path):
    columns = read_csv(shared / "datasets/banking77_test.csv").columns
    customers = np.random.default_rng(0).integers(50, size=len(columns["text"]))
    options = "--text=text", "--label=category", "--set=split.group=customer"
    project = started(tmp_path, columns | {"customer": customers}, "ngrams", *options)
    project.set("features.tfidf.ngrams.max_features", 20)
    assert assert_worse(project, "ngrams")["parts"]["valid"]["units"] in range(40, 50)
    edit(project, unused=["x"] * len(customers))
    assert_worse(project, "ngrams")


def test_a_numeric_table_without_the_input_that_matters(tmp_path):
    a, b, c = np.random.default_rng(0).standard_normal((3, 3000)).round(4)
    project = started(tmp_path, {"a": a, "b": b, "c": c, "label": a > 0}, "linear")
    project.set("corpus.numeric", ["b", "c"])
    assert_worse(project, "linear")


def test_a_rare_class_that_is_given_no_weight(headlines, tmp_path):
    health = [row for row, label in enumerate(headlines[1]) if label == "m"]
    rows = sorted(set(range(1600)) - set(health[12:]))
    texts, labels = ([column[row] for row in rows] for column in headlines)
    texts = [
        f"{text} clinic" if label == "m" else text
        for text, label in zip(texts, labels, strict=True)
    ]
    project = started(tmp_path, {"text": texts, "label": labels}, "ngrams")
    project.set("train.class_weights", {"m": 0.001})
    assert assert_worse(project, "ngrams")["collapsed"] == ["m"]


def test_sixty_rows_and_then_corrected_labels_and_a_new_split(tmp_path):
    labels = ["billing", "bugs", "shipping"] * 20
    texts = [f"about {label} number {row}" for row, label in enumerate(labels)]
    project = started(tmp_path, {"text": texts, "label": labels}, "ngrams")
    project.set("features.tfidf.ngrams.max_features", 1)
    assert assert_worse(project, "ngrams")["parts"]["valid"]["rows"]["shared"] == 54

    project.set("features.tfidf.ngrams.max_features", None)
    edit(project, label=["bugs"] * 9 + labels[9:])
    done, found = gate(project, "ngrams")
    rows = [part["rows"] for part in found["parts"].values()]
    assert [sum(each[key] for each in rows) for key in ("shared", "relabelled")] == [60, 6]
    assert "judged against today's labels" in " ".join(found["notes"])

    project.set("split", {"valid": 0, "test": 0.2, "seed": 1})
    done, found = gate(project, "ngrams")
    assert (done.returncode, found["verdict"]) == (1, "unclear")
    assert re.search("cannot compare, as .* rows in common.*--accept-new-split", done.stderr)
    assert gate(project, "ngrams", "--accept-new-split")[0].returncode == 0


def test_git_holds_no_salary_and_a_corrected_one_counts_for_both_models(tmp_path):
    years = np.random.default_rng(0).random(300).round(4)
    salaries = [str(40_000 + int(30_000 * each) + row) for row, each in enumerate(years)]
    typos = [f"{each}0" for each in salaries[:3]] + salaries[3:]
    project = started(tmp_path, {"years": years, "label": typos}, "linear", "--numeric=years")
    tracked = (project.root / "plots/linear/predictions.csv").read_text()
    assert tracked.startswith("part,row,group,error\n")

    edit(project, label=salaries)
    _, found = gate(project, "linear")
    assert sum(part["rows"]["relabelled"] for part in found["parts"].values()) == 3
    assert found["parts"]["valid"]["before"]["rmse"] < 15_000  # against the typos it is 45,000
    assert {f"{each['actual']:.0f}" for each in found["examples"]["fixed"]} <= set(salaries)
    hidden = gate(project, "linear", "--no-text")[1]["examples"]["fixed"]
    assert [each["actual"] for each in hidden] == [None] * 3

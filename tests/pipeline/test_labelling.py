"""The loop of docs/labelling.md, with the true labels standing in for a person."""

import json
import re
import signal

import requests

import newsdesk
from newsdesk.cells import Table, concatenate
from newsdesk.corpus.parts import PARTS, load_part, load_pool
from newsdesk.features.embeddings import Embeddings
from newsdesk.labelling.sheet import save_sheet
from newsdesk.tables.clean import write_csv
from newsdesk.tables.reader import read_table
from tests.encoders import tiny_hub
from tests.pipeline.test_docs import blocks, script
from tests.projects import Project, run


def labels_by_part(project):
    tables = {part: load_part(project.root / "data/split", part) for part in PARTS}
    return {
        part: dict(zip(each["body"], each["team"], strict=True)) for part, each in tables.items()
    }


def fill(path, truth):
    sheet = read_table(path)
    save_sheet(Table(sheet.columns | {"team": [truth[text] for text in sheet["body"]]}), path)
    return sheet["body"]


def test_from_200_labels_to_a_served_model(headlines, tmp_path):
    texts, labels = (column[::2] for column in headlines)
    truth, step = dict(zip(texts, labels, strict=True)), len(texts) // 200
    typed = ["" if row % step else label for row, label in enumerate(labels)]
    typed[:80:step] = ["e" if label == "b" else "b" for label in typed[:80:step]]
    write_csv(Table({"body": texts, "team": typed}), tmp_path / "mail.csv")
    first, second, third = blocks("labelling.md", "sh")
    hub, project = tiny_hub(tmp_path / "hub"), Project(tmp_path / "mail")

    run("bash", "-c", script(first), cwd=tmp_path, **hub)
    before, chosen = labels_by_part(project), fill(project.root / "data/round-1.xlsx", truth)
    refused = project.run("newsdesk", "suggest", "--output=data/round-1.xlsx", check=False)
    assert "has answers" in refused.stderr

    said = run("bash", "-c", script(second), cwd=tmp_path, **hub).stdout
    assert "Labelled 100 new rows" in said
    assert labels_by_part(project) == before | {
        "train": before["train"] | {text: truth[text] for text in chosen}
    }
    review = json.loads(project.run("newsdesk", "review", "HEAD~", "--format=json").stdout)
    for name in "encoder", "student":
        rows = review["variants"][name]["parts"]["valid"]["rows"]
        assert rows["shared"] == rows["after"] == len(before["train"] | before["valid"])
    tracked = project.run("git", "ls-files", "data/labels").stdout.split()
    assert [name.partition(".")[2] for name in tracked] == ["json.dvc"]

    trained, checked = labels_by_part(project), fill(project.root / "data/check.csv", truth)
    *steps, serve = third.splitlines()
    said = run("bash", "-c", script("\n".join(steps)), cwd=tmp_path, **hub).stdout
    corrected = trained | {"train": trained["train"] | {text: truth[text] for text in checked}}
    assert labels_by_part(project) == corrected != trained
    model = newsdesk.load(tmp_path / "mail-model")
    assert not model.featurizer.find(Embeddings)
    with project.start(*serve.split(), "--port=0") as server, requests.Session() as session:
        try:
            session.trust_env, url = False, server.stdout.readline().split()[-1]
            answer = session.post(f"{url}/predict", json={"texts": texts[:1]}, timeout=60).json()
        finally:
            server.send_signal(signal.SIGTERM)
    assert answer["predictions"][0]["label"] == model.predict(texts[:1])[0]

    assert "Nothing changed" in project.run("newsdesk", "label", "data/check.csv").stdout
    project.run(*re.search("To undo it: (.*)", said)[1].split())
    project.dvc("repro", "split")
    assert labels_by_part(project) == trained


def test_a_file_of_unlabelled_rows_reaches_a_clone_and_its_edits_the_split(headlines, tmp_path):
    texts, labels = (column[::8] for column in headlines)
    write_csv(Table({"body": texts[::2], "team": labels[::2]}), tmp_path / "mail.csv")
    write_csv(pool := Table({"body": texts[1::2]}), tmp_path / "more.csv")
    options = "--data=mail.csv", "--label=team", "--unlabelled=more.csv", "--variant=ngrams"
    project = Project.init(tmp_path / "mail", *options)
    project.dvc("repro", "train@ngrams")
    project.run("newsdesk", "suggest", "--rows=5", "--output=../sheet.csv")
    chosen = fill(tmp_path / "sheet.csv", dict(zip(texts, labels, strict=True)))
    project.run("newsdesk", "label", "../sheet.csv")
    project.dvc("remote", "add", "--default", "store", tmp_path / "store")
    project.commit()
    project.dvc("push")

    run("git", "clone", "mail", "clone", cwd=tmp_path)
    clone = Project(tmp_path / "clone")
    clone.dvc("pull", "--allow-missing")
    clone.dvc("repro", "split")
    assert set(chosen) <= set(labels_by_part(clone)["train"])
    assert len(load_pool(clone.root / "data/split").table) == len(pool) - 5

    clone.set("corpus.unlabelled", "../more.csv")
    clone.dvc("repro", "split")
    write_csv(concatenate([pool, Table({"body": ["One more"]})]), tmp_path / "more.csv")
    assert clone.dvc("repro", "split") == {"split"}
    assert load_pool(clone.root / "data/split").table["body"][-1] == "One more"

import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics
from typer.testing import CliRunner

from newsdesk import TextClassifier, load
from newsdesk.cells import Table
from newsdesk.cli.main import app
from newsdesk.errors import NewsdeskError
from newsdesk.model import export
from newsdesk.model.abstention import Abstention
from newsdesk.tables.clean import write_csv
from tests.models import table_of
from tests.projects import ROOT


@pytest.fixture(scope="module")
def fresh(headlines):
    return table_of([column[400:700] for column in headlines])


@pytest.fixture
def evaluate(newsdesk, tmp_path):
    def run(model, columns, *options, form="json"):
        write_csv(Table(columns), tmp_path / "fresh.csv")
        said = newsdesk("evaluate", model, tmp_path / "fresh.csv", "--format", form, *options)
        return json.loads(said) if form == "json" else said

    return run


def test_classes_are_scored_as_scikit_learn_does_with_new_and_missing_labels(
    evaluate, folders, fresh
):
    texts, truth = fresh["text"], ["sport"] * 5 + fresh["desk"][5:]
    typed = [label.upper() for label in truth[:-10]] + [""] * 10
    found = evaluate(folders["ngrams"], {"text": [*texts, ""], "Desk": [*typed, "b"]})
    truth, said = truth[:-10], load(folders["ngrams"]).predict(texts[:-10])
    scores = found["scores"]
    assert (found["rows"], found["labelled"], found["coverage"]) == (300, 290, 1)
    assert scores["accuracy"] == pytest.approx(metrics.accuracy_score(truth, said), abs=1e-5)
    assert scores["accuracy_low"] < scores["accuracy"] < scores["accuracy_high"]
    macro = metrics.f1_score(truth, said, average="macro")
    assert scores["macro_f1"] == pytest.approx(macro, abs=1e-5)
    assert found["breakdown"]["SPORT"] == {"rows": 5, "precision": 0, "recall": 0, "f1": 0}
    assert ["1 row with no input" in found["notes"][0], "SPORT" in found["notes"][1]] == [True] * 2
    assert 0.5 < found["training_scores"]["held_out"]["accuracy"] < 1


def test_yes_or_no_columns_and_numbers_are_scored_as_scikit_learn_does(evaluate, folders, fresh):
    yes = np.array(["yes", "True"])
    said = load(folders["multilabel"]).predict(fresh) == yes
    truth = yes == np.array([fresh["health"], fresh["long"]]).T
    found = evaluate(folders["multilabel"], fresh.columns)["scores"]["micro_f1"]
    assert found == pytest.approx(metrics.f1_score(truth, said, average="micro"), abs=1e-5)

    said = load(folders["regression"]).predict(fresh)
    truth = np.array([fresh["letters"], fresh["spaces"]], float).T
    found = evaluate(folders["regression"], fresh.columns)["scores"]["mae"]
    assert found == pytest.approx(metrics.mean_absolute_error(truth, said), abs=1e-5)


def test_a_tag_that_the_model_never_saw_counts_as_missed(evaluate, table, fresh, tmp_path):
    def tags(rows):
        pairs = zip(rows["desk"], rows["long"], strict=True)
        return [[desk, "long"] if long == "True" else [desk] for desk, long in pairs]

    classifier = TextClassifier().fit(table["text"], tags(table))
    task = replace(classifier.model_.task, column="topics", separator="|")
    export.save(replace(classifier.model_, task=task), tmp_path / "model")
    truth = [[*each, "new"] for each in tags(fresh)]
    found = evaluate(
        tmp_path / "model", {"text": fresh["text"], "topics": list(map("|".join, truth))}
    )
    said = classifier.predict(fresh["text"])
    hits = sum(len({*a} & {*b}) for a, b in zip(said, truth, strict=True))
    expected = 2 * hits / sum(map(len, [*said, *truth]))
    assert found["scores"]["micro_f1"] == pytest.approx(expected, abs=1e-5)
    assert found["breakdown"]["new"]["rows"] == 300
    assert "answer" in [each["kind"] for each in found["drift"]["signals"]]


def test_without_labels_there_is_coverage_and_drift_and_the_reason(
    evaluate, models, fresh, tmp_path
):
    model = models["ngrams"].abstaining(Abstention(0.9, None, 0.8))
    export.save(model, tmp_path / "model")
    columns = {"body": fresh["text"], "team": fresh["desk"]}
    found = evaluate(tmp_path / "model", columns, "--column=body", "--fail-on-drift")
    answered = 1 - model.route(fresh["text"])[1].mean()
    assert (found["scores"], found["drift"]["found"]) == (None, False)
    assert found["coverage"] == pytest.approx(answered, abs=1e-5)
    assert 'no column "desk"' in found["notes"][0]
    scores = evaluate(tmp_path / "model", columns, "--column=body", "--label=team")["scores"]
    assert scores["precision"] > scores["accuracy"]


@pytest.mark.parametrize(
    ("kind", "changes", "options", "cause"),
    [
        ("ngrams", {}, ["--label=team"], 'no column "team".*Set --label'),
        ("ngrams", {}, ["--label=case"], "the model has b, e, m, t"),
        ("ngrams", {"text": " "}, [], "no row with text"),
        ("multilabel", {}, ["--label=health"], "once for each of: health, long"),
        ("multilabel", {"long": "maybe"}, [], "maybe"),
    ],
)
def test_labels_that_do_not_fit_are_refused(
    evaluate, folders, fresh, kind, changes, options, cause
):
    columns = fresh.columns | {name: [cell] * len(fresh) for name, cell in changes.items()}
    with pytest.raises(NewsdeskError, match=cause):
        evaluate(folders[kind], columns, *options)


def test_the_gate_fails_on_drift_after_the_report(folders, tmp_path):
    (file := tmp_path / "texts.txt").write_text("Ein Satz in einer anderen Sprache\n" * 200)
    arguments = ["evaluate", str(folders["ngrams"]), str(file)]
    assert CliRunner().invoke(app, arguments).exit_code == 0
    failed = CliRunner().invoke(app, [*arguments, "--fail-on-drift"])
    assert (failed.exit_code, "Drift found." in failed.stdout) == (1, True)


def test_a_format_1_model_is_scored_and_says_that_it_has_no_summary(evaluate, fresh):
    folder = ROOT / "tests/model/format-1/regression"
    model = load(folder)
    names = (*model.featurizer.reads.inputs, *model.task.targets)
    columns = dict.fromkeys(names, fresh["words"])
    said = evaluate(folder, columns, form="table")
    assert ("rmse" in said, "has no summary" in said) == (True, True)
    with pytest.raises(NewsdeskError, match="no summary"):
        evaluate(folder, columns, "--fail-on-drift")


def test_a_variant_gets_its_own_test_scores_again_and_no_drift(newsdesk, tickets, monkeypatch):
    monkeypatch.chdir(tickets.root)
    found = json.loads(newsdesk("evaluate", "ngrams", "data/split/test.csv", "--format=json"))
    assert found["scores"] == found["training_scores"]["test"] == tickets.metrics("ngrams")["test"]
    assert {each["kind"] for each in found["drift"]["signals"]} == {
        "answer",
        "confidence",
        "unknown_words",
    }
    assert not found["drift"]["found"]

"""Out-of-fold answers, and curves that end at the scores."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import f1_score

from newsdesk.cells import Columns, Table
from newsdesk.corpus.parts import Part, Targets
from newsdesk.features.block import Context, Documents
from newsdesk.features.columns import ColumnSettings
from newsdesk.features.featurizer import fit_featurizer
from newsdesk.features.ngrams import NgramSettings
from newsdesk.settings.recommended import baseline_training, column_training, ngram_training
from newsdesk.tasks.classes import Classes
from newsdesk.tasks.tag_sets import places_of, targets_of
from newsdesk.tasks.tags import Tags
from newsdesk.training.checkpoints import Checkpoints
from newsdesk.training.data import Data, featurized
from newsdesk.training.examples import Labelled
from newsdesk.training.fit import fit
from tests.models import documents

NGRAMS = {"ngrams": NgramSettings()}
SETTINGS = ngram_training(Classes)


def data_of(texts, labels, folded=True):
    """The last quarter is valid."""
    classes, indices = np.unique(labels, return_inverse=True)
    rows, task = np.arange(len(texts)), Classes.of_indices("y", classes.tolist(), indices)
    chosen = dict(zip(("train", "valid"), np.split(rows, [len(rows) * 3 // 4]), strict=True))
    parts = {
        name: Part(indices[each, None].astype(float), each, each) for name, each in chosen.items()
    }
    targets = Targets(task, parts, rows % 5 if folded else None).as_used()
    used = {name: documents(texts).take(part.keys) for name, part in targets.parts.items()}
    return featurized(used, targets, NGRAMS, Context(len(classes)))


def test_each_row_is_answered_as_by_a_model_that_never_saw_its_fold(headlines):
    texts, labels = (np.array(each[:200]) for each in headlines)
    settings = replace(SETTINGS, rare_lift=0.0, calibrate=False)
    fitted = fit(data_of(texts.tolist(), labels), settings)
    held = np.arange(200) % 5 == 2
    alone = fit(data_of(texts[~held].tolist(), labels[~held]), settings).model
    known = fitted.valid.known[held]
    np.testing.assert_allclose(
        fitted.valid.outputs[held][known], alone.predict_proba(texts[held])[known], atol=1e-6
    )


def test_random_labels_are_learnt_by_the_model_and_not_by_its_valid_answers(headlines):
    data = data_of(headlines[0][:300], np.random.default_rng(0).integers(2, size=300))
    model, _, valid = fit(data, SETTINGS)
    assert np.mean(model.apply(data.train.inputs).decided == data.train.targets) > 0.99
    assert np.mean(valid.decided == data.valid.targets) < 0.6


@pytest.mark.parametrize("folded", [True, False])
@pytest.mark.parametrize("select", ["best", "last"])
def test_the_curves_at_the_kept_epoch_are_the_models_scores(headlines, tmp_path, folded, select):
    labels = [
        "m" if row % 20 == 0 else min(label, "e") for row, label in enumerate(headlines[1][:400])
    ]
    data = data_of([*headlines[0][:395], *["ζ"] * 5], labels, folded)
    settings = replace(SETTINGS, rare_lift=0.6, select=select)
    model, run, valid = fit(data, settings, Checkpoints(tmp_path, "key", 1))
    epoch = run.curves[run.chosen - 1]
    assert epoch.valid_accuracy == np.mean(valid.decided == data.valid.targets) < 0.5
    assert epoch.train_accuracy == np.mean(
        model.apply(data.train.inputs).decided == data.train.targets
    )


def tagged_data(texts, marks, folded=True):
    rows, targets = np.arange(len(texts)), targets_of(places_of(marks))
    task = Tags.of_targets(tuple("betm"), targets[:150])
    chosen = dict(zip(("train", "valid"), np.split(rows, [len(rows) * 3 // 4]), strict=True))
    parts = {name: Part(targets[each], each, each) for name, each in chosen.items()}
    used = Targets(task, parts, rows % 5 if folded else None).as_used()
    named = {name: documents(texts).take(part.keys) for name, part in used.parts.items()}
    return featurized(named, used, NGRAMS, Context(marks.shape[1]))


@pytest.mark.parametrize("folded", [True, False])
@pytest.mark.parametrize("select", ["best", "last"])
def test_the_curves_of_tags_end_at_the_micro_f1(headlines, tmp_path, folded, select):
    texts, desks = (each[:300] for each in headlines)
    marks = np.array(desks)[:, None] == [*"betm"]
    data = tagged_data([*texts[:295], *["ζ"] * 5], marks, folded)
    settings = replace(ngram_training(Tags), select=select)
    model, run, valid = fit(data, settings, Checkpoints(tmp_path, "key", 1))
    epoch, said = run.curves[run.chosen - 1], model.apply(data.train.inputs).decided
    held = marks[-len(valid.decided) :]
    assert epoch.valid_accuracy == pytest.approx(f1_score(held, valid.decided, average="micro"))
    assert epoch.train_accuracy == pytest.approx(
        f1_score(marks[: len(said)], said, average="micro")
    )


def test_a_valid_rows_own_tags_do_not_move_its_answer(headlines):
    marks = np.array(headlines[1][:200])[:, None] == [*"betm"]
    flipped = marks ^ ((np.arange(200) >= 150) & (np.arange(200) % 5 == 0))[:, None]
    one, other = (
        fit(tagged_data(headlines[0][:200], each, folded=False), ngram_training(Tags))
        for each in (marks, flipped)
    )
    assert one.model.decision.thresholds != other.model.decision.thresholds
    assert np.array_equal(one.valid.decided[::5], other.valid.decided[::5])
    assert not np.array_equal(one.valid.decided, other.valid.decided)


@pytest.mark.parametrize("last", [1, 7, 8])
def test_an_interrupted_run_over_folds_ends_the_same(headlines, tmp_path, last):
    data = data_of(headlines[0][:100], np.random.default_rng(0).integers(2, size=100))
    settings = replace(SETTINGS, select="best", epochs=8)

    def stop(number, _):
        if number == last:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit(data, settings, Checkpoints(tmp_path / "cut", "key", 1), stop)
    resumed, whole = (
        fit(data, settings, Checkpoints(tmp_path / name, "key", 1)) for name in ("cut", "whole")
    )
    assert resumed.run == whole.run
    assert whole.run.chosen < 7
    assert np.array_equal(resumed.valid.outputs, whole.valid.outputs)


@pytest.mark.parametrize("words", [340, 20_000])
def test_the_baseline_trains_on_long_documents(headlines, words):
    texts, labels = headlines
    desks = {
        label: " ".join(t for t, each in zip(texts, labels, strict=True) if each == label).split()
        for label in "betm"
    }
    random = np.random.default_rng(0)
    long = [" ".join(random.choice(desks[label], words)) for label in "betm" * 20]
    task = Classes.of_indices("y", "betm", indices := np.arange(80) % 4)
    counts = {"ngrams": NgramSettings(1, (), "counts")}
    featurizer, inputs = fit_featurizer(documents(long), counts, Context(4))
    model = fit(
        Data(task, featurizer, Labelled(inputs, indices[:, None])), baseline_training(Classes)
    ).model
    assert (
        np.mean(model.predict([" ".join(desks[label][:words]) for label in "betm"]) == [*"betm"])
        == 1
    )


def test_a_class_of_one_numeric_row_in_a_hundred_is_found():
    random = np.random.default_rng(0)
    labels = (random.random(20_000) < 0.01).astype(int)
    values = random.standard_normal((20_000, 4)) + 0.83 * labels[:, None]  # for an AUC of 0.88
    table = Table(
        {name: list(map(str, each)) for name, each in zip("abcd", values.T.tolist(), strict=True)}
    )
    featurizer, inputs = fit_featurizer(
        Documents(table, Columns(numeric=tuple("abcd"))), {"columns": ColumnSettings()}, Context(2)
    )
    parts = (
        Labelled(inputs, labels[:, None], rows) for rows in np.split(np.arange(20_000), [15_000])
    )
    data = Data(Classes.of_indices("y", (0, 1), labels), featurizer, *parts)
    valid = fit(data, column_training(Classes, 4)).valid
    assert data.task.breakdown(valid.decided, labels[15_000:, None])["1"]["f1"] > 0.12

"""Fine-tuning a tiny untrained encoder."""

from dataclasses import replace

import numpy as np
import pytest
import torch

import newsdesk
from newsdesk.cells import Columns, Table
from newsdesk.corpus.parts import Part, Targets
from newsdesk.features.block import Context, Documents
from newsdesk.features.embeddings import Embeddings, EmbeddingSettings
from newsdesk.features.encoder.encoder import Encoder
from newsdesk.model.folder import write_model
from newsdesk.settings.recommended import encoder_training, tuned_training
from newsdesk.tasks import TASKS
from newsdesk.tasks.labels import Labelling
from newsdesk.training.checkpoints import Checkpoints
from newsdesk.training.data import featurized
from newsdesk.training.fit import fit
from newsdesk.training.learner import DivergedError
from newsdesk.training.tuning import adapting
from tests.encoders import tiny_encoder

BLOCKS = {"embeddings": EmbeddingSettings(1.0)}
LABELS = {"classification": ("first",), "multilabel": ("first", "last"), "regression": ("sum",)}
WORDS = np.array(["bank", "shares", "fall", "film"])


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return Encoder(folder=str(tiny_encoder(tmp_path_factory.mktemp("tiny"))))


def cluttered(rows):
    """The labels follow from two words, which random letters all but drown in a frozen mean."""
    random = np.random.default_rng(0)
    first, last = random.integers(2, size=(2, rows))
    letters = random.choice(list("bcdefghijklmnopqrstuvwxyz"), (rows, 12))
    words = np.column_stack([WORDS[first], WORDS[2 + last], letters])
    columns = {
        "text": [" ".join(random.permutation(each)) for each in words],
        "first": np.where(first, "yes", "no"),
        "last": np.where(last, "yes", "no"),
        "sum": 100 * (first + last),
    }
    return Table({name: list(map(str, cells)) for name, cells in columns.items()})


def data_for(encoder, kind="classification", rows=160, folds=False):
    table, labelling = cluttered(rows + 100), Labelling(LABELS[kind])
    places = {"train": np.arange(rows), "valid": np.arange(rows, len(table))}
    task, targets = TASKS[kind].fit(TASKS[kind].read(table, labelling), places["train"], labelling)
    documents = Documents(table, Columns(("text",)), encoder.embed(table["text"]))
    parts = {name: Part(targets[at], at.astype(np.uint64), at) for name, at in places.items()}
    split = Targets(task, parts, places["train"] % 5 if folds else None)
    rows = {name: documents.take(at) for name, at in places.items()}
    return featurized(rows, split, BLOCKS, Context(len(task.outputs), encoder=encoder))


def tuning(data, **changes):
    return replace(tuned_training(type(data.task)), device="cpu", **{"lr": 0.01} | changes)


def saved(model, folder):
    write_model(model, folder)
    return (folder / "model.safetensors").read_bytes()


@pytest.mark.parametrize("kind", LABELS)
def test_the_encoder_learns_what_the_frozen_one_barely_shows(encoder, kind):
    data = data_for(encoder, kind)
    frozen, tuned = (
        data.task.score(fit(data, settings).valid, data.valid.targets)[data.task.ranking.key]
        for settings in (encoder_training(type(data.task)), tuning(data, epochs=6))
    )
    assert 1 - tuned < (1 - frozen) / 2


def test_float32_and_one_logit_learn_too(encoder, monkeypatch):
    monkeypatch.setattr(adapting, "fastest_type", lambda _: torch.float32)
    data = data_for(encoder)
    model, run, _ = fit(data, tuning(data, epochs=6, loss="binary_cross_entropy"))
    assert model.network.shape.sizes[-1] == 1
    assert run.curves[-1].valid_accuracy > 0.85


def test_the_valid_answers_are_those_of_the_saved_model_on_raw_text(encoder, tmp_path):
    data = data_for(encoder, rows=40)
    model, _, valid = fit(data, tuning(data))
    write_model(model, tmp_path)
    outputs = newsdesk.load(tmp_path).predict_proba(data.valid.texts())
    np.testing.assert_allclose(outputs, valid.outputs, atol=1e-6)


def test_the_bytes_do_not_depend_on_the_number_of_cores(encoder, monkeypatch, tmp_path):
    data, found = data_for(encoder, rows=40), set()
    monkeypatch.setattr(adapting, "CPU_SHARD_TOKENS", 20)
    for cores in 1, 3:
        monkeypatch.setattr(adapting, "cores", lambda cores=cores: cores)
        found.add(saved(fit(data, tuning(data)).model, tmp_path))
    assert len(found) == 1


def test_shards_add_up_to_the_batch(encoder, monkeypatch):
    data, found = data_for(encoder, rows=32), []
    monkeypatch.setattr(adapting, "fastest_type", lambda _: torch.float32)
    for tokens in 20, 1000:
        monkeypatch.setattr(adapting, "CPU_SHARD_TOKENS", tokens)
        model = fit(data, tuning(data, epochs=2)).model
        found.append(model.featurizer.find(Embeddings).encoder.adapters["0.up.out"])
    assert np.abs(found[0]).max() > 0.01
    np.testing.assert_allclose(*found, atol=1e-4)


@pytest.mark.parametrize(("stop", "select", "folds"), [(1, "last", True), (3, "best", False)])
def test_a_resumed_run_ends_with_the_same_bytes(encoder, tmp_path, stop, select, folds):
    def interrupt(number, _):
        if number == stop:
            raise KeyboardInterrupt

    data = data_for(encoder, rows=30, folds=folds)
    data, settings = replace(data, folds=data.folds[:1]), tuning(data, select=select)
    whole = fit(data, settings, Checkpoints(tmp_path / "whole", "key", 1))
    with pytest.raises(KeyboardInterrupt):
        fit(data, settings, Checkpoints(tmp_path / "cut", "key", 1), interrupt)
    epochs = []
    checkpoints = Checkpoints(tmp_path / "cut", "key", 1)
    resumed = fit(data, settings, checkpoints, lambda number, _: epochs.append(number))
    assert epochs == list(range(stop + 1, 4))
    assert resumed.run == whole.run
    assert saved(resumed.model, tmp_path) == saved(whole.model, tmp_path)


def test_a_checkpoint_predicts_with_its_own_epochs_encoder(encoder, tmp_path):
    data, checkpoints = data_for(encoder), Checkpoints(tmp_path / "resume", "key", "all")
    model, run, _ = fit(data, tuning(data), checkpoints)
    write_model(model, tmp_path / "model")
    checkpoints.publish(tmp_path / "model/checkpoints")
    first = newsdesk.load(tmp_path / "model/checkpoints/epoch-0001.safetensors")
    accuracy = np.mean(first.decisions(data.valid.texts()) == data.valid.targets)
    assert accuracy == run.curves[0].valid_accuracy < run.curves[-1].valid_accuracy


def test_small_data_is_judged_on_its_first_folds_which_the_encoder_never_saw(encoder):
    data = data_for(encoder, rows=260, folds=True)
    _, run, valid = fit(data, tuning(data, epochs=1))
    assert run.rows.tolist() == [row for row in range(260) if row % 5 < 2]
    fold = data.folds[1]
    alone = replace(
        data, featurizer=fold.featurizer, train=fold.train, holdout=fold.valid, folds=()
    )
    expected = fit(alone, tuning(data, epochs=1)).run.held_out
    np.testing.assert_array_equal(run.held_out[run.rows % 5 == 1], expected)
    assert len(valid.decided) == len(run.rows)


def test_a_rate_that_wrecks_the_encoder_is_an_error(encoder):
    data = data_for(encoder, rows=60)
    with pytest.raises(DivergedError, match=r"Lower train\.lr"):
        fit(data, tuning(data, lr=1e6))


def test_the_estimator_tunes_from_two_rows_a_class_and_saves_its_encoder(encoder, tmp_path):
    texts, labels = ["bank shares", "shares fall", "", "new film \ud800"], [1, 1, 2, 2]
    classifier = newsdesk.TextClassifier(encoder=encoder.folder, tune=True).fit(texts, labels)
    assert classifier.predict(["bank shares fall", "film"]).tolist() == [1, 2]
    tuned = classifier.model_.featurizer.find(Embeddings).encoder
    assert not np.array_equal(tuned.embed(texts), encoder.embed(texts))
    classifier.save(tmp_path / "model")
    exported = newsdesk.load(tmp_path / "model")
    np.testing.assert_allclose(exported.predict_proba(texts), classifier.predict_proba(texts))


@pytest.mark.parametrize(
    ("given", "message"),
    [({}, "no encoder to tune"), ({"encoder": "auto", "cascade": True}, "not both")],
)
def test_the_estimator_refuses_what_cannot_be_tuned(given, message):
    with pytest.raises(newsdesk.NewsdeskError, match=message):
        newsdesk.TextClassifier(tune=True, **given).fit(["a", "b"], [0, 1])

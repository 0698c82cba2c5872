import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import newsdesk
from newsdesk.cells import Table
from newsdesk.errors import NewsdeskError
from newsdesk.features.vectors.convert import convert
from newsdesk.model import export
from newsdesk.model.folder import read_checkpoint, write_model
from newsdesk.training.checkpoints import Checkpoints
from tests.models import KINDS, trained

FORMAT_1 = Path(__file__).parent / "format-1"


@pytest.mark.parametrize("kind", KINDS)
def test_a_saved_model_predicts_exactly_as_before(models, table, tmp_path, kind):
    write_model(models[kind], tmp_path)
    loaded, rows = newsdesk.load(tmp_path), table.take(range(6))

    @settings(max_examples=10)
    @given(st.lists(st.text(), min_size=3, max_size=3))
    def agree(texts):
        mixed = Table(rows.columns | {"text": rows["text"][:3] + texts})
        assert np.array_equal(loaded.run(mixed)[0], models[kind].run(mixed)[0])

    agree()


@pytest.mark.parametrize("name", ["hybrid", "multilabel", "regression"])
def test_format_1_still_opens_whole(name):
    """These files stand for what users have stored. They are never rewritten."""
    expected = json.loads((FORMAT_1 / "expected.json").read_text())
    for path, outputs in expected["outputs"].items():
        if path.startswith(name):
            np.testing.assert_allclose(
                newsdesk.load(FORMAT_1 / path).run(expected["rows"])[0], outputs, rtol=1e-4
            )
    assert newsdesk.load(FORMAT_1 / name).about["training"]["epochs"] == 2


def test_a_format_1_checkpoint_has_all_that_training_needs():
    checkpoint = read_checkpoint(FORMAT_1 / "regression/checkpoints/epoch-0001.safetensors")
    np.random.default_rng().bit_generator.state = checkpoint.shuffle
    assert (checkpoint.epoch, checkpoint.history["curves"].shape) == (1, (1, 4))
    assert {"0.exp_avg", "0.exp_avg_sq", "0.step"} <= checkpoint.optimizer.keys()


def test_any_checkpoint_loads_as_the_model_of_that_epoch(table, tmp_path):
    checkpoints = Checkpoints(tmp_path / "resume", "key", "all")
    write_model(trained("ngrams", table, checkpoints=checkpoints, calibrate=False), tmp_path)
    checkpoints.publish(tmp_path / "checkpoints")
    shorter = trained("ngrams", table, epochs=2, select="last", calibrate=False)
    loaded = newsdesk.load(tmp_path / "checkpoints/epoch-0002.safetensors")
    assert np.array_equal(loaded.predict_proba(table), shorter.predict_proba(table))


def edit(folder, change):
    description = json.loads((folder / "model.json").read_text())
    change(description)
    (folder / "model.json").write_text(json.dumps(description))


def flip_a_bit(folder):
    data = bytearray((folder / "model.safetensors").read_bytes())
    data[-50] ^= 1
    (folder / "model.safetensors").write_bytes(data)


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (flip_a_bit, "damaged.*checksum"),
        (lambda folder: (folder / "model.safetensors").unlink(), "damaged"),
        (lambda folder: (folder / "model.json").unlink(), "not a newsdesk model"),
        (lambda folder: (folder / "model.json").write_text('{"format": 1'), "damaged"),
        (
            lambda folder: edit(folder, lambda each: each.update(format=3, new=1)),
            "version 3.*Upgrade",
        ),
        (lambda folder: edit(folder, lambda each: each["shape"].update(sparse=3)), "the inputs"),
        (lambda folder: edit(folder, lambda each: each["task"]["classes"].pop()), "the task"),
        (
            lambda folder: edit(folder, lambda each: each["decision"].update(temperature=0)),
            "the decision",
        ),
    ],
)
def test_a_damaged_or_newer_model_is_refused_with_the_cause(models, tmp_path, harm, message):
    write_model(models["ngrams"], tmp_path)
    harm(tmp_path)
    with pytest.raises(NewsdeskError, match=message):
        newsdesk.load(tmp_path)


def test_a_pickle_in_the_place_of_the_weights_is_not_run(models, tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    export.save(models["ngrams"], tmp_path / "model")
    for name in ("model.safetensors", "checkpoints/epoch-0001.safetensors"):
        (tmp_path / "model" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "model" / name).write_bytes(pickle.dumps(Trap()))
    with pytest.raises(NewsdeskError, match="damaged"):
        newsdesk.load(tmp_path / "model")
    assert not (tmp_path / "ran").exists()


def test_a_model_that_refers_to_a_store_moves_with_it_or_says_what_to_do(
    table, vectors_file, tmp_path
):
    model = trained("linear", table, convert(vectors_file, tmp_path / "project/vectors"))
    write_model(model, tmp_path / "project/models/linear")
    moved = Path(shutil.move(tmp_path / "project", tmp_path / "moved"))
    assert np.array_equal(
        newsdesk.load(moved / "models/linear").predict(table), model.predict(table)
    )

    (tmp_path / "other.vec").write_text("a 0.5 0.5\n")
    convert(tmp_path / "other.vec", moved / "vectors")
    with pytest.raises(NewsdeskError, match="other word vectors"):
        newsdesk.load(moved / "models/linear")
    with pytest.raises(NewsdeskError, match="newsdesk export"):
        newsdesk.load(shutil.move(moved / "models/linear", tmp_path / "alone"))

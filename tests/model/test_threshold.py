import json
from dataclasses import replace

import numpy as np
import pytest

import newsdesk
from newsdesk.model.abstention import Abstention
from newsdesk.model.folder import write_model
from newsdesk.model.replies import reply
from newsdesk.model.threshold import THRESHOLD, TrainingLog, write_log, write_threshold
from newsdesk.training.checkpoints import Checkpoints
from tests.model.test_abstention import held_out
from tests.models import trained

STORED = Abstention(None, 0.5, 0.25)


@pytest.fixture
def folder(table, tmp_path):
    checkpoints = Checkpoints(tmp_path / "resume", "key", "all")
    write_model(trained("ngrams", table, checkpoints=checkpoints, select="last"), tmp_path)
    checkpoints.publish(tmp_path / "checkpoints")
    write_log(tmp_path, TrainingLog(held_out([0.4, 0.3, 0.2], [True] * 3), {}))
    write_threshold(tmp_path, STORED)
    return tmp_path


def test_beside_other_weights_the_threshold_is_chosen_again(folder):
    assert newsdesk.load(folder).decision.abstention == STORED
    write_log(folder, TrainingLog(held_out([1.0, 0.75, 0.5], [True] * 3), {}))
    assert newsdesk.load(folder).decision.abstention == replace(STORED, threshold=0.625)


def test_only_the_checkpoint_of_the_chosen_epoch_has_the_threshold(folder):
    models = map(newsdesk.load, sorted(folder.glob("checkpoints/*")))
    assert [each.decision.abstention for each in models] == [None, None, None, STORED]


@pytest.mark.parametrize("threshold", ["high", -1, float("nan")])
def test_a_damaged_threshold_is_refused(folder, threshold):
    stored = json.loads((folder / THRESHOLD).read_text())
    stored["abstention"]["threshold"] = threshold
    (folder / THRESHOLD).write_text(json.dumps(stored))
    with pytest.raises(newsdesk.NewsdeskError, match="is damaged"):
        newsdesk.load(folder)


@pytest.mark.parametrize(("kind", "label"), [("ngrams", "label"), ("multilabel", "health")])
def test_a_row_under_the_threshold_keeps_its_confidence_and_loses_its_label(
    models, table, kind, label
):
    plain = models[kind]
    odds = plain.predict_proba(table.columns)
    chance = odds.max(axis=1) if kind == "ngrams" else np.maximum(odds, 1 - odds).prod(axis=1)
    model = plain.abstaining(Abstention(0.9, None, float(np.median(chance))))

    labels, handed_off = model.route(table.columns)
    np.testing.assert_array_equal(labels, plain.predict(table.columns))
    np.testing.assert_array_equal(handed_off, chance < np.median(chance))

    def columns(model, least):
        return {each.name: each.values for each in reply(model, table, 1, least).outputs}

    said, unchecked = columns(model, 0.0), columns(plain, 0.0)
    assert [each is None for each in said[label]] == handed_off.tolist()
    assert said["status"] == np.where(handed_off, "unsure", "ok").tolist()
    assert all(said[name] == unchecked[name] for name in said if "confidence" in name)
    both, alone = (np.array(columns(each, 0.95)["status"]) != "ok" for each in (model, plain))
    np.testing.assert_array_equal(both, alone | handed_off)
    assert set(columns(model, 1.0)["status"]) == {"unsure"}

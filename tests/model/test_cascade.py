import json
from dataclasses import replace

import numpy as np
import pytest

import newsdesk
from newsdesk.cells import Table
from newsdesk.features.encoder.encoder import Encoder
from newsdesk.model.explain import explain
from newsdesk.settings.recommended import encoder_training
from newsdesk.tasks.classes import Classes
from newsdesk.training.fit import fit
from tests.encoders import tiny_encoder
from tests.topics import topics


@pytest.fixture(scope="module")
def saved(headlines, tmp_path_factory):
    """Its threshold is set so that either stage answers some rows."""
    folder = tmp_path_factory.mktemp("cascade")
    classifier = newsdesk.TextClassifier(encoder=tiny_encoder(folder / "tiny"), cascade=True)
    model = classifier.fit(headlines[0][:400], headlines[1][:400]).model_
    classifier.model_ = replace(model, cascade=replace(model.cascade, threshold=0.95))
    classifier.save(folder / "model")
    return folder / "model"


@pytest.mark.parametrize("kind", ["classification", "multilabel"])
def test_it_is_as_accurate_as_the_whole_mix_and_asks_less_where_ngrams_tell_more(kind):
    shares = []
    for words in 0.3, 0.7:
        data = topics(3000, words, 0.3, kind=kind, held=10_000)
        whole, staged = (
            fit(data, encoder_training(type(data.task), cascade)) for cascade in (False, True)
        )
        right = [
            data.task.score(each.valid, data.valid.targets)[data.task.headline.key]
            for each in (whole, staged)
        ]
        assert right[1] > right[0] - 0.003
        shares.append(staged.model.needs_encoder(data.valid.inputs).mean())
        assert staged.model.cascade.share == pytest.approx(shares[-1], abs=0.05)
    assert shares[1] < 0.15 < 0.4 < shares[0]


def test_the_answers_of_the_first_stage_are_calibrated():
    data = topics(2000, 0.3, 0.5)
    model = fit(replace(data, holdout=None), encoder_training(Classes, cascade=True)).model
    first = replace(model, cascade=replace(model.cascade, threshold=0.0)).apply(data.valid.inputs)
    right = np.mean(first.decided == data.valid.targets)
    assert first.outputs.max(axis=1).mean() == pytest.approx(right, abs=0.04)


def test_only_unsure_and_unknown_texts_are_embedded(saved, headlines, monkeypatch):
    model, texts = newsdesk.load(saved), [*headlines[0][400:500], "ζζζ"]
    inputs = model.featurizer.transform(Table({"text": texts}))
    asked, embed = [], Encoder.embed
    monkeypatch.setattr(
        Encoder, "embed", lambda self, some: asked.extend(some) or embed(self, some)
    )
    probabilities = model.predict_proba(texts)
    assert asked == np.array(texts)[model.needs_encoder(inputs)].tolist()
    assert 10 < len(asked) < 90
    assert np.array_equal(probabilities, model.apply(inputs).outputs)
    assert np.array_equal(probabilities[:20], [model.predict_proba([t])[0] for t in texts[:20]])

    asked.clear()
    replace(model, cascade=replace(model.cascade, threshold=0.0)).predict(texts)
    assert asked == ["ζζζ"]


def test_an_explanation_is_of_the_stage_that_answered(saved, headlines):
    model, stages = newsdesk.load(saved), set()
    for text in headlines[0][400:420]:
        found = explain(model, text)
        stages.add("(whole sentence)" in found.parts)
        total = found.baseline + found.contributions.sum(axis=0)
        np.testing.assert_allclose(
            np.exp(total) / np.exp(total).sum(), model.predict_proba([text])[0], atol=1e-4
        )
    assert stages == {False, True}


def test_a_damaged_threshold_is_refused(saved, tmp_path):
    for name in "model.json", "model.safetensors":
        (tmp_path / name).write_bytes((saved / name).read_bytes())
    description = json.loads((saved / "model.json").read_text())
    description["cascade"]["threshold"] = 7
    (tmp_path / "model.json").write_text(json.dumps(description))
    with pytest.raises(newsdesk.NewsdeskError, match="wrong with the cascade"):
        newsdesk.load(tmp_path)

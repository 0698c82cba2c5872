from dataclasses import replace

import numpy as np
import pytest

from newsdesk import TextClassifier, load
from newsdesk.cells import Table
from newsdesk.evaluation.drift import UNNAMED, find_drift
from newsdesk.features.block import Documents
from newsdesk.model.summary import fit_lexicon
from tests.encoders import tiny_encoder
from tests.models import documents


@pytest.fixture(scope="module")
def dealt(headlines):
    """A model, and the texts and labels that it did not see."""
    texts, labels = np.array(headlines, object)[:, np.random.default_rng(0).permutation(1600)]
    return TextClassifier().fit(texts[:1000], labels[:1000]).model_, texts[1000:], labels[1000:]


def drifted(model, texts):
    drift = find_drift(model, documents(texts), model.run(texts))
    found = {(each.kind, each.name) for each in drift.signals if each.drifted}
    assert drift.found == bool(found)
    return found


def test_fresh_samples_of_the_same_rows_raise_no_alarm(dealt):
    model, texts, _ = dealt
    random = np.random.default_rng(0)
    samples = (random.choice(texts, size, replace=False) for size in (30, 200, 500) * 20)
    assert not any(drifted(model, sample) for sample in samples)


def test_each_signal_finds_its_own_kind_of_change(dealt):
    model, texts, labels = dealt
    assert ("answer", "m") in drifted(model, texts[labels == "m"])
    assert ("confidence", "") in drifted(model, [text.split()[-1] for text in texts])
    typos = [f"{text} qz{at}" for at, text in enumerate(texts)]
    assert drifted(model, typos) == {("unknown_words", "")}
    recalls = [*(f"{text} recall" for text in texts[:60]), *texts[60:]]
    assert drifted(model, recalls) == {("word", "recall")}


def test_a_twins_held_out_rows_are_as_sure_as_new_ones(dealt):
    model, texts, _ = dealt
    assert model.summary.sureness.mean[0] == pytest.approx(
        model.run(texts).sureness.mean(), abs=0.04
    )


def test_a_number_that_floods_in_is_not_named(dealt):
    model, texts, _ = dealt
    flooded = [*(f"{text} 4111111111111111" for text in texts[:60]), *texts[60:]]
    assert drifted(model, flooded) == {("word", UNNAMED)}


def test_a_regression_drifts_with_its_mean_prediction(models, table):
    model = models["regression"]
    longer = Table(table.columns | {"words": [str(int(cell) + 3) for cell in table["words"]]})
    found = [
        find_drift(model, Documents(rows, model.featurizer.reads), model.run(rows)).found
        for rows in (table, longer)
    ]
    assert found == [False, True]


def test_too_few_rows_or_no_summary_leave_drift_untested(dealt):
    model, texts, _ = dealt
    for each, rows in (model, texts[:29]), (replace(model, summary=None), texts):
        drift = find_drift(each, documents(rows), each.run(rows))
        assert (drift.found, drift.signals, bool(drift.untested)) == (False, (), True)


def test_unknown_words_are_those_that_no_other_group_has():
    rows = documents(["a b", "a c c", "", "d e", "d a"])
    assert fit_lexicon(rows, np.arange(5)).unknown.mean == pytest.approx(1.5 / 5)
    grouped = fit_lexicon(rows, np.array([0, 1, 2, 3, 3]))
    assert (grouped.unknown.mean, grouped.unknown.rows) == (pytest.approx(2.5 / 5), 4)
    assert grouped.shares.tolist() == pytest.approx([0.6, 0.2, 0.2, 0.4, 0.2])


@pytest.mark.parametrize("options", [{}, {"coverage": 0.9}, {"encoder": True}])
def test_a_saved_classifier_keeps_a_whole_summary(table, tmp_path, options):
    if "encoder" in options:
        options = {"encoder": tiny_encoder(tmp_path / "encoder")}
    TextClassifier(**options).fit(table["text"][:200], table["desk"][:200]).save(tmp_path / "model")
    summary = load(tmp_path / "model").summary
    assert summary.answers.mean.sum() == pytest.approx(1)
    assert 0.25 < summary.sureness.mean[0] < 1
    assert 0 < summary.lexicon.unknown.mean[0] < 1

"""The mixed head, on embeddings whose signal is known."""

from dataclasses import replace

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from newsdesk.settings.recommended import encoder_training, ngram_training
from newsdesk.tasks.classes import Classes
from newsdesk.training.checkpoints import Checkpoints
from newsdesk.training.fit import fit
from tests.topics import CENTERS, topics

MIXED = encoder_training(Classes)


def accuracy(data, settings=MIXED):
    return np.mean(fit(data, settings).valid.decided == data.valid.targets)


def test_each_source_counts_as_far_as_it_tells():
    for words, meaning in (0.0, 0.4), (0.35, 0.0):
        only = topics(200, words, meaning, blocks=("ngrams",) if words else ("embeddings",))
        alone = accuracy(only, ngram_training(Classes))
        assert accuracy(topics(200, words, meaning)) > alone - 0.02 > 0.6


def test_two_weak_sources_add_up():
    alone = max(accuracy(topics(300, 0.3, 0.0)), accuracy(topics(300, 0.0, 0.25)))
    assert accuracy(topics(300, 0.3, 0.25)) > alone + 0.05


def test_names_help_two_rows_a_class_and_misleading_names_are_ignored():
    true, swapped = CENTERS, np.roll(CENTERS, 1, axis=0)
    assert accuracy(topics(8, 0, 0.4, names=true)) > accuracy(topics(8, 0, 0.4)) + 0.05
    assert accuracy(topics(60, 0, 0.4, names=swapped)) > accuracy(topics(60, 0, 0.4)) - 0.01


@pytest.mark.parametrize("rows", [4, 5, 300])
def test_confidence_is_no_higher_than_accuracy_with_no_valid_rows(rows):
    data = topics(rows, 0.2, 0.25)
    found = fit(replace(data, holdout=None), MIXED).model.apply(data.valid.inputs)
    assert found.outputs.max(axis=1).mean() < np.mean(found.decided == data.valid.targets) + 0.05


def test_copies_of_a_row_do_not_make_the_head_sure():
    data = topics(100, 0, 0, copies=4)
    outputs = fit(replace(data, holdout=None), MIXED).model.apply(data.valid.inputs).outputs
    assert outputs.max(axis=1).mean() < 0.4


@pytest.mark.parametrize("kind", ["multilabel", "regression"])
def test_other_tasks_gain_from_embeddings_and_from_a_column(kind):
    def score(*blocks):
        data = topics(300, 0.2, 0.3, kind=kind, blocks=("ngrams", *blocks))
        settings = (encoder_training if blocks else ngram_training)(type(data.task))
        return data.task.score(fit(data, settings).valid, data.valid.targets)[data.task.ranking.key]

    assert score() + 0.1 < score("embeddings") < score("embeddings", "columns") - 0.05


def test_one_logit_serves_two_classes():
    data = topics(200, 0.2, 0.3, classes=2)
    model, _, valid = fit(data, replace(MIXED, loss="binary_cross_entropy"))
    assert model.network.shape.sizes[-1] == 1
    assert np.mean(valid.decided == data.valid.targets) > accuracy(data) - 0.02


def test_class_weights_and_bias_are_obeyed():
    data = topics(300, 0.2, 0.2)
    usual, weighted = (
        np.mean(fit(data, replace(MIXED, class_weights=weights)).valid.decided == 0)
        for weights in ("none", {"0": 10.0})
    )
    assert weighted > usual + 0.1
    assert not fit(data, replace(MIXED, bias=False)).model.network.tensors()["bias0"].any()


def test_the_bytes_depend_neither_on_threads_nor_on_an_interruption(tmp_path):
    data = topics(300, 0.2, 0.3)

    def stop(number, _):
        if number == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit(data, MIXED, Checkpoints(tmp_path / "cut", "key", 1), stop)
    resumed = fit(data, MIXED, Checkpoints(tmp_path / "cut", "key", 1))
    with threadpool_limits(1):
        whole = fit(data, MIXED, Checkpoints(tmp_path / "whole", "key", 1))
    assert resumed.run == whole.run
    for name, tensor in whole.model.network.tensors().items():
        assert tensor.tobytes() == resumed.model.network.tensors()[name].tobytes()

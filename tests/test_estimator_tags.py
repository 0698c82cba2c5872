"""`TextClassifier` with tags, and with `sample_weight`."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import f1_score
from sklearn.model_selection import KFold, cross_val_score
from sklearn.preprocessing import MultiLabelBinarizer

import newsdesk
from newsdesk import NewsdeskError, TextClassifier
from tests.encoders import tiny_encoder
from tests.tagged import TAGS, tagged

TEXTS, LISTS = tagged(200)
MATRIX = MultiLabelBinarizer(classes=TAGS).fit_transform(LISTS)
NEW, EXPECTED = ["a refund after the crash", "hello there"], [["billing", "bugs"], []]


@pytest.mark.parametrize("form", [list, pd.Series, lambda lists: list(map(set, lists))])
def test_lists_of_tags_are_answered_with_lists(tmp_path, form):
    model = TextClassifier().fit(TEXTS, form(LISTS))
    assert pickle.loads(pickle.dumps(model)).predict(NEW) == EXPECTED
    assert model.classes_.tolist() == TAGS
    assert ((model.predict_proba(NEW) > 0.5) == [[1, 1, 0], [0, 0, 0]]).all()
    model.save(tmp_path / "model")
    assert newsdesk.load(tmp_path / "model").predict(NEW).tolist() == EXPECTED


@pytest.mark.parametrize(
    "form", [np.array, np.bool_, np.ndarray.tolist, pd.DataFrame, sparse.csr_array]
)
def test_a_matrix_is_answered_with_a_matrix(form):
    said = TextClassifier().fit(TEXTS, given := form(MATRIX)).predict(NEW)
    assert sparse.issparse(said) == sparse.issparse(given)
    assert said.dtype == getattr(given, "dtype", int)
    assert sparse.csr_array(said).toarray().tolist() == [[1, 1, 0], [0, 0, 0]]


def test_numbered_tags_stay_numbers_and_two_rows_are_enough():
    said = TextClassifier().fit(["red fox", "blue hen"], [[7, 3], []]).predict(["red fox"])
    assert said == [[3, 7]]


@pytest.mark.parametrize("is_matrix", [True, False])
def test_the_score_of_tags_is_the_micro_f1(is_matrix):
    texts, lists = tagged(100, seed=1, noise=0.3)
    truth, weights = MultiLabelBinarizer(classes=TAGS).fit_transform(lists), np.arange(100)
    model = TextClassifier().fit(TEXTS, MATRIX if is_matrix else LISTS)
    said = model.model_.decisions(texts)
    assert model.score(texts, truth if is_matrix else lists, weights) == pytest.approx(
        f1_score(truth, said, average="micro", sample_weight=weights)
    )
    assert cross_val_score(model, TEXTS, MATRIX if is_matrix else LISTS, cv=KFold(2)).min() > 0.9


def test_a_tag_that_is_never_likelier_than_not_is_still_given():
    (texts, lists), new = tagged(1000, noise=0.7), tagged(200, seed=1)[0]
    for row, text in enumerate(texts):
        lists[row] += ["urgent"] if "crash" in text and row % 5 < 2 else []
    crashes = np.array(["crash" in text for text in new])
    for calibrate in (False, True):
        model = TextClassifier(calibrate=calibrate).fit(texts, lists)
        said = np.array(["urgent" in tags for tags in model.predict(new)])
        assert said[crashes].mean() > 0.8 > 0.1 > said[~crashes].mean()
    assert model.predict_proba(new)[crashes, -1].mean() == pytest.approx(0.4, abs=0.1)


@pytest.mark.parametrize("more", [{}, {"cascade": True}, {"tune": True, "epochs": 1}])
def test_every_head_on_an_encoder_learns_tags(tmp_path, more):
    tiny_encoder(tmp_path)
    weights = 1 + np.arange(len(TEXTS)) % 2
    model = TextClassifier(encoder=tmp_path, **more).fit(TEXTS, LISTS, weights)
    assert model.score(*tagged(100, seed=1)) > 0.9
    assert len(model.model_.decision.thresholds) == len(TAGS)


def test_tags_are_routed():
    model = TextClassifier(coverage=0.8).fit(TEXTS, LISTS, np.ones(len(TEXTS)))
    texts, truth = tagged(200, seed=1)
    said, handed_off = model.route(texts)
    assert np.mean([one == other for one, other in zip(said, truth, strict=True)]) > 0.9
    assert 0.05 < handed_off.mean() < 0.4


@pytest.mark.parametrize("labels", [("cat", "dog"), (["cat"], ["dog"])])
@pytest.mark.parametrize("heavy", [0, 1])
def test_of_two_labels_for_one_text_the_heavier_wins(labels, heavy):
    weights = np.tile(np.where(np.arange(2) == heavy, 900.0, 100.0), 50)
    model = TextClassifier(calibrate=False).fit(["a pet"] * 100, list(labels) * 50, weights)
    assert list(model.predict(["a pet"])) == [labels[heavy]]


def test_a_row_of_weight_zero_is_as_if_left_out():
    weighed = TextClassifier().fit(TEXTS, LISTS, [3] * 150 + [0] * 50)
    fewer = TextClassifier().fit(TEXTS[:150], LISTS[:150])
    assert np.array_equal(weighed.predict_proba(TEXTS), fewer.predict_proba(TEXTS))


@pytest.mark.parametrize(
    ("settings", "labels", "weights", "message"),
    [
        ({}, [["a"], "b"], None, r"For no tag, give \[\]"),
        ({}, [["a"], []], None, "two different tags"),
        ({}, [["a"], [1]], None, "several types"),
        ({}, [["a"], [["b"]]], None, "itself a collection"),
        ({}, [["a"], ["b"], []], None, "2 texts and 3 labels"),
        ({}, np.array([[0, 2], [1, 0]]), None, "only 0 and 1"),
        ({"rare_lift": 0.1}, [["a"], ["b"]], None, "rare_lift does nothing"),
        ({"class_weights": "balanced"}, [["a"], ["b"]], None, "class_weights does nothing"),
        ({"loss": "hinge"}, [["a"], ["b"]], None, "not for multilabel"),
        ({}, ["a", "b"], [1, 1, 1], "a number for each of 2 texts"),
        ({}, ["a", "b"], [1, np.nan], "a number for each"),
        ({}, ["a", "b"], [1, -1], "none below 0"),
        ({}, ["a", "b"], [0, 0], "a positive weight"),
    ],
)
def test_mistakes_are_named(settings, labels, weights, message):
    with pytest.raises(NewsdeskError, match=message):
        TextClassifier(**settings).fit(["red fox", "blue hen"], labels, weights)

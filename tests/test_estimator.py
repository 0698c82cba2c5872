import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import f1_score, recall_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import newsdesk
from benchmarks import corpora
from benchmarks.peers import svm
from newsdesk import NewsdeskError, TextClassifier
from newsdesk.tasks.probabilities import calibration_error
from tests.encoders import needs_hub, tiny_encoder

TEXTS = ["red fox runs", "blue hen sits", "red fox sleeps", "blue hen eats"]


@pytest.mark.parametrize("pair", [("cat", "dog"), (7, 3), (True, False), (0.5, 1.0), ("a", "A")])
@pytest.mark.parametrize("container", [list, np.array, pd.Series, pd.array])
def test_labels_come_back_in_the_type_that_they_were_given(tmp_path, pair, container):
    model = TextClassifier().fit(container(TEXTS), container(list(pair) * 2))
    model.save(tmp_path / "model")
    for each in (model, newsdesk.load(tmp_path / "model")):
        predicted = each.predict(["fox", "hen"]).tolist()
        assert [(label, type(label)) for label in predicted] == [
            (label, type(label)) for label in pair
        ]


def test_it_works_in_a_pipeline_cross_validation_and_a_grid_search(headlines):
    frame, labels = pd.DataFrame({"title": headlines[0]}), headlines[1]
    pipeline = make_pipeline(FunctionTransformer(lambda rows: rows["title"]), TextClassifier())
    assert cross_val_score(pipeline, frame, labels, cv=3).min() > 0.8
    search = GridSearchCV(
        TextClassifier(), {"max_features": [np.int64(5), None]}, cv=2, scoring="neg_log_loss"
    )
    assert search.fit(frame, labels).best_params_ == {"max_features": None}


def test_it_clones_pickles_and_fits_to_the_same_bytes(headlines, vectors_file):
    model = TextClassifier(vectors_file, seed=3).fit(*headlines)
    expected = model.predict_proba(["zeppelin", *TEXTS])
    assert model.model_.known(["zeppelin"])[0]
    for other in (clone(model).fit(*headlines), pickle.loads(pickle.dumps(model))):
        assert np.array_equal(other.predict_proba(["zeppelin", *TEXTS]), expected)


@pytest.mark.parametrize(
    ("settings", "labels", "message"),
    [
        ({}, ["a"] * 4, "needs two classes"),
        ({}, ["a", "b"], "4 texts and 2 labels"),
        ({}, ["a", "b", None, "a"], "missing"),
        ({}, [1.0, 2.0, np.nan, 1.0], "missing"),
        ({"lr": -1}, [0, 1] * 2, "lr is -1"),
        ({"loss": "mse"}, [0, 1] * 2, "not for classification"),
        ({"vectors": "nowhere.bin"}, [0, 1] * 2, "does not exist"),
    ],
)
def test_mistakes_are_named(settings, labels, message):
    with pytest.raises(NewsdeskError, match=message):
        TextClassifier(**settings).fit(TEXTS, labels)


def test_predicting_before_fitting_is_scikit_learns_error():
    with pytest.raises(NotFittedError):
        TextClassifier().predict(TEXTS)


@pytest.mark.parametrize(
    ("texts", "unseen"),
    [
        (
            ["株価が急落した", "試合に勝った", "株価は上昇", "明日の試合"],
            ["株価に注目", "試合は延期"],
        ),
        (["หุ้นตกหนักวันนี้", "ฟุตบอลชนะแล้ว", "ราคาหุ้นขึ้น", "ทีมฟุตบอลแพ้"], ["ตลาดหุ้นเปิด", "ดูฟุตบอลกัน"]),
    ],
)
def test_it_learns_scripts_that_have_no_spaces(texts, unseen):
    assert TextClassifier().fit(texts, ["stocks", "sport"] * 2).predict(unseen).tolist() == [
        "stocks",
        "sport",
    ]


def test_mistyped_labels_do_not_become_likely_classes(headlines):
    texts, labels = headlines
    typos = [f"typo {row}" for row in range(30)]
    model = TextClassifier().fit(texts[:1200], typos + labels[30:1200])
    assert np.isin(model.predict(texts[1200:]), typos).mean() < 0.01


def test_a_thousand_classes_are_learnt():
    random = np.random.default_rng(0)
    labels = np.tile(np.arange(1000), 4)
    texts = [f"item{label}x{label % 7} about {random.integers(50)}" for label in labels]
    assert (
        TextClassifier().fit(texts[:3000], labels[:3000]).score(texts[3000:], labels[3000:]) > 0.95
    )


def test_a_class_of_one_row_in_a_hundred_is_still_found(shared):
    sms = corpora.sms()
    spam = [row for row, label in enumerate(sms.labels) if label == "spam"]
    rows = sorted(set(range(len(sms.labels))) - set(spam[39:]))
    model = TextClassifier().fit(
        [sms.train[row] for row in rows], [sms.labels[row] for row in rows]
    )
    predicted = model.predict(sms.test)
    assert recall_score(sms.truth, predicted, pos_label="spam") > 0.75
    assert f1_score(sms.truth, predicted, pos_label="ham") > 0.95


@pytest.mark.parametrize("corpus", [corpora.news, corpora.sms, corpora.banking])
def test_its_defaults_keep_up_with_a_tuned_svm_and_are_calibrated(shared, corpus):
    texts = corpus()
    model = TextClassifier().fit(texts.train, texts.labels)
    peer = svm().fit(texts.train, texts.labels).score(texts.test, texts.truth)
    assert model.score(texts.test, texts.truth) >= peer - 0.005
    truth = np.searchsorted(model.classes_, texts.truth)
    assert calibration_error(model.predict_proba(texts.test), truth) < 0.03


def test_a_frame_must_have_the_column_that_was_fitted_on():
    model = TextClassifier().fit(pd.DataFrame({"subj": ["x"] * 4, "text": TEXTS}), [0, 1] * 2)
    assert model.predict(pd.DataFrame({"id": ["hen"], "text": ["fox"]})).tolist() == [0]
    with pytest.raises(NewsdeskError, match='fitted on the column "text", but got id'):
        model.predict(pd.DataFrame({"id": ["fox"]}))


@pytest.mark.parametrize("container", [list, np.array, pd.Series, pd.DataFrame])
def test_numbers_are_not_read_as_words(container):
    with pytest.raises(NewsdeskError, match="got numbers"):
        TextClassifier().fit(container([1.5, 2.0, 1.5, 2.0]), [0, 1] * 2)
    assert len(TextClassifier().fit(TEXTS, [0, 1] * 2).predict(container([np.nan]))) == 1


@pytest.mark.parametrize("cascade", [False, True])
@pytest.mark.parametrize("texts", [TEXTS, TEXTS[:2], ["red fox"] * 2, ["", "?"]])
def test_an_encoder_fits_the_fewest_rows_and_survives_copying(tmp_path, cascade, texts):
    labels = ["fox", "hen"] * (len(texts) // 2)
    model = clone(TextClassifier(encoder=tiny_encoder(tmp_path / "tiny"), cascade=cascade))
    probabilities = model.fit(texts, labels).predict_proba(texts)
    assert probabilities.sum(axis=1) == pytest.approx(1)
    assert texts[0] != TEXTS[0] or model.predict(texts).tolist() == labels
    model.save(tmp_path / "saved")
    for copy in pickle.loads(pickle.dumps(model)), newsdesk.load(tmp_path / "saved"):
        assert np.array_equal(copy.predict_proba(texts), probabilities)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"cascade": True}, "needs an encoder"),
        ({"encoder": True}, "a hub name or a folder"),
        ({"encoder": "./missing"}, "is not a folder"),
        ({"encoder": "auto", "vectors": "words.bin"}, "not both"),
    ],
)
def test_an_encoder_that_cannot_be_used_is_refused(parameters, message):
    with pytest.raises(NewsdeskError, match=message):
        TextClassifier(**parameters).fit(TEXTS, [0, 1, 0, 1])


@needs_hub
def test_an_encoder_learns_from_a_few_labels_what_ngrams_cannot(headlines):
    texts, labels = headlines
    ngrams, encoder = (
        TextClassifier(encoder=name).fit(texts[:24], labels[:24]).score(texts[-200:], labels[-200:])
        for name in (None, "auto")
    )
    assert encoder > ngrams + 0.2

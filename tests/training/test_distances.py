from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import newsdesk
from newsdesk.training.distances import SHRINKAGE, fit_familiarity
from tests.encoders import tiny_encoder

WIDTH = 24


def rows(random, count):
    return (random.standard_normal((count, WIDTH)) * np.geomspace(3, 0.1, WIDTH)).astype(np.float32)


@pytest.mark.parametrize("count", [40, 2000])
def test_new_rows_of_the_same_kind_lie_as_far_as_expected_and_are_familiar(count):
    random = np.random.default_rng(0)
    train, new = rows(random, count), rows(random, 2000)
    familiarity = fit_familiarity(train, np.arange(count))

    covariance = np.cov(train.T, bias=True)
    covariance += (SHRINKAGE + (WIDTH / count) ** 2) * covariance.diagonal().mean() * np.eye(WIDTH)
    center = train.mean(axis=0, keepdims=True)
    distances = 2 * np.log(cdist(new, center, "mahalanobis", VI=np.linalg.inv(covariance))[:, 0])
    assert np.mean(distances < familiarity.typical) == pytest.approx(0.5, abs=0.15)
    found = familiarity.of(new)
    assert (np.diff(found[np.argsort(distances)]) < 1e-6).all()
    assert np.mean(found > 0.5) > 0.95
    assert np.median(familiarity.of(new[:, ::-1])) < 0.01  # as long, but in other directions
    assert familiarity.of(new[7:8]) == found[7]


def test_copies_of_a_row_do_not_make_new_rows_look_far():
    random = np.random.default_rng(0)
    train, new = np.repeat(rows(random, 30), 10, axis=0), rows(random, 500)
    assert np.mean(fit_familiarity(train, np.arange(300) // 10).of(new) > 0.5) > 0.95
    assert np.mean(fit_familiarity(train, np.arange(300)).of(new) > 0.5) < 0.5


@pytest.mark.parametrize("train", [np.ones((50, 4), np.float32), np.eye(5, dtype=np.float32)])
def test_equal_or_few_rows_give_no_measure(train):
    assert fit_familiarity(train, np.arange(len(train))) is None


def test_an_exported_encoder_model_hands_off_foreign_text_that_it_is_confident_about(
    headlines, tmp_path
):
    texts, labels = (column[:300] for column in headlines)
    classifier = newsdesk.TextClassifier(encoder=tiny_encoder(tmp_path / "tiny"), coverage=0.95)
    classifier.fit(texts, labels).save(tmp_path / "model")
    model = newsdesk.load(tmp_path / "model")
    foreign = [f"{word} " * 40 for word in ("bank", "film", "cancer", "shares")]
    assert model.route(foreign)[1].all()
    assert not replace(model, familiarity=None).route(foreign)[1].all()
    assert model.route(headlines[0][300:800])[1].mean() == pytest.approx(0.05, abs=0.04)

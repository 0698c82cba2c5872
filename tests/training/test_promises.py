import numpy as np
import pytest

import newsdesk
from newsdesk import NewsdeskError, TextClassifier
from newsdesk.training import promises


@pytest.fixture(scope="module")
def parts(headlines):
    order = np.random.default_rng(0).permutation(len(headlines[0]))
    texts, labels = (np.array(column)[order] for column in headlines)
    return texts[:1100], labels[:1100], texts[1100:], labels[1100:]


def test_the_precision_holds_on_new_rows_and_is_saved(parts, tmp_path):
    texts, labels, new, truth = parts
    classifier = TextClassifier(precision=0.98).fit(texts, labels)
    said, handed_off = classifier.route(new)
    np.testing.assert_array_equal(said, classifier.predict(new), strict=True)
    assert np.mean(said == truth) < 0.98 <= np.mean((said == truth)[~handed_off])
    assert handed_off.mean() < 0.3
    classifier.save(tmp_path)
    np.testing.assert_array_equal(newsdesk.load(tmp_path).route(new)[1], handed_off)


@pytest.mark.parametrize("plenty", [100, 5000], ids=["held out", "folds"])
def test_the_coverage_holds_on_new_rows(parts, monkeypatch, plenty):
    monkeypatch.setattr(promises, "HELD_OUT_ROWS", plenty)
    _, handed_off = TextClassifier(coverage=0.8).fit(*parts[:2]).route(parts[2])
    assert handed_off.mean() == pytest.approx(0.2, abs=0.08)


def test_a_precision_out_of_reach_warns_and_answers_nothing(parts):
    with pytest.warns(UserWarning, match="A precision of 0.99 cannot be met"):
        classifier = TextClassifier(precision=0.99).fit(parts[0][:100], parts[1][:100])
    assert classifier.route(parts[2])[1].all()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"precision": 95}, "precision is 95, but should be less than 1"),
        ({"coverage": 0}, "coverage is 0, but should be greater than 0"),
        ({"precision": 0.9, "coverage": 0.9}, "precision and coverage are both set"),
        ({"coverage": 0.9}, "all of these are equal"),
    ],
)
def test_what_cannot_give_a_threshold_is_refused(settings, message):
    with pytest.raises(NewsdeskError, match=message):
        TextClassifier(**settings).fit(["same", "Same"], ["a", "b"])

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.preprocessing import normalize

from newsdesk.features import ngrams as module
from newsdesk.features import tokens
from newsdesk.features.ngrams import NgramSettings, fit_ngrams
from newsdesk.features.products import multiply, sum_by_class
from newsdesk.training.torch_engine import multiplied_out
from tests.models import documents

TEXTS = st.lists(
    st.lists(st.text("abé", min_size=3, max_size=6), min_size=1, max_size=6).map(" ".join),
    min_size=1,
    max_size=8,
)


def fitted(texts, **settings):
    ngrams, sparse = fit_ngrams(tokens.words(texts), NgramSettings(**settings), 2)
    return ngrams, multiplied_out(sparse, len(ngrams.keys)).toarray()


def dense(ngrams, texts):
    return multiplied_out(ngrams.transform(documents(texts)).sparse, len(ngrams.keys)).toarray()


def columns(matrix):
    """The columns in a fixed order, since the two libraries number features differently."""
    return np.array(sorted(matrix.T.round(4).tolist()))


@given(TEXTS, TEXTS)
def test_counts_are_those_of_scikit_learn(train, unseen):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "LONGEST_COUNTS", None)
        ngrams, matrix = fitted(train, words=3, characters=(2, 4), weighting="counts")
    peers = [
        CountVectorizer(ngram_range=(1, 3)),
        *(CountVectorizer(analyzer="char_wb", ngram_range=(n, n)) for n in (2, 4)),
    ]
    expected = np.hstack([peer.fit(train).transform(train + unseen).toarray() for peer in peers])
    assert np.array_equal(columns(np.vstack([matrix, dense(ngrams, unseen)])), columns(expected))


def test_a_long_row_of_counts_keeps_its_proportions_at_a_bounded_length():
    _, matrix = fitted(
        ["a a b", "a " * 4000 + "b " * 3000], words=1, characters=(), weighting="counts"
    )
    assert matrix == pytest.approx(np.array([[2, 1], [6.4, 4.8]]))


def test_word_tfidf_is_that_of_scikit_learn(monkeypatch):
    monkeypatch.setattr(module, "IDF_POWER", 1)
    texts = ["red red red fox", "red hen", "the fox and the hen", "red fox"]
    expected = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True).fit_transform(texts).toarray()
    assert columns(fitted(texts, characters=())[1]) == pytest.approx(columns(expected), abs=2e-4)


@given(TEXTS, st.sampled_from([None, 5]))
def test_training_rows_get_the_features_that_prediction_gives_them(texts, most):
    ngrams, matrix = fitted(texts, max_features=most)
    assert matrix == pytest.approx(dense(ngrams, texts))


def test_the_cap_keeps_the_most_frequent_features():
    ngrams, _ = fitted(["a b c", "b c", "c b d"], words=1, characters=(), max_features=2)
    assert dense(ngrams, ["a", "b", "c", "d"]).any(axis=1).tolist() == [False, True, True, False]


@given(TEXTS)
def test_the_rows_of_a_texts_words_add_up_to_its_own(texts):
    ngrams, _ = fitted(texts, words=3)
    text = f"{texts[0]} zzz {texts[-1]} {texts[0]}"
    words, rows = ngrams.explain(documents([text]))
    assert words == list(dict.fromkeys(text.split()))
    assert multiplied_out(rows.sparse, len(ngrams.keys)).sum(axis=0) == pytest.approx(
        dense(ngrams, [text])[0], abs=1e-6
    )


@pytest.mark.parametrize("width", [1, 4, 7, 16, 77, 150])
def test_products_agree_with_scipy(headlines, width):
    ngrams, sparse = fit_ngrams(tokens.words(headlines[0][:50]), NgramSettings(), 2)
    matrix, random = multiplied_out(sparse, len(ngrams.keys)), np.random.default_rng(0)
    values, labels = (
        random.standard_normal((len(ngrams.keys), width)),
        random.integers(width, size=50),
    )
    np.testing.assert_allclose(multiply(sparse, values), matrix @ values, atol=1e-5)
    sums = sum_by_class(sparse, np.arange(50), labels, values.shape)
    np.testing.assert_allclose(sums, matrix.T @ np.eye(width)[labels], atol=1e-5)


def test_held_out_rows_are_given_the_length_of_new_texts(headlines):
    texts = headlines[0][:60]
    ngrams, sparse = fit_ngrams(tokens.words(texts), NgramSettings(characters=()), 2)
    whole = multiplied_out(sparse, len(ngrams.keys)).toarray()
    found = multiplied_out(ngrams.as_if_fitted_on(sparse, np.arange(40)), len(ngrams.keys))
    seen = whole[:40].any(axis=0)
    np.testing.assert_allclose(found.toarray()[:, seen], normalize(whole[:, seen]), atol=1e-6)

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsdesk.downloads.descriptors import Word2VecSettings
from newsdesk.features.keys import hash_strings
from newsdesk.features.vectors.lookup import look_up
from newsdesk.features.vectors.mean import VectorSettings, fit_mean
from newsdesk.features.vectors.store import in_memory
from newsdesk.training.word2vec import train_vectors

WORDS = [
    "us",
    "US",
    "U.S.",
    "Paris",
    "NASA",
    "Spider_Man",
    "long",
    "term",
    "##",
    "##th",
    "#.#",
    "5",
    "0",
    "dont",
    "don't",
    "cat",
]
STORE = in_memory(
    hash_strings(WORDS), np.random.default_rng(0).standard_normal((16, 5)).astype(np.float32)
)


def found(chunk, tokenizer, store=STORE, words=WORDS):
    return [words[row] for row in look_up([chunk], tokenizer, store).rows.columns]


@pytest.mark.parametrize(
    ("chunk", "recipe", "ours"),
    [
        ("US", ["us"], ["US"]),
        ("U.S.", ["us"], ["U.S."]),
        ("paris,", [], ["Paris"]),
        ("Nasa's", [], ["NASA"]),
        ("Spider-Man:", [], ["Spider_Man"]),
        ("long-term", [], ["long", "term"]),
        ("$25", ["0"], ["##"]),
        ("20th", [], ["##th"]),
        ("1.5", ["0"], ["#.#"]),
        ("5", ["0"], ["5"]),
        ("Don't", ["dont"], ["don't"]),
        ("“CAT”", [], ["cat"]),
        ("?!", [], []),
    ],
)
def test_each_tokenizer_finds_its_words(chunk, recipe, ours):
    assert (found(chunk, "recipe"), found(chunk, "vocabulary")) == (recipe, ours)


def test_a_token_table_cuts_unknown_words_into_its_longest_pieces():
    pieces = ["un", "u", "##believ", "##able", "##a"]
    store = in_memory(hash_strings(pieces), np.zeros((5, 2), np.float32), pieces=True)
    assert found("Unbelievable", "vocabulary", store, pieces) == ["un", "##believ", "##able"]
    assert found("unz", "vocabulary", store, pieces) == []


@given(st.lists(st.lists(st.sampled_from(["cat", "long", "term", "qqq"]), max_size=6), min_size=1))
def test_a_text_is_the_mean_of_its_known_words_or_else_zeros(sentences):
    texts = [" ".join(words) for words in sentences]
    means, known = fit_mean(texts, VectorSettings("recipe"), STORE).means(texts)
    for words, mean, is_known in zip(sentences, means, known, strict=True):
        rows = [WORDS.index(word) for word in words if word in WORDS]
        assert is_known == bool(rows)
        assert mean == pytest.approx(
            STORE.values[rows].mean(axis=0) if rows else np.zeros(5), abs=1e-6
        )


@given(st.lists(st.text(), min_size=1), st.sampled_from(["recipe", "vocabulary"]))
def test_any_text_gives_finite_numbers(texts, tokenizer):
    assert np.isfinite(fit_mean(texts, VectorSettings(tokenizer, 0.5), STORE).means(texts)[0]).all()


def test_coverage_counts_tokens_and_texts_with_no_known_word():
    texts = ["cat qqq qqq", "long-zzz cat", "qqq", ""]
    coverage = fit_mean(texts, VectorSettings(), STORE).coverage(texts)
    assert (coverage.tokens, coverage.known_tokens, coverage.texts_with_no_known_word) == (7, 3, 2)
    assert coverage.unknown_words == {"qqq": 3, "zzz": 1}


def test_scaled_means_have_the_asked_length_whatever_the_files_own_scale():
    texts, large = (
        ["cat long", "term", "us cat", "Paris 5"],
        in_memory(hash_strings(WORDS), 50 * STORE.values),
    )
    small, big = (
        fit_mean(texts, VectorSettings(length=0.5), store).means(texts)[0]
        for store in (STORE, large)
    )
    assert big == pytest.approx(small, abs=1e-5)
    assert np.sqrt((small**2).sum(axis=1).mean()) == pytest.approx(0.5)


def test_trained_vectors_are_the_same_each_time(headlines):
    first, second = (
        train_vectors(headlines[0][:300], "recipe", Word2VecSettings(8, 2)) for _ in range(2)
    )
    assert np.array_equal(first.values, second.values)
    assert first.find(["shares", "zeppelin"]).clip(max=0).tolist() == [0, -1]

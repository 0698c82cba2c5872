import unicodedata
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special

from newsdesk import limits
from newsdesk.errors import NewsdeskError
from newsdesk.model import model as module
from newsdesk.tasks.probabilities import fit_temperature

TEXT_MODELS = ["ngrams", "linear", "mlp", "logit"]


@pytest.mark.parametrize("kind", TEXT_MODELS)
def test_a_text_with_no_known_feature_is_marked_and_gets_the_prior(models, kind):
    texts, model = ["", "   ", "🙂🙂", "ζζζζ", "\0", None, "Bank shares"], models[kind]
    assert model.known(texts).tolist() == [False] * 6 + [True]
    assert model.predict_proba(texts)[:6].tolist() == [list(model.task.prior)] * 6


@pytest.mark.parametrize("kind", TEXT_MODELS)
def test_odd_texts_give_probabilities(models, kind):
    texts = ["?!", "bank\0shares\nfall", "\ud83d half", "shares " * 150_000, "x" * 1_000_000]
    assert models[kind].predict_proba(texts).sum(axis=1) == pytest.approx(np.ones(5))


@pytest.mark.parametrize("kind", TEXT_MODELS)
def test_accents_and_widths_in_any_form_give_the_same_prediction(models, kind):
    text = "Café chain's profit up 12"
    wide = "".join(chr(ord(c) + 0xFEE0) if "!" <= c <= "~" else c for c in text)
    first, *others = (
        models[kind].predict_proba([text, unicodedata.normalize("NFD", text), wide]).tolist()
    )
    assert others == [first, first]


def test_a_text_past_the_limit_is_refused(models):
    with pytest.raises(NewsdeskError, match="past the limit"):
        models["ngrams"].predict(["x" * (limits.TEXT_CHARACTERS + 1)])


def test_a_rows_prediction_does_not_depend_on_its_block_or_its_thread(models, table, monkeypatch):
    model = models["hybrid"]
    together = model.predict_proba(table)
    with ThreadPoolExecutor(8) as pool:
        alone = list(
            pool.map(lambda row: model.predict_proba(table.take([row]))[0], range(len(table)))
        )
    np.testing.assert_allclose(alone, together, atol=1e-6)
    monkeypatch.setattr(module, "BLOCK_ROWS", 7)
    np.testing.assert_allclose(model.predict_proba(table), together, atol=1e-6)


def test_columns_are_found_by_name_in_any_container(models, table):
    model, few = models["hybrid"], table.take(range(5))
    frame = pd.DataFrame(
        {"Case": few["case"], "extra": 1, "WORDS": map(int, few["words"]), "text": few["text"]}
    )
    for rows in (
        frame,
        frame.to_dict("list"),
        frame.to_dict("records"),
        frame[["text", "WORDS", "Case"]].to_numpy(),
    ):
        assert np.array_equal(model.predict_proba(rows), model.predict_proba(few))
    with pytest.raises(NewsdeskError, match='no column "case"'):
        model.predict(frame.drop(columns="Case"))
    with pytest.raises(NewsdeskError, match="reads the columns text, words, case"):
        model.predict(few["text"])


def test_a_frame_with_the_wrong_column_or_two_of_one_name_is_refused(models):
    with pytest.raises(NewsdeskError, match='no column "text"'):
        models["ngrams"].predict(pd.DataFrame({"id": ["a"]}))
    with pytest.raises(NewsdeskError, match="same name"):
        models["ngrams"].predict(pd.DataFrame([["a", "b"]], columns=["text", "text"]))


def test_one_string_is_not_taken_for_a_list_of_letters(models):
    with pytest.raises(NewsdeskError, match="list of texts"):
        models["ngrams"].predict("Bank shares fall")


def test_no_rows_give_no_predictions(models):
    assert all(len(model.predict([])) == 0 for model in models.values())


def test_each_task_predicts_in_its_own_terms(models, table):
    assert np.mean(models["logit"].predict(table) == table["health"]) > 0.9
    assert (
        np.mean(models["multilabel"].predict(table) == np.array([table["health"], table["long"]]).T)
        > 0.9
    )
    misses = models["regression"].predict(table)[:, 1] - np.array(table["spaces"], float)
    assert np.abs(misses).mean() < 0.1


def test_the_temperature_minimizes_the_log_loss():
    random = np.random.default_rng(0)
    logits = 2 * random.standard_normal((5000, 4))
    truth = (logits + random.gumbel(size=logits.shape)).argmax(axis=1)

    def log_loss(temperature):
        return -special.log_softmax(3 * logits / temperature, axis=1)[np.arange(5000), truth].mean()

    best = optimize.minimize_scalar(log_loss, bounds=(0.1, 10)).x
    assert fit_temperature(3 * logits, truth[:, None]) == pytest.approx(best, rel=0.005)


def test_twenty_right_rows_do_not_make_a_model_certain():
    temperature = fit_temperature(np.ones((20, 1)), np.ones((20, 1)))
    assert special.expit(1 / temperature) == pytest.approx(21 / 22, abs=1e-3)  # Laplace's rule

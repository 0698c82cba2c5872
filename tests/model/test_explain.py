import numpy as np
import pytest
from scipy import special

from newsdesk.model import export
from newsdesk.model.explain import explain, strongest_words, word_weights
from tests.models import KINDS

ROW = {"text": "Cancer patients sue bank, bank shares fall qqqq", "words": 8, "case": "title"}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "form", [lambda model: model, export.standalone], ids=["trained", "exported"]
)
def test_the_scores_are_the_models_and_in_a_linear_one_the_parts_add_up(models, kind, form):
    model = form(models[kind])
    found = explain(model, ROW)
    link = {"classification": special.softmax, "multilabel": special.expit, "regression": np.array}
    assert link[model.task.kind](found.scores) == pytest.approx(model.run([ROW])[0][0], abs=1e-4)
    assert found.additive == (kind not in ("mlp", "wide"))
    if found.additive:
        assert found.contributions.sum(axis=0) + found.baseline == pytest.approx(
            found.scores, abs=1e-4
        )


def test_words_push_toward_their_own_desks(models):
    model = models["ngrams"]
    found = explain(model, ROW["text"])
    leaning = dict(
        zip(found.parts, model.classes_[found.contributions.argmax(axis=1)], strict=True)
    )
    assert (leaning["patients"], leaning["shares"]) == ("m", "b")
    assert not found.contributions[found.parts.index("qqqq")].any()


def test_a_word_and_a_column_each_have_one_line(models):
    assert explain(models["hybrid"], ROW | {"text": "Bank, bank"}).parts == [
        "bank",
        ",",
        "words = 8",
        "case = title",
    ]


def test_one_words_weights_and_each_classs_strongest_words(models):
    model = models["ngrams"]
    weights, known = word_weights(model, ["film", "qqqq"])
    assert (model.classes_[weights[0].argmax()], known.tolist()) == ("e", [True, False])
    assert "patients" in dict(strongest_words(model, 10)["m"])

import re
from dataclasses import asdict, is_dataclass
from typing import get_args, get_type_hints

import pytest

from newsdesk.errors import NewsdeskError
from newsdesk.features.ngrams import NgramSettings
from newsdesk.project.init.blueprint import override
from newsdesk.settings import recommended
from newsdesk.settings.documents import parse_yaml, read_yaml
from newsdesk.settings.params import Params, check_params
from newsdesk.tasks.classes import Classes
from tests.projects import ROOT


def checked(**changes):
    data = read_yaml(ROOT / "params.yaml")
    override(data, {key.replace("__", "."): value for key, value in changes.items()})
    return check_params(data)


def test_every_mistake_is_listed_at_once():
    with pytest.raises(NewsdeskError) as raised:
        checked(
            train__lrr="1", train__epochs="many", split__test="1.5", models__mlp__features="maen"
        )
    assert str(raised.value).splitlines() == [
        "params.yaml has 4 mistakes:",
        "  - split.test is 1.5, but should be less than 1.",
        "  - train.lrr is not a setting. Did you mean train.lr?",
        "  - train.epochs is many, but should be a whole number.",
        "  - models.mlp.features names maen, which is not under features. Did you mean mean?",
    ]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"train__lr": "0"}, "train.lr is 0, but should be greater than 0"),
        ({"train__lr": "nan"}, "train.lr is nan, but should be a finite number"),
        ({"train__checkpoints": "some"}, "should be a whole number or 'all'"),
        ({"train__optimizer": "adamw"}, "should be 'sgd' or 'adam'"),
        ({"trian__lr": "1"}, "trian is not a setting. Did you mean train"),
        ({"features__tfidf__ngrams__word": "1"}, "Did you mean features.tfidf.ngrams.words"),
        ({"features__mean__needs": "split"}, "needs is split, but should be vectors"),
        ({"vectors": {}}, "uses vectors, but vectors.source is not set"),
        ({"decision__precision": "95"}, "decision.precision is 95, but should be less than 1"),
        ({"decision": {"precision": "0.9", "coverage": "0.9"}}, "are both set"),
        (
            {"decision__coverage": "0.9", "corpus__task": "regression"},
            "decision.coverage does nothing for regression",
        ),
        ({"vectors": None}, "vectors is missing"),
        ({"train__engine": "fused", "train__optimizer": "adam"}, "plain SGD only"),
        ({"models__mlp__init": "zeros"}, "hidden layers cannot learn"),
        ({"models__mlp__head": "mixed"}, "adds up linear models"),
        ({"models__bow__head": "mixed"}, "features.counts has no embeddings"),
        ({"models__linear__head": "cascade"}, "has no ngrams and no embeddings"),
        ({"train__head": "cascade", "corpus__task": "regression"}, "no confidence to go by"),
        ({"models__bow__loss": "mse"}, "classification takes cross_entropy"),
        ({"split__valid": "0.5", "split__test": "0.5"}, "no rows to train on"),
        ({"corpus__label": "title"}, 'names the column "title" twice'),
        ({"models__audit": {"features": "counts"}}, "name of a stage's own files"),
        ({"models__a/b": {"features": "counts"}}, "cannot be a name"),
        ({"models__BOW": {"features": "counts"}}, "only in case"),
        ({"sweep__bow__lr": {"low": "2", "high": "1"}}, "low below high"),
        ({"sweep__bow__lrr": ["1"]}, "Did you mean sweep.bow.lr"),
    ],
)
def test_a_mistake_is_named_with_its_remedy(changes, message):
    with pytest.raises(NewsdeskError, match=message):
        checked(**changes)


def test_a_variant_overrides_the_defaults_and_inherits_the_rest():
    models = checked(train__lr="1e-05", train__seed="3").models
    assert (models["linear"].lr, models["linear"].seed) == (0.00001, 3)
    assert (models["ngrams"].lr, models["hybrid"].lr, models["ngrams"].seed) == (0.5, 0.5, 3)


def test_yaml_does_not_turn_labels_into_other_things():
    assert parse_yaml("{no: 007, None: 1.0, k: null}", "") == {
        "no": "007",
        "None": "1.0",
        "k": None,
    }


def test_an_anchor_is_refused_since_it_would_defeat_an_override():
    with pytest.raises(NewsdeskError, match="line 2 repeats an anchor"):
        parse_yaml("a: &rate 1\nb: *rate", "params.yaml")


def test_the_committed_variants_have_the_settings_that_the_estimator_uses():
    params = checked()
    for name in ("ngrams", "hybrid"):
        assert (
            asdict(params.models[name]).items()
            >= asdict(recommended.ngram_training(Classes)).items()
        )
    assert params.features["tfidf"].ngrams == NgramSettings()
    assert params.features["hybrid"].vectors.length == recommended.VECTOR_LENGTH


def settings_in(kind):
    """The names of a section's settings, and of those of the sections inside it."""
    if not is_dataclass(kind):
        return {name for inner in get_args(kind) for name in settings_in(inner)}
    hints = get_type_hints(kind)
    return set(hints).union(*map(settings_in, hints.values()))


def test_every_setting_is_documented():
    page, names = (ROOT / "docs/parameters.md").read_text(), settings_in(Params)
    assert {"lr", "max_features", "low"} <= names
    assert {name for name in names if not re.search(rf"[`.]{name}[`.]", page)} == set()

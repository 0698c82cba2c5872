import socket

import pytest

from newsdesk.cells import Table
from newsdesk.errors import NewsdeskError
from newsdesk.features.encoder import hub
from newsdesk.features.encoder.choice import ENGLISH, MULTILINGUAL
from newsdesk.project import add
from newsdesk.project.init.bundled import PRESETS, from_preset
from newsdesk.project.init.create import create
from newsdesk.project.init.own_data import from_data
from newsdesk.project.init.survey import Roles
from newsdesk.project.variants import proposals
from newsdesk.settings.documents import read_yaml
from newsdesk.settings.params import read_params
from newsdesk.tables.clean import write_csv
from tests.conftest import HEADLINES
from tests.projects import ROOT, run

SENTENCES = PRESETS / "languages/sentences.csv"


@pytest.fixture(autouse=True)
def a_hub_within_reach(monkeypatch):
    monkeypatch.setattr(hub, "downloaded", lambda *_: None)
    monkeypatch.setattr(hub, "reachable", lambda *_: True)


def init(root, path=HEADLINES, label="CATEGORY", variants=()):
    blueprint = from_data({"train": path}, Roles(label=(label,)), {})
    return "\n".join(create(root, blueprint, {}, variants))


@pytest.mark.parametrize(
    ("path", "label", "offer"),
    [(HEADLINES, "CATEGORY", ENGLISH), (SENTENCES, "language", MULTILINGUAL)],
)
def test_init_pins_an_encoder_for_the_language_and_says_what_it_downloads(
    tmp_path, path, label, offer
):
    said = init(tmp_path, path, label)
    params = read_params(tmp_path / "params.yaml")
    assert list(params.models) == ["encoder", "ngrams", "bow"]
    pinned = read_yaml(tmp_path / params.encoder.source)
    assert pinned == {"hub": offer.hub, "revision": offer.revision}
    assert offer.hub in said
    assert f"downloads it ({offer.megabytes} MB)" in said


def test_a_large_corpus_gets_the_same_encoder_later(tmp_path, monkeypatch):
    init(tmp_path / "small")
    monkeypatch.setattr(add, "ENCODER_ROWS", 1000)
    said = init(tmp_path / "large")
    assert "over 1,000 rows" in said
    assert "newsdesk add encoder" in said
    assert "encoder" not in read_params(tmp_path / "large/params.yaml").models
    add.add_variants(tmp_path / "large", ["encoder"])
    small, large = ((tmp_path / name / "params.yaml").read_text() for name in ("small", "large"))
    assert large == small


def test_init_goes_on_without_a_hub_that_never_answers(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        hub_at = {"HF_ENDPOINT": f"http://127.0.0.1:{silent.getsockname()[1]}"}
        words = "newsdesk", "init", "project", "--data", HEADLINES, "--label=CATEGORY"
        said = run(*words, cwd=tmp_path, HF_HUB_OFFLINE="0", **hub_at).stdout
    assert "nor within reach" in said
    assert "with the variants ngrams, bow." in said


def test_named_variants_are_the_only_ones_and_bring_only_what_they_need(tmp_path):
    init(tmp_path / "own", variants=["encoder"])
    params = read_params(tmp_path / "own/params.yaml")
    assert [*params.models, *params.features] == ["encoder", "encoder"]

    create(tmp_path / "news", from_preset("news"), {}, ["ngrams", "bow"])
    params = read_params(tmp_path / "news/params.yaml")
    assert (set(params.models), params.vectors.source) == ({"ngrams", "bow"}, None)


def test_adding_to_the_news_preset_keeps_its_lines_and_overrules_its_train_section(tmp_path):
    create(tmp_path, from_preset("news"), {"train.seed": 7})
    before = (tmp_path / "params.yaml").read_text().splitlines()
    old = read_params(tmp_path / "params.yaml")
    offered = proposals(old.corpus, 13_356)
    new = [name for name in offered if name not in old.models and name != "student"]
    with pytest.raises(NewsdeskError, match="rows with no label, and there are none"):
        add.add_variants(tmp_path, ["student"])
    add.add_variants(tmp_path, new)

    after = iter((tmp_path / "params.yaml").read_text().splitlines())
    assert all(line in after for line in before if not line.startswith("encoder:"))
    models = read_params(tmp_path / "params.yaml").models
    assert list(models) == [*new, *read_params(ROOT / "params.yaml").models]
    for name in new:
        wanted = vars(offered[name].training) | {"seed": 7, "features": "encoder"}
        assert vars(models[name]) == wanted


def test_a_feature_set_of_the_users_is_not_taken_for_another_of_its_name(tmp_path):
    mine = {"features.hybrid": {"needs": "split", "ngrams": {}}}
    create(tmp_path, from_preset("languages"), mine)
    add.add_variants(tmp_path, ["hybrid"])
    params = read_params(tmp_path / "params.yaml")
    assert params.features[params.models["hybrid"].features].vectors
    assert not params.features["hybrid"].vectors


def test_a_mistake_changes_nothing(tmp_path):
    numbers = {"x": [str(at / 7) for at in range(40)], "y": ["a", "b"] * 20}
    write_csv(Table(numbers), tmp_path / "rows.csv")
    init(tmp_path / "project", tmp_path / "rows.csv", "y", ["linear"])
    before = (tmp_path / "project/params.yaml").read_text()
    for names, message in [
        (["linear"], "already has"),
        (["encoder", "mlp"], "no recommended variant encoder for these columns"),
        (["mpl"], "Did you mean mlp"),
    ]:
        with pytest.raises(NewsdeskError, match=message):
            add.add_variants(tmp_path / "project", names)
    assert (tmp_path / "project/params.yaml").read_text() == before

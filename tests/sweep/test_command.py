import shlex
from dataclasses import replace

import pytest
import yaml
from dvc.utils.cli_parse import to_path_overrides
from dvc.utils.hydra import apply_overrides

from newsdesk.settings.documents import read_yaml
from newsdesk.settings.params import read_params
from newsdesk.sweep.command import as_yaml, exp_run
from tests.projects import ROOT

CHANGES = [
    {"lr": 1e-05, "weight_decay": 3.21e-07, "epochs": 7, "hidden": (8, 16)},
    {"lr": 120.0, "hidden": (), "patience": None, "bias": False, "activation": "none"},
    {"class_weights": {"b": 2.0, "two words": 0.5}, "patience": 3},
]


@pytest.mark.parametrize("name", ["mlp", "big-2", "no", "my model 2"])
@pytest.mark.parametrize("changes", CHANGES)
def test_dvc_turns_the_line_into_exactly_these_settings(tmp_path, name, changes):
    path, document = tmp_path / "params.yaml", yaml.safe_load((ROOT / "params.yaml").read_text())
    document["models"][name] = {"features": "mean", "hidden": [1, 2, 3], "lr": 0.5, "patience": 9}
    path.write_text(yaml.safe_dump(document))
    before = read_params(path).models

    words = shlex.split(exp_run(name, changes, read_yaml(path)["models"][name]))
    assert words[:4] == ["dvc", "exp", "run", "-S"]
    apply_overrides(path, to_path_overrides(words[4::2])["params.yaml"])
    assert read_params(path).models == before | {name: replace(before[name], **changes)}


def test_only_a_key_that_is_not_written_gets_a_plus():
    assert (
        exp_run("mlp", {"lr": 0.1, "hidden": (8, 4)}, {"lr": "1"})
        == "dvc exp run -S models.mlp.lr=0.1 -S '+models.mlp.hidden=[8,4]'"
    )


@pytest.mark.parametrize("name", ["it's", 'a"b', "größe", "2024", "true", "a=b", "$(x)"])
def test_a_name_that_hydra_cannot_read_gets_yaml_instead(name):
    assert exp_run(name, {"hidden": (8,)}, {}) is None
    assert yaml.safe_load(as_yaml(name, {"hidden": (8,)})) == {"models": {name: {"hidden": [8]}}}


def test_weights_that_hydra_would_merge_with_the_written_ones_get_no_line():
    assert exp_run("mlp", {"class_weights": {"b": 2.0}}, {"class_weights": {"t": "3"}}) is None

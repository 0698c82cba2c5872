"""`dvc plots`, on what the pipeline wrote."""

import json
import re

import pytest


@pytest.mark.parametrize(("preset", "variant"), [("diabetes", "mlp"), ("sample", "ngrams")])
def test_dvc_has_the_data_for_every_plot(built, tmp_path, preset, variant):
    project = built(preset, "--preset", preset)
    shown = json.loads(project.run("dvc", "plots", "show", "--json", "--out", tmp_path).stdout)
    assert "errors" not in shown
    tracked = project.run("git", "ls-files", "plots").stdout.splitlines()
    assert set(shown["data"]) == set(tracked) > {f"plots/{variant}/charts/curves.png"}
    for name, [plot] in shown["data"].items():
        if name.endswith(".csv"):
            row, content = plot["content"]["data"]["values"][0], json.dumps(plot["content"])
            fields = set(re.findall(r'"field": "([^"]*)"', content))
            assert fields - {"pivot_field"} <= set(row), name

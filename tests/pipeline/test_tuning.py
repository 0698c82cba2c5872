import shutil

import numpy as np
import pytest

import newsdesk
from newsdesk.tables.clean import read_csv, write_csv
from tests.conftest import HEADLINES
from tests.encoders import tiny_encoder
from tests.projects import Project


def test_a_tuned_variant_is_scored_and_exported_with_its_own_encoder(tmp_path):
    tiny, table = tiny_encoder(tmp_path / "tiny"), tmp_path / "rows.csv"
    write_csv(read_csv(HEADLINES).take(range(0, 1600, 6)), table)
    options = "--label=CATEGORY", "--variant=tuned", f"--set=encoder.source={tiny}"
    project = Project.init(tmp_path / "project", "--data", table, *options)
    project.set("models.tuned.epochs", 1)
    project.set("models.tuned.lr", 0.01)
    project.dvc("repro", "evaluate@tuned")
    parts = read_csv(project.root / "plots/tuned/predictions.csv")["part"]
    assert 100 <= parts.count("valid") < 160

    project.run("newsdesk", "export", "tuned", tmp_path / "model")
    texts = read_csv(project.root / "data/split/test.csv")["TITLE"]
    expected = newsdesk.load(project.root / "data/models/tuned").predict_proba(texts)
    shutil.rmtree(tiny)
    exported = newsdesk.load(tmp_path / "model")
    np.testing.assert_allclose(exported.predict_proba(texts), expected, atol=1e-5)
    for part, scores in exported.about["scores"].items():
        assert scores == pytest.approx(project.metrics("tuned")[part], abs=1e-4)

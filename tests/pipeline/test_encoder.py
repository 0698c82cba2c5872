import shutil

import numpy as np
import pytest

import newsdesk
from newsdesk.features.encoder.encoder import Encoder
from newsdesk.features.vectors.mean import VectorSettings, fit_mean
from newsdesk.project.vectors import store_vectors
from tests.conftest import HEADLINES
from tests.encoders import needs_hub, tiny_encoder
from tests.projects import ROOT, Project

TEXTS = [
    "Bank shares fall",
    "Doctors trial a new cancer drug on patients",
    "Bank shares fall",
    "Film",
]


def test_embeddings_are_a_cached_stage_and_an_export_carries_its_encoder(tmp_path):
    tiny = tiny_encoder(tmp_path / "tiny")
    project = Project.init(
        tmp_path / "project",
        "--data",
        HEADLINES,
        "--label=CATEGORY",
        f"--set=encoder.source={tiny}",
    )
    assert "embed@source" in project.dvc("repro", "evaluate@encoder")
    project.set("features.encoder.embeddings.length", 0.2)
    assert project.dvc("repro", "evaluate@encoder") == {
        "configure",
        "featurize@encoder",
        "train@encoder",
        "evaluate@encoder",
    }

    project.run("newsdesk", "add", "cascade")
    assert project.dvc("repro", "evaluate@cascade", "audit") == {
        "configure",
        "train@cascade",
        "evaluate@cascade",
        "audit",
    }
    assert all(
        0 < project.metrics("cascade")[part]["encoder_share"] < 1 for part in ("valid", "test")
    )
    tiny_encoder(tiny, seed=1)
    assert project.dvc("repro", "audit") == {"embed@source", "audit"}
    tiny_encoder(tiny)

    project.run("newsdesk", "export", "encoder", tmp_path / "model")
    expected = newsdesk.load(project.root / "data/models/encoder").predict_proba(TEXTS)
    shutil.rmtree(tiny)
    exported = newsdesk.load(shutil.move(tmp_path / "model", tmp_path / "moved"))
    np.testing.assert_allclose(exported.predict_proba(TEXTS), expected, atol=1e-5)
    assert exported.about["scores"]["test"] == pytest.approx(
        project.metrics("encoder")["test"], abs=1e-4
    )


@needs_hub
def test_a_hub_model_gives_meaningful_embeddings_and_word_vectors(tmp_path):
    texts = ["Doctors treat patients", "Hospital nurses care for the sick", "Stocks plunge"]
    store = store_vectors(str(ROOT / "data/sources/minilm.yaml"), tmp_path / "store")
    mean = fit_mean(texts, VectorSettings(), store)
    assert mean.means(["Unzeppelinlike"])[1].all()
    for vectors in (
        Encoder("sentence-transformers/all-MiniLM-L6-v2").embed(texts),
        mean.means(texts)[0],
    ):
        assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2]

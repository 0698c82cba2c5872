import os
import shutil

import numpy as np
import pytest

import newsdesk
from newsdesk.features.embeddings import Encoder
from newsdesk.features.vectors.mean import VectorSettings, fit_mean
from newsdesk.project.vectors import store_vectors
from tests.conftest import HEADLINES
from tests.projects import ROOT, Project

transformers = pytest.importorskip("transformers", reason="the encoder extra is not installed")
needs_hub = pytest.mark.skipif(
    not os.environ.get("NEWSDESK_TEST_HUB"),
    reason="NEWSDESK_TEST_HUB does not allow a 90 MB download",
)
TEXTS = [
    "Bank shares fall",
    "Doctors trial a new cancer drug on patients",
    "Bank shares fall",
    "Film",
]


@pytest.fixture
def tiny(tmp_path):
    """A folder with an untrained encoder."""
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "bank", "shares", "film", "a", "on"]
    transformers.set_seed(0)
    sizes = {
        "hidden_size": 8,
        "num_hidden_layers": 1,
        "num_attention_heads": 1,
        "intermediate_size": 8,
    }
    transformers.BertModel(
        transformers.BertConfig(vocab_size=len(pieces), **sizes)
    ).save_pretrained(tmp_path / "tiny")
    transformers.BertTokenizer({piece: at for at, piece in enumerate(pieces)}).save_pretrained(
        tmp_path / "tiny"
    )
    return tmp_path / "tiny"


def test_batches_by_length_give_the_embeddings_of_one_padded_batch(tiny):
    batch = transformers.AutoTokenizer.from_pretrained(tiny)(
        TEXTS, padding=True, return_tensors="pt"
    )
    states = transformers.AutoModel.from_pretrained(tiny)(**batch).last_hidden_state
    sums = (states * batch["attention_mask"][..., None]).sum(1).detach().numpy()
    expected = sums / np.linalg.norm(sums, axis=1, keepdims=True)
    np.testing.assert_allclose(Encoder(folder=str(tiny)).embed(TEXTS), expected, atol=1e-5)


def test_embeddings_are_a_cached_stage_and_an_export_carries_its_encoder(tiny, tmp_path):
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

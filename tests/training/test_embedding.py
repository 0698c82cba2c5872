import numpy as np
import pytest

from newsdesk.errors import NewsdeskError
from newsdesk.features.encoder.encoder import Encoder
from newsdesk.training import embedding, engines
from tests.encoders import tiny_encoder

TEXTS = ["bank shares", "a film", "new cancer drug", "a " * 100, "a " * 100]


def test_the_path_of_a_gpu_agrees_with_the_cpus_and_ignores_the_batch(tmp_path):
    encoder = Encoder(folder=str(tiny_encoder(tmp_path)))
    runner = embedding.on_device(encoder.runner, "cpu")
    values, cut = runner.embed(TEXTS)
    np.testing.assert_allclose(values, encoder.embed(TEXTS), atol=0.01)
    assert values[1].tobytes() == runner.embed(TEXTS[1:2])[0].tobytes()
    assert cut == 2


def test_the_device_is_the_one_that_train_device_names(tmp_path, monkeypatch):
    encoder, used = Encoder(folder=str(tiny_encoder(tmp_path))), []
    monkeypatch.setattr(engines, "gpu", lambda: "cuda")
    monkeypatch.setattr(embedding, "on_device", lambda runner, name: used.append(name) or runner)
    much = ["a" * embedding.GPU_CHARACTERS]
    for texts, device in (TEXTS, "auto"), (much, "cpu"):
        embedding.embed_rows(encoder, texts, device)
    assert used == []
    for texts, device in (much, "auto"), (TEXTS, "cuda"):
        embedding.embed_rows(encoder, texts, device)
    assert used == ["cuda", "cuda"]
    with pytest.raises(NewsdeskError, match="no such device"):
        embedding.embed_rows(encoder, TEXTS, "mps")

import copy
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from newsdesk.features.encoder.encoder import Encoder
from tests.encoders import tiny_encoder


@pytest.fixture
def texts(headlines):
    return [*headlines[0][:150], "", "\ud800", headlines[0][0]]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NEWSDESK_EMBEDDINGS", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.mark.parametrize("precision", ["int8", "float32"])
def test_a_text_has_the_same_bytes_in_any_batch(tiny, texts, precision):
    encoder = Encoder(folder=str(tiny), precision=precision)
    alone = np.concatenate([encoder.embed([text]) for text in texts])
    assert encoder.embed(texts).tobytes() == alone.tobytes()
    assert encoder.embed([]).shape == (0, 32)


def test_int8_is_close_to_float32(tiny, texts):
    rough, exact = (Encoder(folder=str(tiny), precision=each) for each in ("int8", "float32"))
    assert 0 < np.abs(rough.embed(texts) - exact.embed(texts)).max() < 0.02


@pytest.mark.skipif(not shutil.which("valgrind"), reason="valgrind is not installed")
def test_int8_is_as_close_on_a_processor_without_vnni(tiny):
    """Valgrind emulates a processor that has AVX2 at most. Sums that overflow give 0.04 here."""
    script = (
        "import sys; from newsdesk.features.encoder.encoder import Encoder; "
        "print(*Encoder(folder=sys.argv[1]).embed(['doctors trial a new drug'])[0])"
    )
    command = ["valgrind", "--quiet", "--tool=none", sys.executable, "-c", script, tiny]
    exact = Encoder(folder=str(tiny), precision="float32").embed(["doctors trial a new drug"])[0]
    assert np.abs(np.array(subprocess.check_output(command).split(), float) - exact).max() < 0.01


def test_the_cache_computes_only_new_texts_and_changes_no_byte(tiny, texts, cache):
    encoder, computed = Encoder(folder=str(tiny)), []

    def counting(ids):
        computed.append(len(ids))
        return encoder.runner.embed_batch(ids)

    encoder.embed(["bank", "film"], cached=True)
    runner = replace(encoder.runner, embed_batch=counting)
    assert runner.identity == encoder.runner.identity
    computed.clear()
    runner.embed(["film", "drug", "bank"], cached=True)
    assert computed == [1]
    for _ in range(2):
        assert encoder.embed(texts, cached=True).tobytes() == encoder.embed(texts).tobytes()


def test_other_weights_in_the_same_folder_are_not_served_from_the_cache(tiny, cache):
    before = Encoder(folder=str(tiny)).embed(["bank"], cached=True)
    after = Encoder(folder=str(tiny_encoder(tiny, seed=1))).embed(["bank"], cached=True)
    assert (before @ after.T).item() < 0.9


def test_a_damaged_cache_only_costs_time_and_an_unused_one_is_deleted(tiny, cache, caplog):
    encoder = Encoder(folder=str(tiny))
    expected = encoder.embed(["bank"], cached=True)
    [database] = cache.iterdir()
    os.utime(shutil.copy(database, cache / "embeddings-unused.sqlite"), (0, 0))
    database.write_bytes(b"damaged" * 1000)
    assert encoder.embed(["bank"], cached=True).tobytes() == expected.tobytes()
    assert "not cached" in caplog.text
    assert list(cache.iterdir()) == [database]


def test_adapters_add_to_the_folders_weights_and_survive_saving(tiny, texts, tmp_path):
    other = Encoder(folder=str(tiny_encoder(tmp_path / "other")))
    change = np.random.default_rng(0).normal(size=(32, 64)).astype(np.float32)
    tensors = load_file(tiny / "model.safetensors")
    tensors["encoder.layer.1.intermediate.dense.weight"] += change.T
    save_file(tensors, other.path() / "model.safetensors")
    adapters = {"1.up.in": np.eye(32, dtype=np.float32), "1.up.out": change}
    changed = Encoder(folder=str(tiny), adapters=adapters)
    assert changed.embed(texts).tobytes() == other.embed(texts).tobytes()
    saved = copy.deepcopy(changed).save(tmp_path / "saved")
    shutil.rmtree(tiny)
    assert saved.embed(texts).tobytes() == other.embed(texts).tobytes()


def test_embedding_imports_no_training_library_and_sends_no_telemetry(tiny):
    script = (
        "import os, sys; from newsdesk.features.encoder.encoder import Encoder; "
        "Encoder(folder=sys.argv[1]).embed(['bank']); "
        "print({'torch', 'transformers'} & set(sys.modules), os.environ['ORT_DISABLE_TELEMETRY'])"
    )
    assert subprocess.check_output([sys.executable, "-c", script, tiny]).split() == [b"set()", b"1"]

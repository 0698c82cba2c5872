import shutil

import ml_dtypes
import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from newsdesk.errors import NewsdeskError
from newsdesk.features.encoder.encoder import Encoder
from newsdesk.files import read_json, write_json
from tests.encoders import PIECES


def rewrite(folder, change):
    tensors = load_file(folder / "model.safetensors")
    save_file(dict(change(*each) for each in tensors.items()), folder / "model.safetensors")


def configure(folder, **settings):
    write_json(folder / "config.json", read_json(folder / "config.json") | settings)


def add_modules(folder, *kinds, **pooling):
    paths = ["", *kinds[1:]]
    types = [kind if "." in kind else f"sentence_transformers.models.{kind}" for kind in kinds]
    modules = [{"path": path, "type": kind} for path, kind in zip(paths, types, strict=True)]
    write_json(folder / "modules.json", modules)
    write_json(folder / "Pooling/config.json", pooling)


def vocabulary(folder, pieces):
    (folder / "tokenizer.json").unlink()
    (folder / "vocab.txt").write_text("\n".join(pieces))


FAULTS = {
    "weights lack embeddings.word": lambda at: rewrite(at, lambda n, v: (f"body.{n}", v)),
    "weights lack encoder.layer.2": lambda at: configure(at, num_hidden_layers=3),
    "not finite": lambda at: rewrite(at, lambda n, v: (n, v * np.nan)),
    "a width of 48": lambda at: configure(at, hidden_size=48),
    "no tokenizer.json": lambda at: (at / "tokenizer.json").unlink(),
    "knows no words": lambda at: vocabulary(at, PIECES[:5]),
    "more tokens than its weights": lambda at: vocabulary(at, [*PIECES, "more"]),
    "Pickled": lambda at: (at / "model.safetensors").rename(at / "pytorch_model.bin"),
    "header": lambda at: (at / "model.safetensors").write_text("version https://git-lfs"),
    "a gpt2, and not": lambda at: configure(at, model_type="gpt2"),
    "onnx/model.onnx": lambda at: configure(at, position_embedding_type="relative_key"),
    "Transformer LSTM Pooling": lambda at: add_modules(at, "Transformer", "LSTM", "Pooling"),
    "custom.Pooling": lambda at: add_modules(at, "Transformer", "custom.Pooling"),
    "by lasttoken": lambda at: add_modules(at, "Transformer", "Pooling", pooling_mode="lasttoken"),
    "No such file": shutil.rmtree,
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_folder_that_cannot_be_obeyed_is_refused(tiny, cause):
    FAULTS[cause](tiny)
    with pytest.raises(NewsdeskError, match=f"tiny is not a usable encoder.*{cause}"):
        Encoder(folder=str(tiny)).embed(["bank"])


def test_weights_in_bfloat16_are_read(tiny):
    expected = Encoder(folder=str(tiny)).embed(["bank"])
    rewrite(tiny, lambda name, values: (name, values.astype(ml_dtypes.bfloat16)))
    np.testing.assert_allclose(Encoder(folder=str(tiny)).embed(["bank"]), expected, atol=0.02)


def test_an_e5_folder_gets_its_prefix_and_keeps_it_when_saved(tiny, tmp_path):
    expected = Encoder(folder=str(tiny)).embed(["query: bank"])
    e5 = Encoder(folder=str(tiny.rename(tmp_path / "e5-small-v2")))
    assert e5.embed(["bank"]).tobytes() == expected.tobytes()
    assert e5.save(tmp_path / "saved").embed(["bank"]).tobytes() == expected.tobytes()


def test_texts_longer_than_the_model_reads_are_counted(tiny, caplog):
    Encoder(folder=str(tiny)).embed(["a " * 62, "a " * 63, "a " * 63, " " * 10**6 + "a"])
    assert caplog.messages == ["3 of 4 texts were cut to the encoder's 64 tokens."]

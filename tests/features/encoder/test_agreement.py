"""The expected embeddings are sentence-transformers'."""

from dataclasses import replace

import numpy as np
import pytest

from newsdesk.features.encoder.choice import ENGLISH
from newsdesk.features.encoder.contents import GRAPH
from newsdesk.features.encoder.encoder import Encoder
from newsdesk.files import read_json, write_json
from tests.encoders import PIECES, needs_hub

TEXTS = ["Bank shares fall", "Doctors trial a new cancer drug", "FILM", "", "a b é ☃ " * 40]


def theirs(folder, texts=TEXTS, **options):
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(str(folder)).encode(texts, normalize_embeddings=True, **options)


def assert_agrees(folder):
    ours = Encoder(folder=str(folder), precision="float32").embed(TEXTS)
    np.testing.assert_allclose(ours, theirs(folder), atol=2e-5)


def saved(tiny, pooling, *after, **options):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Pooling, Transformer

    modules = [Transformer(str(tiny), max_seq_length=20), Pooling(32, **pooling), *after]
    folder = tiny.with_name("saved")
    SentenceTransformer(modules=modules, **options).save(str(folder), create_model_card=False)
    return folder


@pytest.mark.parametrize("mode", ["mean", "cls", ("max", "mean_sqrt_len_tokens")])
def test_pooling_and_length_are_the_folders(tiny, mode):
    assert_agrees(saved(tiny, {"pooling_mode": mode}))


@pytest.mark.parametrize("pooled", [True, False])
def test_the_default_prompt_leads_each_text(tiny, pooled):
    prompts = {"prompts": {"topic": "new film: "}, "default_prompt_name": "topic"}
    assert_agrees(saved(tiny, {"include_prompt": pooled}, **prompts))


def test_dense_modules_follow_pooling(tiny):
    from sentence_transformers.sentence_transformer.modules import Dense, Normalize

    after = Dense(32, 16), Normalize(), Dense(16, 8, bias=False, activation_function=None)
    assert_agrees(saved(tiny, {}, *after, Dense(8, 8), truncate_dim=6))


@pytest.mark.parametrize("lower", [True, False])
def test_the_settings_of_older_folders_are_obeyed(tiny, lower):
    kinds = {"": "Transformer", "1_Pooling": "Pooling"}
    modules = [
        {"name": kind, "path": path, "type": f"sentence_transformers.models.{kind}"}
        for path, kind in kinds.items()
    ]
    pooling = {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}
    write_json(tiny / "modules.json", modules)
    write_json(tiny / "1_Pooling/config.json", {"word_embedding_dimension": 32} | pooling)
    write_json(tiny / "sentence_bert_config.json", {"max_seq_length": 9, "do_lower_case": lower})
    write_json(tiny / "tokenizer_config.json", {"do_lower_case": False})
    (tiny / "tokenizer.json").unlink()
    (tiny / "vocab.txt").write_text("\n".join(PIECES))
    assert_agrees(tiny)


@pytest.mark.parametrize(
    ("family", "activation"),
    [
        ("camembert", "gelu"),
        ("distilbert", "gelu"),
        ("electra", "gelu"),
        ("mpnet", "gelu"),
        ("roberta", "gelu_new"),
        ("xlm-roberta", "relu"),
    ],
)
def test_each_family_is_read_from_under_a_head_and_from_shards(tiny, family, activation):
    import transformers

    transformers.set_seed(0)
    sizes = read_json(tiny / "config.json") | {"max_position_embeddings": 202}
    sizes |= {"model_type": family, "hidden_act": activation, "embedding_size": 32}
    config = transformers.AutoConfig.for_model(**sizes, initializer_range=0.2)
    (tiny / "model.safetensors").unlink()
    network = transformers.AutoModelForMaskedLM.from_config(config)
    network.save_pretrained(tiny, max_shard_size="40KB")
    tokens = {"tokenizer_class": "BertTokenizer", "model_max_length": 200}
    write_json(tiny / "tokenizer_config.json", tokens)
    assert_agrees(tiny)


@pytest.mark.filterwarnings("ignore")  # of torch's exporter
def test_another_kind_of_model_runs_from_its_own_graph(tiny, tmp_path):
    import torch
    import transformers

    class States(torch.nn.Sequential):
        def forward(self, ids, mask):
            return self[0](input_ids=ids, attention_mask=mask).last_hidden_state

    sizes = read_json(tiny / "config.json") | {"model_type": "albert", "initializer_range": 0.2}
    network = transformers.AutoModel.from_config(transformers.AutoConfig.for_model(**sizes))
    network.save_pretrained(tiny)
    write_json(tiny / "tokenizer_config.json", {"tokenizer_class": "BertTokenizer"})
    (tiny / "onnx").mkdir()
    names, ones = ["input_ids", "attention_mask"], torch.ones((1, 5), dtype=torch.int64)
    options = {"input_names": names, "dynamic_axes": {name: [0, 1] for name in names}}
    torch.onnx.export(States(network), (ones, ones), tiny / GRAPH, dynamo=False, **options)
    saved = Encoder(folder=str(tiny)).save(tmp_path / "saved")
    np.testing.assert_allclose(saved.embed(TEXTS), theirs(tiny), atol=2e-5)


@needs_hub
def test_the_default_model_agrees_with_its_prefix_and_int8_stays_close(headlines):
    texts, encoder = headlines[0][:24], ENGLISH.encoder()
    expected = theirs(encoder.path(), texts, prompt="query: ")
    exact = replace(encoder, precision="float32")
    np.testing.assert_allclose(exact.embed(texts), expected, atol=1e-5)
    assert (encoder.embed(texts) * expected).sum(axis=1).min() > 0.995
    alone = np.concatenate([encoder.embed([text]) for text in texts])
    assert encoder.embed(texts).tobytes() == alone.tobytes()

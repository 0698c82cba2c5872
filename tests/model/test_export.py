import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import newsdesk
from newsdesk.cells import Table
from newsdesk.errors import NewsdeskError
from newsdesk.features.vectors.mean import MeanVectors
from newsdesk.model import export
from tests.models import KINDS, trained
from tests.projects import run

LOAD = """
import sys, newsdesk
newsdesk.load(sys.argv[1]).predict({"text": ["Bank shares fall"], "words": [3], "case": ["title"]})
heavy = {"torch", "pandas", "sklearn", "gensim", "dvc", "matplotlib", "numba", "scipy"}
heavy |= {"pydantic", "pyarrow"}
print(*sorted(heavy & set(sys.modules)))
"""


@pytest.mark.parametrize("kind", KINDS)
def test_an_export_predicts_as_the_trained_model_also_for_words_that_training_lacked(
    models, table, tmp_path, kind
):
    rows = Table(table.columns | {"text": ["zeppelin", *table["text"][1:]]})
    export.save(export.standalone(models[kind]), tmp_path / "model")
    loaded = newsdesk.load((tmp_path / "model").rename(tmp_path / "moved"))
    np.testing.assert_allclose(loaded.run(rows)[0], models[kind].run(rows)[0], atol=1e-5)
    if mean := loaded.featurizer.find(MeanVectors):
        assert loaded.known(rows)[0]
        assert (mean.vectors.folder, mean.dense_width) == (
            None,
            {"mlp": 8, "wide": 20}.get(kind, 4),
        )


@given(
    st.lists(st.sampled_from(["bank", "Banks", "film", "to", "qqq", "!", "patient"])).map(" ".join)
)
def test_merging_words_with_their_ngrams_changes_no_prediction(models, text):
    merged = export.with_merged_words(models["ngrams"])
    assert len(merged.featurizer.transform(Table({"text": ["bank"]})).sparse.spelling.columns) == 1
    np.testing.assert_allclose(merged.run([text])[0], models["ngrams"].run([text])[0], atol=1e-5)


def test_a_small_budget_keeps_the_training_words_that_are_used_most(models):
    small = export.standalone(models["mlp"], megabytes=50 * (12 + 8 * 4) / 1e6 + 1e-9)
    assert small.about["vectors"]["kept"] == 50
    assert small.known(["to", "zeppelin"]).tolist() == [True, False]


def test_loading_and_predicting_import_no_training_library(models, table, tmp_path):
    export.save(export.standalone(models["hybrid"]), tmp_path / "model")
    models["hybrid"].predict(table)  # so that its kernels are compiled
    assert run(sys.executable, "-c", LOAD, "model", cwd=tmp_path).stdout.strip() == ""


def test_only_an_earlier_export_is_replaced(models, tmp_path):
    export.save(models["ngrams"], tmp_path / "model")
    export.save(models["logit"], tmp_path / "model")
    assert list(newsdesk.load(tmp_path / "model").classes_) == ["no", "yes"]
    (tmp_path / "model/notes.txt").write_text("mine")
    (tmp_path / "other").mkdir()
    (tmp_path / "other/model.json").write_text('{"made by": "another tool"}')
    for folder in ("model", "model/notes.txt", "other"):
        with pytest.raises(NewsdeskError, match="something other than a model"):
            export.save(models["ngrams"], tmp_path / folder)
    assert (tmp_path / "model/notes.txt").read_text() == "mine"


def test_an_export_holds_no_card_number_address_or_category_in_clear(table, tmp_path):
    cards = [f"4111 {1000 + row % 50} 4111{row % 50:012}" for row in range(len(table))]
    texts = [
        f"{text} {card} from jdoe{'xyz'[row % 3]}@corpmail.org"
        for row, (text, card) in enumerate(zip(table["text"], cards, strict=True))
    ]
    rows = Table(
        table.columns | {"text": texts, "case": [f"{desk}@corpmail.org" for desk in table["desk"]]}
    )
    export.save(export.standalone(trained("multilabel", rows)), tmp_path / "model")
    stored = b"".join(path.read_bytes() for path in (tmp_path / "model").iterdir())
    assert [
        secret for secret in (b"41110000", b"\n1007", b"jdoe", b"corpmail") if secret in stored
    ] == []
    assert {"from", "shares"} <= set(newsdesk.load(tmp_path / "model").featurizer.common_words())

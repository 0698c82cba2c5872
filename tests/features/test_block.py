"""The new kind of feature that docs/architecture.md shows."""

import re
from dataclasses import dataclass

import numpy as np

import newsdesk
from newsdesk.bounds import Positive
from newsdesk.features import featurizer
from newsdesk.features.block import Block, Context
from newsdesk.features.inputs import dense_inputs
from newsdesk.model.explain import explain
from newsdesk.model.export import save, standalone
from newsdesk.settings.training import Training
from newsdesk.tasks.classes import Classes
from newsdesk.training.data import Data
from newsdesk.training.examples import Labelled
from newsdesk.training.fit import fit
from tests.models import documents
from tests.projects import ROOT


def test_the_documented_block_is_trained_saved_and_explained(tmp_path, monkeypatch):
    [code] = re.findall(r"```py\n(.*?)```", (ROOT / "docs/architecture.md").read_text(), re.DOTALL)
    names = {
        "dataclass": dataclass,
        "Block": Block,
        "Positive": Positive,
        "np": np,
        "dense_inputs": dense_inputs,
    }
    exec(code, names)
    monkeypatch.setattr(featurizer, "BLOCKS", (*featurizer.BLOCKS, names["Length"]))

    labels = np.arange(40) % 2
    rows = documents("x" * (10 + 200 * label) for label in labels)
    fitted, inputs = featurizer.fit_featurizer(
        rows, {"length": names["LengthSettings"]()}, Context(2)
    )
    data = Data(
        Classes.of_indices("y", ("short", "long"), labels),
        fitted,
        Labelled(inputs, labels[:, None]),
    )
    save(standalone(fit(data, Training()).model), tmp_path / "model")
    model = newsdesk.load(tmp_path / "model")
    assert model.predict(["a", "a" * 300]).tolist() == ["short", "long"]
    assert explain(model, "a").parts == ["(length)"]

"""The presets. Each is a few sections of params.yaml, and data."""

from pathlib import Path

import numpy as np

from newsdesk.cells import Table
from newsdesk.errors import NewsdeskError, did_you_mean
from newsdesk.project.init.blueprint import Blueprint, editable, inline, params_with
from newsdesk.tables.clean import read_csv

PRESETS = Path(__file__).parent / "presets"
ID_COLUMNS = 10  # enough measurements to tell the rows apart


def preset_names() -> list[str]:
    return ["news", *sorted(path.parent.name for path in PRESETS.glob("*/params.yaml"))]


def from_preset(name: str) -> Blueprint:
    if name not in (names := preset_names()):
        raise NewsdeskError(
            f"There is no preset {name}.{did_you_mean(name, names)} They are: {', '.join(names)}."
        )
    if name == "news":
        return Blueprint(params_with(""))
    params = params_with((PRESETS / name / "params.yaml").read_text("utf-8"))
    corpus = params["corpus"]
    file = PRESETS / name / Path(corpus["source"]).name
    if file.exists():
        return Blueprint(params, {corpus["source"]: file}, rows=read_csv(file))
    inputs, targets = (
        _random_rows() if name == "random-regression" else _scikit_learn_rows(file.stem)
    )
    corpus["numeric"] += inputs
    corpus.insert(1, "id", editable(inline(list(inputs)[:ID_COLUMNS])))
    columns = {key: list(map(str, values.tolist())) for key, values in (inputs | targets).items()}
    return Blueprint(params, {corpus["source"]: Table(columns)})


def _random_rows() -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
    values = np.random.default_rng(0).standard_normal((1010, 64)).round(5)
    return {f"x{at}": values[at] for at in range(1000)}, {
        f"y{at}": values[1000 + at] for at in range(10)
    }


def _scikit_learn_rows(name: str) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
    from sklearn import datasets

    data = getattr(datasets, f"load_{name}")(**({"scaled": False} if name == "diabetes" else {}))
    target = data.target_names[data.target] if "target_names" in data else data.target
    return dict(zip(map(str, data.feature_names), data.data.T, strict=True)), {"target": target}

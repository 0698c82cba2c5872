"""The lesson presets over many seeds, beside a plain torch loop of each recipe."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from sklearn.linear_model import LinearRegression, LogisticRegression
from torch import nn

from benchmarks.measure import table
from benchmarks.plain_loop import plain_epoch, plain_network
from benchmarks.projects import scratch
from newsdesk.cells import Table
from newsdesk.corpus.split import split_corpus
from newsdesk.features.block import Context, Documents
from newsdesk.features.featurizer import fit_featurizer
from newsdesk.model.decision import Decision
from newsdesk.project.init.blueprint import dump
from newsdesk.project.init.bundled import from_preset
from newsdesk.settings.documents import parse_yaml
from newsdesk.settings.params import check_params
from newsdesk.settings.training import Variant
from newsdesk.tables.clean import write_csv
from newsdesk.tasks.metrics import Scores
from newsdesk.tasks.task import Task
from newsdesk.training.data import Data
from newsdesk.training.examples import Labelled
from newsdesk.training.fit import fit
from newsdesk.training.torch_engine import multiplied_out

_LOSSES = {
    None: nn.CrossEntropyLoss(),
    "cross_entropy": nn.CrossEntropyLoss(),
    "binary_cross_entropy": nn.BCEWithLogitsLoss(),
    "mse": nn.MSELoss(),
    "sum_squared_error": nn.MSELoss(reduction="sum"),
}


@dataclass(frozen=True)
class Outcome:
    """Test scores, or train scores where the preset has no test rows."""

    ours: Scores
    plain: Scores
    linear: Scores
    fall: float  # our first epoch's training loss over our last


def run() -> str:
    rows = []
    for preset, metric, reference in (
        ("diabetes", "rmse", "55.1"),
        ("diabetes", "r2", "0.45"),
        ("breast-cancer", "accuracy", "1.00"),
        ("iris", "accuracy", "0.93"),
        ("languages", "accuracy", ""),
    ):
        outcomes = [outcome(preset, seed, scratch()) for seed in range(10)]
        columns = (
            [getattr(each, who)[metric] for each in outcomes] for who in ("ours", "plain", "linear")
        )
        rows.append(
            [
                f"`{preset}`",
                metric,
                *(f"{np.mean(each):.3g} ± {np.std(each, ddof=1):.2g}" for each in columns),
                reference,
            ]
        )
    xor = [outcome("xor", seed, scratch()) for seed in range(20)]
    solved = (
        f"{sum(getattr(each, who)['accuracy'] == 1 for each in xor)} of 20"
        for who in ("ours", "plain", "linear")
    )
    rows.append(["`xor`", "seeds that reach 1.0", *solved, "1.0"])
    falls = {
        name: min(outcome("random-regression", seed, scratch(), name).fall for seed in range(3))
        for name in ("sgd", "adam")
    }
    fallen = " and ".join(f"{fall:.0e}× under `{name}`" for name, fall in falls.items())
    header = [
        "Preset",
        "Metric",
        "newsdesk",
        "Plain torch loop",
        "scikit-learn, linear",
        "The lesson's one run",
    ]
    remark = f"In `random-regression`, the training loss falls by at least {fallen}."
    return f"{table(header, rows)}\n\n{remark}"


def outcome(preset: str, seed: int, folder: Path, name: str | None = None) -> Outcome:
    blueprint = from_preset(preset)
    params = check_params(parse_yaml(dump(blueprint.params), preset))
    [path] = blueprint.data.values()
    if isinstance(path, Table):
        write_csv(path, path := folder / f"{preset}.csv")
    split = split_corpus({"all": path}, params.corpus, replace(params.split, seed=seed))
    variant = replace(params.models[name or next(iter(params.models))], seed=seed)
    task, parts = split.targets.task, split.targets.parts
    judged = "test" if len(parts["test"].targets) else "train"

    featurizer, train = fit_featurizer(
        Documents(split.tables["train"], params.corpus),
        params.features[variant.features].blocks,
        Context(2),
    )
    test, targets = featurizer.transform(split.tables[judged]), parts["train"].targets
    model, trained, _ = fit(Data(task, featurizer, Labelled(train, targets)), variant)
    x, x_test = (
        multiplied_out(each.sparse, featurizer.sparse_width).toarray()
        if featurizer.sparse_width
        else each.dense
        for each in (train, test)
    )
    if task.kind == "regression":
        linear = task.standardized(LinearRegression().fit(x, targets).predict(x_test))
    else:
        linear = LogisticRegression(max_iter=1000).fit(x, targets[:, 0]).predict_log_proba(x_test)
    plain = _plain_scores(task, variant, x, targets, x_test)
    answers = (
        model.apply(test),
        *(Decision().apply(task, each, test.known) for each in (plain, linear)),
    )
    scores = (task.score(each, parts[judged].targets) for each in answers)
    return Outcome(*scores, trained.curves[0].train_loss / trained.curves[-1].train_loss)


def _plain_scores(
    task: Task, recipe: Variant, x: np.ndarray, targets: np.ndarray, x_test: np.ndarray
) -> np.ndarray:
    torch.manual_seed(recipe.seed)
    loss = _LOSSES[recipe.loss]
    if isinstance(loss, nn.CrossEntropyLoss):
        y, outputs = targets[:, 0].astype(int), len(task.outputs)
    else:
        y = task.standardized(targets)
        y, outputs = y.astype(np.float32), targets.shape[1]
    network = plain_network((x.shape[1], *recipe.hidden, outputs), recipe.activation)
    optimizer = (torch.optim.Adam if recipe.optimizer == "adam" else torch.optim.SGD)(
        network.parameters(), recipe.lr
    )
    epoch = plain_epoch(network, x, y, recipe.batch_size, optimizer, loss)
    for _ in range(recipe.epochs):
        epoch()
    return network(torch.tensor(x_test)).detach().numpy()

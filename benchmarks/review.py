"""How often `newsdesk review` takes a change of seed for a real change, and misses a real loss."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from benchmarks import corpora
from benchmarks.measure import command, table
from benchmarks.projects import NO_ENCODER, news_project, scratch
from newsdesk.cells import Table
from newsdesk.corpus.parts import load_targets
from newsdesk.evaluation.predictions import write_predictions
from newsdesk.review.comparison.answers import Predictions, read_predictions
from newsdesk.review.comparison.verdicts import Comparison, compare
from newsdesk.settings.params import read_params
from newsdesk.settings.paths import FEATURES, PARAMS, SPLIT
from newsdesk.settings.training import Variant
from newsdesk.tables.clean import write_csv
from newsdesk.training.data import Data, load_data
from newsdesk.training.examples import Labelled
from newsdesk.training.fit import fit

PAIRS, DRAWS = 100, 20


@dataclass(frozen=True)
class Runs:
    """A project's variants, trained again and again on its features."""

    root: Path

    @cached_property
    def variants(self) -> dict[str, Variant]:
        return read_params(self.root / PARAMS).models

    @cached_property
    def data(self) -> dict[str, Data]:
        return {
            name: load_data(self.root / FEATURES / each.features)
            for name, each in self.variants.items()
        }

    def answers(self, name: str, seed: int, share: float = 1.0) -> Predictions:
        """On valid, from a random `share` of the training rows."""
        data, random = self.data[name], np.random.default_rng(seed)

        def fewer(rows: Labelled) -> Labelled:
            return replace(rows, rows=np.flatnonzero(random.random(len(rows.targets)) < share))

        folds = tuple(replace(fold, train=fewer(fold.train)) for fold in data.folds)
        data = replace(data, train=fewer(data.train), folds=folds)
        valid = fit(data, replace(self.variants[name], seed=seed)).valid
        path = scratch() / "predictions.csv"
        write_predictions(path, load_targets(self.root / SPLIT).as_used(), {"valid": valid})
        return read_predictions(path.read_text("utf-8"), name)

    def all(self, seed: int) -> dict[str, Predictions]:
        return {name: self.answers(name, seed) for name in self.variants}


def run() -> str:
    news, banking = corpora.news(), corpora.draw(corpora.banking(), 3000, 0)
    customers = list(map(str, np.random.default_rng(0).integers(50, size=len(banking.train))))
    projects = {
        "News, six variants": Runs(news_project()),
        "300 headlines, two variants": _project("300 rows", corpora.draw(news, 300, 0)),
        "3,000 Banking77 rows in 50 groups, two variants": _project(
            "50 groups", banking, customers
        ),
    }
    alarms = [[title, *_alarms(runs)] for title, runs in projects.items()]
    draws = [_project(f"draw {seed}", corpora.draw(news, 1000, seed)) for seed in range(DRAWS // 4)]
    power = [
        ["News", *_power([projects["News, six variants"]], 0.02)],
        ["1,000 headlines", *_power(draws, 0.05)],
    ]
    return "\n\n".join(
        [
            table([f"Of {PAIRS} pairs that differ in seed", "Better or worse", "Worse"], alarms),
            table(
                ["A true loss", "Share of rows kept", "Mean loss on valid", f"Caught, of {PAIRS}"],
                power,
            ),
        ]
    )


def _project(name: str, texts: corpora.Texts, groups: list[str] | None = None) -> Runs:
    root, path = scratch() / name, scratch() / f"{name}.csv"
    columns = {"text": texts.train, "label": texts.labels} | ({"group": groups} if groups else {})
    write_csv(Table(columns), path)
    options = ["--set=split.group=group"] if groups else []
    command("newsdesk", "init", root, "--data", path, "--text", "text", *NO_ENCODER, *options)
    command("dvc", "repro", "featurize@tfidf", "featurize@counts", cwd=root)
    return Runs(root)


def _alarms(runs: Runs) -> list[int]:
    """Seeds 0 and 1, then 2 and 3, and so on, so that the pairs share no run."""

    def verdicts(pair: int) -> set[str]:
        return {
            each.verdict for each in compare(runs.all(2 * pair), runs.all(2 * pair + 1)).values()
        }

    found = list(map(verdicts, range(PAIRS)))
    return [
        sum(bool(each & wanted) for each in found) for wanted in ({"better", "worse"}, {"worse"})
    ]


def _power(projects: list[Runs], loss: float) -> list[object]:
    """`ngrams` loses as many training rows as cost it `loss` of accuracy on average."""

    def pairs(share: float, seeds: range) -> Iterator[Comparison]:
        for seed in seeds:
            runs = projects[seed % len(projects)]
            sides = runs.answers("ngrams", 2 * seed), runs.answers("ngrams", 2 * seed + 1, share)
            yield compare(*({"ngrams": each} for each in sides))["ngrams"]

    def mean_loss(found: Iterable[Comparison]) -> float:
        return -float(np.mean([each.judged.difference() for each in found]))

    low, high = 0.0, 1.0
    for _ in range(6):
        share = (low + high) / 2
        is_too_few = mean_loss(pairs(share, range(PAIRS, PAIRS + DRAWS))) > loss
        low, high = (share, high) if is_too_few else (low, share)
    found = list(pairs(share, range(PAIRS)))
    return [
        f"{share:.2f}",
        f"{mean_loss(found):.3f}",
        sum(each.verdict == "worse" for each in found),
    ]

"""How often `newsdesk review` takes a change of seed for a real change."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from benchmarks.projects import news_project, scratch
from newsdesk.corpus.parts import load_truth
from newsdesk.evaluation.predictions import write_predictions
from newsdesk.review.comparison.answers import Predictions, read_predictions
from newsdesk.review.comparison.significance import ALPHA
from newsdesk.review.comparison.verdicts import Comparison, compare
from newsdesk.settings.params import read_params
from newsdesk.settings.paths import PARAMS, SPLIT
from newsdesk.training.data import training_data
from newsdesk.training.fit import fit

PAIRS = 100


def run() -> str:
    reviews = list(seed_pairs(news_project(), PAIRS, scratch() / "predictions.csv"))
    called = sum(
        any(each.verdict in ("better", "worse") for each in review.values()) for review in reviews
    )
    alone = []
    for name in reviews[0]:
        evidence = (review[name].judged.evidence for review in reviews)
        alone.append(f"`{name}` {sum(bool(each and each.p < ALPHA) for each in evidence)}")
    return (
        f"In {called} of {PAIRS} pairs, some variant was called better or worse. Had each been the "
        f"only variant, the counts would be: {', '.join(alone)}."
    )


def seed_pairs(root: Path, pairs: int, scratch: Path) -> Iterator[dict[str, Comparison]]:
    """Seeds 0 and 1, then 2 and 3, and so on, so that the pairs share no run."""
    params, truth, data = read_params(root / PARAMS), load_truth(root / SPLIT), cache(training_data)

    def run(seed: int) -> dict[str, Predictions]:
        found = {}
        for name, variant in params.models.items():
            task, featurizer, rows, valid = data(variant.features, root)
            model, _ = fit(task, featurizer, replace(variant, seed=seed), rows, valid)
            write_predictions(scratch, truth, {"valid": model.outputs(valid.inputs)})
            found[name] = read_predictions(scratch.read_text("utf-8"), name, params.corpus)
        return found

    return (compare(run(2 * pair), run(2 * pair + 1)) for pair in range(pairs))

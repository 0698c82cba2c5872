"""How often `newsdesk review` takes a change of seed for a real change, and how long it takes.

    python -m benchmarks.review PROJECT [--pairs 100] [--against HEAD]

PROJECT has been reproduced, and is left as it is. The timing includes the paired tests only if the
workspace differs from the revision.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from newsdesk.corpus.parts import load_truth
from newsdesk.errors import without_traceback
from newsdesk.evaluation.comparison.answers import Predictions, read_predictions
from newsdesk.evaluation.comparison.significance import ALPHA
from newsdesk.evaluation.comparison.verdicts import Comparison, compare
from newsdesk.evaluation.predictions import write_predictions
from newsdesk.settings.check import read_params
from newsdesk.training.fit import fit
from newsdesk.workflows.project import PARAMS, SPLIT
from newsdesk.workflows.train import training_data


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


def count_verdicts(root: Path, pairs: int) -> None:
    called: Counter[str] = Counter()
    alone: Counter[str] = Counter()
    reviews = 0
    with tempfile.TemporaryDirectory() as folder:
        for comparisons in seed_pairs(root, pairs, Path(folder) / "predictions.csv"):
            reviews += any(each.verdict in ("better", "worse") for each in comparisons.values())
            for name, each in comparisons.items():
                called[name] += each.verdict in ("better", "worse")
                alone[name] += bool(each.judged.evidence and each.judged.evidence.p < ALPHA)
    print(f"{reviews} of {pairs} pairs of seeds had any variant called better or worse.")
    for name, count in called.items():
        print(f"  {name}: {count}, or {alone[name]} if it were the only variant")


def time_review(root: Path, revision: str, runs: int = 7) -> None:
    newsdesk = str(Path(sys.executable).with_name("newsdesk"))
    for form in ("terminal", "html"):
        command = [newsdesk, "review", revision, "--format", form]
        seconds = []
        for _ in range(runs):
            start = time.perf_counter()
            done = subprocess.run(command, cwd=root, check=True, stdout=subprocess.PIPE, text=True)
            seconds.append(time.perf_counter() - start)
        if form == "terminal":
            print(done.stdout.splitlines()[0])
        median = statistics.median(seconds)
        print(f"  {form}: median {median:.2f} s, from {min(seconds):.2f} to {max(seconds):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("project", type=Path)
    parser.add_argument("--pairs", type=int, default=100)
    parser.add_argument("--against", default="HEAD", metavar="REVISION")
    arguments = parser.parse_args()
    with without_traceback():
        time_review(arguments.project, arguments.against)
        count_verdicts(arguments.project, arguments.pairs)


if __name__ == "__main__":
    main()

"""Everything that Git tracks about one variant: its metrics, its plots' data and its charts."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from newsdesk import files
from newsdesk.corpus.parts import Truth
from newsdesk.escapes import write_sheet
from newsdesk.evaluation.charts.variant import draw_curves, draw_outcomes
from newsdesk.evaluation.predictions import write_predictions
from newsdesk.evaluation.scores import Scores, breakdown, headline, rounded, score, spelled_out
from newsdesk.messages import listing


@dataclass(frozen=True)
class Results:
    name: str
    truth: Truth
    outputs: dict[str, np.ndarray]  # for each part that has rows, in the order train, valid, test
    curves: dict[str, list[float]]
    chosen_epoch: int

    def scores(self) -> dict[str, Scores]:
        task, parts = self.truth.task, self.truth.parts
        return {part: score(task, each, parts[part].targets) for part, each in self.outputs.items()}


def write_results(results: Results, metrics: Path, folder: Path) -> str:
    """Returns a line that sums them up. The charts show the last part."""
    task, (part, outputs) = results.truth.task, list(results.outputs.items())[-1]
    targets, scores = results.truth.parts[part].targets, results.scores()
    write_predictions(folder / "predictions.csv", results.truth, results.outputs)

    details = {name: rounded(each) for name, each in breakdown(task, outputs, targets).items()}
    keys = ("rmse", "mae", "r2") if task.kind == "regression" else ("precision", "recall", "f1")
    lines = ([name, *each.values()] for name, each in details.items())
    write_sheet(folder / "breakdown.csv", ["name", "rows", *keys], lines)
    write_sheet(
        folder / "curves.csv", list(results.curves), zip(*results.curves.values(), strict=True)
    )

    with files.atomic(folder / "charts") as scratch:
        draw_curves(scratch / "curves.png", results.name, results.curves, results.chosen_epoch)
        title = f"{results.name}: {part} {headline(task)} {scores[part][headline(task)]:.4g}"
        draw_outcomes(scratch, title, task, outputs, targets)
    files.write_json(metrics, scores)
    summary = f"{results.name} on {part}: {spelled_out(scores[part])}"
    if missed := [
        name for name, each in details.items() if each["rows"] and each.get("recall") == 0
    ]:
        summary += f"\nIt finds no row of {listing(missed, 5)}."
        summary += " A higher train.rare_lift favours rare classes." * bool(task.classes)
    return summary

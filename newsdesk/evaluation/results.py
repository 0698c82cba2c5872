"""Everything that Git tracks about one variant: its metrics, its plots' data and its charts."""

from dataclasses import dataclass, field
from pathlib import Path

from newsdesk import files
from newsdesk.corpus.parts import Targets
from newsdesk.escapes import write_sheet
from newsdesk.evaluation.charts.abstaining import draw_coverage
from newsdesk.evaluation.charts.variant import draw_curves, draw_outcomes
from newsdesk.evaluation.intervals import scores_with_intervals
from newsdesk.evaluation.predictions import write_predictions
from newsdesk.model.abstention import Abstention, HeldOut
from newsdesk.tasks.metrics import Scores, rounded, spelled_out
from newsdesk.tasks.task import Predicted


@dataclass(frozen=True)
class Results:
    name: str
    targets: Targets  # as used
    predicted: dict[str, Predicted]  # for each part that has rows, in the order train, valid, test
    curves: dict[str, list[float]]
    chosen_epoch: int
    costs: dict[str, Scores] = field(default_factory=dict)  # more figures, for some of the parts
    abstention: Abstention | None = None

    def scores(self) -> dict[str, Scores]:
        task, parts = self.targets.task, self.targets.parts
        return {
            part: task.score(each, parts[part].targets)
            if part == "train"
            else scores_with_intervals(task, each, parts[part], self.abstention)
            | rounded(self.costs.get(part, {}))
            for part, each in self.predicted.items()
        }

    def held_out(self) -> dict[str, HeldOut]:
        """Train stands in where no rows are held out."""
        task, parts = self.targets.task, self.targets.parts
        return {
            part: HeldOut.of(task, self.predicted[part], parts[part].targets, parts[part].groups)
            for part in list(self.predicted)[1:] or ["train"]
        }


def write_results(results: Results, metrics: Path, folder: Path) -> str:
    """Returns what sums them up. The charts show the last part."""
    task, (part, predicted) = results.targets.task, list(results.predicted.items())[-1]
    targets, scores = results.targets.parts[part].targets, results.scores()
    write_predictions(
        folder / "predictions.csv", results.targets, results.predicted, results.abstention
    )

    details = {
        name: rounded(each) for name, each in task.breakdown(predicted.decided, targets).items()
    }
    lines = ([name, *each.values()] for name, each in details.items())
    write_sheet(folder / "breakdown.csv", ["name", *next(iter(details.values()), ["rows"])], lines)
    write_sheet(
        folder / "curves.csv", list(results.curves), zip(*results.curves.values(), strict=True)
    )

    with files.atomic(folder / "charts") as scratch:
        draw_curves(scratch / "curves.png", results.name, results.curves, results.chosen_epoch)
        title = f"{results.name}: {part} {task.headline.key} {scores[part][task.headline.key]:.4g}"
        draw_outcomes(scratch, title, task, predicted, targets)
        if task.has_confidence:
            title = f"{results.name}: answering only the surest rows"
            draw_coverage(scratch / "coverage.png", title, results.held_out(), results.abstention)
    files.write_json(metrics, scores)
    said = [f"{results.name} on {part}: {spelled_out(scores[part])}", *task.advice(details)]
    if results.abstention and results.abstention.shortfall:
        said.append(results.abstention.shortfall)
    return "\n".join(said)

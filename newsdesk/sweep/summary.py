"""A finished sweep, as text, a table of all trials and a chart."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from newsdesk.escapes import aligned, write_sheet
from newsdesk.evaluation.charts.trials import Axis, draw_sweep
from newsdesk.settings.sweep import Range
from newsdesk.sweep.command import spelled
from newsdesk.sweep.space import Space
from newsdesk.sweep.trial import Trial, ranked
from newsdesk.tasks.metrics import Scores
from newsdesk.tasks.task import Task

SHOWN = 5


@dataclass(frozen=True)
class Summary:
    """Trials are shown counted from 1."""

    name: str
    space: Space
    task: Task
    trials: list[Trial]

    @property
    def metric(self) -> str:
        return self.task.objective.key

    @property
    def figures(self) -> tuple[str, str]:
        others = (each.key for each in (self.task.headline, self.task.ranking))
        return self.metric, next(key for key in others if key != self.metric)

    def tally(self) -> str:
        counts = Counter(trial.outcome.status for trial in self.trials)
        return ", ".join(f"{count} {status}" for status, count in counts.most_common())

    def describe(self, scores: Scores) -> str:
        return "valid " + ", ".join(f"{key} {scores[key]}" for key in self.figures)

    def table(self) -> str:
        """The best trials, and the variant as it stands."""
        best = ranked(self.trials, self.metric)[:SHOWN]
        rows = [["trial", f"valid {self.metric}", self.figures[1], *self.space.dimensions]]
        for trial in best if self.trials[0] in best else [*best, self.trials[0]]:
            scores = trial.outcome.scores
            figures = [f"{scores[key]:#.5g}" for key in self.figures if scores]
            label = f"{trial.number + 1}{'' if trial.number else ' (as it stands)'}"
            rows.append([label, *(figures or [trial.outcome.status, ""]), *self._values(trial)])
        return aligned(rows)

    def write_trials(self, path: Path) -> None:
        header = ["trial", "status", *(f"valid_{key}" for key in self.figures)]
        rows = (
            [
                trial.number + 1,
                trial.outcome.status,
                *map(trial.outcome.scores.get, self.figures),
                *self._values(trial),
                trial.outcome.reason,
            ]
            for trial in self.trials
        )
        write_sheet(path, [*header, *self.space.dimensions, "reason"], rows)

    def draw(self, path: Path) -> None:
        tried = [self.space.values(trial.point) for trial in self.trials]
        axes = []
        for key, dimension in self.space.dimensions.items():
            values = [each[key] for each in tried]
            if isinstance(dimension, Range):
                numbers = [each if isinstance(each, int | float) else None for each in values]
                axes.append(Axis(key, numbers, log=dimension.log))
            else:
                names = list(dict.fromkeys(map(spelled, (*dimension, *values))))
                axes.append(Axis(key, [names.index(spelled(each)) for each in values], names))
        scores = [trial.outcome.scores.get(self.metric) for trial in self.trials]
        draw_sweep(path, f"Sweep of {self.name}", f"valid {self.metric}", scores, axes)

    def _values(self, trial: Trial) -> list[str]:
        return list(map(spelled, self.space.values(trial.point).values()))

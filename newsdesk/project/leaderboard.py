"""The report stage: all variants in one table, and which is the best if any clearly is."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np

from newsdesk import files
from newsdesk.corpus.parts import PARTS
from newsdesk.errors import NewsdeskError
from newsdesk.escapes import aligned, write_sheet
from newsdesk.messages import listing
from newsdesk.review.comparison.answers import Answers, read_predictions
from newsdesk.review.comparison.differences import compare_part
from newsdesk.review.comparison.significance import ALPHA
from newsdesk.settings.paths import MODELS, PLOTS, RESUME, metrics_file
from newsdesk.settings.report import ReportPlan
from newsdesk.tasks.metrics import COVERAGE, PRECISION, Scores
from newsdesk.tasks.task import Task


@dataclass(frozen=True)
class Leaderboard:
    task: type[Task]
    variants: dict[str, dict[str, Scores]]  # each one's metrics file
    valid: dict[str, Answers]

    @property
    def parts(self) -> list[str]:
        """The held-out parts that all variants were scored on, or else train."""
        shared = [
            part for part in PARTS[1:] if all(part in each for each in self.variants.values())
        ]
        return shared or ["train"]

    @property
    def columns(self) -> list[tuple[str, str]]:
        """The headline never stands alone, since it may hide a rare class."""
        columns = list(product(self.parts, (self.task.headline.key, self.task.ranking.key)))
        if any(COVERAGE.key in each[self.parts[-1]] for each in self.variants.values()):
            columns += [(self.parts[-1], metric.key) for metric in (COVERAGE, PRECISION)]
        return columns

    def header(self) -> list[str]:
        return ["variant", *(f"{part}_{key}" for part, key in self.columns)]

    def rows(self) -> list[list[str]]:
        return [
            [name, *(_cell(scores[part].get(key)) for part, key in self.columns)]
            for name, scores in self.variants.items()
        ]

    def __str__(self) -> str:
        key, lines = (
            self.task.headline.key,
            [[name.replace("_", " ", 1) for name in self.header()], *self.rows()],
        )
        for at, part in reversed(list(enumerate(self.parts))):
            ends = [
                [each[part].get(f"{key}_{end}", math.nan) for end in ("low", "high")]
                for each in self.variants.values()
            ]
            if not np.isnan(ends).any():
                cells = ["95% interval", *("{:.3f} to {:.3f}".format(*each) for each in ends)]
                for line, cell in zip(lines, cells, strict=True):
                    line.insert(2 + 2 * at, cell)
        return "\n\n".join([aligned(lines), *self._best()])

    def _best(self) -> Iterator[str]:
        if len(self.valid) != len(self.variants) or len(self.variants) == 1:
            return
        metric = self.task.tested[-1]
        best = max(
            self.variants, key=lambda name: metric.sign * self.variants[name]["valid"][metric.key]
        )

        def is_behind(name: str) -> bool:
            evidence = compare_part(self.valid[name], self.valid[best], metric).evidence
            return evidence is not None and evidence.p < ALPHA

        if level := [name for name in self.variants if name != best and not is_behind(name)]:
            yield (
                f"No clear best on valid, by {metric.key}: chance could explain what separates "
                f"{listing([best, *level])}."
            )
        else:
            yield f"Best on valid, by {metric.key}: {best}"


def _cell(score: float | None) -> str:
    return "" if score is None else f"{score:.4f}"


def read_leaderboard(plan: ReportPlan, root: Path = Path()) -> Leaderboard:
    """Of those variants that have been evaluated."""
    paths = {name: root / metrics_file(name) for name in plan.variants}
    found = {name: files.read_json(path) for name, path in paths.items() if path.exists()}
    paths = {name: root / PLOTS / name / "predictions.csv" for name in found}
    parts = {
        name: read_predictions(path.read_text("utf-8"), str(path), plan.task, plan.classes)
        for name, path in paths.items()
    }
    tasks = {type(answers.task) for each in parts.values() for answers in each.values()}
    if len(tasks) != 1:
        cause = (
            "The results are for several tasks" if tasks else "No variant has been evaluated yet"
        )
        raise NewsdeskError(f"{cause}. Run dvc repro.")
    return Leaderboard(
        tasks.pop(), found, {name: each["valid"] for name, each in parts.items() if "valid" in each}
    )


def write_leaderboard(board: Leaderboard) -> None:
    from newsdesk.evaluation.charts.overview import draw_comparison

    write_sheet(PLOTS / "comparison.csv", board.header(), board.rows())
    part, keys = board.parts[-1], (board.task.headline.key, board.task.ranking.key)
    scores = {name: metrics[part] for name, metrics in board.variants.items()}
    draw_comparison(PLOTS / "comparison.png", f"Variants on the {part} rows", scores, keys)


def forget_others(variants: Sequence[str]) -> None:
    """Delete the results of variants that left params.yaml, which DVC would leave behind."""
    evaluated = {path.parent.name for path in PLOTS.glob("*/predictions.csv")}
    for name in evaluated - set(variants):
        generated = ("predictions.csv", "breakdown.csv", "curves.csv", "charts")
        for path in (
            metrics_file(name),
            MODELS / name,
            *(PLOTS / name / each for each in generated),
        ):
            files.remove(path)
        if not any((PLOTS / name).iterdir()):
            (PLOTS / name).rmdir()
    for folder in RESUME.glob("*"):
        if folder.name not in variants:
            files.remove(folder)

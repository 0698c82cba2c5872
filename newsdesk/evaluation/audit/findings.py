"""Running the whole audit: counts for Git, and rows for a person to work through."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from newsdesk.cells import Columns, Table, concatenate
from newsdesk.corpus.parts import PARTS, Truth, load_part, load_truth
from newsdesk.corpus.stratify import group_ids, text_groups
from newsdesk.escapes import write_sheet
from newsdesk.evaluation.audit.learning import LearningCurve, learning_curve
from newsdesk.evaluation.audit.overlap import conflicting, leaked
from newsdesk.evaluation.audit.probe import new_probe
from newsdesk.evaluation.audit.suspects import Suspects, find_suspects
from newsdesk.evaluation.scores import headline, score
from newsdesk.model.outputs import decide
from newsdesk.settings.audit import AuditPlan
from newsdesk.tasks.task import Task
from newsdesk.training.examples import Labelled


@dataclass(frozen=True)
class Findings:
    counts: dict[str, Any]
    curve: LearningCurve
    truth: Truth
    table: Table  # train, valid and test, end to end
    rows: list[tuple[str, int, str]]  # a finding, its row in `table`, and a detail

    def summary(self) -> str:
        leaks = self.counts["leakage"]
        lines = [
            f"{leaks[f'same_{what}']:,} test rows share their {what} with a training row."
            for what in ("text", "group")
            if leaks.get(f"same_{what}")
        ]
        lines += [
            f"{self.counts['conflicting_rows']:,} rows repeat an input under another label.",
            f"{self.counts['suspect_labels']:,} training labels are disputed.",
            f"{self.curve.answer()} {self.curve.metric}."
            if len(self.curve.points) > 1
            else f"{self.curve.answer()}.",
        ]
        return "\n".join(lines)


def audit(split: Path, plan: AuditPlan) -> Findings:
    truth, columns = load_truth(split), plan.columns
    task, (train, valid, test) = truth.task, (truth.parts[part] for part in PARTS)
    tables = {part: load_part(split, part) for part in PARTS}
    table = concatenate(tables.values())
    first_test = len(table) - len(test.targets)

    ids = {"text": text_groups(Columns(columns.text or columns.inputs).texts(table))}
    if group := plan.settings.group:
        ids["group"] = group_ids(map(str.strip, table[table.find(group, "audit.group")]))
    leaks = {
        what: leaked(each, len(train.targets))[len(valid.targets) :] for what, each in ids.items()
    }
    conflicts = conflicting(
        ids["text"], np.concatenate([train.targets, valid.targets, test.targets])
    )

    probe = new_probe(tables["train"], train.targets, task, columns)
    suspects = find_suspects(probe, train.groups, plan.settings.folds)
    curve = learning_curve(
        probe, Labelled(probe.featurizer.transform(tables["valid"]), valid.targets), train.groups
    )
    outputs = probe.train().run(tables["test"])[0]

    leakage: dict[str, float] = {f"same_{what}": int(rows.sum()) for what, rows in leaks.items()}
    subsets = {"": np.ones(len(outputs), bool)} | {
        f"_without_same_{what}": ~rows for what, rows in leaks.items()
    }
    for suffix, kept in subsets.items():
        if kept.any():
            leakage[headline(task) + suffix] = score(task, outputs[kept], test.targets[kept])[
                headline(task)
            ]
    counts = {
        "leakage": leakage,
        "conflicting_rows": len(conflicts),
        "suspect_labels": len(suspects.rows),
        "gain_from_last_doubling": round(curve.gain, 5),
    }
    if task.kind != "regression":
        counts["class_share"] = {
            "smallest": round(min(task.prior), 5),
            "largest": round(max(task.prior), 5),
        }

    rows = [
        ("likely wrong label", row, _second_opinion(task, suspects, row))
        for row in suspects.rows[: plan.settings.suspects].tolist()
    ]
    rows += [("same input, other label", row, "") for row in conflicts.tolist()]
    for what, mask in leaks.items():
        rows += [
            (f"{what} also in train", first_test + row, "") for row in np.flatnonzero(mask).tolist()
        ]
    return Findings(counts, curve, truth, table, rows)


def write_findings(findings: Findings, folder: Path) -> None:
    task, parts = findings.truth.task, findings.truth.parts
    part_of = np.repeat(np.arange(len(PARTS)), [len(parts[part].targets) for part in PARTS])
    columns = findings.table.columns
    lines = (
        [finding, detail, PARTS[part_of[row]], *(cells[row] for cells in columns.values())]
        for finding, row, detail in findings.rows
    )
    write_sheet(folder / "rows.csv", ["finding", "detail", "part", *columns], lines)

    def tally(targets: np.ndarray) -> list[int]:
        if task.names:
            return np.bincount(targets[:, 0].astype(int), minlength=len(task.names)).tolist()
        return (
            (targets == 1).sum(axis=0).tolist()
            if task.answers
            else [len(targets)] * len(task.targets)
        )

    balance = zip(
        task.names or task.targets, *(tally(parts[part].targets) for part in PARTS), strict=True
    )
    write_sheet(folder / "balance.csv", ["label", *PARTS], balance)


def _second_opinion(task: Task, suspects: Suspects, row: int) -> str:
    outputs = suspects.outputs[row]
    decided = decide(task, outputs[None])[0]
    if task.kind == "classification":
        return f"looks like {task.classes[decided[0]]} ({outputs.max():.0%})"
    values = (
        task.answers[at][value] if task.answers else f"{value:.4g}"
        for at, value in enumerate(decided)
    )
    return "looks like " + ", ".join(
        f"{name} {value}" for name, value in zip(task.targets, values, strict=True)
    )

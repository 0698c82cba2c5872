"""Running the whole audit: counts for Git, and rows for a person to work through."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from newsdesk.cells import Columns, Table, concatenate
from newsdesk.corpus.parts import PARTS, Targets, load_part, load_targets
from newsdesk.corpus.stratify import group_ids, text_groups
from newsdesk.escapes import write_sheet
from newsdesk.evaluation.audit.learning import LearningCurve, learning_curve
from newsdesk.evaluation.audit.overlap import conflicting
from newsdesk.evaluation.audit.probe import new_probe
from newsdesk.evaluation.audit.suspects import find_suspects
from newsdesk.features.embeddings import Embedded
from newsdesk.labelling.sheet import new_sheet
from newsdesk.settings.audit import AuditPlan
from newsdesk.settings.paths import SUSPECTS
from newsdesk.training.examples import Labelled


@dataclass(frozen=True)
class Findings:
    counts: dict[str, Any]
    curve: LearningCurve
    targets: Targets
    table: Table  # train, valid and test, end to end
    rows: list[tuple[str, int, str]]  # a finding, its row in `table`, and a detail
    sheet: Table  # the likely wrong labels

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
            f"{self.curve.answer()}.",
        ]
        return "\n".join(lines)


def audit(split: Path, plan: AuditPlan, embedded: Embedded | None = None) -> Findings:
    targets, columns = load_targets(split), plan.columns
    task, (train, valid, test) = targets.task, (targets.parts[part] for part in PARTS)
    tables = {part: load_part(split, part) for part in PARTS}
    table = concatenate(tables.values())
    first_test = len(table) - len(test.targets)
    learnt = sum(len(tables[part]) for part in targets.learnt)

    ids = {"text": text_groups(Columns(columns.text or columns.inputs).texts(table))}
    if group := plan.settings.group:
        ids["group"] = group_ids(map(str.strip, table[table.find(group, "audit.group")]))
    leaks = {what: each[first_test:] < learnt for what, each in ids.items()}
    conflicts = conflicting(
        ids["text"], np.concatenate([train.targets, valid.targets, test.targets])
    )

    probe = new_probe(tables["train"], train, task, columns, embedded)
    suspects = find_suspects(probe, train.groups, plan.settings.folds)
    inputs = {
        part: probe.featurizer.transform(tables[part], embedded.parts[part] if embedded else None)
        for part in PARTS[1:]
    }
    held = Labelled(inputs["valid"], valid.targets)
    chosen = np.zeros(learnt, bool) if targets.chosen is None else targets.chosen
    curve = learning_curve(
        probe,
        held if targets.folds is None else held.none(),
        train.groups,
        ~chosen[: len(train.groups)],
    )
    predicted = probe.answers(None, held, Labelled(inputs["test"], test.targets))

    leakage: dict[str, float] = {f"same_{what}": int(rows.sum()) for what, rows in leaks.items()}
    subsets = {"": np.ones(len(test.targets), bool)} | {
        f"_without_same_{what}": ~rows for what, rows in leaks.items()
    }
    for suffix, kept in subsets.items():
        if kept.any():
            key = task.headline.key
            leakage[key + suffix] = task.score(predicted.take(kept), test.targets[kept])[key]
    counts = {
        "leakage": leakage,
        "conflicting_rows": len(conflicts),
        "suspect_labels": len(suspects.rows),
        "gain_from_last_doubling": round(curve.gain, 5),
        "gain_from_next_doubling": round(curve.forecast, 5),
        **task.balance(),
    }

    outputs, decided = suspects.predicted.outputs, suspects.predicted.decided
    listed = suspects.rows[: plan.settings.suspects]
    sheet = new_sheet(table.take(listed.tolist()), plan.naming, task.labels(decided[listed]))
    rows = [
        ("likely wrong label", row, f"looks like {task.opinion(outputs[row], decided[row])}")
        for row in listed.tolist()
    ]
    rows += [("same input, other label", row, "") for row in conflicts.tolist()]
    for what, mask in leaks.items():
        rows += [
            (f"{what} also in train", first_test + row, "") for row in np.flatnonzero(mask).tolist()
        ]
    return Findings(counts, curve, targets, table, rows, sheet)


def write_findings(findings: Findings, folder: Path) -> None:
    task, parts = findings.targets.task, findings.targets.parts
    part_of = np.repeat(np.arange(len(PARTS)), [len(parts[part].targets) for part in PARTS])
    columns = findings.table.columns
    lines = (
        [finding, detail, PARTS[part_of[row]], *(cells[row] for cells in columns.values())]
        for finding, row, detail in findings.rows
    )
    write_sheet(folder / "rows.csv", ["finding", "detail", "part", *columns], lines)

    sheet = findings.sheet.columns
    write_sheet(folder / SUSPECTS.name, list(sheet), zip(*sheet.values(), strict=True))

    found = [task.breakdown(parts[part].targets, parts[part].targets) for part in PARTS]
    balance = (
        [name, *(each.get(name, {}).get("rows", 0) for each in found)] for name in task.scored
    )
    write_sheet(folder / "balance.csv", ["label", *PARTS], balance)

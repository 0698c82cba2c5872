"""`newsdesk evaluate`"""

import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from newsdesk.cli import options
from newsdesk.errors import NewsdeskError

if TYPE_CHECKING:
    from newsdesk.evaluation.drift import Drift
    from newsdesk.evaluation.fresh import Evaluation
    from newsdesk.tasks.metrics import Scores

MOST_STEADY_ANSWERS = 10  # of more, only those that drifted are shown


def evaluate(
    name: options.ModelName,
    file: Annotated[Path, Argument(metavar="FILE", help="A table, with or without labels.")],
    column: options.TextColumn = None,
    label: Annotated[
        options.Names, Option(metavar="COLUMN", help="Its labels, if not named as in training.")
    ] = None,
    form: Annotated[Literal["table", "json"], Option("--format")] = "table",
    fail_on_drift: Annotated[bool, Option("--fail-on-drift", help="Exit with 1 then.")] = False,
    header: options.HasHeader = None,
    columns: options.ColumnNames = None,
    separator: options.Separator = None,
    quoting: options.Quoting = None,
    encoding: options.Encoding = None,
    member: options.Member = None,
) -> None:
    """Score a model on a table, and say whether its rows have drifted. Nothing is trained.

    \b
    Examples:
      newsdesk evaluate ngrams march.csv
      newsdesk evaluate ../headline-model today.csv --format json --fail-on-drift
    """
    from newsdesk.cells import Table, concatenate
    from newsdesk.cli import streams
    from newsdesk.evaluation.fresh import evaluate_on
    from newsdesk.files import json_text
    from newsdesk.project.models import open_scored

    model = open_scored(name)
    reads, labelling = model.featurizer.reads, model.task.labelling
    if label and len(label) != len(labelling.columns):
        raise NewsdeskError(f"Give --label once for each of: {', '.join(labelling.columns)}.")
    labelling = replace(labelling, columns=tuple(label or labelling.columns), decimal=reads.decimal)
    layout = streams.stated_layout(columns, header, separator, quoting, encoding, member)

    def read(labels: tuple[str, ...]) -> Table:
        return concatenate(streams.file_rows(file, reads, column, labels, layout, "--label"))

    try:
        table, unscored = read(labelling.columns), ""
    except NewsdeskError as error:  # one that is not about the labels comes again
        if label:
            raise
        table, unscored = read(()), f"There are no scores. {error}"
    found = evaluate_on(model, table, None if unscored else labelling)
    found = replace(found, notes=(*found.notes, unscored)) if unscored else found
    sys.stdout.write(json_text(asdict(found)) if form == "json" else _report(found))
    if fail_on_drift and found.drift.untested:
        raise NewsdeskError(f"Drift cannot be tested. {found.drift.untested}")
    if fail_on_drift and found.drift.found:
        sys.exit("The rows have drifted.")


def _report(found: "Evaluation") -> str:
    from newsdesk.escapes import aligned, for_terminal
    from newsdesk.messages import plural
    from newsdesk.tasks.metrics import with_intervals

    head = f"{plural(found.rows, 'row')}, {found.labelled:,} with labels."
    notes = map(for_terminal, found.notes)
    parts = ["\n".join([f"{head} The model answers {found.coverage:.1%}.", *notes])]
    if found.scores:
        columns = {f"training: {part}": each for part, each in found.training_scores.items()}
        shown = {title: with_intervals(each) for title, each in columns.items()}
        lines = [
            [key, now, *(each.get(key, "") for each in shown.values())]
            for key, now in with_intervals(found.scores).items()
        ]
        parts.append(aligned([["score", "now", *shown], *lines], left=len(shown) + 2))
    if found.breakdown:
        lines = [[name, *_figures(each)] for name, each in found.breakdown.items()]
        parts.append(aligned([["", *next(iter(found.breakdown.values()))], *lines]))
    return "\n\n".join([*parts, _drift(found.drift)]) + "\n"


def _figures(scores: "Scores") -> list[str]:
    return [f"{each:,}" if isinstance(each, int) else f"{each:#.4g}" for each in scores.values()]


def _drift(drift: "Drift") -> str:
    from newsdesk.escapes import aligned

    if drift.untested:
        return f"Drift was not tested. {drift.untested}"
    are_many = sum(each.kind == "answer" for each in drift.signals) > MOST_STEADY_ANSWERS
    lines = [
        [
            f"{each.kind.replace('_', ' ')} {each.name}",
            f"{each.now:.3f}",
            f"{each.training:.3f}",
            "drifted" if each.drifted else "",
        ]
        for each in drift.signals
        if each.drifted or each.kind != "answer" or not are_many
    ]
    verdict = "Drift found." if drift.found else "No drift found."
    return aligned([["signal", "now", "training", ""], *lines]) + f"\n\n{verdict}"

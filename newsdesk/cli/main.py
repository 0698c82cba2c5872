"""The `newsdesk` command."""

import typer

from newsdesk.cli import (
    evaluate,
    explain,
    export,
    init,
    labelling,
    predict,
    review,
    scores,
    serve,
    sweep,
)
from newsdesk.cli.program import Version, program, run
from newsdesk.settings.paths import find_root

app = program(
    init.init,
    init.add,
    labelling.suggest,
    labelling.label,
    predict.predict,
    explain.explain,
    evaluate.evaluate,
    export.export,
    serve.serve,
    review.review,
    scores.scores,
    sweep.sweep,
    init.pin,
)


@app.callback(invoke_without_command=True)
def newsdesk(context: typer.Context, version: Version = False) -> None:
    """From a table of labelled text to a classifier, as a reproducible DVC pipeline.

    \b
    Example:
      newsdesk init tickets --data tickets.csv --text body --label team
      cd tickets && dvc repro
      newsdesk predict ngrams "I was charged twice"
    """
    if context.invoked_subcommand != "predict" and (root := find_root()):  # it must start at once
        from newsdesk.project.repository import look_after

        look_after(root)


def main() -> None:
    run(app)

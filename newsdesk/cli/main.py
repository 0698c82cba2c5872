"""The `newsdesk` command."""

import os
import sys
from typing import Annotated

import typer

from newsdesk import __version__
from newsdesk.cli import evaluate, explain, export, init, predict, review, scores, serve, sweep
from newsdesk.errors import without_traceback
from newsdesk.settings.paths import find_root

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    init.init,
    init.add,
    predict.predict,
    explain.explain,
    evaluate.evaluate,
    export.export,
    serve.serve,
    review.review,
    scores.scores,
    sweep.sweep,
    init.pin,
):
    app.command()(command)


@app.callback(invoke_without_command=True)
def newsdesk(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show it.")] = False,
) -> None:
    """From a table of labelled text to a classifier, as a reproducible DVC pipeline.

    \b
    Example:
      newsdesk init tickets --data tickets.csv --text body --label team
      cd tickets && dvc repro
      newsdesk predict ngrams "I was charged twice"
    """
    if version:
        print(f"newsdesk {__version__}")
        raise typer.Exit
    if context.invoked_subcommand != "predict" and (root := find_root()):  # it must start at once
        from newsdesk.project.repository import look_after

        look_after(root)


def main() -> None:
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    with without_traceback():
        try:
            try:
                app()
            finally:
                sys.stdout.flush()
        except BrokenPipeError:  # as after `| head`; Python would try to flush once more on exit
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(1)

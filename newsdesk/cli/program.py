"""What a whole newsdesk and a packaged one share in running their commands."""

import os
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from newsdesk import __version__
from newsdesk.errors import without_traceback


def _show_version(is_asked: bool) -> None:
    if is_asked:
        print(f"newsdesk {__version__}")
        raise typer.Exit


Version = Annotated[bool, typer.Option("--version", help="Show it.", callback=_show_version)]


def program(*commands: Callable[..., None]) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for command in commands:
        app.command()(command)
    return app


def run(app: Callable[[], None]) -> None:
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

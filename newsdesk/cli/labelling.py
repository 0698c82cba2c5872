"""`newsdesk suggest` and `newsdesk label`"""

import os
import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from newsdesk import limits
from newsdesk.escapes import for_terminal


def suggest(
    name: Annotated[
        str | None, Argument(metavar="[MODEL]", help="By default encoder, or else ngrams.")
    ] = None,
    rows: Annotated[int, Option(min=1, max=limits.SHEET_ROWS, metavar="N", help="How many.")] = 100,
    output: Annotated[
        Path | None, Option(metavar="FILE", help="CSV or xlsx; by default data/sheet.xlsx.")
    ] = None,
    suspects: Annotated[
        bool, Option("--suspects", help="Give the audit's likely wrong labels instead.")
    ] = False,
) -> None:
    """Write a sheet of the rows that are most worth labelling.

    \b
    Examples:
      newsdesk suggest --rows 100 --output data/round-1.xlsx
      newsdesk suggest --suspects --output data/check.csv
    """
    from newsdesk.project.suggest import write_suggestions
    from newsdesk.settings.paths import root

    output = output or Path(os.path.relpath(root() / "data/sheet.xlsx"))
    print(for_terminal(write_suggestions(root(), name, rows, output, suspects)))
    print(f"Next: newsdesk label {shlex.quote(str(output))}")


def label(
    sheet: Annotated[Path, Argument(metavar="FILE", help="A filled sheet.")],
    new: Annotated[
        list[str] | None, Option(metavar="LABEL", help="A new label that resembles an old one.")
    ] = None,
) -> None:
    """Take in a sheet's new labels and corrections, all or none.

    \b
    Example:
      newsdesk label data/round-1.xlsx && dvc repro
    """
    from newsdesk.project.label import take_sheet
    from newsdesk.settings.paths import root

    print(*map(for_terminal, take_sheet(root(), sheet, tuple(new or ()))), sep="\n")

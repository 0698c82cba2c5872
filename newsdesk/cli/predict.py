"""`newsdesk predict`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from newsdesk.cli import options
from newsdesk.errors import NewsdeskError
from newsdesk.escapes import for_terminal

if TYPE_CHECKING:
    from newsdesk.model.model import Model


def predict(
    name: options.ModelName,
    texts: Annotated[
        options.Names,
        Argument(metavar="[TEXT]...", help="Or COLUMN=VALUE for each column of the model."),
    ] = None,
    file: Annotated[
        Path | None, Option("--input", metavar="FILE", help="A table, or a .txt file of lines.")
    ] = None,
    column: options.TextColumn = None,
    keep: Annotated[
        options.Names, Option(metavar="COLUMN", help="Copy this column to the output.")
    ] = None,
    top: options.Top = None,
    min_confidence: options.MinConfidence = 0.0,
    form: Annotated[Literal["table", "csv", "jsonl", "parquet"], Option("--format")] = "table",
    checkpoint: options.Checkpoint = None,
    header: options.HasHeader = None,
    columns: options.ColumnNames = None,
    separator: options.Separator = None,
    quoting: options.Quoting = None,
    encoding: options.Encoding = None,
    member: options.Member = None,
) -> None:
    """Label texts: arguments, the lines of standard input, or a file's rows.

    There is one output row for each input row, in order. Its status is ok; unsure, below
    the model's own threshold or --min-confidence; or unknown, where the model knows nothing in
    the input.

    \b
    Examples:
      newsdesk predict ngrams "Central bank holds rates" --top 2
      newsdesk predict ngrams --input new.csv --keep id --format csv
      newsdesk predict ngrams --input new.csv --format parquet > answers.parquet
      cat headlines.txt | newsdesk predict ../headline-model --format jsonl
    """
    from newsdesk.cli import streams
    from newsdesk.cli.formats import write_answers
    from newsdesk.model.export import with_merged_words
    from newsdesk.model.replies import reply
    from newsdesk.model.specimen import specimen_reply
    from newsdesk.project.models import open_model

    if texts and file:
        raise NewsdeskError("Give texts or --input, not both.")
    if not file and any(
        each is not None
        for each in (column, keep or None, header, columns, separator, quoting, member)
    ):
        raise NewsdeskError(
            "--column, --keep and the layout options are for a table. Name it with --input."
        )
    if form == "parquet" and sys.stdout.isatty():
        raise NewsdeskError("Parquet is not for a terminal. Add: > answers.parquet")
    model = open_model(name, checkpoint)
    model = model if texts else with_merged_words(model, in_place=True)
    say_shortfall(model)
    reads = model.featurizer.reads
    if texts:
        blocks = iter([streams.argument_rows(texts, reads)])
    elif file:
        layout = streams.stated_layout(columns, header, separator, quoting, encoding, member)
        blocks = streams.file_rows(file, reads, column, keep or [], layout)
    elif sys.stdin is None:
        raise NewsdeskError("Standard input is closed. Give texts, or --input.")
    else:
        blocks = streams.line_rows(sys.stdin.buffer, "Standard input", reads, encoding)
    answers = (reply(model, block, top or 0, min_confidence) for block in blocks)
    if form == "parquet":
        from newsdesk.cli.to_parquet import write_parquet

        write_parquet(answers, specimen_reply(model, top or 0), sys.stdout.buffer)
    else:
        write_answers(answers, form)


def say_shortfall(model: "Model") -> None:
    if (abstention := model.decision.abstention) and abstention.shortfall:
        print(for_terminal(abstention.shortfall), file=sys.stderr)

"""`newsdesk predict`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from newsdesk.errors import NewsdeskError
from newsdesk.escapes import for_terminal

if TYPE_CHECKING:
    from newsdesk.model.model import Model

ModelName = Annotated[
    str, Argument(metavar="MODEL", help="A variant of this project, or a model's folder.")
]
Checkpoint = Annotated[int | None, Option(metavar="EPOCH", help="Use the weights of this epoch.")]
Top = Annotated[int | None, Option(min=1, metavar="K", help="Give the K likeliest labels.")]
MinConfidence = Annotated[float, Option(min=0, max=1, help="Give no label below this.")]
Names = list[str] | None


def predict(
    name: ModelName,
    texts: Annotated[
        Names, Argument(metavar="[TEXT]...", help="Or COLUMN=VALUE for each column of the model.")
    ] = None,
    file: Annotated[
        Path | None, Option("--input", metavar="FILE", help="A table, or a .txt file of lines.")
    ] = None,
    column: Annotated[
        str | None, Option("--column", "--text", metavar="COLUMN", help="Its column of text.")
    ] = None,
    keep: Annotated[Names, Option(metavar="COLUMN", help="Copy this column to the output.")] = None,
    top: Top = None,
    min_confidence: MinConfidence = 0.0,
    form: Annotated[Literal["table", "csv", "jsonl"], Option("--format")] = "table",
    checkpoint: Checkpoint = None,
    header: Annotated[bool | None, Option(help="Whether the file has a header.")] = None,
    columns: Annotated[
        str | None, Option(metavar="A,B,...", help="Names for a file with no header.")
    ] = None,
    separator: Annotated[str | None, Option(help=r"The character between cells, or \t.")] = None,
    quoting: Annotated[bool | None, Option(help="Whether quotes enclose cells.")] = None,
    encoding: Annotated[str | None, Option(help="Such as cp1252. Also for standard input.")] = None,
    member: Annotated[str | None, Option(help="The file in a zip, or the sheet.")] = None,
) -> None:
    """Label texts: arguments, the lines of standard input, or a file's rows.

    There is one output row for each input row, in order. Its status is ok; unsure, below
    the model's own threshold or --min-confidence; or unknown, where the model knows nothing in
    the input.

    \b
    Examples:
      newsdesk predict ngrams "Central bank holds rates" --top 2
      newsdesk predict ngrams --input new.csv --keep id --format csv
      cat headlines.txt | newsdesk predict ../headline-model --format jsonl
    """
    from newsdesk.cli import streams
    from newsdesk.cli.formats import write_answers
    from newsdesk.model.export import with_merged_words
    from newsdesk.model.replies import reply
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
    model = open_model(name, checkpoint)
    model = model if texts else with_merged_words(model, in_place=True)
    say_shortfall(model)
    reads = model.featurizer.reads
    if texts:
        blocks = iter([streams.argument_rows(texts, reads)])
    elif file:
        from newsdesk.tables.layout import Layout

        named = tuple(columns.split(",")) if columns else None
        encoding = encoding or streams.project_encoding()
        layout = Layout(named, header, separator, quoting, encoding, member, as_flags=True)
        blocks = streams.file_rows(file, reads, column, keep or [], layout)
    elif sys.stdin is None:
        raise NewsdeskError("Standard input is closed. Give texts, or --input.")
    else:
        blocks = streams.line_rows(sys.stdin.buffer, "Standard input", reads, encoding)
    write_answers((reply(model, block, top or 0, min_confidence) for block in blocks), form)


def say_shortfall(model: "Model") -> None:
    if (abstention := model.decision.abstention) and abstention.shortfall:
        print(for_terminal(abstention.shortfall), file=sys.stderr)

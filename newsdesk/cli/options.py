"""Arguments and options that several commands take."""

from typing import Annotated

from typer import Argument, Option

Names = list[str] | None

ModelName = Annotated[
    str, Argument(metavar="MODEL", help="A variant of this project, or a model's folder.")
]
Checkpoint = Annotated[int | None, Option(metavar="EPOCH", help="Use the weights of this epoch.")]
Top = Annotated[int | None, Option(min=1, metavar="K", help="Give the K likeliest labels.")]
MinConfidence = Annotated[float, Option(min=0, max=1, help="Give no label below this.")]

TextColumn = Annotated[
    str | None, Option("--column", "--text", metavar="COLUMN", help="Its column of text.")
]
HasHeader = Annotated[bool | None, Option(help="Whether the file has a header.")]
ColumnNames = Annotated[
    str | None, Option(metavar="A,B,...", help="Names for a file with no header.")
]
Separator = Annotated[str | None, Option(help=r"The character between cells, or \t.")]
Quoting = Annotated[bool | None, Option(help="Whether quotes enclose cells.")]
Encoding = Annotated[str | None, Option(help="Of the input, such as cp1252.")]
Member = Annotated[str | None, Option(help="The file in a zip, or the sheet.")]

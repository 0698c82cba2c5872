"""What a user may state about a file, and the size of the blocks that it is read in."""

from dataclasses import dataclass

BLOCK_ROWS = 20_000
BLOCK_CHARACTERS = 2**21


@dataclass(frozen=True)
class Layout:
    """How a file is laid out. None means that the reader works it out."""

    columns: tuple[str, ...] | None = None  # names for a file that has no header
    header: bool | None = None
    separator: str | None = None
    quoting: bool | None = None
    encoding: str | None = None
    member: str | None = None  # the file inside a zip, or the Excel sheet

"""What a user may state about a file, and the size of the blocks that it is read in."""

from dataclasses import dataclass, field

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
    member: str | None = None  # a file in a zip, a sheet, or a key of a JSON object
    as_flags: bool = field(default=False, compare=False)  # else the user states it in params.yaml

    def spell(self, setting: str) -> str:
        """A setting as the user would write it."""
        return f"--{setting}" if self.as_flags else f"corpus.{setting}"

    def switch(self, setting: str, on: bool) -> str:
        """How to turn a setting on or off."""
        if self.as_flags:
            return f"add --{setting}" if on else f"add --no-{setting}"
        return f"set corpus.{setting} to {str(on).lower()}"

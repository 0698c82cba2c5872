"""An unfinished download, which a later attempt or a later run may continue."""

import os
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from newsdesk import files


@dataclass(frozen=True)
class Version:
    """What identifies the file that a server is sending. Only parts of one version are joined."""

    validator: str | None
    length: int | None
    gzipped: bool


class Partial:
    """The bytes received so far and their version, kept beside the target between runs."""

    def __init__(self, target: Path) -> None:
        self.path = target.with_name(".received")
        self._note = target.with_name(".received.json")

    def size(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0

    def resume(self) -> Version | None:
        """The version to ask the rest of, or None if the file has to start again."""
        with suppress(FileNotFoundError, ValueError, TypeError):
            version = Version(**files.read_json(self._note))
            if version.validator and self.size():
                if self.size() == version.length:
                    # Killed while being checked. Asking for no bytes at all would bring a 416.
                    os.truncate(self.path, self.size() - 1)
                return version
        return None

    def label(self, version: Version) -> None:
        files.write_json(self._note, asdict(version))

    def discard(self) -> None:
        files.remove(self._note)
        files.remove(self.path)

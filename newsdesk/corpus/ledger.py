"""split.lock: the part that each row was given, so that no edit of the table moves it.

It has a line for every row that the split has ever seen, with a part and a key. Lines stand alone,
so Git can merge two versions by keeping the lines of both.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from newsdesk.corpus.parts import PARTS
from newsdesk.errors import NewsdeskError
from newsdesk.git import try_git

NEW = -1  # the part of a row that has none yet
_HEADING = "# The part of each row, by a hash of its corpus.id. Commit this file. Rule {}\n"
_LINE = np.dtype([("part", "S6"), ("key", "S12"), ("end", "S1")])
_SPELLED = np.array([part.ljust(6) for part in PARTS], "S6")
_COMMENT = re.compile(rb"#.*\n")


@dataclass(frozen=True)
class Ledger:
    rule: str  # a hash of the settings under which the parts were dealt
    keys: np.ndarray = field(default_factory=lambda: np.zeros(0, np.uint64))  # sorted
    parts: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int8))

    def find(self, keys: np.ndarray) -> np.ndarray:
        """Each key's part, or NEW."""
        if not len(self.keys):
            return np.full(len(keys), NEW)
        at = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[at] == keys, self.parts[at], NEW)

    def extended(self, keys: np.ndarray, parts: np.ndarray) -> "Ledger":
        """A key keeps the first part that it was given."""
        keys, first = np.unique(np.concatenate([self.keys, keys]), return_index=True)
        return Ledger(self.rule, keys, np.concatenate([self.parts, parts])[first])

    def to_bytes(self) -> bytes:
        digits = np.frombuffer(self.keys.astype(">u8").tobytes().hex().encode(), "S4, S12")
        lines = np.empty(len(self.keys), _LINE)
        lines["part"], lines["key"], lines["end"] = _SPELLED[self.parts], digits["f1"], b"\n"
        return _HEADING.format(self.rule).encode() + lines.tobytes()


def recall(path: Path, rule: str) -> Ledger:
    """The ledger at `path`; or its last commit, after a try of other settings; or a new one."""
    if not path.exists():
        return Ledger(rule)
    if ledger := parse_ledger(path.read_bytes(), rule):
        return ledger
    committed = try_git("show", f"HEAD:./{path.name}", root=path.parent)
    return parse_ledger(f"{committed}\n".encode(), rule) or Ledger(rule)


def parse_ledger(content: bytes, rule: str) -> Ledger | None:
    """None for that of another rule."""
    content = content.replace(b"\r\n", b"\n")
    if set(_COMMENT.findall(content)) != {_HEADING.format(rule).encode()}:
        return None
    try:
        lines = np.frombuffer(_COMMENT.sub(b"", content), _LINE)
        _, parts = np.nonzero(lines["part"][:, None] == _SPELLED)
        digits = np.frombuffer(bytes.fromhex(lines["key"].tobytes().decode()), np.uint8)
        keys = np.pad(digits.reshape(len(parts), 6), ((0, 0), (2, 0))).view(">u8")[:, 0]
    except ValueError:
        raise NewsdeskError(
            "split.lock is not as newsdesk wrote it. Restore it with Git. If you delete it "
            "instead, all rows are split anew."
        ) from None
    return Ledger(rule).extended(keys.astype(np.uint64), parts)

"""Files that hold several tables: which one to read, and which part of a corpus each is."""

import re
from collections.abc import Sequence

from newsdesk.errors import NewsdeskError
from newsdesk.messages import listing
from newsdesk.tables.layout import Layout

_PART_NAMES = {
    "train": "train(ing)?",
    "valid": "val(id(ation)?)?|dev",
    "test": "test(ing)?",
}


class MemberError(NewsdeskError):
    """The user must choose among `members`, unless their names show them to be parts."""

    def __init__(self, problem: str, kind: str, members: Sequence[str], layout: Layout) -> None:
        super().__init__(
            f"{problem}. Its {kind} are: {listing(members)}. "
            f"Set {layout.spell('member')} to one of them."
        )
        self.members = list(members)


def as_parts(members: Sequence[str]) -> dict[str, str]:
    """The member for each part. Empty unless one is for training, and none has a rival."""
    stems = {member: member.rpartition("/")[2].partition(".")[0].lower() for member in members}
    for prefix in ("", r"(.*[\W_])?"):  # `train` goes before `extra_train`
        found = {
            part: [
                member for member, stem in stems.items() if re.fullmatch(f"{prefix}({names})", stem)
            ]
            for part, names in _PART_NAMES.items()
        }
        if found["train"]:
            is_clear = all(len(matches) <= 1 for matches in found.values())
            return {part: matches[0] for part, matches in found.items() if matches and is_clear}
    return {}

"""Telling a new label from a misspelt one."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from newsdesk.cells import Names
from newsdesk.errors import NewsdeskError
from newsdesk.messages import excerpt
from newsdesk.tasks.labels import label_key

LONG = 8  # letters, from which two slips are allowed for


class Speller:
    def __init__(self, labels: Names, names: Iterable[tuple[str, str]], meant: Names = ()) -> None:
        """`names` pairs labels with readable names. `meant` are new, whatever they resemble."""
        self.new: list[str] = []
        self._meant = set(map(label_key, meant))
        self._listed = {label_key(word): label for label, name in names for word in (name, label)}
        self._known = {label_key(label): label for label in labels}

    def knows(self, word: str) -> bool:
        return label_key(word) in self._known or label_key(word) in self._listed

    def spelled(self, word: str) -> str:
        """As the corpus spells that label."""
        if (key := label_key(word)) not in self._known:
            word = self._listed.get(key, word.strip())
            if label_key(word) not in self._known:
                if key not in self._listed and key not in self._meant:
                    self._refuse_slip(word)
                self._known[label_key(word)] = word
                self.new.append(word)
        return self._known[label_key(word)]

    def _refuse_slip(self, word: str) -> None:
        for key, label in (self._listed | self._known).items():
            if _is_slip(label_key(word), key):
                near = label if label_key(label) == key else key
                raise NewsdeskError(
                    f'"{excerpt(word)}" is no label yet, and is much like "{excerpt(near)}". '
                    "Correct it, or name it with --new if it is meant."
                )


def _is_slip(typed: str, known: str) -> bool:
    """A letter or two, or only spaces and marks. Codes and numbered labels differ by design."""
    typed, known = (re.sub(r"[\W_]", "", each) for each in (typed, known))
    longer = max(len(typed), len(known))
    if typed == known:
        return bool(typed)
    if re.findall(r"\d+", typed) != re.findall(r"\d+", known) or len(typed) == len(known) <= 2:
        return False
    blocks = SequenceMatcher(None, typed, known).get_matching_blocks()
    alike = sum(block.size for block in blocks)
    return alike > 0 and longer - alike <= (2 if longer >= LONG else 1)

"""Git's merge driver for dvc.lock, which it runs with three files: the base, ours and theirs.

Ours is kept, since `dvc repro` makes the results again. But it cannot make the user's table
again, so a new version of that is taken from whichever side has one.
"""

import sys
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

BOTH_CHANGED = """\
Both sides changed the corpus, and dvc.lock names yours. To see theirs, run:
  dvc get . data/download/corpus --rev MERGE_HEAD --out data/theirs
Put the rows that you want in your table, then run dvc repro and commit."""


def merge(base: Path, ours: Path, theirs: Path) -> bool:
    """Leave the result in `ours`. False is a conflict."""
    yaml = YAML()
    locks = [yaml.load(path) or {} for path in (base, ours, theirs)]
    was, mine, other = (_stage(lock).get("outs") for lock in locks)
    if other in (None, was, mine):
        return True
    if mine not in (None, was):
        return False
    locks[1]["stages"]["download_corpus"] = _stage(locks[2])
    yaml.dump(locks[1], ours)
    return True


def _stage(lock: Any) -> Any:
    return lock.get("stages", {}).get("download_corpus", {})


if __name__ == "__main__":
    sys.exit(0 if merge(*map(Path, sys.argv[1:])) else BOTH_CHANGED)

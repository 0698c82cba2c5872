"""Letting DVC see `corpus.unlabelled`, since dvc.yaml cannot name a key that may be absent."""

from pathlib import Path

from newsdesk import files
from newsdesk.settings.paths import BATCHES, OWN_CORPUS

_LINK = BATCHES / "unlabelled"


def watch_unlabelled(name: str | None) -> None:
    """Link to the file from a folder that the split depends on, unless it is part of the corpus."""
    files.remove(_LINK)
    if name and not (path := Path(name).expanduser()).match(f"{OWN_CORPUS}/unlabelled.*"):
        _LINK.symlink_to(path if path.is_absolute() else files.relative(name, BATCHES))

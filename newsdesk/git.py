"""Running Git."""

import subprocess
from pathlib import Path

from newsdesk.errors import NewsdeskError


def git(*arguments: str, root: Path | None = None) -> str:
    """Its output. A failure is an error with Git's own message."""
    try:
        done = subprocess.run(["git", *arguments], cwd=root, capture_output=True, check=False)
    except FileNotFoundError:
        raise NewsdeskError("newsdesk needs Git, and there is no git on the PATH.") from None
    if done.returncode:
        raise NewsdeskError(f"Git failed: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout.decode(errors="replace")


def try_git(*arguments: str, root: Path | None = None) -> str | None:
    try:
        return git(*arguments, root=root).strip()
    except NewsdeskError:
        return None


def identity_options() -> list[str]:
    """Options that lend a commit an author where Git has none yet."""
    stand_in = {"user.name": "newsdesk", "user.email": "newsdesk@localhost"}
    missing = (f"{key}={value}" for key, value in stand_in.items() if not try_git("config", key))
    return [word for setting in missing for word in ("-c", setting)]

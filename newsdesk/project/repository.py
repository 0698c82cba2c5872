"""Looking after a project's Git repository, whenever a stage or a command runs in it."""

import os
import re
import shlex
import sys
from contextlib import suppress
from pathlib import Path

from newsdesk.git import try_git

# Each is a merge driver, and the attribute that selects it in .gitattributes.
DRIVERS = {
    "newsdesk-result": "true",  # keeps our side, which the next `dvc repro` replaces
    "newsdesk-lock": f"{shlex.quote(sys.executable)} -P -m newsdesk.project.merge_lock %O %A %B",
}
_DETACHED_BY_DVC = re.compile(
    r"\A(?P<since>(?:(?!checkout: moving from (?![0-9a-f]{40} )).*\n)*)"
    r"checkout: moving from (?P<branch>\S+) to [0-9a-f]{40}\n"
    r"dvc: Restore HEAD to '(?P=branch)'"
)


def look_after(root: Path) -> None:
    set_up_merging(root)
    if branch := abandoned_branch(root):
        print(
            f"warning: dvc exp run left Git off the branch {branch}, so a commit would miss it. "
            f"Unless it is still running, go back with: git switch -C {shlex.quote(branch)}",
            file=sys.stderr,
        )


def set_up_merging(root: Path) -> None:
    """Git copies no driver to a clone. Until they are set, a generated file conflicts whole."""
    if try_git("config", "merge.newsdesk-lock.driver", root=root) == DRIVERS["newsdesk-lock"]:
        return
    if not (place := try_git("rev-parse", "--git-path", "info/attributes", root=root)):
        return
    with suppress(OSError):  # nobody merges in a repository that cannot be written
        (path := root / place).parent.mkdir(exist_ok=True)
        with path.open("a+") as file:
            file.seek(0)
            if "[attr]newsdesk-" not in file.read():
                file.writelines(f"\n[attr]{name} merge={name}\n" for name in DRIVERS)
        for name, command in DRIVERS.items():
            try_git("config", f"merge.{name}.driver", command, root=root)


def abandoned_branch(root: Path) -> str | None:
    """The branch that a killed `dvc exp run` never went back to.

    DVC leaves the branch twice, to stash the experiment and to run it, and the reflog shows both.
    """
    if try_git("symbolic-ref", "--quiet", "HEAD", root=root):
        return None
    found = _DETACHED_BY_DVC.match(try_git("reflog", "-n200", "--format=%gs", root=root) or "")
    if not found or ("DVC_EXP_NAME" in os.environ and not found["since"]):
        return None  # the user's own doing, or that of the experiment that runs this
    # Moving the branch here, with any commits made meanwhile, must drop none of its own.
    behind = try_git("merge-base", "--is-ancestor", found["branch"], "HEAD", root=root)
    return None if behind is None else found["branch"]

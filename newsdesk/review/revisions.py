"""Finding a commit, branch, tag or DVC experiment, and reading a project's files from it."""

from dataclasses import dataclass
from pathlib import Path

from newsdesk.errors import NewsdeskError, did_you_mean
from newsdesk.git import git, try_git
from newsdesk.messages import excerpt


@dataclass(frozen=True)
class Revision:
    name: str  # as the user wrote it
    commit: str
    subject: str

    @property
    def short(self) -> str:
        return self.commit[:7]


def resolve(name: str, root: Path) -> Revision:
    """As in DVC, Git's own names win over those of experiments."""
    git("rev-parse", "--git-dir", root=root)  # outside a repository, Git says so best
    commit = _commit(name, root) or _experiment(name, root)
    if not commit:
        if not _commit("HEAD", root):
            raise NewsdeskError("This repository has no commit to compare with. Make one first.")
        refs = git("for-each-ref", "--format=%(refname:short)", root=root).split()
        known = [ref.rpartition("/")[2] if ref.startswith("exps/") else ref for ref in refs]
        shallow = try_git("rev-parse", "--is-shallow-repository", root=root) == "true"
        hint = " This clone is shallow: run git fetch --unshallow." if shallow else ""
        raise NewsdeskError(
            f'"{excerpt(name)}" is not a commit, branch, tag or DVC experiment here.'
            f"{did_you_mean(name, known) or hint}"
        )
    subject = git("log", "-1", "--no-show-signature", "--format=%s", commit, "--", root=root)
    return Revision(name, commit, subject.strip())


def read_files(revision: Revision, root: Path, paths: list[Path]) -> dict[Path, str]:
    """Those of `paths` that the revision has. `root` may be a subfolder of its repository."""
    tops = dict.fromkeys(path.parts[0] for path in paths)
    listed = git("ls-tree", "-r", "-z", revision.commit, "--", *tops, root=root)
    found = {}
    for entry in filter(None, listed.split("\0")):
        about, _, name = entry.partition("\t")
        path = Path(name)
        if any(len(path.parts) == len(each.parts) and path.match(str(each)) for each in paths):
            found[path] = git("cat-file", "blob", about.split()[2], root=root)
    return found


def _commit(name: str, root: Path) -> str | None:
    if name.startswith(("-", "^")):  # Git would take it for an option, or for a negation
        return None
    found = try_git("rev-parse", "--verify", "--quiet", name, root=root)
    return found and try_git("rev-parse", "--verify", "--quiet", f"{found}^{{commit}}", root=root)


def _experiment(name: str, root: Path) -> str | None:
    """DVC keeps one at refs/exps/ab/cdef.../NAME, where abcdef... is the commit it began from."""
    listed = git("for-each-ref", "--format=%(objectname) %(refname)", "refs/exps", root=root)
    by_start = {}
    for commit, _, ref in (line.partition(" ") for line in listed.splitlines()):
        words = ref.split("/")[2:]
        if len(words) == 3 and len(words[0]) == 2 and words[2] == name:
            by_start[words[0] + words[1]] = commit
    if len(by_start) < 2:
        return next(iter(by_start.values()), None)
    if newest := by_start.get(_commit("HEAD", root) or ""):
        return newest
    commits = ", ".join(commit[:7] for commit in by_start.values())
    raise NewsdeskError(f'Several experiments are named "{name}". Name one by commit: {commits}.')

"""Writing the pipeline's files into a project, with the pin of the library that they came from."""

import hashlib
import json
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from newsdesk import __version__, files
from newsdesk.git import try_git
from newsdesk.messages import listing
from newsdesk.model.folder import FORMAT
from newsdesk.project.init.blueprint import PIPELINE
from newsdesk.settings.paths import STAGES
from newsdesk.settings.pin import identity, read_pin


def pipeline_files() -> dict[str, bytes]:
    """Those that belong to a version of the library, by their path in a project."""
    patterns = ("dvc.yaml", "stages/*.py", "stages/plots/*.json", ".github/workflows/review.yml")
    paths = (path for pattern in patterns for path in sorted(PIPELINE.glob(pattern)))
    return {path.relative_to(PIPELINE).as_posix(): path.read_bytes() for path in paths}


def pin_text() -> str:
    lines = ["# The newsdesk that made this project's results. pip install -r reads this file."]
    lines += [f"# {key}: {value}" for key, value in (identity() | {"format": FORMAT}).items()]
    lines += [
        requirement(),
        "",
        "# The files that `newsdesk pin` replaces unless they were edited:",
    ]
    lines += [f"# file {name}: {_hash(content)}" for name, content in pipeline_files().items()]
    return "\n".join(lines) + "\n"


def replace_pipeline(root: Path) -> Iterator[str]:
    """Write the installed library's files, keeping the user's edits. Says what it did."""
    pinned = {
        key.removeprefix("file "): value
        for key, value in read_pin(root).items()
        if key.startswith("file ")
    }
    current, replaced, removed = pipeline_files(), [], []
    for name in dict.fromkeys([*current, *pinned]):
        path, new = root / name, current.get(name)
        now = _hash(path.read_bytes()) if path.exists() else None
        if (new and _hash(new)) in (now, pinned.get(name)):
            continue
        if now == pinned.get(name) and new:
            files.write_bytes(path, new)
            replaced.append(name)
        elif now == pinned.get(name) and path.resolve().is_relative_to(root.resolve() / STAGES):
            path.unlink()
            removed.append(name)
        elif new and now and (merged := _merged(root, name, pinned.get(name), new)):
            files.write_bytes(path, merged)
            yield f"Updated {name}, and kept your edits in it."
        elif new:
            yield f"Kept your edited {name}. Compare it with the new {PIPELINE / name}"
    for verb, names in ("Replaced", replaced), ("Removed", removed):
        if names:
            yield f"{verb} {listing(names)}."


def _merged(root: Path, name: str, original: str | None, new: bytes) -> bytes | None:
    """None if Git's history lacks the file as it was pinned, or the edits clash."""
    commits = (try_git("log", "--format=%H", "--", name, root=root) or "").split()
    versions = (
        f"{try_git('show', f'{commit}:./{name}', root=root)}\n".encode() for commit in commits
    )
    if not (base := next((each for each in versions if _hash(each) == original), None)):
        return None
    with TemporaryDirectory() as folder:
        others = Path(folder, "base"), Path(folder, "new")
        for path, content in zip(others, (base, new), strict=True):
            path.write_bytes(content)
        merged = try_git("merge-file", "--stdout", name, *map(str, others), root=root)
    return f"{merged}\n".encode() if merged else None


def requirement() -> str:
    """How pip got this library. Never its bare name, which on an index may be someone else's."""
    try:
        origin = json.loads(metadata.distribution("newsdesk").read_text("direct_url.json") or "")
    except (metadata.PackageNotFoundError, ValueError):
        return f"# Write where pip finds newsdesk {__version__}: newsdesk @ git+URL@COMMIT"
    parts = urlsplit(origin["url"])
    host = (
        parts.netloc
        if parts.username == "git" and not parts.password
        else parts.netloc.rpartition("@")[2]
    )
    url = f"{parts.scheme}://{host}{parts.path}"
    if vcs := origin.get("vcs_info"):
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    return f"newsdesk @ {url}"


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]

"""Writing the pipeline's files into a project, with the pin of the library that they came from."""

import hashlib
import json
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit

from newsdesk import __version__, files
from newsdesk.errors import NewsdeskError
from newsdesk.project.init.blueprint import PIPELINE
from newsdesk.settings.paths import PIN
from newsdesk.settings.pin import identity, read_pin


def pipeline_files() -> dict[str, bytes]:
    """Those that belong to a version of the library, by their path in a project."""
    patterns = ("dvc.yaml", "stages/*.py", "stages/plots/*.json", ".github/workflows/review.yml")
    paths = (path for pattern in patterns for path in sorted(PIPELINE.glob(pattern)))
    return {path.relative_to(PIPELINE).as_posix(): path.read_bytes() for path in paths}


def pin_text() -> str:
    lines = ["# The newsdesk that made this project's results. pip install -r reads this file."]
    lines += [f"# {key}: {value}" for key, value in identity().items()]
    lines += [
        requirement(),
        "",
        "# The files that `newsdesk pin` replaces unless they were edited:",
    ]
    lines += [f"# file {name}: {_hash(content)}" for name, content in pipeline_files().items()]
    return "\n".join(lines) + "\n"


def move_pin(root: Path) -> list[str]:
    """Pin the installed library. Returns the pipeline files that keep the user's edits."""
    if not (root / PIN).exists():
        raise NewsdeskError(f"There is no {PIN} here. newsdesk's own checkout needs none.")
    pinned, edited = read_pin(root), []
    for name, content in pipeline_files().items():
        path, before = root / name, pinned.get(f"file {name}")
        now = _hash(path.read_bytes()) if path.exists() else None
        if now == before:
            files.write_bytes(path, content)
        elif _hash(content) not in (now, before):
            edited.append(name)
    files.write_text(root / PIN, pin_text())
    return edited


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

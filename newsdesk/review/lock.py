"""dvc.lock: what each stage read and wrote when it last ran. Importing DVC would take a second."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from newsdesk.errors import NewsdeskError

LOCK = Path("dvc.lock")
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@dataclass(frozen=True)
class Entry:
    """A file or a folder as DVC saw it."""

    md5: str
    size: int | None


@dataclass(frozen=True)
class Stage:
    deps: dict[Path, Entry] = field(default_factory=dict)
    outs: dict[Path, Entry] = field(default_factory=dict)


@dataclass(frozen=True)
class Lock:
    stages: dict[str, Stage] = field(default_factory=dict)
    params: Any = None  # params.yaml when `configure` last ran

    def stage(self, name: str) -> Stage:
        return self.stages.get(name, Stage())

    def producer(self, path: Path) -> str | None:
        """The stage that writes `path`, or a folder around it."""
        places = {path, *path.parents}
        return next((name for name, each in self.stages.items() if places & set(each.outs)), None)

    def upstream(self, name: str) -> list[str]:
        """A stage and all that it rests on, apart from `configure`, the earliest first."""
        found = [name]
        for stage in found:
            producers = dict.fromkeys(map(self.producer, self.stage(stage).deps))
            found += [each for each in producers if each and each not in (*found, "configure")]
        return found[::-1]


def read_lock(text: str, name: str) -> Lock:
    try:
        stages = (yaml.load(text, _Loader) or {}).get("stages", {})
        params = stages.get("configure", {}).get("params", {}).get("params.yaml")
        found = {
            key: Stage(_entries(each.get("deps", [])), _entries(each.get("outs", [])))
            for key, each in stages.items()
        }
    except (yaml.YAMLError, AttributeError, KeyError, TypeError):
        raise NewsdeskError(f"{name} is not as DVC wrote it.") from None
    return Lock(found, params)


def read_pointer(path: Path) -> Entry | None:
    """What `dvc add` recorded for `path`, which need not be there itself."""
    try:
        outs = yaml.load(Path(f"{path}.dvc").read_bytes(), _Loader)["outs"]
        return next(iter(_entries(outs).values()), None)
    except (OSError, yaml.YAMLError, KeyError, TypeError):
        return None


def differs(path: Path, entry: Entry, largest: float = float("inf")) -> bool:
    """Whether what is on disk is not `entry`. Above `largest` bytes, only the size counts."""
    members = [path] if path.is_file() else list(filter(_is_hashed, path.rglob("*")))
    size = sum(member.stat().st_size for member in members)
    if entry.size not in (None, size):
        return True
    if size > largest:
        return False
    if path.is_file():
        return _md5(path) != entry.md5
    named = sorted((member.relative_to(path).as_posix(), member) for member in members)
    listing = json.dumps([{"md5": _md5(member), "relpath": name} for name, member in named])
    return f"{md5(listing.encode())}.dir" != entry.md5


def md5(content: bytes) -> str:
    return hashlib.md5(content, usedforsecurity=False).hexdigest()


def _md5(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()


def _is_hashed(path: Path) -> bool:
    """DVC passes over repositories, and over what a project's .dvcignore starts with."""
    ignored = {".git", "__pycache__"} & set(path.parts) or path.match(".*.partial")
    return path.is_file() and not ignored


def _entries(listed: list[dict[str, Any]]) -> dict[Path, Entry]:
    return {Path(each["path"]): Entry(str(each.get("md5")), each.get("size")) for each in listed}

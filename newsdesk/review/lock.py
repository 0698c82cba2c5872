"""dvc.lock: what each stage read and wrote when it last ran."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from newsdesk.errors import NewsdeskError

LOCK = Path("dvc.lock")
_QUICKER_THAN_DVC = 2**26  # bytes: a file this small is hashed before DVC would be imported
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


def content_hash(path: Path, root: Path) -> str:
    """What DVC would write in dvc.lock for a file or a folder of the project at `root`."""
    if path.is_file() and path.stat().st_size <= _QUICKER_THAN_DVC:
        return md5(path.read_bytes())
    from dvc.repo import Repo
    from dvc_data.hashfile.build import build

    # DVC knows what .dvcignore leaves out, and remembers the hashes of unchanged files.
    with Repo(str(root)) as repo:
        place, cache = str(path.absolute()), repo.cache.local
        *_, found = build(cache, place, repo.fs, "md5", ignore=repo.dvcignore, dry_run=True)
    return str(found.hash_info.value)


def md5(content: bytes) -> str:
    return hashlib.md5(content, usedforsecurity=False).hexdigest()


def _entries(listed: list[dict[str, Any]]) -> dict[Path, Entry]:
    return {Path(each["path"]): Entry(str(each.get("md5")), each.get("size")) for each in listed}

"""Whether the workspace's results still follow from its parameters, data and code.

This asks less than `dvc status`: data that was never pulled is no reason to doubt a result, and
neither is a stage that no variant rests on.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from newsdesk.files import json_text
from newsdesk.messages import listing
from newsdesk.review.changes import parameter_changes, try_settings
from newsdesk.review.lock import LOCK, Entry, Lock, content_hash, md5, read_pointer
from newsdesk.review.snapshots import Snapshot, read_workspace
from newsdesk.settings import paths
from newsdesk.settings.paths import PLOTS, SETTINGS, SPLIT, metrics_file
from newsdesk.settings.stages import settings_files


def stale_reasons(
    workspace: Snapshot, revision: Snapshot, root: Path, only: str | None = None
) -> list[str]:
    """Empty if all is fresh. A variant that `revision` lists but never evaluated is let be."""
    assert workspace.settings
    lock, params = workspace.lock, workspace.settings.params
    expected = {
        path: md5(json_text(document).encode())
        for path, document in settings_files(params, root).items()
    }
    locked = try_settings(lock.params)
    idle = set(revision.settings.params.models) if revision.settings else set()
    idle -= set(revision.predictions)

    problems: dict[str, list[str]] = {}  # for each stage, which most variants share
    variants: dict[str, list[str]] = {}  # for each problem
    for name in (name for name in params.models if only in (None, name)):
        if name not in workspace.predictions:
            found = [] if name in idle else ["There are no results"]
        elif f"evaluate@{name}" not in lock.stages:
            found = [f"{LOCK} has no record of the results"]
        else:
            stages = lock.upstream(f"evaluate@{name}")
            found = []
            if not all(_has_settings(lock, stage, expected) for stage in stages):
                keys = [each.key for each in parameter_changes(locked, workspace.settings, name)]
                cause = listing(keys, 5) if keys else "The code or a parameter"
                found.append(f"{cause} changed after the last run")
            for stage in stages:
                if stage not in problems:
                    problems[stage] = list(_changed_files(lock, stage, root))
                found += problems[stage]
        for problem in dict.fromkeys(found):
            variants.setdefault(problem, []).append(name)
    return [f"{problem} (for {listing(names)})." for problem, names in variants.items()]


def warn_if_stale(variant: str | None = None) -> None:
    """About one variant of the current project, or all that have results."""
    root = paths.root()
    workspace = read_workspace(root)
    for reason in stale_reasons(workspace, workspace, root, variant):
        print(f"Stale: {reason} Run dvc repro.", file=sys.stderr)


def unreproduced(revision: Snapshot) -> list[str]:
    """The parameters that a revision changed without running the pipeline again."""
    locked = try_settings(revision.lock.params)
    changes = (parameter_changes(locked, revision.settings, name) for name in revision.predictions)
    return list(dict.fromkeys(change.key for each in changes for change in each))


def _has_settings(lock: Lock, stage: str, expected: dict[Path, str]) -> bool:
    """Whether it ran with the settings and the code that `configure` would give it now."""
    deps = lock.stage(stage).deps
    return all(expected.get(path) == deps[path].md5 for path in deps if SETTINGS in path.parents)


def _changed_files(lock: Lock, stage: str, root: Path) -> Iterator[str]:
    for path, entry in lock.stage(stage).deps.items():
        if SETTINGS not in path.parents and _input_changed(lock, path, entry, root):
            yield f"{path} changed after the last run"
    if stage.startswith("evaluate@"):
        name = stage.partition("@")[2]
        for path, entry in lock.stage(stage).outs.items():
            if path == metrics_file(name) or path.match(f"{PLOTS}/*/*.csv"):
                if not (root / path).exists():
                    yield f"{path} is missing"
                elif content_hash(root / path, root) != entry.md5:
                    yield f"{path} is not what the pipeline wrote"


def _input_changed(lock: Lock, path: Path, entry: Entry, root: Path) -> bool:
    place = root / path.expanduser()
    if producer := lock.producer(path):
        written = lock.stage(producer).outs.get(path, entry)
        # Other stages' outputs are held against the lock alone. Only the split is read in parts.
        in_split = path.parent == SPLIT and place.exists()
        return written.md5 != entry.md5 or (in_split and content_hash(place, root) != entry.md5)
    if place.exists():
        return content_hash(place, root) != entry.md5
    return (read_pointer(place) or entry).md5 != entry.md5

"""The user's table in data/, which is no output of DVC's, so that no DVC command overwrites it.

DVC keeps its versions as the output of download_corpus, and dvc.lock names the current one. A
note beside the table lists the versions that it has been through, the latest last. That tells
rows that were typed here from a table that Git has left behind.
"""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from newsdesk import files
from newsdesk.corpus.collect import collect_corpus, corpus_files, visible_files
from newsdesk.errors import NewsdeskError
from newsdesk.git import try_git
from newsdesk.review.lock import LOCK, Stage, content_hash, read_lock
from newsdesk.settings.paths import CORPUS, SETTINGS, settings_file

STAGE = "download_corpus"


def bring_table(source: str) -> None:
    """Give the table the version in dvc.lock, unless it has rows that no commit has."""
    table = Path(source)
    if not is_own(table) or _take_from_workspace(table):
        return
    wanted, incoming = locked_version(table), table.with_name(f"incoming-{table.name}")
    found = content_hash(table, Path()) if table.exists() else None
    versions = _versions(table)
    if wanted and wanted != found:
        if not found or (versions[-1:] in ([], [found]) and _is_committed(found)):
            _copy_locked(table)
            _note(table).write_text(f"{wanted}\n")
            found = content_hash(table, Path())
            print(f"{table} is now the version that {LOCK} names.", file=sys.stderr)
        elif wanted not in versions:
            _copy_locked(incoming)
            note_versions(table, wanted)
    if found:
        note_versions(table, found)
    if incoming.exists():
        raise NewsdeskError(
            f"{table} was edited here, and Git brought another version, which is at {incoming}. "
            f"Put the rows that you want in {table}, delete {incoming}, and run this again."
        )


def record_table(source: str) -> None:
    """Do what the stage does, so that `dvc push` takes the table before any `dvc repro`."""
    from dvc.repo import Repo

    bring_table(source)
    collect_corpus(source, CORPUS)
    files.write_json(settings_file(STAGE), {})  # DVC needs each input, and configure has not run
    with Repo(".") as repo:
        repo.commit(STAGE, force=True)
    files.remove(SETTINGS)


def is_own(table: Path) -> bool:
    """Descriptors, files elsewhere, and those that the user gave to `dvc add`, are only read."""
    is_descriptor = table.suffix in (".yaml", ".yml")
    return table.parent == Path("data") and not (is_descriptor or Path(f"{table}.dvc").exists())


def can_be_brought(source: str) -> bool:
    table = Path(source)
    return is_own(table) and (bool(locked_version(table)) or (_workspace() / table).exists())


def locked_version(table: Path) -> str | None:
    entry = _locked().deps.get(table)
    return entry.md5 if entry else None


def note_versions(table: Path, *versions: str) -> None:
    if _versions(table)[-len(versions) :] != list(versions):
        with _note(table).open("a") as note:
            note.write("".join(f"{version}\n" for version in versions))


def _take_from_workspace(table: Path) -> bool:
    """`dvc exp run --temp` and `--queue` work in a copy, which lacks the rows not yet recorded."""
    workspace = _workspace()
    if workspace == Path() or not (original := workspace / table).exists():
        return False
    found, wanted = content_hash(original, workspace), locked_version(table)
    versions = _versions(original) or [found]
    if wanted and (found == versions[-1] or wanted not in versions):
        return False
    files.remove(table)
    (shutil.copytree if original.is_dir() else shutil.copyfile)(original, table)
    note_versions(original, found, versions[-1])  # `dvc exp apply` may bring that version back
    return True


def _workspace() -> Path:
    named = Path(os.environ.get("DVC_ROOT", "")).resolve()
    return named if Path.cwd().is_relative_to(named / ".dvc") else Path()


def _copy_locked(target: Path) -> None:
    """From DVC's cache, since the stage's output on disk may be that of another commit."""
    from dvc.repo import Repo
    from dvc_data.hashfile.hash_info import HashInfo
    from dvc_data.hashfile.tree import Tree

    with Repo(".") as repo:
        cache, parts = repo.cache.local, {}
        with suppress(FileNotFoundError):
            tree = Tree.load(cache, HashInfo("md5", _locked().outs[CORPUS].md5))
            parts = {key: Path(cache.oid_to_path(info.value)) for key, _, info in tree}
    if not parts or not all(map(Path.exists, parts.values())):
        raise NewsdeskError(
            f"The version of the table that {LOCK} names is not here. Run dvc pull."
        )
    for old in corpus_files(target).values() if target.is_dir() else ():
        for file in visible_files(old) if old.is_dir() else [old]:
            file.unlink()
    for (part, name, *inner), cached in parts.items():
        with files.atomic(Path(target, "" if part == "all" else name, *inner)) as scratch:
            shutil.copyfile(cached, scratch)


def _is_committed(version: str) -> bool:
    history = ("HEAD", "--branches", "--remotes", "--tags")
    return bool(try_git("log", "-1", "--format=%h", f"-S{version}", *history, "--", str(LOCK)))


def _locked() -> Stage:
    return read_lock(LOCK.read_text("utf-8") if LOCK.exists() else "", str(LOCK)).stage(STAGE)


def _note(table: Path) -> Path:
    return table.with_name(f".{table.name}.versions")


def _versions(table: Path) -> list[str]:
    return _note(table).read_text().split() if _note(table).exists() else []

"""What `newsdesk pin` changes in how Git and DVC keep a project of format 1."""

from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

from newsdesk import files
from newsdesk.errors import NewsdeskError
from newsdesk.project.init.blueprint import PIPELINE
from newsdesk.project.own_table import locked_version, note_versions, record_table
from newsdesk.review.lock import content_hash, read_pointer


def release_table(root: Path, source: str) -> list[str]:
    """Take the user's table out of DVC's outputs. Its versions stay in DVC's cache and remote."""
    table = Path(source)
    with chdir(root):
        if table.parent != Path("data") or not (pointer := read_pointer(table)):
            return []
        if not table.exists():
            if locked_version(table) != pointer.md5:
                raise NewsdeskError(f"{table} is not here. Run dvc pull, then newsdesk pin again.")
        else:
            note_versions(table, pointer.md5, content_hash(table, Path()))
            for path in (table, *table.rglob("*")):
                path.touch()  # DVC deletes a former output that still has the time it gave it
        Path(f"{table}.dvc").unlink()
        if not locked_version(table):
            record_table(source)
    return [f"Removed {table}.dvc, so that no DVC command overwrites the table."]


def add_rules(root: Path) -> Iterator[str]:
    """Append the lines that a new project's files have and these lack. The user's own stay."""
    for name in (".gitattributes", ".gitignore", ".dvcignore"):
        path = root / name
        old = path.read_text("utf-8").splitlines() if path.exists() else []
        new = (PIPELINE / name).read_text("utf-8").splitlines()
        if added := [line for line in new if line and line not in old]:
            files.write_text(path, "\n".join([*old, *added, ""]))
            yield f"Added the new rules to {name}."

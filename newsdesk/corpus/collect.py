"""The files of a corpus, copied into the project."""

import shutil
from pathlib import Path

from newsdesk import files
from newsdesk.corpus.parts import PARTS
from newsdesk.downloads.descriptors import describe
from newsdesk.tables.members import as_parts

UNLABELLED = "unlabelled"


def collect_corpus(source: str, folder: Path) -> None:
    """Fill `folder` with a copy of the corpus: `all/NAME`, or `train/NAME`, `test/NAME`, ..."""
    descriptor = describe(source, "corpus")
    path = descriptor.download() if descriptor else Path(source)
    with files.atomic(folder) as scratch:
        parts = corpus_files(path)
        if "all" not in parts and (pool := next(path.glob(f"{UNLABELLED}.*"), None)):
            parts[UNLABELLED] = pool  # only so that DVC has its versions too
        for part, file in parts.items():
            (scratch / part).mkdir(parents=True)
            copy_table(file, scratch / part / file.name)


def collected(folder: Path) -> dict[str, Path]:
    """The files that `collect_corpus` left in `folder`."""
    return {part: file for part in ("all", *PARTS) for file in folder.glob(f"{part}/*")}


def corpus_files(path: Path) -> dict[str, Path]:
    """A folder's ready-made `train.*`, `valid.*` and `test.*`; else the file or folder as `all`."""
    names = [each.name for each in path.glob("[!.]*") if not each.match(f"{UNLABELLED}.*")]
    parts = as_parts(names)
    # Among folders, one called train may be a class. The reader can tell.
    if parts and (len(parts) == len(names) or (path / parts["train"]).is_file()):
        return {part: path / name for part, name in parts.items()}
    return {"all": path}


def copy_table(source: Path, target: Path) -> None:
    """Copy a file, or a folder without its hidden files, so that the copy can be edited."""
    if not source.is_dir():
        shutil.copyfile(source, target)
        return
    for file in visible_files(source):
        copy = target / file.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)


def visible_files(folder: Path) -> list[Path]:
    found = (path for path in folder.rglob("*") if path.is_file())
    return [path for path in found if "/." not in f"/{path.relative_to(folder).as_posix()}"]


def present_files(source: str, folder: Path) -> dict[str, Path]:
    """The user's own files as they are now, or else what was `collected` in `folder`."""
    path = Path(source).expanduser()
    is_here = path.exists() and path.suffix not in (".yaml", ".yml")
    return corpus_files(path) if is_here else collected(folder)

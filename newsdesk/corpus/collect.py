"""The files of a corpus, copied into the project."""

import shutil
from pathlib import Path

from newsdesk import files
from newsdesk.corpus.parts import PARTS
from newsdesk.downloads.descriptors import describe
from newsdesk.errors import NewsdeskError


def collect_corpus(source: str, folder: Path) -> None:
    """Fill `folder` with a copy of the corpus: `all/NAME`, or `train/NAME`, `test/NAME`, ..."""
    descriptor = describe(source, "corpus")
    path = descriptor.download() if descriptor else Path(source)
    with files.atomic(folder) as scratch:
        for part, file in corpus_files(path).items():
            (scratch / part).mkdir(parents=True)
            shutil.copyfile(file, scratch / part / file.name)


def collected(folder: Path) -> dict[str, Path]:
    """The files that `collect_corpus` left in `folder`."""
    return {part: file for part in ("all", *PARTS) for file in folder.glob(f"{part}/*")}


def corpus_files(path: Path) -> dict[str, Path]:
    """One file as `all`, or a folder's ready-made `train.*`, `valid.*` and `test.*`."""
    if not path.is_dir():
        return {"all": path}
    found = {part: sorted(path.glob(f"{part}.*")) for part in PARTS}
    if not found["train"] or any(len(matches) > 1 for matches in found.values()):
        raise NewsdeskError(
            f"{path} is a folder, so it must hold one file named like train.csv, and may hold "
            "one like valid.csv and one like test.csv."
        )
    return {part: matches[0] for part, matches in found.items() if matches}

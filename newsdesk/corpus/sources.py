"""What `corpus.source`, `vectors.source` and `encoder.source` point at."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from newsdesk import files
from newsdesk.corpus.download import fetch, has_secret
from newsdesk.corpus.parts import PARTS
from newsdesk.errors import NewsdeskError
from newsdesk.settings.documents import read_yaml
from newsdesk.settings.schema import Count, Section, Seed

_KINDS = {"corpus": ("url",), "vectors": ("url", "hub", "train"), "encoder": ("hub",)}


@dataclass(frozen=True)
class Word2VecSettings(Section):
    """How gensim trains vectors on the training rows."""

    dimensions: Count = 100
    epochs: Count = 30
    window: Count = 10
    min_count: Count = 2
    seed: Seed = 0


@dataclass(frozen=True)
class Descriptor(Section):
    """A small tracked YAML file that says where data comes from."""

    url: str | None = None
    md5: str | None = None
    sha256: str | None = None
    size: Count | None = None
    hub: str | None = None
    revision: str | None = None
    train: Word2VecSettings | None = None

    def download(self) -> Path:
        assert self.url
        return fetch(self.url, md5=self.md5, sha256=self.sha256, size=self.size)


def describe(source: str, section: str) -> Descriptor | None:
    """The descriptor at `source`, or None where that is the user's own file or folder."""
    from newsdesk.settings.check import check_section

    path = Path(source).expanduser()
    if "://" in source:
        raise NewsdeskError(
            f"{section}.source must be a local path. Write `url: ADDRESS` in a file such as "
            f"data/sources/{section}.yaml, and name that file instead."
        )
    if not path.exists():
        remedy = " Run dvc pull." if Path(f"{path}.dvc").exists() else ""
        raise NewsdeskError(f"{section}.source is {source}, which does not exist.{remedy}")
    if path.suffix not in (".yaml", ".yml"):
        return None
    descriptor: Descriptor = check_section(Descriptor, read_yaml(path), source)
    given = [kind for kind in _KINDS["vectors"] if getattr(descriptor, kind)]
    if len(given) != 1 or given[0] not in _KINDS[section]:
        raise NewsdeskError(f"{source} needs exactly one of: {', '.join(_KINDS[section])}.")
    if descriptor.url and has_secret(descriptor.url):
        raise NewsdeskError(
            f"The URL in {source} holds a password or token, which Git would track. Write "
            "${NAME} in its place, and set NAME in the environment."
        )
    return descriptor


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

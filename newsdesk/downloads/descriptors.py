"""What `corpus.source`, `vectors.source` and `encoder.source` point at."""

from dataclasses import dataclass
from pathlib import Path

from newsdesk.bounds import Count, Seed
from newsdesk.downloads.cache import fetch
from newsdesk.downloads.urls import has_secret
from newsdesk.errors import NewsdeskError
from newsdesk.settings.documents import read_yaml

_KINDS = {"corpus": ("url",), "vectors": ("url", "hub", "train"), "encoder": ("hub",)}


@dataclass(frozen=True)
class Word2VecSettings:
    """How gensim trains vectors on the training rows."""

    dimensions: Count = 100
    epochs: Count = 30
    window: Count = 10
    min_count: Count = 2
    seed: Seed = 0


@dataclass(frozen=True)
class Descriptor:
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
    from newsdesk.settings.check import check_section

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

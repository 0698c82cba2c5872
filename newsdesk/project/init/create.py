"""Writing a new project: its files, Git, DVC and a first commit."""

import logging
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any

from newsdesk import files
from newsdesk.cells import Table
from newsdesk.corpus.collect import copy_table
from newsdesk.errors import NewsdeskError
from newsdesk.git import git, identity_options
from newsdesk.messages import listing
from newsdesk.project.add import Additions
from newsdesk.project.configure import missing_sources
from newsdesk.project.init.blueprint import PIPELINE, Blueprint, dump, override, tidy
from newsdesk.project.own_table import is_own, record_table
from newsdesk.project.pipeline import pin_text, pipeline_files
from newsdesk.project.repository import set_up_merging
from newsdesk.settings.documents import parse_yaml
from newsdesk.settings.params import check_params
from newsdesk.settings.paths import PARAMS, PIN
from newsdesk.tables.clean import write_csv


def create(
    folder: Path, blueprint: Blueprint, overrides: dict[str, Any], variants: Sequence[str] = ()
) -> list[str]:
    """Returns what to tell the user. Nothing in `folder` is changed, even by a failure."""
    params = blueprint.params
    additions = _with_variants(blueprint, overrides, list(dict.fromkeys(variants)))
    written = pipeline_files() | additions.files
    written |= {str(PARAMS): tidy(dump(params)).encode(), str(PIN): pin_text().encode()}
    for pattern in (".gitignore", ".gitattributes", ".dvcignore", "data/sources/*.yaml"):
        written |= {
            path.relative_to(PIPELINE).as_posix(): path.read_bytes()
            for path in PIPELINE.glob(pattern)
        }
    data = {
        name: source if isinstance(source, Table) else source.resolve()
        for name, source in blueprint.data.items()
    }

    tops = {Path(name).parts[0] for name in written} | {
        ".git",
        ".dvc",
        "metrics",
        "plots",
        "dvc.lock",
    }
    if folder.is_file():
        raise NewsdeskError(f"{folder} is a file. Name a new folder.")
    if taken := sorted(
        name for name in tops if (folder / name).exists() or (folder / name).is_symlink()
    ):
        raise NewsdeskError(f"{folder} already has {listing(taken)}. Name a new or empty folder.")
    # What the folder already holds may well be the corpus, which Git must not see.
    others = sorted(os.fsencode(path.name) for path in folder.glob("*"))
    written[".gitignore"] += b"".join(
        b"/" + re.sub(rb"[][*?\\ ]", rb"\\\g<0>", name) + b"\n" for name in others
    )

    with _removed_on_failure(folder, tops), chdir(folder):
        for name, content in written.items():
            files.write_bytes(Path(name), content)
        for name, source in data.items():
            Path(name).parent.mkdir(exist_ok=True)
            if isinstance(source, Table):
                write_csv(source, Path(name))
            else:
                copy_table(source, Path(name))
        checked = check_params(parse_yaml(written[str(PARAMS)], str(PARAMS)), more=missing_sources)
        _start_history(checked.corpus.source)
    return [*additions.notes, f"Made {folder}, with the variants {listing(list(checked.models))}."]


def _with_variants(blueprint: Blueprint, overrides: dict[str, Any], names: list[str]) -> Additions:
    """Variants are fitted to the corpus and its sources, and then take the other overrides."""
    params = blueprint.params
    additions = Additions(params, blueprint.rows, blueprint.unlabelled)
    sections = ("corpus", "vectors", "encoder")
    first = {key: value for key, value in overrides.items() if key.startswith(sections)}
    override(params, first)
    if names:
        additions.choose(names)
    elif "ngrams" in params["models"] and not {"features", "models"} & set(overrides):
        for section, name in ("vectors", "hybrid"), ("encoder", "encoder"):
            if overrides.get(f"{section}.source") and name not in params["models"]:
                additions.add(name)
        if blueprint.wants_encoder and "encoder" not in params["models"]:
            additions.add_default_encoder()
        if "encoder" in params["models"]:
            additions.add_default_student()
    override(params, {key: value for key, value in overrides.items() if key not in first})
    return additions


def _start_history(source: str) -> None:
    from dvc.repo import Repo

    git("init", "--quiet", "--initial-branch=main")
    logging.getLogger("dvc").setLevel(logging.ERROR)
    with Repo.init(".") as repo, repo.config.edit() as config:
        config["core"].update(analytics=False, check_update=False)
        config["cache"]["type"] = "hardlink,copy"  # which spares a copy of the vector store
    if is_own(Path(source)):
        record_table(source)
    set_up_merging(Path())
    git("add", "--all")
    git(
        *identity_options(),
        "commit",
        "--quiet",
        "--no-verify",
        "--message",
        "Start a newsdesk project",
    )


@contextmanager
def _removed_on_failure(folder: Path, names: set[str]) -> Iterator[None]:
    existed = folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield
    except BaseException:
        for path in [folder / name for name in names] if existed else [folder]:
            files.remove(path)
        raise

"""The configure stage."""

from collections.abc import Iterator
from pathlib import Path

from newsdesk import files
from newsdesk.downloads.descriptors import describe
from newsdesk.errors import NewsdeskError
from newsdesk.project.own_table import bring_table, can_be_brought
from newsdesk.project.unlabelled import watch_unlabelled
from newsdesk.settings.documents import read_yaml
from newsdesk.settings.params import Params, check_params
from newsdesk.settings.paths import BATCHES, CONFIGURED, EMBEDDINGS, PARAMS, SETTINGS
from newsdesk.settings.stages import settings_files


def configure() -> Params:
    params = check_params(read_yaml(PARAMS), more=missing_sources)
    if not Path(params.corpus.source).exists():  # DVC starts no stage that lacks an input
        bring_table(params.corpus.source)
    if (name := params.corpus.unlabelled) and not Path(name).expanduser().is_file():
        raise NewsdeskError(f"corpus.unlabelled is {name}, and there is no such file.")
    with files.atomic(SETTINGS) as scratch:
        for path, document in settings_files(params, Path()).items():
            files.write_json(scratch / path.relative_to(SETTINGS), document)
    # If any cached file had the same bytes, DVC would restore this one and skip the stage.
    files.write_text(CONFIGURED, "newsdesk has set up this clone.\n")
    for folder in (BATCHES, EMBEDDINGS):
        files.write_text(folder / ".keep", "Stages depend on this folder.\n")
    watch_unlabelled(params.corpus.unlabelled)
    return params


def missing_sources(params: Params) -> Iterator[str]:
    for section in ("corpus", "vectors", "encoder"):
        if source := getattr(getattr(params, section), "source", None):
            try:
                describe(source, section)
            except NewsdeskError as error:
                if not (section == "corpus" and can_be_brought(source)):
                    yield str(error)

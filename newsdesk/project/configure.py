"""The configure stage."""

from collections.abc import Iterator
from pathlib import Path

from newsdesk import files
from newsdesk.downloads.descriptors import describe
from newsdesk.errors import NewsdeskError
from newsdesk.settings.documents import read_yaml
from newsdesk.settings.params import Params, check_params
from newsdesk.settings.paths import PARAMS, SETTINGS
from newsdesk.settings.stages import settings_files


def configure() -> Params:
    params = check_params(read_yaml(PARAMS), more=missing_sources)
    with files.atomic(SETTINGS) as scratch:
        for path, document in settings_files(params, Path()).items():
            files.write_json(scratch / path.relative_to(SETTINGS), document)
    return params


def missing_sources(params: Params) -> Iterator[str]:
    for section in ("corpus", "vectors", "encoder"):
        if source := getattr(getattr(params, section), "source", None):
            try:
                describe(source, section)
            except NewsdeskError as error:
                yield str(error)

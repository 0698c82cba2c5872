"""What every script in stages/ starts with."""

import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from newsdesk import files
from newsdesk.errors import NewsdeskError, without_traceback
from newsdesk.project.repository import look_after
from newsdesk.records import build
from newsdesk.settings.paths import settings_file
from newsdesk.settings.pin import check_pin

Settings = TypeVar("Settings")


@contextmanager
def running() -> Iterator[None]:
    with without_traceback():
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
        check_pin()
        look_after(Path())
        yield
    gc.freeze()  # so that Python does not comb through every module on its way out


@contextmanager
def stage(kind: type[Settings]) -> Iterator[Settings]:
    """The running script's checked settings, as `configure` wrote them."""
    with running():
        yield read_settings(kind, Path(sys.argv[0]).stem, item())


def read_settings(kind: type[Settings], script: str, name: str) -> Settings:
    path = settings_file(script, name)
    if not path.exists():
        raise NewsdeskError(f"{path} does not exist. Run this stage through dvc repro.")
    return build(kind, files.read_json(path)["settings"], {})


def item() -> str:
    """The `linear` of `train@linear`. It comes by the environment, so no shell ever reads it."""
    return sys.argv[1] if len(sys.argv) > 1 else os.environ.get("DVC_STAGE", "").rpartition("@")[2]

"""The features that trials run on, which must be those that `dvc exp run` would use."""

import os
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from newsdesk.errors import NewsdeskError
from newsdesk.settings.paths import FEATURES
from newsdesk.training.data import Data, load_data


def current_data(root: Path, features: str) -> Data:
    """Only DVC knows whether a parameter, the data or the code has changed, so it is asked."""
    _reproduce(root, f"featurize@{features}")
    data = load_data(root / FEATURES / features)
    if not len(data.valid.targets):
        raise NewsdeskError(
            "A sweep judges its trials on the valid rows, and this split has none. "
            "Set split.valid in params.yaml, to 0.1 for example."
        )
    return replace(data, featurizer=data.featurizer.bare())  # what a cluster is sent


def _reproduce(root: Path, stage: str) -> None:
    """Shows the stages that run and their errors, and leaves out the rest of DVC's report."""
    # Stages call `python`, which must be this one even where the venv is not activated.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)])
    with subprocess.Popen(
        [sys.executable, "-m", "dvc", "repro", stage],
        cwd=root,
        env=os.environ | {"PATH": path},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as dvc:
        for line in dvc.stdout or ():
            if line.startswith("Running stage "):
                print(line.rstrip(":\n"), file=sys.stderr)
    if dvc.returncode:
        raise NewsdeskError(
            "The features could not be brought up to date. Sweep again once this works: "
            + shlex.join(["dvc", "repro", stage])
        )

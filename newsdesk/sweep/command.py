"""The `dvc exp run` line for a trial's settings. DVC reads `-S` with Hydra's override grammar."""

import re
import shlex
from collections.abc import Mapping
from typing import Any

import yaml

# What the grammar takes as a key. Only a key in a `{...}` value may have spaces.
_KEY = re.compile(r"[A-Za-z_][A-Za-z0-9_-]*( [A-Za-z0-9_-]+)*")
_NOT_TEXT = ("true", "false", "null", "inf", "nan")


def exp_run(name: str, changes: Mapping[str, Any], written: Mapping[str, Any]) -> str | None:
    """`written` is the variant's entry in params.yaml. None where `-S` cannot say it."""
    for key, value in changes.items():
        if not _is_key(name):
            return None
        # A mapping would be merged into one that is there, rather than take its place.
        if isinstance(value, dict) and (
            isinstance(written.get(key), dict) or not all(map(_is_key, value))
        ):
            return None
    if changes and " " in name:
        overrides = [f"++models={spelled({name: dict(changes)})}"]
    else:
        overrides = [
            f"{'' if key in written else '+'}models.{name}.{key}={spelled(value)}"
            for key, value in changes.items()
        ]
    return shlex.join(["dvc", "exp", "run", *(word for each in overrides for word in ("-S", each))])


def as_yaml(name: str, changes: Mapping[str, Any]) -> str:
    """The same changes, to be made in params.yaml by hand."""
    entry = {key: list(each) if isinstance(each, tuple) else each for key, each in changes.items()}
    return yaml.safe_dump({"models": {name: entry}}, sort_keys=False, allow_unicode=True).rstrip()


def spelled(value: Any) -> str:
    """A setting's value as Hydra reads it. Each setting that is text is one plain word."""
    if isinstance(value, tuple):
        return f"[{','.join(map(spelled, value))}]"
    if isinstance(value, dict):
        return "{" + ",".join(f"{key}:{spelled(each)}" for key, each in value.items()) + "}"
    if isinstance(value, bool):
        return str(value).lower()
    return "null" if value is None else str(value)


def _is_key(text: str) -> bool:
    return bool(_KEY.fullmatch(text)) and text.lower() not in _NOT_TEXT

"""What pyproject.toml declares, and what pip would install for that."""

import tomllib
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.projects import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]


def declared(*extras):
    """The requirements of `newsdesk[extras]`. An extra may name newsdesk with other extras."""
    found = []
    for line in [*PROJECT["dependencies"], *(line for name in extras for line in EXTRAS[name])]:
        wanted = Requirement(line)
        found += declared(*wanted.extras) if wanted.name == "newsdesk" else [wanted]
    return found


def closure(requirements):
    """The installed distributions that these requirements bring, by name."""
    found, seen, waiting = {}, set(), [(each, "") for each in requirements]
    while waiting:
        wanted, asked_by = waiting.pop()
        if wanted.marker and not wanted.marker.evaluate({"extra": asked_by}):
            continue
        name = canonicalize_name(wanted.name)
        found[name] = metadata.distribution(name)
        for extra in ("", *wanted.extras):
            if (name, extra) not in seen:
                seen.add((name, extra))
                waiting += [(Requirement(line), extra) for line in found[name].requires or ()]
    return found

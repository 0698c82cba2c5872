"""Hashes of newsdesk's own code, so that cached work is redone when the code behind it changes."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
IMPORT = re.compile(r"^\s*from newsdesk((?:\.\w+)*) import (\([^)]*\)|.*)", re.MULTILINE)


def code_hash(file: Path) -> str:
    """A hash of the library files that `file` imports, directly or not, and of `file` itself."""
    return _hash([file, *sorted(reached_from(file) - {file})])


def reached_from(file: Path) -> set[Path]:
    reached, waiting = {file}, [file]
    while waiting:
        found = _imports(waiting.pop()) - reached
        reached |= found
        waiting += found
    return reached


def library_hash() -> str:
    """A hash of all the code in the library, the same in a checkout and in an installed wheel."""
    bundled = PACKAGE / "pipeline"
    return _hash(sorted(file for file in PACKAGE.rglob("*.py") if bundled not in file.parents))


@cache
def _imports(file: Path) -> set[Path]:
    """Ruff allows only absolute `from` imports here, so a pattern finds them all."""
    candidates = []
    for module, names in IMPORT.findall(file.read_text("utf-8")):
        path = PACKAGE.joinpath(*module.split("."))
        candidates += [path / f"{name}.py" for name in re.findall(r"\w+", names)]
        if module:
            packages = [path, *path.parents][: module.count(".")]
            candidates += [path.with_suffix(".py"), *(each / "__init__.py" for each in packages)]
    return {candidate for candidate in candidates if candidate.is_file()}


def _hash(files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for file in files:
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]

"""What a new project holds, before any of it is written."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from newsdesk.cells import Table
from newsdesk.errors import NewsdeskError
from newsdesk.fingerprint import PACKAGE
from newsdesk.settings.paths import PARAMS, PIN

# A wheel carries a copy of the checkout's own pipeline files.
PIPELINE = PACKAGE / "pipeline" if (PACKAGE / "pipeline").is_dir() else PACKAGE.parent
SOURCES = ("corpus.source", "corpus.unlabelled", "vectors.source", "encoder.source")
_SECTION = re.compile(r"^(\w+):.*\n(?:[ ].*\n)*", re.MULTILINE)


@dataclass(frozen=True)
class Blueprint:
    params: Any  # params.yaml with its comments
    data: dict[str, Path | Table] = field(default_factory=dict)  # by their path in the project
    notes: tuple[str, ...] = ()
    rows: Table | None = None
    wants_encoder: bool = False
    unlabelled: Table | None = None


def params_with(sections: str) -> Any:
    """The news task's params.yaml, with these sections in the place of its own."""
    sections += f"library: {PIN}  # the version of newsdesk that made the results\n"
    given = {match[1]: match[0] for match in _SECTION.finditer(sections)}
    base = (PIPELINE / PARAMS).read_text("utf-8")
    return editable(_SECTION.sub(lambda match: given.get(match[1], match[0]), base))


def parse_overrides(assignments: Sequence[str]) -> dict[str, Any]:
    """`KEY=VALUE` arguments. A source that is a file here keeps its meaning in the project."""
    overrides = {}
    for assignment in assignments:
        key, equals, text = assignment.removeprefix("+").partition("=")
        if not equals or not all(key.split(".")):
            raise NewsdeskError(f"--set takes KEY=VALUE, such as train.lr=0.05, not {assignment}.")
        value: Any = text
        if key in SOURCES:
            is_bundled = text.startswith("data/sources/") and (PIPELINE / text).exists()
            value = text if is_bundled or "://" in text else str(Path(text).expanduser().absolute())
        elif key != "corpus.separator":
            try:
                value = editable(text)
            except YAMLError:
                raise NewsdeskError(f"--set {assignment}: the value is not valid YAML.") from None
        overrides[key] = "\t" if value == r"\t" else value
    return overrides


def numbered_names(path: Path) -> dict[str, str]:
    """`corpus.classes`, from a file whose first line names the label 0."""
    try:
        names = [line.strip() for line in path.read_text("utf-8-sig").rstrip().splitlines()]
    except (OSError, UnicodeError) as error:
        raise NewsdeskError(f"--classes needs a UTF-8 file with one name a line: {error}") from None
    if len(names) < 2 or not all(names):
        raise NewsdeskError(f"{path} needs a name on each line, for the labels 0, 1 and so on.")
    return {str(number): name for number, name in enumerate(names)}


def override(params: Any, overrides: dict[str, Any]) -> None:
    for key, value in overrides.items():
        *parents, last = key.split(".")
        section = params
        for parent in parents:
            if section.get(parent) is None:
                section[parent] = {}
            section = section[parent]
            if not isinstance(section, dict):
                raise NewsdeskError(f"--set {key}: {parent} is a value, and has no keys.")
        section[last] = value


def editable(text: str) -> Any:
    """YAML that `dump` writes back with its comments."""
    return _yaml().load(text)


def tidy(text: str) -> str:
    """One blank line between sections and none inside, wherever editing has moved them."""
    return re.sub(r"\n+(?=\w)", "\n\n", re.sub(r"\n+(?= )", "\n", text))


def dump(params: Any) -> str:
    text = io.StringIO()
    _yaml().dump(params, text)
    return text.getvalue()


def inline(value: Any) -> str:
    """A value as YAML on one line, quoted where it would otherwise change."""
    yaml, text = YAML(), io.StringIO()
    yaml.default_flow_style, yaml.width = True, 10**9
    yaml.dump({"k": value}, text)
    return text.getvalue().strip().removeprefix("{k:")[:-1].lstrip() or "null"


def _yaml() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 10**9
    yaml.representer.add_representer(
        type(None), lambda dumper, _: dumper.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    return yaml

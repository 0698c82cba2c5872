"""Reading YAML without letting YAML guess: `007` and `no` stay text until the schema types them."""

import re
from pathlib import Path
from typing import Any

import yaml

from newsdesk.errors import NewsdeskError


class _Loader(yaml.BaseLoader):
    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):
            raise yaml.YAMLError(
                f"line {self.peek_event().start_mark.line + 1} repeats an anchor, which "
                "`dvc exp run -S` would not update. Write the value out"
            )
        return super().compose_node(parent, index)


_Loader.add_implicit_resolver("tag:yaml.org,2002:null", re.compile(r"^(~|null|)$"), ["~", "n", ""])
_Loader.add_constructor("tag:yaml.org,2002:null", lambda *_: None)


def read_yaml(path: Path) -> Any:
    return parse_yaml(path.read_bytes(), str(path))


def parse_yaml(document: str | bytes, name: str) -> Any:
    """Mappings, lists, None and strings."""
    try:
        return yaml.load(document, _Loader)
    except yaml.MarkedYAMLError as error:  # its text quotes the line, which may hold a secret
        line = f" on line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise NewsdeskError(f"{name} is not valid YAML{line}: {error.problem}.") from None
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
        raise NewsdeskError(f"{name}: {error}.") from None

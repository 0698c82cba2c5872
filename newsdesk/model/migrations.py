"""From what an earlier format stored to what this one does. The arrays keep their names."""

from dataclasses import fields
from typing import Any

from newsdesk.features.columns import level_key
from newsdesk.tasks import TASKS

Description = dict[str, Any]
_BLOCKS_OF_1 = {
    "ngrams": "ngrams",
    "mean": "vectors",
    "sentences": "embeddings",
    "columns": "columns",
}


def model_from_1(old: Description) -> Description:
    new = dict(old)
    new["decision"] = {key: new.pop(key) for key in ("temperature", "lifts")}
    new["task"] = task_from_1(old["task"])
    new["featurizer"] = featurizer = dict(old["featurizer"])
    blocks = {kind: featurizer.pop(key) for key, kind in _BLOCKS_OF_1.items()}
    for column in (blocks["columns"] or {}).get("categorical", ()):
        column["levels"] = list(map(level_key, column["levels"]))
    if blocks["embeddings"]:
        blocks["embeddings"]["encoder"]["format_1"] = True
    featurizer["blocks"] = [{"kind": kind} | block for kind, block in blocks.items() if block]
    return new


def task_from_1(old: Description) -> Description:
    """Every task had the fields of all three."""
    own = ["kind", *(field.name for field in fields(TASKS[old["kind"]]))]
    return {key: old[key] for key in own if key in old}

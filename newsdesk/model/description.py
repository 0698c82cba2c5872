"""What a model says of itself, to the server's clients and in its card."""

from dataclasses import asdict
from typing import Any

from newsdesk.model.model import Model

_OF_AN_EXPORT = ("variant", "newsdesk", "commit", "uncommitted_changes", "scores")


def describe(model: Model) -> dict[str, Any]:
    """JSON data. What only an export knows is None for other models."""
    task, reads = model.task, model.featurizer.reads
    return {
        "task": task.kind,
        "inputs": {"text": reads.text, "numeric": reads.numeric, "categorical": reads.categorical},
        "outputs": task.classes_.tolist(),
        "names": task.shown,
        "features": [block.kind for block in model.featurizer.blocks],
        "decision": asdict(model.decision),
    } | {key: model.about.get(key) for key in _OF_AN_EXPORT}

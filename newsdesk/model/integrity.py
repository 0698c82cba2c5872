"""Checking that a loaded model's parts fit together, since the kernels trust every index."""

import numpy as np

from newsdesk.features.featurizer import Featurizer
from newsdesk.model.cascade import Cascade
from newsdesk.model.decision import Decision
from newsdesk.model.familiarity import Familiarity
from newsdesk.model.network import Shape, Tensors
from newsdesk.model.summary import Summary
from newsdesk.tasks.task import Task


def check_fit(
    task: Task,
    featurizer: Featurizer,
    shape: Shape,
    weights: Tensors,
    decision: Decision,
    cascade: Cascade | None,
    familiarity: Familiarity | None,
    summary: Summary | None,
) -> None:
    """Raise ValueError, naming the first part that is wrong."""
    sizes = tuple(len(weights[f"bias{layer}"]) for layer in range(len(shape.sizes) - 1))
    width = sizes[-1]
    sound = {
        "the decision": lambda: decision.is_sound(width),
        "the task": task.is_sound,
        "the layers": lambda: shape.sizes[1:] == sizes and min(sizes) > 0,
        "the outputs": lambda: task.fits(width),
        "the featurizer": featurizer.is_sound,
        "the cascade": lambda: not cascade or cascade.is_sound(featurizer),
        "the familiarity": lambda: not familiarity or familiarity.is_sound(featurizer),
        "the summary": lambda: not summary or summary.is_sound(task),
        "the threshold": lambda: not decision.abstention or decision.abstention.is_sound(),
        "the inputs": lambda: (
            shape.sparse == featurizer.sparse_width and shape.sizes[0] == featurizer.dense_width
        ),
        "the weights": lambda: (
            len(weights) == 2 * len(sizes) + 1
            and all(np.isfinite(tensor).all() for tensor in weights.values())
        ),
    }
    for part, is_sound in sound.items():
        if not is_sound():
            raise ValueError(f"something is wrong with {part}")

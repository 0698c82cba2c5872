"""A feature set's rows, read back for training."""

from pathlib import Path

from newsdesk.corpus.parts import load_truth
from newsdesk.features.featurizer import Featurizer
from newsdesk.features.storage import load_featurizer, load_inputs
from newsdesk.settings.paths import FEATURES
from newsdesk.tasks.task import Task
from newsdesk.training.examples import Labelled


def training_data(
    features: str, root: Path = Path()
) -> tuple[Task, Featurizer, Labelled, Labelled]:
    """What `fit` needs: the task, the featurizer, and the train and valid rows."""
    folder = root / FEATURES / features
    truth = load_truth(folder)
    train, valid = (
        Labelled(load_inputs(folder, part), truth.parts[part].targets)
        for part in ("train", "valid")
    )
    return truth.task, load_featurizer(folder), train, valid

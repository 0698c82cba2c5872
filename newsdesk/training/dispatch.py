"""The learner that a variant's settings ask for."""

from newsdesk.features.featurizer import Featurizer
from newsdesk.settings.training import Training
from newsdesk.tasks.task import Task
from newsdesk.training.examples import Labelled
from newsdesk.training.learner import Learner


def learner_for(task: Task, rows: Labelled, featurizer: Featurizer, settings: Training) -> Learner:
    if settings.head == "plain":
        return Learner(task, rows, featurizer.sparse_width, settings)
    if settings.head == "tuned":
        from newsdesk.training.tuning.tuned import TunedLearner

        return TunedLearner(task, rows, featurizer, settings)
    from newsdesk.training.head.mixed import MixedLearner  # SciPy's optimizers are slow to import

    return MixedLearner(task, rows, featurizer, settings)

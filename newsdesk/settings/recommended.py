"""The settings that suit text in general. `init`, the estimator and the audit start from them."""

from newsdesk.settings.training import Training
from newsdesk.tasks.task import Loss, TaskKind

VECTOR_LENGTH = 0.35  # of the mean word vector, beside n-grams of length 1
EMBEDDING_LENGTH = 0.4

_NGRAM_STEPS: dict[TaskKind, tuple[Loss, float]] = {
    "classification": ("hinge", 0.5),
    "multilabel": ("binary_cross_entropy", 8.0),
    "regression": ("huber", 0.3),
}


def ngram_training(task: TaskKind = "classification") -> Training:
    """A few epochs of large, shrinking steps. Rows have length 1, so one rate fits any corpus."""
    loss, lr = _NGRAM_STEPS[task]
    return Training(
        init="zeros",
        loss=loss,
        lr=lr,
        bias_rate=0.02,
        schedule="linear",
        epochs=6,
        select="last",
        rare_lift=0.08 if task == "classification" else 0.0,
    )


def column_training(task: TaskKind, columns: int) -> Training:
    """For standardized columns, whose rows grow longer with their number."""
    lr = min(0.05, 0.5 / columns) if task == "regression" else min(0.3, 5 / columns)
    return Training(lr=float(f"{lr:.1g}"), batch_size=8, schedule="linear", epochs=60)

"""The settings that suit text in general. `init`, the estimator and the audit start from them."""

from dataclasses import replace

from newsdesk.cells import Columns
from newsdesk.features.columns import ColumnSettings
from newsdesk.features.embeddings import EmbeddingSettings
from newsdesk.features.ngrams import NgramSettings
from newsdesk.settings.features import FeatureSet
from newsdesk.settings.training import Training
from newsdesk.tasks.task import Task

VECTOR_LENGTH = 0.35  # of the mean word vector, beside n-grams of length 1
EMBEDDING_LENGTH = 1.0  # under a mixed head, where the embedding has a learner to itself


def feature_set(columns: Columns, has_embeddings: bool) -> FeatureSet:
    """All that can be read of these columns."""
    return FeatureSet(
        "embeddings" if has_embeddings else "split",
        ngrams=NgramSettings() if columns.text else None,
        embeddings=EmbeddingSettings(EMBEDDING_LENGTH) if has_embeddings else None,
        columns=ColumnSettings() if columns.numeric + columns.categorical else None,
    )


def ngram_training(task: type[Task]) -> Training:
    """A few epochs of large, shrinking steps. Rows have length 1, so one rate fits any corpus."""
    shared = Training(init="zeros", bias_rate=0.02, schedule="linear", epochs=6, select="last")
    return replace(shared, **task.text_recipe)


def encoder_training(task: type[Task], cascade: bool = False) -> Training:
    return replace(ngram_training(task), head="cascade" if cascade else "mixed")


def tuned_training(task: type[Task]) -> Training:
    """The rate and the epochs are the fine-tuning's. The head is trained as the encoder's is."""
    frozen = encoder_training(task)
    return replace(frozen, head="tuned", optimizer="adam", lr=0.001, epochs=3, batch_size=16)


def baseline_training(task: type[Task]) -> Training:
    """For word counts."""
    plain = replace(ngram_training(task), bias_rate=1.0, rare_lift=0.0, epochs=30, select="best")
    return replace(plain, **task.baseline_recipe)


def column_training(task: type[Task], columns: int) -> Training:
    found = Training(batch_size=8, schedule="linear", epochs=60, **task.column_recipe(columns))
    return replace(found, lr=float(f"{found.lr:.1g}"))

"""All variants in one table."""

from dataclasses import dataclass

from newsdesk.escapes import aligned
from newsdesk.evaluation.scores import Scores

Metrics = dict[str, Scores]  # a variant's metrics file


@dataclass(frozen=True)
class Report:
    variants: dict[str, Metrics]

    @property
    def parts(self) -> list[str]:
        """The held-out parts that all variants were scored on, or else train."""
        return [p for p in ("valid", "test") if all(p in m for m in self.variants.values())] or [
            "train"
        ]

    @property
    def metrics(self) -> tuple[str, str]:
        """Accuracy never stands alone, since it hides a rare class."""
        is_regression = "rmse" in next(iter(self.variants.values()))["train"]
        return ("rmse", "r2") if is_regression else ("accuracy", "macro_f1")

    def header(self) -> list[str]:
        return ["variant", *(f"{part}_{metric}" for part in self.parts for metric in self.metrics)]

    def rows(self) -> list[list[str]]:
        return [
            [
                name,
                *(f"{scores[part][metric]:.4f}" for part in self.parts for metric in self.metrics),
            ]
            for name, scores in self.variants.items()
        ]

    def __str__(self) -> str:
        table = aligned([[name.replace("_", " ", 1) for name in self.header()], *self.rows()])
        if "valid" not in self.parts or len(self.variants) == 1:
            return table
        metric = self.metrics[1]
        best = max(self.variants, key=lambda name: self.variants[name]["valid"][metric])
        return f"{table}\n\nBest on valid, by {metric}: {best}"

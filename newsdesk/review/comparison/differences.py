"""Two revisions of a variant, compared on one part of the split."""

from dataclasses import dataclass, field, replace

from newsdesk.cells import Names
from newsdesk.review.comparison.answers import Answers
from newsdesk.review.comparison.pairing import Overlap, Pair, pair
from newsdesk.review.comparison.significance import Evidence, tallies, weigh
from newsdesk.tasks.metrics import Metric, Scores
from newsdesk.tasks.task import Task


@dataclass(frozen=True)
class PartComparison:
    """Scores are on the shared rows where there is a `pair`, and else on each revision's own."""

    task: Task
    metrics: tuple[Metric, ...]  # those that are shown, the leading one first
    overlap: Overlap
    before: Scores  # empty where that revision lacks the part or the variant
    after: Scores
    pair: Pair | None = None
    tests: dict[Metric, Evidence] = field(default_factory=dict)  # where answers differ
    fixed: int = 0  # rows whose loss fell
    broken: int = 0
    collapsed: Names = ()  # classes

    @property
    def evidence(self) -> Evidence | None:
        return self.tests.get(self.metrics[0])

    def difference(self, metric: Metric | None = None) -> float | None:
        key = (metric or self.metrics[0]).key
        return self.after[key] - self.before[key] if self.pair else None

    def gain(self, metric: Metric) -> float:
        """`difference`, with the sign that makes more better."""
        return (self.difference(metric) or 0.0) * metric.sign


def compare_part(
    before: Answers | None, after: Answers | None, only: Metric | None = None
) -> PartComparison:
    """One of the two has answers. `only` is tested in the place of the task's own metrics."""
    task = next(each.task for each in (after, before) if each)
    metrics = tuple(sorted(task.compared, key=lambda metric: metric != only))
    abstains = any(each and each.answered is not None for each in (before, after))

    def scores(answers: Answers | None) -> Scores:
        if not answers or answers.task.kind != task.kind:
            return {}
        return answers.scores(metrics) | (answers.routing() if abstains else {})

    if before is None or after is None:
        overlap = Overlap(len(before or ()), len(after or ()), 0, 0)
        return PartComparison(task, metrics, overlap, scores(before), scores(after))
    paired = pair(before, after)
    if not paired.overlap.is_enough:
        return PartComparison(task, metrics, paired.overlap, scores(before), scores(after))

    task = paired.after.task
    found = PartComparison(
        task, metrics, paired.overlap, scores(paired.before), scores(paired.after), paired
    )
    if not paired.moved().any():
        return found
    both, gains = tallies(paired), paired.gains()
    return replace(
        found,
        tests=weigh(paired, *both, (only,) if only else task.tested),
        fixed=int((gains > 0).sum()),
        broken=int((gains < 0).sum()),
        collapsed=() if only else tuple(task.collapsed(*both)),
    )

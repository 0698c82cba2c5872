"""Two revisions of a variant, compared on one part of the split."""

from dataclasses import dataclass, replace

from newsdesk.review.comparison.answers import Answers
from newsdesk.review.comparison.measures import measure
from newsdesk.review.comparison.pairing import Overlap, Pair, pair
from newsdesk.review.comparison.significance import Evidence, weigh


@dataclass(frozen=True)
class PartComparison:
    """Scores are on the shared rows where there is a `pair`, and else on each revision's own."""

    overlap: Overlap
    before: dict[str, float]  # empty where that revision lacks the part or the variant
    after: dict[str, float]
    pair: Pair | None = None
    evidence: Evidence | None = None  # where answers differ; its interval is of `difference`
    fixed: int = 0  # rows whose loss fell
    broken: int = 0

    @property
    def metric(self) -> str:
        return next(iter(self.after or self.before))

    @property
    def difference(self) -> float | None:
        return self.after[self.metric] - self.before[self.metric] if self.pair else None

    @property
    def gain(self) -> float:
        """`difference`, with the sign that makes more better."""
        return (self.difference or 0.0) * (-1 if self.metric == "rmse" else 1)


def compare_part(before: Answers | None, after: Answers | None) -> PartComparison:
    if before is None or after is None:
        overlap = Overlap(len(before or ()), len(after or ()), 0, 0)
        old, new = (measure(each) if each else {} for each in (before, after))
        return PartComparison(overlap, old, new)
    paired = pair(before, after)
    if not paired.overlap.is_enough:
        return PartComparison(paired.overlap, measure(before), measure(after))

    old, new, gains = measure(paired.before), measure(paired.after), paired.gains()
    if paired.same_answers:
        return PartComparison(paired.overlap, old, new, paired)
    right_or_wrong = after.kind != "regression" and len(after.targets) == 1
    evidence = weigh(gains, paired.groups(), right_or_wrong)
    if evidence.interval:
        low, high = evidence.interval
        if after.kind == "regression":  # a² - b² is (a - b)(a + b), which keeps the signs
            both = old["rmse"] + new["rmse"]
            interval = max(-high / both, -old["rmse"]), -low / both
        else:
            interval = max(low, -1.0), min(high, 1.0)
        evidence = replace(evidence, interval=interval)
    fixed, broken = int((gains > 0).sum()), int((gains < 0).sum())
    return PartComparison(paired.overlap, old, new, paired, evidence, fixed, broken)

"""A verdict for each variant."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from newsdesk.review.comparison.answers import Predictions
from newsdesk.review.comparison.differences import PartComparison, compare_part
from newsdesk.review.comparison.significance import ALPHA, holm
from newsdesk.tasks.metrics import Metric

Verdict = Literal["better", "worse", "unclear", "identical"]
Status = Literal["compared", "added", "removed"]
_PREFERRED = ("valid", "test", "train")


@dataclass(frozen=True)
class Comparison:
    status: Status
    part: str  # the one that the verdict rests on
    parts: dict[str, PartComparison]
    corrected: dict[Metric, float] = field(default_factory=dict)  # p, for each metric tested
    tested: int = 0  # how many tests the correction is for

    @property
    def judged(self) -> PartComparison:
        return self.parts[self.part]

    @property
    def metric(self) -> Metric:
        """The one that decides: a clear loss, before a clear gain, before the leading metric."""
        clear = [metric for metric, p in self.corrected.items() if p < ALPHA]
        return min(
            clear, key=lambda each: self.judged.gain(each) > 0, default=self.judged.metrics[0]
        )

    @property
    def p(self) -> float | None:
        return self.corrected.get(self.metric)

    @property
    def verdict(self) -> Verdict:
        if all(each.pair and each.pair.is_identical for each in self.parts.values()):
            return "identical"
        if self.p is not None and self.judged.collapsed:
            return "worse"
        if self.p is None or self.p >= ALPHA:
            return "unclear"
        return "better" if self.judged.gain(self.metric) > 0 else "worse"

    @property
    def obstacle(self) -> str | None:
        """Why a loss could not be seen, however large it were; as a clause."""
        judged = self.judged
        if self.status != "compared" or self.verdict != "unclear":
            return None
        if self.part == "train":
            return "there are no valid or test rows"
        if judged.overlap.is_another_question:
            return f"most {self.part} rows have another label"
        if not judged.pair:
            return f"the revisions have too few {self.part} rows in common"
        has_fallen = any(judged.gain(metric) < 0 for metric in judged.tests)
        if (
            has_fallen
            and judged.evidence
            and self.tested * 0.5 ** (judged.evidence.units - 1) >= ALPHA
        ):
            units = f"{judged.evidence.units} independent rows or groups"
            return f"its score fell, and {units} are too few to test that"
        return None


def compare(
    before: Mapping[str, Predictions], after: Mapping[str, Predictions], metric: str | None = None
) -> dict[str, Comparison]:
    """Each mapping is from a variant's name. Those of `after` come first."""
    found = {
        name: _untested(before.get(name, {}), after.get(name, {}), metric)
        for name in {**after, **before}
    }
    alone = {
        (name, tested): evidence.p
        for name, each in found.items()
        for tested, evidence in each.judged.tests.items()
        if each.part != "train"
    }
    adjusted = holm(alone)
    for name, tested in alone:
        corrected = found[name].corrected | {tested: adjusted[name, tested]}
        found[name] = replace(found[name], corrected=corrected, tested=len(alone))
    return found


def _untested(before: Predictions, after: Predictions, metric: str | None) -> Comparison:
    names = [name for name in _PREFERRED if name in before or name in after]
    task = next(iter((after or before).values())).task
    only = next((each for each in task.compared if each.key == metric), None)
    parts = {name: compare_part(before.get(name), after.get(name), only) for name in names}
    judged = next((name for name in names if name in before and name in after), names[0])
    return Comparison(
        "added" if not before else "removed" if not after else "compared", judged, parts
    )

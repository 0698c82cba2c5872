"""A verdict for each variant."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from newsdesk.review.comparison.answers import Predictions
from newsdesk.review.comparison.differences import PartComparison, compare_part
from newsdesk.review.comparison.significance import ALPHA, holm

Verdict = Literal["better", "worse", "unclear", "identical"]
Status = Literal["compared", "added", "removed"]
_PREFERRED = ("valid", "test", "train")


@dataclass(frozen=True)
class Comparison:
    verdict: Verdict
    status: Status
    part: str  # the one that the verdict rests on
    parts: dict[str, PartComparison]
    p: float | None = None  # after the correction; None where nothing was tested
    tested: int = 0  # how many variants the correction is for

    @property
    def judged(self) -> PartComparison:
        return self.parts[self.part]


def compare(
    before: Mapping[str, Predictions], after: Mapping[str, Predictions]
) -> dict[str, Comparison]:
    """Each mapping is from a variant's name. Those of `after` come first."""
    found = {
        name: _untested(before.get(name, {}), after.get(name, {})) for name in {**after, **before}
    }
    alone = {
        name: each.judged.evidence.p
        for name, each in found.items()
        if each.judged.evidence and each.part != "train"
    }
    for name, p in holm(alone).items():
        direction: Verdict = "better" if found[name].judged.gain > 0 else "worse"
        verdict: Verdict = direction if p < ALPHA else "unclear"
        found[name] = replace(found[name], verdict=verdict, p=p, tested=len(alone))
    return found


def _untested(before: Predictions, after: Predictions) -> Comparison:
    names = [name for name in _PREFERRED if name in before or name in after]
    parts = {name: compare_part(before.get(name), after.get(name)) for name in names}
    judged = next((name for name in names if name in before and name in after), names[0])
    status: Status = "added" if not before else "removed" if not after else "compared"
    same = all(each.pair and each.pair.is_identical for each in parts.values())
    return Comparison("identical" if same else "unclear", status, judged, parts)

"""What a reader must know beside a verdict, in sentences."""

from collections.abc import Iterator

from newsdesk.messages import listing, plural
from newsdesk.review.comparison.differences import PartComparison
from newsdesk.review.comparison.significance import ALPHA
from newsdesk.review.comparison.verdicts import Comparison
from newsdesk.tasks.metrics import COVERAGE


def caveats(comparison: Comparison) -> list[str]:
    if comparison.status != "compared" or comparison.verdict == "identical":
        return []
    rows = (note for name, part in comparison.parts.items() for note in _rows(name, part))
    return [*rows, *_basis(comparison), *_doubts(comparison)]


def _rows(name: str, part: PartComparison) -> Iterator[str]:
    rows = part.overlap
    if not (rows.before and rows.after):
        yield f"The revisions were scored on different rows: only one was scored on {name}."
    elif not rows.is_whole:
        counts = f"{rows.before:,} before, {rows.after:,} now, {rows.shared:,} in common"
        outcome = (
            "Only the common rows are compared." if part.pair else "Each score is on its own rows."
        )
        yield f"The revisions were scored on different {name} rows: {counts}. {outcome}"
    if rows.relabelled and part.pair:
        yield (
            f"The label was corrected in {plural(rows.relabelled, f'{name} row')}. Both models are "
            "judged against today's labels."
        )


def _basis(comparison: Comparison) -> Iterator[str]:
    judged = comparison.judged
    if comparison.obstacle:
        yield f"There is no verdict: {comparison.obstacle}."
    elif comparison.part == "test" and judged.pair:
        yield (
            "With no valid rows to compare, the verdict falls back on test. Choosing by it tunes "
            "on test: set split.valid above 0."
        )
    if comparison.verdict == "worse" and judged.collapsed:
        yield f"It has all but stopped finding {listing(judged.collapsed, 5)}."
    if judged.after.get(COVERAGE.key) == 0:
        yield "It hands off every row, since its decision.precision cannot be met."
    if comparison.metric != judged.metrics[0]:
        yield f"The verdict rests on {comparison.metric.title}."
    if judged.pair and not judged.tests:
        pairs = [part.pair for part in comparison.parts.values()]
        if all(
            pair and pair.overlap.is_whole and not (pair.overlap.relabelled or pair.moved().any())
            for pair in pairs
        ):
            is_rerouted = any(pair and pair.rerouted().any() for pair in pairs)
            change = "Other rows are handed off" if is_rerouted else "Only the confidences moved"
            yield f"Every answer is the same. {change}."
        else:
            yield f"Every answer on the common {comparison.part} rows is the same."


def _doubts(comparison: Comparison) -> Iterator[str]:
    """Where one of the figures seems to say something other than the verdict."""
    judged, lead = comparison.judged, comparison.judged.metrics[0]
    if comparison.p is None or comparison.obstacle or not (evidence := judged.evidence):
        return
    is_clear = comparison.corrected[lead] < ALPHA
    if evidence.interval is None:
        yield f"The {comparison.part} rows are a single row or group, which gives no interval."
    elif is_clear == (evidence.interval[0] <= 0 <= evidence.interval[1]):
        if is_clear:
            yield "The interval reaches 0, but it is an approximation. The paired test decides."
        elif evidence.p < ALPHA:
            yield (
                f"The interval leaves out 0, but it is for this test alone (p {evidence.p:.2g}). "
                f"Among {comparison.tested} tests, one may well do that by chance."
            )
        else:
            yield (
                "The interval leaves out 0, but it is an approximation. The paired test decides, "
                f"and it finds too little evidence (p {evidence.p:.2g})."
            )

    test = comparison.parts.get("test")
    if (
        test
        and test.evidence
        and test.evidence.p < ALPHA
        and test.gain(lead) * judged.gain(lead) < 0
    ):
        yield f"Test moved the other way (p {test.evidence.p:.2g}). It does not affect the verdict."

"""What a reader must know beside a verdict, in sentences."""

from collections.abc import Iterator

from newsdesk.review.comparison.differences import PartComparison
from newsdesk.review.comparison.significance import ALPHA
from newsdesk.review.comparison.verdicts import Comparison

_NOTABLE_F1 = 0.02


def caveats(comparison: Comparison) -> list[str]:
    if comparison.status != "compared" or comparison.verdict == "identical":
        return []
    different = (_different_rows(name, part) for name, part in comparison.parts.items())
    return [*filter(None, different), *_basis(comparison), *_doubts(comparison)]


def _different_rows(name: str, part: PartComparison) -> str | None:
    rows = part.overlap
    if rows.is_whole:
        return None
    if not (rows.before and rows.after):
        return f"The revisions were scored on different rows: only one was scored on {name}."
    counts = f"{rows.before:,} before, {rows.after:,} now, {rows.shared:,} in common"
    if rows.relabelled:
        counts += f", and {rows.relabelled:,} more whose label changed"
    outcome = (
        "Only the common rows are compared."
        if part.pair
        else "That is too few to compare, so each score is on its own rows."
    )
    return f"The revisions were scored on different {name} rows: {counts}. {outcome}"


def _basis(comparison: Comparison) -> Iterator[str]:
    if comparison.part == "train":
        yield "There are no valid or test rows, and a score on the training rows gives no verdict."
    elif comparison.part == "test" and comparison.judged.pair:
        yield (
            "With no valid rows to compare, the verdict falls back on test. Choosing by it tunes "
            "on test: set split.valid above 0."
        )
    if comparison.judged.pair and not comparison.judged.evidence:
        pairs = [part.pair for part in comparison.parts.values()]
        if all(pair and pair.overlap.is_whole and pair.same_answers for pair in pairs):
            yield "Every answer is the same. Only the confidences moved."
        else:
            yield f"Every answer on the common {comparison.part} rows is the same."


def _doubts(comparison: Comparison) -> Iterator[str]:
    """Where one of the figures seems to say something other than the verdict."""
    judged, is_clear = comparison.judged, comparison.verdict != "unclear"
    if comparison.p is None or not (evidence := judged.evidence):
        return
    if evidence.interval is None:
        yield f"The {comparison.part} rows are a single row or group, which gives no interval."
    elif is_clear == (evidence.interval[0] <= 0 <= evidence.interval[1]):
        if is_clear:
            yield "The interval reaches 0, but it is an approximation. The paired test decides."
        elif evidence.p < ALPHA:
            yield (
                f"The interval leaves out 0, but it is for this variant alone (p {evidence.p:.2g})."
                f" Among {comparison.tested} changed variants, one may well do that by chance."
            )
        else:
            yield (
                "The interval leaves out 0, but it is an approximation. The paired test decides, "
                f"and it finds too little evidence (p {evidence.p:.2g})."
            )

    fall = judged.before.get("macro_f1", 0) - judged.after.get("macro_f1", 0)
    if comparison.verdict != "worse" and fall >= _NOTABLE_F1:
        yield f"Macro-F1 fell by {fall:.3f}. The verdict is on accuracy, which hides small classes."
    test = comparison.parts.get("test")
    if test and test.evidence and test.evidence.p < ALPHA and test.gain * judged.gain < 0:
        yield f"Test moved the other way (p {test.evidence.p:.2g}). It does not affect the verdict."

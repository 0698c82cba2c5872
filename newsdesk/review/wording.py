"""The words and figures that the terminal, Markdown and HTML share. Nothing here is escaped."""

import json
from collections import Counter
from dataclasses import dataclass
from typing import Any

from newsdesk.messages import plural
from newsdesk.review.assessment import Review, VariantReview
from newsdesk.review.comparison.differences import PartComparison
from newsdesk.review.comparison.movement import Example
from newsdesk.review.comparison.verdicts import Comparison
from newsdesk.tasks.metrics import COVERAGE, PRECISION

STALE = "The workspace's results are stale, so this review may not describe it. Run dvc repro."
MOST_CLASSES = 5
_ORDER = ("worse", "better", "no clear difference", "not comparable", "added", "removed")


@dataclass(frozen=True)
class SharedChange:
    key: str
    before: str
    after: str
    variants: list[str]  # empty where it reaches all of them


def verdict(comparison: Comparison) -> str:
    if comparison.status != "compared":
        return comparison.status
    if comparison.verdict != "unclear":
        return comparison.verdict
    return "not comparable" if comparison.obstacle else "no clear difference"


def ranked(review: Review) -> list[VariantReview]:
    """What most needs a reviewer's eye comes first."""
    order = (*_ORDER, "identical")
    return sorted(review.variants, key=lambda each: order.index(verdict(each.comparison)))


def tally(review: Review) -> str:
    counts = Counter(verdict(each.comparison) for each in ranked(review))
    phrases = {"no clear difference": "with no clear difference"}
    return ", ".join(
        f"{count if at else plural(count, 'variant')} {phrases.get(word, word)}"
        for at, (word, count) in enumerate(counts.items())
    )


def number(value: float | None, sign: str = "", beside: float = 0.0) -> str:
    """Four decimals near 1, and about as many digits elsewhere, or as the number `beside` it."""
    if value is None:
        return "-"
    size = max(abs(value), beside)
    if 0 < size < 1e-4 or size >= 1e9:
        return f"{value:{sign}.2e}"
    decimals = 4 if size < 10 else 2 if size < 1000 else 0
    return f"{value:{sign if value else ''},.{decimals}f}"


def movement(before: float | None, after: float | None) -> str:
    return number(after) if before == after else f"{number(before)} → {number(after)}"


def difference(part: PartComparison, value: float | None) -> str:
    return number(value, "+", part.after.get(part.metrics[0].key, 0.0))


def interval(part: PartComparison) -> str:
    ends = part.evidence and part.evidence.interval
    return " to ".join(difference(part, end) for end in ends) if ends else "-"


def p_value(p: float | None) -> str:
    if p is None:
        return "-"
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def score(part: PartComparison | None, at: int = 0) -> str:
    """The first or the second metric, before and after."""
    if part is None:
        return "-"
    metric = part.metrics[at].key
    if not (part.before and part.after):
        return number((part.after or part.before)[metric])
    return movement(part.before.get(metric), part.after[metric])


def summary(review: Review) -> list[list[str]]:
    """A header, and a line for each variant."""
    variants = ranked(review)
    lead = min((each.comparison for each in variants), key=lambda each: each.status != "compared")
    first, second = (metric.title for metric in lead.judged.metrics)
    both = any(len(each.comparison.corrected) > 1 for each in variants)
    beside = ["test"] if lead.part == "valid" and "test" in lead.parts else []
    header = ["variant", "verdict", f"{lead.part} {first}", "change", "95% interval", "p"]
    header += [f"{lead.part} {second}", "p"] if both else [f"{lead.part} {second}"]
    lines = [[*header, *(f"{part} {first}" for part in beside)]]
    for variant in variants:
        comparison, judged = variant.comparison, variant.comparison.judged
        odd = "" if comparison.part == lead.part else f" ({comparison.part})"
        line = [variant.name, verdict(comparison), score(judged) + odd]
        p, other = (p_value(comparison.corrected.get(metric)) for metric in judged.metrics)
        line += [difference(judged, judged.difference()), interval(judged), p, score(judged, 1)]
        line += [other] if both else []
        lines.append([*line, *(score(comparison.parts.get(p)) for p in beside)])
    return lines


def routing(review: Review) -> list[list[str]]:
    """A header, and a line for each variant that hands rows off or did. Empty if there is none."""
    cells: dict[str, dict[str, str]] = {}
    for variant in ranked(review):
        for name, part in variant.comparison.parts.items():
            sides = [each for each in (part.before, part.after) if COVERAGE.key in each]
            for metric in (COVERAGE, PRECISION) if sides else ():
                moved = movement(sides[0].get(metric.key), sides[-1].get(metric.key))
                cells.setdefault(variant.name, {})[f"{name} {metric.title}"] = moved
    header = list(dict.fromkeys(key for each in cells.values() for key in each))
    lines = [[name, *(each.get(key, "-") for key in header)] for name, each in cells.items()]
    return [["variant", *header], *lines] if lines else []


def parameter_changes(review: Review) -> list[SharedChange]:
    """Each change once, with the variants that it reaches."""
    reached: dict[tuple[str, str, str], list[str]] = {}
    for variant in review.variants:
        for change in variant.parameters:
            key = change.key, _setting(change.before), _setting(change.after)
            reached.setdefault(key, []).append(variant.name)
    return [
        SharedChange(*key, names if len(names) < len(review.variants) else [])
        for key, names in reached.items()
    ]


def shared_notes(review: Review) -> list[str]:
    """The review's own notes, and those that every compared variant would repeat."""
    each = [one.notes for one in review.variants if one.comparison.status == "compared"]
    common = [note for note in each[0] if all(note in notes for notes in each)] if each else []
    return review.notes + common


def own_notes(review: Review, variant: VariantReview) -> list[str]:
    shared = shared_notes(review)
    return [note for note in variant.notes if note not in shared]


def evidence(comparison: Comparison) -> str:
    """What the verdict rests on, in a sentence; empty where there was no test."""
    judged = comparison.judged
    if not judged.evidence:
        return ""
    up, down = judged.task.moves["fixed"], judged.task.moves["broken"]
    rows = f"{judged.overlap.shared:,} {comparison.part} rows"
    if judged.evidence.units < judged.overlap.shared:
        rows += f" in {judged.evidence.units:,} groups"
    counts = f"Of {rows}, {judged.fixed:,} are {up} and {judged.broken:,} {down}."
    if comparison.p is None:
        return counts
    corrected = f", corrected for {comparison.tested} tests" if comparison.tested > 1 else ""
    return f"{counts} Paired test: {judged.tests[comparison.metric].method}{corrected}."


def heading(variant: VariantReview, outcome: str) -> str:
    return variant.comparison.judged.task.moves[outcome].capitalize()


def class_metric(variant: VariantReview) -> str:
    return variant.comparison.judged.task.detail.title


def answer(value: str | float | None) -> str:
    return value if isinstance(value, str) else "-" if value is None else f"{value:.6g}"


def story(example: Example) -> str:
    """What the row is, and what was said of it."""
    actual, before, after = map(answer, (example.actual, example.before, example.after))
    if example.actual is None:
        return f"was off by {before}, now by {after}"
    return f"is {actual}; said {before}, now {after}"


def text(example: Example, length: int = 200) -> str:
    if example.text is None:
        return f"row {example.row}"
    return example.text[:length] + ("…" if len(example.text) > length else "")


def _setting(value: Any) -> str:
    if value is None:
        return "not set"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
